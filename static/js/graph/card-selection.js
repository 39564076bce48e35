// Choosing cards, by pointer or by keyboard.

import { handleOf, viewShowing } from "./camera-targets.js";
import { between, centre, overlaps } from "./geometry.js";
import { cardOf } from "./scene.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Point, Rect } from "./geometry.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Renderer } from "./renderer.js" */
/** @typedef {"left" | "right" | "up" | "down"} Direction */

export class CardSelection {
  /** This is the rectangle being dragged, in screen coordinates. @type {Rect | null} */
  marquee = null;
  #renderer;
  #highlighting;
  #listener;

  /**
   * @param {Renderer} renderer
   * @param {Highlighting} highlighting
   * @param {{ onSelect(ids: string[]): void, onOpen(id: string): void, onFold(node: Node): void }} listener
   */
  constructor(renderer, highlighting, listener) {
    this.#renderer = renderer;
    this.#highlighting = highlighting;
    this.#listener = listener;
  }

  get current() {
    return this.#renderer.current;
  }

  /** @param {Point} at on screen @param {Element} [target] what the pointer hit, if known */
  nodeAt(at, target) {
    const { scene, camera } = this.#renderer;
    const id = target?.closest(".graph-card")?.getAttribute("data-id");
    return id == null ? scene?.cardAt(camera.toScene(at), 1 / camera.zoom) : scene?.own(id);
  }

  /**
   * A missing blocker is no task, so its card stands for those that wait for it. Nor is a phase or
   * a gathering, so a click folds or unfolds it.
   * @param {Node} node @param {boolean} adds
   */
  choose(node, adds) {
    if (node.group) return this.toggleFold(node);
    if (node.missing)
      return this.#listener.onSelect(node.outs.flatMap(({ target }) => target.taskId ?? []));
    const { selection } = this.#highlighting;
    const others = adds ? selection.filter((id) => id !== node.id) : [];
    this.#listener.onSelect(
      adds && others.length < selection.length ? others : [...others, node.id],
    );
  }

  clear() {
    this.#listener.onSelect([]);
  }

  /** @param {Node} node */
  open(node) {
    if (node.task) this.#listener.onOpen(node.id);
  }

  /** @param {Node} node */
  toggleFold(node) {
    if (node.folded || node.levels) this.#listener.onFold(node);
  }

  /** Adds the cards that a dragged rectangle touches. @param {Point} start @returns {Drag} */
  sweep(start) {
    const { camera } = this.#renderer;
    const corner = camera.toScene(start);
    let area = between(corner, corner);
    const show = (/** @type {Rect | null} */ marquee) => {
      this.marquee = marquee;
      this.#renderer.requestFrame();
    };
    return {
      move: (to) => {
        area = between(corner, camera.toScene(to));
        show(between(camera.toScreen(corner), to));
      },
      cancel: () => show(null),
      end: () => {
        show(null);
        const touched = this.#renderer.scene?.nodesIn(area) ?? [];
        const swept = touched.filter((node) => node.task && overlaps(cardOf(node), area));
        const ids = [...this.#highlighting.selection, ...swept.map((node) => node.id)];
        this.#listener.onSelect([...new Set(ids)]);
      },
    };
  }

  /** @param {Direction} direction @param {boolean} adds */
  step(direction, adds) {
    const next = this.neighbour(this.current, direction);
    if (!next?.taskId) return;
    const others = adds ? this.#highlighting.selection.filter((id) => id !== next.taskId) : [];
    this.#listener.onSelect([...others, next.taskId]);
    this.bringIntoView(next);
  }

  /** @param {Node} node */
  bringIntoView(node) {
    this.#renderer.camera.glide(viewShowing(node, this.#renderer.camera));
  }

  /**
   * Left and right follow an edge where there is one. Otherwise it is the nearest card that way.
   * @param {Node | undefined} from @param {Direction} direction @param {boolean} [byEdges]
   */
  neighbour(from, direction, byEdges = true) {
    const { scene, camera } = this.#renderer;
    if (!scene) return undefined;
    if (!from) return startingCard(scene, camera.visible);
    const here = centre(handleOf(from));
    const gap = (/** @type {Node} */ node) => Math.hypot(node.x - from.x, node.y - from.y);
    const edges = { left: from.ins, right: from.outs, up: [], down: [] }[direction];
    const linked = (byEdges ? edges : [])
      .map(({ source, target }) => (source === from ? target : source))
      .filter((node) => node.taskId && node !== from);
    if (linked.length) return linked.reduce((a, b) => (gap(b) < gap(a) ? b : a));
    const ahead = (/** @type {Node} */ node) =>
      Boolean(node.taskId) && BEYOND[direction](from, node);
    const sideways = direction === "left" || direction === "right";
    const inLine = (/** @type {Node} */ node) =>
      ahead(node) && (sideways ? !node.levels : node.column === from.column);
    return scene.nearest(here, inLine) ?? scene.nearest(here, ahead);
  }
}

/** @type {Record<Direction, (from: Node, node: Node) => boolean>} */
const BEYOND = {
  left: (from, node) => node.column < from.column,
  right: (from, node) => node.column > from.column,
  up: (from, node) => node.y < from.y,
  down: (from, node) => node.y > from.y,
};

/** Returns the card at which the keyboard starts. @param {Scene} scene @param {Rect} visible */
function startingCard(scene, visible) {
  const inView = scene.nodesIn(visible).filter((node) => node.taskId);
  if (!inView.length) return scene.nearest(centre(visible), (node) => Boolean(node.taskId));
  return inView.reduce((a, b) => (b.weight > a.weight ? b : a));
}
