// A fresh arrangement of siblings: components packed by weight, and unlinked cards in a grid.

import { CARD_HEIGHT, GAP, PITCH } from "../geometry.js";
import { components } from "./boxes.js";
import { layOutComponent } from "./layers.js";

/** @import { Box } from "./boxes.js" */
/** @import { Block } from "./layers.js" */

/** The target shape is wider than a screen, because packing wastes height. */
const ASPECT = 2.3;
const ROW = CARD_HEIGHT + GAP;
const BETWEEN_BLOCKS = 3 * GAP;
/** This gap leaves room for the grid's caption. */
const ABOVE_GRID = 5 * GAP;

/**
 * @param {Box[]} sorted siblings in topological order
 * @param {{ outermost: boolean, ranks?: Int32Array }} options
 * @returns {number} the height at which the grid of unlinked cards begins
 */
export function arrange(sorted, { outermost, ranks }) {
  const blocks = components(sorted)
    .filter(([first]) => ranks || !first.loose)
    .map((boxes) => layOutComponent(boxes, ranks))
    .sort((a, b) => b.weight - a.weight || a.boxes[0].index - b.boxes[0].index);
  if (ranks) return stack(blocks);
  const loose = sorted
    .filter((box) => box.loose)
    .sort((a, b) => b.weight - a.weight || a.index - b.index);
  const gap = outermost ? outermostGap(sorted) : GAP;
  const width = packingWidth(blocks, loose.length, gap);
  const bottom = pack(blocks, width, gap);
  const top = blocks.length ? bottom + (outermost ? ABOVE_GRID : GAP) : 0;
  const columns = outermost ? Math.min(width, gridWidth(loose.length)) : width;
  loose.forEach((box, i) => {
    box.column = i % columns;
    box.y = top + Math.floor(i / columns) * ROW;
  });
  return top;
}

/** @param {Block[]} blocks @param {number} loose @param {number} gap */
function packingWidth(blocks, loose, gap) {
  const area = blocks.reduce((sum, { span, height }) => sum + span * (height + gap), loose * ROW);
  const widest = blocks.reduce((most, { span }) => Math.max(most, span), 1);
  return Math.max(widest, Math.round(Math.sqrt((area * ASPECT) / PITCH)));
}

/**
 * Many groups are seen from afar, where their labels need room above them.
 * @param {Box[]} boxes
 */
function outermostGap(boxes) {
  const groups = boxes.filter((box) => box.children.length).length;
  return BETWEEN_BLOCKS * Math.max(1, Math.floor(Math.sqrt(groups) * 0.7));
}

/** @param {number} cards */
const gridWidth = (cards) => Math.max(4, Math.ceil(Math.sqrt(cards)));

/**
 * Drops each block into the highest place that has room, and returns the height used.
 * @param {Block[]} blocks @param {number} width in columns @param {number} gap
 */
function pack(blocks, width, gap) {
  const skyline = new Float64Array(width);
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
