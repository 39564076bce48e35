// Beside the graph: what needs a person, what is running and what can start next. However small
// the picture has to be, these stay readable.
import { useMemo } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { DAY_MS, MINUTE_MS, duration, number, taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { matches } from "../model/filter.js";
import { jobCount, useRunnerWanted } from "../model/runners.js";
import { replaying } from "../model/store.js";
import { useTaskList } from "../model/task-list.js";
import { link } from "../model/url.js";
import { LOOKS, STATES, lookOf, needsAttention } from "../states.js";
import { Doing } from "../ui/doing.js";
import { useLoaded, useSize, useTick } from "../ui/hooks.js";

/** @import { Task } from "../types.js" */
/** @import { Order } from "../model/task-list.js" */
/** @import { Parameters } from "../model/url.js" */

/** These heights must match work-list.css. A section has a heading, and may end in a count. */
const HEIGHTS = { heading: 40, count: 28, row: 62, compactRow: 44, doing: 16 };
/** The list names this many ready tasks at least, and at most. */
const NEXT = { least: 2, most: 8 };
/** A phone's list scrolls sideways, so its height sets no limit. */
const FEWEST_ROWS = 8;
const ASK_PAUSE_MS = 2000;
const TICK_MS = 20_000;

/** @param {Task} task */
const isRunning = (task) => task.state === "in_progress" && !needsAttention(task);
/** @param {Task} task */
const isReady = (task) => lookOf(task) === "ready";

/** @type {Order} */
const byLook = (a, b) =>
  +!!a.stuck - +!!b.stuck || LOOKS.indexOf(lookOf(a)) - LOOKS.indexOf(lookOf(b));
/** @type {Order} */
const longestFirst = (a, b) => (a.started_at ?? 0) - (b.started_at ?? 0);
/** @type {Order} */
const urgentFirst = (a, b) => a.priority - b.priority;

/** @param {(task: Task) => boolean} keep @param {Order} order */
function useMatching(keep, order) {
  const filter = matches.value;
  const both = useMemo(
    () => (/** @type {Task} */ task) => keep(task) && (filter?.(task) ?? true),
    [filter],
  );
  return useTaskList(both, order).items;
}

/** Puts first the tasks that the store would hand out first. @param {Task[]} ready */
function useClaimOrder(ready) {
  const asks = ready.length > 1 && !replaying.value;
  const ask = async () => (asks ? (await call("list_ready", { limit: NEXT.most })).tasks : []);
  const { data = [] } = useLoaded(ask, [asks, ready.length, ready[0]], ASK_PAUSE_MS);
  const first = data.flatMap(
    (/** @type {Task} */ { id }) => ready.find((task) => task.id === id) ?? [],
  );
  return [...new Set([...first, ...ready.slice(0, NEXT.most)])].slice(0, NEXT.most);
}

/**
 * Shares rows out: a few for the ready tasks, then to the other two in turn, and the rest back.
 * @param {number} rows @param {number[]} wanted by attention, running and ready
 */
function share(rows, [attention, running, ready]) {
  const free = rows - Math.min(ready, NEXT.least);
  const first = Math.min(attention, Math.max(free - running, Math.ceil(free / 2)));
  const second = Math.min(running, free - first);
  return [first, second, Math.min(ready, rows - first - second)];
}

/**
 * Says for how long a task has been as it is. Failing that, it names the last update.
 * @param {Task} task
 */
function howLong(task) {
  if (isReady(task) || replaying.value) return "";
  const since = task.request?.asked_at ?? (task.state === "in_progress" ? task.started_at : null);
  const time = since ?? task.updated_at;
  if (!time) return "";
  const elapsed = Date.now() - time;
  const step = elapsed > DAY_MS ? DAY_MS : MINUTE_MS;
  const words = elapsed < MINUTE_MS ? "just now" : duration(elapsed - (elapsed % step));
  return since ? words : `updated ${words}${elapsed < MINUTE_MS ? "" : " ago"}`;
}

/** @param {{ task: Task, time: string }} props A row is drawn again only when one of these changes. */
function Row({ task, time }) {
  const look = lookOf(task);
  const who = task.request?.asked_by ?? task.owner;
  return html`<li>
    <a class="work-row" data-task=${task.id} title=${task.subject} ...${link({}, [task.id])}>
      <${StateIcon} look=${look} />
      <span class="work-subject" dir="auto">${withCode(task.subject)}</span>
      <span class="work-facts">
        ${needsAttention(task) ? html`<b data-look=${look}>${STATES[look].word}</b>` : !who && html`<span class="clip">${taskRef(task.id)}</span>`}
        ${who && html`<span class="clip" title=${who}>${who}</span>`}
        ${time && html`<span>${time}</span>`}
      </span>
      ${isRunning(task) && html`<${Doing} task=${task} />`}
    </a>
  </li>`;
}

/**
 * Stale tasks are named under "Needs you", but the header counts them as in progress.
 * @type {(total: number, stale?: number) => string}
 */
function tally(total, stale) {
  if (stale) return `${number(total)} + ${number(stale)} stale`;
  return total ? number(total) : "None";
}

/** @param {{ title: string, named: Task[], total: number, stale?: number, rest: Parameters, children?: unknown }} props */
const Part = ({ title, named, total, stale, rest, children }) =>
  html`<div class="work-part" role="group" aria-label=${title}>
    <h2>${title} <span class="faint">${tally(total, stale)}</span></h2>
    <ul>
      ${named.map((task) => html`<${Row} key=${task.id} task=${task} time=${howLong(task)} />`)}${children}
    </ul>
    ${total > named.length && html`<a class="work-more" ...${link(rest, [])}>${number(total - named.length)} more</a>`}
  </div>`;

const RunnerAdvice = () =>
  html`<li>
    <a class="work-more runner-advice" ...${link({ side: "runners" }, [])}>How to start a runner</a>
  </li>`;

export function WorkList() {
  const attention = useMatching(needsAttention, byLook);
  const running = useMatching(isRunning, longestFirst);
  const ready = useMatching(isReady, urgentFirst);
  const next = useClaimOrder(ready);
  const runnerWanted = useRunnerWanted();
  const { ref, height } = useSize();
  useTick(TICK_MS);

  const wanted = [attention.length, running.length, next.length];
  const links = [...wanted, runnerWanted].filter(Boolean).length;
  const room = height - 3 * HEIGHTS.heading - HEIGHTS.count * links;
  const needed = attention.length + running.length + Math.min(next.length, NEXT.least);
  const compact = needed * HEIGHTS.row > room;
  // A job's line takes the place of the subject's second, which a compact row does not have.
  const jobLines = compact ? Math.min(jobCount.value, room / HEIGHTS.row) * HEIGHTS.doing : 0;
  const fitting = Math.floor((room - jobLines) / (compact ? HEIGHTS.compactRow : HEIGHTS.row));
  const rows = share(fitting > NEXT.least ? fitting : FEWEST_ROWS, wanted);
  const inTable = (/** @type {string} */ state) => ({ view: "table", state });
  return html`<nav
    ref=${ref}
    class=${compact ? "work-list is-compact" : "work-list"}
    aria-label="Current work"
    hidden=${!needed}
  >
    <${Part}
      title="Needs you"
      named=${attention.slice(0, rows[0])}
      total=${attention.length}
      rest=${{ side: "attention" }}
    />
    <${Part}
      title="Running"
      named=${running.slice(0, rows[1])}
      total=${running.length}
      stale=${attention.filter((task) => lookOf(task) === "stale").length}
      rest=${inTable("in_progress")}
      >${runnerWanted && html`<${RunnerAdvice} />`}<//
    >
    <${Part}
      title="Up next"
      named=${next.slice(0, rows[2])}
      total=${ready.length}
      rest=${inTable("ready")}
    />
  </nav>`;
}
