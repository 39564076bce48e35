// A dropped or chosen file is tried as a dry run, and is written only once the person has seen that.
import { useState } from "../../vendor/vendor.js";
import { change } from "../actions/undo.js";
import { Refusal, boot, call } from "../api.js";
import { number, plural } from "../format.js";
import { html } from "../html.js";
import { editable } from "../model/store.js";
import { ShortList, StateLabel } from "../ui/components.js";
import { openDialog } from "../ui/dialog.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import { LeftTasks, NEW_PLAN, WhichPlan, fateArguments, planArguments } from "./decisions.js";

/** @import { Task } from "../types.js" */
/** @import { EarlierPlan, Fates, LeftTask, NewRow } from "./decisions.js" */

/**
 * @typedef {{ about: string, outcome: string, row: string, reason: string, line?: number }} Remark
 * @typedef {Record<string, number>} Tally
 * @typedef {{ format: string, rows: Tally, edges: Tally, parents: Tally, remarks: Remark[],
 *   preview: Task[], archived?: number, inherited?: object,
 *   left_behind?: string, plan?: string, similar?: EarlierPlan[], undecided?: boolean,
 *   left?: LeftTask[], new_rows?: NewRow[], dropped?: string[] }} Report
 */

const MOST_BYTES = 16 * 1024 * 1024;
const OUTCOMES = {
  conflict: "In conflict",
  skipped: "Skipped",
  reinterpreted: "Reinterpreted",
};

/** @param {string} message */
const refusal = (message) => new Refusal({ code: "invalid_arguments", message });

/** @param {File} file */
export async function read(file) {
  const instead = "Use `taskweb import` for it.";
  if (file.size > MOST_BYTES) throw refusal(`${file.name} is over 16 MiB. ${instead}`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal(`${file.name} is a folder, or cannot be read. ${instead}`);
  });
  try {
    return { name: file.name, content: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw refusal(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** @param {{ name: string, tally: Tally }} props */
function Count({ name, tally: { total, ...outcomes } }) {
  const parts = Object.entries(outcomes)
    .filter(([, count]) => count)
    .map(([word, count]) => `${number(count)} ${word === "conflicts" ? "in conflict" : word}`);
  return html`<div>
    <dt>${name}</dt>
    <dd><b>${number(total)}</b><span class="faint">${parts.join(", ")}</span></dd>
  </div>`;
}

/** @param {{ outcome: string, title: string, remarks: Remark[] }} props */
function Remarks({ outcome, title, remarks }) {
  const found = remarks.filter((remark) => remark.outcome === outcome);
  const each = (/** @type {Remark} */ { row, line, reason }) =>
    html`<li><b>${row}</b>${`${line ? ` (line ${line})` : ""}: ${reason}`}</li>`;
  if (!found.length) return null;
  return html`<details open=${outcome === "conflict"}>
    <summary>${`${title}: ${number(found.length)}`}</summary>
    <${ShortList} items=${found} each=${each} />
  </details>`;
}

/** @param {{ report: Report }} props */
function Preview({ report }) {
  const { rows, edges, parents, remarks, preview, inherited, left_behind } = report;
  const each = (/** @type {Task} */ task) =>
    html`<li class="row">
      <${StateLabel} task=${task} /><span class="clip">${task.subject}</span>
    </li>`;
  return html`<dl class="exchange-counts">
      <${Count} name="Rows" tally=${rows} />
      <${Count} name="Edges" tally=${edges} />
      <${Count} name="Parents" tally=${parents} />
    </dl>
    <div class="exchange-details">
      ${inherited && html`<p>Its history, recovery points and run logs come with it.</p>`}
      ${left_behind && html`<p>${`The history stays behind. ${left_behind}`}</p>`}
      ${Object.entries(OUTCOMES).map(
        ([outcome, title]) =>
          html`<${Remarks} outcome=${outcome} title=${title} remarks=${remarks} />`,
      )}
      <${ShortList} items=${preview} each=${each} />
    </div>`;
}

/**
 * Tries the import with the person's answers so far. Each question stays as it was first put,
 * because an answer takes it out of the next report.
 * @param {File} file
 * @param {string} plan
 * @param {Fates} fates
 * @param {Map<string, Promise<Report>>} asked By plan, the report before any task's fate is chosen.
 */
async function rehearse(file, plan, fates, asked) {
  const source = await read(file);
  /** @type {(more: object) => Promise<Report>} */
  const dryRun = (more) => call("import_tasks", { ...source, ...more, dry_run: true });
  const questions = (/** @type {string} */ id) => {
    const report = asked.get(id) ?? dryRun(planArguments(id));
    asked.set(id, report);
    return report;
  };
  const [first, base] = await Promise.all([questions(""), questions(plan)]);
  const answers = { ...planArguments(plan), ...fateArguments(fates) };
  const report = Object.keys(fates).length ? await dryRun(answers) : base;
  return { request: { ...source, ...answers }, plan, fates, first, base, report };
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
  const [{ plan, fates }, answer] = useState({ plan: "", fates: /** @type {Fates} */ ({}) });
  const [asked] = useState(() => new Map());
  const { data, error } = useLoaded(() => rehearse(file, plan, fates, asked), [plan, fates]);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const report = data?.report;
  const action = report ? actionOf(report) : "";
  // Only what the preview shows may be written.
  const settled = data?.plan === plan && data.fates === fates && !report?.undecided;
  const trouble = failure || error?.message;
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (!data || !settled) return;
    setBusy(true);
    commit(data.request).then(close, ({ message }) => {
      setFailure(message);
      setBusy(false);
    });
  };
  const standing = action ? "Nothing has been written yet." : "There is nothing new to import.";
  const plans = data?.first.similar;
  const assumed = data?.first.undecided ? "" : (data?.first.plan ?? NEW_PLAN);
  const left = data?.plan === plan && data.base.left;
  return html`<form class="form exchange" onSubmit=${submit}>
    <h2 class="clip">${title}</h2>
    ${!trouble && html`<p class="faint" role="status">${report ? `Read as ${report.format}. ${standing}` : "Reading…"}</p>`}
    ${trouble && html`<p class="clash" role="alert" data-look="failed">${trouble}</p>`}
    <div class="exchange-body">
      ${plans && html`<${WhichPlan} plans=${plans} chosen=${plan || assumed} choose=${(/** @type {string} */ id) => answer({ plan: id, fates: {} })} />`}
      ${left && html`<${LeftTasks} left=${left} rows=${data.base.new_rows ?? []} fates=${fates} decide=${(/** @type {Fates} */ chosen) => answer({ plan, fates: chosen })} />`}
      ${report && !report.undecided && html`<${Preview} report=${report} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${() => close()}>
        ${action ? "Cancel" : "Close"}
      </button>
      ${action && html`<button class="button primary" disabled=${busy || !settled}>${busy ? "Importing…" : report?.undecided ? "Import" : action}</button>`}
    </div>
  </form>`;
}

/** @param {File} file */
const previewFile = (file) => openDialog(ImportDialog, { title: `Import ${file.name}`, file });

export function chooseImport() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files?.[0] && previewFile(input.files[0]);
  input.click();
}

/** @param {FileList} files */
function receive(files) {
  if (!boot.store) throw refusal("Open a store first, then drop the file on it.");
  if (!editable.value) throw refusal("Tasks cannot be changed here, so nothing can be imported.");
  if (files.length > 1) throw refusal("Drop one file at a time.");
  if (files.length) previewFile(files[0]);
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
