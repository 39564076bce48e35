// How a subject reads on a card, whether CSS or the canvas wraps it.

/** A shorter word fits on any card's line, and is never broken. */
const LONG_WORD = /\S{14,}/g;
const BREAK = /(?<=[a-z])(?=[A-Z])|(?<=[a-z\d][/_.:-])(?=[a-z])/g;

/** @param {string} subject A card has one typeface, so it drops the marks around code. */
export const withoutBackticks = (subject) => subject.replace(/`([^`]+)`/g, "$1");

/**
 * Cuts a text where a long name or path may be broken: between the words that it is made of.
 * @param {string} text
 */
export function splitAtBreaks(text) {
  const cuts = [...text.matchAll(LONG_WORD)].flatMap((word) =>
    Array.from(word[0].matchAll(BREAK), ({ index }) => word.index + index),
  );
  return [0, ...cuts].map((start, at) => text.slice(start, cuts[at]));
}
