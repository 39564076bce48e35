// What a person can do to tasks. The core's table says which of these a task is offered.
import { boot, write } from "../api.js";
import { plural, taskRef } from "../format.js";
import { allows } from "../model/core-rules.js";
import { select, selection } from "../model/url.js";
import { ask } from "../ui/dialog.js";
import { dismissRefusal, placeOf, refuse, toast } from "../ui/notices.js";
import { remember } from "./undo.js";

/** @import { Refusal } from "../api.js" */
/** @import { Task } from "../types.js" */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} done
 * @property {string} operation
 * @property {string} [bulk] An operation that does the same to many tasks, all or none.
 * @property {string} [key]
 * @property {object} [args]
 * @property {{ field: string, hint: string, required?: boolean }} [asks]
 * @property {(reply: any) => string} [remark] What else the person must know from the reply.
 */

/** From this many tasks on, a key press alone is not enough. */
const MANY = 10;
const SOMEONE_ELSES = ["task_owner_mismatch", "task_claim_mismatch"];

/** @satisfies {Record<string, Action>} */
export const ACTIONS = {
  claim: {
    label: "Claim",
    done: "Claimed",
    key: "T",
    operation: "claim_task",
  },
  complete: {
    label: "Complete",
    done: "Completed",
    key: "D",
    operation: "complete_task",
    bulk: "complete_tasks",
    args: { claim_first: true },
  },
  release: {
    label: "Release",
    done: "Released",
    key: "U",
    operation: "release_task",
  },
  fail: {
    label: "Fail",
    done: "Failed",
    operation: "fail_task",
    asks: { field: "reason", hint: "What went wrong?" },
  },
  retry: {
    label: "Retry",
    done: "Reopened",
    key: "R",
    operation: "retry_task",
    bulk: "retry_tasks",
  },
  ask: {
    label: "Ask",
    done: "Asked about",
    operation: "ask_question",
    asks: { field: "text", hint: "What must someone else decide?", required: true },
  },
  approve: {
    label: "Approve",
    done: "Approved",
    operation: "approve_work",
  },
  send_back: {
    label: "Send back",
    done: "Sent back",
    operation: "request_changes",
    asks: { field: "text", hint: "What should the agent change?", required: true },
  },
  reopen: {
    label: "Reopen",
    done: "Reopened",
    operation: "reopen_task",
    asks: { field: "reason", hint: "What is still to do?" },
    remark: ({ started }) =>
      started.length
        ? `. Already started from it: ${started.map((/** @type {Task} */ t) => taskRef(t.id)).join(", ")}`
        : "",
  },
  resume: {
    label: "Lift hold",
    done: "Lifted the hold on",
    operation: "update_task",
    args: { hold: "" },
  },
  hold: {
    label: "Hold",
    done: "Held",
    key: "H",
    operation: "update_task",
    asks: { field: "hold", hint: "Why must it wait?", required: true },
  },
  abandon: {
    label: "Abandon",
    done: "Abandoned",
    operation: "abandon_task",
  },
  delete: {
    label: "Delete",
    done: "Deleted",
    key: "Delete",
    operation: "delete_task",
  },
};

/** @param {string[]} ids */
export const naming = (ids) => (ids.length === 1 ? taskRef(ids[0]) : plural(ids.length, "task"));

/**
 * Tries every task, since one refusal says nothing about the next.
 * @param {Action} action
 * @param {string[]} ids
 * @param {object} args
 */
async function runEach(action, ids, args) {
  /** @type {number[]} */
  const positions = [];
  /** @type {Map<string, Refusal>} */
  const refused = new Map();
  let remarks = "";
  const bulk = ids.length > 1 && action.bulk;
  const operation = bulk || action.operation;
  for (const batch of bulk ? [ids] : ids.map((id) => [id])) {
    if (!bulk && ids.length >= MANY) toast(`${action.label}: ${taskRef(batch[0])}…`);
    const target = bulk ? { task_ids: batch } : { task_id: batch[0] };
    await write(operation, { ...action.args, ...args, ...target }).then(
      ({ result, position }) => {
        if (position) positions.push(position);
        remarks += action.remark?.(result) ?? "";
      },
      (error) => batch.forEach((id) => refused.set(id, error)),
    );
  }
  const done = ids.filter((id) => !refused.has(id));
  if (done.length) remember(`${action.done} ${naming(done)}${remarks}`, positions);
  if (action === ACTIONS.delete)
    select(
      selection.peek().filter((id) => !done.includes(id)),
      true,
    );
  return refused;
}

/**
 * @param {Action} action
 * @param {string[]} ids
 * @param {object} args
 * @param {DOMRect | undefined} place
 */
async function runAndReport(action, ids, args, place) {
  const refused = await runEach(action, ids, args);
  const [first, ...rest] = new Set(refused.values());
  if (!first) return;
  const others = rest.length ? ` The store refused ${rest.length} more.` : "";
  const claimed = ids.filter((id) => SOMEONE_ELSES.includes(refused.get(id)?.code ?? ""));
  const { task_id, owner = "a leased claim" } = first.details;
  // The store's advice for these is about the command line.
  const message = SOMEONE_ELSES.includes(first.code)
    ? `Task ${task_id} belongs to ${owner}.`
    : first.message;
  const force = {
    label: `${action.label} anyway`,
    run: () => runAndReport(action, claimed, { ...args, force: true }, place),
  };
  refuse(message + others, place, claimed.length ? force : undefined);
}

/**
 * @param {Action} action
 * @param {string[]} ids
 * @param {Element | null} [anchor]
 * @param {object} [args]
 */
export async function perform(action, ids, anchor, args = {}) {
  const place = placeOf(anchor);
  dismissRefusal();
  if (action.asks || ids.length >= MANY) {
    const answer = await ask({
      title: `${action.label} ${naming(ids)}`,
      verb: action.label,
      ...action.asks,
    });
    if (answer === undefined) return;
    if (action.asks && answer) args = { ...args, [action.asks.field]: answer };
  }
  await runAndReport(action, ids, args, place);
}

/**
 * Returns the actions that suit at least one of the tasks, each with the ids that it suits.
 * @param {Task[]} chosen
 */
export const actionsFor = (chosen) =>
  /** @type {[keyof typeof ACTIONS, Action][]} */ (Object.entries(ACTIONS))
    .map(([name, action]) => ({
      action,
      ids: chosen.filter((task) => allows(task, name, boot.user)).map(({ id }) => id),
    }))
    .filter(({ ids }) => ids.length);

/**
 * @param {number} priority
 * @returns {Action}
 */
export const prioritise = (priority) => ({
  label: "Set priority",
  done: "Changed the priority of",
  operation: "update_task",
  args: { priority },
});
