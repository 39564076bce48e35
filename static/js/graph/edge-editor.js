// Adding and removing edges. The store decides; a refusal is shown beside the thing refused.

import { handleOf } from "./camera-targets.js";
import { nearestOn, routeOf } from "./edge-routing.js";
import { centre, clamp, covers, enclose, inflate } from "./geometry.js";
import { SHOWS } from "./scene-drawing.js";
import { Edge } from "./visible-graph.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Renderer } from "./renderer.js" */
/** @typedef {(blockerId: string, taskId: string) => unknown} EdgeAction */
/** @typedef {{ message: string, details?: { cycle?: unknown[] } }} Refusal */

const EDGE_REACH = 7;
/** A link dragged this near the border scrolls the graph. */
const BORDER = 32;

export class EdgeEditor {
  enabled = false;
  /**
   * This is the edge being drawn. `to` is in the scene.
   * @type {{ source: Node, target?: Node, to: Point } | null}
   */
  linking = null;
  /** The selected edge was clicked at this point of the scene. @type {Point | null} */
  edgePoint = null;
  /** @type {{ message: string, id: string } | null} */
  refusal = null;
  #scrolling = 0;
  #renderer;
  #highlighting;
  #listener;

  /**
   * @param {Renderer} renderer @param {Highlighting} highlighting
   * @param {{ onLink?: EdgeAction, onUnlink?: EdgeAction, onCycle(ids: string[]): void }} listener
   */
  constructor(renderer, highlighting, listener) {
    this.#renderer = renderer;
    this.#highlighting = highlighting;
    this.#listener = listener;
  }

  /** @param {Node} source @returns {boolean} whether a link can start there */
  startLink(source) {
    if (!this.enabled || !source.task) return false;
    this.dismiss();
    const { x, width } = source;
    this.linking = { source, to: { x: x + width + 40, y: centre(handleOf(source)).y } };
    this.#renderer.requestFrame();
    return true;
  }

  /** @param {Node} source @returns {Drag | null} */
  dragFrom(source) {
    if (!this.startLink(source)) return null;
    return {
      move: (to) => this.#dragTo(to),
      end: () => this.finishLink(this.linking?.target),
      cancel: () => this.dismiss(),
    };
  }

  /** @param {Point} at on screen */
  moveCamera(at) {
    const to = this.#renderer.camera.toScene(at);
    this.aimAt(this.#renderer.scene?.cardAt(to, 4), to);
  }

  /** @param {Node | undefined} node @param {Point} [to] */
  aimAt(node, to) {
    if (!this.linking) return;
    const target = node?.task && node.id !== this.linking.source.id ? node : undefined;
    this.linking = { ...this.linking, target, to: to ?? this.linking.to };
    this.#renderer.requestFrame();
  }

  /** @param {Node} [target] */
  finishLink(target) {
    const source = this.linking?.source;
    this.dismiss();
    if (!source || !target?.task || target.id === source.id) return;
    void this.#showingRefusals(this.#listener.onLink, source.id, target.id);
  }

  /** @param {Point} at on screen */
  edgeAt(at) {
    const { scene, camera } = this.#renderer;
    if (!scene || camera.zoom < SHOWS.subjects) return null;
    const point = camera.toScene(at);
    let best = null;
    let nearest = EDGE_REACH / camera.zoom;
    for (const edge of scene.edgesIn(inflate({ ...point, width: 0, height: 0 }, nearest))) {
      if (!edge.direct || !this.#highlighting.edgeTone(edge)) continue;
      const { distance, ...on } = nearestOn(routeOf(scene, edge), point);
      if (distance < nearest) [best, nearest] = [{ edge, on }, distance];
    }
    return best;
  }

  /** @param {Point} at on screen @returns {boolean} whether there is an edge */
  selectEdgeAt(at) {
    const found = this.edgeAt(at);
    this.dismiss();
    if (!found) return false;
    this.#highlighting.selectedEdge = found.edge;
    this.edgePoint = found.on;
    this.#renderer.redraw();
    return true;
  }

  removeSelectedEdge() {
    const edge = this.#highlighting.selectedEdge;
    if (!edge || !this.enabled) return;
    this.dismiss();
    this.#renderer.surface.focus();
    void this.#showingRefusals(this.#listener.onUnlink, edge.source.id, edge.target.id);
  }

  /** @param {string} message @param {string} id the task to show it beside @param {string[]} cycle */
  refuse(message, id, cycle) {
    this.refusal = { message, id };
    this.#highlighting.cycle = new Set(cycle);
    this.#listener.onCycle(cycle);
    this.frameCycle();
  }

  /** Zooms out, if that is what it takes to see the whole cycle. */
  frameCycle() {
    const { scene, camera } = this.#renderer;
    const nodes = [...this.#highlighting.cycle].flatMap((id) => scene?.nodeOf.get(id) ?? []);
    const area = enclose(nodes.map(handleOf));
    if (nodes.length && !covers(camera.visible, area))
      camera.glide(camera.fitting(inflate(area, 48)));
  }

  /** Finds the same things in a new scene. */
  rebind() {
    const { scene } = this.#renderer;
    const highlighting = this.#highlighting;
    const same = (/** @type {Node | undefined} */ node) => node && scene?.own(node.id);
    const [from, to] = [
      same(highlighting.selectedEdge?.source),
      same(highlighting.selectedEdge?.target),
    ];
    highlighting.selectedEdge = to?.ins.find((edge) => edge.source === from) ?? null;
    const [blocker, task] = [
      same(highlighting.refused?.source),
      same(highlighting.refused?.target),
    ];
    highlighting.refused = blocker && task ? new Edge(blocker, task, true) : null;
    const source = same(this.linking?.source);
    if (this.linking && source)
      Object.assign(this.linking, { source, target: same(this.linking.target) });
    else this.linking = null;
  }

  /** @returns {boolean} whether there was anything to dismiss */
  dismiss() {
    const highlighting = this.#highlighting;
    const drawn = Boolean(highlighting.selectedEdge || this.refusal);
    const had = drawn || this.linking !== null;
    cancelAnimationFrame(this.#scrolling);
    this.linking = this.refusal = highlighting.selectedEdge = highlighting.refused = null;
    highlighting.cycle = new Set();
    if (drawn) this.#listener.onCycle([]);
    this.#renderer.requestFrame();
    return had;
  }

  /** @param {Point} at on screen */
  #dragTo(at) {
    const { camera } = this.#renderer;
    cancelAnimationFrame(this.#scrolling);
    if (!this.linking) return;
    const push = (/** @type {number} */ value, /** @type {number} */ size) =>
      clamp((clamp(value, BORDER, size - BORDER) - value) / 2, -BORDER / 2, BORDER / 2);
    const [dx, dy] = [push(at.x, camera.width), push(at.y, camera.height)];
    if (dx || dy) {
      camera.pan(dx, dy);
      this.#scrolling = requestAnimationFrame(() => this.#dragTo(at));
    }
    this.moveCamera(at);
  }

  /** @param {EdgeAction | undefined} change @param {string} blockerId @param {string} taskId */
  async #showingRefusals(change, blockerId, taskId) {
    try {
      await change?.(blockerId, taskId);
    } catch (error) {
      const { message, details } = /** @type {Refusal} */ (error);
      const ids = (details?.cycle ?? []).map(String);
      const [source, target] = [blockerId, taskId].map((id) => this.#renderer.scene?.own(id));
      if (ids.length && source && target)
        this.#highlighting.refused = new Edge(source, target, true);
      this.refuse(message, taskId, ids);
    }
  }
}
