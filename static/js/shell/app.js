import { computed, useSignalEffect } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { loaded, mayWrite, revision, store, tasks } from "../model/plan.js";
import { replayAt, selection, side, view } from "../model/route.js";
import { boot } from "../socket.js";
import { Banners } from "./banners.js";
import { Graph } from "./graph.js";
import { Header } from "./header.js";
import { command, lazy } from "./lazy.js";
import { Toolbar } from "./toolbar.js";

/** The graph chooses its opening view for the room that a panel leaves it. */
const emptySide = html`<div class="side"></div>`;
const Panel = lazy(() => import("../panel/panel.js"), "panel", emptySide);
const Attention = lazy(() => import("../panel/attention.js"), "panel", emptySide);
const LAZY_VIEWS = {
  board: lazy(() => import("../lists/board.js"), "lists"),
  table: lazy(() => import("../lists/table.js"), "lists"),
  timeline: lazy(() => import("../timeline/timeline.js"), "timeline"),
  insights: lazy(() => import("../insights/insights.js"), "insights"),
};
const Replay = lazy(() => import("../timeline/replay.js"), "timeline");
const Home = lazy(() => import("./home.js"), "home");

const empty = computed(() => revision.value > 0 && tasks().size === 0);

function EmptyStore() {
  if (replayAt.value) return html`<div class="blank"><h2>No tasks at this moment</h2></div>`;
  return html`<div class="blank">
    <h2>No tasks yet</h2>
    <p>Tasks appear here the moment that anything writes them to this store.</p>
    <pre><code>taskweb add "Write the first task"</code></pre>
    <div class="row wrap">
      ${mayWrite && html`<button class="button primary" onClick=${command("create")}>Create a task</button>`}
      ${mayWrite && html`<button class="button" onClick=${command("import")}>Import a plan</button>`}
      <button class="button" onClick=${command("replay")}>Replay its history</button>
    </div>
  </div>`;
}

function Stage() {
  const name = view.value;
  const blank = empty.value && name !== "timeline";
  return html`<main class="stage" aria-busy=${!loaded.value}>
    <${Graph} shown=${name === "graph" && !blank} />
    ${!loaded.value && html`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${loaded.value && (blank ? html`<${EmptyStore} />` : name !== "graph" && html`<${LAZY_VIEWS[name]} />`)}
    ${replayAt.value && loaded.value && html`<${Replay} />`}
  </main>`;
}

function Side() {
  if (!loaded.value) return null;
  if (selection.value.length) return html`<${Panel} />`;
  return side.value === "attention" ? html`<${Attention} />` : null;
}

function useTitle() {
  useSignalEffect(() => {
    const task = loaded.value && tasks().get(selection.value.at(-1) ?? "");
    const parts = [task && task.subject, store.value?.title, "Taskweb"];
    document.title = parts.filter(Boolean).join(" · ");
  });
}

export function App() {
  useTitle();
  if (!boot.store) return html`<${Header} /><${Banners} /><${Home} />`;
  return html`<${Header} /><${Toolbar} /><${Banners} />
    <div class="workspace"><${Stage} /><${Side} /></div>`;
}
