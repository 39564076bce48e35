// How strongly cards and edges are drawn, for the DOM, canvas and SVG alike.

import { CardDescriptions } from "./card-descriptions.js";

/** @import { CardDescription } from "./card-descriptions.js" */
/** @import { Visibility } from "./visibility.js" */
/** @import { TaskIndex } from "./task-index.js" */
/** @import { Edge, Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} CardEmphasis
 * @property {boolean} selected
 * @property {boolean} blocker A selected task waits for it directly.
 * @property {"lit" | "dim" | "cycle" | "plain"} tone
 * @typedef {CardDescription & CardEmphasis} CardContent
 */

/** Edges are drawn in this order, from the back to the front. */
export const EDGE_TONES = /** @type {const} */ ([
  "dim",
  "done",
  "plain",
  "missing",
  "lit",
  "critical",
  "blocker",
  "cycle",
  "refused",
  "selected",
]);

/** @typedef {(typeof EDGE_TONES)[number]} EdgeTone */

export class Highlighting {
  /** The last id is the primary selection. @type {string[]} */
  selection = [];
  /** @type {Edge | null} */
  selectedEdge = null;
  /** The store refused to close this cycle. @type {Set<string>} */
  cycle = new Set();
  /** This edge would have closed the cycle. @type {Edge | null} */
  refused = null;
  /** These cards stand for the selected tasks. @type {Set<Node>} */
  selectedNodes = new Set();
  /** @type {Set<string>} */
  #selected = new Set();
  /** These edges hold up a selected task, or a parent of one. @type {Set<Edge>} */
  #blocking = new Set();
  /** These cards are where those edges start. @type {Set<Node>} */
  #blockers = new Set();
  /** The person has added these edges, as JSON pairs of ids. @type {Set<string>} */
  #added = new Set();
  /** An edge is lit when one of these holds both its ends. @type {Set<Node>[]} */
  #litSets = [];
  /** @type {"lit" | "critical" | "cycle"} */
  #litTone = "lit";
  /** @type {Map<Node, Node>} */
  #nextCritical = new Map();
  #taskIndex;
  #visibility;

  /** @param {TaskIndex} taskIndex @param {Visibility} visibility */
  constructor(taskIndex, visibility) {
    this.#taskIndex = taskIndex;
    this.#visibility = visibility;
    this.descriptions = new CardDescriptions(taskIndex);
  }

  get primary() {
    return this.selection.at(-1);
  }

  /**
   * Works out what is lit. A refused cycle outranks the critical path, and that the selection.
   * @param {Scene} scene
   */
  refresh(scene) {
    const nodesOf = (/** @type {Iterable<string>} */ ids) =>
      new Set([...ids].flatMap((id) => scene.nodeOf.get(id) ?? []));
    const critical = this.#visibility.options.critical && this.#visibility.schedule?.critical_path;
    this.selectedNodes = nodesOf(this.selection);
    this.#blocking = new Set([...this.selectedNodes].flatMap(edgesHoldingUp));
    this.#blockers = new Set([...this.#blocking].map(({ source }) => source));
    const foldedGroups = [...this.selectedNodes].filter((node) => node.group);
    this.#selected = new Set([...this.selection, ...foldedGroups.map((node) => node.id)]);
    this.#litTone = this.cycle.size ? "cycle" : critical ? "critical" : "lit";
    if (this.cycle.size) this.#litSets = [nodesOf(this.cycle)];
    else if (critical) this.#litSets = [this.#trackCritical([...nodesOf(critical)])];
    else if (!this.selection.some((id) => scene.nodeOf.has(id))) this.#litSets = [];
    else this.#litSets = this.#aroundSelection().map(nodesOf);
  }

  /**
   * Keeps an edge drawn even if it is redundant, or adding it would seem to do nothing.
   * @param {string} blockerId @param {string} taskId
   */
  keepDrawn(blockerId, taskId) {
    this.#added.add(JSON.stringify([blockerId, taskId]));
  }

  /** @param {Node} node @returns {CardContent} */
  contentOf(node) {
    return {
      ...this.descriptions.describe(node),
      selected: this.#selected.has(node.id),
      blocker: this.#blockers.has(node),
      tone: this.#toneOf(node),
    };
  }

  /** @param {Node} node */
  isDim(node) {
    return this.#toneOf(node) === "dim";
  }

  /** Returns null for an edge that is hidden. @param {Edge} edge @returns {EdgeTone | null} */
  edgeTone(edge) {
    const { source, target } = edge;
    if (edge === this.selectedEdge) return "selected";
    if (edge.cyclic) return "cycle";
    const lit = this.#litSets.some((litSet) => litSet.has(source) && isLitTarget(litSet, target));
    if (lit && this.#litTone === "cycle") return "cycle";
    if (edge.redundant && !this.#showsRedundant(edge)) return null;
    if (source.missing) return "missing";
    // A selected edge or a refused cycle has to stand out by itself.
    if (this.#blocking.has(edge) && !this.selectedEdge && !this.cycle.size) return "blocker";
    if (lit && (this.#litTone === "lit" || this.#isCritical(edge))) return this.#litTone;
    if (this.#litSets.length) return "dim";
    const state = source.group
      ? this.descriptions.summaryLook(source)
      : this.descriptions.taskOf(source)?.state;
    return state === "completed" ? "done" : "plain";
  }

  /** @param {Edge} edge */
  #showsRedundant(edge) {
    const { source, target } = edge;
    return (
      this.#visibility.options.redundant ||
      this.#blocking.has(edge) ||
      this.selectedNodes.has(source) ||
      (this.#added.size > 0 && this.#added.has(JSON.stringify([source.id, target.id])))
    );
  }

  /** @param {Node} node @returns {CardContent["tone"]} */
  #toneOf(node) {
    if (this.#litSets.some((litSet) => litSet.has(node))) {
      return this.#litTone === "cycle" ? "cycle" : "lit";
    }
    if (node.group && node.levels) return "plain";
    if (this.#litSets.length) return this.#selected.has(node.id) ? "plain" : "dim";
    const task = this.#visibility.filter && this.descriptions.taskOf(node);
    return task && !this.#visibility.wants(task) && !node.folded ? "dim" : "plain";
  }

  #aroundSelection() {
    return [this.#taskIndex.upstream(this.selection), this.#taskIndex.downstream(this.selection)];
  }

  /** @param {Node[]} path */
  #trackCritical(path) {
    this.#nextCritical = new Map(path.slice(1).map((node, i) => [path[i], node]));
    return new Set(path);
  }

  /** An edge into a group leads to the tasks in it too. @param {Edge} edge */
  #isCritical({ source, target }) {
    /** @type {Node | null | undefined} */
    let next = this.#nextCritical.get(source);
    while (next && next !== target) next = next.parent;
    return Boolean(next);
  }
}

/** @param {Node} node @returns {Edge[]} */
const edgesHoldingUp = (node) => [...node.ins, ...(node.parent ? edgesHoldingUp(node.parent) : [])];

/** @type {WeakMap<Set<Node>, Set<Node>>} */
const groupsAround = new WeakMap();

/**
 * Says whether an edge's target is lit, or is a group around something lit.
 * @param {Set<Node>} litSet @param {Node} target
 */
function isLitTarget(litSet, target) {
  if (litSet.has(target) || !target.levels) return litSet.has(target);
  if (!groupsAround.has(litSet)) {
    const groups = new Set();
    for (const node of litSet) for (let up = node.parent; up; up = up.parent) groups.add(up);
    groupsAround.set(litSet, groups);
  }
  return groupsAround.get(litSet)?.has(target) === true;
}
