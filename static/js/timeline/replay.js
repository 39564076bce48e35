// The slider that shows the graph, the board and the table as they stood at a past moment.
import { useEffect, useRef, useState } from "../../vendor/vendor.js";
import { moment, taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { fetchPast, position, showPast } from "../model/store.js";
import { go, replayAt, view } from "../model/url.js";
import { isolated } from "../text-direction.js";
import { useLoaded } from "../ui/hooks.js";
import { fetchActivity } from "./history.js";

/** @import { TimelineEvent } from "../types.js" */

const STEP_MS = 500;

/** @param {number} at */
async function loadMoment(at) {
  const history = await fetchActivity({ before: at + 1, limit: 1 });
  const shown = Math.min(Math.max(at, history.begins), history.position);
  const graph = await fetchPast(shown);
  return { at, graph, begins: history.begins, entry: history.entries.at(0) };
}

/** @param {{ entry?: TimelineEvent }} props */
function Caption({ entry }) {
  if (!entry) return html`<b>Where the history begins</b>`;
  const { time, actor, verb, id, subject, count } = entry;
  const more = count > 1 ? `, and ${count - 1} more` : "";
  return html`<b>${moment(time)}</b>
    <span class="faint">${` ${actor} ${verb} ${taskRef(id)} ${isolated(subject)}${more}`}</span>`;
}

export function Replay() {
  const at = Math.max(0, Math.trunc(Number(replayAt.value)) || 0);
  const [playing, setPlaying] = useState(false);
  const slider = useRef(/** @type {HTMLInputElement | null} */ (null));
  const { data, error } = useLoaded(() => loadMoment(at), [at]);
  const [first, last] = [data?.begins ?? 0, position.value];
  const move = (/** @type {number} */ to) => go({ at: String(to) }, { replace: true });

  useEffect(() => void (data && showPast(data.graph)), [data]);
  useEffect(() => {
    slider.current?.focus();
    return () => showPast(null);
  }, []);
  useEffect(() => {
    if (!playing || data?.at !== at) return;
    if (at >= last) return setPlaying(false);
    const timer = setTimeout(() => move(Math.max(at, first) + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, data]);

  const play = () => {
    if (!playing && at >= last) move(first);
    setPlaying(!playing);
  };
  return html`<section class="replay" aria-label="Replay">
    <button
      class="button square"
      aria-label=${playing ? "Pause" : "Play"}
      disabled=${first >= last}
      onClick=${play}
    >
      <${Icon} name=${playing ? "pause" : "play"} />
    </button>
    <div>
      <p class="clip" role="status">
        ${error ? error.message : data ? html`<${Caption} entry=${data.entry} />` : "Loading…"}
      </p>
      <input
        type="range"
        aria-label="Moment in history"
        ref=${slider}
        min=${first}
        max=${last}
        value=${at}
        onInput=${(/** @type {any} */ event) => move(event.currentTarget.valueAsNumber)}
      />
    </div>
    <button class="button primary" onClick=${() => go({ at: null })}>Back to live</button>
  </section>`;
}

export function toggleReplay() {
  const leave = view.value === "timeline" || view.value === "insights" ? { view: null } : {};
  go(replayAt.value ? { at: null } : { at: String(position.value), ...leave });
}
