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
  /** Each pool is kept in its first vertex, as `wish` and `pull`. @type {Vertex[]} */
  const pools = [];
  let offset = 0;
  for (let i = 0; i < layer.length; i++) {
    let pool = layer[i];
    pool.key = offset + pool.above;
    offset = pool.key + pool.below;
    setWish(pool, toIns, toOuts);
    while (pools.length && pools[pools.length - 1].wish > pool.wish) {
      const last = /** @type {Vertex} */ (pools.pop());
      last.wish = (pool.wish * pool.pull + last.wish * last.pull) / (pool.pull + last.pull);
      last.pull += pool.pull;
      pool = last;
    }
    pools.push(pool);
  }
  for (let i = 0, next = 0, y = NaN; i < layer.length; i++) {
    if (layer[i] === pools[next]) y = Math.round(pools[next++].wish);
    layer[i].y = y + layer[i].key;
  }
}

/** @param {Vertex} vertex @param {boolean} toIns @param {boolean} toOuts */
function setWish(vertex, toIns, toOuts) {
  const { ins, outs } = vertex;
  const before = toIns ? ins.length : 0;
  const after = toOuts ? outs.length : 0;
  let sum = 0;
  for (let i = 0; i < before; i++) sum += ins[i].y;
  for (let i = 0; i < after; i++) sum += outs[i].y;
  const idle = before + after === 0;
  vertex.wish = (idle ? vertex.y : sum / (before + after)) - vertex.key;
  vertex.pull = idle ? IDLE_PULL : vertex.box ? 1 : LANE_PULL;
}
