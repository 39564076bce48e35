// The runners, with their jobs and merge queues, and what an editor can ask of them.
import { signal } from "../../vendor/vendor.js";
import { write } from "../actions/writes.js";
import { boot } from "../api.js";
import { dollars, plural } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { runners, useRunnerWanted } from "../model/runners.js";
import { connection, editable, mayWrite } from "../model/store.js";
import { go } from "../model/url.js";
import { Side, TaskLink, Time, withAnchor } from "../ui/components.js";
import { JobLine } from "../ui/doing.js";
import { showingRefusals } from "../ui/notices.js";

/** @import { Runner } from "../model/runners.js" */
/** @typedef {{ action: "pause" | "resume" | "finish" | "jobs", jobs?: number, time: number }} Asked */

const RUNNER_STATES = /** @type {const} */ ({
  running: ["Running", "in_progress"],
  paused: ["Paused", "held"],
  finishing: ["Finishing up", "completed"],
});
const ACTIONS = {
  pause: { leadsTo: "paused", words: "Asked to pause" },
  resume: { leadsTo: "running", words: "Asked to resume" },
  finish: { leadsTo: "finishing", words: "Asked to finish up" },
};
/** A runner that reports this much later has heard, and someone has since asked for the opposite. */
const OVERRULED_MS = 10_000;

/** These are the requests from this page that runners have yet to obey, by the runner's id. */
const asked = signal(/** @type {Record<string, Asked>} */ ({}));

/** @param {Runner} runner @param {Asked} request */
function isSettled(runner, { action, jobs, time }) {
  const obeyed =
    action === "jobs" ? runner.job_count === jobs : runner.state === ACTIONS[action].leadsTo;
  return obeyed || runner.seen_at > time + OVERRULED_MS;
}

function dropSettled() {
  const open = Object.entries(asked.peek()).filter(([id, request]) => {
    const runner = runners.peek()?.find((one) => one.id === id);
    return runner && !isSettled(runner, request);
  });
  asked.value = Object.fromEntries(open);
}
runners.subscribe(dropSettled);

/** @type {(runner: Runner, anchor: Element, action: Asked["action"], jobs?: number) => Promise<void>} */
const ask = ({ id }, anchor, action, jobs) =>
  showingRefusals(anchor, async () => {
    const { result } = await write("control_runner", { runner: id, action, jobs });
    asked.value = { ...asked.value, [id]: result };
    dropSettled();
  });

/** @param {Asked} request */
const describeRequest = ({ action, jobs = 0 }) =>
  action === "jobs" ? `Asked for ${plural(jobs, "job")}` : ACTIONS[action].words;

