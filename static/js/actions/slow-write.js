// Shows how far a slow write is, or the one that it waits for.
import { render } from "../../vendor/vendor.js";
import { apiOf, boot, request } from "../api.js";
import { number } from "../format.js";
import { html } from "../html.js";

/** @typedef {{ actor: string, stage: string, done: number, total: number | null }} Report See graphstore/engine/lock_progress.py. */

/** A write that ends sooner than this is never mentioned. */
const QUIET_MS = 700;
const ASK_PAUSE_MS = 500;
/** The holder of the lock first reports after this long, so any report until then is another's. */
const FIRST_REPORT_SECONDS = 1;

/** @type {Record<string, string>} */
const DOING = { import_tasks: "Importing", undo: "Undoing", restore: "Restoring" };

/** @param {{ operation: string, report: Report | null }} props */
function SlowWrite({ operation, report }) {
  const waits = report && report.actor !== boot.user;
  const title = waits ? `Waiting for a large change by ${report.actor}` : DOING[operation];
  const { stage = "", done = 0, total = null } = report ?? {};
  const words = total ? `${stage}: ${number(done)} of ${number(total)}` : stage;
  return html`<div class="notice slow-write">
    <b>${title ?? "Saving"}…</b>
    ${words && html`<span class="faint" aria-live="off">${words}</span>`}
    ${total && html`<progress aria-label=${stage} max=${total} value=${done} />`}
  </div>`;
}

/**
 * The write itself says what is wrong if the server cannot be asked.
 * @param {string} [store] @returns {Promise<Report | null>}
 */
async function fetchReport(store) {
  const health = await request(`${apiOf(store)}/health`).catch(() => null);
  return health?.lock_holder?.seconds >= FIRST_REPORT_SECONDS ? health.lock_progress : null;
}

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {Promise<unknown>} reply The progress is shown until this settles.
 * @param {string} operation
 * @param {string} [store]
 */
export async function showProgress(reply, operation, store) {
  const element = Object.assign(document.createElement("div"), { ariaLive: "polite" });
  let pending = true;
  const end = () => {
    pending = false;
    element.remove();
  };
  reply.then(end, end);
  for (await pause(QUIET_MS); pending; await pause(ASK_PAUSE_MS)) {
    const report = await fetchReport(store);
    if (!pending) return;
    // A dialog dims the rest of the page, and hides it from a screen reader.
    const host = document.querySelector("dialog[open]") ?? document.body;
    if (element.parentNode !== host) host.append(element);
    render(html`<${SlowWrite} operation=${operation} report=${report} />`, element);
  }
}
