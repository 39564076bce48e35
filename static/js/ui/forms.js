// How a form with a text box is sent: by its button, or by Ctrl-Enter.
import { showingRefusals } from "./notices.js";

/** @param {KeyboardEvent} event */
export const isControlEnter = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);

/** @param {KeyboardEvent} event */
export function submitOnControlEnter(event) {
  if (!isControlEnter(event)) return;
  event.preventDefault();
  /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
}

/** @param {() => unknown} send Returns the attributes of a form that shows a refusal beside itself. */
export const submitting = (send) => ({
  onKeyDown: submitOnControlEnter,
  onSubmit(/** @type {SubmitEvent} */ event) {
    event.preventDefault();
    showingRefusals(/** @type {Element} */ (event.currentTarget), send);
  },
});
