// Ctrl-Z takes back this page's own gestures, never what an agent did in the meantime.
import { call, write } from "../api.js";
import { taskRef } from "../format.js";
import { refuse, showingRefusals, toast } from "../ui/notices.js";

const MOST_GESTURES = 100;

/** @type {{ summary: string, positions: number[] }[]} */
const gestures = [];

/**
 * Makes the writes that were just committed one step of undo.
 * @param {string} summary
 * @param {number[]} positions The store gave one for each write that changed a task.
 */
export function remember(summary, positions) {
  if (!positions.length) return toast(`${summary}.`);
  gestures.push({ summary, positions });
  if (gestures.length > MOST_GESTURES) gestures.shift();
  toast(`${summary}.`, { label: "Undo", run: () => showingRefusals(null, undoLast) });
}

/**
 * Runs one operation that writes, and lets it be undone.
 * @param {string} summary
 * @param {string} operation
 * @param {object} args
 */
export async function change(summary, operation, args) {
  const { result, position } = await write(operation, args);
  remember(summary, position ? [position] : []);
  return result;
}

/**
 * @param {string} id
 * @param {string} blocker
 * @param {boolean} waits
 */
export const rewire = (id, blocker, waits) =>
  change(
    `${taskRef(id)} ${waits ? "now waits" : "no longer waits"} for ${taskRef(blocker)}`,
    "update_task",
    {
      task_id: id,
      [waits ? "add_blocked_by" : "remove_blocked_by"]: [blocker],
    },
  );

/**
 * Runs an undo. If that would take someone else's claim, asks first.
 * @param {(force: boolean) => Promise<unknown>} undo
 */
export async function askingToForce(undo) {
  try {
    await undo(false);
  } catch (error) {
    const { code, details } = /** @type {any} */ (error);
    if (code !== "task_owner_mismatch") throw error;
    refuse(`Task ${details.task_id} belongs to ${details.owner}.`, undefined, {
      label: "Undo anyway",
      run: () => showingRefusals(null, () => undo(true)),
    });
  }
}

export async function undoLast() {
  const gesture = gestures.pop();
  if (!gesture) return toast("Nothing to undo here. The timeline can undo earlier changes.");
  await askingToForce((force) => takeBack(gesture, force));
}

/**
 * @param {(typeof gestures)[number]} gesture
 * @param {boolean} force
 */
async function takeBack(gesture, force) {
  const { positions } = gesture;
  try {
    for (; positions.length; positions.pop())
      await call("undo", { position: positions.at(-1), force });
  } catch (error) {
    // A refusal is final, and must not bar the way to earlier gestures. An outage is not.
    if (/** @type {any} */ (error).code === "unreachable") gestures.push(gesture);
    throw error;
  }
  toast(`Undone: ${gesture.summary}.`);
}
