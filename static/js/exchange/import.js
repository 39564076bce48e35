// A dropped or chosen file is tried as a dry run, and is written only once the person has seen that.
import { useRef, useState } from "../../vendor/vendor.js";
import { change } from "../actions/undo.js";
import { Refusal, boot, call } from "../api.js";
import { number, plural } from "../format.js";
import { html } from "../html.js";
import { editable } from "../model/store.js";
import { openDialog } from "../ui/dialog.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import {
  LeftTasks,
  NEW_PLAN,
  WhichColumn,
  WhichOrder,
  WhichPlan,
  fateArguments,
  planArguments,
} from "./decisions.js";
import { chooseFile, onlyFile, readFile, refusal } from "./files.js";
import { Preview } from "./preview.js";

/** @import { Fates } from "./decisions.js" */
/** @import { Report } from "./preview.js" */

/** @typedef {{ column: string, plan: string, order: string, fates: Fates }} Answers Each is empty until it is given. */

/**
 * Tries the import with the person's answers so far. Each question stays as it was first put,
 * because an answer takes it out of the next report.
 * @param {File} file
 * @param {Answers} given
 * @param {Map<string, Promise<Report>>} asked By column and plan, the report before other answers.
 */
async function tryImport(file, given, asked) {
  const { column, plan, order, fates } = given;
  const source = { ...(await readFile(file)), subject_column: column || null };
  /** @type {(more: object) => Promise<Report>} */
  const dryRun = (more) => call("import_tasks", { ...source, ...more, dry_run: true });
  const questions = (/** @type {string} */ id) => {
    const key = JSON.stringify([column, id]);
    const report = asked.get(key) ?? dryRun(planArguments(id));
    asked.set(key, report);
    return report;
  };
  const [first, base] = await Promise.all([questions(""), questions(plan)]);
  const answers = { ...planArguments(plan), ...fateArguments(fates), order: order || null };
  const report = order || Object.keys(fates).length ? await dryRun(answers) : base;
  return { request: { ...source, ...answers }, given, first, base, report };
}

/** @param {{ name: string }} request */
const commit = (request) => change(`Imported ${request.name}`, "import_tasks", request);

/** @param {Report} report The button's label is empty if the import would change nothing. */
function actionOf({ rows, archived = 0, dropped = [] }) {
  const count = rows.added + rows.updated + archived;
  if (!dropped.length) return count ? `Import ${plural(count, "task")}` : "";
  return count
    ? `Import ${plural(count, "task")}, drop ${number(dropped.length)}`
    : `Drop ${plural(dropped.length, "task")}`;
}

/** @param {{ file: File, title: string, close: () => void }} props */
function ImportDialog({ file, title, close }) {
  const [given, setGiven] = useState(
    /** @type {Answers} */ ({ column: "", plan: "", order: "", fates: {} }),
  );
  const { column, plan, order, fates } = given;
  const answer = (/** @type {Partial<Answers>} */ more) => setGiven({ ...given, ...more });
  const [asked] = useState(() => new Map());
  const { data, error } = useLoaded(() => tryImport(file, given, asked), [given]);
  // The question of the column stays in view once it is answered, so that the answer can be changed.
  const columns = useRef(/** @type {string[] | undefined} */ (undefined));
  const needsColumn = error instanceof Refusal && "columns" in error.details;
  if (needsColumn) columns.current ??= error.details.columns;
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const report = data?.report;
  const action = report ? actionOf(report) : "";
  // Only what the preview shows may be written.
  const settled = data?.given === given && !report?.undecided;
  const trouble = failure || (needsColumn && !column ? "" : error?.message);
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (!data || !settled) return;
    setBusy(true);
    commit(data.request).then(close, ({ message }) => {
      setFailure(message);
      setBusy(false);
    });
  };
  const unwritten = action ? "Nothing has been written yet." : "There is nothing new to import.";
  const standing = busy ? "The import goes on if you close this." : unwritten;
  const waiting =
    needsColumn && !column
      ? "None of its headings is a usual name for a task's subject."
      : "Reading…";
  const plans = data?.first.similar;
  const assumed = data?.first.undecided ? "" : (data?.first.plan ?? NEW_PLAN);
  const left = data?.given.plan === plan && data.base.left;
  const orders = data && !data.report.undecided && data.base.orders;
  return html`<form class="form exchange" onSubmit=${submit}>
    <h2 class="clip">${title}</h2>
    ${!trouble && html`<p class="faint" role="status">${report ? `Read as ${report.format_title}. ${standing}` : waiting}</p>`}
    ${trouble && html`<p class="clash" role="alert" data-look="failed">${trouble}</p>`}
    <div class="exchange-body">
      ${columns.current && html`<${WhichColumn} columns=${columns.current} chosen=${column} choose=${(/** @type {string} */ name) => answer({ column: name, plan: "", fates: {} })} />`}
      ${plans && html`<${WhichPlan} plans=${plans} chosen=${plan || assumed} choose=${(/** @type {string} */ id) => answer({ plan: id, fates: {} })} />`}
      ${left && html`<${LeftTasks} left=${left} rows=${data.base.new_rows ?? []} fates=${fates} decide=${(/** @type {Fates} */ chosen) => answer({ fates: chosen })} />`}
      ${orders && html`<${WhichOrder} orders=${orders} chosen=${order || data.base.order} choose=${(/** @type {string} */ name) => answer({ order: name })} />`}
      ${report && !report.undecided && html`<${Preview} report=${report} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${() => close()}>
        ${action && !busy ? "Cancel" : "Close"}
      </button>
      ${action && html`<button class="button primary" disabled=${busy || !settled}>${busy ? "Importing…" : report?.undecided ? "Import" : action}</button>`}
    </div>
  </form>`;
}

/** @param {File} file */
const previewFile = (file) => openDialog(ImportDialog, { title: `Import ${file.name}`, file });

export const chooseImport = () => chooseFile(previewFile);

/** @param {FileList} files */
function receive(files) {
  if (!boot.store) throw refusal("Open a store first, then drop the file on it.");
  if (!editable.value) throw refusal("Tasks cannot be changed here, so nothing can be imported.");
  if (files.length) previewFile(onlyFile(files));
}

/** Every file is caught, or the browser would leave the page to show it. */
export function listenForDrops() {
  const { classList } = document.documentElement;
  /** @param {DragEvent} event */
  const follow = (event) => {
    const carried = event.dataTransfer;
    if (!carried?.types.includes("Files")) return;
    event.preventDefault();
    const free = !document.querySelector("dialog");
    classList.toggle("dropping", event.type === "dragover" && free && editable.value);
    if (event.type === "drop" && free) showingRefusals(null, () => receive(carried.files));
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, follow);
}
