// Keeps right-to-left text in its order where there is no element to give `dir="auto"`.

const [RIGHT_TO_LEFT, LEFT_TO_RIGHT, END] = ["\u2067", "\u2066", "\u2069"];
/** These are the blocks of the right-to-left scripts, and the mark that stands for them. */
const RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}\u200f";
const IS_RTL = new RegExp(`[${RTL}]`, "u");
const REORDERS = new RegExp(`[${RTL}\\p{Bidi_Control}]`, "u");

/** As in a browser, the first letter decides. @param {string} text */
export const isRightToLeft = (text) => IS_RTL.test(text.match(/[\p{L}\u200e\u200f]/u)?.[0] ?? "");

/**
 * Wraps text so that it neither takes its direction from its neighbours nor reorders them.
 * @param {string} text @param {string} [whole] the text that this is one line of
 */
export function isolated(text, whole = text) {
  if (!REORDERS.test(whole)) return text;
  return `${isRightToLeft(whole) ? RIGHT_TO_LEFT : LEFT_TO_RIGHT}${text}${END}`;
}
