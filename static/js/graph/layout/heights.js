// Gives ordered layers their heights, so that edges run as straight as the order allows.

import { GAP } from "../geometry.js";

/** @import { Vertex } from "./layers.js" */

/** A bend in a long edge is uglier than a slope in a short one. */
const LANE_PULL = 4;
/** A vertex with nothing to line up with gives way to the others. */
const IDLE_PULL = 0.01;

/**
 * The highest card ends up at zero.
 * @param {Vertex[][]} layers
 */
export function positionLayers(layers) {
  const backward = layers.toReversed();
  for (const layer of layers) for (const vertex of layer) vertex.y = 0;
  for (const layer of layers) align(layer, true, false);
  for (let round = 0; round < 2; round++) {
    for (const layer of backward) align(layer, true, true);
    for (const layer of layers) align(layer, true, true);
  }
  for (const layer of backward) align(layer, false, true);
  for (const layer of layers) align(layer, true, false);
  const top = layers.reduce(
    (least, [first]) => (first ? Math.min(least, first.y - first.above) : least),
    Infinity,
  );
  for (const layer of layers) for (const vertex of layer) vertex.y -= top + GAP / 2;
}

/**
 * Moves each vertex as near to its neighbours as order and spacing allow. With the spacing
 * subtracted that is isotonic regression, solved by pooling adjacent violators.
 * @param {Vertex[]} layer @param {boolean} toIns @param {boolean} toOuts
 */
function align(layer, toIns, toOuts) {
  /** @type {{ first: number, y: number, pull: number }[]} */
  const pools = [];
  let offset = 0;
  for (let i = 0; i < layer.length; i++) {
    const vertex = layer[i];
    vertex.key = offset + vertex.above;
    offset = vertex.key + vertex.below;
    const pool = wish(vertex, i, toIns, toOuts);
    for (let last; (last = pools[pools.length - 1]) && last.y > pool.y; pools.pop()) {
      pool.y = (pool.y * pool.pull + last.y * last.pull) / (pool.pull + last.pull);
      pool.pull += last.pull;
      pool.first = last.first;
    }
    pools.push(pool);
  }
  for (let i = layer.length - 1, pool = pools.length - 1; i >= 0; i--) {
    if (pools[pool].first > i) pool--;
    layer[i].y = Math.round(pools[pool].y) + layer[i].key;
  }
}

/** @param {Vertex} vertex @param {number} first @param {boolean} toIns @param {boolean} toOuts */
function wish({ ins, outs, box, y, key }, first, toIns, toOuts) {
  const before = toIns ? ins.length : 0;
  const after = toOuts ? outs.length : 0;
  let sum = 0;
  for (let i = 0; i < before; i++) sum += ins[i].y;
  for (let i = 0; i < after; i++) sum += outs[i].y;
  if (!before && !after) return { first, y: y - key, pull: IDLE_PULL };
  return { first, y: sum / (before + after) - key, pull: box ? 1 : LANE_PULL };
}
