// The view, the filter and the selection live in the URL, so links and Back work.
import { computed, signal } from "../../vendor/vendor.js";
import { boot, storeUrl } from "../api.js";

export const VIEWS = /** @type {const} */ (["graph", "board", "table", "timeline", "insights"]);

/** A longer selection is kept whole in the history entry, and cut in the address. */
const MOST_IDS_IN_URL = 40;
const BASE = storeUrl(boot.store ?? "");

/** @typedef {Record<string, string | string[] | null | undefined>} Parameters */

function read() {
  const params = new URLSearchParams(location.search);
  const primary = location.pathname.match(/^\/s\/[^/]+\/tasks\/([^/]+)/)?.[1];
  const inUrl = primary ? [...params.getAll("with"), decodeURIComponent(primary)] : [];
  params.delete("with");
  return { params, ids: /** @type {string[]} */ (history.state?.ids ?? inUrl) };
}

if (boot.store && location.pathname === "/") history.replaceState(null, "", BASE + location.search);

const route = signal(read());
addEventListener("popstate", () => (route.value = read()));

/** @param {string} name */
export const parameter = (name) => computed(() => route.value.params.get(name));

/**
 * Derives a value that keeps its identity until its content changes.
 * @template T
 * @param {(params: URLSearchParams, ids: string[]) => T} derive
 */
export function fromRoute(derive) {
  const text = computed(() => JSON.stringify(derive(route.value.params, route.value.ids)));
  return computed(() => /** @type {T} */ (JSON.parse(text.value)));
}

export const view = computed(
  () => VIEWS.find((name) => name === route.value.params.get("view")) ?? "graph",
);
/** The last id is the one that the panel shows. */
export const selection = fromRoute((_, ids) => ids);
export const side = parameter("side");
export const replayAt = parameter("at");

/**
 * Returns the address of the present route with some parameters changed.
 * @param {Parameters} changes
 * @param {string[]} ids
 */
export function href(changes, ids = route.value.ids) {
  const params = new URLSearchParams(route.value.params);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const item of [value ?? []].flat()) if (item) params.append(name, item);
  }
  for (const id of ids.slice(-MOST_IDS_IN_URL, -1)) params.append("with", id);
  const path = ids.length ? `${BASE}/tasks/${encodeURIComponent(ids[ids.length - 1])}` : BASE;
  return params.size ? `${path}?${params}` : path;
}

/**
 * @param {Parameters} changes
 * @param {{ ids?: string[], replace?: boolean }} [options] `replace` adds no step for Back.
 */
export function go(changes, { ids = route.peek().ids, replace = false } = {}) {
  const url = href(changes, ids);
  const unchanged = url === location.pathname + location.search;
  history[replace || unchanged ? "replaceState" : "pushState"]({ ids }, "", url);
  route.value = read();
}

/**
 * @param {string[]} ids
 * @param {boolean} [replace]
 */
export const select = (ids, replace) => go({}, { ids, replace });

/** @param {string} name */
export const viewParameter = (name) => ({ view: name === "graph" ? null : name });

/**
 * Returns the attributes for a link within the page. A modified click still opens a new tab.
 * @param {Parameters} changes
 * @param {string[]} [ids]
 */
export const link = (changes, ids) => ({
  href: href(changes, ids),
  onClick(/** @type {MouseEvent} */ event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes, { ids });
  },
});
