// The page keeps one map of tasks. These functions update it, compare it and read its edges.

/** @import { Task } from "../types.js" */
/** @typedef {{ id: string, before?: Task, after?: Task }} Change */
/** @typedef {{ tasks?: Task[], gone?: Task[], removed?: string[] }} Update */

/**
 * Applies a change or a part of a snapshot. A task that is gone stays only while it is `cleared`.
 * @param {Map<string, Task>} tasks
 * @param {Update} update
 * @param {Map<string, Task>} [earlier] It gets the other gone tasks, which edges may still name.
 * @returns {Change[]}
 */
export function applyUpdate(tasks, { tasks: changed = [], gone = [], removed = [] }, earlier) {
  /** @type {Map<string, Task | undefined>} */
  const next = new Map(removed.map((id) => [id, undefined]));
  for (const task of [...gone, ...changed]) next.set(task.id, task);
  /** @type {Change[]} */
  const changes = [];
  next.forEach((task, id) => {
    const before = tasks.get(id);
    const after = task?.gone && !task.cleared ? undefined : task;
    if (task && !after) earlier?.set(id, task);
    else earlier?.delete(id);
    if (after) tasks.set(id, after);
    else tasks.delete(id);
    if (before || after) changes.push({ id, before, after });
  });
  return changes;
}

/**
 * Returns the changes that lead from one map to another.
 * @param {Map<string, Task>} old
 * @param {Map<string, Task>} tasks
 * @returns {Change[]}
 */
export function changesBetween(old, tasks) {
  const removed = [...old.values()].filter(({ id }) => !tasks.has(id));
  return [
    ...removed.map((before) => ({ id: before.id, before })),
    ...Array.from(tasks, ([id, after]) => ({ id, before: old.get(id), after })),
  ];
}

/**
 * Lists what comes directly before each task. The core has said which blockers it inherits.
 * @param {Map<string, Task>} tasks
 */
export function prerequisitesOf(tasks) {
  /** @type {Map<string, string[]>} */
  const found = new Map();
  for (const { id, blocked_by, inherited = [] } of tasks.values()) {
    found.set(id, [...blocked_by, ...inherited]);
  }
  for (const { id, parent } of tasks.values()) if (parent != null) found.get(parent)?.push(id);
  return found;
}
