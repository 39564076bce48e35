import { useMemo } from "../../vendor/vendor.js";
import { taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { Icon } from "../icons.js";
import { matches } from "../model/filter.js";
import { byId, useTaskList } from "../model/task-list.js";
import { go, parameter } from "../model/url.js";
import { LOOKS, lookOf } from "../states.js";
import { Person, StateLabel, Time } from "../ui/components.js";
import {
  NoMatch,
  selectByClick,
  selectByKey,
  toggleSelected,
  useSelected,
  useVirtualRows,
} from "./virtual-rows.js";

/** @import { Order } from "../model/task-list.js" */
/** @import { Task } from "../types.js" */

const ROW_HEIGHT = 36;

/**
 * It is made on first use, since that takes as long as a frame.
 * @type {Intl.Collator | undefined}
 */
let collator;
const sort = parameter("sort");
const everything = () => true;
const hasPhase = (/** @type {Task} */ task) => Boolean(task.phase);

/** @type {(text: (task: Task) => string | null | undefined) => Order} Blanks go last. */
const byText = (text) => (a, b) =>
  +!text(a) - +!text(b) ||
  (collator ??= new Intl.Collator([], { numeric: true })).compare(text(a) ?? "", text(b) ?? "");
/** @type {(amount: (task: Task) => number) => Order} */
const byAmount = (amount) => (a, b) => amount(a) - amount(b);
const byState = byAmount((task) => LOOKS.indexOf(lookOf(task)));

/** @param {{ labels: string[] }} props A second label is shown only where both fit whole. */
function Labels({ labels }) {
  const shown = labels.slice(0, labels.slice(0, 2).join("").length > 18 ? 1 : 2);
  const more = labels.length - shown.length;
  return html`${shown.map((label) => html`<span class="tag clip">${label}</span>`)}
  ${more > 0 && html`<span class="id" title=${labels.join(", ")}>+${more}</span>`}`;
}

/** @type {Record<string, { title: string, order: Order, cell: (task: Task) => unknown }>} */
const COLUMNS = {
  id: {
    title: "ID",
    order: byId,
    cell: (task) => html`<span class="id clip">${taskRef(task.id)}</span>`,
  },
  subject: {
    title: "Subject",
    order: byText((task) => task.subject),
    cell: (task) =>
      html`<span class="clip" dir="auto" title=${task.subject}>${withCode(task.subject)}</span>`,
  },
  state: {
    title: "State",
    order: (a, b) => byState(a, b) || a.priority - b.priority,
    cell: (task) => html`<${StateLabel} task=${task} />`,
  },
  owner: {
    title: "Owner",
    order: byText((task) => task.owner),
    cell: (task) => task.owner && html`<${Person} name=${task.owner} />`,
  },
  priority: {
    title: "Priority",
    order: byAmount((task) => task.priority),
    cell: (task) =>
      html`<span class="priority" data-priority=${task.priority}>P${task.priority}</span>`,
  },
  labels: {
    title: "Labels",
    order: byText((task) => task.labels?.[0]),
    cell: ({ labels = [] }) => html`<${Labels} labels=${labels} />`,
  },
  phase: {
    title: "Phase",
    order: byText((task) => task.phase),
    cell: (task) => html`<span class="clip" dir="auto">${task.phase}</span>`,
  },
  waits: {
    title: "Waits for",
    order: byAmount((task) => -task.waiting_on.length),
    cell: (task) => task.waiting_on.length || "",
  },
  blocks: {
    title: "Blocks",
    order: byAmount((task) => -task.blocks.length),
    cell: (task) => task.blocks.length || "",
  },
  updated: {
    title: "Updated",
    order: byAmount((task) => -(task.updated_at ?? 0)),
    cell: (task) => (task.updated_at ? html`<${Time} time=${task.updated_at} />` : ""),
  },
};

/** @param {{ by: string, reversed: boolean }} props */
const Head = ({ by, reversed }) =>
  html`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(COLUMNS).map(
      ([name, { title }]) =>
        html`<div
          role="columnheader"
          data-column=${name}
          aria-sort=${name === by ? (reversed ? "descending" : "ascending") : null}
        >
          <button onClick=${() => go({ sort: name === by && !reversed ? `-${name}` : name })}>
            ${title}${name === by && html`<${Icon} name=${reversed ? "up" : "down"} />`}
          </button>
        </div>`,
    )}
  </div>`;

/** @param {{ task: Task, index: number, selected: boolean, onClick: Function }} props */
function Row({ task, index, selected, onClick }) {
  const tick = (/** @type {Event} */ event) => {
    event.stopPropagation();
    toggleSelected(task.id);
  };
  return html`<div
    id=${`row-${task.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${index + 2}
    aria-selected=${selected}
    data-id=${task.id}
    data-state=${task.state}
    style=${{ top: `${index * ROW_HEIGHT}px` }}
    onClick=${onClick}
  >
    <div role="gridcell" data-column="tick" onClick=${tick}>
      <span class="tick" data-checked=${selected}><${Icon} name="check" /></span>
    </div>
    ${Object.entries(COLUMNS).map(([name, { cell }]) => html`<div role="gridcell" data-column=${name}>${cell(task)}</div>`)}
  </div>`;
}

export function Table() {
  const named = sort.value?.replace(/^-/, "") ?? "";
  const [by, reversed] = Object.hasOwn(COLUMNS, named)
    ? [named, named !== sort.value]
    : ["state", false];
  const { order } = COLUMNS[by];
  const directed = useMemo(
    () => (reversed ? /** @type {Order} */ ((a, b) => order(b, a)) : order),
    [order, reversed],
  );
  const list = useTaskList(matches.value ?? everything, directed);
  const { rows, scroller, size } = useVirtualRows(list, ROW_HEIGHT, ROW_HEIGHT);
  const selected = useSelected();
  const phased = useTaskList(hasPhase).items.length > 0;
  return html`<div class="view">
    <div
      class="table"
      role="grid"
      data-phased=${phased}
      aria-label="Tasks"
      aria-multiselectable="true"
      aria-rowcount=${list.items.length + 1}
      tabindex="0"
      data-keyboard
      hidden=${!list.items.length}
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => selectByKey(event, list)}
      ...${scroller}
    >
      <${Head} by=${by} reversed=${reversed} />
      <div class="rows" role="rowgroup" style=${size}>
        ${rows.map(({ task, index }) => html`<${Row} key=${task.id} task=${task} index=${index} selected=${selected.has(task.id)} onClick=${(/** @type {MouseEvent} */ event) => selectByClick(event, list, index)} />`)}
      </div>
    </div>
    ${!list.items.length && html`<${NoMatch} />`}
  </div>`;
}
