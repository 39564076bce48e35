// Drops the clicks and key presses that a person did not aim, for every control on the page.
import { lastWriteAt } from "../actions/writes.js";

const CONTROLS = "button, a, label, summary, textarea, [role=option], dialog";
/** Nobody can read a button that has been under the pointer for less time than this. */
const READING_MS = 400;

/** @type {{ control: Element | null, time: number }} */
let firstClick = { control: null, time: 0 };
/** The time is when the control moved under a pointer that has not moved since. */
let hovered = firstClick;

/** @param {Event} event */
const controlOf = ({ target }) => /** @type {Element} */ (target).closest(CONTROLS);

/**
 * The second click of a double click may only repeat a harmless first, such as a zoom.
 * @param {MouseEvent} event
 */
function isUnaimed(event) {
  const control = controlOf(event);
  if (!control || !event.detail) return false;
  if (event.detail > 1) return control !== firstClick.control || lastWriteAt >= firstClick.time;
  return control === hovered.control && event.timeStamp - hovered.time < READING_MS;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (isUnaimed(event)) drop(event);
  else if (event.detail === 1) firstClick = { control: controlOf(event), time: event.timeStamp };
}

/** @param {PointerEvent} event A move of the pointer ends in `pointermove`, and one of the page does not. */
function onPointer(event) {
  const control = controlOf(event);
  const slid = event.type === "pointerover" && event.pointerType === "mouse";
  if (!slid || control !== hovered.control)
    hovered = { control, time: slid ? event.timeStamp : -Infinity };
}

/** @param {KeyboardEvent} event An Enter that is held down may only add lines to a text. */
function onKeyDown(event) {
  const addsLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
  if (event.key === "Enter" && event.repeat && !addsLine) drop(event);
}

export function dropUnaimedInput() {
  addEventListener("pointerover", onPointer, true);
  addEventListener("pointermove", onPointer, true);
  // The press would take the focus from the form that the first click opened.
  addEventListener("mousedown", (event) => isUnaimed(event) && event.preventDefault(), true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKeyDown, true);
}
