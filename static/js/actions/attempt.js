import { Refusal } from "../api.js";
import { graph } from "../shell/graph.js";
import { dismissRefusal, refuse } from "../ui/notices.js";

/**
 * Where a refusal goes. The anchor may be redrawn before the answer comes, so it is measured now.
 * @param {Element | null | undefined} anchor
 */
export const placeOf = (anchor) =>
  (anchor?.isConnected ? anchor : document.querySelector(".side-actions"))?.getBoundingClientRect();

/**
 * Runs the work, and shows a refusal beside the anchor.
 * @param {Element | null | undefined} anchor
 * @param {() => unknown} work
 */
export async function attempt(anchor, work) {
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
