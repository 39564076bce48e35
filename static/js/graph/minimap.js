// The whole scene in small, with a frame for the view. Click or drag to go there.

import { clamp, covers } from "./geometry.js";

/** @import { Camera } from "./camera.js" */
/** @import { Highlighting } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */

const SIZE = { most: { width: 184, height: 120 }, least: 36 };

export class Minimap {
  element = document.createElement("div");
  #canvas = this.element.appendChild(document.createElement("canvas"));
  #frame = this.element.appendChild(document.createElement("div"));
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  /** @type {{ scene: Scene, bounds: Rect, theme: Theme, width: number, height: number } | null} */
  #painted = null;
  #highlighting;

  /** @param {Camera} camera @param {Highlighting} highlighting */
  constructor(camera, highlighting) {
    this.#highlighting = highlighting;
    Object.assign(this.element, { className: "graph-minimap", ariaHidden: "true", hidden: true });
    this.element.onpointerdown = (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.#steer(camera, event);
    };
    this.element.onpointermove = (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) this.#steer(camera, event);
    };
  }

  /**
   * It hides while everything is in view.
   * @param {Scene} scene @param {Theme} theme @param {Camera} camera
   */
  follow(scene, theme, camera) {
    this.element.hidden = !scene.nodes.length || covers(camera.visible, scene.bounds);
    if (this.element.hidden) return;
    // Each scene has bounds of its own, and new ones when it grows.
    if (this.#painted?.bounds !== scene.bounds || this.#painted.theme !== theme) {
      this.#paint(scene, theme);
    }
    const { x, y, width, height } = this.#shrink(camera.visible);
    Object.assign(this.#frame.style, {
      transform: `translate(${x}px, ${y}px)`,
      width: `${Math.max(3, width)}px`,
      height: `${Math.max(3, height)}px`,
    });
  }

  /** @param {Iterable<Node>} nodes */
  redraw(nodes) {
    if (!this.#painted) return;
    const { block, group } = this.#painted.theme;
    let loaded = ""; // Setting a colour costs more than filling with it.
    for (const node of nodes) {
      if (node.levels && nodes !== this.#painted.scene.nodes) continue;
      const { x, y, width, height } = this.#shrink(node);
      const colour = node.levels ? group : block[this.#highlighting.descriptions.summaryLook(node)];
      if (colour !== loaded) this.#context.fillStyle = loaded = colour;
      this.#context.fillRect(x, y, Math.max(1, width), Math.max(1, height));
    }
  }

  /** A very long scene is stretched the other way. @param {Scene} scene @param {Theme} theme */
  #paint(scene, theme) {
    const { bounds } = scene;
    const scale = Math.min(SIZE.most.width / bounds.width, SIZE.most.height / bounds.height);
    const [width, height] = [bounds.width, bounds.height].map((size) =>
      Math.max(SIZE.least, Math.round(size * scale)),
    );
    Object.assign(this.#canvas, {
      width: width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    Object.assign(this.#canvas.style, { width: `${width}px`, height: `${height}px` });
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#painted = { scene, bounds, theme, width, height };
    this.redraw(scene.nodes);
  }

  /** @param {Rect} rect @returns {Rect} */
  #shrink(rect) {
    if (!this.#painted) return rect;
    const { bounds, width, height } = this.#painted;
    const [across, down] = [width / bounds.width, height / bounds.height];
    return {
      x: (rect.x - bounds.x) * across,
      y: (rect.y - bounds.y) * down,
      width: rect.width * across,
      height: rect.height * down,
    };
  }

  /** @param {Camera} camera @param {PointerEvent} event */
  #steer(camera, { clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const { bounds } = camera;
    if (!width) return;
    const x = bounds.x + clamp((clientX - left) / width, 0, 1) * bounds.width;
    const y = bounds.y + clamp((clientY - top) / height, 0, 1) * bounds.height;
    camera.jump(camera.centring({ x, y }, camera.zoom));
  }
}
