// A scrolling box that shows the end of something long, and follows it unless it is scrolled up.
import { useLayoutEffect, useRef } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { useRedraw } from "./hooks.js";

const SLACK_PX = 8;

/** @param {Element} box */
const isAtEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < SLACK_PX;

/**
 * Only about `size` of the `length` items are drawn, until the person asks for more.
 * @param {object} props
 * @param {string} props.label
 * @param {number} props.length
 * @param {number} props.size
 * @param {(start: number, end: number) => unknown} props.draw
 */
export function LogView({ label, length, size, draw }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef({ size, start: 0, end: 0, cut: false, follows: true, fromEnd: 0 }).current;
  const redraw = useRedraw();

  // This is measured before the update, since the scroll's own event may not have come yet.
  const atEnd = !ref.current || (isAtEnd(ref.current) && !shown.fromEnd);
  shown.follows = atEnd && !shown.cut;
  if (shown.follows) shown.start = Math.max(length - shown.size, 0);
  if (atEnd) shown.end = (shown.follows ? length : shown.end) + size;
  shown.cut = shown.end < length;

  useLayoutEffect(() => {
    const box = /** @type {HTMLElement} */ (ref.current);
    if (shown.follows || shown.fromEnd) box.scrollTop = box.scrollHeight - shown.fromEnd;
    shown.fromEnd = 0;
  });
  const onScroll = (/** @type {{ currentTarget: Element }} */ { currentTarget }) =>
    isAtEnd(currentTarget) !== shown.follows && redraw();
  function showEarlier() {
    const box = /** @type {HTMLElement} */ (ref.current);
    shown.start = Math.max(shown.start - size, 0);
    // What is drawn may not fill the box, as after a progress bar, and then it still follows.
    if (isAtEnd(box)) shown.size += size;
    shown.fromEnd = box.scrollHeight - box.scrollTop;
    redraw();
  }
  function showLatest() {
    shown.cut = false;
    ref.current?.scrollTo(0, ref.current.scrollHeight);
    ref.current?.focus({ preventScroll: true });
    redraw();
  }
  return html`<div class="log-view">
    <div
      class="log-view-box"
      ref=${ref}
      role="log"
      aria-live="off"
      aria-label=${label}
      tabindex="0"
      onScroll=${onScroll}
    >
      ${shown.start > 0 && html`<button class="button quiet" onClick=${showEarlier}>Show earlier</button>`}
      ${draw(shown.start, shown.end)}
    </div>
    ${
      !shown.follows &&
      html`<button class="button log-view-latest" onClick=${showLatest}>
        <${Icon} name="down" />Latest
      </button>`
    }
  </div>`;
}
