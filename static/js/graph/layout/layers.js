// Lays out one connected component from left to right, in the manner of Sugiyama.
// One that is too long continues in another row, as a line of text does.

import { CARD_HEIGHT, GAP, GROUP_TOP, HEADER_HEIGHT, ROW_GAP } from "../geometry.js";
import { TALLEST, TIERS } from "./boxes.js";
import { orderLayers } from "./crossings.js";
import { positionLayers } from "./heights.js";

/** @import { Box } from "./boxes.js" */
/** @typedef {{ boxes: Box[], span: number, height: number, weight: number }} Block */

/** Lanes cost as much as cards. Edges too long for this budget find gaps when they are drawn. */
const LANE_BUDGET = 400_000;
const LANE_MARGIN = 4;

/**
 * Edges meet a parent at its header. A phase has none of its own, so they meet its first card.
 * @param {Box} box
 */
function portOffset({ children, tier }) {
  if (!children.length) return CARD_HEIGHT / 2;
  return tier === TIERS.phase ? GROUP_TOP + CARD_HEIGHT / 2 : HEADER_HEIGHT / 2;
}

/** A box in its layer, or a lane passing through the layer. */
export class Vertex {
  /** @param {number} rank @param {Box | null} box */
  constructor(rank, box) {
    this.rank = rank;
    this.box = box;
    /** @type {Vertex[]} */
    this.ins = [];
    /** @type {Vertex[]} */
    this.outs = [];
    this.order = -1;
    this.key = NaN;
    /** `y` is where edges attach. The vertex needs the room `above` and `below` it. */
    this.y = NaN;
    /** While heights are chosen, the vertex wants to be at `wish`, and pulls this hard. */
    this.wish = NaN;
    this.pull = NaN;
    this.port = box ? portOffset(box) : 0;
    const margin = box ? (box.children.length ? GAP : GAP / 2) : LANE_MARGIN;
    this.above = this.port + margin;
    this.below = (box ? box.height : 0) - this.port + margin;
  }
}

/**
 * Gives each box a place relative to the block's corner.
 * @param {Box[]} boxes in topological order
 * @param {number} width the most columns that a row may have
 * @param {Int32Array} [ranks] fixed ranks, by box index
 * @returns {Block}
 */
export function layOutComponent(boxes, width, ranks) {
  if (ranks) for (const box of boxes) box.rank = ranks[box.index];
  else rank(boxes);
  const block = {
    boxes,
    span: 0,
    height: 0,
    weight: boxes.reduce((sum, box) => sum + box.weight, 0),
  };
  for (const row of ranks ? [boxes] : wrap(boxes, width)) {
    const top = block.height && block.height + ROW_GAP;
    const { span, height } = layOutRow(row);
    for (const box of row) {
      box.inset = box.y;
      box.y += top;
      if (box.beside.length) placeBeside(box);
    }
    block.span = Math.max(block.span, span);
    block.height = top + height;
  }
  return block;
}

/** @param {Box} box */
function placeBeside({ beside, column, y, row, inset }) {
  beside.forEach((other, i) => Object.assign(other, { column: column + i + 1, y, row, inset }));
}

/**
 * Fills each row with as many layers as fit, and counts its ranks from zero.
 * @param {Box[]} boxes @param {number} width
 */
function wrap(boxes, width) {
  /** @type {Box[][]} */
  const layers = [];
  for (const box of boxes) (layers[box.rank] ??= []).push(box);
  /** @type {Box[][]} */
  const rows = [[]];
  let [used, rank] = [0, 0];
  for (const layer of layers.map((tall) => spreadAlike(tall, width))) {
    const span = layer.reduce((most, box) => Math.max(most, spanOf(box)), 1);
    if (used && used + span > width) {
      rows.push([]);
      used = rank = 0;
    }
    for (const box of layer) {
      box.rank = rank;
      box.row = rows.length - 1;
      rows[box.row].push(box);
    }
    used += span;
    rank++;
  }
  return rows;
}

/**
 * Spreads a tall layer over several columns if its cards have the same links, so that none could
 * be another's blocker. It returns the first column; the others are in no row until that is placed.
 * @param {Box[]} layer @param {number} width
 */
