// What runners' agents have spent, by agent and by task.
import { useState } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { costOf, number, plural } from "../format.js";
import { html } from "../html.js";
import { matches } from "../model/filter.js";
import { replaying } from "../model/store.js";
import { TaskLink } from "../ui/components.js";
import { useLoaded, useTick } from "../ui/hooks.js";

/** @import { Spend } from "../format.js" */

const REFRESH_MS = 3000;
const FIRST_TASKS = 6;
const MORE_TASKS = 50;

/** @param {{ title: string, rows: (Spend & { name: unknown, key: unknown })[] }} props The dearest is first. */
const Breakdown = ({ title, rows }) =>
  html`<h3>${title}</h3>
    <ol class="costs" aria-label=${title}>
      ${rows.map(
        (row) =>
          html`<li key=${row.key} title=${usageOf(row)}>
            ${row.name}
            <span class="meter"
              ><span
                style=${{ width: `${(100 * (row.cost_usd ?? 0)) / (rows[0].cost_usd || 1)}%` }}
              ></span
            ></span>
            <b class=${row.cost_usd === null ? "faint" : ""}>${costOf(row)}</b>
          </li>`,
      )}
    </ol>`;

/** @param {Spend} spend */
function usageOf({ attempts, tokens, unpriced }) {
  const used = tokens === null ? "" : `, and ${plural(tokens, "token")} reported`;
  const unknown = unpriced ? ` No cost was reported for ${number(unpriced)}.` : "";
  return `${plural(attempts, "attempt")}${used}.${unknown}`;
}

export function Costs() {
  const [limit, setLimit] = useState(FIRST_TASKS);
  const tick = useTick(REFRESH_MS);
  const { data } = useLoaded(() => call("get_costs", { limit }), [tick, limit]);
  if (!data?.total.attempts) return null;
  const agents = data.by_agent.map((/** @type {any} */ row) => ({
    ...row,
    key: row.agent_name,
    name: html`<span class="clip">${row.agent_name ?? "Plain commands"}</span>`,
  }));
  const tasks = data.by_task.map((/** @type {any} */ row) => ({
    ...row,
    key: row.task_id,
    name: html`<${TaskLink} id=${row.task_id} subject="Deleted or archived" />`,
  }));
  const scope = (matches.value || replaying.value) && "For the whole store, as it is now. ";
  return html`<section class="tile" aria-label="Cost">
    <div class="row">
      <h2>Cost</h2>
      <span class="spacer"></span><b class="cost-total">${costOf(data.total)}</b>
    </div>
    <p class="faint">${scope}${usageOf(data.total)}</p>
    <${Breakdown} title="By agent" rows=${agents} />
    <${Breakdown} title="By task" rows=${tasks} />
    ${
      data.tasks > tasks.length &&
      html`<button class="button quiet unfold" onClick=${() => setLimit(tasks.length + MORE_TASKS)}>
        Show more (${plural(data.tasks - tasks.length, "task")} left)
      </button>`
    }
  </section>`;
}
