// The panel's sections about a task's place in the graph.
import { addBlocker, addDependant } from "../actions/task-commands.js";
import { rewire } from "../actions/undo.js";
import { capital, plural, taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { editable, liveTask } from "../model/store.js";
import { isFinished, lookOf } from "../states.js";
import { Section, ShortList, TaskLink } from "../ui/components.js";
import { showingRefusals } from "../ui/notices.js";
import { LoadWhole } from "./detail.js";

/** @import { Wait } from "./detail.js" */
/** @import { Props } from "./sections.js" */
/** @import { Task } from "../types.js" */
/** @typedef {{ currentTarget: Element }} Click */

/** @param {string} id */
const finished = (id) => {
  const task = liveTask(id);
  return Boolean(task && isFinished(task));
};

/** @param {string} message It starts by naming the task, which the link above it already does. */
const withoutName = (message) =>
  capital(message.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s, ""));

/** @param {Task} task */
export function troubleWith(task) {
  if (task.state === "invalid") return task.damage ?? "Its file cannot be read.";
  if (task.gone) return "Another program removed this task's file after it was completed.";
  if (task.stale)
    return `${task.owner ?? "Its owner"} has gone silent. Release it, so that another agent can take it.`;
  if (task.state === "failed" || task.state === "aborted")
    return task.reason ?? "No reason was given.";
  if (task.state === "abandoned") return task.reason;
  if (task.why || task.state !== "blocked") return task.why;
  const { length } = task.waiting_on;
  return `It waits for ${length > 4 ? plural(length, "task") : task.waiting_on.map((id) => taskRef(id)).join(", ")}.`;
}

/** @param {Props} props */
export function Why({ task, detail }) {
  const sentence = troubleWith(task);
  if (!sentence || task.request) return null;
  const reason = detail?.task.reason;
  const causes = (detail?.explanation?.root_causes ?? []).filter(
    ({ task_id }) => task_id !== task.id,
  );
  const each = (/** @type {Wait} */ { task_id, message }) =>
    html`<li class="cause">
      ${task_id && html`<${TaskLink} id=${task_id} />`}
      <p class="faint">${withoutName(message)}</p>
    </li>`;
  return html`<section class="callout" aria-label="Why it waits" data-look=${lookOf(task)}>
    <p class="plain-text">${sentence}</p>
    ${
      reason &&
      reason !== task.reason &&
      html`<details class="whole-reason">
        <summary>Show all of it</summary>
        <pre class="run-log" tabindex="0">${reason}</pre>
      </details>`
    }
    ${
      causes.length > 0 &&
      html`<h3>${causes.length > 1 ? "Root causes" : "Root cause"}</h3>
        <${ShortList} first=${3} items=${causes} each=${each} />
        <${LoadWhole} detail=${detail} part="root_causes" label="Load the rest" />`
    }
  </section>`;
}

/**
 * Unfinished tasks come first.
 * @param {{ ids: string[], remove?: (id: string) => unknown, origin?: (id: string) => unknown }} props
 */
function Tasks({ ids, remove, origin }) {
  const each = (/** @type {string} */ id) =>
    html`<li key=${id} class="row">
      <${TaskLink} id=${id} />${origin?.(id)}
      ${
        remove &&
        editable.value &&
        html`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${taskRef(id)}`}
          title="Remove this edge"
          onClick=${(/** @type {Click} */ event) => showingRefusals(event.currentTarget, () => remove(id))}
        >
          <${Icon} name="close" />
        </button>`
      }
    </li>`;
  const ordered = [...ids.filter((id) => !finished(id)), ...ids.filter(finished)];
  return html`<${ShortList} items=${ordered} each=${each} />`;
}

/** @param {{ task: Task, title: string, ids: string[], addLabel: string, add: typeof addBlocker, remove: (id: string) => unknown, origin?: (id: string) => unknown, children?: unknown }} props */
function Edges({ task, title, ids, addLabel, add, remove, origin, children }) {
  const open = editable.value && !task.gone && task.state !== "invalid";
  if (!ids.length && !open) return null;
  const tool =
    open &&
    html`<button
      class="button quiet square"
      aria-label=${addLabel}
      title=${addLabel}
      onClick=${(/** @type {Click} */ event) => add(task, event.currentTarget)}
    >
      <${Icon} name="plus" />
    </button>`;
  return html`<${Section} title=${title} count=${ids.length} tool=${tool}
    ><${Tasks} ids=${ids} remove=${remove} origin=${origin} />${children}<//
  >`;
}

/** @param {Props} props */
export function Blockers({ task, detail }) {
  const origins = new Map(Object.entries(detail?.task.source?.edges ?? {}));
  const implied = new Set(task.implied_blockers);
  const origin = (/** @type {string} */ id) => {
    const { line, rule } = origins.get(id) ?? {};
    const words = implied.has(id) ? "implied" : line && `line ${line}`;
    return words && html`<span class="edge-origin faint" title=${rule}>${words}</span>`;
  };
  const rules = new Set([...origins.values()].flatMap(({ rule }) => rule ?? []));
  return html`<${Edges}
    task=${task}
    title="Waits for"
    ids=${task.blocked_by}
    addLabel="Wait for another task"
    add=${addBlocker}
    remove=${(/** @type {string} */ id) => rewire(task.id, id, false)}
    origin=${origin}
    >${[...rules].map((rule) => html`<p class="edge-rule faint">Implied: ${rule}</p>`)}<//
  >`;
}

/** @param {Props} props */
export const Dependants = ({ task }) =>
  html`<${Edges}
    task=${task}
    title="Blocks"
    ids=${task.blocks}
    addLabel="Block another task"
    add=${addDependant}
    remove=${(/** @type {string} */ id) => rewire(id, task.id, false)}
  />`;

/** @param {Props} props */
export function Frees({ task, detail }) {
  const { frees = [], downstream = [] } = detail?.explanation ?? {};
  const behind = downstream.filter((id) => !finished(id)).length;
  if (isFinished(task) || !behind) return null;
  return html`<${Section} title="Finishing it frees" count=${frees.length}>
    <${Tasks} ids=${frees} />
    <p class="faint">
      ${frees.length ? "" : "Nothing at once. "}It holds up ${plural(behind, "task")} in all.
    </p>
  <//>`;
}

/** @param {Props} props */
export function Subtasks({ detail }) {
  const ids = detail?.task.children ?? [];
  const tool = html`<span class="faint">${ids.filter(finished).length} finished</span>`;
  return (
    ids.length > 0 &&
    html`<${Section} title="Subtasks" count=${ids.length} tool=${tool}><${Tasks} ids=${ids} /><//>`
  );
}
