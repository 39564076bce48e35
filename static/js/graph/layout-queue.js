// Makes scenes: one layout at a time, with requests that arrive meanwhile merged into the next.

import { CARD_HEIGHT } from "./geometry.js";
import { SCREENFUL } from "./layout/index.js";
import { LayoutClient } from "./layout/worker-client.js";
import { Scene } from "./scene.js";

/** @import { Task } from "../types.js" */
/** @import { Layout } from "./layout/index.js" */
/** @import { Visibility } from "./visibility.js" */
/** @import { VisibleGraph } from "./visible-graph.js" */

/**
 * @typedef {object} LayoutRequest
 * @property {boolean} [fresh] keep no card's place, and choose again which groups start folded
 * @property {string} [toggled] the group that was just folded or unfolded
 */

/** Patching is given up once this much is new, and that is more than was first laid out. */
const MOST_PATCHES = 12;

export class LayoutQueue {
  /** @type {Scene | null} */
  scene = null;
  client = new LayoutClient();
  /** @type {LayoutRequest | null} */
  #next = null;
  #running = false;
  /** These count the tasks and edges at the last fresh layout, and those added since. */
  #size = 0;
  #added = 0;
  /** The scene is this many columns wide. */
  #width = 0;
  #visibility;
  #listener;

  /**
   * @param {Visibility} visibility
   * @param {{ onStart?(): void, onScene(scene: Scene, fresh: boolean): void, onError(error: Error): void }} listener
   */
  constructor(visibility, listener) {
    this.#visibility = visibility;
    this.#listener = listener;
  }

  get busy() {
    return this.#running;
  }

  /** Says whether a request has yet to be started on. */
  get pending() {
    return this.#next !== null;
  }

  /** Without `fresh`, cards keep their places. @param {LayoutRequest} [request] */
  request(request = {}) {
    this.#next = { ...this.#next, ...request };
    if (this.#running) return;
    this.#running = true;
    // The layout starts a microtask later, so that several requests share it.
    queueMicrotask(() => this.#run().catch(this.#listener.onError));
  }

  /**
   * Adds a task to the present scene without a layout, if it needs none.
   * @param {Task} leaf Nothing waits for it.
   */
  addLeaf(leaf) {
    const { scene } = this;
    if (this.#running || !scene?.nodes.length || !this.#visibility.showsAsOneCard(leaf)) return;
    if (this.#outgrown(this.#added + 1 + leaf.blocked_by.length)) return;
    const node = scene.addLeaf(leaf);
    if (!node) return;
    this.#added += 1 + node.ins.length;
    this.#width = Math.max(this.#width, node.column + node.span);
    return node;
  }

  async #run() {
    try {
      for (let request; (request = this.#next);) {
        this.#next = null;
        this.#listener.onStart?.();
        const { scene, fresh } = await this.#arrange(request);
        this.scene = scene;
        this.#listener.onScene(scene, fresh);
      }
    } finally {
      this.#running = false;
    }
  }

  /** @param {LayoutRequest} request */
  async #arrange({ fresh, toggled }) {
    const visibility = this.#visibility;
    const { waves, room } = visibility;
    let before = (!fresh && !waves && this.scene?.nodes.length && this.scene) || undefined;
    const kept = before?.nodeOf;
    if (fresh || !this.scene?.nodes.length) visibility.startAfresh();
    let visibleGraph = visibility.visibleGraph(kept);
    if (before && !toggled) this.#added += sizeOf(visibleGraph) - sizeOf(before);
    if (before && !toggled && this.#outgrown(this.#added)) {
      before = undefined;
      visibility.startAfresh();
      visibleGraph = visibility.visibleGraph(kept);
    }
    if (!before) [this.#size, this.#added] = [sizeOf(visibleGraph), 0];
    const previous = before?.placesFor(visibleGraph.nodes, visibleGraph.nodeOf.get(toggled ?? ""));
    const { ranks, headings } = waves ? columnsFor(visibleGraph, waves) : {};
    const input = { ...visibleGraph.layoutInput(), ranks, room };
    let layout = await this.client.layOut({ ...input, previous });
    if (before && toggled && this.#reflows(before, layout, toggled)) {
      const fitted = before.nodes.length <= SCREENFUL && layout.columns < Infinity;
      layout = await this.client.layOut({ ...input, columns: fitted ? layout.columns : undefined });
      before = undefined;
    }
    this.#width = layout.width;
    const scene = new Scene(visibleGraph, layout, { before, headings });
    return { scene, fresh: waves ? Boolean(fresh) : !before };
  }

  /**
   * A group is folded or opened in place, unless that would leave a hole, or push a picture that
   * fitted the window out of its side. Then the rows are filled afresh, as lines of text are.
   * @param {Scene} before @param {Layout} inPlace @param {string} toggled
   */
  #reflows(before, inPlace, toggled) {
    const group = before.own(toggled);
    // A group that was first placed open keeps its room, so nothing closes in when it folds.
    if (group?.levels) return group.roomHeight > CARD_HEIGHT;
    return (
      before.nodes.length <= SCREENFUL && inPlace.width > Math.max(inPlace.columns, this.#width)
    );
  }

  /**
   * A plan that is being written, task by task, deserves a real layout now and then.
   * @param {number} added
   */
  #outgrown(added) {
    return added >= MOST_PATCHES && added > this.#size / 2;
  }
}

/** @param {Pick<VisibleGraph, "nodeOf" | "edges">} visibleGraph */
const sizeOf = ({ nodeOf, edges }) => nodeOf.size + edges.length;

/**
 * Makes a column for each wave that has a card, then one for what is in no wave.
 * @param {VisibleGraph} visibleGraph @param {string[][]} waves
 */
function columnsFor({ nodes, nodeOf }, waves) {
  const ranks = new Int32Array(nodes.length).fill(-1);
  const headings = [];
  for (const [wave, ids] of waves.entries()) {
    const members = ids.flatMap((id) => nodeOf.get(id) ?? []);
    for (const { index } of members) ranks[index] = headings.length;
    if (members.length) headings.push(`Wave ${wave + 1} (${members.length})`);
  }
  const last = headings.length;
  if (ranks.includes(-1)) headings.push("Needs a person first");
  return { ranks: ranks.map((rank) => (rank < 0 ? last : rank)), headings };
}
