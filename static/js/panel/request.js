// A question or a permission that waits for a person, with the means to decide it.
import { useEffect, useMemo, useState } from "../../vendor/vendor.js";
import { change } from "../actions/undo.js";
import { taskRef, withoutEmphasis } from "../format.js";
import { html } from "../html.js";
import { editable } from "../model/store.js";
import { STATES } from "../states.js";
import { Person, Time, withAnchor } from "../ui/components.js";
import { draft, useDraft } from "../ui/drafts.js";
import { exactly } from "../ui/exact-text.js";
import { submitting } from "../ui/forms.js";
import { showingRefusals } from "../ui/notices.js";

/** @import { Request, Task } from "../types.js" */

/**
 * @typedef {object} RequestProps
 * @property {Task & { request: Request }} task
 * @property {string} [store] By default, the page's own.
 * @property {() => unknown} [decided]
 */

/** Nobody has read a request that took another's place less long ago than this. */
const READING_MS = 800;
/** A longer permission would fill the inbox, and is decided in the task's panel. */
const PREVIEW = { lines: 14, characters: 900 };

/** @type {Map<string, number>} When each task's last request on this page was made. */
const lastShown = new Map();

/** @param {RequestProps} props Returns true for a moment after the request has replaced another. */
function useIsUnread({ task, store }) {
  const [key, { asked_at }] = [`${store}/${task.id}`, task.request];
  const replaces = useMemo(() => (lastShown.get(key) ?? asked_at) !== asked_at, [key, asked_at]);
  lastShown.set(key, asked_at);
  const [read, setRead] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setRead(asked_at), READING_MS);
    return () => clearTimeout(timer);
  }, [asked_at]);
  return replaces && read !== asked_at;
}

/**
 * A decision names the version that is on show, so the store refuses it for any later request.
 * @param {RequestProps} props
 */
export function useDecision(props) {
  const { task, store, decided } = props;
  const unread = useIsUnread(props);
  /** @type {(summary: string, operation: string, text?: string) => Promise<unknown>} */
  const decide = (summary, operation, text) => {
    const args = { task_id: task.id, version: task.version, text };
    const final = task.request.kind === "permission";
    return change(summary, operation, args, { store, final }).finally(decided);
  };
  return { decide, unread };
}

/**
 * The reply that is being typed. It is `outdated` if it was begun for an earlier request.
 * @param {RequestProps} props
 */
export function useReply({ task, store }) {
  const name = `reply/${task.id}`;
  const { field, isEmpty } = useDraft(name, store);
  const [text, begunFor] = [draft(name, store), draft(`${name}/for`, store)];
  const current = String(task.request.asked_at);
  const set = (/** @type {string} */ words, stamp = current) => {
    text.value = words;
    begunFor.value = words.trim() && stamp;
  };
  const onInput = (/** @type {{ currentTarget: HTMLTextAreaElement }} */ { currentTarget }) =>
    set(currentTarget.value, begunFor.value || current);
  return {
    field: { ...field, onInput },
    isEmpty,
    outdated: !isEmpty && ![current, ""].includes(begunFor.value),
    set,
    /** @param {string} sent Whatever was typed while it was on its way stays. */
    clear: (sent) =>
      text.value.startsWith(sent) && set(text.value.slice(sent.length), begunFor.value),
  };
}

/** @param {{ noun: string, keep: () => void, discard: () => void }} props */
export const Outdated = ({ noun, keep, discard }) =>
  html`<div class="outdated row wrap" role="status">
    <span>You wrote this for an earlier ${noun}.</span>
    <button type="button" class="button" onClick=${keep}>Use it here</button>
    <button type="button" class="button quiet" onClick=${discard}>Discard it</button>
  </div>`;

/** @param {{ label: string, run: () => unknown, disabled: boolean, primary?: boolean }} props */
export const Choice = ({ label, run, disabled, primary }) =>
  html`<button
    type="button"
    class=${`button ${primary ? "primary" : ""}`}
    disabled=${disabled}
    onClick=${withAnchor((anchor) => showingRefusals(anchor, run))}
  >
    <span class="clip" title=${label}>${label}</span>
  </button>`;

