// Turns the tasks to show into nodes and edges. A folded group stands in for all that is in it.

import { needsAttention } from "../states.js";
import { TIERS } from "./layout/boxes.js";
import { kindOf } from "./task-index.js";

/** @import { Task } from "../types.js" */
/** @import { Group } from "./groups.js" */
/** @import { EdgeTone } from "./highlighting.js" */
/** @import { TaskIndex } from "./task-index.js" */

/** The more that a component's tasks weigh, the nearer the top left it goes. */
export const WEIGHTS = { active: 30, ready: 3, waiting: 1, done: 0.01 };

/** Says whether a task is running or needs a person. @param {Task} task */
export const isActive = (task) => task.state === "in_progress" || needsAttention(task);

/** @param {Task} task */
function weightOf(task) {
  const kind = kindOf(task);
  if (kind === "done") return WEIGHTS.done;
  if (isActive(task) && !task.stuck) return WEIGHTS.active;
  // Priority decides only between tasks that are otherwise alike.
  return (kind === "ready" ? WEIGHTS.ready : WEIGHTS.waiting) - (task.priority ?? 0) / 100;
}

/** A card, an open group, or the placeholder for a missing blocker. */
export class Node {
  /** @param {string} id @param {number} index @param {Node | null} parent @param {Task} [task] */
  constructor(id, index, parent, task) {
    this.id = id;
    this.index = index;
    this.parent = parent;
    /** The task is as it was when the node was made. A missing blocker has none. */
    this.task = task;
    /** A phase or a gathering has this in place of a task. @type {Group | undefined} */
    this.group = undefined;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** The node shows this many levels of children, which is 0 for a card. */
    this.levels = 0;
    this.folded = false;
    this.weight = 0;
    /** @type {Edge[]} */
    this.ins = [];
    /** @type {Edge[]} */
    this.outs = [];
    // The scene fills these in. Had they begun as integers, V8 would then rebuild every node.
    this.x = NaN;
    this.y = NaN;
    this.width = NaN;
    this.height = NaN;
    this.column = NaN;
    this.span = NaN;
    this.row = NaN;
    this.inset = NaN;
    this.roomSpan = NaN;
    this.roomHeight = NaN;
    this.loose = NaN;
    /** @type {number[] | undefined} */
    this.lane = undefined;
  }

  get missing() {
    return !this.task && !this.group;
  }

  /** Returns the group at the top level that holds this node, or the node itself. @returns {Node} */
  get outermost() {
    return this.parent?.outermost ?? this;
  }

  /** Returns the task that selecting this node selects. An open phase or gathering has none. */
  get taskId() {
    return this.task?.id ?? (this.folded ? this.group?.members[0] : undefined);
  }
}

/** The target waits for the source. */
export class Edge {
  /** @param {Node} source @param {Node} target @param {boolean} direct */
  constructor(source, target, direct) {
    this.source = source;
    this.target = target;
    /** This is false when the edge stands for edges into or out of a folded group. */
    this.direct = direct;
    /** Only a plan's order says so. One stated edge among those that it stands for outweighs that. */
    this.implied = false;
    this.cyclic = false;
    this.redundant = false;
    /** The route is filled in when the edge is first drawn. @type {number[] | null} */
    this.route = null;
    /** The edge was last drawn in this tone. @type {EdgeTone | null | undefined} */
    this.tone = undefined;
  }
}

export class VisibleGraph {
  /** Parents come before their children. @type {Node[]} */
  nodes = [];
  /** @type {Edge[]} */
  edges = [];
  /** This maps each task shown to the node that stands for it. @type {Map<string, Node>} */
  nodeOf = new Map();
  #taskIndex;
  #inCycle;

