// The other stores, for the switcher and the palette. The server must read a list to know its
// title, so the older ones are asked for only when a person searches among the stores.
import { signal } from "../../vendor/vendor.js";
import { Refusal, boot, request, storeUrl } from "../api.js";
import { countOf, totalOf } from "../states.js";
import { containing, pick } from "../ui/picker.js";

/** @import { Signal } from "@preact/signals" */
/** @import { StoreSummary } from "../types.js" */
/** @import { Choice } from "../ui/picker.js" */

/** @type {Signal<{ stores: StoreSummary[], total: number }>} */
const known = signal({ stores: boot.stores, total: 0 });
let [asked, answered] = [0, 0];

/** @param {string} query */
async function load(query) {
  const turn = ++asked;
  try {
    const answer = await request(`/api/v1/stores${query}`);
    if (turn > answered) [answered, known.value] = [turn, answer];
  } catch (error) {
    // The header says when the server is away, and the last answer still serves.
    if (!(error instanceof Refusal)) throw error;
  }
}

export const loadRecentStores = () => load("?recent");

/** @returns {Choice[]} */
export const storeChoices = () =>
  known.value.stores.map(({ name, title, project, counts }) => ({
    label: project ? `${project} / ${title}` : title,
    hint: `${countOf(counts, "completed")} / ${totalOf(counts) - countOf(counts, "abandoned")}`,
    run: () => location.assign(storeUrl(name)),
  }));

/** @param {Element | null} [anchor] */
export function chooseStore(anchor) {
  void loadRecentStores();
  const home = { label: "All stores", run: () => location.assign("/?all") };
  /** @type {Promise<void> | undefined} */
  let older;
  const choices = (/** @type {string} */ text) => {
    const { stores, total } = known.value;
    if (text && stores.length < total) older ??= load("");
    return containing([...storeChoices(), home], text);
  };
  return pick({ title: "Stores", anchor, placeholder: "Find a store…", choices });
}
