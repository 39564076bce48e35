// "Since you were away", at the top of the inbox and as a banner.
import { useEffect } from "../../vendor/vendor.js";
import { costOf, duration, moment, number, plural } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { absence, announced, useStatus } from "../model/status.js";
import { link } from "../model/url.js";
import { ShortList, TaskLink } from "../ui/components.js";

/** @import { Sample, Status } from "../model/status.js" */
/** @import { Task } from "../types.js" */

/** @param {Status} status */
const happenings = ({ completed, failed, cost }) =>
  [
    completed.total && `${number(completed.total)} completed`,
    failed.total && `${number(failed.total)} failed`,
    cost.attempts && `cost ${costOf(cost)}`,
  ].filter(Boolean);

/** @param {{ title: string, sample: Sample }} props */
const Tasks = ({ title, sample: { tasks, total } }) =>
  total > 0 &&
  html`<h4>${title}</h4>
    <${ShortList}
      items=${tasks}
      each=${(/** @type {Task} */ { id, subject }) => html`<li key=${id}><${TaskLink} id=${id} subject=${subject} /></li>`}
    />
    ${total > tasks.length && html`<p class="faint">These are ${tasks.length} of ${number(total)}.</p>`}`;

/** @param {{ status: Status }} props */
export function Recap({ status }) {
  const { running, completed, failed, cost } = status;
  const away = absence.value;
  useEffect(() => void (announced.value = false), [away]);
  const facts = [...happenings(status), running.total && `${number(running.total)} running now`];
  const unbroken = facts.filter(Boolean).map((fact) => String(fact).replaceAll(" ", "\u00a0"));
  const words = unbroken.join(", ") || "Nothing completed or failed";
  const title = away ? "Since you were away" : "In the last 24 hours";
  return html`<details class="recap">
    <summary>
      <span><b>${title}</b><span>${words}</span></span
      ><${Icon} name="down" />
    </summary>
    ${away && html`<p class="faint">You last had this page open on ${moment(away.from)}.</p>`}
    <${Tasks} title="Failed" sample=${failed} />
    <${Tasks} title="Completed" sample=${completed} />
    <${Tasks} title="Running" sample=${running} />
    <h4>Cost</h4>
    <p>
      ${cost.attempts ? `${costOf(cost)}, for ${plural(cost.attempts, "attempt")}.` : "No runner has reported any."}
      ${cost.unpriced > 0 && ` No cost was reported for ${number(cost.unpriced)}.`}
    </p>
  </details>`;
}

/** @param {{ away: { from: number, to: number } }} props */
function Announcement({ away }) {
  const { data } = useStatus();
  const dismiss = () => (announced.value = false);
  const fresh = data?.inbox.items.some(({ waiting_since }) => (waiting_since ?? 0) >= away.from);
  const worthSaying = data && (fresh || happenings(data).length > 0);
  // Otherwise it would appear later, for something that the person has watched happen.
  useEffect(() => void (data && !worthSaying && dismiss()), [data]);
  if (!worthSaying) return null;
  const { total } = data.inbox;
  const needs = total && `${number(total)} ${total === 1 ? "needs" : "need"} you`;
  return html`<div class="banner" role="status" data-look="blocked" data-banner="away">
    <${Icon} name="history" />
    <p>
      <b title=${`For ${duration(away.to - away.from)}`}>Since you were away:</b>
      ${` ${[needs, ...happenings(data)].filter(Boolean).join(", ")}.`}
    </p>
    <a class="button" ...${link({ side: "attention" }, [])}>Catch up</a>
    <button class="button quiet square" aria-label="Dismiss" onClick=${dismiss}>
      <${Icon} name="close" />
    </button>
  </div>`;
}

export const AwayBanner = () =>
  announced.value && html`<${Announcement} key=${absence.value?.from} away=${absence.value} />`;
