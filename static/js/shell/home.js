// The home page: each project's plans, the other stores, and Claude Code's lists.
import { signal, useEffect } from "../../vendor/vendor.js";
import { Refusal, boot, storeUrl } from "../api.js";
import { number, plural } from "../format.js";
import { html } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { connection, poll } from "../model/store.js";
import { COUNTED, countOf, countWord, partOf, totalOf, workingCount } from "../states.js";
import { Avatar, Progress, Time } from "../ui/components.js";
import { useEvery } from "../ui/hooks.js";
import { Begin, dropTarget } from "./home-begin.js";
import { Inbox } from "./home-inbox.js";

/** @import { Signal } from "@preact/signals" */
/** @import { Look } from "../states.js" */
/** @import { Counts, StoreSummary } from "../types.js" */
/** @import { Offers } from "./home-begin.js" */
/** @import { HomeInbox } from "./home-inbox.js" */

/**
 * @typedef {object} Section
 * @property {string} id
 * @property {"project" | "finished" | "stores" | "lists"} kind
 * @property {string} title
 * @property {StoreSummary[]} stores The first of them.
 * @property {number} total
 */

const REFRESH_MS = 2000;
const MOST_NAMES = 4;
const MORE_CARDS = 48;
/** @type {Record<string, string>} */
const LAYOUT_WORDS = { claude: "Claude Code", learn: "learn layout", tutorial: "tutorial layout" };

/** @type {Signal<{ sections: Section[], offers: Offers, watches_lists: boolean, inbox: HomeInbox, unread_plans: number }>} */
const overview = signal(boot.home);
/** How many cards the person has asked for, by section. */
const wanted = new URLSearchParams();
let [asked, answered] = [0, 0];

/** A slow answer must not bring back what a later one has taken away. */
async function refresh() {
  const turn = ++asked;
  try {
    const answer = await poll(`/home?${wanted}`);
    if (turn > answered) [answered, overview.value] = [turn, answer];
    connection.value = "live";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    connection.value = error.details.status === 401 ? "signed-out" : "lost";
  }
}

/** @type {(section: Section, cards: number) => () => unknown} */
const showing = (section, cards) => () => {
  wanted.set(section.id, String(cards));
  return refresh();
};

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
  if (!count) return null;
  const some = part ? countOf(counts, part) : 0;
  return html`<span class="row" data-count=${look}>
    <${StateIcon} look=${look} /><b>${number(count)}</b>${countWord(look, count)}
    ${part && some > 0 && ` (${number(some)} ${countWord(part, some)})`}
  </span>`;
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

/** @param {{ store: StoreSummary, tagged: boolean }} props */
function StoreCard({ store, tagged }) {
  if (store.unreadable) return html`<${UnreadableCard} store=${store} />`;
  const { name, title, layout, counts, working, updated_at, problems, plan } = store;
  const tag = !plan && tagged && LAYOUT_WORDS[layout];
  return html`<li>
    <a class="store" href=${storeUrl(name)}>
      <div class="row">
        <h3 class="clip" title=${title}>${title}</h3>
        ${tag && html`<span class="tag">${tag}</span>`}
        <span class="spacer"></span>
        <span class="faint">${plural(totalOf(counts), "task")}</span>
      </div>
      <${Progress} counts=${counts} />
      <div class="store-counts">
        ${COUNTED.map((look) => html`<${Count} counts=${counts} look=${look} />`)}
        ${problems > 0 && html`<span class="row"><${StateIcon} look="invalid" /><b>${plural(problems, "problem")}</b></span>`}
      </div>
      <div class="row">
        ${plan ? html`<span class="clip faint" title=${plan.file}>${`${plan.archived ? "Archived " : ""}${plan.tool} plan`}</span>` : html`<${Working} names=${working} busy=${workingCount(counts) > 0} />`}
        <span class="spacer"></span>
        ${updated_at ? html`<${Time} time=${updated_at} />` : null}
      </div>
    </a>
  </li>`;
}

/** @param {{ section: Section }} props */
function Cards({ section }) {
  const { kind, stores, total } = section;
  const hidden = total - stores.length;
  const more = hidden > MORE_CARDS ? `${MORE_CARDS} of ${number(hidden)}` : hidden;
  return html`<ul class="stores">
      ${stores.map((store) => html`<${StoreCard} key=${store.name} store=${store} tagged=${kind !== "lists"} />`)}
    </ul>
    ${hidden > 0 && html`<button class="button unfold quiet" onClick=${showing(section, stores.length + MORE_CARDS)}>Show ${more} more</button>`}`;
}

/** @param {{ section: Section }} props */
function Finished({ section }) {
  const open = section.stores.length > 0;
  return html`<section class="finished" aria-label=${`Finished in ${section.title}`}>
    <button
      class="button unfold quiet"
      aria-expanded=${open}
      onClick=${showing(section, open ? 0 : MORE_CARDS)}
    >
      <${Icon} name=${open ? "down" : "right"} />${number(section.total)} finished or archived
    </button>
    ${open && html`<${Cards} section=${section} />`}
  </section>`;
}

/** @param {{ section: Section }} props */
function Group({ section }) {
  if (section.kind === "finished") return html`<${Finished} section=${section} />`;
  return html`<section aria-label=${section.title}>
    <h2>${section.title}</h2>
    ${section.total || overview.value.unread_plans ? html`<${Cards} section=${section} />` : html`<p class="faint">No plan here has work left.</p>`}
  </section>`;
}

export function Home() {
  useEvery(REFRESH_MS, refresh);
  const { sections, offers, watches_lists, inbox, unread_plans } = overview.value;
  useEffect(() => void (unread_plans && refresh()), [unread_plans]);
  const awaitsLists = watches_lists && !sections.some(({ kind }) => kind === "lists");
  return html`<main class="home" ...${dropTarget(offers)}>
    <div>
      <${Inbox} key="inbox" inbox=${inbox} refresh=${refresh} />
      ${unread_plans > 0 && html`<p key="unread" class="faint">Reading ${plural(unread_plans, "more plan")}…</p>`}
      ${sections.map((section) => html`<${Group} key=${section.id} section=${section} />`)}
      <${Begin} key="begin" offers=${offers} first=${!sections.length} awaitsLists=${awaitsLists} />
    </div>
  </main>`;
}
