// A pure function from nodes and edges to places. Both are arrays that a worker can copy fast.

import { GROUP_BOTTOM, GROUP_TOP } from "../geometry.js";
import { buildBoxes, sortLinked } from "./boxes.js";
import { findRedundant } from "./redundant-edges.js";
import { layOutIncrementally } from "./incremental.js";
import { arrange } from "./pack.js";

/** @import { Box } from "./boxes.js" */

/**
 * @typedef {object} LayoutInput
 * @property {Int32Array} parent each node's group, which comes before it, or -1
 * @property {Float64Array} weight heavier components go nearer the top left
 * @property {Int32Array} from
 * @property {Int32Array} to
 * @property {Uint8Array} cyclic 1 for each edge of a reported cycle
 * @property {Int32Array} [ranks] a fixed column for each node of a graph without groups
 * @property {Previous} [previous] places to keep
 */

/**
 * @typedef {object} Places
 * @property {Float64Array} column
 * @property {Float64Array} y
 * @property {Float64Array} span
 * @property {Float64Array} height
 * @property {Float64Array} roomSpan the size at which a node was first placed, which it keeps free
 * @property {Float64Array} roomHeight
 * @property {Float64Array} loose 1 for a card with no link to a sibling
 * @property {number} gridTop where the top level's unlinked cards begin
 */

/**
 * `y` is NaN for a new node. `toggled` is a group just folded or unfolded, and its ancestors.
 * @typedef {Places & { toggled: number[] }} Previous
 */

/** @typedef {Places & { redundant: Uint8Array, lanes: Map<number, number[]> }} Layout */

export const PLACE_FIELDS = /** @type {const} */ ([
  "column",
  "y",
  "span",
  "height",
  "roomSpan",
  "roomHeight",
  "loose",
]);

/** @param {LayoutInput} input @returns {Layout} */
export function layOut(input) {
  const redundant = findRedundant(input, input.parent.length);
  const { root, boxes } = buildBoxes(input, redundant);
  for (const group of boxes.filter((box) => box.children.length).reverse()) {
    placeChildren(group, input);
    wrapChildren(group);
  }
  const gridTop = placeChildren(root, input);
  for (const box of boxes) {
    if (!box.parent || box.parent === root) continue;
    box.column += box.parent.column;
    box.y += box.parent.y + GROUP_TOP;
  }
  return { ...placesOf(boxes, input.previous), gridTop, redundant, lanes: lanesOf(boxes) };
}

/** @param {Box} group @param {LayoutInput} input @returns {number} where its grid begins */
function placeChildren(group, { previous, ranks }) {
  const sorted = sortLinked(group.children);
  const outermost = !group.parent;
  if (!previous || sorted.every((box) => Number.isNaN(previous.y[box.index]))) {
    return arrange(sorted, { outermost, ranks });
  }
  layOutIncrementally(sorted, previous, outermost);
  const grid = sorted.filter((box) => box.loose && previous.loose[box.index]);
  const inGrid = grid.find((box) => previous.y[box.index] === previous.gridTop);
  return outermost && inGrid ? inGrid.y : previous.gridTop;
}

/** @param {Box} group */
function wrapChildren(group) {
  let bottom = 0;
  for (const child of group.children) {
    group.weight += child.weight;
    group.cards += child.cards;
    group.span = Math.max(group.span, child.column + child.span);
    bottom = Math.max(bottom, child.y + child.height);
    for (const height of child.lane ?? []) if (child.y + height > bottom) bottom = child.y + height;
  }
  group.height = GROUP_TOP + bottom + GROUP_BOTTOM;
}

/** @param {Box[]} boxes @param {Previous} [previous] */
function placesOf(boxes, previous) {
  /** @param {(box: Box) => number} value */
  const each = (value) => {
    const values = new Float64Array(boxes.length);
    for (const box of boxes) values[box.index] = value(box);
    return values;
  };
  return {
    column: each((box) => box.column),
    y: each((box) => box.y),
    span: each((box) => box.span),
    height: each((box) => box.height),
    roomSpan: each((box) => previous?.roomSpan[box.index] || box.span),
    roomHeight: each((box) => previous?.roomHeight[box.index] || box.height),
    loose: each((box) => Number(box.loose)),
  };
}

/** @param {Box[]} boxes */
function lanesOf(boxes) {
  /** @type {Map<number, number[]>} */
  const lanes = new Map();
  for (const { index, lane } of boxes) if (lane) lanes.set(index, lane);
  return lanes;
}
