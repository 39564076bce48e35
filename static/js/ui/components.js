// Small pieces that several views share.
import { signal, useState } from "../../vendor/vendor.js";
import { ago, moment, number, taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { liveTask } from "../model/store.js";
import { link } from "../model/url.js";
import { STATES, TROUBLE_STATES, countOf, lookOf, totalOf } from "../states.js";
import { isolated } from "../text-direction.js";

/** @import { Counts, Task } from "../types.js" */
/** @import { Look } from "../states.js" */

const tick = signal(0);
setInterval(() => tick.value++, 20_000);

/** @param {{ time: number }} props */
export const Time = ({ time }) =>
  html`<time
    class="faint"
    data-tick=${tick.value}
    datetime=${new Date(time).toJSON()}
    title=${moment(time)}
    >${ago(time, Date.now())}</time
  >`;

/** @param {string} name Agents are often numbered, so "agent-2" gives "A2". */
const initials = (name) =>
  ([...name][0] ?? "").toUpperCase() + (name.match(/(?<=\D)\d$/)?.[0] ?? "");

/** @param {{ name: string }} props */
export const Avatar = ({ name }) =>
  html`<span class="avatar" aria-hidden="true">${initials(name)}</span>`;

/** @param {{ name: string }} props */
export const Person = ({ name }) =>
  html`<span class="person" title=${name}
    ><${Avatar} name=${name} /><span class="clip">${name}</span></span
  >`;

/** @param {{ task: Task }} props */
export function StateLabel({ task }) {
  const look = lookOf(task);
  return html`<span class="state" data-look=${look}
    ><${StateIcon} look=${look} />${STATES[look].word}</span
  >`;
}

/** @param {{ id: string, subject?: string }} props `subject` stands in when the task is gone. */
export function TaskLink({ id, subject }) {
  const task = liveTask(id);
  const look = task ? lookOf(task) : subject ? "abandoned" : "invalid";
  const content = html`<${StateIcon} look=${look} /><span class="id">${taskRef(id)}</span>
    <span class="clip" dir="auto">${withCode(task?.subject ?? subject ?? "No such task")}</span>`;
  if (!task) return html`<span class="task-link faint">${content}</span>`;
  return html`<a
    class="task-link"
    title=${`${STATES[look].word}: ${isolated(task.subject)}`}
    ...${link({}, [id])}
    >${content}</a
  >`;
}

/**
 * Shows the first few items, and more on request.
 * @template T
 * @param {{ items: T[], each: (item: T) => unknown, first?: number }} props
 */
export function ShortList({ items, each, first = 8 }) {
  const [limit, setLimit] = useState(first);
  const hidden = items.length - limit;
  return html`<ul class="short-list">
      ${items.slice(0, limit).map(each)}
    </ul>
    ${
      hidden > 0 &&
      html`<button type="button" class="button quiet" onClick=${() => setLimit(limit + 100)}>
        Show ${hidden > 100 ? `100 of ${number(hidden)}` : hidden} more
      </button>`
    }`;
}

/** @param {(anchor: Element) => unknown} run It gets the control, to show any refusal beside. */
export const withAnchor = (run) => (/** @type {Event} */ event) =>
  run(/** @type {Element} */ (event.currentTarget));

/** @param {{ label: string, heading: unknown, tools?: unknown, close: () => void, children: unknown }} props */
export const Side = ({ label, heading, tools, close, children }) =>
  html`<aside class="side" tabindex="-1" aria-label=${label}>
    <div class="side-bar">
      ${heading}<span class="spacer"></span>${tools}
      <button
        class="button quiet square"
        aria-label="Close the panel"
        title="Close (Esc)"
        onClick=${close}
      >
        <${Icon} name="close" />
      </button>
    </div>
    <div class="side-body" tabindex="0">${children}</div>
  </aside>`;

/** @param {{ title: string, count?: number, tool?: unknown, children: unknown }} props */
export const Section = ({ title, count, tool, children }) =>
  html`<section class="section" aria-label=${title}>
    <div class="row">
      <h3>${title}</h3>
      ${count ? html`<span class="faint">${count}</span>` : null}<span class="spacer"></span>${tool}
    </div>
    ${children}
  </section>`;

/** @type {Look[]} Only work that has begun fills the bar, or a new plan would look nearly done. */
const BAR = ["completed", "in_progress", "permission", "question", "review", ...TROUBLE_STATES];

/** @param {{ counts: Counts }} props Abandoned tasks are no longer part of the work. */
export function Progress({ counts }) {
  const total = totalOf(counts) - countOf(counts, "abandoned");
  const completed = countOf(counts, "completed");
  const percent = total ? Math.floor((100 * completed) / total) : 0;
  const words = `${number(completed)} of ${number(total)} completed`;
  return html`<div
    class="progress"
    role="progressbar"
    aria-label="Progress"
    aria-valuenow=${percent}
    aria-valuetext=${words}
    title=${words}
  >
    <span class="progress-bar">
      ${BAR.filter((look) => countOf(counts, look)).map(
        (look) =>
          html`<span
            key=${look}
            data-look=${look}
            style=${{ width: `${(100 * countOf(counts, look)) / total}%` }}
          ></span>`,
      )}
    </span>
    <b>${percent}%</b>
  </div>`;
}
