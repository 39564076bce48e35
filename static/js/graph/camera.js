// Which part of the scene is on screen: a point is drawn at `point * zoom + (x, y)`.

import { centre, clamp, covers, inflate } from "./geometry.js";

/** @import { Point, Rect } from "./geometry.js" */
/** @typedef {{ x: number, y: number, zoom: number }} View */

const MOST_ZOOM = 2;
const GLIDE_MS = 220;
/** So much of the scene always stays on screen. */
const FOOTHOLD = 64;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  /** These margins keep cards clear of the bars that float over them. */
  margin = { side: 0, top: 0, bottom: 0 };
  /** @type {Rect} */
  bounds = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {View | null} */
  #goal = null;
  /** The position is kept unrounded, so that a slow pan loses none of its small steps. */
  #exact = { x: 0, y: 0 };
  /**
   * A person has zoomed, from this zoom and about this point.
   * @type {{ from: number, about: Point } | null}
   */
  #zoomGesture = null;
  #frame = 0;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /** Returns the part of the scene that is on screen. @returns {Rect} */
  get visible() {
    const { zoom } = this;
    return {
      ...this.toScene({ x: 0, y: 0 }),
      width: this.width / zoom,
      height: this.height / zoom,
    };
  }

  /** Returns the part of the screen that nothing covers. @returns {Rect} */
  get clear() {
    const { side, top, bottom } = this.margin;
    return {
      x: side,
      y: top,
      width: Math.max(1, this.width - 2 * side),
      height: Math.max(1, this.height - top - bottom),
    };
  }

  /** Returns where the camera is, or where it is gliding to. @returns {View} */
  get destination() {
    return this.#goal ?? { x: this.x, y: this.y, zoom: this.zoom };
  }

  /** @param {Point} point @returns {Point} */
  toScene({ x, y }) {
    return { x: (x - this.x) / this.zoom, y: (y - this.y) / this.zoom };
  }

  /** @param {Point} point @returns {Point} */
  toScreen({ x, y }) {
    return { x: x * this.zoom + this.x, y: y * this.zoom + this.y };
  }

  /** Says whether a rectangle will be in the clear when the camera arrives. @param {Rect} rect */
  shows(rect) {
    const { x, y, zoom } = this.destination;
    const [width, height] = [rect.width * zoom, rect.height * zoom];
    return covers(inflate(this.clear, 2), {
      x: x + rect.x * zoom,
      y: y + rect.y * zoom,
      width,
      height,
    });
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { x, y } = this.#exact;
    this.jump(this.#tethered({ x: x + dx, y: y + dy, zoom: this.zoom }));
  }

  /** @param {number} factor @param {Point} about on screen @param {View} [from] @returns {View} */
  zoomed(factor, about, from = this) {
    this.#zoomGesture = { from: this.#zoomGesture?.from ?? from.zoom, about };
    const least = Math.min(0.25, this.fitting(this.bounds).zoom * 0.7, from.zoom);
    const zoom = clamp(from.zoom * factor, least, MOST_ZOOM);
    const ratio = zoom / from.zoom;
    const [x, y] = [about.x - (about.x - from.x) * ratio, about.y - (about.y - from.y) * ratio];
    return this.#tethered({ x, y, zoom });
  }

  /** Returns the zooming that a person has done since the last call. */
  takeZoomGesture() {
    const gesture = this.#zoomGesture;
    this.#zoomGesture = null;
    return gesture;
  }

  /** @param {Rect} rect @returns {View} */
  fitting(rect) {
    const { width, height } = this.clear;
    return this.centring(centre(rect), Math.min(1, width / rect.width, height / rect.height));
  }

  /** @param {Point} point @param {number} zoom @returns {View} */
  centring(point, zoom) {
    const middle = centre(this.clear);
    return { x: middle.x - point.x * zoom, y: middle.y - point.y * zoom, zoom };
  }

  /**
   * Returns the smallest move that shows a rectangle, or its top left.
   * @param {Rect} rect @returns {View}
   */
  showing(rect) {
    const { clear } = this;
    const { x, y, zoom } = this.destination;
    const fit = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ size, at = 0) => {
      const lowest = clear[axis] - rect[axis] * zoom;
      return clamp(at, lowest, lowest + clear[size] - rect[size] * zoom);
    };
    return { x: fit("x", "width", x), y: fit("y", "height", y), zoom };
  }

  /** @param {View} view */
  jump(view) {
    this.stop();
    this.#set(view);
  }

  /** @param {View} goal */
  glide(goal) {
    const from = { x: this.x, y: this.y, zoom: this.zoom };
    if (prefersStillness() || !this.width) return this.jump(goal);
    this.stop();
    if (goal.x === from.x && goal.y === from.y && goal.zoom === from.zoom) return;
    this.#goal = goal;
    const began = performance.now();
    const step = () => {
      const left = (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      if (!left) return this.jump(goal);
      const mix = (/** @type {keyof View} */ key) => goal[key] + (from[key] - goal[key]) * left;
      this.#set({ x: mix("x"), y: mix("y"), zoom: mix("zoom") });
      this.#frame = requestAnimationFrame(step);
    };
    this.#frame = requestAnimationFrame(step);
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.#goal = null;
  }

  /** @param {View} view */
  #set({ x, y, zoom }) {
    this.#exact = { x, y };
    // Whole pixels keep text sharp.
    Object.assign(this, { x: Math.round(x), y: Math.round(y), zoom });
    this.#onMove();
  }

  /** @param {View} view @returns {View} */
  #tethered({ x, y, zoom }) {
    const { x: left, y: top, width, height } = this.bounds;
    return {
      x: clamp(x, FOOTHOLD - (left + width) * zoom, this.width - FOOTHOLD - left * zoom),
      y: clamp(y, FOOTHOLD - (top + height) * zoom, this.height - FOOTHOLD - top * zoom),
      zoom,
    };
  }
}
