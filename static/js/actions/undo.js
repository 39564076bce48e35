// Ctrl-Z takes back this page's own gestures, never what an agent did in the meantime.
import { boot, call } from "../api.js";
import { taskRef } from "../format.js";
import { position } from "../model/store.js";
import { refuse, showingRefusals, toast } from "../ui/notices.js";

/** @import { HistoryEvent } from "../types.js" */

const MOST_GESTURES = 100;
const SPARE_EVENTS = 200;

/** @type {{ summary: string, events: Promise<HistoryEvent[]> }[]} */
const gestures = [];

/**
 * @typedef {object} Writes
 * @property {string} operation
 * @property {string[]} ids The tasks that they named, if any.
 * @property {number} count
 * @property {number} since The history position before them.
 */

/** @param {Writes} writes An agent that gave no name acts under the person's, so that is not enough. */
async function eventsOf({ operation, ids, count, since }) {
  const named = new Set(ids);
  /** @type {{ changes: HistoryEvent[] }} */
  const history = await call("get_history", {
    actor: boot.user,
    since,
    limit: count + SPARE_EVENTS,
    partial: true,
  });
  return history.changes
    .filter((event) => event.operation === operation)
    .filter(({ changes }) => !named.size || changes.some(({ id }) => named.has(id)))
    .slice(-count);
}

/**
 * Makes the writes that were just committed one step of undo.
 * @param {string} summary
 * @param {Writes} writes
 */
export function remember(summary, writes) {
  const events = eventsOf(writes).catch(() => []);
  gestures.push({ summary, events });
  if (gestures.length > MOST_GESTURES) gestures.shift();
  toast(`${summary}.`, { label: "Undo", run: () => showingRefusals(null, undoLast) });
}

/**
 * Runs one operation that writes, and lets it be undone.
 * @param {string} summary
 * @param {string} operation
 * @param {Record<string, any>} args
 */
export async function change(summary, operation, args) {
  const since = position.peek();
  const result = await call(operation, args);
  // An edge may be stored in either of its tasks.
  const ids = [result.id ?? [], args.remove_blocked_by ?? []].flat();
  remember(summary, { operation, ids, count: 1, since });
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
  const events = await gesture.events;
  if (!events.length) return toast("The history has no change for that. See the timeline.");
  try {
    for (; events.length; events.pop())
      await call("undo", { position: events.at(-1)?.position, force });
  } catch (error) {
    // A refusal is final, and must not bar the way to earlier gestures. An outage is not.
    if (/** @type {any} */ (error).code === "unreachable") gestures.push(gesture);
    throw error;
  }
  toast(`Undone: ${gesture.summary}.`);
}
