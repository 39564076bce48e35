// DOM cards for the nodes that are near and in view.

import { render } from "../../vendor/vendor.js";
import { taskRef } from "../format.js";
import { html } from "../html.js";
import { Icon, StateIcon } from "../icons.js";
import { PRIORITIES } from "../states.js";
import { isolated } from "../text-direction.js";
import { TaskJobLine } from "../ui/doing.js";
import { describeProgress } from "./card-descriptions.js";
import { PROGRESS_PARTS } from "./card-drawing.js";
import { splitAtBreaks } from "./card-text.js";
import { inflate, overlaps } from "./geometry.js";
import { cardOf } from "./scene.js";

/** @import { Camera } from "./camera.js" */
/** @import { Highlighting, CardContent } from "./highlighting.js" */
/** @import { Progress } from "./task-index.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */

/** Browsers place things inexactly far from the origin, so the origin follows the camera. */
const FARTHEST = 100_000;
const MARGIN = 80;

let layers = 0;

export class Cards {
  element = document.createElement("div");
  /** @type {Map<string, { node: Node, element: HTMLElement }>} */
  #cards = new Map();
  #origin = { x: 0, y: 0 };
  #prefix = `graph-${++layers}`;
  #highlighting;

  /** @param {Highlighting} highlighting */
  constructor(highlighting) {
    this.#highlighting = highlighting;
    this.element.className = "graph-cards";
  }

  /** @param {string} [id] */
  elementOf(id) {
    return id === undefined ? undefined : this.#cards.get(id)?.element;
  }

