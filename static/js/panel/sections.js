// The parts of the task panel. Each gets the task from the feed, and its detail once that has loaded.
import { useState } from "../../vendor/vendor.js";
import { addNote } from "../actions/undo.js";
import { capital, moment, plural, withoutEmphasis } from "../format.js";
import { html } from "../html.js";
import { toggle } from "../model/filter.js";
import { editable } from "../model/store.js";
import { PRIORITIES } from "../states.js";
import { fetchActivity } from "../timeline/history.js";
import { Person, Section, ShortList, TaskLink, Time } from "../ui/components.js";
import { useDraft } from "../ui/drafts.js";
import { submitting } from "../ui/forms.js";
import { useLoaded } from "../ui/hooks.js";
import { Blockers, Dependants, Frees, Subtasks, Why } from "./dependencies.js";
import { LoadWhole } from "./detail.js";
import { RequestCallout } from "./request.js";
import { Review } from "./review.js";
import { Runs } from "./runs.js";
import { Source } from "./source.js";

/** @import { TimelineEvent, Task } from "../types.js" */
/** @import { Detail } from "./detail.js" */
/** @typedef {{ task: Task, detail?: Detail }} Props */

const HISTORY_LIMIT = 200;
const LONG_TEXT = 700;

/** @param {{ safe?: string, text?: string }} props The server renders Markdown, with no raw HTML. */
const Markdown = ({ safe, text }) =>
  safe
    ? html`<div class="markdown" dangerouslySetInnerHTML=${{ __html: safe }}></div>`
    : html`<p class="plain-text">${text}</p>`;

/** @param {Props} props The store says what another program's layout cannot hold. */
const Notice = ({ detail }) =>
  detail?.task.notice && html`<p class="faint">${detail.task.notice}</p>`;

/** @param {Props} props */
function Properties({ task }) {
  /** @type {(facet: "label" | "phase", value: string) => unknown} */
  const tag = (facet, value) =>
    html`<button
      class="tag clip"
      title=${`Filter by this ${facet}`}
      onClick=${() => toggle(facet, value)}
    >
      ${value}
    </button>`;
  const time = (/** @type {number | undefined} */ at) => at && html`<${Time} time=${at} />`;
  const rows = Object.entries({
    Owner: task.owner && html`<${Person} name=${task.owner} />`,
    Priority: html`${PRIORITIES[task.priority]} <span class="faint">P${task.priority}</span>`,
    Parent: task.parent && html`<${TaskLink} id=${task.parent} />`,
    Labels: task.labels?.length && task.labels.map((label) => tag("label", label)),
    Phase: task.phase && tag("phase", task.phase),
    "Not before": task.not_before && moment(task.not_before),
    Created: time(task.created_at),
    Started: time(task.started_at),
    "Lease ends": task.lease_expires_at && moment(task.lease_expires_at),
    "Kept work": task.work?.place && html`<span class="plain-text">${task.work.place}</span>`,
    Completed: time(task.completed_at),
  }).filter(([, value]) => value);
  return html`<dl class="properties">
    ${rows.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** @param {Props & { field: "description" | "result", title?: string }} props Long text starts folded. */
function Prose({ task, detail, field, title = capital(field) }) {
  const [unfolded, setUnfolded] = useState(false);
  const text = (detail?.task ?? task)[field];
  if (!text) return null;
  const folded = !unfolded && text.length > LONG_TEXT;
  const unfold = () => {
    setUnfolded(true);
    if (detail?.cut[field]) detail.loadWhole(field);
  };
  return html`<${Section} title=${title}>
    <div class=${folded ? "folded" : ""} onFocusIn=${unfold}>
      <${Markdown} safe=${detail?.html[field]} text=${text} />
    </div>
    ${(folded || detail?.cut[field]) && html`<button class="button quiet unfold" onClick=${unfold}>Show all</button>`}
  <//>`;
}

