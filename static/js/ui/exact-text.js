import { html } from "../html.js";

/** These would be invisible, or would reorder the text around them. */
const HIDDEN = /((?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

/** @param {string} character */
const nameOf = (character) =>
  character === "\r"
    ? "CR"
    : `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** @param {string} text A person is about to approve it, so every character of it shows. */
export const exactly = (text) =>
  text
    .split(HIDDEN)
    .map((part, index) => (index % 2 ? html`<span class="control">${nameOf(part)}</span>` : part));
