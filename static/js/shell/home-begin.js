// The ways to begin from the home page, none of which needs a terminal.
import { signal, useState } from "../../vendor/vendor.js";
import { Refusal, boot, post, storeUrl } from "../api.js";
import { chooseFile, onlyFile, readFile } from "../exchange/files.js";
import { html } from "../html.js";

/** @typedef {{ plan: boolean, demo: boolean, store_in: string | null }} Offers */
/** @typedef {"plan" | "store" | "demo"} Way */

const TOOLS =
  "spec-kit, Kiro, OpenSpec, Beads, Task Master, Backlog.md, Ralph, superpowers and Cursor";
const EXAMPLE =
  "- [x] T1 Design the page\n- [ ] T2 Build it (depends on T1)\n- [ ] T3 Ship it (after T2)";

const busy = signal(false);
const failure = signal(/** @type {{ way: Way, message: string } | null} */ (null));

/**
 * Has the server make a store, and opens it.
 * @param {Way} way
 * @param {() => object | Promise<object>} [body]
 */
async function begin(way, body = () => ({})) {
  busy.value = true;
  failure.value = null;
  try {
    const { result } = await post(`/home/${way}`, await body());
    location.assign(storeUrl(result.store));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    failure.value = { way, message: error.message };
  } finally {
    busy.value = false;
  }
}

const choosePlan = () => chooseFile((file) => begin("plan", () => readFile(file)));

/**
 * Returns the handlers that make an element take a dropped plan.
 * @param {Offers} offers
 */
export function dropTarget({ plan }) {
  /** @param {DragEvent} event */
  const follow = (event) => {
    const carried = event.dataTransfer;
    if (!carried?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation(); // The page's own handler imports into the store on show.
    document.documentElement.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") begin("plan", () => readFile(onlyFile(carried.files)));
  };
  return plan ? { onDragOver: follow, onDragLeave: follow, onDrop: follow } : {};
}

/** @param {HTMLElement | null} element A file may be dropped far from where its refusal shows. */
const reveal = (element) => element?.scrollIntoView({ block: "nearest" });

/** @param {{ way: Way }} props */
const Failure = ({ way }) =>
  failure.value?.way === way &&
  html`<p class="form-error" role="alert" ref=${reveal}>${failure.value.message}</p>`;

function PlanForm() {
  const [content, setContent] = useState("");
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    begin("plan", () => ({ content }));
  };
  return html`<form class="store plan-form" onSubmit=${submit}>
    <h3>Drop or paste a plan</h3>
    <label class="field">
      A Markdown checklist, a CSV table, or a file from any of these tools
      <textarea
        aria-label="Text of the plan"
        spellcheck=${false}
        placeholder=${EXAMPLE}
        value=${content}
        onInput=${(/** @type {{ currentTarget: HTMLTextAreaElement }} */ event) => setContent(event.currentTarget.value)}
      ></textarea>
    </label>
    <${Failure} way="plan" />
    <div class="row">
      <button class="button primary" disabled=${busy.value || !content.trim()}>
        Show the plan
      </button>
      <button type="button" class="button" disabled=${busy.value} onClick=${choosePlan}>
        Choose a file…
      </button>
    </div>
  </form>`;
}

/** @param {{ way: Way, title: string, action: string, children: unknown }} props */
const Offer = ({ way, title, action, children }) =>
  html`<div class="store offer">
    <h3>${title}</h3>
    <p class="faint">${children}</p>
    <${Failure} way=${way} />
    <button class="button" disabled=${busy.value} onClick=${() => begin(way)}>${action}</button>
  </div>`;

/** @param {{ title: string, command: string, children: unknown }} props */
const Advice = ({ title, command, children }) =>
  html`<div>
    <h3>${title}</h3>
    <p class="faint">${children}</p>
    <pre><code>${command}</code></pre>
  </div>`;

/** @param {{ offers: Offers, first: boolean, awaitsLists: boolean }} props */
export function Begin({ offers, first, awaitsLists }) {
  if (!offers.demo) {
    const reason = boot.read_only ? "This server only reads." : "An administrator can add one.";
    return (
      first &&
      html`<section class="first">
        <h2>Nothing to show yet</h2>
        <p class="lead">Plans and stores appear here as soon as you can view one. ${reason}</p>
      </section>`
    );
  }
  return html`<section class=${first ? "first" : ""} aria-label="Ways to begin">
    <h2>${first ? "See your plan as a live graph" : "Add another"}</h2>
    <p class="lead">
      ${first && "None has been found here yet. "}Plans from ${TOOLS} appear by themselves.
    </p>
    <div class="ways">
      ${offers.plan && html`<${PlanForm} />`}
      <${Offer} way="demo" title="Look around first" action="Open the demo">
        Watch simulated agents work through a sample plan.
      <//>
      ${
        offers.store_in &&
        html`<${Offer} way="store" title="Begin with no tasks" action="Start a store">
          Makes a task folder in <b>${offers.store_in}</b>, for you and your agents to fill.
        <//>`
      }
    </div>
    <div class="advice">
      <${Advice} title="See another project" command=${`${boot.command} serve --port 0`}>
        Run this in its folder. It opens beside this page.
      <//>
      ${
        awaitsLists &&
        html`<${Advice}
          title="See Claude Code’s tasks"
          command="CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude"
        >
          It keeps a list only when started like this. The list then appears here.
        <//>`
      }
    </div>
  </section>`;
}
