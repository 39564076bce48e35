import { actionsFor, naming, perform } from "../actions/actions.js";
import { selectedTasks, taskCommands } from "../actions/task-commands.js";
import { editTask } from "../actions/task-form.js";
import { asChoices } from "../commands.js";
import { taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { Icon } from "../icons.js";
import { editable, liveTask, replaying } from "../model/store.js";
import { select, selection, side } from "../model/url.js";
import { ShortList, Side, StateLabel, TaskLink, withAnchor } from "../ui/components.js";
import { pick } from "../ui/picker.js";
import { useDetail } from "./detail.js";
import { SECTIONS } from "./sections.js";

/** @import { Task } from "../types.js" */
/** @typedef {{ currentTarget: Element }} Click */

const IN_MENU_ONLY = ["Abandon", "Delete"];
/** A review's own form has these actions. */
const IN_REVIEW = ["Approve", "Send back"];

const close = () => select([]);

/** @param {{ chosen: Task[] }} props */
function Actions({ chosen }) {
  const many = chosen.length > 1;
  const hidden =
    chosen[0]?.request?.kind === "review" ? [...IN_MENU_ONLY, ...IN_REVIEW] : IN_MENU_ONLY;
  const offers = editable.value
    ? actionsFor(chosen).filter(({ action }) => many || !hidden.includes(action.label))
    : [];
  return html`<div class="side-actions row wrap">
    ${offers.map(
      ({ action, ids }) =>
        html`<button
          key=${action.label}
          class="button"
          title=${action.key && `${action.label} (${action.key})`}
          onClick=${withAnchor((anchor) => perform(action, ids, anchor))}
        >
          ${action.label}${many && html` <span class="faint">${ids.length}</span>`}
        </button>`,
    )}
  </div>`;
}

function MoreButton() {
  const open = (/** @type {Click} */ { currentTarget: anchor }) =>
    pick({ title: "Task actions", anchor, choices: () => asChoices(taskCommands(), { anchor }) });
  return html`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${open}
  >
    <${Icon} name="more" />
  </button>`;
}

/** @param {{ task: Task }} props */
function OneTask({ task }) {
  const stored = !task.gone && task.state !== "invalid";
  const { data, error } = useDetail(task.id, stored);
  const edit = () => editTask(task.id);
  const back =
    side.value === "attention" &&
    html`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${close}>
      <${Icon} name="left" />
    </button>`;
  return html`<${Side}
    label="Task"
    heading=${html`${back}<span class="id">${taskRef(task.id)}</span><${StateLabel} task=${task} />`}
    tools=${html`${editable.value && stored && html`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${edit}><${Icon} name="edit" /></button>`}<${MoreButton} />`}
    close=${close}
  >
    <h2 class="side-title">${withCode(task.subject)}</h2>
    <${Actions} chosen=${[task]} />
    ${error && !data && html`<p class="form-error" role="alert">${error.message}</p>`}
    ${SECTIONS.map((Part) => html`<${Part} task=${task} detail=${stored ? data : undefined} />`)}
  <//>`;
}

const ManyTasks = () =>
  html`<${Side}
    label="Selection"
    heading=${html`<h2>${naming(selection.value)} selected</h2>`}
    tools=${html`<${MoreButton} />`}
    close=${close}
  >
    <${Actions} chosen=${selectedTasks()} />
    <${ShortList}
      first=${20}
      items=${selection.value}
      each=${(/** @type {string} */ id) => html`<li key=${id}><${TaskLink} id=${id} /></li>`}
    />
  <//>`;

/** @param {{ id: string }} props */
const NoTask = ({ id }) =>
  html`<${Side} label="Task" heading=${html`<span class="id">${taskRef(id)}</span>`} close=${close}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${replaying.value ? "It did not exist at this moment." : "It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;

export function Panel() {
  const [id, ...others] = selection.value;
  if (others.length) return html`<${ManyTasks} />`;
  const task = liveTask(id);
  return task ? html`<${OneTask} key=${id} task=${task} />` : html`<${NoTask} id=${id} />`;
}
