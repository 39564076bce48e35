// A pure function from nodes and edges to places. Both are arrays that a worker can copy fast.

import { CARD_HEIGHT, GROUP_BOTTOM, GROUP_TOP, GUTTER, PITCH, ZOOMS } from "../geometry.js";
import { buildBoxes, sortLinked } from "./boxes.js";
import { findRedundant } from "./redundant-edges.js";
import { layOutIncrementally } from "./incremental.js";
import { arrange } from "./pack.js";

/** @import { Size } from "../geometry.js" */
/** @import { Box } from "./boxes.js" */

/**
 * @typedef {object} LayoutInput
 * @property {Int32Array} parent each node's group, which comes before it, or -1
 * @property {Float64Array} weight heavier components go nearer the top left
 * @property {Uint8Array} tier one of `TIERS`
 * @property {Int32Array} from
 * @property {Int32Array} to
 * @property {Uint8Array} cyclic 1 for each edge of a reported cycle
 * @property {Int32Array} [ranks] a fixed column for each node of a graph without groups
 * @property {Size} [room] the window to fill; without one, nothing is wrapped
 * @property {number} [columns] a width to keep, in place of the one that fits best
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
 * @property {Float64Array} row which row of its wrapped component a node is in
 * @property {Float64Array} inset how far it lies below the top of that row
 * @property {number} columns the width at which components wrap
 * @property {number} gridTop where the top level's unlinked cards begin
 */

/**
 * `y` is NaN for a new node. `toggled` is a group just folded or unfolded, and its ancestors.
 * @typedef {Places & { toggled: number[] }} Previous
 */

/**
 * `zoom` is the one at which the whole of it fits the room, and `width` is in columns.
 * @typedef {Places & { redundant: Uint8Array, lanes: Map<number, number[]>, zoom: number, width: number }} Layout
 */

export const PLACE_FIELDS = /** @type {const} */ ([
  "column",
  "y",
  "span",
  "height",
  "roomSpan",
  "roomHeight",
  "loose",
  "row",
  "inset",
]);

/** More nodes than this fill no window legibly. */
export const SCREENFUL = 160;
/** With more nodes than this, a picture as narrow as the window would be too tall to survey. */
const LARGE = 2 * SCREENFUL;
/** Wrapping makes a picture harder to follow, so size beyond the legible is then worth less. */
const WORTH_OF_SIZE = { unwrapped: 1, wrapped: 0.65, awkward: 0.35 };

/** @param {LayoutInput} input @returns {Layout} */
export function layOut(input) {
  const { room, previous, ranks, parent } = input;
  const redundant = findRedundant(input, parent.length);
  const at = (/** @type {number} */ columns, fills = false) =>
    layOutAt(input, redundant, columns, fills);
  if (previous) return at(previous.columns).layout;
  if (input.columns) return at(input.columns, true).layout;
  if (!room || ranks) return at(Infinity).layout;
  // A large graph is wrapped only where it is much longer than the whole is wide.
  if (parent.length > LARGE) return at(Math.ceil(2 * Math.sqrt(parent.length))).layout;
  return bestFit(room, (columns) => at(columns, true));
}

/**
 * Tries each width, and keeps the one that reads best. A picture that no width makes legible is
 * as wide as the window, and is read by scrolling down.
 * @param {Size} room @param {(columns: number) => { layout: Layout, worth: number }} at
 */
function bestFit(room, at) {
  const columnsAt = (/** @type {number} */ zoom) =>
    Math.max(1, Math.floor((room.width / zoom + GUTTER) / PITCH));
  let best;
  let bestScore = ZOOMS.overview;
  // No picture scores more than its zoom, so wider ones soon need no trying.
  for (let columns = columnsAt(1); columns <= columnsAt(bestScore); columns++) {
    const { layout, worth } = at(columns);
    const spare = Math.max(0, layout.zoom - ZOOMS.legible);
    const score = layout.zoom - spare * (1 - worth);
    if (score > bestScore) [best, bestScore] = [layout, score];
  }
  return best ?? at(columnsAt(ZOOMS.comfortable)).layout;
}