  /**
   * @param {TaskIndex} taskIndex
   * @param {Task[]} tasks the tasks to show; their ancestors come with them
   * @param {object} how
   * @param {boolean} how.flat draw parents as plain cards
   * @param {(task: Task) => Group | undefined} how.groupOf for a task without a parent
   * @param {(id: string) => boolean} how.isFolded
   * @param {(blocker: string, task: string) => boolean} how.inCycle
   */
  constructor(taskIndex, tasks, { flat, groupOf, isFolded, inCycle }) {
    this.#taskIndex = taskIndex;
    this.#inCycle = inCycle;
    /** @type {Task[]} */
    const shown = [];
    /** @param {Task | Group} item @returns {Node} */
    const show = (item) => {
      const known = this.nodeOf.get(item.id);
      if (known) return known;
      const task = "members" in item ? undefined : item;
      const group = "members" in item ? item : undefined;
      const parent = task ? !flat && (taskIndex.parentOf(task) ?? groupOf(task)) : group?.parent;
      const above = parent ? show(parent) : null;
      if (parent && above?.id === parent.id) above.folded = isFolded(parent.id);
      const node = above?.folded ? above : this.#add(item.id, above, task);
      if (node !== above) node.group = group;
      this.nodeOf.set(item.id, node);
      if (!task) return node;
      node.weight = Math.max(node.weight, weightOf(task));
      shown.push(task);
      return node;
    };
    tasks.forEach(show);
    this.#connect(shown);
  }

  /** Adds a card at the top level, with the edges from its blockers. @param {Task} task */
  addLeaf(task) {
    const node = this.#add(task.id, null, task);
    node.weight = weightOf(task);
    this.#connect([task]);
    return node;
  }

  /** @param {string} id @param {Node | null} parent @param {Task} [task] */
  #add(id, parent, task) {
    const node = new Node(id, this.nodes.length, parent, task);
    for (let above = parent, levels = 1; above && above.levels < levels; above = above.parent) {
      above.levels = levels++;
    }
    this.nodes.push(node);
    this.nodeOf.set(id, node);
    return node;
  }

  /** @param {Task[]} tasks */
  #connect(tasks) {
    /** @type {Edge[]} */
    const edges = [];
    for (const task of tasks) this.#collectEdges(task, edges);
    for (const edge of this.#mergeIndirect(edges)) {
      this.edges.push(edge);
      edge.source.outs.push(edge);
      edge.target.ins.push(edge);
    }
  }

  /** @param {Task} task @param {Edge[]} edges It gets the edges into the task. */
  #collectEdges(task, edges) {
    const target = /** @type {Node} */ (this.nodeOf.get(task.id));
    for (const id of task.blocked_by) {
      let source = this.nodeOf.get(id);
      if (!source && !this.#taskIndex.tasks.has(id) && task.waiting_on.includes(id)) {
        source = this.#add(id, target.parent);
      }
      if (!source) continue;
      const direct = source.id === id && target.id === task.id;
      if (source === target && !direct) continue;
      const edge = new Edge(source, target, direct);
      edge.cyclic = this.#inCycle(id, task.id);
      edge.implied = task.implied_blockers?.includes(id) ?? false;
      edges.push(edge);
    }
  }

  /** @param {Edge[]} edges */
  #mergeIndirect(edges) {
    /** @type {Map<number, Edge>} */
    const merged = new Map();
    return edges.filter((edge) => {
      if (!edge.source.folded && !edge.target.folded) return true;
      const pair = edge.source.index * this.nodes.length + edge.target.index;
      const first = merged.get(pair);
      if (!first) return merged.set(pair, edge);
      first.direct = false;
      first.cyclic ||= edge.cyclic;
      first.implied &&= edge.implied;
      return false;
    });
  }

  /** Returns what the layout needs to know. */
  layoutInput() {
    const { nodes, edges } = this;
    return {
      parent: new Int32Array(nodes.map((node) => node.parent?.index ?? -1)),
      weight: new Float64Array(nodes.map((node) => node.weight)),
      tier: new Uint8Array(nodes.map((node) => node.group?.tier ?? TIERS.task)),
      from: new Int32Array(edges.map((edge) => edge.source.index)),
      to: new Int32Array(edges.map((edge) => edge.target.index)),
      cyclic: new Uint8Array(edges.map((edge) => Number(edge.cyclic))),
    };
  }
}
