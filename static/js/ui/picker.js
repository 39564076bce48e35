// One list to choose from, behind the palette, the menus, the filter and the task chooser.
import { useLayoutEffect, useRef, useState } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { textMatcher } from "../model/core-rules.js";
import { tasks } from "../model/store.js";
import { isFinished, lookOf } from "../states.js";
import { openDialog } from "./dialog.js";
import { useLoaded } from "./hooks.js";

/** @import { Task } from "../types.js" */

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [group]
 * @property {string} [hint]
 * @property {string} [key]
 * @property {import("../states.js").Look} [look]
 * @property {boolean} [checked] A choice that can be ticked leaves the list open.
 */

/**
 * @typedef {object} PickerProps
 * @property {string} title
 * @property {(text: string, found: string[]) => Choice[]} choices
 * @property {boolean} [searches] The store is asked too, and `found` has the tasks that it matched.
 * @property {string} [placeholder] Without one the list has no search box.
 * @property {Element | null} [anchor]
 */

const MOST_CHOICES = 100;
const SEARCH_PAUSE_MS = 150;

/** @param {string} text The page lacks descriptions, notes and results, which a search covers. */
async function searchStore(text) {
  const search = text.trim();
  const page = search && (await call("list_tasks", { search, limit: MOST_CHOICES }));
  return { text, ids: /** @type {Task[]} */ (page.tasks ?? []).map(({ id }) => id) };
}

/** @param {{ keys: string }} props */
export const Keys = ({ keys }) =>
  html`<span class="keys">${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</span>`;

/** @param {{ choice: Choice }} props */
const ChoiceContent = ({ choice: { label, hint, key, look, checked } }) =>
  html`${checked !== undefined && html`<span class="tick" data-checked=${checked}><${Icon} name="check" /></span>`}
    ${look && html`<${StateIcon} look=${look} />`}<span class="clip" dir="auto"
      >${withCode(label)}</span
    ><span class="spacer"></span>
    ${hint && html`<span class="faint">${hint}</span>`}${key && html`<${Keys} keys=${key} />`}`;

/** @param {PickerProps & { close: (choice?: Choice) => void }} props */
function Picker({ title, choices, placeholder, searches, close }) {
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const { data } = useLoaded(() => searchStore(searches ? text : ""), [text], SEARCH_PAUSE_MS);
  const shown = choices(text, data?.text === text ? data.ids : []).slice(0, MOST_CHOICES);
  const active = Math.min(cursor, shown.length - 1);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [active, text]);

  const choose = (/** @type {Choice} */ choice) =>
    choice.checked === undefined ? close(choice) : choice.run();
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setCursor((active + step + shown.length) % shown.length || 0);
    else if (event.key === "Enter" && shown[active] && !event.isComposing) choose(shown[active]);
    else return;
    event.preventDefault();
  };
  const onInput = (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) => {
    setText(currentTarget.value);
    setCursor(0);
  };
  const focus = {
    autofocus: true,
    "aria-activedescendant": shown.length ? `choice-${active}` : null,
  };
  return html`<div class="picker" onKeyDown=${onKeyDown}>
    ${
      placeholder &&
      html`<input
        role="combobox"
        aria-label=${title}
        aria-expanded=${shown.length > 0}
        aria-controls="choices"
        autocomplete="off"
        placeholder=${placeholder}
        onInput=${onInput}
        ...${focus}
      />`
    }
    <div
      id="choices"
      role="listbox"
      aria-label=${title}
      tabindex="0"
      hidden=${!shown.length}
      ref=${list}
      ...${placeholder ? {} : focus}
    >
      ${shown.map(
        (choice, index) =>
          html`${choice.group !== shown[index - 1]?.group && html`<div class="picker-group" aria-hidden="true">${choice.group}</div>`}
            <div
              id=${`choice-${index}`}
              role="option"
              aria-selected=${index === active}
              aria-checked=${choice.checked}
              onPointerMove=${() => setCursor(index)}
              onClick=${() => choose(choice)}
            >
              <${ChoiceContent} choice=${choice} />
            </div>`,
      )}
    </div>
    ${!shown.length && html`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`;
}

/** @param {PickerProps} props */
export async function pick(props) {
  /** @type {Choice | undefined} */
  const choice = await openDialog(Picker, props);
  await choice?.run();
}

/**
 * @param {Choice[]} choices
 * @param {string} text
 */
export function containing(choices, text) {
  const words = text.toLowerCase().split(/\s+/);
  return choices.filter(({ group = "", label }) =>
    words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  );
}

/**
 * Lists the tasks that match the text: the one with that id first, and finished ones last. Those
 * that only the store found come after them all, so that its answer moves no line.
 * @param {string} text
 * @param {string[]} found
 * @param {(task: Task) => unknown} run
 * @param {string[]} [except]
 * @returns {Choice[]}
 */
export function taskChoices(text, found, run, except = []) {
  const [matches, id] = [textMatcher(text), text.trim().replace(/^#/, "")];
  const rank = (/** @type {Task} */ task) => (task.id === id ? -1 : +isFinished(task));
  const known = [...tasks().values()].filter(matches).sort((a, b) => rank(a) - rank(b));
  return [...new Set([...known, ...found.flatMap((other) => tasks().get(other) ?? [])])]
    .filter((task) => !except.includes(task.id))
    .slice(0, MOST_CHOICES)
    .map((task) => ({
      label: task.subject,
      hint: taskRef(task.id),
      look: lookOf(task),
      run: () => run(task),
    }));
}

/**
 * @param {{ title: string, anchor?: Element | null, except?: string[] }} props
 * @param {(task: Task) => unknown} run
 */
export const pickTask = ({ title, anchor, except }, run) =>
  pick({
    title,
    anchor,
    placeholder: `${title}…`,
    searches: true,
    choices: (text, found) => taskChoices(text, found, run, except),
  });
