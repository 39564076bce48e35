// A task's fields as the text of a form, and a person's edits to that text.
import { DEFAULT_PRIORITY } from "../states.js";

/** @import { Task } from "../types.js" */

export const FIELD_LABELS = {
  subject: "Subject",
  description: "Description",
  priority: "Priority",
  labels: "Labels",
  phase: "Phase",
  not_before: "Not before",
  parent: "Parent",
  blocked_by: "Waits for",
};

/** @typedef {keyof typeof FIELD_LABELS} Field */
/** @typedef {Record<Field, string>} Texts */
/** @typedef {Partial<Record<Field, { from: string, to: string }>>} Edits `from` is what was read. */

const LIST_ITEM = /\s*(?:"((?:[^"]|"")*)"\s*(?=,|$)|([^,]+))/g;

/** @param {string[]} items One that has a comma goes in quotes, as in CSV. */
export const joinList = (items) =>
  items.map((item) => (/,|^"/.test(item) ? `"${item.replaceAll('"', '""')}"` : item)).join(", ");

/** @param {string} text */
export const splitList = (text) =>
  [...text.matchAll(LIST_ITEM)]
    .map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim())
    .filter(Boolean);

/** @param {number} time It is shown in the browser's zone, as a `datetime-local` input wants it. */
const localText = (time) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toJSON().slice(0, 16);

/**
 * @param {Partial<Task>} task
 * @returns {Texts}
 */
export const textsOf = (task) => ({
  subject: task.subject ?? "",
  description: task.description ?? "",
  priority: String(task.priority ?? DEFAULT_PRIORITY),
  labels: joinList(task.labels ?? []),
  phase: task.phase ?? "",
  not_before: task.not_before ? localText(task.not_before) : "",
  parent: task.parent ?? "",
  blocked_by: joinList(task.blocked_by ?? []),
});

/**
 * @param {Texts} texts
 * @param {Field[]} [fields]
 */
export function argumentsOf(texts, fields = /** @type {Field[]} */ (Object.keys(texts))) {
  const all = {
    ...texts,
    priority: Number(texts.priority),
    labels: splitList(texts.labels),
    not_before: texts.not_before ? new Date(texts.not_before).getTime() : null,
    blocked_by: splitList(texts.blocked_by),
  };
  return Object.fromEntries(fields.map((field) => [field, all[field]]));
}

/** @type {(texts: Texts, edits: Edits) => Texts} */
export const edited = (texts, edits) => ({
  ...texts,
  ...Object.fromEntries(Object.entries(edits).map(([field, { to }]) => [field, to])),
});

/** @type {(texts: Texts, edits: Edits) => Field[]} */
export const changedFields = (texts, edits) =>
  /** @type {Field[]} */ (Object.keys(edits)).filter((field) => edits[field]?.to !== texts[field]);

/**
 * Returns the edited fields that someone else has changed too, in another way. Comparing content
 * also catches a text editor, which changes a file without raising its version.
 * @type {(theirs: Texts, edits: Edits) => Field[]}
 */
export const clashingFields = (theirs, edits) =>
  changedFields(theirs, edits).filter((field) => edits[field]?.from !== theirs[field]);
