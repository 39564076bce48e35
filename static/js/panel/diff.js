// What a runner's agent changed for a task: its files, and the patch.
import { useState } from "../../vendor/vendor.js";
import { Refusal, call } from "../api.js";
import { number } from "../format.js";
import { html } from "../html.js";
import { Section, ShortList } from "../ui/components.js";
import { useLoaded } from "../ui/hooks.js";

/** @import { Props } from "./sections.js" */

/**
 * @typedef {{ path: string, added: number | null, removed: number | null }} FileChange
 * @typedef {{ commit: string, files: FileChange[], patch: string, clipped?: boolean }} Diff
 */

const FIRST_LINES = 2_000;

/** @param {string} line */
function kindOf(line) {
  if (line.startsWith("diff ")) return "file";
  return { "+": "added", "-": "removed", "@": "hunk" }[line[0]] ?? "context";
}

/** @param {{ patch: string }} props The first line of a file's header says all that the rest do. */
function Patch({ patch }) {
  const [limit, setLimit] = useState(FIRST_LINES);
  const lines = patch
    .replace(/^(diff .*\n(?:(?:new|deleted) file .*\n)?)index .*\n(?:--- .*\n\+\+\+ .*\n)?/gm, "$1")
    .trimEnd()
    .split("\n");
  const shown = lines
    .slice(0, limit)
    .map((line) => html`<span data-line=${kindOf(line)}>${`${line}\n`}</span>`);
  return html`<pre class="patch" role="group" aria-label="Patch" tabindex="0" children=${shown} />
    ${
      lines.length > limit &&
      html`<button class="button quiet" onClick=${() => setLimit(Infinity)}>
        Show all ${number(lines.length)} lines
      </button>`
    }`;
}

/** @param {FileChange} file */
const fileRow = ({ path, added, removed }) =>
  html`<li key=${path} class="row changed-file">
    <code class="clip" title=${path}>${path}</code><span class="spacer"></span>
    <span class="faint"
      >${added === null ? "binary" : `+${number(added)} −${number(removed ?? 0)}`}</span
    >
  </li>`;

/**
 * @param {string} id
 * @returns {Promise<Diff | undefined>}
 */
const load = (id) =>
  call("get_changes", { task_id: id }).catch((error) => {
    if (!(error instanceof Refusal && error.code === "task_invalid_state")) throw error;
  });

/** @param {Props} props */
export function Changes({ task }) {
  const { data: diff, error } = useLoaded(() => load(task.id), [task.version]);
  const [opened, open] = useState(false);
  if (error) return html`<p class="form-error" role="alert">${error.message}</p>`;
  if (!diff?.files.length) return null;
  return html`<${Section}
    title="Changes"
    count=${diff.files.length}
    tool=${html`<code class="faint" title=${diff.commit}>${diff.commit.slice(0, 8)}</code>`}
  >
    <${ShortList} items=${diff.files} each=${fileRow} />
    ${
      opened || task.request?.kind === "review"
        ? html`<${Patch} patch=${diff.patch} />`
        : html`<button class="button quiet unfold" onClick=${() => open(true)}>
            Show the patch
          </button>`
    }
    ${diff.clipped && html`<p class="faint">This is cut short. Git has all of it, in that commit.</p>`}
  <//>`;
}
