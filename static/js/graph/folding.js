// The groups nearest the work start open, for as long as the picture fits the window. The others
// open as a person zooms in on them.

import { ZOOMS, centre, covers } from "./geometry.js";
import { SCREENFUL, layOut } from "./layout/index.js";
import { WEIGHTS } from "./visible-graph.js";

/** @import { Point, Size } from "./geometry.js" */
/** @import { Renderer } from "./renderer.js" */
/** @import { Visibility } from "./visibility.js" */
/** @import { Node, VisibleGraph } from "./visible-graph.js" */

/** Each trial costs a pass over the tasks and a small layout. These bound them together. */
const MOST_TRIALS = 24;
const MOST_TASKS_PASSED = 10_000;

/**
 * @param {(isOpen: (id: string) => boolean) => VisibleGraph} graphWith
 * @param {number} size how many tasks are shown
 * @param {Size} room
 * @returns {Set<string>} the ids of the groups to open
 */
export function chooseOpenGroups(graphWith, size, room) {
  /** @param {VisibleGraph} graph */
  const zoomOf = (graph) =>
    graph.nodes.length > SCREENFUL ? 0 : layOut({ ...graph.layoutInput(), room }).zoom;
  /** @type {Set<string>} */
  const open = new Set();
  const tried = new Set();
  let graph = graphWith(() => false);
  if (!graph.nodes.some((node) => node.folded)) return open;
  if (size <= SCREENFUL) {
    const whole = graphWith(() => true);
    if (zoomOf(whole) >= ZOOMS.comfortable) return new Set(whole.nodes.map((node) => node.id));
  }
  let zoom = zoomOf(graph);
  while (zoom && tried.size < Math.min(MOST_TRIALS, MOST_TASKS_PASSED / size)) {
    const [next] = graph.nodes
      .filter((node) => node.folded && !tried.has(node.id))
      .sort(byNearness);
    if (!next || (next.weight <= WEIGHTS.done && graph.nodes.some(isUnfinished))) break;
    tried.add(next.id);
    const trial = graphWith((id) => id === next.id || open.has(id));
    const trialZoom = zoomOf(trial);
    // Work is worth a smaller picture, and a group that only fills a gap costs nothing.
    const wanted =
      next.weight >= WEIGHTS.active || (!showsWork(graph) && next.weight > WEIGHTS.waiting);
    const least = Math.min(
      Math.max(zoom, ZOOMS.overview),
      wanted ? ZOOMS.legible : ZOOMS.comfortable,
    );
    // A single card is no picture, so that one opens at any price.
    if (trialZoom < least && graph.nodes.length > 1) continue;
    open.add(next.id);
    [graph, zoom] = [trial, trialZoom];
  }
  return open;
}

/** @param {Node} node */
const isUnfinished = (node) => node.weight > WEIGHTS.done;

/** @param {VisibleGraph} graph */
const showsWork = ({ nodes }) =>
  nodes.some((node) => !node.folded && node.weight > WEIGHTS.waiting);

/**
 * Active work comes first, then ready, waiting and finished work, each in the plan's order.
 * @param {Node} a @param {Node} b
 */
const byNearness = (a, b) => b.weight - a.weight || a.index - b.index;

/** Zooming in on a group that was folded to fit opens it, and zooming out again folds it. */
export class ZoomFolding {
  /**
   * Each of these was opened by zooming in from its zoom.
   * @type {{ id: string, zoom: number }[]}
   */
  #opened = [];
  #renderer;
  #visibility;
  #onToggle;

  /** @param {Renderer} renderer @param {Visibility} visibility @param {(id: string) => void} onToggle */
  constructor(renderer, visibility, onToggle) {
    this.#renderer = renderer;
    this.#visibility = visibility;
    this.#onToggle = onToggle;
  }

  onRest() {
    const { camera } = this.#renderer;
    this.#opened = this.#opened.filter(({ id }) => this.#visibility.isOpenForNow(id));
    const gesture = camera.takeZoomGesture();
    if (gesture && camera.zoom > gesture.from && camera.zoom >= ZOOMS.full) {
      this.#openNearest(camera.toScene(gesture.about), gesture.from);
    } else if (gesture && camera.zoom < gesture.from) {
      this.#foldAbove(camera.zoom * 0.99);
    }
  }

  /** @param {Point} point @param {number} from the zoom before */
  #openNearest(point, from) {
    const { scene, camera } = this.#renderer;
    const distance = (/** @type {Node} */ node) =>
      Math.hypot(centre(node).x - point.x, centre(node).y - point.y);
    const [nearest] = (scene?.nodesIn(camera.visible) ?? [])
      .filter((node) => node.folded && covers(camera.visible, node))
      .filter((node) => this.#visibility.isFoldedToFit(node.id))
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest) return;
    this.#opened.push({ id: nearest.id, zoom: from });
    this.#visibility.setOpenForNow(nearest.id, true);
    this.#onToggle(nearest.id);
  }

  /** The group around the selected task stays open. @param {number} zoom */
  #foldAbove(zoom) {
    const around = new Set();
    for (let node = this.#renderer.current?.parent; node; node = node.parent) around.add(node.id);
    const closing = this.#opened.filter((group) => group.zoom >= zoom && !around.has(group.id));
    if (!closing.length) return;
    for (const { id } of closing) this.#visibility.setOpenForNow(id, false);
    this.#onToggle(closing[0].id);
  }
}
