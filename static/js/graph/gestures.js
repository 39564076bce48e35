// Turns the mouse, the trackpad and fingers into panning, zooming, selecting and linking.

import { SHOWS, between, centre } from "./geometry.js";

/** @import { EdgeEditor } from "./edge-editor.js" */
/** @import { Point } from "./geometry.js" */
/** @import { CardSelection } from "./card-selection.js" */
/** @import { Renderer } from "./renderer.js" */
/** @typedef {{ move(to: Point, from: Point): void, end?(): void, cancel?(): void }} Drag */

/** A press that travels less than this is a click. */
const SLOP = { mouse: 4, touch: 10 };
/** Wheel events this close together are one gesture. */
const WHEEL_PAUSE_MS = 200;

export class Gestures {
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {{ event: PointerEvent, target: Element, at: Point } | null} */
  #press = null;
  /** @type {Drag | null} */
  #drag = null;
  #wheel = { time: -Infinity, zooms: false };
  #renderer;
  #cardSelection;
  #edgeEditor;

  /** @param {Renderer} renderer @param {CardSelection} cardSelection @param {EdgeEditor} edgeEditor */
  constructor(renderer, cardSelection, edgeEditor) {
    this.#renderer = renderer;
    this.#cardSelection = cardSelection;
    this.#edgeEditor = edgeEditor;
    const { surface } = renderer;
    surface.addEventListener("pointerdown", (event) => this.#onDown(event));
    surface.addEventListener("pointermove", (event) => this.#onMove(event));
    surface.addEventListener("pointerup", (event) => this.#onUp(event));
    surface.addEventListener("pointercancel", (event) => this.#onCancel(event));
    surface.addEventListener("dblclick", (event) => this.#onDoubleClick(event));
    surface.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    if (event.button > 1) return;
    const at = this.#renderer.pointOf(event);
    this.#renderer.surface.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    this.#drag?.cancel?.();
    const alone = this.#pointers.size === 1;
    this.#press = alone ? { event, target: /** @type {Element} */ (event.target), at } : null;
    this.#drag = alone ? null : this.#panning();
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), this.#renderer.pointOf(event)];
    if (!from) return this.#hover(to);
    if (this.#press) {
      const slop = event.pointerType === "touch" ? SLOP.touch : SLOP.mouse;
      if (distance(this.#press.at, to) < slop) return;
      this.#drag = this.#chooseDrag(this.#press);
      this.#press = null;
    }
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    if (other) this.#pinch(other, from, to);
    else this.#drag?.move(to, from);
  }

  /** @param {PointerEvent} event */
  #onUp(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    if (this.#press?.event.button === 0) this.#click(this.#press);
    this.#drag?.end?.();
    this.#finish();
  }

  /** @param {PointerEvent} event */
  #onCancel(event) {
    this.#pointers.delete(event.pointerId);
    this.#drag?.cancel?.();
    this.#finish();
  }

  #finish() {
    this.#press = this.#drag = null;
    delete this.#renderer.surface.dataset.cursor;
  }

  /** @param {{ event: PointerEvent, target: Element, at: Point }} press @returns {Drag} */
  #chooseDrag({ event, target, at }) {
    if (event.shiftKey) return this.#cardSelection.sweep(at);
    const onPort = target.closest(".graph-card-port");
    const node = this.#cardSelection.nodeAt(at, target);
    const readable = target.closest(".graph-card") && this.#renderer.camera.zoom >= SHOWS.icons;
    const grabbed = event.pointerType === "mouse" && readable && !node?.levels;
    const links = node && event.button === 0 && (onPort || grabbed);
    return (links && this.#edgeEditor.dragFrom(node)) || this.#panning();
  }

  /** @returns {Drag} */
  #panning() {
    this.#renderer.surface.dataset.cursor = "grabbing";
    return { move: (to, from) => this.#renderer.camera.pan(to.x - from.x, to.y - from.y) };
  }

  /** @param {Point} still @param {Point} from @param {Point} to */
  #pinch(still, from, to) {
    const { camera } = this.#renderer;
    const factor = distance(still, to) / (distance(still, from) || 1);
    camera.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    camera.jump(camera.zoomed(factor, centre(between(still, to))));
  }

  /** @param {{ event: PointerEvent, target: Element, at: Point }} press */
  #click({ event, target, at }) {
    const node = this.#cardSelection.nodeAt(at, target);
    if (this.#edgeEditor.linking) return this.#edgeEditor.finishLink(node);
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    if (node && target.closest(".graph-card-fold")) this.#cardSelection.toggleFold(node);
    else if (node && target.closest(".graph-card-port")) this.#edgeEditor.startLink(node);
    else if (node) this.#cardSelection.choose(node, adds);
    else if (!this.#edgeEditor.selectEdgeAt(at) && !adds) this.#cardSelection.clear();
  }

  /** @param {MouseEvent} event */
  #onDoubleClick(event) {
    const { camera } = this.#renderer;
    const at = this.#renderer.pointOf(event);
    if (document.elementFromPoint(event.clientX, event.clientY)?.closest(".graph-card-fold"))
      return;
    const node = this.#cardSelection.nodeAt(at);
    if (node?.folded || node?.levels) this.#cardSelection.toggleFold(node);
    else if (node) this.#cardSelection.open(node);
    else camera.glide(camera.zoomed(2, at));
  }

  /** @param {Point} at */
  #hover(at) {
    if (this.#edgeEditor.linking) return this.#edgeEditor.moveCamera(at);
    const { dataset } = this.#renderer.surface;
    if (this.#cardSelection.nodeAt(at) || this.#edgeEditor.edgesAt(at).length)
      dataset.cursor = "pointer";
    else delete dataset.cursor;
  }

  /** A wheel and a pinch zoom; two fingers on a trackpad pan. @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const { camera } = this.#renderer;
    const unit = event.deltaMode ? 32 : 1;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.timeStamp - this.#wheel.time > WHEEL_PAUSE_MS) {
      this.#wheel.zooms = dx === 0 && Math.abs(dy) >= 50;
    }
    this.#wheel.time = event.timeStamp;
    if (event.shiftKey) return camera.pan(-dx || -dy, 0);
    if (!this.#wheel.zooms && !event.ctrlKey && !event.metaKey) return camera.pan(-dx, -dy);
    const factor = 2 ** (-dy * (Math.abs(dy) < 50 ? 0.015 : 0.0025));
    camera.jump(camera.zoomed(factor, this.#renderer.pointOf(event)));
  }
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
