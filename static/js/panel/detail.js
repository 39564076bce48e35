// A task's detail for the panel. The server cuts long parts short until they are asked for.
import { useRef, useState } from "../../vendor/vendor.js";
import { request, taskUrl } from "../api.js";
import { html } from "../html.js";
import { pastPosition, replaying, revision } from "../model/store.js";
import { useLoaded } from "../ui/hooks.js";

/** @import { Task } from "../types.js" */

/**
 * @typedef {{ kind: string, task_id?: string | null, message: string }} Wait
 * @typedef {"description" | "result" | "notes" | "metadata" | "root_causes"} Part
 * @typedef {object} Detail See taskweb/api/panel.py.
 * @property {Task} task
 * @property {{ description: string, result: string, notes: string[] }} html
 * @property {{ root_causes: Wait[], downstream: string[], frees: string[] } | null} explanation
 * @property {Partial<Record<Part, number>>} cut The full size of each part that is cut.
 * @property {string} digest
 * @property {(part: Part) => void} loadWhole
 */

/** Any change may alter a task's root causes, so the server is asked again, though not often. */
const REFRESH_PAUSE_MS = 400;

/**
 * @param {string} id
 * @param {boolean} stored Whether the task has a file that can be read.
 */
export function useDetail(id, stored) {
  const [whole, setWhole] = useState(/** @type {Part[]} */ ([]));
  const last = useRef(/** @type {Detail | undefined} */ (undefined));
  const loadWhole = (/** @type {Part} */ part) => setWhole((parts) => [...parts, part]);
  async function load() {
    if (!stored) return undefined;
    const query = new URLSearchParams(whole.map((part) => ["whole", part]));
    if (replaying.value) query.set("at", String(pastPosition.value));
    if (last.current) query.set("known", last.current.digest);
    const reply = await request(`${taskUrl(id)}/detail?${query}`);
    if (reply.digest !== last.current?.digest) last.current = { ...reply, loadWhole };
    return last.current;
  }
  return useLoaded(load, [revision.value, whole], REFRESH_PAUSE_MS);
}

/** @param {{ detail?: Detail, part: Part, label: string }} props */
export function LoadWhole({ detail, part, label }) {
  if (!detail?.cut[part]) return null;
  return html`<button class="button quiet unfold" onClick=${() => detail.loadWhole(part)}>
    ${label}
  </button>`;
}
