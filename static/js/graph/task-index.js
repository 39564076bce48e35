// What drawing needs to know about the tasks: ancestors, progress, and what waits for what.

import { prerequisitesOf } from "../model/task-map.js";
import { STATES, isFinished, lookOf } from "../states.js";

/** @import { Change } from "../model/task-map.js" */
/** @import { Task } from "../types.js" */
/** @typedef {Record<"total" | "done" | "in_progress" | "ready" | "trouble", number>} Progress */
/** @typedef {Map<string, string[]>} Adjacency */

const DEEPEST = 64;

export class TaskIndex {
  /** @type {Map<string, Task>} */
  tasks = new Map();
  /** This counts the finished tasks. */
  finished = 0;
  /**
   * The last changes altered the shape only by adding this task, which has no parent and which no
   * task names.
   * @type {Task | undefined}
   */
  newLeaf = undefined;
  /**
   * These three are built on demand, and dropped when the shape changes.
   * @type {Adjacency | null}
   */
  #prerequisites = null;
  /** @type {Adjacency | null} */
  #successors = null;
  /** @type {Map<string, Progress> | null} */
  #progress = null;
  /** @type {WeakMap<string[], Progress>} */
  #progressAmong = new WeakMap();
  /** Each id that a task has named as its blocker or parent. @type {Set<string> | null} */
  #named = null;

  /**
   * Takes note of changes that have been made to the map. It costs only what changed.
   * @param {Map<string, Task>} tasks @param {Change[]} changes
   * @returns {boolean} whether a task, an edge or a place in a group came or went
   */
  follow(tasks, changes) {
    this.tasks = tasks;
    this.#progressAmong = new WeakMap();
    const done = (/** @type {Task | undefined} */ task) => (task && isFinished(task) ? 1 : 0);
    const reshaping = changes.filter(({ before, after }) =>
      before && after ? !this.#sameShape(before, after) : before !== after,
    );
    for (const { after } of reshaping) if (after) this.#noteNames(after);
    this.newLeaf = reshaping.length === 1 ? this.#leafAddedBy(reshaping[0]) : undefined;
    if (this.newLeaf) this.#link(this.newLeaf);
    else if (reshaping.length) this.#prerequisites = this.#successors = this.#progress = null;
    for (const { before, after } of changes) {
      this.finished += done(after) - done(before);
      if (before && after) this.#recount(before, after);
    }
    return reshaping.length > 0;
  }

  /**
   * A task whose parents form a loop, or nest too deep, is drawn at the top level.
   * @param {Task} task
   */
  parentOf(task) {
    if (task.parent == null) return undefined;
    const parent = this.tasks.get(task.parent);
    for (let above = parent, depth = 1; above?.parent != null; depth++) {
      if (depth > DEEPEST) return undefined;
      above = this.tasks.get(above.parent);
    }
    return parent;
  }

  /** Returns the nearest first. @param {Task} task */
  ancestors(task) {
    const found = [];
    for (let above = this.parentOf(task); above; above = this.parentOf(above)) found.push(above);
    return found;
  }

  /** Returns the blockers that a task waits for although they do not exist. @param {Task} task */
  missingBlockers(task) {
    return task.waiting_on.filter((id) => !this.tasks.has(id));
  }

  /** Counts the states of a parent's descendants. @param {string} id */
  progressOf(id) {
    if (!this.#progress) {
      this.#progress = new Map();
      for (const task of this.tasks.values()) if (task.parent != null) this.#count(task, 1);
    }
    return this.#progress.get(id);
  }

  /** Counts the states of some tasks and their descendants. @param {string[]} ids */
  progressAmong(ids) {
    const known = this.#progressAmong.get(ids);
    if (known) return known;
    const sum = noProgress();
    for (const task of ids.flatMap((id) => this.tasks.get(id) ?? [])) {
      const kind = kindOf(task);
      const inside = this.progressOf(task.id);
      sum.total++;
      if (kind) sum[kind]++;
      if (!inside) continue;
      for (const name of /** @type {(keyof Progress)[]} */ (Object.keys(sum)))
        sum[name] += inside[name];
    }
    this.#progressAmong.set(ids, sum);
    return sum;
  }

