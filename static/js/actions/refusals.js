// Words the store's refusals for the page. The store's own messages advise programs, with the names
// of arguments and flags, so these sentences are made from each refusal's code and details instead.
import { Refusal, boot } from "../api.js";
import { number, plural, taskRef } from "../format.js";
import { tasks } from "../model/store.js";
import { STATES } from "../states.js";
import { isolated } from "../text-direction.js";
import { FIELD_LABELS } from "./task-fields.js";

/** @typedef {Record<string, any>} Details */

const MOST_NAMED = 5;
const LONGEST_SUBJECT = 40;

/** @param {string} id */
function named(id) {
  const letters = [...(tasks().get(id)?.subject ?? "")];
  if (!letters.length) return taskRef(id);
  const cut = letters.length > LONGEST_SUBJECT ? "…" : "";
  return `${taskRef(id)} “${isolated(letters.slice(0, LONGEST_SUBJECT).join("") + cut)}”`;
}

/** @param {string[]} items */
function listed(items) {
  const rest = items.length - MOST_NAMED;
  return items.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** @param {Details} details Every owner is named, since going on overrides them all. */
function belonging({ task_id, owner, owners }) {
  if (!owners && owner === boot.user)
    return "You asked for this yourself, so someone else decides.";
  /** @type {Map<string, string[]>} */
  const byOwner = new Map();
  for (const [id, name] of Object.entries(owners ?? { [task_id]: owner }))
    byOwner.set(name, [...(byOwner.get(name) ?? []), taskRef(id)]);
  const sentences = [...byOwner].map(
    ([name, ids]) => `${listed(ids)} ${ids[1] ? "belong" : "belongs"} to ${name ?? "an agent"}.`,
  );
  return sentences.join(" ");
}

/** @param {Details} details */
function circular({ cycle, ancestor, descendant }) {
  if (ancestor)
    return `${named(descendant)} is part of ${named(ancestor)}, so neither can wait for the other. A parent already waits for its subtasks.`;
  if (!cycle) return;
  const [first, ...rest] = cycle.map((/** @type {string} */ id) =>
    tasks().has(id) ? named(id) : "the new task",
  );
  const chain =
    rest.length > MOST_NAMED
      ? `${rest[0]}, which waits for it through ${plural(rest.length - 2, "more task")}`
      : rest.join(", which waits for ");
  return `That would close a cycle: ${first} would wait for ${chain}.`;
}

/** @param {Details} details */
function inWrongState({ task_id, status, owner, unmerged, position }) {
  if (position) return "That change is already undone, or is no longer in the history.";
  if (unmerged)
    return `${named(task_id)} has work that is not merged. Approve that work, and a runner merges it.`;
  if (status === "in_progress" && owner) return `${named(task_id)} is in progress, with ${owner}.`;
}

/** @param {Details} details */
function blocked({ task_id, waiting_on }) {
  const task = tasks().get(task_id);
  const why = task?.why ?? `It waits for ${listed(waiting_on.map(named))}.`;
  return `${named(task_id)} cannot start yet. ${why}`;
}

/** @param {Details} details */
function invalid({ argument, max_length }) {
  if (!argument) return;
  const field = FIELD_LABELS[/** @type {keyof typeof FIELD_LABELS} */ (argument)] ?? "The text";
  const limit = max_length && `is too long. The limit is ${number(max_length)} characters`;
  return `${field}${argument === "labels" ? ": one" : ""} ${limit || "is not valid"}.`;
}

/** @param {Details} details */
function conflicting({ task, since, key_used }) {
  if (key_used)
    return "Your first try was saved after all, without the edits since. Send this again only if you want both.";
  if (since) return `That cannot be undone: since then, ${since}.`;
  return task && `${named(task.id)} has just changed. Look at it, then try again.`;
}

/** @param {Details} details */
const damaged = ({ file }) => file && `${file} needs a repair first. See Needs attention.`;

/** @type {Record<string, (details: Details) => string | undefined>} */
const WORDINGS = {
  invalid_arguments: invalid,
  task_not_found: ({ task_id }) => task_id && `${taskRef(task_id)} no longer exists.`,
  task_blocked: blocked,
  task_invalid_state: inWrongState,
  task_owner_mismatch: belonging,
  task_claim_mismatch: ({ task_id }) => `${named(task_id)} is leased to an agent.`,
  task_conflict: conflicting,
  task_graph_error: (details) => circular(details) ?? damaged(details),
  task_storage_error: damaged,
  read_only: () => "This server only shows tasks, and changes none.",
};

/**
 * Throws the error again, in the page's words if it is a refusal that has some.
 * @param {unknown} error
 * @returns {never}
 */
export function throwInPageWords(error) {
  if (error instanceof Refusal)
    error.message = WORDINGS[error.code]?.(error.details) ?? error.message;
  throw error;
}

/**
 * Says that an action does not suit a task as it stands.
 * @param {string} label
 * @param {import("../types.js").Task} task
 */
export const unsuited = (label, task) =>
  `“${label}” does not apply to ${named(task.id)}, which is ${STATES[task.state].word.toLowerCase()}.`;