function spreadAlike(layer, width) {
  if (layer.length <= TALLEST || width === Infinity) return layer;
  const linksOf = (/** @type {Box} */ { ins, outs }) =>
    String([...ins, ...outs].map((box) => box.index).sort());
  const links = linksOf(layer[0]);
  if (layer.some((box) => box.children.length || linksOf(box) !== links)) return layer;
  const across = Math.min(width, Math.ceil(layer.length / TALLEST));
  layer.sort((a, b) => a.index - b.index);
  for (const [i, box] of layer.entries()) {
    if (i % across === 0) continue;
    box.row = -1;
    layer[i - (i % across)].beside.push(box);
  }
  return layer.filter((box) => box.row >= 0);
}

/** @param {Box} box */
const spanOf = (box) => box.span + box.beside.length;

/** @param {Box[]} boxes */
function layOutRow(boxes) {
  // Where crossings do not decide, older tasks come out on top.
  boxes.sort((a, b) => a.index - b.index);
  const { vertices, lanes } = weave(boxes);
  const layers = orderLayers(vertices);
  positionLayers(layers);
  const columns = firstColumns(layers);
  boxes.forEach((box, i) => {
    box.column = columns[box.rank];
    box.y = vertices[i].y - vertices[i].port;
    if (lanes[i].length) box.lane = laneOf(box, lanes[i], columns);
  });
  return {
    span: columns[layers.length],
    height: vertices.reduce((most, { y, below }) => Math.max(most, y + below - GAP / 2), 0),
  };
}

/**
 * Layers come from longest paths, and then each box moves to the side that has more of its edges.
 * @param {Box[]} boxes
 */
function rank(boxes) {
  const earliest = (/** @type {Box} */ box) =>
    box.ins.reduce((most, other) => Math.max(most, other.rank + 1), 0);
  const latest = (/** @type {Box} */ box) =>
    box.outs.reduce((least, other) => Math.min(least, other.rank - 1), Infinity);
  for (const box of boxes) box.rank = earliest(box);
  for (let i = boxes.length - 1; i >= 0; i--) {
    const box = boxes[i];
    if (box.outs.length && box.outs.length >= box.ins.length) box.rank = latest(box);
  }
  for (const box of boxes) {
    if (box.ins.length && box.ins.length >= box.outs.length) box.rank = earliest(box);
  }
}

/**
 * Makes every link join neighbouring layers. The long edges of a box share one lane.
 * @param {Box[]} boxes
 */
function weave(boxes) {
  const longest = Math.max(8, LANE_BUDGET / boxes.length);
  const vertices = boxes.map((box, slot) => ((box.slot = slot), new Vertex(box.rank, box)));
  const lanes = boxes.map((box, slot) => {
    /** @type {Vertex[]} */
    const lane = [];
    for (const target of box.outs) {
      const skipped = target.rank - box.rank - 1;
      if (target.row !== box.row || skipped < 0 || skipped > longest) continue;
      while (lane.length < skipped) {
        const next = new Vertex(box.rank + lane.length + 1, null);
        join(lane.at(-1) ?? vertices[slot], next);
        lane.push(next);
        vertices.push(next);
      }
      join(skipped ? lane[skipped - 1] : vertices[slot], vertices[target.slot]);
    }
    return lane;
  });
  return { vertices, lanes };
}

/** @param {Vertex} source @param {Vertex} target */
function join(source, target) {
  source.outs.push(target);
  target.ins.push(source);
}

/**
 * A layer is as wide as its widest group. The last entry is the total.
 * @param {Vertex[][]} layers
 */
function firstColumns(layers) {
  const columns = [0];
  for (const layer of layers) {
    const span = layer.reduce((most, { box }) => Math.max(most, box ? spanOf(box) : 1), 1);
    columns.push(columns[columns.length - 1] + span);
  }
  return columns;
}

/**
 * NaN stands for the rest of the box's own layer, where an edge just keeps its height.
 * @param {Box} box @param {Vertex[]} lane @param {number[]} columns
 */
function laneOf(box, lane, columns) {
  const heights = Array(columns[box.rank + 1] - box.column - box.span).fill(NaN);
  for (const { rank, y } of lane) {
    for (let column = columns[rank]; column < columns[rank + 1]; column++) heights.push(y - box.y);
  }
  return heights;
}
