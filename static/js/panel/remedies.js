// What a person can do about each kind of trouble in the inbox.
import { ACTIONS, perform } from "../actions/actions.js";
import { change, rewire } from "../actions/undo.js";
import { boot } from "../api.js";
import { taskRef } from "../format.js";
import { PRECONDITIONS } from "../generated-tables.js";
import { tasks } from "../model/store.js";
import { select } from "../model/url.js";

/** @import { Action, Owners } from "../actions/actions.js" */
/** @import { Problem, Task } from "../types.js" */
/** @typedef {{ label: string, run: (anchor: Element) => unknown }} Remedy */

const RETRYABLE = PRECONDITIONS.retry.states;
/** A task that waits for one of these is stuck until a person acts. */
export const STUCK_CAUSES = [...RETRYABLE, "missing", "invalid", "circular", "rewound"];

/** @type {(action: Action, id: string, label?: string, owners?: Owners) => Remedy} */
const acting = (action, id, label = action.label, owners) => ({
  label,
  run: (anchor) => perform(action, [id], anchor, owners),
});

/** @type {(id: string, blocker: string) => Remedy} */
const unlinking = (id, blocker) => ({
  label: `Stop ${taskRef(id)} waiting for ${taskRef(blocker)}`,
  run: () => rewire(id, blocker, false),
});

/** @type {(label: string, args: object) => Remedy[]} */
const doctoring = (label, args) =>
  boot.can_administer ? [{ label, run: () => change("Repaired the store", "doctor", args) }] : [];

/**
 * @param {Task} task
 * @returns {Remedy[]}
 */
export function remediesForTask(task) {
  if (task.stale) return [acting(ACTIONS.release, task.id, "Release", { [task.id]: task.owner })];
  if (task.state === "held") return [acting(ACTIONS.resume, task.id)];
  return [acting(ACTIONS.retry, task.id), acting(ACTIONS.abandon, task.id)];
}

/**
 * @param {Task} task
 * @param {{ kind: string, task_id: string }} cause
 * @returns {Remedy[]}
 */
export function remediesForStuck(task, { kind, task_id: id }) {
  const remedies = task.waiting_on.includes(id) ? [unlinking(task.id, id)] : [];
  if (RETRYABLE.includes(kind))
    return [acting(ACTIONS.retry, id, `Retry ${taskRef(id)}`), ...remedies];
  return remedies.length ? remedies : [{ label: "Show the cause", run: () => select([task.id]) }];
}

/**
 * @param {Problem} problem
 * @returns {Remedy[]}
 */
export function remediesForProblem({ kind, task_id: id, file, related = [] }) {
  if (kind === "cycle") {
    const inCycle = (/** @type {string} */ other) => related.includes(other);
    const edges = [...new Set(related)].flatMap((one) =>
      (tasks().get(one)?.blocked_by ?? [])
        .filter(inCycle)
        .map((blocker) => unlinking(one, blocker)),
    );
    return edges.slice(0, 4);
  }
  if (kind === "interrupted" || kind === "damaged_history")
    return doctoring("Dismiss", { fix: true });
  if (!id) return [];
  if (kind === "missing_blocker") return related.map((blocker) => unlinking(id, blocker));
  if (kind === "missing_parent")
    return [
      {
        label: "Clear the parent",
        run: () =>
          change(`Cleared the parent of ${taskRef(id)}`, "update_task", {
            task_id: id,
            parent: "",
          }),
      },
    ];
  if (kind === "rewound")
    return [
      ...doctoring("Accept the file", { accept: [id] }),
      ...doctoring("Restore the newer version", { revert: [id] }),
    ];
  if (kind === "conflict")
    return [
      ...doctoring("Keep it as it is", { accept: [id] }),
      ...doctoring("Take the other side", { revert: [id] }),
    ];
  // Without a subject of its own the task was never readable, so there is nothing to restore.
  return tasks().get(id)?.subject === file ? [] : doctoring("Repair the file", { fix: true });
}
