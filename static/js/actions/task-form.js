// Creating and editing a task. An edit sends only the fields that were changed here.
import { useState } from "../../vendor/vendor.js";
import { Refusal, call } from "../api.js";
import { taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { tasks } from "../model/store.js";
import { select } from "../model/url.js";
import { DEFAULT_PRIORITY, PRIORITIES } from "../states.js";
import { openDialog } from "../ui/dialog.js";
import { pickTask } from "../ui/picker.js";
import { change } from "./undo.js";

/** @import { Task } from "../types.js" */

const LABELS = {
  subject: "Subject",
  description: "Description",
  priority: "Priority",
  labels: "Labels",
  phase: "Phase",
  parent: "Parent",
};

/** @typedef {keyof typeof LABELS} Field */
/** @typedef {Record<Field, string>} Draft */

const FIELDS = /** @type {Field[]} */ (Object.keys(LABELS));

/**
 * @param {Partial<Task>} task
 * @returns {Draft}
 */
const draftOf = (task) => ({
  subject: task.subject ?? "",
  description: task.description ?? "",
  priority: String(task.priority ?? DEFAULT_PRIORITY),
  labels: (task.labels ?? []).join(", "),
  phase: task.phase ?? "",
  parent: task.parent ?? "",
});

/** @type {(a: Draft, b: Draft) => Field[]} */
const differences = (a, b) => FIELDS.filter((field) => a[field] !== b[field]);

/**
 * @param {Draft} draft
 * @param {Field[]} fields
 */
function argumentsOf(draft, fields) {
  const labels = draft.labels.split(",").map((label) => label.trim());
  const all = { ...draft, priority: Number(draft.priority), labels: labels.filter(Boolean) };
  return Object.fromEntries(fields.map((field) => [field, all[field]]));
}

/**
 * Saves, unless someone else has changed one of the same fields since `base` was read.
 * @param {string} id
 * @param {Draft} base
 * @param {Draft} draft
 * @returns {Promise<Draft | undefined>} Their version, when the two clash.
 */
async function saveEdit(id, base, draft) {
  const mine = differences(base, draft);
  if (!mine.length) return;
  // Comparing content also catches a text editor, which changes a file without raising its version.
  const current = await call("get_task", { task_id: id });
  const theirs = draftOf(current);
  if (mine.some((field) => theirs[field] !== base[field] && theirs[field] !== draft[field]))
    return theirs;
  await change(`Saved ${taskRef(id)}`, "update_task", {
    task_id: id,
    version: current.version,
    ...argumentsOf(draft, mine),
  });
}

/**
 * @param {Draft} draft
 * @param {string[]} blockers
 */
async function saveNew(draft, blockers) {
  const fields = [...new Set(["subject", ...differences(draftOf({}), draft)])];
  const args = { ...argumentsOf(draft, /** @type {Field[]} */ (fields)), blocked_by: blockers };
  select([(await change("Created a task", "create_task", args)).id]);
}

/** @param {{ field: Field, theirs: string, take: () => void }} props */
const Clash = ({ field, theirs, take }) =>
  html`<div class="clash" data-look="held" data-field=${field}>
    <div class="row">
      <b>Their ${field}</b><span class="spacer"></span
      ><button type="button" class="button" onClick=${take}>Use theirs</button>
    </div>
    <p class="plain-text">${(field === "priority" ? PRIORITIES[+theirs] : theirs) || "(empty)"}</p>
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
            ><span class="clip">${tasks().get(id)?.subject}</span><${Icon} name="close" />
          </button>`,
      )}
      ${ids.length < most && html`<button type="button" class="button" onClick=${add}><${Icon} name="plus" />Choose</button>`}
    </div>
  </div>`;
}

/** @param {{ title: string, task: Partial<Task>, close: () => void }} props */
function TaskForm({ title, task, close }) {
  const [base, setBase] = useState(() => draftOf(task));
  const [draft, setDraft] = useState(base);
  const [blockers, setBlockers] = useState(task.id ? [] : (task.blocked_by ?? []));
  const [clashes, setClashes] = useState(/** @type {Field[]} */ ([]));
  const [error, setError] = useState("");
  const [saving, setSaving] = useState(false);
  const set = (/** @type {Field} */ field, /** @type {string} */ value) =>
    setDraft((last) => ({ ...last, [field]: value }));

  /** @param {Draft} theirs Becomes the base, with what was typed here kept on top of it. */
  function showClash(theirs) {
    const mine = differences(base, draft);
    setClashes(mine.filter((field) => theirs[field] !== base[field]));
    setDraft((last) => ({
      ...theirs,
      ...Object.fromEntries(mine.map((field) => [field, last[field]])),
    }));
    setBase(theirs);
    setError(
      "Someone else changed this task while you were editing. Your text is kept, and theirs is shown under it.",
    );
  }

  async function submit(/** @type {Event} */ event) {
    event.preventDefault();
    if (saving) return;
    setSaving(true);
    try {
      const theirs = await (task.id ? saveEdit(task.id, base, draft) : saveNew(draft, blockers));
      if (theirs) showClash(theirs);
      else close();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      setError(refusal.message);
    } finally {
      setSaving(false);
    }
  }

  /** @param {Field} field */
  const bound = (field) => ({
    name: field,
    value: draft[field],
    autocomplete: "off",
    onInput: (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) =>
      set(field, currentTarget.value),
  });
  const open = clashes.filter((field) => base[field] !== draft[field]);
  /** @param {Field[]} fields */
  const theirs = (...fields) =>
    fields
      .filter((field) => open.includes(field))
      .map(
        (field) =>
          html`<${Clash}
            field=${field}
            theirs=${base[field]}
            take=${() => set(field, base[field])}
          />`,
      );

  return html`<form class="form editor" onSubmit=${submit} onKeyDown=${submitOnControlEnter}>
    <h2>${title}</h2>
    <label class="field">Subject<input required autofocus ...${bound("subject")} /></label>
    <div>${theirs("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${bound("description")} />
    </label>
    <div>${theirs("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${bound("priority")}>
          ${[...new Set([...PRIORITIES.keys(), +draft.priority])].map((value) => html`<option value=${value}>P${value} ${PRIORITIES[value]}</option>`)}
        </select></label
      >
      <label class="field">Labels<input placeholder="api, docs" ...${bound("labels")} /></label>
      <label class="field">Phase<input ...${bound("phase")} /></label>
    </div>
    <div class="field-row">
      <${TaskField}
        label="Parent"
        most=${1}
        ids=${draft.parent ? [draft.parent] : []}
        except=${task.id ? [task.id] : []}
        set=${(/** @type {string[]} */ ids) => set("parent", ids[0] ?? "")}
      />
      ${!task.id && html`<${TaskField} label="Waits for" ids=${blockers} set=${setBlockers} />`}
    </div>
    <div>${theirs("priority", "labels", "phase", "parent")}</div>
    ${error && html`<p class="form-error" role="alert">${error}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${() => close()}>Cancel</button>
      <button class="button primary">
        ${!task.id ? "Create task" : open.length ? "Save mine" : "Save"}
      </button>
    </div>
  </form>`;
}

/** @param {KeyboardEvent} event */
export function submitOnControlEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
}

/** @param {Partial<Task>} [preset] */
export const createTask = (preset = {}) =>
  openDialog(TaskForm, { title: "New task", task: preset });

/** @param {string} id */
export async function editTask(id) {
  const task = await call("get_task", { task_id: id });
  await openDialog(TaskForm, { title: `Edit ${taskRef(id)}`, task });
}
