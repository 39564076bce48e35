import { plural } from "../format.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { connection, problemCount, problems } from "../model/plan.js";
import { link } from "../model/route.js";
import { connect } from "../socket.js";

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

function ProblemsBanner() {
  const [first] = problems.value;
  if (!first) return null;
  const length = problemCount.value;
  const review = html`<a class="button" ...${link({ side: "attention" }, [])}>
    ${length > 1 ? `Review ${plural(length, "problem")}` : "Review"}
  </a>`;
  const file = first.file && !first.message.includes(first.file) && first.file;
  return html`<${Banner} look="invalid" kind="problems" action=${review}>
    ${file && html`<code>${file}</code>${" "}`}<b>${first.message.replace(/\.?$/, ".")}</b>
    ${withCode(` ${first.remedy}`)}
  <//>`;
}

export const Banners = () => html`<${ConnectionBanner} /><${ProblemsBanner} />`;
