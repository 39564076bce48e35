// A runner's attempts at a task, with the log of the one that is open.
import { useEffect, useLayoutEffect, useRef, useState } from "../../vendor/vendor.js";
import { write } from "../actions/writes.js";
import { call } from "../api.js";
import { duration, number } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { editable } from "../model/store.js";
import { Section, Time } from "../ui/components.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import { Changes } from "./diff.js";

/** @import { Task } from "../types.js" */

/**
 * @typedef {object} Attempt
 * @property {number} number
 * @property {string} agent
 * @property {number} started_at
 * @property {number} [ended_at]
 * @property {keyof typeof OUTCOMES} outcome
 * @property {string} [gist] Why it ended, in a line or two.
 * @typedef {{ text: string, tail?: { text: string, omitted: number } }} Log
 */

const OUTCOMES = /** @type {const} */ ({
  running: ["Running", "in_progress"],
  completed: ["Completed", "completed"],
  failed: ["Failed", "failed"],
  aborted: ["Aborted", "aborted"],
  waiting: ["Left for a person", "held"],
  lost: ["Lost", "abandoned"],
});
const POLL_MS = 400;
const LAST_WORDS_POLLS = 20; // a command that is stopped goes on printing while it shuts down
const SHOWN_CHARACTERS = 50_000;
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g;

/** @param {string} line Returns what a progress bar leaves of a line that it has redrawn. */
const settled = (line) => line.split("\r").findLast(Boolean) ?? "";

/** @param {string} text */
const plain = (text) => text.replace(ESCAPES, "").split("\n").map(settled).join("\n");

/**
 * Asks only for what is new, for as long as more may come.
 * @param {string} id
 * @param {Attempt} attempt As it was when its log was opened.
 */
function useLog(id, attempt) {
  const [log, setLog] = useState(/** @type {Log | undefined} */ (undefined));
  const [error, setError] = useState("");
  useEffect(() => {
    let [text, offset, polls] = ["", 0, attempt.outcome === "running" ? LAST_WORDS_POLLS : 1];
    async function read() {
      const next = await call("read_log", { task_id: id, attempt: attempt.number, offset });
      [text, offset] = [text + next.text, next.offset];
      if (!next.running) polls--;
      setLog((last) => (last && !next.text && !next.tail ? last : { text, tail: next.tail }));
      setError("");
    }
    async function follow() {
      while (polls > 0) {
        if (!document.hidden) await read().catch(({ message }) => setError(message));
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    follow();
    return () => void (polls = 0);
  }, []);
  return { log, error };
}

/** @param {Log} log */
function whole({ text, tail }) {
  const gap = tail?.omitted ? `\n… ${number(tail.omitted)} bytes left out …\n` : "";
  return text + gap + (tail?.text ?? "");
}

/** @param {{ id: string, attempt: Attempt }} props Sticks to its end until it is scrolled up. */
function Output({ id, attempt }) {
  const { log, error } = useLog(id, attempt);
  const [all, setAll] = useState(false);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const pinned = useRef(true);
  useLayoutEffect(() => {
    if (pinned.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [log]);
  const onScroll = (/** @type {{ currentTarget: Element }} */ { currentTarget: view }) => {
    pinned.current = view.scrollHeight - view.scrollTop - view.clientHeight < 8;
  };
  const text = log ? whole(log) : "";
  const cut = !all && text.length > SHOWN_CHARACTERS;
  const silence = attempt.outcome === "running" ? "No output yet." : "It printed nothing.";
  return html`${
    text
      ? html`<pre
          class="run-log"
          ref=${box}
          role="log"
          aria-live="off"
          aria-label=${`Log of attempt ${attempt.number}`}
          tabindex="0"
          onScroll=${onScroll}
          children=${plain(cut ? text.slice(-SHOWN_CHARACTERS) : text)}
        />`
      : log && html`<p class="faint">${silence}</p>`
  }
  ${cut && html`<button class="button quiet" onClick=${() => setAll(true)}>Show from the start</button>`}
  ${error && html`<p class="form-error" role="alert">${error}</p>`}`;
}

/** @param {{ id: string, attempt: Attempt, open: boolean, toggle: () => void }} props */
function Row({ id, attempt, open, toggle }) {
  const { started_at, ended_at, gist } = attempt;
  const [word, look] = OUTCOMES[attempt.outcome];
  return html`<li class="run">
    <button class="run-title" aria-expanded=${open} title=${attempt.agent} onClick=${toggle}>
      <${StateIcon} look=${look} /><b>Attempt ${attempt.number}</b>
      <span class="clip">${word}${ended_at && ` after ${duration(ended_at - started_at)}`}</span>
      <span class="spacer"></span><${Time} time=${started_at} />
    </button>
    ${gist && html`<p class="run-reason plain-text">${gist}</p>`}
    ${open && html`<${Output} key=${attempt.outcome === "lost"} id=${id} attempt=${attempt} />`}
  </li>`;
}

/** @param {{ task: Task, detail?: object }} props There is no detail for a task in the past. */
export function Runs({ task, detail }) {
  const present = Boolean(detail);
  const { data } = useLoaded(
    async () => (present ? call("list_attempts", { task_id: task.id }) : undefined),
    [task.version, task.stale, present],
  );
  const [chosen, choose] = useState(/** @type {number | undefined} */ (undefined));
  /** @type {Attempt[]} */
  const attempts = data?.attempts.toReversed() ?? [];
  if (!attempts.length) return null;
  const opened = chosen ?? attempts[0].number;
  const stop = (/** @type {{ currentTarget: Element }} */ event) =>
    showingRefusals(event.currentTarget, () =>
      write("stop_run", { task_id: task.id, attempt: attempts[0].number, force: true }),
    );
  const stoppable = editable.value && attempts[0].outcome === "running";
  return html`<${Changes} task=${task} /><${Section}
      title="Attempts"
      count=${attempts.length}
      tool=${stoppable && html`<button class="button" onClick=${stop}>Stop</button>`}
    >
      <ul>
        ${attempts.map(
          (attempt) =>
            html`<${Row}
              key=${attempt.number}
              id=${task.id}
              attempt=${attempt}
              open=${attempt.number === opened}
              toggle=${() => choose(attempt.number === opened ? 0 : attempt.number)}
            />`,
        )}
      </ul>
    <//>`;
}
