// Puts a scene on screen, at most once a frame, doing only what the last changes call for.

import { Camera, prefersStillness } from "./camera.js";
import { CanvasLayer } from "./canvas-layer.js";
import { OVERSHOOT } from "./card-drawing.js";
import { Cards } from "./cards.js";
import { SHOWS, inflate } from "./geometry.js";
import { rerouteAround } from "./junctions.js";
import { Legend, legendOf } from "./legend.js";
import { Minimap } from "./minimap.js";
import { SceneDrawing } from "./scene-drawing.js";
import { cardOf } from "./scene.js";
import { readTheme } from "./theme.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Edge, Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */

/** A scene this small has DOM cards at any zoom. */
const FEW_CARDS = 150;
/** The camera counts as at rest this long after its last move. */
const REST_MS = 140;

export class Renderer {
  /** This element takes the focus and the pointer. */
  surface = document.createElement("div");
  camera = new Camera(() => this.#onMove());
  /** @type {Scene | null} */
  scene = null;
  #canvasLayer = new CanvasLayer();
  #legend = new Legend();
  /** The tasks of these nodes changed since the last frame. @type {Set<Node>} */
  #changed = new Set();
  /** These edges were added since the last frame. @type {Edge[]} */
  #newEdges = [];
  /** @type {ReturnType<typeof readTheme> | null} */
  #theme = null;
  /** The canvas was last painted with these captions. */
  #captions = "";
  #stale = false;
  #newData = false;
  #frameDue = false;
  #restTimer = 0;
  #minimap;
  #highlighting;
  #listener;

  /**
   * @param {HTMLElement} root
   * @param {Highlighting} highlighting
   * @param {{ onFrame(): void, onResize(): void, onRest(): void }} listener
   */
  constructor(root, highlighting, listener) {
    this.#highlighting = highlighting;
    this.#listener = listener;
    this.cards = new Cards(highlighting);
    this.#minimap = new Minimap(this.camera, highlighting);
    Object.assign(this.surface, {
      className: "graph-surface",
      tabIndex: 0,
      role: "listbox",
      ariaLabel: "Dependency graph. The arrow keys move between tasks.",
      ariaMultiSelectable: "true",
    });
    this.surface.append(this.#canvasLayer.element, this.cards.element);
    root.append(this.surface, this.#legend.element, this.#minimap.element);
    new ResizeObserver(() => this.measure()).observe(this.surface);
    const themes = new MutationObserver(() => this.#onTheme());
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  get theme() {
    return (this.#theme ??= readTheme(document.documentElement));
  }

  /** Returns the node of the primary selection. */
  get current() {
    const { primary } = this.#highlighting;
    return primary === undefined ? undefined : this.scene?.nodeOf.get(primary);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    this.camera.bounds = scene.bounds;
    this.#highlighting.descriptions.noteOwners(scene.nodes);
    this.#changed.clear();
    this.#newEdges = [];
    this.#newData = true;
    this.redraw();
  }

  /** Draws a card that has been added to the scene, and its edges. @param {Node} node */
  showLeaf(node) {
    if (!this.scene) return;
    this.camera.bounds = this.scene.bounds;
    if (rerouteAround(this.scene, node) || this.#captions !== JSON.stringify(this.scene.captions)) {
      this.redraw();
    }
    this.#newEdges.push(...node.ins);
    this.touch([node]);
  }

  /** Draws everything in view again. */
  redraw() {
    this.#stale = true;
    this.requestFrame();
  }

  /** Draws again the cards of tasks that changed. @param {Node[]} nodes */
  touch(nodes) {
    for (const node of nodes) this.#changed.add(node);
    this.#stale = this.#highlighting.descriptions.noteOwners(nodes) || this.#stale;
    this.#newData ||= nodes.length > 0;
    this.requestFrame();
  }

  requestFrame() {
    if (!this.#frameDue) requestAnimationFrame(() => this.#draw());
    this.#frameDue = true;
  }

  /**
   * Returns where a pointer is on the surface.
   * @param {{ clientX: number, clientY: number }} event
   */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.surface;
    const same = width === this.camera.width && height === this.camera.height;
    Object.assign(this.camera, { width, height });
    if (same || !width || !height) return;
    const { paddingLeft, paddingTop, paddingBottom } = getComputedStyle(this.surface);
    const [side, top, bottom] = [paddingLeft, paddingTop, paddingBottom].map(parseFloat);
    this.camera.margin = { side, top, bottom };
    this.#listener.onResize();
    this.requestFrame();
  }

  #onTheme() {
    this.#theme = null;
    this.redraw();
  }

  #onMove() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#restTimer = 0;
      this.#listener.onRest();
      this.requestFrame();
    }, REST_MS);
    this.requestFrame();
  }

  #draw() {
    this.#frameDue = false;
    const { scene, camera } = this;
    if (scene && camera.width && camera.height) {
      const near = camera.zoom >= SHOWS.details;
      const inDom = near || scene.nodes.length <= FEW_CARDS;
      this.surface.classList.toggle("is-far", !near);
      this.surface.classList.toggle("is-farther", camera.zoom < SHOWS.icons);
      this.surface.classList.toggle("is-moving", this.#restTimer !== 0);
      // Restyling every card is too slow for each frame of a zoom.
      if (!this.#restTimer || this.#stale)
        this.surface.style.setProperty("--zoom", `${camera.zoom}`);
      this.#drawCanvas(scene, !inDom);
      this.#drawCards(inDom ? scene : null);
      if (this.#stale || this.#newEdges.length) {
        this.#legend.show(legendOf(scene, this.#highlighting));
      }
      this.#minimap.follow(scene, this.theme, camera);
      this.#minimap.redraw(this.#changed);
      this.#changed.clear();
      this.#newEdges = [];
      // The browser lays the cards out and paints them after this callback, and before a timer.
      if (this.#newData) setTimeout(markPainted, 0, scene.nodeOf.size);
      this.#stale = this.#newData = false;
    }
    this.#listener.onFrame();
  }

  /** @param {Scene} scene @param {boolean} withCards */
  #drawCanvas(scene, withCards) {
    const { camera } = this;
    if (this.#stale || !this.#canvasLayer.serves(camera, withCards, this.#restTimer !== 0)) {
      const drawing = new SceneDrawing(scene, this.#highlighting, this.theme, camera.zoom);
      this.#canvasLayer.paint(drawing, camera, withCards);
      this.#captions = JSON.stringify(scene.captions);
    } else {
      const cards = withCards ? [...this.#changed].map((node) => damageOf(node, camera.zoom)) : [];
      const edges = [...this.#changed]
        .flatMap((node) => node.outs)
        .filter((edge) => edge.tone && edge.tone !== this.#highlighting.edgeTone(edge));
      this.#canvasLayer.patch(cards, [...edges, ...this.#newEdges]);
    }
    this.#canvasLayer.follow(camera);
  }

  /** @param {Scene | null} scene */
  #drawCards(scene) {
    const changed = (/** @type {Node} */ node) => this.#stale || this.#changed.has(node);
    const moved = this.cards.follow(scene, this.camera, changed);
    // Edges cannot slide with the cards, so they fade in as the cards arrive.
    if (moved && !prefersStillness())
      this.#canvasLayer.element.animate({ opacity: [0, 0.1, 1] }, 260);
    const active = this.cards.elementOf(this.current?.id);
    if (active) this.surface.setAttribute("aria-activedescendant", active.id);
    else this.surface.removeAttribute("aria-activedescendant");
  }
}

/**
 * A group's label keeps its size on screen, so it may outgrow the header.
 * @param {Node} node @param {number} zoom
 */
const damageOf = (node, zoom) => inflate(cardOf(node), 0, node.levels ? 20 / zoom : OVERSHOOT);

/** @param {number} shown how many tasks and groups the frame accounts for */
function markPainted(shown) {
  performance.clearMarks("graph-painted");
  performance.mark("graph-painted", { detail: { shown } });
}
