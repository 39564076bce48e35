// What a person can do to tasks. The core's table says which of these a task is offered.
import { Refusal, boot } from "../api.js";
import { plural, taskRef } from "../format.js";
import { allows } from "../model/core-rules.js";
import { select, selection } from "../model/url.js";
import { ask } from "../ui/dialog.js";
import { draft } from "../ui/drafts.js";
import { dismissRefusal, placeOf, refuse, toast } from "../ui/notices.js";
import { change, noticeOf } from "./undo.js";

/** @import { Task } from "../types.js" */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} done
 * @property {string} operation
 * @property {string} [key]
 * @property {object} [args]
 * @property {{ field: string, hint: string, required?: boolean }} [asks]
 * @property {boolean} [passesOnNotices] The notices of other operations are meant for agents.
 * @property {boolean} [decides] It judges work, so it must not reach a later version of a task.
 * @property {Record<string, number>} [versions] Those that were on show when it was offered.
 */

/** @typedef {{ action: Action, id: string }} Step */
/** @typedef {Record<string, string | null>} Owners The owners to override, by task id. */

/** From this many tasks on, a key press alone is not enough. */
const MANY = 10;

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
    decides: true,
  },
  send_back: {
    label: "Send back",
    done: "Sent back",
    operation: "request_changes",
    decides: true,
    asks: { field: "text", hint: "What should the agent change?", required: true },
  },
  reopen: {
    label: "Reopen",
    done: "Reopened",
    operation: "reopen_task",
    asks: { field: "reason", hint: "What is still to do?" },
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
    operation: "hold_task",
    asks: { field: "reason", hint: "Why must it wait?", required: true },
    passesOnNotices: true,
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

/** @type {(action: Action, outcome: { tasks: Task[], started: Task[] }) => (string | undefined)[]} */
const remarksOn = (action, { tasks, started }) => [
  ...(action.passesOnNotices ? tasks.flatMap(noticeOf) : []),
  started[0] && `Already started from it: ${started.map(({ id }) => taskRef(id)).join(", ")}.`,
];

/**
 * Runs the steps as one commit, all or none.
 * @param {Step[]} steps
 * @param {Element | null} [anchor]
 * @param {Owners} [owners]
 */
export async function performSteps(steps, anchor, owners) {
  const [place, ids] = [placeOf(anchor), steps.map(({ id }) => id)];
  const mixed = steps.some(({ action }) => action !== steps[0].action);
  /** @type {Action} */
  const action = mixed ? { label: "Move", done: "Moved", operation: "run_batch" } : steps[0].action;
  const { label, done, asks } = action;
  const title = `${label} ${naming(ids)}`;
  const answer = draft(`answer/${title}`);
  dismissRefusal();
  const asksFirst = asks || ids.length >= MANY;
  if (asksFirst && !(await ask({ title, verb: label, answer, ...asks }))) return;
  const text = asks && answer.value.trim();
  const batch = steps.map(({ action: { operation, args, versions }, id }) => ({
    operation,
    task_id: id,
    arguments: { ...args, version: versions?.[id], ...(text && { [asks.field]: text }) },
  }));

  /** @param {Owners} [take_from] */
  async function send(take_from) {
    if (ids.length >= MANY) toast(`${title}…`);
    const remarks = (/** @type {any} */ outcome) => remarksOn(action, outcome);
    try {
      await change(`${done} ${naming(ids)}`, "run_batch", { steps: batch, take_from }, { remarks });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { owners } = error.details;
      const anyway = owners && { label: `${label} anyway`, run: () => send(owners) };
      return refuse(`${error.message}${ids[1] ? " No task was changed." : ""}`, place, anyway);
    }
    answer.value = "";
    const deleted = new Set(action === ACTIONS.delete ? ids : []);
    const remaining = selection.peek().filter((id) => !deleted.has(id));
    if (deleted.size) select(remaining, true);
  }
  await send(owners);
}

/**
 * @param {Action} action
 * @param {string[]} ids
 * @param {Element | null} [anchor]
 * @param {Owners} [owners]
 */
export const perform = (action, ids, anchor, owners) =>
  performSteps(
    ids.map((id) => ({ action, id })),
    anchor,
    owners,
  );

/**
 * Returns the actions that suit at least one of the tasks, each with the ids that it suits.
 * @param {Task[]} chosen
 */
export const actionsFor = (chosen) =>
  /** @type {[keyof typeof ACTIONS, Action][]} */ (Object.entries(ACTIONS))
    .map(([name, action]) => {
      const suited = chosen.filter((task) => allows(task, name, boot.user));
      const versions = () => Object.fromEntries(suited.map(({ id, version }) => [id, version]));
      return {
        action: action.decides ? { ...action, versions: versions() } : action,
        ids: suited.map(({ id }) => id),
      };
    })
    .filter(({ ids }) => ids.length);

/**
 * @param {number} priority
 * @returns {Action}
 */
export const prioritise = (priority) => ({
  label: "Set priority",
  done: "Set the priority of",
  operation: "update_task",
  args: { priority },
});
