import { boot } from "../api.js";
import { capital, number, plural } from "../format.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { command } from "../lazy.js";
import {
  connection,
  editable,
  mayWrite,
  problemCount,
  replaying,
  store,
  unreadable,
} from "../model/store.js";
import { runners, useRunnerWanted } from "../model/runners.js";
import { useTaskList } from "../model/task-list.js";
import { VIEWS, link, selection, side, view, viewParameter } from "../model/url.js";
import { needsAttention } from "../states.js";

const CONNECTION_WORDS = {
  connecting: "Connecting",
  live: "Live",
  lost: "Reconnecting",
  "signed-out": "Signed out",
  "unknown-store": "Not served",
  unreadable: "Cannot be read",
};

function Connection() {
  const state = connection.value === "live" && unreadable.value ? "unreadable" : connection.value;
  const word = state === "live" && replaying.value ? "Replaying" : CONNECTION_WORDS[state];
  return html`<span class="connection" role="status" data-connection=${state}>
    <span class="label">${word}</span>
  </span>`;
}

const Tabs = () =>
  html`<nav class="tabs" aria-label="Views">
    ${VIEWS.map(
      (name) =>
        html`<a
          class="button quiet"
          aria-current=${view.value === name ? "page" : null}
          ...${link(viewParameter(name))}
        >
          <${Icon} name=${name} /><span class="label">${capital(name)}</span>
        </a>`,
    )}
  </nav>`;

/** It is there only while a runner is at work, or one is needed. */
function RunnersButton() {
  const wanted = useRunnerWanted();
  const present = runners.value ?? [];
  if (!present.length && !wanted) return null;
  const paused = present.filter(({ state }) => state === "paused").length;
  const all = plural(present.length, "runner");
  const some = paused === present.length ? "" : `${paused} `;
  const words = wanted ? "No runner" : paused ? `${all}, ${some}paused` : all;
  const open = side.value === "runners" && !selection.value.length;
  return html`<button
    class="button quiet runners-button"
    aria-pressed=${open}
    data-look=${wanted ? "blocked" : paused ? "held" : "in_progress"}
    onClick=${command("runners")}
  >
    <${Icon} name="runner" /><span class="label">${words}</span>
  </button>`;
}

function AttentionButton() {
  const { items } = useTaskList(needsAttention);
  const count = items.length + problemCount.value;
  const trouble =
    problemCount.value > 0 ||
    items.some((task) => task.state !== "held" && !task.stale && !task.request);
  const open = side.value === "attention" && !selection.value.length;
  return html`<button class="button quiet" aria-pressed=${open} onClick=${command("attention")}>
    <${Icon} name="bell" /><span class="label">Needs attention</span>
    ${count > 0 && html`<span class="badge" data-look=${trouble ? "failed" : "held"}>${number(count)}</span>`}
  </button>`;
}

export function Header() {
  return html`<header class="header">
    <a class="brand" href="/?all" aria-label="Taskweb: all stores"><${Icon} name="graph" /></a>
    <h1>
      ${
        boot.store
          ? html`<button
              class="button quiet switcher"
              aria-haspopup="dialog"
              title="Switch store"
              onClick=${command("stores")}
            >
              <span class="clip">${store.value?.title ?? boot.store}</span><${Icon} name="down" />
            </button>`
          : "Taskweb"
      }
    </h1>
    ${boot.store && html`<${Tabs} />`}
    <span class="spacer"></span>
    ${boot.store && html`<${RunnersButton} />`}
    ${(boot.store ? !mayWrite : boot.read_only) && html`<span class="tag">Read-only</span>`}
    <${Connection} />
    ${boot.store && html`<${AttentionButton} />`}
    ${
      boot.store &&
      mayWrite &&
      html`<button class="button primary" disabled=${!editable.value} onClick=${command("create")}>
        <${Icon} name="plus" /><span class="label">New task</span>
      </button>`
    }
    <button
      class="button quiet square"
      aria-label="Menu"
      aria-haspopup="dialog"
      onClick=${command("menu")}
    >
      <${Icon} name="more" />
    </button>
  </header>`;
}
