import { askingToForce, change } from "../actions/undo.js";
import { plural, taskRef, withoutEmphasis } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { editable } from "../model/store.js";
import { link } from "../model/url.js";
import { Person, ShortList, TaskLink, Time } from "../ui/components.js";
import { showingRefusals } from "../ui/notices.js";
import { toggleReplay } from "./replay.js";

/** @import { TimelineEvent } from "../types.js" */
/** @import { useHistory } from "./history.js" */

/** @param {{ entry: TimelineEvent }} props */
function Entry({ entry: { position, time, actor, verb, detail, id, subject, count, undone } }) {
  const undo = (/** @type {{ currentTarget: Element }} */ { currentTarget }) =>
    showingRefusals(currentTarget, () =>
      askingToForce((take_from) =>
        change(`Undid a change to ${taskRef(id)}`, "undo", { position, take_from }),
      ),
    );
  return html`<li class="activity-entry" data-position=${position}>
    <${Person} name=${actor} /><span class="verb">${verb}</span>
    <${TaskLink} id=${id} subject=${subject} />
    <span class="faint clip detail"
      >${[count > 1 && `and ${plural(count - 1, "more task")}`, withoutEmphasis(detail)].filter(Boolean).join(" · ")}</span
    >
    ${undone && html`<span class="tag">undone</span>`}
    ${editable.value && !undone && html`<button class="button quiet square reveal" aria-label="Undo this change" title="Undo this change" onClick=${undo}><${Icon} name="undo" /></button>`}
    <a
      class="button quiet square reveal"
      aria-label="Replay from here"
      title="Replay from here"
      ...${link({ view: null, at: String(position) })}
      ><${Icon} name="history"
    /></a>
    <${Time} time=${time} />
  </li>`;
}

/** @param {{ history: ReturnType<typeof useHistory>, passes: (id: string) => boolean }} props */
export function Activity({ history: { entries, more, loading, error, loadEarlier }, passes }) {
  const shown = entries
    .filter((entry) => entry.steps_cut || [entry, ...entry.steps].some(({ id }) => passes(id)))
    .reverse();
  const each = (/** @type {TimelineEvent} */ entry) =>
    html`<${Entry} key=${entry.position} entry=${entry} />`;
  return html`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${more && html`<button class="button quiet" onClick=${loadEarlier}>Load earlier history</button>`}
      <button class="button" onClick=${toggleReplay}><${Icon} name="history" />Replay</button>
    </div>
    ${
      shown.length
        ? html`<div class="activity"><${ShortList} first=${60} items=${shown} each=${each} /></div>`
        : html`<p class="nothing">
            ${error || (loading ? "Loading…" : "No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`
    }
  </section>`;
}
