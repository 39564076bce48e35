// Creating and editing a task. An edit sends only the fields that were changed here.
import { useState } from "../../vendor/vendor.js";
import { Refusal, call } from "../api.js";
import { moment, taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { liveTask, tasks } from "../model/store.js";
import { select } from "../model/url.js";
import { PRIORITIES } from "../states.js";
import { isolated } from "../text-direction.js";
import { openDialog } from "../ui/dialog.js";
import { draft } from "../ui/drafts.js";
import { submitOnControlEnter } from "../ui/forms.js";
import { useLoaded } from "../ui/hooks.js";
import { toast } from "../ui/notices.js";
import { pickTask } from "../ui/picker.js";
import { throwInPageWords } from "./refusals.js";
import {
  FIELD_LABELS,
  argumentsOf,
  changedFields,
  clashingFields,
  edited,
  joinList,
  splitList,
  textsOf,
} from "./task-fields.js";
import { change, noticeOf } from "./undo.js";

/** @import { Task } from "../types.js" */
/** @import { Edits, Field, Texts } from "./task-fields.js" */

const CLASH = "Someone else changed this task while you were editing. Choose which text to keep.";

/** @type {(id: string) => Promise<Task>} */
const fetchTask = (id) => call("get_task", { task_id: id }).catch(throwInPageWords);

/**
 * @param {string} id
 * @param {Edits} edits
 * @returns {Promise<boolean>} False, with nothing saved, if someone else's edit clashes with these.
 */
async function saveEdit(id, edits) {
  const current = await fetchTask(id);
  const theirs = textsOf(current);
  if (clashingFields(theirs, edits).length) return false;
  const mine = argumentsOf(edited(theirs, edits), changedFields(theirs, edits));
  const args = { task_id: id, version: current.version, ...mine };
  if (Object.keys(mine).length)
    await change(`Saved ${taskRef(id)}`, "update_task", args, { remarks: noticeOf });
  return true;
}

/**
 * @param {Texts} texts
 * @param {string} source
 */
async function saveNew(texts, source) {
  const options = { source, remarks: noticeOf };
  select([(await change("Created a task", "create_task", argumentsOf(texts), options)).id]);
  return true;
}

/** @type {Partial<Record<Field, (text: string) => string>>} */
const READABLE = {
  priority: (text) => PRIORITIES[+text] ?? `P${text}`,
  not_before: (text) => moment(new Date(text).getTime()),
  parent: (id) => `${taskRef(id)} ${isolated(tasks().get(id)?.subject ?? "")}`,
};

/** @param {{ field: Field, theirs: string, keep: () => void, take: () => void }} props */
const Clash = ({ field, theirs, keep, take }) =>
  html`<div class="clash" data-look="held" data-field=${field}>
    <div class="row">
      <b>Their ${FIELD_LABELS[field].toLowerCase()}</b><span class="spacer"></span>
      <button type="button" class="button" onClick=${keep}>Keep mine</button>
      <button type="button" class="button" onClick=${take}>Use theirs</button>
    </div>
    <p class="plain-text">${theirs ? (READABLE[field]?.(theirs) ?? theirs) : "(empty)"}</p>
  </div>`;

/** @param {{ label: string, ids: string[], most?: number, except?: string[], set: (ids: string[]) => void }} props */
function TaskField({ label, ids, most = Infinity, except = [], set }) {
  const add = (/** @type {Event} */ { currentTarget }) =>
    pickTask(
      { title: label, anchor: /** @type {Element} */ (currentTarget), except: [...ids, ...except] },
      ({ id }) => set([...ids, id]),
    );
  return html`<div class="field" role="group" aria-label=${label}>
    ${label}
    <div class="row wrap">
      ${ids.map(
        (id) =>
          html`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${taskRef(id)}`}
            onClick=${() => set(ids.filter((other) => other !== id))}
          >
            <span class="id">${taskRef(id)}</span
            ><span class="clip" dir="auto">${tasks().get(id)?.subject}</span
            ><${Icon} name="close" />
          </button>`,
      )}
      ${ids.length < most && html`<button type="button" class="button" onClick=${add}><${Icon} name="plus" />Choose</button>`}
    </div>
  </div>`;
}

/**
 * The form opens at once, so that no key press is lost, and follows the task as it changes.
 * @param {{ title: string, task: Partial<Task>, name: string, close: () => void }} props
 */
function TaskForm({ title, task, name, close }) {
  const { id } = task;
  const stored = draft(name);
  const [restored] = useState(Boolean(stored.value));
  const [refusals, setRefusals] = useState(/** @type {string[]} */ ([]));
  const [saving, setSaving] = useState(false);
  const { data } = useLoaded(
    async () => (id ? fetchTask(id) : task),
    [liveTask(id ?? ""), refusals],
  );
  /** @type {() => Edits} */
  const edits = () => JSON.parse(stored.value || "{}");
  const theirs = textsOf(data ?? task);
  const texts = edited(theirs, edits());
  const clashes = data && !saving ? clashingFields(theirs, edits()) : [];

  /** @type {(field: Field, to: string, from?: string) => void} */
  const set = (field, to, from = edits()[field]?.from ?? theirs[field]) => {
    const text = JSON.stringify({ ...edits(), [field]: to === from ? undefined : { from, to } });
    stored.value = text === "{}" ? "" : text;
  };
  const discard = () => {
    stored.value = "";
    close();
  };

  async function submit(/** @type {Event} */ event) {
    event.preventDefault();
    if (saving || clashes.length) return;
    setSaving(true);
    try {
      if (await (id ? saveEdit(id, edits()) : saveNew(edited(theirs, edits()), name))) discard();
      else setRefusals([]); // A new value loads the task again, which shows the clash.
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      setRefusals([refusal.message]);
    } finally {
      setSaving(false);
    }
  }

  /** @param {Field} field */
  const bound = (field) => ({
    name: field,
    value: texts[field],
    autocomplete: "off",
    onInput: (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) =>
      set(field, currentTarget.value),
  });
  /** @param {Field[]} fields */
  const clashesOf = (...fields) =>
    fields
      .filter((field) => clashes.includes(field))
      .map(
        (field) =>
          html`<${Clash}
            key=${field}
            field=${field}
            theirs=${theirs[field]}
            keep=${() => set(field, texts[field], theirs[field])}
            take=${() => set(field, theirs[field], theirs[field])}
          />`,
      );
  /** @type {(field: Field, props?: object) => unknown} */
  const taskField = (field, props) =>
    html`<${TaskField}
      label=${FIELD_LABELS[field]}
      ids=${splitList(texts[field])}
      set=${(/** @type {string[]} */ ids) => set(field, joinList(ids))}
      ...${props}
    />`;
  const error = clashes.length ? CLASH : refusals[0];

  return html`<form class="form editor" onSubmit=${submit} onKeyDown=${submitOnControlEnter}>
    <div class="row">
      <h2>${title}</h2>
      <span class="spacer"></span>${restored && html`<span class="tag">Your unsent draft</span>`}
    </div>
    <label class="field">Subject<input required autofocus ...${bound("subject")} /></label>
    <div>${clashesOf("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${bound("description")} />
    </label>
    <div>${clashesOf("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${bound("priority")}>
          ${[...new Set([...PRIORITIES.keys(), +texts.priority])].map((value) => html`<option value=${value}>P${value} ${PRIORITIES[value]}</option>`)}
        </select></label
      >
      <label class="field"
        >Labels<input placeholder=${'api, "1,5 days"'} ...${bound("labels")}
      /></label>
      <label class="field">Phase<input ...${bound("phase")} /></label>
    </div>
    <div class="field-row">
      <label class="field"
        >Not before<input type="datetime-local" max="4999-12-31T23:59" ...${bound("not_before")}
      /></label>
      ${taskField("parent", { most: 1, except: [id] })} ${!id && taskField("blocked_by")}
    </div>
    <div>${clashesOf("priority", "labels", "phase", "not_before", "parent")}</div>
    ${error && html`<p class="form-error" role="alert">${error}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${discard}>
        ${stored.value ? "Discard" : "Cancel"}
      </button>
      <button class="button primary" disabled=${clashes.length > 0}>
        ${id ? "Save" : "Create task"}
      </button>
    </div>
  </form>`;
}

/**
 * @param {string} title
 * @param {Partial<Task>} task
 * @param {string} name The name of its draft.
 */
async function openForm(title, task, name) {
  await openDialog(TaskForm, { title, task, name });
  const reopen = { label: "Continue", run: () => openForm(title, task, name) };
  if (draft(name).value) toast("Your draft is kept.", reopen);
}

/** @param {Partial<Task>} [preset] */
export const createTask = (preset = {}) =>
  openForm("New task", preset, `new/${JSON.stringify(preset)}`);

/** @param {string} id The feed may have cut the description short, so the form fetches it. */
export const editTask = (id) =>
  openForm(`Edit ${taskRef(id)}`, { ...tasks().get(id), id, description: "" }, `edit/${id}`);
