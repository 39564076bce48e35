// Ties the graph view to the plan and the route. Changes go straight to it, not through Preact.
import { effect, untracked, useLayoutEffect, useRef } from "../../vendor/vendor.js";
import { boot, call } from "../api.js";
import { GraphPane } from "../graph/index.js";
import { html } from "../html.js";
import { matches } from "../model/filter.js";
import { editable, loaded, problems, replaying, store, tasks, watch } from "../model/store.js";
import { fromRoute, go, select, selection } from "../model/url.js";
import { WorkList } from "./work-list.js";

/** @typedef {() => Promise<typeof import("../later.js")>} LoadLater */

const SWITCHES = ["finished", "redundant", "critical", "waves", "follow", "folded"];

/** @type {GraphPane | undefined} */
let mounted;

/** Returns the graph view, once it has been shown. */
export const graph = () => mounted;

const options = fromRoute((params) => ({
  ...Object.fromEntries(
    SWITCHES.filter((name) => params.has(name)).map((name) => [name, params.get(name) === "1"]),
  ),
  focus: params.get("focus") ?? undefined,
  steps: Math.max(0, parseInt(params.get("steps") ?? "")) || undefined,
  fold: params.getAll("fold"),
  unfold: params.getAll("unfold"),
}));

/** @param {Record<string, any>} chosen @param {boolean} [replace] */
function keepOptions(chosen, replace) {
  const switches = SWITCHES.map((name) => [name, chosen[name] == null ? null : `${+chosen[name]}`]);
  const { focus, steps, fold, unfold } = chosen;
  go(
    { ...Object.fromEntries(switches), focus, steps: steps?.toString(), fold, unfold },
    { replace },
  );
}

export const focusPanel = () =>
  /** @type {HTMLElement | null} */ (document.querySelector(".side"))?.focus();

/** @param {HTMLElement} element @param {LoadLater} later */
function mount(element, later) {
  const { total = 0, edges = 0 } = store.peek()?.counts ?? {};
  const view = new GraphPane(element, {
    onSelect: (ids) => select(ids),
    onOpen: focusPanel,
    onLink: async (blocker, id) => void (await (await later()).rewire(id, blocker, true)),
    onUnlink: async (blocker, id) => void (await (await later()).rewire(id, blocker, false)),
    save: async (...args) => (await later()).saveGraph(...args),
    onOptions: keepOptions,
    fetchPlan: async () => (replaying.peek() ? null : call("get_plan")),
    name: boot.store ?? "",
    size: total + edges,
  });
  /** @type {<T>(source: { value: T }, apply: (value: T) => void) => void} */
  const bind = (source, apply) =>
    void effect(() => {
      const { value } = source;
      untracked(() => apply(value));
    });
  bind(options, (value) => view.setOptions(value));
  bind(matches, (value) => view.setFilter(value));
  bind(editable, (value) => view.setEditable(value));
  bind(problems, (value) => view.setProblems(value));
  if (loaded.peek()) view.show(tasks(), null);
  bind(selection, (ids) => view.setSelection(ids));
  watch((changes) => view.show(tasks(), changes));
  return view;
}

/** @param {{ shown: boolean, later: LoadLater }} props */
export function Graph({ shown, later }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (shown && element.current) mounted ??= mount(element.current, later);
  }, [shown]);
  return html`<div class="view graph-view" hidden=${!shown}>
    <div ref=${element}></div>
    ${shown && html`<${WorkList} />`}
  </div>`;
}
