import { storeUrl } from "../api.js";
import { number, plural } from "../format.js";
import { html } from "../html.js";
import { StateIcon } from "../icons.js";
import { refreshStores, stores } from "../model/store.js";
import { COUNTED, countOf, countWord, partOf, totalOf, workingCount } from "../states.js";
import { Avatar, Progress, Time } from "../ui/components.js";
import { useEvery } from "../ui/hooks.js";

/** @import { Look } from "../states.js" */
/** @import { Counts, StoreSummary } from "../types.js" */

const REFRESH_MS = 2000;
const MOST_NAMES = 4;
/** @type {Record<string, string>} */
const LAYOUT_WORDS = { claude: "Claude Code", learn: "learn layout", tutorial: "tutorial layout" };
const WAYS_TO_BEGIN = [
  ["Look around first", "Watch simulated agents work through a sample plan.", "taskweb demo"],
  [
    "Start a plan",
    "Run this in your project, then serve it from there.",
    'taskweb init\ntaskweb add "Write the first task"\ntaskweb serve',
  ],
  [
    "Open a folder that you have",
    "Name the project or its task folder.",
    "taskweb serve path/to/project",
  ],
];

/** @param {{ names: string[], busy: boolean }} props A lone Claude Code session gives no name. */
function Working({ names, busy }) {
  const nobody = busy ? "An unnamed agent is working" : "Nobody is working";
  if (!names.length) return html`<span class="faint">${nobody}</span>`;
  const more = names.length - MOST_NAMES;
  return html`<span class="avatars"
      >${names.slice(0, MOST_NAMES).map((name) => html`<${Avatar} name=${name} />`)}</span
    >
    <span class="clip"
      >${names.slice(0, MOST_NAMES).join(", ")}${more > 0 && ` and ${more} more`}</span
    >`;
}

/** @param {{ counts: Counts, look: Look }} props Stuck and stale tasks are counted already. */
function Count({ counts, look }) {
  const [count, part] = [countOf(counts, look), partOf(look)];
  const some = part && countOf(counts, part);
  if (!count) return null;
  return html`<span class="row"
    ><${StateIcon} look=${look} /><b>${number(count)}</b
    >${countWord(look, count)}${some ? ` (${number(some)} ${countWord(part, some)})` : ""}</span
  >`;
}

/** @param {{ store: StoreSummary }} props */
const UnreadableCard = ({ store: { name, title, unreadable } }) =>
  html`<li>
    <a class="store" href=${storeUrl(name)}>
      <div class="row">
        <h3 class="clip">${title}</h3>
        <span class="spacer"></span>
        <${StateIcon} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${unreadable}</p>
    </a>
  </li>`;

/** @param {{ store: StoreSummary }} props */
function StoreCard({ store }) {
  if (store.unreadable) return html`<${UnreadableCard} store=${store} />`;
  const { name, title, layout, counts, working, updated_at, problems } = store;
  return html`<li>
    <a class="store" href=${storeUrl(name)}>
      <div class="row">
        <h3 class="clip">${title}</h3>
        ${LAYOUT_WORDS[layout] && html`<span class="tag">${LAYOUT_WORDS[layout]}</span>`}
        <span class="spacer"></span>
        <span class="faint">${plural(totalOf(counts), "task")}</span>
      </div>
      <${Progress} counts=${counts} />
      <div class="store-counts">
        ${COUNTED.map((look) => html`<${Count} counts=${counts} look=${look} />`)}
        ${problems > 0 && html`<span class="row"><${StateIcon} look="invalid" /><b>${plural(problems, "problem")}</b></span>`}
      </div>
      <div class="row">
        <${Working} names=${working} busy=${workingCount(counts) > 0} /><span class="spacer"></span>
        ${updated_at ? html`<${Time} time=${updated_at} />` : null}
      </div>
    </a>
  </li>`;
}

const Begin = () =>
  html`<h2>No task stores yet</h2>
    <p class="lead">
      Taskweb draws the folder of tasks that your agents share. Claude Code's task lists appear here
      by themselves, as soon as there is one.
    </p>
    <ul class="stores">
      ${WAYS_TO_BEGIN.map(
        ([title, words, commands]) =>
          html`<li class="store">
            <h3>${title}</h3>
            <p class="faint">${words}</p>
            <pre><code>${commands}</code></pre>
          </li>`,
      )}
    </ul>`;

export function Home() {
  useEvery(REFRESH_MS, refreshStores);
  const found = stores.value;
  return html`<main class="home">
    <div>
      ${
        found.length
          ? html`<h2>Stores</h2>
              <p class="lead">The most recently changed come first.</p>
              <ul class="stores">
                ${found.map((store) => html`<${StoreCard} key=${store.name} store=${store} />`)}
              </ul>`
          : html`<${Begin} />`
      }
    </div>
  </main>`;
}
