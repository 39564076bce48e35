// Work that waits for a review: its summary, its check and its diff, and the decision on it.
import { plural, taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { editable } from "../model/store.js";
import { submitting } from "../ui/forms.js";
import { DiffFiles, useDiff } from "./diff.js";
import { asText, lineComments } from "./line-comments.js";
import { Asker, Choice, Outdated, useDecision, useReply } from "./request.js";

/** @import { Request } from "../types.js" */
/** @import { LineComments } from "./line-comments.js" */
/** @import { RequestProps } from "./request.js" */

const HINT = "What should the agent change?";

/** @param {RequestProps & { comments: LineComments, loaded: boolean }} props */
function ReviewForm({ task, comments, loaded }) {
  const { decide, unread } = useDecision({ task });
  const reply = useReply({ task });
  const [typed, written] = [reply.field.value, comments.written()];
  const earlier = loaded ? comments.earlier() : [];
  const outdated = reply.outdated || earlier.length > 0;
  const message = [typed.trim(), ...written.map(asText)].filter(Boolean).join("\n\n");
  const sendable = Boolean(message) && loaded && !outdated && !unread;

  async function sendBack() {
    if (!sendable) return;
    await decide(`Sent back ${taskRef(task.id)}`, "request_changes", message);
    reply.clear(typed);
    comments.forget(written);
  }
  const approve = () => decide(`Approved ${taskRef(task.id)}`, "approve_work");
  // The lines of earlier comments may have moved, so those go on as a part of the text.
  function replaceDraft(/** @type {string[]} */ parts) {
    reply.set(parts.filter(Boolean).join("\n\n"));
    comments.forget(earlier);
  }
  const keep = () => replaceDraft([typed, ...earlier.map(asText)]);
  const discard = () => replaceDraft(reply.outdated ? [] : [typed]);

  const withComments = written.length ? ` with ${plural(written.length, "comment")}` : "";
  return html`<form class="request-form review-form" ...${submitting(sendBack)}>
    <textarea rows="1" aria-label=${HINT} placeholder=${HINT} ...${reply.field} />
    ${earlier.length > 0 && html`<pre class="request-text" tabindex="0">${earlier.map(asText).join("\n\n")}</pre>`}
    ${outdated && html`<${Outdated} noun="version" keep=${keep} discard=${discard} />`}
    <div class="row wrap">
      <${Choice} label="Approve" run=${approve} primary=${!message} disabled=${!loaded || unread} />
      <button class=${`button ${sendable ? "primary" : ""}`} disabled=${!sendable}>
        Send back${withComments}
      </button>
      ${message && html`<span class="faint">Approving sends none of this.</span>`}
    </div>
  </form>`;
}

/** @param {RequestProps & { whole?: Request, children: unknown }} props The children are the summary. */
export function Review({ task, whole, children }) {
  const { data: diff, error } = useDiff(task);
  const comments = lineComments(task.id, diff?.commit);
  const commit = task.work?.commit;
  const unrecorded = diff !== undefined && commit && diff?.commit !== commit;
  return html`<section class=${`review ${task.work ? "wide" : ""}`} aria-label="Review">
    <div class="callout request" data-look="review">
      <${Asker} request=${task.request} />
      <p class="plain-text request-text" tabindex="0">${withCode((whole ?? task.request).text)}</p>
    </div>
    ${children} ${error && html`<p class="form-error" role="alert">${error.message}</p>`}
    ${
      unrecorded
        ? html`<p class="faint">
            No changes are recorded for this work. Git has it at <code>${commit}</code>.
          </p>`
        : diff &&
          html`<${DiffFiles}
            key=${diff.commit}
            id=${task.id}
            diff=${diff}
            comments=${editable.value ? comments : undefined}
          />`
    }
    ${editable.value && html`<${ReviewForm} task=${task} comments=${comments} loaded=${diff !== undefined} />`}
  </section>`;
}
