// The graph's own controls: what to show, the zoom, and what to say when there is nothing to show.

import { number, taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";

/** @import { IconName } from "../icons.js" */
/** @import { Options } from "./visibility.js" */

/**
 * @typedef {object} Controls
 * @property {Options} options with `finished` filled in
 * @property {number} finished how many tasks are finished
 * @property {number} redundant how many edges are redundant
 * @property {number | undefined} critical the length of the critical path
 * @property {boolean} narrowed a filter or a focus decides what is shown
 * @property {boolean} hasGroups
 * @property {boolean} hasSelection
 * @property {number} steps
 * @property {number} percent
 * @property {"loading" | "filtered" | "finished" | null} blank why nothing is drawn
 * @property {string} error
 */

/** @typedef {{ run(id: string): void, reach(steps: number): void, unfocus(): void }} Actions */

/** @param {Controls & Actions} props */
export function Toolbar(props) {
  const { options, finished, critical, narrowed, hasSelection, run } = props;
  /** @param {IconName} id @param {string} label @param {string} title @param {object} [more] */
  const tool = (id, label, title, more, /** @type {number | undefined} */ count = undefined) =>
    html`<button class="button quiet" title=${title} onClick=${() => run(id)} ...${more}>
      <${Icon} name=${id} />
      <span class="graph-tool-label">${label}</span>
      ${count ? html`<span class="graph-tool-count">${number(count)}</span>` : null}
    </button>`;
  const pressed = (/** @type {unknown} */ on) => ({ "aria-pressed": Boolean(on) });
  const finishedState = { ...pressed(options.finished), disabled: narrowed || options.waves };
  const focusState = { ...pressed(options.focus), disabled: !hasSelection && !options.focus };
  return html`
    <div class="graph-top">
      <div class="graph-bar" role="group" aria-label="Graph">
        ${tool("finished", "Finished", "Show finished tasks", finishedState, finished)}
        ${tool("critical", "Critical path", "The longest chain of unfinished work", pressed(options.critical), critical)}
        ${tool("waves", "Waves", "What can run at the same time", pressed(options.waves))}
        ${tool("focus", "Focus", "Only the selected task's neighbourhood (.)", focusState)}
        ${tool("follow", "Follow", "Keep the work in view as it moves on", pressed(options.follow))}
        <hr />
        ${tool("tidy", "Tidy", "Lay the graph out afresh")}
        <${More} ...${props} />
      </div>
      ${options.focus !== undefined && html`<${Neighbourhood} ...${props} />`}
      ${props.error && html`<p class="graph-note" role="alert" data-look="failed">${props.error}</p>`}
    </div>
    <${Zoom} ...${props} />
    ${props.blank && html`<${Blank} ...${props} />`}
  `;
}

/** @param {Controls & Actions} props */
function More({ options, redundant, hasGroups, run }) {
  /** @param {Event & { currentTarget: HTMLDetailsElement }} event */
  const close = ({ currentTarget }) => {
    currentTarget.open = false;
    currentTarget.querySelector("summary")?.focus();
  };
  /** @param {FocusEvent & { currentTarget: HTMLDetailsElement, relatedTarget: Node }} event */
  const leave = ({ currentTarget, relatedTarget }) => {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) currentTarget.open = false;
  };
  /** @param {string} id @param {unknown} label @param {object} [more] */
  const item = (id, label, more) =>
    html`<button class="button quiet" onClick=${() => run(id)} ...${more}>${label}</button>`;
  const count = html`${options.redundant ? "Hide" : "Show"} redundant edges<span
      class="graph-tool-count"
      >${number(redundant)}</span
    >`;
  return html`<details
    class="graph-more"
    onfocusout=${leave}
    onClick=${(/** @type {any} */ event) => event.target.closest("button") && close(event)}
    onKeyDown=${(/** @type {any} */ event) => {
      if (event.key !== "Escape" || !event.currentTarget.open) return;
      event.preventDefault();
      close(event);
    }}
  >
    <summary class="button quiet square" aria-label="More graph options" title="More">
      <${Icon} name="more" />
    </summary>
    <div class="graph-menu">
      ${item("redundant", count)} ${item("fold-all", "Fold all groups", { disabled: !hasGroups })}
      ${item("unfold-all", "Unfold all groups", { disabled: !hasGroups })}
      <hr />
      ${item("export-svg", "Export as SVG")} ${item("export-png", "Export as PNG")}
    </div>
  </details>`;
}

/** @param {IconName} icon @param {string} label @param {() => void} onClick */
export const iconButton = (icon, label, onClick, disabled = false) =>
  html`<button
    class="button quiet square"
    aria-label=${label}
    title=${label}
    disabled=${disabled}
    onClick=${onClick}
  >
    <${Icon} name=${icon} />
  </button>`;

/** @param {Controls & Actions} props */
const Neighbourhood = ({ options, steps, reach, unfocus }) =>
  html`<div class="graph-bar" role="group" aria-label="Neighbourhood">
    <span class="graph-bar-text"
      >${steps} ${steps > 1 ? "steps" : "step"} around ${taskRef(options.focus ?? "")}</span
    >
    ${iconButton("minus", "Fewer steps", () => reach(steps - 1), steps <= 1)}
    ${iconButton("plus", "More steps", () => reach(steps + 1))}
    ${iconButton("close", "Show the whole graph", unfocus)}
  </div>`;

/** @param {Controls & Actions} props */
const Zoom = ({ percent, run }) =>
  html`<div class="graph-bar graph-zoom" role="group" aria-label="Zoom">
    ${iconButton("minus", "Zoom out", () => run("zoom-out"))}
    <span class="graph-zoom-level">${percent || "<1"}%</span>
    ${iconButton("plus", "Zoom in", () => run("zoom-in"))}
    ${iconButton("fit", "Fit to window", () => run("fit"))}
  </div>`;

/** @param {Controls & Actions} props */
function Blank({ blank, options, run }) {
  if (blank === "loading")
    return html`<p class="graph-blank is-loading" role="status">Laying out…</p>`;
  if (blank === "filtered") {
    return html`<p class="graph-blank" role="status">
      <strong>No task matches</strong>Change the search or clear the filter.
    </p>`;
  }
  return html`<p class="graph-blank" role="status">
    <strong>Everything is finished</strong>
    <button class="button" onClick=${() => run(options.waves ? "waves" : "finished")}>
      ${options.waves ? "Leave waves" : "Show finished tasks"}
    </button>
  </p>`;
}
