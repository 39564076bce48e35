// Says what each kind of line means, on the page and in exports. Plain arrows alone need no legend.

import { render } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { DASHES, DOT_RADIUS } from "./edge-drawing.js";
import { junctionsOf } from "./junctions.js";

/** @import { Painter } from "./canvas-painter.js" */
/** @import { Line } from "./edge-drawing.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Highlighting } from "./highlighting.js" */
/** @import { SceneDrawing } from "./scene-drawing.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{ line: Line, dot?: boolean, name: string, meaning: string }} Entry */

/** @type {Record<Line | "junction", Entry>} */
const ENTRIES = {
  stated: { line: "stated", name: "Stated", meaning: "The plan names this dependency." },
  implied: {
    line: "implied",
    name: "Implied by order",
    meaning: "The plan does not name this dependency, but its tool works in this order.",
  },
  junction: {
    line: "stated",
    dot: true,
    name: "Each waits for all",
    meaning: "Each task after the dot waits for all the tasks before it.",
  },
  redundant: { line: "redundant", name: "Redundant", meaning: "A longer path says the same." },
};
const SAMPLE_WIDTH = 26;
const TEXT_SIZE = 11;

/** Lists the kinds of line that a scene has. @param {Scene} scene @param {Highlighting} highlighting */
export function legendOf(scene, highlighting) {
  const implied = scene.edges.some((edge) => edge.implied && !edge.redundant);
  const stated = implied && scene.edges.some((edge) => !edge.implied && !edge.redundant);
  const redundant = scene.edges.some((edge) => edge.redundant && highlighting.edgeTone(edge));
  return [
    ...(stated ? [ENTRIES.stated] : []),
    ...(implied ? [ENTRIES.implied] : []),
    ...(junctionsOf(scene).all.length ? [ENTRIES.junction] : []),
    ...(redundant ? [ENTRIES.redundant] : []),
  ];
}

export class Legend {
  element = Object.assign(document.createElement("ul"), {
    className: "graph-legend",
    ariaLabel: "Legend",
  });

  /** @param {Entry[]} entries */
  show(entries) {
    render(entries.map(item), this.element);
  }
}

/** @param {Entry} entry */
const item = ({ line, dot, name, meaning }) =>
  html`<li title=${meaning}>
    <svg width=${SAMPLE_WIDTH} height="10" aria-hidden="true">
      <path d="M0 5H${SAMPLE_WIDTH}" stroke-dasharray=${DASHES[line]?.join(" ")} />
      ${dot && html`<circle cx=${SAMPLE_WIDTH / 2} cy="5" r=${DOT_RADIUS} />`}
    </svg>
    ${name}
  </li>`;

/** @param {Painter} painter @param {SceneDrawing} drawing @param {Entry[]} entries @param {Point} at */
export function drawLegend(painter, { edges, theme }, entries, { x, y }) {
  for (const { line, dot, name } of entries) {
    painter.routes([[x, y, x + SAMPLE_WIDTH, y]], edges.stroke("plain", line), false);
    if (dot) edges.drawDot(painter, { x: x + SAMPLE_WIDTH / 2, y }, "plain");
    x += SAMPLE_WIDTH + 6;
    painter.text(name, x, y, { size: TEXT_SIZE, colour: theme.soft });
    x += theme.type.width(name, TEXT_SIZE) + 16;
  }
}
