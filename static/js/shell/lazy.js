// Only the shell and the graph run before the first paint. The rest follows when it is needed, or
// just afterwards, so that its styles are there even if the server later is not.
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
 * @param {string} sheet
 */
async function loadStyled(load, sheet) {
  const sheets = ["parts", sheet].map((name) => (styles[name] ??= loadStyle(name)));
  return (await Promise.all([load(), ...sheets]))[0];
}

/**
 * A component that is a module's default export.
 * @param {() => Promise<{ default: Function }>} load
 * @param {string} sheet
 * @param {unknown} [standIn] keeps its room until it is there
 */
export function lazy(load, sheet, standIn = null) {
  const loaded = signal(/** @type {Function | null} */ (null));
  const start = async () => (loaded.value = (await loadStyled(load, sheet)).default);
  parts.push(start);
  return (/** @type {object} */ props) => {
    if (!loaded.value) start();
    return loaded.value ? html`<${loaded.value} ...${props} />` : standIn;
  };
}

const loadCommands = () => loadStyled(() => import("../commands.js"), "overlay");

/**
 * A click handler that runs a command beside the button.
 * @param {string} id
 */
export const command = (id) => (/** @type {Event} */ event) => {
  const anchor = /** @type {Element} */ (event.currentTarget);
  loadCommands().then(({ runCommand }) => runCommand(id, anchor));
};

export async function loadTheRest() {
  const commands = await loadCommands();
  commands.listenForKeys();
  await Promise.all(parts.map((load) => load()));
  document.documentElement.dataset.ready = "";
}
