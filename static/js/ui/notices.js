// What the page says after an action: a toast for success, and a refusal beside the thing refused.
import { render } from "../../vendor/vendor.js";
import { Refusal } from "../api.js";
import { html } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { graph } from "../shell/graph-host.js";
import { placeBeside } from "./dialog.js";

/** @typedef {{ label: string, run: () => unknown }} Offer */

const TOAST_MS = 6000;
const READING_MS_A_LETTER = 60;

const toasts = Object.assign(document.createElement("div"), {
  className: "toasts",
  role: "status",
});
const refusals = document.createElement("div");
document.body.append(toasts, refusals);
let toastTimer = 0;
/** @type {Element | null} */
let focusBeforeRefusal = null;

/** @param {{ offer?: Offer | null, dismiss: () => void }} props */
function Buttons({ offer, dismiss }) {
  const accept = () => {
    dismiss();
    offer?.run();
  };
  return html`${offer && html`<button class="button" onClick=${accept}>${offer.label}</button>`}
    <button class="button quiet square" aria-label="Dismiss" onClick=${dismiss}>
      <${Icon} name="close" />
    </button>`;
}

/**
 * @param {string} message
 * @param {Offer | null} [offer]
 */
export function toast(message, offer) {
  const dismiss = () => render(null, toasts);
  dismiss(); // The same words, said twice, must be seen and announced twice.
  render(
    html`<div class="notice toast">
      <p>${message}</p>
      <${Buttons} offer=${offer} dismiss=${dismiss} />
    </div>`,
    toasts,
  );
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismiss, Math.max(TOAST_MS, message.length * READING_MS_A_LETTER));
}

/** @returns {boolean} Whether there was a refusal to dismiss. */
export function dismissRefusal() {
  const shown = refusals.hasChildNodes();
  if (refusals.contains(document.activeElement))
    /** @type {HTMLElement} */ (focusBeforeRefusal)?.focus();
  render(null, refusals);
  return shown;
}

/**
 * @param {string} message
 * @param {DOMRect | undefined} beside
 * @param {Offer} [offer]
 */
export function refuse(message, beside, offer) {
  dismissRefusal();
  render(
    html`<div class="notice refusal" role="alert" tabindex="-1" data-look="stuck">
      <${StateIcon} look="stuck" />
      <p>${message}</p>
      <${Buttons} offer=${offer} dismiss=${dismissRefusal} />
    </div>`,
    refusals,
  );
  const notice = /** @type {HTMLElement} */ (refusals.firstElementChild);
  if (beside) placeBeside(notice, beside);
  focusBeforeRefusal = document.activeElement;
  // The offer is one Tab away. With the focus on it, a second Enter would accept it unread.
  if (offer) notice.focus();
}

document.addEventListener(
  "click",
  ({ target }) => refusals.contains(/** @type {Node} */ (target)) || dismissRefusal(),
  true,
);

/**
 * Returns where a refusal goes. The anchor may be redrawn before the answer comes, so it is measured now.
 * @param {Element | null | undefined} anchor
 */
export const placeOf = (anchor) =>
  (anchor?.isConnected ? anchor : document.querySelector(".side-actions"))?.getBoundingClientRect();

/**
 * Runs the work, and shows a refusal beside the anchor.
 * @param {Element | null | undefined} anchor
 * @param {() => unknown} work
 */
export async function showingRefusals(anchor, work) {
  const place = placeOf(anchor);
  dismissRefusal();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuse(error.message, place);
    if (error.details.cycle) graph()?.showCycle(error.details.cycle, "This would be a cycle.");
  }
}
