// Only the shell and the graph come before the first paint. The rest follows when it is needed, or
// just afterwards, so that it is there even if the server later is not.
import { signal } from "../vendor/vendor.js";
import { html } from "./html.js";

/** @typedef {typeof import("./later.js")} Later */

const arrived = signal(/** @type {Later | null} */ (null));

/** An import always takes a turn of the event loop, in which a click or a key could get ahead. */
export const later = async () => arrived.peek() ?? (arrived.value = await import("./later.js"));

/**
 * @param {(parts: Later) => Function} choose a component
 * @param {unknown} [standIn] keeps its room until it is there
 */
export const lazy =
  (choose, standIn = null) =>
  () => {
    if (arrived.value) return html`<${choose(arrived.value)} />`;
    later();
    return standIn;
  };

/**
 * Unlike `lazy`, this does not hurry the download, so it suits a component that is always there.
 * @param {(parts: Later) => Function} choose a component
 */
export const onceArrived = (choose) => () => arrived.value && html`<${choose(arrived.value)} />`;

/**
 * Returns a click handler that runs a command beside the button.
 * @param {string} id
 */
export const command = (id) => (/** @type {Event} */ event) => {
  const anchor = /** @type {Element} */ (event.currentTarget);
  later().then(({ runCommand }) => runCommand(id, anchor));
};