/** @param {{ id: string }} props */
function NoteForm({ id }) {
  const source = `note/${id}`;
  const { field, isEmpty, send } = useDraft(source);
  const add = (/** @type {string} */ note) => addNote(id, note, source);
  return html`<form class="note-form" ...${submitting(() => send(add))}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      ...${field}
    />
    ${!isEmpty && html`<button class="button primary">Add note</button>`}
  </form>`;
}

/** @param {Props} props */
function Notes({ task, detail }) {
  const notes = (detail?.task ?? task).notes ?? [];
  const writable = editable.value && !task.gone && task.state !== "invalid";
  const count = detail?.cut.notes ?? notes.length;
  if (!count && !writable) return null;
  const earlier = `Show ${plural(count - notes.length, "earlier note")}`;
  return html`<${Section} title="Notes" count=${count}>
    <${LoadWhole} detail=${detail} part="notes" label=${earlier} />
    ${notes.map(
      (note, index) =>
        html`<article class="note">
          <div class="row">
            <${Person}
              name=${note.author || "unknown"}
            />${note.time ? html`<${Time} time=${note.time} />` : null}
          </div>
          <${Markdown} safe=${detail?.html.notes[index]} text=${note.text} />
        </article>`,
    )}
    ${writable && html`<${NoteForm} key="form" id=${task.id} />`}
  <//>`;
}

/** @param {Props} props */
function Metadata({ task, detail }) {
  const entries = Object.entries((detail?.task ?? task).metadata ?? {});
  if (!entries.length && !detail?.cut.metadata) return null;
  return html`<${Section} title="Metadata">
    <dl class="properties">
      ${entries.map(
        ([key, value]) =>
          html`<dt class="clip" title=${key}>${key}</dt>
            <dd class="plain-text">
              ${typeof value === "string" ? value : JSON.stringify(value)}
            </dd>`,
      )}
    </dl>
    <${LoadWhole} detail=${detail} part="metadata" label="Show all" />
  <//>`;
}

/** @param {Props} props */
function History({ task }) {
  const { data } = useLoaded(
    () => fetchActivity({ task_id: task.id, limit: HISTORY_LIMIT }),
    [task.version, task.state], // A heartbeat moves neither, and is not listed.
  );
  if (!data?.entries.length) return null;
  const each = (/** @type {TimelineEvent} */ { position, time, actor, verb, detail }) =>
    html`<li key=${position} class="history-row">
      <span><b>${actor}</b> ${verb} this${detail && `: ${withoutEmphasis(detail)}`}</span
      ><${Time} time=${time} />
    </li>`;
  return html`<${Section} title="History">
    <${ShortList} items=${data.entries.toReversed()} each=${each} />
    ${data.more && html`<p class="faint">These are the latest ${HISTORY_LIMIT} changes.</p>`}
  <//>`;
}

/** @param {Props} props The feed cuts a long request short, and the detail has all of it. */
function Requested({ task, detail }) {
  if (!task.request) return null;
  const { kind, asked_at } = task.request;
  const current = detail?.task.request?.asked_at === asked_at ? detail : undefined;
  const whole = current?.task.request;
  if (kind !== "review") return html`<${RequestCallout} task=${task} whole=${whole} />`;
  // A later request gets a new component, which shows nothing that was loaded for the last one.
  return html`<${Review} key=${asked_at} task=${task} whole=${whole}>
    <${Prose} field="result" title="Summary" task=${task} detail=${current} />
  <//>`;
}

/** @type {((props: Props) => unknown)[]} */
export const SECTIONS = [
  Requested,
  Why,
  Notice,
  Runs,
  Properties,
  Source,
  Blockers,
  (props) => props.task.request?.kind !== "review" && html`<${Prose} field="result" ...${props} />`,
  (props) => html`<${Prose} field="description" ...${props} />`,
  Dependants,
  Frees,
  Subtasks,
  Notes,
  Metadata,
  History,
];
