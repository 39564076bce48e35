// A runner's attempts at a task, with the conversation and the log of the one that is open.
import { useMemo, useState } from "../../vendor/vendor.js";
import { change } from "../actions/undo.js";
import { call } from "../api.js";
import { dollars, duration, plural, taskRef } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { jobs } from "../model/runners.js";
import { editable } from "../model/store.js";
import { Section, Time } from "../ui/components.js";
import { JobLine } from "../ui/doing.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import { AttemptOutput, MessageForm } from "./conversation.js";
import { Changes } from "./diff.js";

/** @import { Job, Usage } from "../model/runners.js" */
/** @import { Task } from "../types.js" */

/**
 * @typedef {object} AttemptFields
 * @property {number} number
 * @property {string} agent
 * @property {number} started_at
 * @property {number} [ended_at]
 * @property {keyof typeof OUTCOMES} outcome
 * @property {string} [gist] Why it ended, in a line or two.
 * @typedef {AttemptFields & Usage} Attempt
 */

const OUTCOMES = /** @type {const} */ ({
  running: ["Running", "in_progress"],
  completed: ["Completed", "completed"],
  failed: ["Failed", "failed"],
  aborted: ["Aborted", "aborted"],
  waiting: ["Left for a person", "held"],
  lost: ["Lost", "abandoned"],
});

/** @param {Usage} usage A plain command has none, so nothing is said of its cost. */
function describeUsage({ agent_name, tokens, cost_usd }) {
  if (!agent_name && tokens === undefined && cost_usd === undefined) return "";
  const cost = cost_usd === undefined ? "cost unknown" : dollars(cost_usd);
  const parts = [agent_name, tokens !== undefined && plural(tokens, "token"), cost];
  return parts.filter(Boolean).join(" · ");
}

/** @param {{ id: string, attempt: Attempt, job?: Job, open: boolean, toggle: () => void }} props */
function Row({ id, attempt, job, open, toggle }) {
  const { number, started_at, ended_at, gist } = attempt;
  const [word, look] = OUTCOMES[attempt.outcome];
  const running = attempt.outcome === "running";
  const usage = describeUsage({ ...attempt, ...job });
  return html`<li class=${running ? "run is-running" : "run"}>
    <button class="run-title" aria-expanded=${open} title=${attempt.agent} onClick=${toggle}>
      <${StateIcon} look=${look} /><b>Attempt ${number}</b>
      <span class="clip">${word}${ended_at && ` after ${duration(ended_at - started_at)}`}</span>
      <span class="spacer"></span><${Time} time=${started_at} />
    </button>
    ${usage && html`<p class="run-reason run-usage">${usage}</p>`}
    ${gist && html`<p class="run-reason plain-text">${gist}</p>`}
    ${open && html`<${AttemptOutput} id=${id} number=${number} running=${running} />`}
    ${running && job && html`<${JobLine} job=${job} />`}
  </li>`;
}

/** @param {{ task: Task, detail?: object }} props There is no detail for a task in the past. */
export function Runs({ task, detail }) {
  const [present, job] = [Boolean(detail), jobs.value.get(task.id)];
  // A runner that has gone silent changes no task, but its job leaves the list.
  const { data } = useLoaded(
    async () => (present ? call("list_attempts", { task_id: task.id }) : undefined),
    [task.version, task.stale, present, job?.attempt],
  );
  const [chosen, choose] = useState(/** @type {number | undefined} */ (undefined));
  // Each report from a runner draws this section again, and a diff can be large.
  const changes = useMemo(() => html`<${Changes} task=${task} />`, [task]);
  /** @type {Attempt[]} */
  const attempts = data?.attempts.toReversed() ?? [];
  const [latest, ...earlier] = attempts;
  if (!latest) return null;
  const opened = chosen ?? latest.number;
  const stop = (/** @type {{ currentTarget: Element }} */ event) =>
    showingRefusals(event.currentTarget, () =>
      change(
        `Stopped ${taskRef(task.id)}`,
        "stop_run",
        { task_id: task.id, attempt: latest.number, force: true },
        { final: true },
      ),
    );
  const holds = task.status === "in_progress" && task.started_at === latest.started_at;
  const row = (/** @type {Attempt} */ attempt) =>
    html`<${Row}
      key=${attempt.number}
      id=${task.id}
      attempt=${attempt}
      job=${job?.attempt === attempt.number ? job : undefined}
      open=${attempt.number === opened}
      toggle=${() => choose(attempt.number === opened ? 0 : attempt.number)}
    />`;
  return html`<${Section}
      title="Attempts"
      count=${attempts.length}
      tool=${editable.value && holds && html`<button class="button" onClick=${stop}>Stop</button>`}
    >
      <ul>
        ${row(latest)}
        ${editable.value && html`<li class="run"><${MessageForm} id=${task.id} job=${holds ? job : undefined} /></li>`}
        ${earlier.map(row)}
      </ul> <//
    >${changes}`;
}
