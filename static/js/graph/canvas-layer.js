// The canvas behind the cards. It is painted larger than the screen and then only moved,
// so a frame of panning or zooming costs nothing, however large the plan.

import { CanvasPainter } from "./canvas-painter.js";
import { covers, enclose, inflate, overlaps } from "./geometry.js";

/** @import { Camera } from "./camera.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Edge } from "./visible-graph.js" */
/** @import { SceneDrawing } from "./scene-drawing.js" */

/** The bitmap exceeds each side of the screen by this share of it. */
const OVERSCAN = 0.25;
/** The bitmap may be stretched this far while the zoom is still changing. */
const MOST_STRETCH = 2.5;
const MOST_PATCHES = 24;

export class CanvasLayer {
  element = document.createElement("canvas");
  #context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d"));
  /** @type {{ drawing: SceneDrawing, area: Rect, scale: number, cards: boolean, labels: ReturnType<SceneDrawing["placeLabels"]> } | null} */
  #painted = null;

  constructor() {
    this.element.className = "graph-backdrop";
    this.element.ariaHidden = "true";
  }

  /**
   * Says whether the bitmap will do for this frame.
   * @param {Camera} camera @param {boolean} cards @param {boolean} moving
   */
  serves(camera, cards, moving) {
    if (!this.#painted || this.#painted.cards !== cards) return false;
    const { drawing, area, scale } = this.#painted;
    const stretch = camera.zoom / drawing.zoom;
    const sharp = scale === camera.zoom * devicePixelRatio;
    if (moving ? Math.max(stretch, 1 / stretch) > MOST_STRETCH : !sharp) return false;
    return covers(area, intersection(camera.visible, inflate(drawing.scene.bounds, 100)));
  }

  /** @param {SceneDrawing} drawing @param {Camera} camera @param {boolean} cards whether to draw them too */
  paint(drawing, camera, cards) {
    const { zoom, width, height } = camera;
    const overscan = this.#painted ? OVERSCAN : 0; // The first frame is the one in a hurry.
    const [dx, dy] = [width, height].map((size) => Math.round(size * overscan));
    const area = inflate(camera.visible, dx / zoom, dy / zoom);
    const pixels = [width + 2 * dx, height + 2 * dy].map((size) =>
      Math.ceil(size * devicePixelRatio),
    );
    if (this.element.width !== pixels[0]) this.element.width = pixels[0];
    if (this.element.height !== pixels[1]) this.element.height = pixels[1];
    const labels = cards ? drawing.placeLabels(area) : [];
    this.#painted = { drawing, area, scale: zoom * devicePixelRatio, cards, labels };
    this.#paintOver(area);
  }

  /** Paints again only what has changed. @param {Rect[]} cards @param {Edge[]} edges */
  patch(cards, edges) {
    if (!this.#painted) return;
    const { area, drawing } = this.#painted;
    const seen = [...cards, ...edges.map((edge) => drawing.edges.boundsOf(edge))]
      .filter((rect) => overlaps(rect, area))
      .map((rect) => intersection(rect, area));
    const patches = seen.length > MOST_PATCHES ? [enclose(seen)] : merged(seen);
    for (const rect of patches) this.#paintOver(rect);
  }

  /** @param {Camera} camera */
  follow(camera) {
    if (!this.#painted) return;
    const { x, y } = camera.toScreen(this.#painted.area);
    const stretch = camera.zoom / this.#painted.scale;
    this.element.style.transform = `translate(${x}px, ${y}px) scale(${stretch})`;
  }

  /** @param {Rect} rect */
  #paintOver(rect) {
    if (!this.#painted) return;
    const { drawing, area, scale, cards, labels } = this.#painted;
    const context = this.#context;
    // The patch lies on whole pixels, or it would leave a seam.
    const [left, top] = [rect.x - area.x, rect.y - area.y].map((at) => Math.floor(at * scale) - 4);
    const [width, height] = [rect.width, rect.height].map((size) => Math.ceil(size * scale) + 9);
    const patch = inflate(rect, 8 / scale);
    context.save();
    context.clearRect(left, top, width, height);
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
    const painter = new CanvasPainter(context, drawing.theme.font);
    drawing.drawBackground(painter, patch);
    if (cards) drawing.drawCards(painter, patch);
    for (const label of labels) if (overlaps(label, patch)) drawing.drawLabel(painter, label);
    context.restore();
  }
}

/** Joins the rectangles that overlap, so that no edge in both is drawn twice. @param {Rect[]} rects */
function merged(rects) {
  return rects.reduce((apart, rect) => {
    const touching = apart.filter((other) => overlaps(other, rect));
    return [...apart.filter((other) => !touching.includes(other)), enclose([rect, ...touching])];
  }, /** @type {Rect[]} */ ([]));
}

/** @param {Rect} a @param {Rect} b @returns {Rect} */
function intersection(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.min(a.y + a.height, b.y + b.height) - y };
}
