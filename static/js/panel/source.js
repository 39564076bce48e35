// What the page says about the file that a plan is read from.
import { call } from "../api.js";
import { plural } from "../format.js";
import { html, withCode } from "../html.js";
import { revision } from "../model/store.js";
import { link } from "../model/url.js";
import { useLoaded } from "../ui/hooks.js";

/** @import { Props } from "./sections.js" */
/** @typedef {{ kind: "left_out" | "age" | "history", message: string, task_id?: string }} PlanRemark */

const REMARKS_PAUSE_MS = 2000;

/** @param {Props} props */
export function Source({ detail }) {
  const source = detail?.task.source;
  if (!source) return null;
  return html`<section class="task-source faint" aria-label="Source">
    <p><code>${source.file}</code>${source.line && `, line\u00a0${source.line}`}</p>
    ${source.remarks?.map((remark) => html`<p>${remark}</p>`)}
  </section>`;
}

/** It starts closed, because a plan with remarks is not damaged. */
export function PlanRemarks() {
  const { data } = useLoaded(() => call("get_summary", {}), [revision.value], REMARKS_PAUSE_MS);
  // The plan's own banner gives the file's age.
  const remarks = /** @type {PlanRemark[]} */ (data?.remarks ?? []).filter((r) => r.kind !== "age");
  if (!remarks.length) return null;
  const each = (/** @type {PlanRemark} */ { message, task_id }) =>
    html`<li>
      ${withCode(message)} ${task_id && html`<a ...${link({}, [task_id])}>Show it</a>`}
    </li>`;
  return html`<details class="plan-remarks">
    <summary>${plural(remarks.length, "note")} on how this plan was read</summary>
    <ul tabindex="0" aria-label="Notes on this plan">
      ${remarks.map(each)}
    </ul>
  </details>`;
}