/** @param {RequestProps} props */
function AnswerForm(props) {
  const { id, request } = props.task;
  const { decide, unread } = useDecision(props);
  const { field, isEmpty, outdated, set, clear } = useReply(props);
  const answer = (/** @type {string} */ text) =>
    decide(`Answered ${taskRef(id)}`, "answer_request", text);
  const sendable = !(isEmpty || outdated || unread);
  const send = () => sendable && answer(field.value).then(() => clear(field.value));
  return html`<form class="request-form" ...${submitting(send)}>
    <textarea rows="1" aria-label="Your answer…" placeholder="Your answer…" ...${field} />
    ${outdated && html`<${Outdated} noun="question" keep=${() => set(field.value)} discard=${() => set("")} />`}
    <div class="row wrap" key=${request.asked_at}>
      <button class=${`button ${sendable ? "primary" : ""}`} disabled=${!sendable}>Answer</button>
      ${request.choices?.map((label) => html`<${Choice} label=${label} disabled=${unread} run=${() => answer(label)} />`)}
    </div>
  </form>`;
}

/** @param {RequestProps} props */
function PermissionButtons(props) {
  const { id, request } = props.task;
  const { decide, unread } = useDecision(props);
  const answer = (/** @type {string} */ choice) =>
    decide(`Answered ${taskRef(id)} with “${choice}”`, "answer_request", choice);
  return html`<div class="request-form row wrap" key=${request.asked_at}>
    ${request.choices?.map((label) => html`<${Choice} label=${label} disabled=${unread} run=${() => answer(label)} />`)}
  </div>`;
}

/** @param {{ text: string }} props */
const Asked = ({ text }) => html`<pre class="asked" children=${exactly(text)} />`;

/**
 * A request in an inbox. A review and a long permission lead to the panel, which shows all of them.
 * @param {RequestProps & { full?: Task, open: object, mayDecide: boolean }} props
 *   `full` is the task as the inbox gave it, with its whole request and the start of its result.
 */
export function RequestPreview({ full, open, mayDecide, ...props }) {
  const { kind, asked_at } = props.task.request;
  const whole = full?.request?.asked_at === asked_at ? full.request : undefined;
  const { text } = whole ?? props.task.request;
  const onward = (/** @type {string} */ label) =>
    html`<div class="row"><a class="button" ...${open}>${label}</a></div>`;
  if (kind === "question")
    return html`<p class="plain-text request-text" tabindex="0">${text}</p>
      ${mayDecide && html`<${AnswerForm} ...${props} />`}`;
  const summary = whole && full?.result?.split("\n\n")[0];
  if (kind === "review")
    return html`${summary && html`<p class="plain-text">${withoutEmphasis(summary)}</p>`}
      <p class="plain-text faint">${props.task.request.text}</p>
      ${onward("Review the changes")}`;
  const start = text.slice(0, PREVIEW.characters).split("\n", PREVIEW.lines).join("\n");
  if (!whole || start !== text)
    return html`<${Asked} text=${`${start}…`} />${onward("Read all of it")}`;
  return html`<${Asked} text=${text} />${mayDecide && html`<${PermissionButtons} ...${props} />`}`;
}

/** @param {{ request: Request }} props */
export const Asker = ({ request }) =>
  html`<div class="row">
    <${Person} name=${request.asked_by} /><${Time} time=${request.asked_at} />
  </div>`;

/** @param {RequestProps & { whole?: Request }} props Nobody is offered a permission that is cut short. */
export function RequestCallout({ task, whole }) {
  const { kind, text } = whole ?? task.request;
  const asksPermission = kind === "permission";
  return html`<section class="callout request" aria-label=${STATES[kind].word} data-look=${kind}>
    <${Asker} request=${task.request} />
    ${asksPermission ? html`<${Asked} text=${text} />` : html`<p class="plain-text request-text" tabindex="0">${text}</p>`}
    ${editable.value && (asksPermission ? whole && html`<${PermissionButtons} task=${task} />` : html`<${AnswerForm} task=${task} />`)}
  </section>`;
}
