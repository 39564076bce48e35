import { computed, effect, signal } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { STATES, lookOf } from "../states.js";
import { fromRoute, go, parameter } from "./url.js";

/** @import { Task } from "../types.js" */
/** @import { Look } from "../states.js" */

/** The values that a task has in each facet. A filter wants any value of every facet it names. */
export const FACETS = {
  state: (/** @type {Task} */ task) => [...new Set([task.state, lookOf(task)])],
  owner: (/** @type {Task} */ task) => (task.owner ? [task.owner] : []),
  label: (/** @type {Task} */ task) => task.labels ?? [],
  phase: (/** @type {Task} */ task) => (task.phase ? [task.phase] : []),
};

/** @typedef {keyof typeof FACETS} Facet */

export const FACET_NAMES = /** @type {Facet[]} */ (Object.keys(FACETS));
const SEARCH_PAUSE_MS = 200;
const SEARCH_PAGE = 500;

export const query = parameter("q");
export const chosen = fromRoute((params) =>
  FACET_NAMES.flatMap((facet) => params.getAll(facet).map((value) => ({ facet, value }))),
);

/** Snapshots carry no descriptions, so the store says which tasks match in theirs. */
const foundByStore = signal({ text: "", ids: new Set() });

/** @param {string} text */
const fold = (text) => text.normalize("NFC").toLowerCase();

/**
 * @param {string} text
 * @returns {(task: Task) => boolean}
 */
export function textMatcher(text) {
  const words = fold(text).split(/\s+/).filter(Boolean);
  return ({ id, subject, owner, phase, labels }) => {
    const haystack = fold(`#${id} ${subject} ${owner ?? ""} ${phase ?? ""} ${labels ?? ""}`);
    return words.every((word) => haystack.includes(word));
  };
}

/** @param {Facet} facet */
const valuesOf = (facet) => chosen.value.flatMap((one) => (one.facet === facet ? [one.value] : []));

/** The filter as a predicate, or null when there is none. */
export const matches = computed(() => {
  /** @type {((task: Task) => boolean)[]} */
  const tests = FACET_NAMES.flatMap((facet) => {
    const wanted = new Set(valuesOf(facet));
    return wanted.size ? [(task) => FACETS[facet](task).some((value) => wanted.has(value))] : [];
  });
  const text = query.value?.trim();
  if (text) {
    const inSummary = textMatcher(text);
    const found = foundByStore.value;
    // A task that has changed since the snapshot came with its description.
    const inText = (/** @type {Task} */ task) =>
      inSummary(
        task.description ? { ...task, subject: `${task.subject} ${task.description}` } : task,
      );
    tests.push((task) => inText(task) || (found.text === text && found.ids.has(task.id)));
  }
  return tests.length ? (/** @type {Task} */ task) => tests.every((test) => test(task)) : null;
});

/** @param {string} text */
async function searchDescriptions(text) {
  const inSummary = textMatcher(text);
  const current = () => query.peek()?.trim() === text;
  const ids = new Set();
  let cursor;
  do {
    const page = await call("list_tasks", { search: text, limit: SEARCH_PAGE, cursor });
    for (const task of page.tasks) if (!inSummary(task)) ids.add(task.id);
    cursor = page.next_cursor;
  } while (cursor && current());
  if (ids.size && current()) foundByStore.value = { text, ids };
}

effect(() => {
  const text = query.value?.trim();
  if (!text) return;
  // When the store cannot answer, a banner already says why, and the matches by subject stand.
  const timer = setTimeout(() => searchDescriptions(text).catch(() => {}), SEARCH_PAUSE_MS);
  return () => clearTimeout(timer);
});

/**
 * @param {Facet} facet
 * @param {string} value
 */
export const isChosen = (facet, value) => valuesOf(facet).includes(value);

/**
 * @param {Facet} facet
 * @param {string} value
 */
export function toggle(facet, value) {
  const others = valuesOf(facet).filter((other) => other !== value);
  go({ [facet]: isChosen(facet, value) ? others : [...others, value] });
}

export const clearFilter = () =>
  go(Object.fromEntries(["q", ...FACET_NAMES].map((name) => [name, null])));

/**
 * @param {Facet} facet
 * @param {string} value
 */
export const wordFor = (facet, value) =>
  (facet === "state" && STATES[/** @type {Look} */ (value)]?.word) || value;
