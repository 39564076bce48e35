// Each state has a word, which comes from the core, an icon, and a colour in tokens.css.
import { STATES } from "./generated-tables.js";

/** @import { Counts, Task } from "./types.js" */
/** @typedef {keyof typeof STATES} Look A task's state, or what is shown in its place. */

export { STATES };

/** Lists show the looks in this order. */
export const LOOKS = /** @type {Look[]} */ (Object.keys(STATES));

/** @param {string} group */
export const inGroup = (group) => LOOKS.filter((look) => STATES[look].group === group);

/** A stuck task is in trouble too, but it is counted as blocked. */
export const TROUBLE_STATES = LOOKS.filter((look) => STATES[look].trouble && look !== "stuck");

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";

/**
 * Icons are path data on a 16 px grid, stroked 1.5 px wide, so that a canvas can draw them too.
 * @type {Record<Look, { stroke: string, fill?: string }>}
 */
export const STATE_ICONS = {
  in_progress: { stroke: RING, fill: "M8 4.25a3.75 3.75 0 0 1 0 7.5Z" },
  ready: { stroke: RING, fill: "M6.4 5.2 11 8l-4.6 2.8Z" },
  blocked: {
    stroke:
      "M6.4 2.2a6 6 0 0 1 3.2 0M12.2 3.8a6 6 0 0 1 1.6 2.7M13.8 9.5a6 6 0 0 1-1.6 2.7" +
      "M9.6 13.8a6 6 0 0 1-3.2 0M3.8 12.2a6 6 0 0 1-1.6-2.7M2.2 6.5a6 6 0 0 1 1.6-2.7",
  },
  held: { stroke: `${RING}M6.5 6v4M9.5 6v4` },
  completed: { stroke: `${RING}M5.5 8.2l1.8 1.8 3.3-3.7` },
  failed: { stroke: `${RING}M6 6l4 4M10 6l-4 4` },
  aborted: { stroke: RING, fill: "M5.75 5.75h4.5v4.5h-4.5Z" },
  abandoned: { stroke: `${RING}M3.9 12.1l8.2-8.2` },
  invalid: { stroke: "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1" },
  stuck: { stroke: `${RING}M8 5v3.4M8 10.8v.1` },
  stale: { stroke: `${RING}M8 4.8V8l2.2 1.4` },
  permission: { stroke: "M8 1.8 13 3.6v4c0 3-2 5.3-5 6.6-3-1.3-5-3.6-5-6.6v-4ZM8 5.2v3M8 10.4v.1" },
  question: {
    stroke: `${RING}M6.4 6.5a1.6 1.6 0 1 1 2.5 1.3c-.6.4-.9.6-.9 1.1M8 11v.1`,
  },
  review: {
    stroke: "M1.5 8c1.5-3 3.7-4.5 6.5-4.5S13 5 14.5 8c-1.5 3-3.7 4.5-6.5 4.5S3 11 1.5 8Z",
    fill: "M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z",
  },
};

/**
 * A task is shown by its state, unless it waits for a person, is stuck or has gone stale.
 * @param {Task} task
 * @returns {Look}
 */
export const lookOf = (task) =>
  task.request?.kind ?? (task.stuck ? "stuck" : task.stale ? "stale" : task.state);

/**
 * A task is counted once: by its request, or else by its state. See graphstore/display/states.py.
 * @param {Task} task
 * @returns {Look}
 */
export const countedAs = (task) => task.request?.kind ?? task.state;

/** @type {(counts: Counts, look: Look) => number} A plan that was cleared away stays completed. */
export const countOf = (counts, look) =>
  (counts[/** @type {keyof Counts} */ (STATES[look].counted_as ?? look)] ?? 0) +
  (look === "completed" ? (counts.cleared ?? 0) : 0);

/** @param {Counts} counts */
export const totalOf = (counts) => (counts.total ?? 0) + (counts.cleared ?? 0);

/** @param {Counts} counts Whoever has gone silent is not working. */
export const workingCount = (counts) => countOf(counts, "in_progress") - countOf(counts, "stale");

/** The counts of these looks add up to the total. The work that is moving leads. */
export const COUNTED = [
  ...new Set([...inGroup("running"), ...inGroup("ready"), ...inGroup("attention"), ...LOOKS]),
].filter((look) => !STATES[look].part_of);

/** @param {Look} whole Returns the look that some of its tasks have instead, such as "stuck". */
export const partOf = (whole) => LOOKS.find((look) => STATES[look].part_of === whole);

/** @type {(look: Look, count: number) => string} Returns the word that follows a count. */
export const countWord = (look, count) =>
  (count !== 1 && STATES[look].counted_as) || STATES[look].word.toLowerCase();

/** @param {Task} task */
export const isFinished = (task) => STATES[task.state].group === "finished";

/**
 * A damaged task is listed as a problem instead. A hold counts only on the task that has it.
 * @param {Task} task
 */
export const needsAttention = (task) =>
  (STATES[lookOf(task)].group === "attention" && task.state !== "invalid") ||
  Boolean(task.state === "held" && task.hold);

export const PRIORITIES = ["Urgent", "High", "Normal", "Low", "Lowest"];
export const DEFAULT_PRIORITY = 2;
