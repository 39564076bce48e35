// Ctrl-Z takes back this page's own gestures, never what an agent did in the meantime.
import { Refusal } from "../api.js";
import { taskRef } from "../format.js";
import { refuse, showingRefusals, toast } from "../ui/notices.js";
import { write } from "./writes.js";

/** @import { Owners } from "./actions.js" */
/** @import { Reply, WriteOptions } from "./writes.js" */
/** @typedef {{ summary: string, reply: Promise<Reply>, store?: string, final?: boolean }} Gesture */

const MOST_GESTURES = 100;
/** These change nothing but tasks, so one that made no event did nothing at all. */
const ON_TASKS_ONLY = ["update_task", "run_batch"];

/** @type {Gesture[]} One is here from the moment it is sent, so that Ctrl-Z cannot overtake it. */
let gestures = [];

const forget = (/** @type {Gesture} */ gesture) =>
  (gestures = gestures.filter((other) => other !== gesture));

/**
 * Runs one operation that writes, says what it did, and lets it be undone.
 * @param {string} summary
 * @param {string} operation
 * @param {object} args
 * @param {WriteOptions & { final?: boolean, remarks?: (result: any) => (string | undefined)[] }} [options]
 *   `remarks` are what else the person must know from the result. A `final` one has no undo.
 */
export async function change(summary, operation, args, { source, store, final, remarks } = {}) {
  const gesture = { summary, store, final, reply: write(operation, args, { source, store }) };
  if (gestures.at(-1)?.reply === gesture.reply) return (await gesture.reply).result;
  gestures = [...gestures.slice(1 - MOST_GESTURES), gesture];
  const { result, position } = await gesture.reply.catch((error) => {
    forget(gesture);
    throw error;
  });
  if (!position) forget(gesture);
  const idle = !position && ON_TASKS_ONLY.includes(operation);
  const said = new Set([`${summary}.`, ...(remarks?.(result) ?? [])].filter(Boolean));
  const undo = { label: "Undo", run: () => showingRefusals(null, () => takeBack(gesture)) };
  toast(
    idle ? "Nothing changed: it was already so." : [...said].join(" "),
    position && !final ? undo : null,
  );
  return result;
}

/** @param {{ notice?: string }} task The store says what another program's layout cannot hold. */
export const noticeOf = ({ notice }) => [notice];

/** @type {(id: string, note: string, source: string) => Promise<unknown>} */
export const addNote = (id, note, source) =>
  change(
    `Added a note to ${taskRef(id)}`,
    "update_task",
    { task_id: id, note },
    { source, remarks: noticeOf },
  );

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
 * @param {(take_from?: Owners) => Promise<unknown>} undo
 * @param {Owners} [owners] Those whom the person has seen named, and has chosen to override.
 */
export async function askingToForce(undo, owners) {
  try {
    await undo(owners);
  } catch (error) {
    if (!(error instanceof Refusal && error.details.owners)) throw error;
    refuse(error.message, undefined, {
      label: "Undo anyway",
      run: () => showingRefusals(null, () => askingToForce(undo, error.details.owners)),
    });
  }
}

export async function undoLast() {
  const gesture = gestures.at(-1);
  if (gesture) await takeBack(gesture);
  else toast("Nothing to undo here. The timeline can undo earlier changes.");
}

/** @param {Gesture} gesture */
async function takeBack(gesture) {
  forget(gesture);
  // If it was refused, or changed nothing, the person has been told and there is nothing to undo.
  const position = (await gesture.reply.catch(() => null))?.position;
  if (!position) return;
  if (gesture.final) return toast(`That cannot be undone: ${gesture.summary}.`);
  await askingToForce(async (take_from) => {
    await write("undo", { position, take_from }, { store: gesture.store }).catch((error) => {
      // A refusal is final, and must not bar the way to earlier gestures. An outage is not.
      if (error.code === "unreachable") gestures.push(gesture);
      throw error;
    });
    toast(`Undone: ${gesture.summary}.`);
  });
}