/** @param {Runner} runner */
function describeSpending({ cost_usd, tokens, unpriced, budget_usd }) {
  const cost = cost_usd === undefined ? "Cost unknown" : `${dollars(cost_usd)} spent`;
  const parts = [
    cost,
    cost_usd !== undefined && unpriced && `${plural(unpriced, "attempt")} of unknown cost`,
    tokens !== undefined && plural(tokens, "token"),
    budget_usd && `budget ${dollars(budget_usd)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {{ runner: Runner }} props */
function JobCount({ runner }) {
  const choice = asked.value[runner.id]?.jobs;
  const counts = Array.from({ length: runner.max_job_count }, (_, index) => index + 1);
  const onChange = (/** @type {{ currentTarget: HTMLSelectElement }} */ { currentTarget }) =>
    ask(runner, currentTarget, "jobs", Number(currentTarget.value));
  return html`<label class="row job-count">
    Jobs at once
    <select class="button" value=${choice ?? runner.job_count} onChange=${onChange}>
      ${counts.map((count) => html`<option value=${count}>${count}</option>`)}
    </select>
  </label>`;
}

/** @param {{ runner: Runner }} props */
function Controls({ runner }) {
  /** @type {(action: Asked["action"], label: string, title: string, off?: boolean) => unknown} */
  const button = (action, label, title, off) =>
    html`<button
      key=${action}
      class="button"
      title=${title}
      disabled=${off}
      onClick=${withAnchor((anchor) => ask(runner, anchor, action))}
    >
      ${label}
    </button>`;
  const { state } = runner;
  return html`<div class="row wrap runner-controls">
    ${
      state === "running"
        ? button("pause", "Pause", "Start no more tasks for now. Running ones go on.")
        : button("resume", "Resume", "Start tasks again")
    }
    ${button("finish", "Finish up", "End once the running tasks have", state === "finishing")}
    <span class="spacer"></span>
    ${runner.max_job_count > 1 && html`<${JobCount} runner=${runner} />`}
  </div>`;
}

/** @param {{ label: string, runner: Runner, ids: string[] }} props */
const JobList = ({ label, runner: { jobs, seen_at }, ids }) =>
  html`<ol class="short-list" aria-label=${label}>
    ${ids.map((id) => {
      const job = jobs.find(({ task_id }) => task_id === id);
      return html`<li key=${id} class="runner-job">
        <${TaskLink} id=${id} />${job && html`<${JobLine} job=${{ ...job, seen_at }} />`}
      </li>`;
    })}
  </ol>`;

/** @param {{ runner: Runner }} props */
function RunnerSection({ runner }) {
  const { agent, host, jobs, merge_queue } = runner;
  const [word, look] = RUNNER_STATES[runner.state];
  const request = asked.value[runner.id];
  const working = jobs.map((job) => job.task_id).filter((id) => !merge_queue.includes(id));
  return html`<section class="section runner" aria-label=${`Runner ${agent}`}>
    <div class="row">
      <b class="clip" title=${runner.id}>${agent}</b><span class="spacer"></span>
      <span class="state" role="status" data-look=${request ? "blocked" : look}>
        ${request ? `${describeRequest(request)}…` : html`<${StateIcon} look=${look} />${word}`}
      </span>
    </div>
    <p class="runner-facts">
      On ${host}, started <${Time} time=${runner.started_at} />
      ${runner.label && `, for tasks labelled ${runner.label}`}
    </p>
    ${editable.value && html`<${Controls} runner=${runner} />`}
    <p class="runner-facts">${describeSpending(runner)}</p>
    ${runner.why && html`<p class="callout plain-text" data-look=${look}>${runner.why}</p>`}
    <h3>Jobs <span class="faint">${jobs.length} of ${runner.job_count}</span></h3>
    <${JobList} label="Jobs" runner=${runner} ids=${working} />
    ${
      merge_queue.length > 0 &&
      html`<h3>Merge queue <span class="faint">${merge_queue.length}</span></h3>
        <${JobList} label="Merge queue" runner=${runner} ids=${merge_queue} />`
    }
  </section>`;
}

function NoRunner() {
  const { ready = 0, approved = 0 } = useRunnerWanted() ?? {};
  const waiting = [
    ready > 0 && `${plural(ready, "task")} can start.`,
    approved > 0 && `The work of ${plural(approved, "task")} is approved, and not merged yet.`,
  ];
  return html`<div class="blank">
    <h2>No runner is at work</h2>
    <p>${waiting.filter(Boolean).join(" ") || "A runner starts an agent on each ready task."}</p>
    ${
      mayWrite &&
      html`<p>To start one, run this in your project’s folder:</p>
        <pre class="runner-command"><code>${boot.command} run --agent claude</code></pre>`
    }
  </div>`;
}

export function Runners() {
  const present = runners.value;
  const unknown = connection.value === "live" ? "" : "They show again once the server answers.";
  return html`<${Side}
    label="Runners"
    heading=${html`<h2>Runners</h2>`}
    close=${() => go({ side: null })}
  >
    ${!present && html`<p class="faint">${unknown}</p>`}
    ${present?.length === 0 && html`<${NoRunner} />`}
    ${present?.map((runner) => html`<${RunnerSection} key=${runner.id} runner=${runner} />`)}
  <//>`;
}
