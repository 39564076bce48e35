// Adding and removing edges. The store decides; a refusal is shown beside the thing refused.

import { handleOf } from "./camera-targets.js";
import { nearestOn } from "./edge-routing.js";
import { SHOWS, centre, clamp, covers, enclose, inflate } from "./geometry.js";
import { junctionsOf } from "./junctions.js";
import { Edge } from "./visible-graph.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Renderer } from "./renderer.js" */
/** @typedef {(blockerId: string, taskId: string) => unknown} EdgeAction */
/** @typedef {{ message: string, details?: { cycle?: unknown[] } }} Refusal */

const EDGE_REACH = 7;
/** Edges that are this near each other look like one line. */
const SAME_STRETCH = 0.5;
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
  /** Delete is meant for an edge from its selection until other input, even if the edge has gone. */
  #deleteMeansEdge = false;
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
    // These come before the page's own Delete, which removes tasks, wherever the focus is.
    addEventListener("keydown", (event) => this.#onKey(event), true);
    addEventListener("pointerdown", () => (this.#deleteMeansEdge = false), true);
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
    this.#highlighting.keepDrawn(source.id, target.id);
    void this.#showingRefusals(this.#listener.onLink, source.id, target.id);
  }

  /**
   * Returns the nearest edges: one, or all that share a stretch there. Those of the selected task
   * come first.
   * @param {Point} at on screen
   */
  edgesAt(at) {
    const { scene, camera, current } = this.#renderer;
    if (!scene || camera.zoom < SHOWS.subjects) return [];
    const [point, reach] = [camera.toScene(at), EDGE_REACH / camera.zoom];
    const junctions = junctionsOf(scene);
    const near = junctions
      .edgesIn(inflate({ ...point, width: 0, height: 0 }, reach))
      .filter((edge) => edge.direct && this.#highlighting.edgeTone(edge))
      .flatMap((edge) =>
        junctions.routesOf(edge).map((route) => ({ edge, ...nearestOn(route, point) })),
      )
      .filter(({ distance }) => distance < reach);
    const least = near.reduce((most, { distance }) => Math.min(most, distance), reach);
    const nearest = new Map(
      near.filter(({ distance }) => distance < least + SAME_STRETCH).map((hit) => [hit.edge, hit]),
    );
    const own = (/** @type {{ edge: Edge }} */ { edge }) =>
      Number(edge.source === current || edge.target === current);
    return [...nearest.values()].sort((a, b) => own(b) - own(a));
  }

  /**
   * Each further click on a shared stretch selects the next of its edges.
   * @param {Point} at on screen @returns {boolean} whether there is an edge
   */
  selectEdgeAt(at) {
    const hits = this.edgesAt(at);
    const last = hits.findIndex(({ edge }) => edge === this.#highlighting.selectedEdge);
    const hit = hits[(last + 1) % hits.length];
    if (hit) this.#select(hit.edge, hit);
    else this.dismiss();
    return Boolean(hit);
  }

  /**
   * Selects the next of a card's edges: those from its blockers, then those to its dependants.
   * @param {Node} node @param {1 | -1} step
   */
  selectNextEdge(node, step) {
    const edges = [...node.ins, ...node.outs].filter((edge) => edge.direct);
    const last = edges.findIndex((edge) => edge === this.#highlighting.selectedEdge);
    const edge = edges.at(last < 0 ? Math.min(step, 0) : (last + step) % edges.length);
    if (!edge) return;
    const card = handleOf(node);
    this.#select(edge, { x: edge.target === node ? card.x : card.x + card.width, y: card.y });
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

  /** @param {Edge} edge @param {Point} point */
  #select(edge, { x, y }) {
    this.dismiss();
    this.#highlighting.selectedEdge = edge;
    this.edgePoint = { x, y };
    this.#deleteMeansEdge = true;
    this.#renderer.redraw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key !== "Delete" && event.key !== "Backspace") {
      if (event.key !== "Meta") this.#deleteMeansEdge = false;
      return;
    }
    const elsewhere =
      !this.#renderer.surface.clientWidth ||
      /** @type {Element} */ (event.target).closest("input, textarea, dialog");
    if (elsewhere || !(this.#deleteMeansEdge || this.#highlighting.selectedEdge)) return;
    event.preventDefault();
    this.#deleteMeansEdge = true;
    this.removeSelectedEdge();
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
