// Orders each layer so that few edges cross: barycentre sweeps, with swaps of neighbours.

/** @import { Vertex } from "./layers.js" */
/** @typedef {"ins" | "outs"} Side */

const MOST_SWEEPS = 24;
const PATIENCE = 4;
/** This bounds sweeps times vertices, so that a huge component gets fewer sweeps. */
const EFFORT = 40_000;
/** Comparing two hubs costs the product of their degrees, and seldom pays. */
const MOST_PAIRS = 400;
/** A component this small can afford a second start, from its other end. */
const SMALL = 300;

/** @param {Vertex[]} vertices */
export function orderLayers(vertices) {
  const sweeps = Math.min(MOST_SWEEPS, Math.max(2, EFFORT / vertices.length));
  let best = improve(firstOrder(vertices), sweeps, true);
  if (best.crossings && vertices.length <= SMALL) {
    const other = improve(firstOrder(vertices.toReversed()), sweeps, false);
    if (other.crossings < best.crossings) best = other;
  }
  best.layers.forEach(number);
  return best.layers;
}

/** @param {Vertex[][]} layers @param {number} sweeps @param {boolean} forward the first sweep's way */
function improve(layers, sweeps, forward) {
  const copy = () => layers.map((layer) => layer.slice());
  let best = { crossings: countCrossings(layers), layers: copy() };
  for (let sweep = 0, idle = 0; best.crossings && sweep < sweeps && idle < PATIENCE; sweep++) {
    for (const layer of forward ? layers : layers.toReversed()) {
      sortByBarycentre(layer, forward ? "ins" : "outs");
    }
    for (const layer of layers) swapNeighbours(layer, sweep % 4 >= 2);
    const crossings = countCrossings(layers);
    idle = crossings < best.crossings * 0.99 ? 0 : idle + 1;
    if (crossings < best.crossings) best = { crossings, layers: copy() };
    forward = !forward;
  }
  return best;
}

/**
 * The first order comes from a depth-first walk, which draws a tree with no crossing.
 * @param {Vertex[]} vertices
 */
function firstOrder(vertices) {
  const depth = vertices.reduce((most, vertex) => Math.max(most, vertex.rank), 0) + 1;
  /** @type {Vertex[][]} */
  const layers = Array.from({ length: depth }, () => []);
  for (const vertex of vertices) vertex.order = -1;
  const stack = vertices.toReversed();
  for (let vertex; (vertex = stack.pop());) {
    if (vertex.order >= 0) continue;
    vertex.order = layers[vertex.rank].push(vertex) - 1;
    for (let i = vertex.ins.length - 1; i >= 0; i--) stack.push(vertex.ins[i]);
    for (let i = vertex.outs.length - 1; i >= 0; i--) stack.push(vertex.outs[i]);
  }
  return layers;
}

/** @param {Vertex[]} layer */
function number(layer) {
  for (let i = 0; i < layer.length; i++) layer[i].order = i;
}

/**
 * A vertex with no neighbour on that side keeps its place.
 * @param {Vertex[]} layer @param {Side} side
 */
function sortByBarycentre(layer, side) {
  if (layer.length < 2) return;
  const moving = [];
  for (const vertex of layer) {
    const neighbours = side === "ins" ? vertex.ins : vertex.outs;
    let sum = 0;
    for (let i = 0; i < neighbours.length; i++) sum += neighbours[i].order;
    vertex.key = neighbours.length ? sum / neighbours.length : -1;
    if (neighbours.length) moving.push(vertex);
  }
  moving.sort((a, b) => a.key - b.key);
  for (let i = 0, next = 0; i < layer.length; i++) if (layer[i].key >= 0) layer[i] = moving[next++];
  number(layer);
}

/**
 * Each vertex moves up for as long as that saves crossings.
 * @param {Vertex[]} layer
 * @param {boolean} evenTies also take one step that saves nothing, to leave a plateau
 */
function swapNeighbours(layer, evenTies) {
  for (let start = 1; start < layer.length; start++) {
    for (let i = start; i > 0; i--) {
      const upper = layer[i - 1];
      const lower = layer[i];
      const saved = savedBySwap(upper.ins, lower.ins) + savedBySwap(upper.outs, lower.outs);
      if (saved < 0 || (saved === 0 && !(evenTies && i === start))) break;
      layer[(upper.order = i)] = upper;
      layer[(lower.order = i - 1)] = lower;
    }
  }
}

/** @param {Vertex[]} uppers @param {Vertex[]} lowers */
function savedBySwap(uppers, lowers) {
  if (uppers.length * lowers.length > MOST_PAIRS) return 0;
  let saved = 0;
  for (let i = 0; i < uppers.length; i++) {
    for (let j = 0; j < lowers.length; j++) saved += Math.sign(uppers[i].order - lowers[j].order);
  }
  return saved;
}

/**
 * Counts inversions between each pair of layers with a Fenwick tree.
 * @param {Vertex[][]} layers
 */
function countCrossings(layers) {
  const tree = new Int32Array(layers.reduce((most, layer) => Math.max(most, layer.length), 0) + 1);
  let crossings = 0;
  for (let rank = 1; rank < layers.length; rank++) {
    const size = layers[rank].length;
    tree.fill(0, 0, size + 1);
    for (const { outs } of layers[rank - 1]) crossings += enter(outs, tree, size);
  }
  return crossings;
}

/**
 * Adds one vertex's edges to the tree, and returns how many earlier ones they cross.
 * @param {Vertex[]} targets @param {Int32Array} tree @param {number} size
 */
function enter(targets, tree, size) {
  let crossed = 0;
  for (let n = 0; n < targets.length; n++) {
    for (let i = size - targets[n].order - 1; i > 0; i -= i & -i) crossed += tree[i];
  }
  for (let n = 0; n < targets.length; n++) {
    for (let i = size - targets[n].order; i <= size; i += i & -i) tree[i]++;
  }
  return crossed;
}