  /** Returns the outermost ancestor, or the task itself. @param {Task} task */
  rootOf(task) {
    return task.parent == null ? task : (this.ancestors(task).at(-1) ?? task);
  }

  /** Returns the tasks and what they wait for. @param {string[]} ids @param {number} [steps] */
  upstream(ids, steps = Infinity) {
    return walk(ids, steps, (this.#prerequisites ??= prerequisitesOf(this.tasks)));
  }

  /** Returns the tasks and what waits for them. @param {string[]} ids @param {number} [steps] */
  downstream(ids, steps = Infinity) {
    this.#prerequisites ??= prerequisitesOf(this.tasks);
    return walk(ids, steps, (this.#successors ??= inverse(this.#prerequisites)));
  }

  /** @param {Change} change */
  #leafAddedBy({ before, after }) {
    if (before || !after || after.parent != null) return undefined;
    if (!this.#named) {
      this.#named = new Set();
      for (const task of this.tasks.values()) this.#noteNames(task);
    }
    return this.#named.has(after.id) ? undefined : after;
  }

  /** @param {Task} task */
  #noteNames({ blocked_by, parent }) {
    if (!this.#named) return;
    for (const id of blocked_by) this.#named.add(id);
    if (parent != null) this.#named.add(parent);
  }

  /** A task without a parent inherits no blockers. @param {Task} leaf */
  #link({ id, blocked_by }) {
    this.#prerequisites?.set(id, blocked_by);
    for (const blocker of blocked_by) if (this.#successors) append(this.#successors, blocker, id);
  }

  /** @param {Task} old @param {Task} task */
  #sameShape(old, task) {
    return (
      old.parent === task.parent &&
      old.phase === task.phase &&
      old.priority === task.priority &&
      sameIds(old.labels ?? [], task.labels ?? []) &&
      sameIds(old.blocked_by, task.blocked_by) &&
      sameIds(old.implied_blockers ?? [], task.implied_blockers ?? []) &&
      sameIds(old.inherited ?? [], task.inherited ?? []) &&
      sameIds(this.missingBlockers(old), this.missingBlockers(task))
    );
  }

  /** @param {Task} old @param {Task} task */
  #recount(old, task) {
    this.#count(old, -1);
    this.#count(task, 1);
  }

  /** @param {Task} task @param {1 | -1} sign */
  #count(task, sign) {
    if (!this.#progress) return;
    const kind = kindOf(task);
    for (const { id } of this.ancestors(task)) {
      const progress = this.#progress.get(id) ?? noProgress();
      progress.total += sign;
      if (kind) progress[kind] += sign;
      this.#progress.set(id, progress);
    }
  }
}

/** @returns {Progress} */
const noProgress = () => ({ total: 0, done: 0, in_progress: 0, ready: 0, trouble: 0 });

/**
 * Returns what a task counts as in its parent's progress. Waiting counts as nothing.
 * @param {Task} task
 */
export function kindOf(task) {
  if (isFinished(task)) return "done";
  if (STATES[lookOf(task)].trouble) return "trouble";
  return task.state === "in_progress" || task.state === "ready" ? task.state : null;
}

/** @param {Adjacency} edges */
function inverse(edges) {
  /** @type {Adjacency} */
  const found = new Map();
  for (const [id, others] of edges) for (const other of others) append(found, other, id);
  return found;
}

/** @param {string[]} ids @param {number} steps @param {Adjacency} edges */
function walk(ids, steps, edges) {
  const next = (/** @type {string} */ id) => edges.get(id) ?? [];
  const seen = new Set(ids);
  for (let frontier = ids; frontier.length && steps-- > 0;) {
    frontier = frontier.flatMap(next).filter((id) => !seen.has(id) && seen.add(id));
  }
  return seen;
}

/** @param {string[]} a @param {string[]} b */
export const sameIds = (a, b) => a.length === b.length && a.every((id, i) => id === b[i]);

/** @template K, V @param {Map<K, V[]>} map @param {K} key @param {V} value */
export function append(map, key, value) {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}
