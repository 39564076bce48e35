import { useCallback, useState } from "../../vendor/vendor.js";
import { ACTIONS, performSteps } from "../actions/actions.js";
import { unsuited } from "../actions/refusals.js";
import { selectedTasks } from "../actions/task-commands.js";
import { boot } from "../api.js";
import { number, taskRef } from "../format.js";
import { PRECONDITIONS } from "../generated-tables.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { allows } from "../model/core-rules.js";
import { matches } from "../model/filter.js";
import { editable } from "../model/store.js";
import { useTaskList } from "../model/task-list.js";
import { select, selection } from "../model/url.js";
import { troubleWith } from "../panel/dependencies.js";
import {
  DEFAULT_PRIORITY,
  STATES,
  TROUBLE_STATES,
  countWord,
  countedAs,
  inGroup,
  lookOf,
} from "../states.js";
import { Person, StateLabel } from "../ui/components.js";
import { Doing } from "../ui/doing.js";
import { refuse } from "../ui/notices.js";
import { selectByClick, selectByKey, useSelected, useVirtualRows } from "./virtual-rows.js";

/** @import { Order } from "../model/task-list.js" */
/** @import { Look } from "../states.js" */
/** @import { Task } from "../types.js" */

/**
 * @typedef {object} Lane
 * @property {Look[]} states The first names the column.
 * @property {(task: Task) => keyof typeof ACTIONS | undefined} arrive What dropping the task here means.
 */

const CARD_PITCH = 96;

/** @param {Task} task Whether it then is ready or blocked follows from its edges. */
function reopen(task) {
  const ways = /** @type {const} */ (["release", "reopen", "retry", "resume"]);
  return ways.find((way) => allows(task, way, boot.user));
}

/** @type {Lane[]} */
const LANES = [
  { states: ["blocked"], arrive: reopen },
  { states: ["held"], arrive: () => "hold" },
  { states: ["ready"], arrive: reopen },
  { states: ["in_progress"], arrive: () => "claim" },
  {
    states: ["failed", ...TROUBLE_STATES.filter((state) => state !== "failed")],
    arrive: () => "fail",
  },
  { states: inGroup("finished"), arrive: () => "complete" },
];

/** @type {Order} */
const urgentFirst = (a, b) => +!a.stuck - +!b.stuck || a.priority - b.priority;
/** @type {Order} */
const latestFirst = (a, b) => (b.completed_at ?? 0) - (a.completed_at ?? 0);

/** @type {Task[]} */
let dragged = [];

/**
 * Says why a task cannot go to a column, where that is known before the store is asked.
 * @param {Lane} lane
 * @param {Task} task
 */
function objection(lane, task) {
  const name = lane.arrive(task);
  if (!name)
    return troubleWith(task) ?? `To block ${taskRef(task.id)}, make it wait for another task.`;
  // Nobody should type a reason for a move that is sure to be refused.
  const refused = "asks" in ACTIONS[name] && !PRECONDITIONS[name].states.includes(task.state);
  return refused ? unsuited(ACTIONS[name].label, task) : undefined;
}

/**
 * @param {Lane} lane
 * @param {Element} column
 */
function dropOn(lane, column) {
  const moving = dragged.filter((task) => !lane.states.includes(task.state));
  const heading = /** @type {Element} */ (column.firstElementChild);
  dragged = [];
  const refusal = moving.map((task) => objection(lane, task)).find(Boolean);
  if (refusal) return refuse(refusal, heading.getBoundingClientRect());
  const steps = moving.flatMap((task) => {
    const name = lane.arrive(task);
    return name ? { action: ACTIONS[name], id: task.id } : [];
  });
  if (steps.length) performSteps(steps, heading);
}

/** @param {KeyboardEvent} event Left and right go to the nearest column that has a card. */
function changeColumn(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const columns = /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll(".cards[role=listbox]"),
  ]);
  const next = columns[columns.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
  const top = next?.getBoundingClientRect().top;
  const card = [...(next?.querySelectorAll(".card") ?? [])].find(
    (one) => one.getBoundingClientRect().top >= top,
  );
  next?.focus();
  if (card) select([/** @type {HTMLElement} */ (card).dataset.id ?? ""], true);
}

