// A fresh arrangement of siblings: phases in their order, components by weight, and then what
// has no links.

import { CARD_HEIGHT, GAP, PITCH } from "../geometry.js";
import { TALLEST, TIERS, components } from "./boxes.js";
import { layOutComponent } from "./layers.js";

/** @import { Box } from "./boxes.js" */
/** @import { Block } from "./layers.js" */

/** The target shape is wider than a screen, because packing wastes height. */
const ASPECT = 2.3;
const BETWEEN_BLOCKS = 2 * GAP;
/** This gap leaves room for the grid's caption. */
const ABOVE_GRID = 4 * GAP;

/**
 * @param {Box[]} sorted siblings in topological order
 * @param {object} options
 * @param {boolean} options.outermost
 * @param {number} options.columns the width to wrap at, which may be infinite
 * @param {boolean} [options.fills] use all of that width
 * @param {Int32Array} [options.ranks]
 * @returns {number} the height at which the grid of unlinked cards begins
 */
export function arrange(sorted, { outermost, columns, fills, ranks }) {
  const blocks = components(sorted)
    .map((boxes) =>
      boxes[0].loose && !ranks ? blockOf(boxes[0]) : layOutComponent(boxes, columns, ranks),
    )
    .sort(byImportance);
  if (ranks) return stack(blocks);
  const linked = blocks.filter((block) => !isUnlinked(block));
  const unlinked = blocks.filter(isUnlinked);
  const gap = outermost ? outermostGap(sorted) : GAP;
  const widest = blocks.reduce((most, { span }) => Math.max(most, span), 1);
  const natural = isOneStep(blocks) ? 1 : packingWidth(blocks, gap);
  const width = Math.max(widest, fills ? columns : Math.min(columns, natural));
  const top = linked.length ? pack(linked, width, gap, 0) + (outermost ? ABOVE_GRID : GAP) : 0;
  pack(unlinked, width, GAP, top);
  return top;
}

/** @param {Box} box @returns {Block} */
function blockOf(box) {
  box.y = 0;
  return { boxes: [box], span: 1, height: CARD_HEIGHT, weight: box.weight };
}

/** @param {Block} block */
const isUnlinked = ({ boxes: [{ tier, loose }] }) =>
  tier === TIERS.task ? loose : tier >= TIERS.gathering;

/**
 * Says whether a group's few blocks all have edges beyond it. Side by side, they would be in the
 * way of those edges.
 * @param {Block[]} blocks
 */
const isOneStep = (blocks) =>
  blocks.length <= TALLEST && blocks.every(({ boxes }) => boxes.some((box) => box.leadsOut));

/** @param {Block} a @param {Block} b */
function byImportance(a, b) {
  const [[first], [second]] = [a.boxes, b.boxes];
  const heavier = first.tier === TIERS.phase ? 0 : b.weight - a.weight;
  return first.tier - second.tier || heavier || first.index - second.index;
}

/** @param {Block[]} blocks @param {number} gap */
function packingWidth(blocks, gap) {
  const area = blocks.reduce(
    (sum, block) => sum + block.span * (block.height + (isUnlinked(block) ? GAP : gap)),
    0,
  );
  return Math.round(Math.sqrt((area * ASPECT) / PITCH));
}

/**
 * Many groups are seen from afar, where their labels need room above them.
 * @param {Box[]} boxes
 */
function outermostGap(boxes) {
  const groups = boxes.filter((box) => box.children.length).length;
  return BETWEEN_BLOCKS * Math.max(1, Math.floor(Math.sqrt(groups) * 1.2) - 3);
}

/**
 * Drops each block into the highest place that has room, and returns where the lowest ends.
 * @param {Block[]} blocks @param {number} width in columns @param {number} gap @param {number} top
 */
function pack(blocks, width, gap, top) {
  const skyline = new Float64Array(width).fill(top);
  for (const block of blocks) {
    const { column, y } = highestOpening(skyline, block.span);
    skyline.fill(y + block.height + gap, column, column + block.span);
    move(block, column, y);
  }
  return skyline.reduce((a, b) => Math.max(a, b)) - gap;
}

/** @param {Float64Array} skyline @param {number} span */
function highestOpening(skyline, span) {
  const best = { column: 0, y: Infinity };
  for (let column = 0; column + span <= skyline.length; column++) {
    if (column && skyline[column] === skyline[column - 1]) continue;
    let y = 0;
    for (let i = column; i < column + span && y < best.y; i++) y = Math.max(y, skyline[i]);
    if (y < best.y) Object.assign(best, { column, y });
  }
  return best;
}

/**
 * Blocks with fixed columns only move down, each until it is clear of those before it.
 * @param {Block[]} blocks
 */
function stack(blocks) {
  /** @type {number[]} */
  const skyline = [];
  for (const block of blocks) {
    const first = block.boxes.reduce((least, box) => Math.min(least, box.column), Infinity);
    let y = 0;
    for (let column = first; column < block.span; column++) y = Math.max(y, skyline[column] ?? 0);
    for (let column = first; column < block.span; column++)
      skyline[column] = y + block.height + GAP;
    move(block, 0, y);
  }
  return Infinity;
}

/** @param {Block} block @param {number} columns @param {number} down */
function move(block, columns, down) {
  for (const box of block.boxes) {
    box.column += columns;
    box.y += down;
  }
}
