// Fits text to a width where there is no CSS to do it. It never cuts inside a character.

import { isolated } from "../text-direction.js";
import { splitAtBreaks } from "./card-text.js";

/**
 * It is made on first use, since that takes as long as a frame.
 * @type {Intl.Segmenter | undefined}
 */
let graphemes;
const SAMPLE_SIZE = 100;

export class TextFitter {
  /** @type {Map<string, number>} */
  #widths = new Map();
  /** @type {CanvasRenderingContext2D | undefined} */
  #ruler;
  #font;

  /** @param {string} font */
  constructor(font) {
    this.#font = font;
  }

  /** @param {string} text @param {number} size */
  width(text, size) {
    return split(text).reduce((sum, character) => sum + this.#widthOf(character), 0) * size;
  }

  /**
   * Returns at most `count` lines. The last ends in an ellipsis if text is left over. Each keeps
   * the direction of the whole text, whatever it begins with.
   * @param {string} text @param {number} size @param {number} width @param {number} [count]
   */
  lines(text, size, width, count = 1) {
    return this.#wrap(text, size, width, count).map((line) => isolated(line, text));
  }

  /** @param {string} text @param {number} size @param {number} width @param {number} count */
  #wrap(text, size, width, count) {
    let rest = split(text.replace(/\s+/g, " ").trim());
    const lines = [];
    while (rest.length && lines.length < count) {
      let end = this.#fitting(rest, width / size);
      if (end < rest.length && lines.length === count - 1) {
        end = this.#fitting(rest, width / size - this.#widthOf("…"));
        return [...lines, `${rest.slice(0, end).join("").trimEnd()}…`];
      }
      const space = end < rest.length ? rest.lastIndexOf(" ", end) : -1;
      if (space > 0) end = space + 1;
      else if (end < rest.length) end = lastBreak(rest, end) || end;
      lines.push(rest.slice(0, end).join("").trimEnd());
      rest = rest.slice(end);
    }
    return lines;
  }

  /** @param {string[]} characters @param {number} ems */
  #fitting(characters, ems) {
    const end = characters.findIndex((character) => (ems -= this.#widthOf(character)) < 0);
    return end < 0 ? characters.length : Math.max(1, end);
  }

  /** @param {string} character */
  #widthOf(character) {
    let width = this.#widths.get(character);
    if (width === undefined) {
      this.#ruler ??= rulerFor(this.#font);
      width = this.#ruler.measureText(character).width / SAMPLE_SIZE;
      this.#widths.set(character, width);
    }
    return width;
  }
}

/** @param {string[]} characters @param {number} end Returns 0 if there is none up to here. */
function lastBreak(characters, end) {
  let at = 0;
  for (const { length } of splitAtBreaks(characters.join("")).map(split)) {
    if (at + length > end) break;
    at += length;
  }
  return at;
}

/** @param {string} font */
function rulerFor(font) {
  const context = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  context.font = `500 ${SAMPLE_SIZE}px ${font}`;
  return context;
}

/** Segmenting is slow, and ASCII does not need it. @param {string} text */
const split = (text) =>
  /^[ -~]*$/.test(text)
    ? text.split("")
    : Array.from((graphemes ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
