// What a store's inbox and the home page's have in common.
import { useRef } from "../../vendor/vendor.js";
import { plural, taskRef } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { STATES, lookOf } from "../states.js";
import { Time } from "../ui/components.js";
import { useRedraw } from "../ui/hooks.js";
import { troubleWith } from "./dependencies.js";

/** @import { Task } from "../types.js" */
/** @import { InboxItem } from "../model/status.js" */

/** @param {Task} task */
export const troubleIn = (task) => (task.state === "held" ? task.hold : troubleWith(task));

/**
 * @param {{ task: Task, item?: InboxItem, open: object, where?: string, children: unknown }} props
 *   `open` has the attributes of a link to the task.
 */
export function InboxRow({ task, item, open, where, children }) {
  const look = lookOf(task);
  const since = task.request?.asked_at ?? item?.waiting_since;
  return html`<li class="attention-item" data-task=${task.id} data-look=${look}>
    <div class="inbox-title">
      <a class="task-link" title=${task.subject} ...${open}>
        <${StateIcon} look=${look} /><span class="id">${taskRef(task.id)}</span>
        <span class="clip">${task.subject}</span>
      </a>
      <p class="facts">
        <span class="state">${STATES[look].word}</span>
        ${where && html`<span class="clip">${where}</span>`}
        ${item?.holds_up ? html`<span>Holds up ${plural(item.holds_up, "task")}</span>` : null}
        ${since ? html`<${Time} time=${since} />` : null}
      </p>
    </div>
    <div class="inbox-body">${children}</div>
  </li>`;
}

/**
 * While the pointer or the focus is in the container, its rows keep their order and new ones go last.
 * @param {string[]} ranked
 */
export function useSteadyOrder(ranked) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef(ranked);
  const redraw = useRedraw();
  const present = new Set(ranked);
  const inUse = ref.current?.matches(":hover, :focus-within");
  const kept = inUse ? shown.current.filter((key) => present.has(key)) : [];
  shown.current = [...new Set([...kept, ...ranked])];
  // A finger leaves before its tap lands, so only a mouse's leaving may move the rows.
  const onPointerLeave = (/** @type {PointerEvent} */ { pointerType }) =>
    pointerType === "mouse" && redraw();
  return { order: shown.current, container: { ref, onPointerLeave } };
}