  /**
   * Adds and removes cards to match the view. With no scene there are none.
   * @param {Scene | null} scene @param {Camera} camera
   * @param {(node: Node) => boolean} changed whether a card that stays must be drawn again
   * @returns {boolean} whether a card moved
   */
  follow(scene, camera, changed) {
    this.#followOrigin(camera);
    // The first frame makes only the cards that can be seen.
    const area = inflate(camera.visible, this.#cards.size ? MARGIN / camera.zoom : 0);
    const nodes = scene?.nodesIn(area).filter((node) => overlaps(cardOf(node), area)) ?? [];
    const wanted = new Set(nodes.map((node) => node.id));
    for (const id of this.#cards.keys()) if (!wanted.has(id)) this.#remove(id);
    let moved = false;
    for (const node of nodes) {
      const old = this.#cards.get(node.id)?.node;
      if (old !== node || changed(node)) this.#show(node);
      if (old && (old.x !== node.x || old.y !== node.y)) moved = true;
      if (node.levels) this.#keepTitleInView(node, camera);
    }
    return moved;
  }

  /** @param {Camera} camera */
  #followOrigin(camera) {
    const { x, y } = camera.visible;
    if (this.#cards.size && Math.hypot(x - this.#origin.x, y - this.#origin.y) > FARTHEST) {
      for (const id of this.#cards.keys()) this.#remove(id);
    }
    if (!this.#cards.size) this.#origin = { x: Math.round(x), y: Math.round(y) };
    const at = camera.toScreen(this.#origin);
    this.element.style.transform = `translate(${at.x}px, ${at.y}px) scale(${camera.zoom})`;
  }

  /** @param {Node} node @param {Camera} camera */
  #keepTitleInView(node, camera) {
    const hidden = Math.max(0, Math.min(camera.visible.x - node.x, node.width - 400));
    const element = this.elementOf(node.id);
    if (element) element.style.paddingLeft = `${Math.round(hidden)}px`;
  }

  /** @param {string} id */
  #remove(id) {
    const element = /** @type {HTMLElement} */ (this.elementOf(id));
    render(null, element); // Otherwise a running card's line would go on being drawn.
    element.remove();
    this.#cards.delete(id);
  }

  /** @param {Node} node */
  #show(node) {
    const element =
      this.elementOf(node.id) ?? this.element.appendChild(document.createElement("div"));
    this.#cards.set(node.id, { node, element });
    const content = this.#highlighting.contentOf(node);
    const { x, y, width, height } = cardOf(node);
    const { state, look, tone } = content;
    Object.assign(element.dataset, { id: node.id, state, look, tone });
    Object.assign(element, {
      id: `${this.#prefix}-${node.index}`,
      className: classesOf(node, content),
      role: "option",
      title: isolated(content.subject),
      ariaSelected: String(content.selected),
    });
    Object.assign(element.style, {
      transform: `translate(${x - this.#origin.x}px, ${y - this.#origin.y}px)`,
      width: `${width}px`,
      height: `${height}px`,
      paddingLeft: node.levels ? element.style.paddingLeft : "",
    });
    render(node.levels ? header(node, content) : card(node, content), element);
  }
}

/** @param {Node} node @param {CardContent} content */
function classesOf(node, content) {
  const flags = {
    "is-group": node.levels,
    "is-narrow": node.levels && node.span === 1,
    "is-folded": node.folded,
    "is-selected": content.selected,
    "is-blocker": content.blocker,
    "is-finished": content.finished,
  };
  const set = Object.entries(flags).filter(([, on]) => on);
  return ["graph-card", ...set.map(([name]) => name)].join(" ");
}

/** @param {Node} node @param {CardContent} content */
function card(node, content) {
  const { look, word, owner, subject, progress } = content;
  const count = progress && describeProgress(progress).count;
  return html`
    <div class="graph-card-status">
      ${node.folded ? html`<${Icon} name="stack" />` : html`<${StateIcon} look=${look} />`}
      <span class="graph-card-state">${word}</span>
      <span class="graph-card-aside">
        ${owner && ownerName(content)}
        <span class="graph-card-id">${!node.group && taskRef(node.id)}</span>
      </span>
      ${
        node.folded &&
        html`<span class="graph-card-fold" title="Unfold">${count}<${Icon} name="right" /></span>`
      }
    </div>
    <div class="graph-card-subject" dir="auto">${breakable(subject)}</div>
    ${look === "in_progress" && !progress && html`<${TaskJobLine} id=${node.id} />`}
    ${priorityTag(content)} ${progress && bar(progress)}
    ${node.task && html`<span class="graph-card-port" title=${LINK} />`}
  `;
}

/** @param {Node} node @param {CardContent} content */
function header(node, content) {
  const { look, word, owner, subject, progress, finished } = content;
  const roomy = node.span > 1;
  const telling = roomy && !finished && look !== "blocked";
  return html`
    <span class="graph-card-fold" title="Fold"><${Icon} name="down" /></span>
    <${StateIcon} look=${look} />
    <span class="graph-card-subject" dir="auto">${subject}</span>
    ${priorityTag(content)}
    <span class=${telling ? "graph-card-state" : "graph-card-state visually-hidden"}>
      ${word}
    </span>
    ${telling && owner && ownerName(content)}
    ${progress && html`<span class="graph-card-count">${describeProgress(progress).count}</span>`}
    ${progress && roomy && bar(progress)}
    ${node.task && html`<span class="graph-card-port" title=${LINK} />`}
  `;
}

/** @param {string} text */
const breakable = (text) =>
  splitAtBreaks(text).map((part, at) => (at ? [html`<wbr />`, part] : part));

const LINK = "Drag to the task that should wait for this one";

/** @param {CardContent} content */
const ownerName = ({ owner, fullOwner }) =>
  html`<span class="graph-card-owner" title=${fullOwner}><bdi>${owner}</bdi></span>`;

/** @param {CardContent} content */
const priorityTag = ({ priority }) =>
  priority !== undefined &&
  html`<span
    class="graph-card-priority"
    data-priority=${priority}
    title="${PRIORITIES[priority]} priority"
    >P${priority}</span
  >`;

/** @param {Progress} progress */
const bar = (progress) =>
  html`<span class="graph-card-progress">
    ${PROGRESS_PARTS.map(
      ([kind, look]) =>
        html`<i
          data-look=${look}
          style=${{ width: `${(100 * progress[kind]) / progress.total}%` }}
        />`,
    )}
  </span>`;
