// The tasks that the graph knows, and the walks over them that drawing needs.

import { isFinished, lookOf } from "../states.js";

/** @import { Task } from "../types.js" */
/** @typedef {Record<"total" | "done" | "in_progress" | "ready" | "trouble", number>} Progress */
/** @typedef {{ dependants: Map<string, string[]>, children: Map<string, string[]> }} Index */

const DEEPEST = 64;
const TROUBLE = new Set(["failed", "aborted", "invalid", "stuck"]);

export class TaskIndex {
  /** @type {Map<string, Task>} */
  tasks = new Map();
  /** How many of them are finished. */
  finished = 0;
  /** Both are built on demand, and dropped when the shape changes. @type {Index | null} */
  #index = null;
  /** @type {Map<string, Progress> | null} */
  #progress = null;

  /**
   * Costs only what changed.
   * @param {Iterable<Task>} changed @param {Iterable<string>} removed
   * @returns {boolean} whether a task, an edge or a parent came or went
   */
  apply(changed, removed) {
    let reshaped = false;
    const done = (/** @type {Task | undefined} */ task) => (task && isFinished(task) ? 1 : 0);
    for (const id of removed) {
      this.finished -= done(this.tasks.get(id));
      reshaped = this.tasks.delete(id) || reshaped;
    }
    for (const task of changed) {
      const old = this.tasks.get(task.id);
      this.tasks.set(task.id, task);
      this.finished += done(task) - done(old);
      reshaped ||= !old || !this.#sameShape(old, task);
      if (old && !reshaped) this.#recount(old, task);
    }
    if (reshaped) this.#index = this.#progress = null;
    return reshaped;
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

  /** Nearest first. @param {Task} task */
  ancestors(task) {
    const found = [];
    for (let above = this.parentOf(task); above; above = this.parentOf(above)) found.push(above);
    return found;
  }

  /** The blockers that a task waits for although they do not exist. @param {Task} task */
  missingBlockers(task) {
    return task.waiting_on.filter((id) => !this.tasks.has(id));
  }

  /** The states of a parent's descendants. @param {string} id */
  progressOf(id) {
    if (!this.#progress) {
      this.#progress = new Map();
      for (const task of this.tasks.values()) if (task.parent != null) this.#count(task, 1);
    }
    return this.#progress.get(id);
  }

  /**
   * What the tasks wait for: blockers, children, and the blockers of ancestors.
   * @param {string[]} ids @param {number} [steps]
   */
  upstream(ids, steps = Infinity) {
    const { children } = this.#indexed();
    return walk(ids, steps, (id) => {
      const task = this.tasks.get(id);
      const heirs = task ? [task, ...this.ancestors(task)] : [];
      return [...heirs.flatMap((heir) => heir.blocked_by), ...(children.get(id) ?? [])];
    });
  }

  /**
   * What waits for the tasks: dependants, their descendants, and parents.
   * @param {string[]} ids @param {number} [steps]
   */
  downstream(ids, steps = Infinity) {
    const { dependants, children } = this.#indexed();
    return walk(ids, steps, (id) => {
      const waiting = [...(dependants.get(id) ?? [])];
      for (const heir of waiting) for (const child of children.get(heir) ?? []) waiting.push(child);
      const task = this.tasks.get(id);
      const parent = task && this.parentOf(task);
      return parent ? [...waiting, parent.id] : waiting;
    });
  }

  #indexed() {
    if (this.#index) return this.#index;
    /** @type {Index} */
    const index = { dependants: new Map(), children: new Map() };
    for (const task of this.tasks.values()) {
      for (const blocker of task.blocked_by) append(index.dependants, blocker, task.id);
      const parent = this.parentOf(task);
      if (parent) append(index.children, parent.id, task.id);
    }
    return (this.#index = index);
  }

  /** @param {Task} old @param {Task} task */
  #sameShape(old, task) {
    return (
      old.parent === task.parent &&
      sameIds(old.blocked_by, task.blocked_by) &&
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
      let progress = this.#progress.get(id);
      progress ??= { total: 0, done: 0, in_progress: 0, ready: 0, trouble: 0 };
      progress.total += sign;
      if (kind) progress[kind] += sign;
      this.#progress.set(id, progress);
    }
  }
}

/** What a task counts as in its parent's progress. Waiting counts as nothing. @param {Task} task */
export function kindOf(task) {
  if (isFinished(task)) return "done";
  if (TROUBLE.has(lookOf(task))) return "trouble";
  return task.state === "in_progress" || task.state === "ready" ? task.state : null;
}

/** @param {string[]} ids @param {number} steps @param {(id: string) => string[]} next */
function walk(ids, steps, next) {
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
