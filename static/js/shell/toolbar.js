import { number } from "../format.js";
import { html } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { command } from "../lazy.js";
import { chosen, clearFilter, isChosen, matches, query, toggle, wordFor } from "../model/filter.js";
import { counts, loaded } from "../model/store.js";
import { useTaskList } from "../model/task-list.js";
import { go, view } from "../model/url.js";
import { COUNTED, STATES, countOf, countWord, partOf } from "../states.js";
import { Progress } from "../ui/components.js";

/** @import { Task } from "../types.js" */
/** @import { Look } from "../states.js" */

const ALWAYS_COUNTED = ["in_progress", "ready", "blocked", "completed"];

/** @param {{ look: Look }} props */
function Count({ look }) {
  const [count, pressed] = [countOf(counts.value, look), isChosen("state", look)];
  if (!count && !pressed && !ALWAYS_COUNTED.includes(look)) return null;
  const { word, group } = STATES[look];
  const whole = /** @type {Look | null} */ (STATES[look].part_of);
  return html`<button
    class="button quiet count"
    data-count=${look}
    data-group=${group}
    data-part-of=${whole}
    title=${whole ? `${word}, and also counted as ${countWord(whole, count)}` : word}
    aria-pressed=${pressed}
    onClick=${() => toggle("state", look)}
  >
    <${StateIcon} look=${look} /><b>${number(count)}</b
    ><span class="label">${countWord(look, count)}</span>
  </button>`;
}

/** @param {{ look: Look }} props Stuck and stale tasks are in brackets, being counted already. */
function CountWithPart({ look }) {
  const part = partOf(look);
  return html`<${Count} look=${look} />${part && html`<${Count} look=${part} />`}`;
}

function Search() {
  /** @param {{ currentTarget: HTMLInputElement }} event One search is one step for Back. */
  const type = ({ currentTarget }) =>
    go({ q: currentTarget.value }, { replace: Boolean(query.value) });
  return html`<label class="search">
    <${Icon} name="search" />
    <input
      type="search"
      aria-label="Search tasks"
      placeholder="Search"
      autocomplete="off"
      value=${query.value ?? ""}
      onInput=${type}
    />
    <kbd aria-hidden="true">/</kbd>
  </label>`;
}

/** @param {{ keep: (task: Task) => boolean }} props */
function ActiveFilter({ keep }) {
  const found = useTaskList(keep).items.length;
  return html`${chosen.value.map(
      ({ facet, value }) =>
        facet !== "state" &&
        html`<button
          class="button chip"
          aria-label=${`Remove filter ${facet} ${value}`}
          onClick=${() => toggle(facet, value)}
        >
          <span class="faint">${facet}</span><span class="clip">${wordFor(facet, value)}</span
          ><${Icon} name="close" />
        </button>`,
    )}
    <span class="faint found" role="status">${number(found)} found</span>
    <button class="button quiet" onClick=${clearFilter}>Clear</button>`;
}

export function Toolbar() {
  return html`<section class="toolbar" aria-label="Filter and counts" data-view=${view.value}>
    <div class="filters">
      <${Search} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${command("filter")}>
        <${Icon} name="filter" /><span class="label">Filter</span>
      </button>
      ${matches.value && html`<${ActiveFilter} keep=${matches.value} />`}
    </div>
    ${
      loaded.value &&
      html`<div class="counts">
          ${COUNTED.map((look) => html`<${CountWithPart} look=${look} />`)}
        </div>
        <${Progress} counts=${counts.value} />`
    }
  </section>`;
}
