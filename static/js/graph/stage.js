// Puts a scene on screen, at most once a frame, doing only what the last changes call for.

import { Backdrop } from "./backdrop.js";
import { Camera, prefersStillness } from "./camera.js";
import { Cards } from "./cards.js";
import { inflate } from "./geometry.js";
import { Minimap } from "./minimap.js";
import { Picture, SHOWS } from "./picture.js";
import { cardOf, reach } from "./scene.js";
import { readTheme } from "./theme.js";

/** @import { Emphasis } from "./emphasis.js" */
/** @import { Node } from "./projection.js" */
/** @import { Scene } from "./scene.js" */

/** A scene this small has DOM cards at any zoom. */
const FEW_CARDS = 150;
/** The camera counts as at rest this long after its last move. */
const SETTLE_MS = 140;

export class Stage {
  /** Takes the focus and the pointer. */
  surface = document.createElement("div");
  camera = new Camera(() => this.#onMove());
  /** @type {Scene | null} */
  scene = null;
  #backdrop = new Backdrop();
  /** Nodes whose tasks changed since the last frame. @type {Set<Node>} */
  #changed = new Set();
  /** @type {ReturnType<typeof readTheme> | null} */
  #theme = null;
  #stale = false;
  #newData = false;
  #frameDue = false;
  #settling = 0;
  #minimap;
  #emphasis;
  #listener;

  /**
   * @param {HTMLElement} root
   * @param {Emphasis} emphasis
   * @param {{ onFrame(): void, onResize(): void }} listener
   */
  constructor(root, emphasis, listener) {
    this.#emphasis = emphasis;
    this.#listener = listener;
    this.cards = new Cards(emphasis);
    this.#minimap = new Minimap(this.camera, emphasis);
    Object.assign(this.surface, {
      className: "graph-surface",
      tabIndex: 0,
      role: "listbox",
      ariaLabel: "Dependency graph. The arrow keys move between tasks.",
      ariaMultiSelectable: "true",
    });
    this.surface.append(this.#backdrop.element, this.cards.element);
    root.append(this.surface, this.#minimap.element);
    new ResizeObserver(() => this.measure()).observe(this.surface);
    const themes = new MutationObserver(() => this.#onTheme());
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  get theme() {
    return (this.#theme ??= readTheme(document.documentElement));
  }

  /** The node of the primary selection. */
  get current() {
    const { primary } = this.#emphasis;
    return primary === undefined ? undefined : this.scene?.nodeOf.get(primary);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    this.camera.bounds = scene.bounds;
    this.#changed.clear();
    this.#newData = true;
    this.redraw();
  }

  /** Draws everything in view again. */
  redraw() {
    this.#stale = true;
    this.requestFrame();
  }

  /** Draws again the cards of tasks that changed. @param {Node[]} nodes */
  touch(nodes) {
    for (const node of nodes) this.#changed.add(node);
    this.#newData ||= nodes.length > 0;
    this.requestFrame();
  }

  requestFrame() {
    if (!this.#frameDue) requestAnimationFrame(() => this.#draw());
    this.#frameDue = true;
  }

  /** Where a pointer is on the surface. @param {{ clientX: number, clientY: number }} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.surface;
    const same = width === this.camera.width && height === this.camera.height;
    Object.assign(this.camera, { width, height });
    if (same || !width || !height) return;
    this.#listener.onResize();
    this.requestFrame();
  }

  #onTheme() {
    this.#theme = null;
    this.redraw();
  }

  #onMove() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.requestFrame();
    }, SETTLE_MS);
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
      this.surface.classList.toggle("is-moving", this.#settling !== 0);
      this.#drawBackdrop(scene, !inDom);
      this.#drawCards(inDom ? scene : null);
      this.#minimap.follow(scene, this.theme, camera);
      this.#minimap.redraw(this.#changed);
      this.#changed.clear();
      // The browser lays the cards out and paints them after this callback, and before a timer.
      if (this.#newData) setTimeout(markPainted);
      this.#stale = this.#newData = false;
    }
    this.#listener.onFrame();
  }

  /** @param {Scene} scene @param {boolean} withCards */
  #drawBackdrop(scene, withCards) {
    const { camera } = this;
    if (this.#stale || !this.#backdrop.serves(camera, withCards, this.#settling !== 0)) {
      const picture = new Picture(scene, this.#emphasis, this.theme, camera.zoom);
      this.#backdrop.paint(picture, camera, withCards);
    } else {
      const cards = withCards ? [...this.#changed].map((node) => damageOf(node, camera.zoom)) : [];
      const edges = [...this.#changed]
        .flatMap((node) => node.outs)
        .filter((edge) => edge.tone && edge.tone !== this.#emphasis.edgeTone(edge));
      this.#backdrop.patch([...cards, ...edges.map(reach)]);
    }
    this.#backdrop.follow(camera);
  }

  /** @param {Scene | null} scene */
  #drawCards(scene) {
    const changed = (/** @type {Node} */ node) => this.#stale || this.#changed.has(node);
    const moved = this.cards.follow(scene, this.camera, changed);
    // Edges cannot slide with the cards, so they fade in as the cards arrive.
    if (moved && !prefersStillness()) this.#backdrop.element.animate({ opacity: [0, 0.1, 1] }, 260);
    const active = this.cards.elementOf(this.#emphasis.primary);
    if (active) this.surface.setAttribute("aria-activedescendant", active.id);
    else this.surface.removeAttribute("aria-activedescendant");
  }
}

/** A group's label keeps its size on screen, so it may outgrow the header. @param {Node} node @param {number} zoom */
const damageOf = (node, zoom) => inflate(cardOf(node), 0, node.levels ? 20 / zoom : 0);

function markPainted() {
  performance.clearMarks("graph-painted");
  performance.mark("graph-painted");
}
