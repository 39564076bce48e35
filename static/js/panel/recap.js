// What has happened since the person last had this store on their screen.
import { signal, useEffect, useState } from "../../vendor/vendor.js";
import { boot, call } from "../api.js";
import { costOf, duration, moment, number, plural } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { connection, revision } from "../model/store.js";
import { link } from "../model/url.js";
import { ShortList, TaskLink } from "../ui/components.js";
import { useEvery, useLoaded } from "../ui/hooks.js";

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

const absence = signal(/** @type {{ from: number, to: number } | null} */ (null));
const announced = signal(false);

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
  const [tick, setTick] = useState(0);
  useEvery(COST_EVERY_MS, () => setTick((last) => last + 1));
  const since = absence.value?.from;
  /** @type {() => Promise<Status>} */
  const load = () => call("get_status", { since, limit: LISTED });
  return useLoaded(load, [revision.value, since, tick], STATUS_PAUSE_MS);
}

/** @param {Status} status */
const happenings = ({ completed, failed, cost }) =>
  [
    completed.total && `${number(completed.total)} completed`,
    failed.total && `${number(failed.total)} failed`,
    cost.attempts && `cost ${costOf(cost)}`,
  ].filter(Boolean);

/** @param {{ title: string, sample: Sample }} props */
const Tasks = ({ title, sample: { tasks, total } }) =>
  total > 0 &&
  html`<h4>${title}</h4>
    <${ShortList}
      items=${tasks}
      each=${(/** @type {Task} */ { id, subject }) => html`<li key=${id}><${TaskLink} id=${id} subject=${subject} /></li>`}
    />
    ${total > tasks.length && html`<p class="faint">These are ${tasks.length} of ${number(total)}.</p>`}`;

/** @param {{ status: Status }} props */
export function Recap({ status }) {
  const { running, completed, failed, cost } = status;
  const away = absence.value;
  useEffect(() => void (announced.value = false), [away]);
  const facts = [...happenings(status), running.total && `${number(running.total)} running now`];
  const unbroken = facts.filter(Boolean).map((fact) => String(fact).replaceAll(" ", "\u00a0"));
  const words = unbroken.join(", ") || "Nothing completed or failed";
  const title = away ? "Since you were away" : "In the last 24 hours";
  return html`<details class="recap">
    <summary>
      <span><b>${title}</b><span>${words}</span></span
      ><${Icon} name="down" />
    </summary>
    ${away && html`<p class="faint">You last had this page open on ${moment(away.from)}.</p>`}
    <${Tasks} title="Failed" sample=${failed} />
    <${Tasks} title="Completed" sample=${completed} />
    <${Tasks} title="Running" sample=${running} />
    <h4>Cost</h4>
    <p>
      ${cost.attempts ? `${costOf(cost)}, for ${plural(cost.attempts, "attempt")}.` : "No runner has reported any."}
      ${cost.unpriced > 0 && ` No cost was reported for ${number(cost.unpriced)}.`}
    </p>
  </details>`;
}

/** @param {{ away: { from: number, to: number } }} props */
function Announcement({ away }) {
  const { data } = useStatus();
  const dismiss = () => (announced.value = false);
  const fresh = data?.inbox.items.some(({ waiting_since }) => (waiting_since ?? 0) >= away.from);
  const worthSaying = data && (fresh || happenings(data).length > 0);
  // Otherwise it would appear later, for something that the person has watched happen.
  useEffect(() => void (data && !worthSaying && dismiss()), [data]);
  if (!worthSaying) return null;
  const { total } = data.inbox;
  const needs = total && `${number(total)} ${total === 1 ? "needs" : "need"} you`;
  return html`<div class="banner" role="status" data-look="blocked" data-banner="away">
    <${Icon} name="history" />
    <p>
      <b title=${`For ${duration(away.to - away.from)}`}>Since you were away:</b>
      ${` ${[needs, ...happenings(data)].filter(Boolean).join(", ")}.`}
    </p>
    <a class="button" ...${link({ side: "attention" }, [])}>Catch up</a>
    <button class="button quiet square" aria-label="Dismiss" onClick=${dismiss}>
      <${Icon} name="close" />
    </button>
  </div>`;
}

export const AwayBanner = () =>
  announced.value && html`<${Announcement} key=${absence.value?.from} away=${absence.value} />`;
