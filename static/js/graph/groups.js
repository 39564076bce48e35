// Groups that are not tasks: a plan's phases, and gatherings of tasks that have no links.

import { PRIORITIES, isFinished } from "../states.js";
import { TIERS } from "./layout/boxes.js";
import { append } from "./task-index.js";
import { isActive } from "./visible-graph.js";

/** @import { Task } from "../types.js" */
/** @import { TaskIndex } from "./task-index.js" */

/**
 * @typedef {object} Group
 * @property {string} id
 * @property {string} subject
 * @property {number} tier
 * @property {string[]} members the tasks in it that have no parent
 * @property {Group} [parent]
 */

/** So few unlinked tasks are read one by one. */
const FEW = 12;

/** Tasks are gathered by the first of these that tells them apart, and then by the next. */
const GATHERED_BY = [
  (/** @type {Task} */ { priority }) => ({
    key: `priority:${priority}`,
    subject: PRIORITIES[priority] ? `${PRIORITIES[priority]} priority` : `Priority ${priority}`,
    order: Math.min(priority, PRIORITIES.length),
  }),
  (/** @type {Task} */ { labels: [label] = [] }) => ({
    key: `label:${label ?? ""}`,
    subject: label ?? "No label",
    order: label ? 0 : 1,
  }),
];

/** @param {Task} task */
const keysOf = (task) => GATHERED_BY.map((by) => by(task).key).join("/");

export class Groups {
  /** @type {Map<string, Group>} */
  #phases = new Map();
  /** These include a phase that has no group, and "" for tasks in none. @type {Set<string>} */
  #phaseNames = new Set();
  /**
   * Each gathered task is noted with what it was gathered by.
   * @type {Map<string, { group: Group, keys: string }>}
   */
  #gathered = new Map();
  #taskIndex;

  /** @param {TaskIndex} taskIndex */
  constructor(taskIndex) {
    this.#taskIndex = taskIndex;
  }

  get phaseCount() {
    return this.#phases.size;
  }

  /** Returns the innermost group of a task that has no parent. @param {Task} task */
  of(task) {
    return this.#phases.get(task.phase ?? "") ?? this.#gathered.get(task.id)?.group;
  }

  /** Returns the ids of the parents and groups around a task. @param {Task} task */
  around(task) {
    const ids = this.#taskIndex.ancestors(task).map(({ id }) => id);
    for (let group = this.of(this.#taskIndex.rootOf(task)); group; group = group.parent) {
      ids.push(group.id);
    }
    return ids;
  }

  /** Says whether a new task leaves every group as it is. @param {Task} task It has no parent. */
  unchangedBy(task) {
    const blockers = task.blocked_by.flatMap((id) => this.#taskIndex.tasks.get(id) ?? []);
    return (
      this.#phaseNames.has(task.phase ?? "") &&
      !this.of(task) &&
      !blockers.some((blocker) => this.#gathered.has(this.#taskIndex.rootOf(blocker).id))
    );
  }

  /** A phase that holds the whole plan sets nothing apart, so it gets no group. */
  findPhases() {
    /** @type {Map<string, string[]>} */
    const members = new Map();
    for (const task of this.#taskIndex.tasks.values()) {
      if (!this.#taskIndex.parentOf(task)) append(members, task.phase ?? "", task.id);
    }
    this.#phases.clear();
    this.#phaseNames = new Set(members.keys());
    for (const [subject, ids] of members.size > 1 ? members : []) {
      const group = { id: `phase:${subject}`, subject, tier: TIERS.phase, members: ids };
      if (subject) this.#phases.set(subject, group);
    }
  }

  /**
   * Gathers the unlinked tasks afresh. Active ones keep cards of their own.
   * @param {Task[]} shown
   */
  gather(shown) {
    this.#gathered.clear();
    const active = new Set(shown.filter(isActive).map((task) => this.#taskIndex.rootOf(task)));
    const idle = [...this.#unlinked(shown)].filter((task) => !active.has(task) && !this.of(task));
    this.#split(idle, GATHERED_BY);
  }

  /**
   * Lets go of the tasks that no longer belong where they were gathered. None joins, so that a
   * new task is seen to arrive.
   * @param {Task[]} shown
   */
  release(shown) {
    if (!this.#gathered.size) return;
    const unlinked = this.#unlinked(shown);
    for (const [id, { group: innermost, keys }] of this.#gathered) {
      const task = this.#taskIndex.tasks.get(id);
      if (
        task &&
        unlinked.has(task) &&
        !this.#phases.has(task.phase ?? "") &&
        keysOf(task) === keys
      )
        continue;
      this.#gathered.delete(id);
      /** @type {Group | undefined} */
      let group = innermost;
      for (; group; group = group.parent)
        group.members = group.members.filter((other) => other !== id);
    }
  }

  /** @param {Task[]} tasks @param {typeof GATHERED_BY} ways @param {Group} [parent] @returns {void} */
  #split(tasks, [by, ...rest], parent) {
    if (!by || tasks.length <= FEW) return;
    /** @type {Map<string, Task[]>} */
    const parts = new Map();
    for (const task of tasks) append(parts, by(task).key, task);
    if (parts.size === 1) return this.#split(tasks, rest, parent);
    for (const [key, part] of parts) {
      if (part.length === 1) continue;
      const { subject, order } = by(part[0]);
      const id = parent ? `${parent.id}/${key}` : key;
      const members = part.map((task) => task.id);
      const last = part.every(isFinished) ? PRIORITIES.length + 1 : 0;
      const group = { id, subject, tier: TIERS.gathering + order + last, members, parent };
      for (const task of part) this.#gathered.set(task.id, { group, keys: keysOf(task) });
      this.#split(part, rest, group);
    }
  }

  /** Returns the outermost tasks that no drawn edge enters or leaves. @param {Task[]} shown */
  #unlinked(shown) {
    const index = this.#taskIndex;
    /** @type {Map<string, Task>} */
    const rootOf = new Map();
    for (const task of shown) {
      const root = index.rootOf(task);
      rootOf.set(task.id, root);
      if (root !== task) for (const { id } of index.ancestors(task)) rootOf.set(id, root);
    }
    const unlinked = new Set(rootOf.values());
    for (const [id, root] of rootOf) {
      const task = /** @type {Task} */ (index.tasks.get(id));
      if (index.missingBlockers(task).length) unlinked.delete(root);
      for (const blocker of task.blocked_by) {
        const other = rootOf.get(blocker);
        if (!other || other === root) continue;
        unlinked.delete(root);
        unlinked.delete(other);
      }
    }
    return unlinked;
  }
}
