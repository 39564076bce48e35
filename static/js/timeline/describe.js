// A change in the history, in words.
import { taskRef } from "../format.js";

/** @import { FieldChange, HistoryEvent } from "../types.js" */

/** @type {Record<string, string>} */
const STATUS_VERBS = {
  in_progress: "claimed",
  completed: "completed",
  failed: "failed",
  aborted: "aborted",
  abandoned: "abandoned",
};
/** @type {Record<string, string>} */
const OPERATION_VERBS = {
  undo: "undid a change to",
  answer_request: "answered",
  approve_work: "approved",
  request_changes: "sent back",
};
const EDITED = [
  "subject",
  "description",
  "priority",
  "labels",
  "phase",
  "parent",
  "owner",
  "metadata",
  "result",
];
const MOST_CHARACTERS = 140;

/** @param {string} markdown */
const withoutEmphasis = (markdown) => markdown.replace(/(?<!\S)(\*{1,2}|`)(\S[^*`]*)\1/g, "$2");

/** @param {Record<string, any>} before @param {Record<string, any>} after */
function edgeWords(before, after) {
  /** @type {(from: string[] | undefined, other: string[] | undefined) => string} */
  const only = (from = [], other = []) =>
    from
      .filter((id) => !other.includes(id))
      .map((id) => taskRef(id))
      .join(", ");
  return Object.entries({
    "waits for": only(after.blocked_by, before.blocked_by),
    "no longer waits for": only(before.blocked_by, after.blocked_by),
    blocks: only(after.blocks, before.blocks),
    "no longer blocks": only(before.blocks, after.blocks),
  }).flatMap(([words, ids]) => (ids ? `${words} ${ids}` : []));
}

/**
 * @param {FieldChange} change
 * @returns {[verb: string, detail?: string]}
 */
function wordsFor({ before, after }) {
  if (!before) return ["created"];
  if (!after || after.gone) return ["removed"];
  if ("damage" in after) return after.damage ? ["damaged", after.damage] : ["repaired"];
  if (after.request)
    return [
      after.request.kind === "question" ? "asked about" : "asked for a review of",
      after.request.text,
    ];
  if (after.status === "pending")
    return [before.status === "in_progress" ? "released" : "reopened"];
  if (after.status) return [STATUS_VERBS[after.status], after.reason];
  if (after.claim && after.started_at) return ["took over"];
  if ("hold" in after) return after.hold ? ["held", after.hold] : ["lifted the hold on"];
  if (after.notes?.length > before.notes?.length)
    return ["left a note on", withoutEmphasis(after.notes.at(-1).text)];
  const [edges, fields] = [edgeWords(before, after), EDITED.filter((field) => field in after)];
  return [edges.length && !fields.length ? "rewired" : "edited", [...fields, ...edges].join(", ")];
}

/**
 * @param {HistoryEvent} event
 * @param {FieldChange} change
 */
export function describe({ actor, operation, forced }, change) {
  const [verb, detail] =
    operation in OPERATION_VERBS ? [OPERATION_VERBS[operation]] : wordsFor(change);
  const parts = [forced && "over someone else's claim", detail?.slice(0, 4 * MOST_CHARACTERS)];
  const characters = [...parts.filter(Boolean).join(", ")];
  return {
    actor: operation === "outside" ? "Another program" : actor,
    verb,
    detail:
      characters.slice(0, MOST_CHARACTERS).join("") +
      (characters.length > MOST_CHARACTERS ? "…" : ""),
  };
}
