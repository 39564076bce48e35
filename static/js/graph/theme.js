// The page's tokens, as values that a canvas and an exported file can use.

import { LOOKS } from "../states.js";
import { TextFitter } from "./text-fitting.js";

/** @import { Look } from "../states.js" */
/** @typedef {ReturnType<typeof readTheme>} Theme */

/** @param {Element} element */
export function readTheme(element) {
  const style = getComputedStyle(element);
  const token = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  /** @param {(colour: string, look: Look) => string} make */
  const byLook = (make) =>
    /** @type {Record<Look, string>} */ (
      Object.fromEntries(LOOKS.map((look) => [look, make(token(`state-${look}`), look)]))
    );
  const [canvas, surface] = [token("canvas"), token("surface")];
  return {
    font: token("font"),
    type: new TextFitter(token("font")),
    canvas,
    surface,
    group: `${token("text")}05`,
    line: token("line"),
    lineStrong: token("line-strong"),
    edge: token("edge"),
    doneEdge: mix(token("edge"), canvas, 0.6),
    dimEdge: mix(token("edge"), canvas, 0.35),
    text: token("text"),
    soft: token("text-soft"),
    faint: token("text-faint"),
    accent: token("accent"),
    trouble: token("state-trouble"),
    state: byLook((colour) => colour),
    wash: byLook((colour, look) => (isQuiet(look) ? surface : mix(colour, surface, 0.09))),
    border: byLook((colour, look) =>
      isQuiet(look) ? token("line-strong") : mix(colour, surface, 0.5),
    ),
    block: byLook((colour, look) => mix(colour, canvas, BLOCK_STRENGTH[look] ?? 0.85)),
  };
}

/** @type {Partial<Record<Look, number>>} */
const BLOCK_STRENGTH = { blocked: 0.4, completed: 0.25, abandoned: 0.15 };

/** @param {Look} look */
const isQuiet = (look) => look in BLOCK_STRENGTH;

/** @param {string} colour @param {string} base both #rrggbb @param {number} share of the first */
function mix(colour, base, share) {
  const channel = (/** @type {string} */ hex, /** @type {number} */ at) =>
    parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map(
    (at) => channel(colour, at) * share + channel(base, at) * (1 - share),
  );
  return `#${mixed.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}
