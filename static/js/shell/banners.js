import { write } from "../actions/writes.js";
import { boot, post, request, storeUrl } from "../api.js";
import { plural } from "../format.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { connection, problemCount, problems, revision, store, unreadable } from "../model/store.js";
import { link } from "../model/url.js";
import { remedyOf } from "../problems.js";
import { PlanRemarks } from "../panel/source.js";
import { connect } from "../socket.js";
import { Time } from "../ui/components.js";
import { useLoaded } from "../ui/hooks.js";
import { showingRefusals, toast } from "../ui/notices.js";

/** @import { Problem, StoreSummary } from "../types.js" */

/**
 * @typedef {object} PlanDetails See taskweb/api/new_stores.py.
 * @property {string | null} advice
 * @property {number | null} saved_at
 * @property {string | null} copy_to
 * @property {string | null} archived_as
 */

const PLAN_URL = `${storeUrl(boot.store ?? "")}/plan`;
const DETAILS_PAUSE_MS = 2000;

/** @param {{ look: string, kind: string, action: unknown, children: unknown }} props */
const Banner = ({ look, kind, action, children }) =>
  html`<div class="banner" role="alert" data-look=${look} data-banner=${kind}>
    <${StateIcon} look=${look} />
    <p>${children}</p>
    ${action}
  </div>`;

function ConnectionBanner() {
  const state = connection.value;
  if (state === "lost") {
    const retry = html`<button class="button" onClick=${connect}>Try now</button>`;
    return html`<${Banner} look="stale" kind=${state} action=${retry}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`;
  }
  if (state === "signed-out") {
    const login = html`<a class="button" href="/login">Log in</a>`;
    return html`<${Banner} look="stale" kind=${state} action=${login}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`;
  }
  if (state !== "unknown-store") return null;
  const home = html`<a class="button" href="/?all">All stores</a>`;
  return html`<${Banner} look="stale" kind=${state} action=${home}>
    <b>The server no longer serves this store.</b>
  <//>`;
}

/** @param {Event} event */
const restore = ({ currentTarget }) =>
  showingRefusals(/** @type {Element} */ (currentTarget), async () => {
    const { restored } = (await write("restore", { name: "latest" })).result;
    toast(`Restored the store, with ${plural(restored.tasks, "task")} and its history.`);
  });

/** @param {{ problem: Problem }} props */
function WipeBanner({ problem }) {
  const allowed = boot.can_administer;
  const action = allowed && html`<button class="button" onClick=${restore}>Restore</button>`;
  return html`<${Banner} look="invalid" kind="wiped" action=${action}>
    <b>${problem.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${allowed ? "Restoring keeps anything done since." : "An administrator can restore it."}
  <//>`;
}

function ProblemsBanner() {
  const wipe = problems.value.find(({ restorable }) => restorable);
  if (wipe) return html`<${WipeBanner} problem=${wipe} />`;
  const [first] = problems.value;
  if (!first) return null;
  const length = problemCount.value;
  const review = html`<a class="button" ...${link({ side: "attention" }, [])}>
    ${length > 1 ? `Review ${plural(length, "problem")}` : "Review"}
  </a>`;
  const file = first.file && !first.message.includes(first.file) && first.file;
  return html`<${Banner} look="invalid" kind="problems" action=${review}>
    ${file && html`<code>${file}</code>${" "}`}<b>${first.message.replace(/\.?$/, ".")}</b>
    ${withCode(` ${remedyOf(first)}`)}
  <//>`;
}

/** @param {Event} event */
const copyPlan = ({ currentTarget }) =>
  showingRefusals(/** @type {Element} */ (currentTarget), async () => {
    const { result } = await post(`${PLAN_URL}/copy`);
    location.assign(storeUrl(result.store));
  });

/** @param {{ plan: NonNullable<StoreSummary["plan"]> }} props */
function PlanBanners({ plan: { tool, file, archived } }) {
  const load = () => /** @type {Promise<PlanDetails>} */ (request(PLAN_URL));
  const { data } = useLoaded(load, [revision.value], DETAILS_PAUSE_MS);
  if (unreadable.value && data?.archived_as) {
    const open = html`<a class="button" href=${storeUrl(data.archived_as)}>Open it there</a>`;
    return html`<${Banner} look="completed" kind="archived" action=${open}>
      <b>${tool} has moved this plan to its archive.</b>
    <//>`;
  }
  const purpose = `Copies the tasks into the store of ${data?.copy_to}, where agents can claim them`;
  return html`<div class="plan-source" role="note">
      <p>
        ${`This follows the ${archived ? "archived " : ""}${tool} plan in `}<code>${file}</code>
      </p>
      ${
        data?.copy_to &&
        html`<button class="button" title=${purpose} onClick=${copyPlan}>
          <span>Copy <span class="wide">to a store </span>for agents</span>
        </button>`
      }
      ${
        data?.saved_at &&
        html`<details>
          <summary>
            The file may be behind. It was written <${Time} time=${data.saved_at} />.
          </summary>
          ${withCode(data.advice ?? "")}
        </details>`
      }
    </div>
    <${PlanRemarks} /><${ProblemsBanner} />`;
}

export function Banners() {
  const plan = store.value?.plan;
  return html`<${ConnectionBanner} />
    ${plan ? html`<${PlanBanners} plan=${plan} />` : html`<${ProblemsBanner} />`}`;
}
