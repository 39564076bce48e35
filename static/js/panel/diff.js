// What a runner's agent changed for a task, file by file. See taskweb/api/diffs.py.
import { useState } from "../../vendor/vendor.js";
import { Refusal, request, taskUrl } from "../api.js";
import { number, plural } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { Section, withAnchor } from "../ui/components.js";
import { exactly } from "../ui/exact-text.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals } from "../ui/notices.js";
import { DiffLines } from "./diff-lines.js";

/** @import { Task } from "../types.js" */
/** @import { DiffLine } from "./diff-lines.js" */
/** @import { LineComments } from "./line-comments.js" */

/**
 * @typedef {object} DiffFile
 * @property {string} path
 * @property {number | null} added It is null for a binary file.
 * @property {number | null} removed
 * @property {number} length How many lines it has, of which `lines` are the first.
 * @property {DiffLine[]} lines
 * @property {"added" | "deleted" | "renamed"} [change]
 * @property {string} [former_path]
 * @property {[string, string]} [modes]
 * @property {boolean} [clipped]
 * @typedef {object} Diff
 * @property {number} attempt
 * @property {string} commit
 * @property {boolean} clipped
 * @property {number} total
 * @property {number} added
 * @property {number} removed
 * @property {DiffFile[]} files
 * @typedef {(query: Record<string, string | number>) => Promise<any>} Load
 */

const CHANGE_WORDS = { added: "New", deleted: "Deleted", renamed: "Renamed" };
/** @type {Record<string, string>} */
const MODE_WORDS = {
  100644: "a plain file",
  100755: "an executable file",
  120000: "a link",
  160000: "a submodule",
};

/** @type {(id: string, query: Record<string, any>) => Promise<any>} */
const fetchChanges = (id, query) => request(`${taskUrl(id)}/changes?${new URLSearchParams(query)}`);

/**
 * The data is null if the task has no recorded changes.
 * @param {Task} task
 * @param {boolean} [folded] Gives only the first few files, without their lines.
 */
export function useDiff({ id, version }, folded = false) {
  /** @type {() => Promise<Diff | null>} */
  const load = () =>
    fetchChanges(id, { folded }).catch((error) => {
      if (error instanceof Refusal && error.code === "task_invalid_state") return null;
      throw error;
    });
  return useLoaded(load, [version, folded]);
}

/**
 * A list that the server sends a page at a time. Asking twice for one page adds it once.
 * @template T
 * @param {T[]} first
 * @param {(start: number) => Promise<T[]>} loadFrom
 */
function usePages(first, loadFrom) {
  const [loaded, setLoaded] = useState(/** @type {T[]} */ ([]));
  const items = loaded.length > first.length ? loaded : first;
  const more = (/** @type {Element} */ anchor) =>
    showingRefusals(anchor, async () => setLoaded([...items, ...(await loadFrom(items.length))]));
  return { items, more };
}

/** @param {{ added: number, removed: number | null }} props */
const LineCounts = ({ added, removed }) =>
  html`<span class="line-counts">
    <span data-line="added">+${number(added)}</span>
    <span data-line="removed">−${number(removed ?? 0)}</span>
  </span>`;

/** @param {DiffFile} file Returns what its lines cannot show. */
function remarksOn({ former_path, modes, added, clipped, length }) {
  const [before, after] = (modes ?? []).map((mode) => MODE_WORDS[mode] ?? mode);
  return [
    former_path && ["It was named ", html`<code>${exactly(former_path)}</code>`, "."],
    modes && `It was ${before}, and is now ${after}.`,
    added === null && "It is a binary file, so it has no lines to show.",
    clipped && `${length ? "Some of its changes" : "Its changes"} were too large to keep here.`,
  ].filter(Boolean);
}

/** @param {{ file: DiffFile, load: Load, comments?: LineComments }} props */
function File({ file, load, comments }) {
  const { path, length, added, removed, change } = file;
  const { items: lines, more } = usePages(file.lines, (start) => load({ path, start }));
  const [closed, setClosed] = useState(false);
  const open = lines.length > 0 && !closed;
  const toggle = (/** @type {Element} */ anchor) => (lines.length ? setClosed(open) : more(anchor));
  const title = html`<code class="file-path">${exactly(path)}</code>
    ${change && html`<span class="tag">${CHANGE_WORDS[change]}</span>`}<span class="spacer"></span>
    ${added || removed ? html`<${LineCounts} added=${added} removed=${removed} />` : null}`;
  return html`<li class="diff-file" data-path=${path}>
    ${
      length
        ? html`<button class="file-title" aria-expanded=${open} onClick=${withAnchor(toggle)}>
            <${Icon} name=${open ? "down" : "right"} />${title}
          </button>`
        : html`<div class="file-title"><span class="icon"></span>${title}</div>`
    }
    ${remarksOn(file).map((words) => html`<p class="file-remark">${words}</p>`)}
    <${DiffLines} path=${path} lines=${open ? lines : undefined} comments=${comments} />
    ${
      open &&
      lines.length < length &&
      html`<button class="button quiet more-lines" onClick=${withAnchor(more)}>
        Show more (${plural(length - lines.length, "line")} left)
      </button>`
    }
  </li>`;
}

/** @param {{ id: string, diff: Diff, comments?: LineComments, folded?: boolean, children?: unknown }} props */
export function DiffFiles({ id, diff, comments, folded, children }) {
  const { attempt, commit, total } = diff;
  /** @type {Load} */
  const load = (query) => fetchChanges(id, { attempt, commit, ...query });
  /** @type {(start: number) => Promise<DiffFile[]>} */
  const filesFrom = async (start) => (await load({ start })).files;
  const { items: files, more } = usePages(diff.files, filesFrom);
  const totals = html`<${LineCounts} added=${diff.added} removed=${diff.removed} />
    <code class="faint" title=${`Commit ${commit}`}>${commit.slice(0, 8)}</code>`;
  return html`<${Section} title="Changes" count=${total} tool=${totals}>
    ${diff.clipped && html`<p class="callout" data-look="held">These changes are too large to keep whole. Git has all of them, in that commit.</p>`}
    ${comments && total > 0 && html`<p class="faint">Press a line’s number to comment on it.</p>`}
    <ul class="diff-files">
      ${files.map((file) => html`<${File} key=${file.path} file=${file} load=${load} comments=${comments} />`)}
    </ul>
    ${
      !folded &&
      files.length < total &&
      html`<button class="button quiet unfold" onClick=${withAnchor(more)}>
        Show more (${plural(total - files.length, "file")} left)
      </button>`
    }
    ${children}
  <//>`;
}

/** @param {{ task: Task }} props */
function FoldedChanges({ task }) {
  const [folded, setFolded] = useState(true);
  const { data: diff, error } = useDiff(task, folded);
  if (error) return html`<p class="form-error" role="alert">${error.message}</p>`;
  if (!diff?.total) return null;
  return html`<${DiffFiles} key=${diff.commit} id=${task.id} diff=${diff} folded=${folded}>
    <button class="button quiet unfold" onClick=${() => setFolded(!folded)}>
      ${folded ? "Show" : "Hide"} the
      diff${diff.files.length < diff.total && folded && ` of all ${number(diff.total)} files`}
    </button>
  <//>`;
}

/** @param {{ task: Task }} props A review shows the changes itself. */
export const Changes = ({ task }) =>
  task.request?.kind !== "review" && html`<${FoldedChanges} task=${task} />`;
