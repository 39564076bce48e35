import { h, htm } from "../vendor/vendor.js";

/** Templates become Preact nodes, so every interpolated string stays text. */
export const html = htm.bind(h);

/** @param {string} message The store's messages put commands between backticks. */
export const withCode = (message) =>
  message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
