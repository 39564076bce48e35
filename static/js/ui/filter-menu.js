import { capital, number } from "../format.js";
import { FACETS, FACET_NAMES, isChosen, toggle, wordFor } from "../model/filter.js";
import { tasks } from "../model/store.js";
import { containing, pick } from "./picker.js";

/** @import { Facet } from "../model/filter.js" */
/** @import { Look } from "../states.js" */

/** Hundreds of labels must not push the phases out of sight. Typing finds the rest. */
const FIRST_VALUES = 12;

/** @param {Facet} facet The values in use are returned commonest first. */
function tally(facet) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const task of tasks().values()) {
    for (const value of FACETS[facet](task)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** @param {Element | null} [anchor] */
export function chooseFilter(anchor) {
  const tallies = FACET_NAMES.map((facet) => ({ facet, values: tally(facet) }));
  const choices = (/** @type {string} */ text) =>
    tallies.flatMap(({ facet, values }) =>
      values.slice(0, text ? Infinity : FIRST_VALUES).map(([value, count]) => ({
        group: capital(facet),
        label: wordFor(facet, value),
        hint: number(count),
        look: facet === "state" ? /** @type {Look} */ (value) : undefined,
        checked: isChosen(facet, value),
        run: () => toggle(facet, value),
      })),
    );
  return pick({
    title: "Filter",
    anchor,
    placeholder: "State, owner, label or phase…",
    choices: (text) => containing(choices(text), text),
  });
}
