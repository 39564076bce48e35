// A reviewer's comments on lines. They are a draft until they are sent back with the work.
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { draft } from "../ui/drafts.js";
import { isControlEnter } from "../ui/forms.js";

/**
 * @typedef {object} LineComment
 * @property {string} commit
 * @property {string} path
 * @property {number} line Its number in the new file or, if it was removed, in the old one.
 * @property {boolean} removed
 * @property {string} code
 * @property {string} text
 * @typedef {ReturnType<typeof lineComments>} LineComments
 */

const LONGEST_QUOTE = 200;

/** @param {{ line: number, removed: boolean }} place */
export const lineName = ({ line, removed }) => `${removed ? "removed line" : "line"} ${line}`;

/** @param {LineComment} comment */
const keyOf = (comment) => `${comment.commit} ${lineName(comment)} ${comment.path}`;

/** @type {(a: LineComment, b: LineComment) => number} */
const byPlace = (a, b) => a.path.localeCompare(b.path) || a.line - b.line;

/** @param {LineComment} comment Returns what the agent reads, which is also the task's note. */
export function asText({ path, line, removed, code, text }) {
  const place = `\`${path}:${line}\`${removed ? " (a removed line, by its old number)" : ""}`;
  const quote = code.trim() && `    ${code.trim().slice(0, LONGEST_QUOTE)}`;
  return [place, quote, text.trim()].filter(Boolean).join("\n\n");
}

/**
 * @param {string} id
 * @param {string} [commit] The commit whose diff is on show.
 */
export function lineComments(id, commit = "") {
  const stored = draft(`comments/${id}`);
  /** @type {() => LineComment[]} */
  const all = () => JSON.parse(stored.value || "[]");
  const save = (/** @type {LineComment[]} */ kept) =>
    (stored.value = kept.length ? JSON.stringify(kept.sort(byPlace)) : "");
  const except = (/** @type {LineComment} */ one) =>
    all().filter((other) => keyOf(other) !== keyOf(one));
  const withText = () => all().filter(({ text }) => text.trim());
  return {
    commit,
    /** @param {string} path */
    on: (path) => all().filter((one) => one.commit === commit && one.path === path),
    written: () => withText().filter((one) => one.commit === commit),
    earlier: () => withText().filter((one) => one.commit !== commit),
    /** @param {LineComment} comment */
    put: (comment) => save([...except(comment), comment]),
    /** @param {LineComment} comment */
    remove: (comment) => save(except(comment)),
    /** @param {LineComment[]} sent One that has been edited since stays. */
    forget(sent) {
      const texts = new Map(sent.map((one) => [keyOf(one), one.text]));
      save(withText().filter((one) => texts.get(keyOf(one)) !== one.text));
    },
  };
}

/** @param {{ comment: LineComment, comments: LineComments, leave: () => void }} props */
export function CommentBox({ comment, comments, leave }) {
  const name = lineName(comment);
  const remove = () => (leave(), comments.remove(comment));
  const onInput = (/** @type {{ currentTarget: HTMLTextAreaElement }} */ { currentTarget }) =>
    comments.put({ ...comment, text: currentTarget.value });
  function onKeyDown(/** @type {KeyboardEvent} */ event) {
    if (event.isComposing || !(isControlEnter(event) || event.key === "Escape")) return;
    event.preventDefault();
    if (comment.text.trim()) leave();
    else remove();
  }
  return html`<div class="line-comment request-form" data-comment=${name}>
    <textarea
      rows="2"
      aria-label=${`Your comment on ${name}`}
      placeholder=${`What should change on ${name}?`}
      value=${comment.text}
      onInput=${onInput}
      onKeyDown=${onKeyDown}
    />
    <button
      class="button quiet square"
      aria-label=${`Remove the comment on ${name}`}
      onClick=${remove}
    >
      <${Icon} name="close" />
    </button>
  </div>`;
}