/** @param {{ task: Task, lane: Lane, index: number, total: number, selected: boolean, onClick: Function }} props */
function Card({ task, lane, index, total, selected, onClick }) {
  const start = (/** @type {DragEvent} */ event) => {
    dragged = selected ? selectedTasks() : [task];
    event.dataTransfer?.setData("text/plain", `${taskRef(task.id)} ${task.subject}`);
  };
  const look = lookOf(task);
  return html`<div
    id=${`row-${task.id}`}
    class="card"
    role="option"
    aria-selected=${selected}
    aria-posinset=${index + 1}
    aria-setsize=${total}
    data-id=${task.id}
    data-state=${task.state}
    data-look=${look}
    draggable=${editable.value}
    style=${{ top: `${index * CARD_PITCH}px` }}
    onClick=${onClick}
    onDragStart=${start}
    onDragEnd=${() => (dragged = [])}
  >
    <p dir="auto" title=${task.subject}>${withCode(task.subject)}</p>
    <div class="row">
      <span class="id">${taskRef(task.id)}</span>
      ${task.priority !== DEFAULT_PRIORITY && html`<span class="priority" data-priority=${task.priority}>P${task.priority}</span>`}
      <span class="spacer"></span>
      ${
        look !== lane.states[0]
          ? html`<${StateLabel} task=${task} />`
          : task.owner
            ? html`<${Person} name=${task.owner} />`
            : task.labels?.length
              ? html`<span class="tag clip">${task.labels[0]}</span>`
              : null
      }
    </div>
    <${Doing} task=${task} />
  </div>`;
}

/** @param {{ state: Look, tasks: Task[] }} props Tasks that the header counts apart are named. */
function Tally({ state, tasks }) {
  const counts = new Map([[state, 0]]);
  for (const look of tasks.map(countedAs)) counts.set(look, (counts.get(look) ?? 0) + 1);
  const words = Array.from(counts, ([look, count]) =>
    look === state ? number(count) : `${number(count)} ${countWord(look, count)}`,
  ).join(" + ");
  return html`<span class="faint clip" title=${words}>${words}</span>`;
}

/** @param {{ lane: Lane }} props */
function Column({ lane }) {
  const [[state], filter] = [lane.states, matches.value];
  const keep = useCallback(
    (/** @type {Task} */ task) => lane.states.includes(task.state) && (!filter || filter(task)),
    [filter],
  );
  const list = useTaskList(keep, state === "completed" ? latestFirst : urgentFirst);
  const { rows, scroller, size } = useVirtualRows(list, CARD_PITCH);
  const [over, setOver] = useState(false);
  const selected = useSelected();
  const total = list.items.length;
  const onDragOver = (/** @type {DragEvent} */ event) => {
    if (dragged.every((task) => lane.states.includes(task.state))) return;
    event.preventDefault();
    setOver(true);
  };
  const onDrop = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    setOver(false);
    dropOn(lane, /** @type {Element} */ (event.currentTarget));
  };
  const holdsFocus = selection.value.length ? list.indexOf(selection.value.at(-1)) >= 0 : total > 0;
  const listbox = {
    role: "listbox",
    "aria-label": STATES[state].word,
    "aria-multiselectable": true,
    tabindex: 0,
    "data-keyboard": holdsFocus ? "" : null,
  };
  return html`<section
    class="column"
    data-column=${state}
    data-over=${over}
    onDragEnter=${onDragOver}
    onDragOver=${onDragOver}
    onDragLeave=${() => setOver(false)}
    onDrop=${onDrop}
  >
    <h2 class="row">
      <${StateIcon} look=${state} />${STATES[state].word}<${Tally}
        state=${state}
        tasks=${list.items}
      />
    </h2>
    <div
      class="cards"
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => selectByKey(event, list)}
      ...${scroller}
      ...${total ? listbox : { tabindex: -1 }}
    >
      <div class="rows" style=${size}>
        ${rows.map(({ task, index }) => html`<${Card} key=${task.id} task=${task} lane=${lane} index=${index} total=${total} selected=${selected.has(task.id)} onClick=${(/** @type {MouseEvent} */ event) => selectByClick(event, list, index)} />`)}
      </div>
      ${!total && html`<p class="faint">No tasks</p>`}
    </div>
  </section>`;
}

export function Board() {
  return html`<div class="view board" onKeyDown=${changeColumn}>
    ${LANES.map((lane) => html`<${Column} lane=${lane} />`)}
  </div>`;
}
