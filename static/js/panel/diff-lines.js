// One file's lines in a diff, with a reviewer's comments between them.
import { useLayoutEffect, useMemo, useRef } from "../../vendor/vendor.js";
import { plural } from "../format.js";
import { html } from "../html.js";
import { exactly } from "../ui/exact-text.js";
import { CommentBox, lineName } from "./line-comments.js";

/** @import { LineComments } from "./line-comments.js" */

/**
 * @typedef {object} DiffLine
 * @property {"hunk" | "context" | "added" | "removed" | "remark"} kind
 * @property {[string, string][]} spans Each has a style and its text.
 * @property {number} [old]
 * @property {number} [new]
 * @property {number} [left_out]
 */

/** @type {Record<string, string>} */
const SIGNS = { added: "+", removed: "−" };
/** @type {Record<string, number>} */
const STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -20,
  PageDown: 20,
  Home: -Infinity,
  End: Infinity,
};

/** @param {DiffLine} line A hunk's heading has no number. */
const placeOf = (line) => ({ line: line.new ?? line.old ?? 0, removed: line.kind === "removed" });

/**
 * @param {DiffLine} line
 * @param {(() => void) | undefined} comment
 * @param {number} index
 */
function row(line, comment, index) {
  // A file is one stop for Tab, at the line under its first heading. Arrow keys move within it.
  const tabStop = index === 1;
  const [place, { kind, spans, left_out }] = [placeOf(line), line];
  const numbers = html`<span>${line.old}</span><span>${line.new}</span>`;
  const gutter =
    comment && place.line
      ? html`<button
          class="gutter"
          tabindex=${tabStop ? 0 : -1}
          aria-label=${`Comment on ${lineName(place)}`}
          data-gutter=${lineName(place)}
          onClick=${comment}
        >
          ${numbers}
        </button>`
      : html`<span class="gutter">${numbers}</span>`;
  const code = spans.map(([style, text]) =>
    style ? html`<span class=${style}>${exactly(text)}</span>` : exactly(text),
  );
  const cut = left_out && html`<span class="control">${plural(left_out, "more character")}</span>`;
  return html`<div key=${index} class="diff-line" data-line=${kind}>
    ${gutter}<span class="sign">${SIGNS[kind]}</span><code>${code}${cut}</code>
  </div>`;
}

/** @param {KeyboardEvent} event */
function moveBetweenLines(event) {
  const box = /** @type {Element} */ (event.currentTarget);
  if (!STEPS[event.key]) return;
  const gutters = /** @type {HTMLElement[]} */ ([...box.querySelectorAll("button.gutter")]);
  const index = gutters.indexOf(/** @type {HTMLElement} */ (event.target));
  if (index < 0) return;
  event.preventDefault();
  gutters[Math.max(0, Math.min(index + STEPS[event.key], gutters.length - 1))].focus();
}

/** @param {{ path: string, lines?: DiffLine[], comments?: LineComments }} props A folded file still shows its comments. */
export function DiffLines({ path, lines, comments }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const justAdded = useRef("");
  const focus = (/** @type {string} */ selector) =>
    /** @type {HTMLElement | undefined} */ (box.current?.querySelector(selector))?.focus();
  const focusComment = (/** @type {string} */ name) => focus(`[data-comment="${name}"] textarea`);
  useLayoutEffect(() => {
    if (justAdded.current) focusComment(justAdded.current);
    justAdded.current = "";
  });

  /** @type {(line: DiffLine, comments: LineComments) => () => void} */
  const commenting = (line, comments) => () => {
    const name = lineName(placeOf(line));
    if (comments.on(path).some((one) => lineName(one) === name)) return focusComment(name);
    justAdded.current = name;
    const code = line.spans.map(([, text]) => text).join("");
    comments.put({ ...placeOf(line), commit: comments.commit, path, code, text: "" });
  };
  // These are made once, so that typing a comment does not draw a thousand lines again.
  const rows = useMemo(
    () => lines?.map((line, index) => row(line, comments && commenting(line, comments), index)),
    [lines, comments?.commit],
  );

  const unplaced = new Map(comments?.on(path).map((one) => [lineName(one), one]));
  if (!lines && !unplaced.size) return null;
  /** @param {string} name */
  function takeComment(name) {
    const comment = unplaced.get(name);
    unplaced.delete(name);
    const leave = () => focus(`[data-gutter="${name}"]`);
    return comment
      ? html`<${CommentBox} key=${name} comment=${comment} comments=${comments} leave=${leave} />`
      : [];
  }
  const placed = (lines ?? []).flatMap((line, index) =>
    [rows?.[index], takeComment(lineName(placeOf(line)))].flat(),
  );
  return html`<div class="diff-lines" ref=${box} onKeyDown=${moveBetweenLines}>
    ${[...placed, ...[...unplaced.keys()].map(takeComment)]}
  </div>`;
}
