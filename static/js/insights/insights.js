import { useState } from "../../vendor/vendor.js";
import { STORE_API, call, request } from "../api.js";
import { duration, number, plural } from "../format.js";
import { html } from "../html.js";
import { matches } from "../model/filter.js";
import { counts, pastPosition, revision, tasks } from "../model/store.js";
import { link } from "../model/url.js";
import { isFinished, workingCount } from "../states.js";
import { useHistory } from "../timeline/history.js";
import { TaskLink } from "../ui/components.js";
import { useLoaded, useTick } from "../ui/hooks.js";
import { Chart } from "./chart.js";
import { Costs } from "./costs.js";
import { seriesOf } from "./series.js";

/** @typedef {{ id: string, subject: string, holds_up: number }} Bottleneck */

/** These figures cost the whole plan, so a busy store refreshes them only this often. */
const REFRESH_MS = 1000;
const HEALTH_MS = 3000;
const DEFAULT_AGENTS = 4;
/** @type {Record<string, string>} */
const PERIODS = {
  "1 s": "second",
  "1 min": "minute",
  "1 h": "hour",
  "1 d": "day",
  "7 d": "week",
  "30 d": "month",
  "90 d": "quarter",
  "365 d": "year",
};

/** @param {number | null | undefined} value */
const seconds = (value) => (value == null ? "–" : duration(value * 1000));

/** @param {{ figures: Record<string, unknown> }} props */
const Figures = ({ figures }) =>
  html`<dl class="figures">
    ${Object.entries(figures).map(
      ([name, value]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;

function Charts() {
  const { entries } = useHistory();
  const reckon = async () => seriesOf(tasks(), entries, matches.value ?? (() => true));
  const { data } = useLoaded(reckon, [revision.value, entries, matches.value], REFRESH_MS);
  if (!data) return null;
  const { times, step, total, completed, throughput, blockedPercent } = data;
  const burnUp = [
    { name: "Planned", look: "blocked", values: total, shape: "line" },
    { name: "Completed", look: "completed", values: completed, shape: "area" },
  ];
  return html`<${Chart}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${times}
      step=${step}
      lines=${burnUp}
    />
    <${Chart}
      title="Throughput"
      note=${`Tasks completed per ${PERIODS[duration(step)] ?? duration(step)}.`}
      times=${times}
      step=${step}
      lines=${[{ name: "Completed", look: "completed", values: throughput, shape: "bars" }]}
    />
    <${Chart}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${times}
      step=${step}
      lines=${[{ name: "Blocked", look: "blocked", values: blockedPercent, shape: "area" }]}
    />`;
}

/** Says which work the plan is of, unless that is all of it as it is now. */
function scope() {
  const when = pastPosition.value === undefined ? "" : "At the moment being replayed. ";
  return when + (matches.value ? "For the filtered tasks and what they wait for." : "");
}

/** @param {number} agents */
function loadPlan(agents) {
  const filter = matches.value;
  const kept = filter && [...tasks().values()].filter((task) => !isFinished(task) && filter(task));
  const goals = kept?.map(({ id }) => id);
  return call("get_plan", { agents, goals, position: pastPosition.value });
}

/** @param {Record<string, any>} forecast */
function basisOf({ samples, seconds: time, typical_seconds, left_out, overdue }) {
  if (!samples) return "A forecast needs a task that was claimed and then completed.";
  if (time == null) return "All the work that is left is failed or held, or waits for such work.";
  return [
    `Going by ${plural(samples, "completed task")}, one takes about ${seconds(typical_seconds)}.`,
    left_out && `The time leaves out ${plural(left_out, "task")} that cannot go on yet.`,
    overdue && `It allows that long again for ${plural(overdue, "overdue task")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {{ bottlenecks: Bottleneck[] }} props */
function Bottlenecks({ bottlenecks }) {
  const each = (/** @type {Bottleneck} */ { id, subject, holds_up }) =>
    html`<li key=${id} class="bottleneck">
      <${TaskLink} id=${id} subject=${subject} />
      <span class="meter"
        ><span style=${{ width: `${(100 * holds_up) / bottlenecks[0].holds_up}%` }}></span></span
      ><b>${number(holds_up)}</b>
    </li>`;
  return html`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${scope()}${" "}
      ${bottlenecks.length ? "The tasks that hold up the most work, and how many each holds up." : "No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${bottlenecks.slice(0, 6).map(each)}
    </ol>
  </section>`;
}

/** @param {{ plan: Record<string, any>, setAgents: (agents: number) => void }} props */
function Forecast({ plan: { forecast, order, waves, critical_path, unplannable }, setAgents }) {
  const type = (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) =>
    currentTarget.validity.valid && setAgents(currentTarget.valueAsNumber);
  const figures = {
    "Time left": forecast.seconds === 0 ? "None" : seconds(forecast.seconds),
    "Tasks left": number(order.length + unplannable.length),
    Waves: html`<a ...${link({ view: null, waves: "1" })}>${number(waves.length)}</a>`,
    "Critical path": html`<a ...${link({ view: null, critical: "1" })}
      >${plural(critical_path.length, "task")}</a
    >`,
  };
  return html`<section class="tile" aria-label="Forecast">
    <div class="row">
      <h2>Forecast</h2>
      <span class="spacer"></span>
      <label class="row faint"
        >Agents<input
          type="number"
          required
          min="1"
          max="1000"
          defaultValue=${DEFAULT_AGENTS}
          onInput=${type}
      /></label>
    </div>
    <p class="faint">${scope()} ${basisOf(forecast)}</p>
    <${Figures} figures=${figures} />
  </section>`;
}

function Health() {
  const tick = useTick(HEALTH_MS);
  const { data, error } = useLoaded(() => request(`${STORE_API}/health`), [tick]);
  const waits = data?.lock_wait?.count ? data.lock_wait : {};
  const holder = data?.lock_holder;
  const figures = {
    "Load time": seconds(data?.load_seconds),
    "Write time": seconds(data?.write_seconds),
    "Lock wait, median": seconds(waits.p50),
    "Lock wait, p99": seconds(waits.p99),
    "Working now": workingCount(counts.value),
    "Working at the peak": Math.max(data?.peak_concurrency ?? 0, workingCount(counts.value)),
  };
  const lock = holder
    ? `${holder.who ?? "Another program"} has held the lock for ${seconds(holder.seconds)}.`
    : "The lock is free.";
  return html`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${error?.message ?? lock}</p>
    <${Figures} figures=${figures} />
  </section>`;
}

export function Insights() {
  const [agents, setAgents] = useState(DEFAULT_AGENTS);
  const { data: plan, error } = useLoaded(
    () => loadPlan(agents),
    [revision.value, agents, matches.value],
    REFRESH_MS,
  );
  return html`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${Charts} /></div>
      <div>
        ${error && html`<p class="tile form-error" role="alert">${error.message}</p>`}
        ${plan && html`<${Bottlenecks} bottlenecks=${plan.bottlenecks} /><${Forecast} plan=${plan} setAgents=${setAgents} />`}
        <${Costs} /><${Health} />
      </div>
    </div>
  </div>`;
}
