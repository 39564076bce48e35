// What one attempt's agent says and does, its log, and a box for writing to the agent.
import { useMemo, useState } from "../../vendor/vendor.js";
import { addNote } from "../actions/undo.js";
import { write } from "../actions/writes.js";
import { moment } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { runners } from "../model/runners.js";
import { useTranscript } from "../model/transcript.js";
import { Person } from "../ui/components.js";
import { useDraft } from "../ui/drafts.js";
import { submitting } from "../ui/forms.js";
import { LogView } from "../ui/log-view.js";

/** @import { Job } from "../model/runners.js" */
/** @import { ActivityEntry } from "../model/transcript.js" */

const SHOWN_ENTRIES = 60;
const SHOWN_CHARACTERS = 20_000;
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g;

const TOOL_OUTCOMES = /** @type {const} */ ({
  pending: ["Waiting", "blocked"],
  running: ["Running", "in_progress"],
  completed: ["Done", "completed"],
  failed: ["Failed", "failed"],
  unfinished: ["Unfinished", "abandoned"],
});

/** @param {string} line Returns what a progress bar leaves of a line that it has redrawn. */
const lastRedraw = (line) => line.split("\r").findLast(Boolean) ?? "";

/** @param {string} text */
const plain = (text) => text.replace(ESCAPES, "").split("\n").map(lastRedraw).join("\n");

/** @param {ActivityEntry} entry @param {boolean} running whether the attempt is */
function toolCall({ title, text, time, outcome = "pending" }, running) {
  const cutOff = !running && (outcome === "pending" || outcome === "running");
  const [word, look] = TOOL_OUTCOMES[cutOff ? "unfinished" : outcome];
  const line = html`<${StateIcon} look=${look} />
    <span class="tool-title">${title ?? "A tool"}</span>
    <span class="tool-outcome" data-look=${look} title=${moment(time)}>${word}</span>`;
  if (!text) return html`<div class="tool-call">${line}</div>`;
  return html`<details>
    <summary class="tool-call">${line}</summary>
    <pre>${plain(text)}</pre>
  </details>`;
}

/** @param {{ entry: ActivityEntry, running: boolean }} props Most entries are the same as last time. */
const EntryRow = ({ entry, running }) =>
  useMemo(
    () =>
      html`<div class="entry" data-kind=${entry.kind}>
        ${entry.by && !entry.continues && html`<${Person} name=${entry.by} />`}
        ${
          entry.kind === "tool"
            ? toolCall(entry, running)
            : html`<p class="plain-text" dir="auto">${plain(entry.text ?? "").trim()}</p>`
        }
      </div>`,
    [entry, running],
  );

/** @param {{ id: string, number: number, running: boolean }} props */
export function AttemptOutput({ id, number, running }) {
  const transcript = useTranscript(id, number);
  const [logOpen, setLogOpen] = useState(false);
  const [{ entries }, log] = [transcript.conversation.value, transcript.log.value];
  const error = transcript.error.value;
  /** @type {(start: number, end: number) => unknown} */
  const drawEntries = (start, end) =>
    entries
      .slice(start, end)
      .map(
        (entry, at) => html`<${EntryRow} key=${start + at} entry=${entry} running=${running} />`,
      );
  /** @type {(start: number, end: number) => unknown} */
  const drawLog = (start, end) => html`<pre>${plain(log.slice(start, end))}</pre>`;
  const hasEntries = entries.length > 0;
  const silent = transcript.started.value && !hasEntries && !log;
  return html`${
    hasEntries &&
    html`<${LogView}
      label=${`Conversation of attempt ${number}`}
      length=${entries.length}
      size=${SHOWN_ENTRIES}
      draw=${drawEntries}
    />`
  }
  ${
    hasEntries &&
    log &&
    html`<button class="button quiet unfold" onClick=${() => setLogOpen(!logOpen)}>
      ${logOpen ? "Hide the log" : "Show the log"}
    </button>`
  }
  ${
    log &&
    (logOpen || !hasEntries) &&
    html`<${LogView}
      label=${`Log of attempt ${number}`}
      length=${log.length}
      size=${SHOWN_CHARACTERS}
      draw=${drawLog}
    />`
  }
  ${silent && html`<p class="faint">${running ? "No output yet." : "It printed nothing."}</p>`}
  ${error && html`<p class="form-error" role="alert">${error}</p>`}`;
}

/** @param {{ id: string, job?: Job }} props Text that its agent did not stay for can be a note. */
export function MessageForm({ id, job }) {
  const source = `message/${id}`;
  const { field, isEmpty, send } = useDraft(source);
  // If the box went from under the caret, the next letters would run shortcuts.
  const [focused, setFocused] = useState(false);
  const takesMessages = job?.takes_messages;
  if (!takesMessages && isEmpty && !focused) return null;
  const gone = !takesMessages && runners.value !== null;
  const tell = (/** @type {string} */ text) =>
    write("send_message", { task_id: id, text, attempt: job?.attempt }, { source });
  const leave = (/** @type {string} */ note) => addNote(id, note, source);
  return html`<form class="note-form" ...${submitting(() => send(gone ? leave : tell))}>
    <textarea
      rows="2"
      aria-label="Message to the agent"
      placeholder=${gone ? "The agent has ended." : "Send the agent a message…"}
      onFocus=${() => setFocused(true)}
      onBlur=${() => setFocused(false)}
      ...${field}
    />
    ${
      !isEmpty &&
      html`<div class="row">
        ${gone && html`<span class="faint">No agent is there to read this.</span>`}
        <button key=${gone} class="button primary">${gone ? "Leave as a note" : "Send"}</button>
      </div>`
    }
  </form>`;
}
