// Only the shell and the graph load before the first paint. The rest follows when it is needed,
// or when the page is idle, so that it is there even if the server later is not.
import { signal } from "../../vendor/vendor.js";
import { html } from "../html.js";

/** @type {(() => Promise<unknown>)[]} */
const parts = [];

/** @param {string} name */
function loadStyle(name) {
  const href = new URL(`../../css/${name}.css`, import.meta.url).href;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

/** @type {Record<string, Promise<unknown>>} */
const styles = {};

/**
 * @template T
 * @param {() => Promise<T>} load
 * @param {string[]} sheets
 */
function part(load, sheets) {
  const fetchAll = async () => {
    const loading = ["parts", ...sheets].map((name) => (styles[name] ??= loadStyle(name)));
    return (await Promise.all([load(), ...loading]))[0];
  };
  parts.push(fetchAll);
  return fetchAll;
}

/**
 * A component that is a module's default export.
 * @param {() => Promise<{ default: Function }>} load
 * @param {string[]} sheets
 */
export function lazy(load, ...sheets) {
  const loaded = signal(/** @type {Function | null} */ (null));
  const fetchAll = part(() => load(), sheets);
  const start = () => fetchAll().then((module) => (loaded.value = module.default));
  return (/** @type {object} */ props) => {
    if (!loaded.value) start();
    return loaded.value && html`<${loaded.value} ...${props} />`;
  };
}

const loadCommands = part(() => import("../commands.js"), ["overlay"]);

/**
 * A click handler that runs a command beside the button.
 * @param {string} id
 */
export const command = (id) => (/** @type {Event} */ event) => {
  const anchor = /** @type {Element} */ (event.currentTarget);
  loadCommands().then(({ runCommand }) => runCommand(id, anchor));
};

export async function loadTheRest() {
  (await loadCommands()).listenForKeys();
  for (const load of parts) await load();
  document.documentElement.dataset.ready = "";
}
