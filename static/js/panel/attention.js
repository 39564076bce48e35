// A store's inbox: everything that only a person can move, each with its remedy.
import { notificationsOn, toggleNotifications } from "../actions/desktop-notifications.js";
import { call } from "../api.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { useStatus } from "../model/status.js";
import { counts, editable, problemCount, problems, replaying } from "../model/store.js";
import { useTaskList } from "../model/task-list.js";
import { go, link } from "../model/url.js";
import { remedyOf } from "../problems.js";
import { needsAttention } from "../states.js";
import { Section, ShortList, Side, TaskLink, withAnchor } from "../ui/components.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import { troubleWith } from "./dependencies.js";
import { InboxRow, troubleIn, useSteadyOrder } from "./inbox-row.js";
import { Recap } from "./recap.js";
import { STUCK_CAUSES, remediesForProblem, remediesForStuck, remediesForTask } from "./remedies.js";
import { RequestPreview } from "./request.js";

/** @import { Problem, Task } from "../types.js" */
/** @import { InboxItem, Status } from "../model/status.js" */
/** @import { Wait } from "./detail.js" */
/** @import { Remedy } from "./remedies.js" */

/** @param {{ words?: string, remedies: Remedy[] }} props */
const Remedies = ({ words, remedies }) =>
  html`${words && html`<p class="plain-text">${withCode(words)}</p>`}
  ${
    editable.value &&
    remedies.length > 0 &&
    html`<div class="row wrap">
      ${remedies.map(({ label, run }) => html`<button key=${label} class="button" onClick=${withAnchor((anchor) => showingRefusals(anchor, () => run(anchor)))}>${label}</button>`)}
    </div>`
  }`;

/** @param {{ task: Task }} props The store says what its chain of waits ends in. */
function Stuck({ task }) {
  const { failed, aborted, abandoned } = counts.value;
  const explain = () => call("explain_task", { task_id: task.id });
  const { data } = useLoaded(explain, [task, failed, aborted, abandoned, problems.value]);
  const cause = data?.root_causes.find((/** @type {Wait} */ { kind }) =>
    STUCK_CAUSES.includes(kind),
  );
  return html`<${Remedies}
    words=${cause?.message ?? troubleWith(task)}
    remedies=${cause ? remediesForStuck(task, cause) : []}
  />`;
}

/** @param {{ task: Task, item?: InboxItem }} props The task is the feed's, which may be newer. */
function TaskItem({ task, item }) {
  const open = link({}, [task.id]);
  const body = task.request
    ? html`<${RequestPreview}
        task=${task}
        full=${item?.task}
        open=${open}
        mayDecide=${editable.value}
      />`
    : task.stuck
      ? html`<${Stuck} task=${task} />`
      : html`<${Remedies} words=${troubleIn(task)} remedies=${remediesForTask(task)} />`;
  return html`<${InboxRow} task=${task} item=${item} open=${open}>${body}<//>`;
}

/** @param {Problem} problem */
function problemItem(problem) {
  const { task_id, file, message, kind } = problem;
  const remedies = editable.value ? remediesForProblem(problem) : [];
  const heading =
    task_id && kind !== "damaged"
      ? html`<${TaskLink} id=${task_id} />`
      : html`<span class="task-link"
          ><${StateIcon} look="invalid" /><code class="clip">${file ?? "Store"}</code></span
        >`;
  return html`<li key=${message} class="attention-item">
    ${heading}
    <${Remedies}
      words=${remedies.length ? message : `${message}\n${remedyOf(problem)}`}
      remedies=${remedies}
    />
  </li>`;
}

/** @param {{ title: string, items: any[], each: (item: any) => unknown, first?: number }} props */
const Group = ({ title, items, each, first }) =>
  items.length > 0 &&
  html`<${Section} title=${title} count=${items.length}
    ><${ShortList} items=${items} each=${each} first=${first}
  /><//>`;

/** @param {{ needing: Task[], inbox?: Status["inbox"] }} props The feed says which, and the store in what order. */
function Tasks({ needing, inbox }) {
  const known = new Map(inbox?.items.map((item) => [item.task.id, item]));
  const live = new Map(needing.map((task) => [task.id, task]));
  // A new task waits for its place, unless the store is not going to give it one.
  const placesAll = inbox?.total === known.size;
  const ranked = [...new Set([...known.keys(), ...(placesAll ? [] : live.keys())])];
  const { order, container } = useSteadyOrder(ranked.filter((id) => live.has(id)));
  const isKnockOn = (/** @type {string} */ id) =>
    inbox && (known.has(id) ? known.get(id)?.knock_on : live.get(id)?.stuck);
  const each = (/** @type {string} */ id) =>
    html`<${TaskItem} key=${id} task=${live.get(id)} item=${known.get(id)} />`;
  const [causes, behind] = [order.filter((id) => !isKnockOn(id)), order.filter(isKnockOn)];
  return html`<div class="inbox" ...${container}>
    <${Group} title="Waiting for you" items=${causes} each=${each} first=${20} />
    <${Group} title="Stuck behind other tasks" items=${behind} each=${each} first=${3} />
  </div>`;
}

export function Attention() {
  const { items } = useTaskList(needsAttention);
  const { data, error } = useStatus();
  const status = replaying.value ? undefined : data;
  const unlisted = problemCount.value - problems.value.length;
  const notify = html`<label class="row faint"
    ><input
      type="checkbox"
      checked=${notificationsOn()}
      onClick=${(/** @type {Event} */ event) => (event.preventDefault(), setTimeout(toggleNotifications))}
    />Notify me</label
  >`;
  const content = html`${status && html`<${Recap} status=${status} />`}
    <${Group} title="Problems" items=${problems.value} each=${problemItem} />
    ${unlisted > 0 && html`<p class="faint">${withCode(`\`taskweb doctor\` lists ${unlisted} more.`)}</p>`}
    <${Tasks} needing=${items} inbox=${error ? undefined : status?.inbox} />
    ${
      !items.length &&
      !problems.value.length &&
      html`<div class="blank">
        <${StateIcon} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, permissions, reviews and whatever has gone wrong are listed here.</p>
      </div>`
    }`;
  return html`<${Side}
    label="Needs attention"
    heading=${html`<h2>Needs attention</h2>`}
    tools=${notify}
    close=${() => go({ side: null })}
  >
    ${data || error ? content : html`<div class="blank loading" role="status">Loading…</div>`}
  <//>`;
}
