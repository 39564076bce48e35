// What a runner's job is doing now, and for how long, in one line.
import { signal } from "../../vendor/vendor.js";
import { MINUTE_MS, duration } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { jobs } from "../model/runners.js";

/** @import { Job } from "../model/runners.js" */
/** @import { Task } from "../types.js" */

/** A job that has given no sign of life for this long may have hung. */
const QUIET_MS = MINUTE_MS;

const PHASES = {
  starting: "Starting",
  setting_up: "Setting up",
  working: "Working",
  waiting: "Waiting for a person",
  checking: "Checking",
  merging: "In the merge queue",
};

const now = signal(Date.now());
setInterval(() => document.hidden || (now.value = Date.now()), 1000);

/** @param {number} ms A card has room for one unit. */
const briefly = (ms) =>
  ms < MINUTE_MS ? `${Math.max(Math.floor(ms / 1000), 0)} s` : duration(ms - (ms % MINUTE_MS));

/** @param {Job} job The browser's clock plays no part, so a wrong one raises no alarm. */
function silenceOf({ phase, seen_at, heard_at, since }) {
  const silence = seen_at - Math.max(heard_at, since);
  return phase === "waiting" || phase === "merging" || silence < QUIET_MS ? 0 : silence;
}

/** @param {Job} job */
function wordsFor({ phase, doing }) {
  if (!doing) return PHASES[phase];
  return phase === "working" ? doing : `${PHASES[phase]}: ${doing}`;
}

/** @param {{ job: Job }} props */
export function JobLine({ job }) {
  const [silence, words] = [silenceOf(job), wordsFor(job)];
  const pace = silence ? "quiet" : job.phase === "waiting" ? "waiting" : "busy";
  return html`<span class="doing" data-pace=${pace} title=${words}>
    ${silence ? html`<${StateIcon} look="stale" />` : html`<i class="doing-dot" />`}
    <span class="clip" dir="auto">${words}</span>
    <span class="doing-time">
      ${silence ? `quiet ${briefly(silence)}` : briefly(now.value - job.since)}
    </span>
  </span>`;
}

/** @param {{ id: string }} props */
export function TaskJobLine({ id }) {
  const job = jobs.value.get(id);
  return job && html`<${JobLine} job=${job} />`;
}

/** @param {{ task: Task }} props Only a running task's line is drawn again as runners report. */
export const Doing = ({ task }) =>
  task.status === "in_progress" && html`<${TaskJobLine} id=${task.id} />`;