/**
 * @param {LayoutInput} input @param {Uint8Array} redundant
 * @param {number} columns @param {boolean} fills whether the top level uses them all
 */
function layOutAt(input, redundant, columns, fills) {
  const { root, boxes } = buildBoxes(input, redundant);
  for (const group of boxes.filter((box) => box.children.length).reverse()) {
    placeChildren(group, input, columns);
    encloseChildren(group);
  }
  const gridTop = placeChildren(root, input, columns, fills);
  encloseChildren(root);
  for (const box of boxes) {
    if (!box.parent || box.parent === root) continue;
    box.column += box.parent.column;
    box.y += box.parent.y + GROUP_TOP;
  }
  const places = { ...placesOf(boxes, input.previous), gridTop, columns };
  const layout = {
    ...places,
    redundant,
    lanes: lanesOf(boxes),
    zoom: zoomToFit(root, input.room),
    width: root.span,
  };
  return { layout, worth: fills ? worthOfSize(boxes) : 1 };
}

/** @param {Box} root @param {Size} [room] */
function zoomToFit({ span, height }, room) {
  if (!room) return 1;
  const content = Math.max(CARD_HEIGHT, height - GROUP_TOP - GROUP_BOTTOM);
  return Math.min(1, room.width / (span * PITCH - GUTTER), room.height / content);
}

/**
 * A wrap is awkward where several edges lead into one row, or where it makes room for one card.
 * @param {Box[]} boxes
 */
function worthOfSize(boxes) {
  const wrapped = boxes.filter((box) => box.row > 0);
  if (!wrapped.length) return WORTH_OF_SIZE.unwrapped;
  const rowOf = (/** @type {Box} */ box) => `${box.parent?.index} ${box.row}`;
  const entered = wrapped.flatMap((box) =>
    box.ins.filter(({ row }) => row !== box.row).map(() => rowOf(box)),
  );
  const alone = wrapped.some(
    (box) => !wrapped.some((other) => other !== box && other.parent === box.parent),
  );
  return alone || new Set(entered).size < entered.length
    ? WORTH_OF_SIZE.awkward
    : WORTH_OF_SIZE.wrapped;
}

/**
 * @param {Box} group @param {LayoutInput} input @param {number} columns @param {boolean} [fills]
 * @returns {number} where its grid begins
 */
function placeChildren(group, { previous, ranks }, columns, fills) {
  const sorted = sortLinked(group.children);
  const outermost = !group.parent;
  if (!previous || sorted.every((box) => Number.isNaN(previous.y[box.index]))) {
    return arrange(sorted, { outermost, columns, fills, ranks });
  }
  layOutIncrementally(sorted, previous, outermost);
  const grid = sorted.filter((box) => box.loose && previous.loose[box.index]);
  const inGrid = grid.find((box) => previous.y[box.index] === previous.gridTop);
  return outermost && inGrid ? inGrid.y : previous.gridTop;
}

/** @param {Box} group */
function encloseChildren(group) {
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
  const places = /** @type {Record<(typeof PLACE_FIELDS)[number], Float64Array>} */ (
    Object.fromEntries(PLACE_FIELDS.map((name) => [name, new Float64Array(boxes.length)]))
  );
  for (const { index, column, y, span, height, loose, row, inset } of boxes) {
    places.column[index] = column;
    places.y[index] = y;
    places.span[index] = span;
    places.height[index] = height;
    places.roomSpan[index] = previous?.roomSpan[index] || span;
    places.roomHeight[index] = previous?.roomHeight[index] || height;
    places.loose[index] = Number(loose);
    places.row[index] = row;
    places.inset[index] = inset || 0;
  }
  return places;
}

/** @param {Box[]} boxes */
function lanesOf(boxes) {
  /** @type {Map<number, number[]>} */
  const lanes = new Map();
  for (const { index, lane } of boxes) if (lane) lanes.set(index, lane);
  return lanes;
}
