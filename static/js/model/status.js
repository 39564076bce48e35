// The store's inbox, and what has happened since the person last had the store on their screen.
import { signal } from "../../vendor/vendor.js";
import { boot, call } from "../api.js";
import { useLoaded, useTick } from "../ui/hooks.js";
import { connection, revision } from "./store.js";

/** @import { Spend } from "../format.js" */
/** @import { Task } from "../types.js" */

/**
 * @typedef {{ task: Task, holds_up: number, waiting_since: number | null, knock_on?: boolean }} InboxItem
 * @typedef {{ tasks: Task[], total: number }} Sample
 * @typedef {object} Status See graphstore/operations/status.py.
 * @property {{ items: InboxItem[], total: number }} inbox
 * @property {Sample} running
 * @property {Sample} completed
 * @property {Sample} failed
 * @property {Spend} cost
 */

const AWAY_MS = 10 * 60_000;
const NOTE_EVERY_MS = 15_000;
const STATUS_PAUSE_MS = 400;
const COST_EVERY_MS = 10_000; // Money is spent without any task changing.
const LISTED = 50;
const SEEN = `taskweb.seen.${JSON.stringify([boot.user, boot.store])}`;

export const absence = signal(/** @type {{ from: number, to: number } | null} */ (null));
/** Whether the banner about the absence is due. */
export const announced = signal(false);

/** A gap between two notes is an absence, whether the tab was closed or hidden or the laptop slept. */
function notePresence() {
  if (connection.peek() === "lost") return;
  const [from, to] = [Number(localStorage.getItem(SEEN)), Date.now()];
  if (from && to - from >= AWAY_MS) [absence.value, announced.value] = [{ from, to }, true];
  localStorage.setItem(SEEN, String(to));
}

if (boot.store) {
  if (!document.hidden) notePresence();
  setInterval(() => document.hidden || notePresence(), NOTE_EVERY_MS);
  document.addEventListener("visibilitychange", () => document.hidden || notePresence());
}

export function useStatus() {
  const tick = useTick(COST_EVERY_MS);
  const since = absence.value?.from;
  /** @type {() => Promise<Status>} */
  const load = () => call("get_status", { since, limit: LISTED });
  return useLoaded(load, [revision.value, since, tick], STATUS_PAUSE_MS);
}
