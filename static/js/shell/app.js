import { computed, useSignalEffect } from "../../vendor/vendor.js";
import { boot } from "../api.js";
import { html } from "../html.js";
import { command, later, lazy, onceArrived } from "../lazy.js";
import {
  liveTask,
  loaded,
  mayWrite,
  problems,
  revision,
  store,
  tasks,
  unreadable,
} from "../model/store.js";
import { replayAt, selection, side, view } from "../model/url.js";
import { isolated } from "../text-direction.js";
import { Banners } from "./banners.js";
import { Graph } from "./graph-host.js";
import { Header } from "./header.js";
import { Toolbar } from "./toolbar.js";

/** The graph chooses its opening view for the room that a panel leaves it. */
const emptySide = html`<div class="side"></div>`;
const Panel = lazy((parts) => parts.Panel, emptySide);
const Attention = lazy((parts) => parts.Attention, emptySide);
const Runners = lazy((parts) => parts.Runners, emptySide);
const LAZY_VIEWS = {
  board: lazy((parts) => parts.Board),
  table: lazy((parts) => parts.Table),
  timeline: lazy((parts) => parts.Timeline),
  insights: lazy((parts) => parts.Insights),
};
const Replay = lazy((parts) => parts.Replay);
const AwayBanner = onceArrived((parts) => parts.AwayBanner);
const Home = lazy((parts) => parts.Home);

const empty = computed(() => revision.value > 0 && tasks().size === 0);

function EmptyStore() {
  if (replayAt.value) return html`<div class="blank"><h2>No tasks at this moment</h2></div>`;
  if (unreadable.value) {
    return html`<div class="blank">
      <h2>The store cannot be read</h2>
      <p>Its tasks appear here as soon as it can.</p>
    </div>`;
  }
  if (problems.value.length) {
    return html`<div class="blank">
      <h2>No tasks can be shown</h2>
      <p>The message above says why, and what to do.</p>
    </div>`;
  }
  if (store.value?.plan) {
    return html`<div class="blank">
      <h2>No tasks yet</h2>
      <p>They appear here the moment that the plan has any.</p>
    </div>`;
  }
  return html`<div class="blank">
    <h2>No tasks yet</h2>
    <p>Tasks appear here the moment that anything writes them to this store.</p>
    ${mayWrite && html`<pre><code>${boot.command} add "Write the first task"</code></pre>`}
    <div class="row wrap">
      ${mayWrite && html`<button class="button primary" onClick=${command("create")}>Create a task</button>`}
      ${mayWrite && html`<button class="button" onClick=${command("import")}>Import a plan</button>`}
      <button class="button" onClick=${command("replay")}>Replay its history</button>
    </div>
  </div>`;
}

function MainView() {
  const name = view.value;
  const blank = empty.value && name !== "timeline";
  return html`<main class="main-view" aria-busy=${!loaded.value}>
    <${Graph} shown=${name === "graph" && !blank} later=${later} />
    ${!loaded.value && html`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${loaded.value && (blank ? html`<${EmptyStore} />` : name !== "graph" && html`<${LAZY_VIEWS[name]} />`)}
    ${replayAt.value && loaded.value && html`<${Replay} />`}
  </main>`;
}

function SidePanel() {
  if (!loaded.value) return null;
  if (selection.value.length) return html`<${Panel} />`;
  if (side.value === "runners") return html`<${Runners} />`;
  return side.value === "attention" ? html`<${Attention} />` : null;
}

function useTitle() {
  useSignalEffect(() => {
    const task = loaded.value && liveTask(selection.value.at(-1) ?? "");
    const parts = [task && isolated(task.subject), store.value?.title, "Taskweb"];
    document.title = parts.filter(Boolean).join(" · ");
  });
}

export function App() {
  useTitle();
  if (!boot.store) return html`<${Header} /><${Banners} /><${Home} />`;
  return html`<${Header} /><${Toolbar} /><${Banners} /><${AwayBanner} />
    <div class="workspace"><${MainView} /><${SidePanel} /></div>`;
}
