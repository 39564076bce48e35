// A question, a permission or a review that waits for a person, with the means to decide it.
import { submitOnControlEnter } from "../actions/task-form.js";
import { change } from "../actions/undo.js";
import { taskRef } from "../format.js";
import { html } from "../html.js";
import { editable } from "../model/store.js";
import { STATES } from "../states.js";
import { Person, Time, withAnchor } from "../ui/components.js";
import { useDraft } from "../ui/drafts.js";
import { showingRefusals } from "../ui/notices.js";

/** @import { Props } from "./sections.js" */
/** @import { Request, Task } from "../types.js" */

const REPLIES = {
  permission: { operation: "answer_request", label: "Answer", done: "Answered" },
  question: { operation: "answer_request", label: "Answer", done: "Answered" },
  review: { operation: "request_changes", label: "Send back", done: "Sent back" },
};
const HINTS = { question: "Your answer…", review: "What should the agent change?" };

/** @param {{ task: Task, request: Request }} props */
export function RequestForm({ task, request }) {
  const { kind, choices = [] } = request;
  const { operation, label, done } = REPLIES[kind];
  const { field, isEmpty, send } = useDraft(`reply/${task.id}`);
  if (!editable.value) return null;
  // The version keeps a decision from landing on a later request that the person has not seen.
  const target = { task_id: task.id, version: task.version };
  const reply = (/** @type {string} */ words) =>
    change(`${done} ${taskRef(task.id)}`, operation, { ...target, text: words });
  const approve = () => change(`Approved ${taskRef(task.id)}`, "approve_work", target);
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    showingRefusals(/** @type {Element} */ (event.currentTarget), () => send(reply));
  };
  /** @type {(words: string, run: () => unknown, style?: string) => unknown} */
  const button = (words, run, style = "") =>
    html`<button
      key=${words}
      type="button"
      class=${`button ${style}`}
      onClick=${withAnchor((anchor) => showingRefusals(anchor, run))}
    >
      <span class="clip">${words}</span>
    </button>`;
  const choiceButtons = choices.map((choice) => button(choice, () => reply(choice)));
  if (kind === "permission")
    return html`<div class="request-form"><div class="row wrap">${choiceButtons}</div></div>`;
  return html`<form class="request-form" onSubmit=${submit} onKeyDown=${submitOnControlEnter}>
    <textarea rows="2" aria-label=${HINTS[kind]} placeholder=${HINTS[kind]} ...${field} />
    <div class="row wrap">
      ${kind === "review" && button("Approve", approve, isEmpty ? "primary" : "")}
      <button class=${`button ${isEmpty ? "" : "primary"}`} disabled=${isEmpty}>${label}</button>
      ${choiceButtons}
    </div>
  </form>`;
}

/** @param {Props} props The feed cuts a long text short, and the detail has all of it. */
export function RequestCallout({ task, detail }) {
  const { request } = task;
  if (!request) return null;
  const loaded = detail?.task.request;
  const { text } = loaded?.asked_at === request.asked_at ? loaded : request;
  return html`<section
    class="callout request"
    aria-label=${STATES[request.kind].word}
    data-look=${request.kind}
  >
    <div class="row">
      <${Person} name=${request.asked_by} /><${Time} time=${request.asked_at} />
    </div>
    <p class="plain-text request-text" tabindex="0">${text}</p>
    <${RequestForm} task=${task} request=${request} />
  </section>`;
}
