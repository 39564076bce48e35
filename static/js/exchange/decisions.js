// What an import cannot tell by itself: which plan a file is, where its subjects are, what order it
// has, and what became of a row that left it.
import { ago, plural, taskRef } from "../format.js";
import { html } from "../html.js";
import { isolated } from "../text-direction.js";
import { ShortList } from "../ui/components.js";

/**
 * @typedef {{ id: string, name: string, place: string | null, present: number, time: number }} EarlierPlan
 * @typedef {{ task_id: string, subject: string, reported_before: boolean, suggestion: string | null }} LeftTask
 * @typedef {{ row: string, subject: string, line: number | null }} NewRow
 * @typedef {Record<string, string>} Fates By task id: KEEP, DROP, or MATCH and then a new row.
 */

export const NEW_PLAN = "new";
const KEEP = "keep";
const DROP = "drop";
const MATCH = "match:";
/** @type {Record<string, string[]>} Each order's label, and what it does. */
const ORDERS = {
  implied: ["As its tool works", "Tasks also wait for the steps before them."],
  stated: ["Only as stated", "A task waits only where the text says so."],
  heading: ["By heading", "Each section waits for the one above it."],
  line: ["By line", "Each task waits for the one above it."],
};

/**
 * Returns the arguments of an import that say which plan it is.
 * @param {string} plan
 */
export const planArguments = (plan) =>
  plan === NEW_PLAN ? { anew: true } : plan ? { same_as: plan } : {};

/** @param {Fates} fates */
export function fateArguments(fates) {
  const entries = Object.entries(fates);
  const matched = entries.filter(([, fate]) => fate.startsWith(MATCH));
  return {
    match: Object.fromEntries(matched.map(([id, fate]) => [id, fate.slice(MATCH.length)])),
    drop: entries.filter(([, fate]) => fate === DROP).map(([id]) => id),
  };
}

/** @param {{ plans: EarlierPlan[], chosen: string, choose: (plan: string) => void }} props */
export function WhichPlan({ plans, chosen, choose }) {
  /** @type {(id: string, label: string, detail: string) => unknown} */
  const option = (id, label, detail) =>
    html`<label>
      <input type="radio" name="plan" checked=${chosen === id} onChange=${() => choose(id)} />
      <span>${label} <span class="faint">${detail}</span></span>
    </label>`;
  return html`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${plans.map(({ id, name, place, present, time }) => {
      const when = time ? `, imported ${ago(time, Date.now())}` : "";
      return option(id, `A later version of ${place ?? name}`, plural(present, "task") + when);
    })}
    ${option(NEW_PLAN, "A new plan", "Leaves the tasks of other plans alone")}
  </fieldset>`;
}

/** @param {{ columns: string[], chosen: string, choose: (column: string) => void }} props */
export const WhichColumn = ({ columns, chosen, choose }) =>
  html`<fieldset class="exchange-question">
    <legend>Which column holds the subjects?</legend>
    <${Options}
      name="column"
      options=${columns.map((column) => [column, column])}
      chosen=${chosen}
      choose=${choose}
    />
  </fieldset>`;

/** @param {{ orders: string[], chosen?: string, choose: (order: string) => void }} props */
export const WhichOrder = ({ orders, chosen = "implied", choose }) =>
  html`<fieldset class="exchange-question">
    <legend>Order</legend>
    <${Options}
      name="order"
      options=${orders.map((order) => [order, ORDERS[order][0]])}
      chosen=${chosen}
      choose=${choose}
    />
    <p class="faint">${ORDERS[chosen][1]}</p>
  </fieldset>`;

/** @param {{ name: string, options: string[][], chosen: string, choose: (value: string) => void }} props */
const Options = ({ name, options, chosen, choose }) =>
  html`<div class="exchange-options">
    ${options.map(
      ([value, label]) =>
        html`<label
          ><input
            type="radio"
            name=${name}
            checked=${chosen === value}
            onChange=${() => choose(value)}
          />${label}</label
        >`,
    )}
  </div>`;

/** @param {{ left: LeftTask[], rows: NewRow[], fates: Fates, decide: (fates: Fates) => void }} props */
export function LeftTasks({ left, rows, fates, decide }) {
  const taken = new Set(Object.values(fates));
  const each = (/** @type {LeftTask} */ { task_id: id, subject, suggestion }) => {
    const free = rows.filter(({ row }) => fates[id] === MATCH + row || !taken.has(MATCH + row));
    free.sort((a, b) => +(b.row === suggestion) - +(a.row === suggestion));
    const change = (/** @type {{ currentTarget: HTMLSelectElement }} */ { currentTarget }) =>
      decide({ ...fates, [id]: currentTarget.value });
    return html`<li key=${id}>
      <label class="field">
        <span><span class="id">${taskRef(id)}</span> <bdi>${subject}</bdi></span>
        <select value=${fates[id] ?? KEEP} onChange=${change}>
          <option value=${KEEP}>Keep it</option>
          <option value=${DROP}>Drop it</option>
          ${free.map(({ row, subject }) => html`<option key=${row} value=${MATCH + row}>It is now “${isolated(subject)}”</option>`)}
        </select>
        ${!fates[id] && free[0]?.row === suggestion && html`<span class="faint">It may have become “${isolated(free[0].subject)}”.</span>`}
      </label>
    </li>`;
  };
  const freshFirst = [...left].sort((a, b) => +a.reported_before - +b.reported_before);
  return html`<fieldset class="exchange-question">
    <legend>No longer in the file</legend>
    <p class="faint">
      ${rows.length > 0 && "A reworded task keeps its notes, its links and its progress if you match it to its new line. "}
      Dropping a task deletes it.
    </p>
    <${ShortList} items=${freshFirst} each=${each} first=${4} />
  </fieldset>`;
}
