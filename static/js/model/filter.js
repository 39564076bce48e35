import { computed, effect, signal } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { STATES, countedAs, lookOf } from "../states.js";
import { textMatcher } from "./core-rules.js";
import { tasks, watch } from "./store.js";
import { fromRoute, go, parameter } from "./url.js";

/** @import { Task } from "../types.js" */
/** @import { Look } from "../states.js" */

/** Each facet gives a task's values. A filter wants any value of every facet that it names. */
export const FACETS = {
  state: (/** @type {Task} */ task) => [...new Set([countedAs(task), lookOf(task)])],
  owner: (/** @type {Task} */ task) => (task.owner ? [task.owner] : []),
  label: (/** @type {Task} */ task) => task.labels ?? [],
  phase: (/** @type {Task} */ task) => (task.phase ? [task.phase] : []),
};

/** @typedef {keyof typeof FACETS} Facet */

export const FACET_NAMES = /** @type {Facet[]} */ (Object.keys(FACETS));
const TYPING_PAUSE_MS = 200;
/** After a change the store is asked again, but searching gets only a tenth of its time. */
const REST_FACTOR = 10;
const SEARCH_PAGE = 500;

export const query = parameter("q");
export const chosen = fromRoute((params) =>
  FACET_NAMES.flatMap((facet) => params.getAll(facet).map((value) => ({ facet, value }))),
);

/** The page lacks the tasks' long text, so the store says which tasks match only in that. */
const foundByStore = signal({ text: "", ids: new Set() });

/** @param {Task} task A change brings a task's whole text, unless that is long. */
const lacksText = (task) => task.description === undefined || Boolean(task.clipped);

/** @param {Facet} facet */
const valuesOf = (facet) => chosen.value.flatMap((one) => (one.facet === facet ? [one.value] : []));

/** This is the filter as a predicate, or null when there is none. */
export const matches = computed(() => {
  /** @type {((task: Task) => boolean)[]} */
  const tests = FACET_NAMES.flatMap((facet) => {
    const wanted = new Set(valuesOf(facet));
    return wanted.size ? [(task) => FACETS[facet](task).some((value) => wanted.has(value))] : [];
  });
  const text = query.value?.trim();
  if (text) {
    const inKnownText = textMatcher(text);
    const found = foundByStore.value;
    const ids = found.text === text ? found.ids : new Set();
    tests.push((task) => inKnownText(task) || (lacksText(task) && ids.has(task.id)));
  }
  return tests.length ? (/** @type {Task} */ task) => tests.every((test) => test(task)) : null;
});

/** @param {string} text */
async function searchStore(text) {
  const inKnownText = textMatcher(text);
  const current = () => query.peek()?.trim() === text;
  const ids = new Set();
  let cursor;
  do {
    const page = await call("list_tasks", { search: text, limit: SEARCH_PAGE, cursor });
    for (const task of page.tasks) if (!inKnownText(tasks().get(task.id) ?? task)) ids.add(task.id);
    cursor = page.next_cursor;
  } while (cursor && current());
  // A new value lays the graph out afresh, so an answer that adds nothing is dropped.
  const last = foundByStore.peek();
  const known = last.text === text ? last.ids : new Set();
  const same = ids.size === known.size && [...ids].every((id) => known.has(id));
  if (!same && current()) foundByStore.value = { text, ids };
}

effect(() => {
  const text = query.value?.trim();
  if (!text) return;
  let [timer, pauseMs] = [0, TYPING_PAUSE_MS];
  let searching = Promise.resolve();
  async function search() {
    const began = performance.now();
    timer = 0;
    // If the store cannot answer, a banner already says why, and the page's own matches stand.
    await searchStore(/** @type {string} */ (text)).catch(() => {});
    pauseMs = Math.max(TYPING_PAUSE_MS, REST_FACTOR * (performance.now() - began));
  }
  // Searches take turns, or an earlier answer could arrive last.
  const ask = () => (timer ||= setTimeout(() => (searching = searching.then(search)), pauseMs));
  ask();
  const unwatch = watch((changes) => {
    if (!changes || changes.some(({ after }) => after?.clipped)) ask();
  });
  return () => {
    clearTimeout(timer);
    unwatch();
  };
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
