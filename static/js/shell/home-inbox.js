// What needs the person in any of the stores on the home page. See taskweb/api/inbox.py.
import { storeUrl, taskUrl } from "../api.js";
import { number } from "../format.js";
import { html, withCode } from "../html.js";
import { InboxRow, troubleIn, useSteadyOrder } from "../panel/inbox-row.js";
import { RequestPreview } from "../panel/request.js";

/** @import { InboxItem } from "../model/status.js" */

/**
 * @typedef {{ name: string, title: string, can_edit: boolean, total: number }} Source
 * @typedef {{ items: { store: string, item: InboxItem }[], stores: Source[] }} HomeInbox
 */

/** The server sends more, so that a row in use is not pushed out by a new one. */
const SHOWN = 5;

/** @param {{ item: InboxItem, source: Source, refresh: () => unknown }} props */
function Row({ item, source, refresh }) {
  const { task } = item;
  const href = `${taskUrl(task.id, source.name)}?side=attention`;
  const body = task.request
    ? html`<${RequestPreview}
        task=${task}
        full=${task}
        store=${source.name}
        open=${{ href }}
        mayDecide=${source.can_edit}
        decided=${refresh}
      />`
    : html`<p class="plain-text">${withCode(troubleIn(task) ?? "")}</p>`;
  return html`<${InboxRow} task=${task} item=${item} where=${source.title} open=${{ href }}
    >${body}<//
  >`;
}

/** @param {{ inbox: HomeInbox, refresh: () => unknown }} props */
export function Inbox({ inbox: { items, stores }, refresh }) {
  const byKey = new Map(items.map((one) => [`${one.store}/${one.item.task.id}`, one]));
  const { order, container } = useSteadyOrder([...byKey.keys()]);
  if (!stores.length) return null;
  const total = stores.reduce((sum, source) => sum + source.total, 0);
  const shown = order.slice(0, SHOWN).flatMap((key) => byKey.get(key) ?? []);
  const rows = shown.map(({ store, item }) => {
    const [key, source] = [`${store}/${item.task.id}`, stores.find(({ name }) => name === store)];
    return html`<${Row} key=${key} item=${item} source=${source} refresh=${refresh} />`;
  });
  const rest = stores.map(({ name, title, total }) => {
    const left = total - shown.filter(({ store }) => store === name).length;
    const href = `${storeUrl(name)}?side=attention`;
    return (
      left > 0 &&
      html`<a class="button" href=${href}
        ><span class="clip">${number(left)} more in ${title}</span></a
      >`
    );
  });
  return html`<section class="home-inbox" aria-label="Needs attention">
    <h2>Needs attention <span class="faint">${number(total)}</span></h2>
    <ul class="short-list inbox" ...${container}>
      ${rows}
    </ul>
    ${total > shown.length && html`<div class="row wrap">${rest}</div>`}
  </section>`;
}
