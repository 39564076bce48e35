// What an import would do: its counts, its remarks, and the tasks that it changes and adds.
import { number, taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { ShortList, StateLabel } from "../ui/components.js";

/** @import { Task } from "../types.js" */
/** @import { EarlierPlan, LeftTask, NewRow } from "./decisions.js" */

/**
 * @typedef {{ about: string, outcome: string, row: string, reason: string, line?: number }} Remark
 * @typedef {Record<string, number>} Tally
 * @typedef {{ task_id: string, subject: string, changes: string[] }} Update
 * @typedef {{ format_title: string, rows: Tally, edges: Tally, parents: Tally, remarks: Remark[],
 *   preview: Task[], archived?: number, inherited?: object,
 *   left_behind?: string, plan?: string, similar?: EarlierPlan[], undecided?: boolean,
 *   left?: LeftTask[], new_rows?: NewRow[], dropped?: string[], connected?: string[],
 *   subjects?: Record<string, string>, updates?: Update[], order?: string, orders?: string[] }} Report
 */

const OUTCOMES = {
  conflict: "In conflict",
  skipped: "Skipped",
  reinterpreted: "Reinterpreted",
};
const BLOCKERS_NAMED = 2;

/** @param {{ name: string, tally: Tally }} props */
function Count({ name, tally: { total, ...outcomes } }) {
  const parts = Object.entries(outcomes)
    .filter(([, count]) => count)
    .map(([word, count]) => `${number(count)} ${word === "conflicts" ? "in conflict" : word}`);
  return html`<div>
    <dt>${name}</dt>
    <dd>
      <b>${number(total)}</b
      ><span class="faint"
        >${parts.map((part, n) => html`<span>${n < parts.length - 1 ? `${part},` : part}</span>${" "}`)}</span
      >
    </dd>
  </div>`;
}

/** @param {{ outcome: string, title: string, remarks: Remark[] }} props */
function Remarks({ outcome, title, remarks }) {
  const found = remarks.filter((remark) => remark.outcome === outcome);
  const each = (/** @type {Remark} */ { row, line, reason }) =>
    html`<li><b>${row}</b>${`${line ? ` (line ${line})` : ""}: ${reason}`}</li>`;
  if (!found.length) return null;
  return html`<details open=${outcome === "conflict"}>
    <summary>${`${title}: ${number(found.length)}`}</summary>
    <${ShortList} items=${found} each=${each} />
  </details>`;
}

/** @param {{ kind: "stated" | "implied", subjects: string[] }} props */
function Blockers({ kind, subjects }) {
  const more = subjects.length - BLOCKERS_NAMED;
  if (!subjects.length) return null;
  return html`<span class="exchange-edge" data-kind=${kind} title=${subjects.join("\n")}>
    <span>${kind === "stated" ? "Waits for" : "Comes after"}</span>
    ${subjects.slice(0, BLOCKERS_NAMED).map((subject) => html`<q class="clip" dir="auto">${withCode(subject)}</q>`)}
    ${more > 0 && html`<span>and ${number(more)} more</span>`}
  </span>`;
}

/** @param {{ task: Task, subjects: Record<string, string> }} props */
function NewTask({ task, subjects }) {
  const implied = task.implied_blockers ?? [];
  const stated = task.blocked_by.filter((id) => !implied.includes(id));
  const named = (/** @type {string[]} */ ids) => ids.map((id) => subjects[id] ?? taskRef(id));
  return html`<li class="exchange-task">
    <${StateLabel} task=${task} /><span class="clip" dir="auto">${withCode(task.subject)}</span>
    <${Blockers} kind="stated" subjects=${named(stated)} />
    <${Blockers} kind="implied" subjects=${named(implied)} />
  </li>`;
}

/** @param {Update} update */
const updatedTask = ({ task_id: id, subject, changes }) =>
  html`<li class="exchange-update">
    <div class="row">
      <span class="id">${taskRef(id)}</span
      ><span class="clip" dir="auto">${withCode(subject)}</span>
    </div>
    <ul>
      ${changes.map((change) => html`<li>${change}</li>`)}
    </ul>
  </li>`;

/**
 * A report lists only the first tasks of a large plan.
 * @template T
 * @param {{ title: string, total: number, items: T[], each: (item: T) => unknown }} props
 */
function Tasks({ title, total, items, each }) {
  if (!items.length) return null;
  const part =
    total > items.length &&
    html`<span class="faint">, the first ${items.length} of ${number(total)}</span>`;
  return html`<h3>${title}${part}</h3>
    <${ShortList} items=${items} each=${each} />`;
}

/** @param {{ report: Report }} props */
export function Preview({ report }) {
  const { rows, edges, parents, remarks, preview, inherited, left_behind } = report;
  const { updates = [], connected = [], subjects = {} } = report;
  const added = preview.filter(({ id }) => !updates.some((update) => update.task_id === id));
  const newTask = (/** @type {Task} */ task) =>
    html`<${NewTask} task=${task} subjects=${subjects} />`;
  return html`<dl class="exchange-counts">
      <${Count} name="Rows" tally=${rows} />
      <${Count} name="Edges" tally=${edges} />
      <${Count} name="Parents" tally=${parents} />
    </dl>
    <div class="exchange-details">
      ${inherited && html`<p>Its history, recovery points and run logs come with it.</p>`}
      ${left_behind && html`<p>${`The history stays behind. ${left_behind}`}</p>`}
      ${Object.entries(OUTCOMES).map(
        ([outcome, title]) =>
          html`<${Remarks} outcome=${outcome} title=${title} remarks=${remarks} />`,
      )}
      <${Tasks}
        title="Updated"
        total=${rows.updated + connected.length}
        items=${updates}
        each=${updatedTask}
      />
      <${Tasks} title="New" total=${rows.added} items=${added} each=${newTask} />
    </div>`;
}
