import { boot, call } from "../api.js";
import { plural } from "../format.js";
import { matches } from "../model/filter.js";
import { replaying, tasks } from "../model/store.js";
import { showingRefusals, toast } from "../ui/notices.js";
import { pick } from "../ui/picker.js";

const FORMATS = [
  ["json", "JSON", "everything"],
  ["markdown", "Markdown", "checklist"],
  ["csv", "CSV", "spreadsheet"],
  ["mermaid", "Mermaid", "diagram"],
  ["dot", "DOT", "Graphviz"],
  ["swarm", "Swarm YAML", "oh-my-pi"],
];

export const canExport = () => boot.store && !replaying.value;

/**
 * @param {string} format
 * @param {string[] | null} ids
 */
async function save(format, ids) {
  const result = await call("export_tasks", { format, task_ids: ids });
  const name = result.file_name.replace(/^[^.]*/, () => boot.store);
  download(new Blob([result.content], { type: result.media_type }), name);
  const caveats = [...(result.unreadable ?? []).slice(0, 1), ...result.omitted];
  toast([`Exported ${plural(result.tasks, "task")}.`, ...caveats].join(" "));
}

/** @param {Element | null} [anchor] */
export function chooseExport(anchor) {
  const filter = matches.value;
  const ids = filter && [...tasks().values()].filter(filter).map(({ id }) => id);
  const group = ids ? `Export ${plural(ids.length, "filtered task")} as` : "Export all tasks as";
  const choices = FORMATS.map(([format, label, hint]) => ({
    label,
    hint,
    group,
    run: () => showingRefusals(anchor, () => save(format, ids)),
  }));
  return pick({ title: "Export", anchor, choices: () => choices });
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
