// What the server put in the page.

/** @import { Boot } from "./types.js" */

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");

/** The feed's first messages, unless the store was still loading. They can be taken once. */
export const takeSnapshot = () =>
  [...document.querySelectorAll("script.snapshot")].map((part) => {
    part.remove();
    return JSON.parse(part.textContent);
  });
