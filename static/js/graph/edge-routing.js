// An edge crosses each column level, between the cards, and bends only in the gutters.
// A route is a flat list of points: x, y, x, y…

import {
  CARD_HEIGHT,
  CARD_WIDTH,
  DETOUR,
  GAP,
  GROUP_TOP,
  PITCH,
  ROW_GAP,
  clamp,
  inflate,
  overlaps,
} from "./geometry.js";
import { siblingsAbove } from "./layout/boxes.js";
import { cardOf } from "./scene.js";

/** @import { Point, Rect } from "./geometry.js" */
/** @import { Edge, Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {Pick<CanvasPath, "moveTo" | "lineTo" | "bezierCurveTo">} Tracer */
/** @typedef {Pick<Node, "index" | "column" | "span">} Origin Where a route starts. */

/** A very long edge avoids cards only this many columns from each of its ends. */
const CAREFUL_COLUMNS = 40;
const CLEARANCE = 3;
const TURN = 16;
const TRACK = 5;
/** An edge stops this far short, to leave room for the arrowhead. */
export const ARROW = 6;

/** @param {Node} node */
export const portOf = (node) => node.y + cardOf(node).height / 2;

/** @param {Node} target @returns {Point} */
const arrowAt = (target) => ({ x: target.x - ARROW, y: portOf(target) });

/** @param {Scene} scene @param {Edge} edge */
export const routeOf = (scene, edge) =>
  (edge.route ??= routeTo(scene, edge.source, edge.target, arrowAt(edge.target)));

/**
 * Finds the way to a card from a point in the gutter before a column.
 * @param {Scene} scene @param {Point} start @param {number} column @param {Node} target
 */
export function routeFrom(scene, start, column, target) {
  const { x, y } = arrowAt(target);
  const gutter = { index: target.index, column, span: 0 };
  return cross(scene, gutter, [start.x, start.y], [x, y], target.column, () => y);
}

/**
 * Finds the way from a card to a point in the gutter before another card.
 * @param {Scene} scene @param {Node} source @param {Node} target @param {Point} point
 */
export function routeTo(scene, source, target, point) {
  const [from, to] = siblingsAbove(source, target);
  const start = [source.x + source.width, portOf(source)];
  const end = [point.x, point.y];
  if (from === to && source.depth > target.depth) {
    const wall = [target.x + target.width - ARROW, start[1]];
    return cross(scene, source, start, wall, target.column + target.span, () => start[1]);
  }
  const rowGap = gapAboveRow(from, to, trackOf(source));
  if (target.column < source.column + source.span)
    return doubleBack(scene, source, target, point, rowGap);
  if (rowGap !== undefined) return cross(scene, source, start, end, target.column, () => rowGap);
  const laneStart = from.column + from.span;
  let y = start[1];
  return cross(scene, source, start, end, target.column, (column) => {
    if (column >= to.column) return end[1];
    const lane = from.lane?.[column - laneStart] ?? NaN;
    return Number.isNaN(lane) ? y : (y = from.y + lane);
  });
}

/**
 * Edges that double back run side by side, so that they can be told apart, unless their blockers
 * lead to the same card. This returns how far out a card's edges run.
 * @param {Node} source
 */
const trackOf = ({ outs }) =>
  TRACK * (Math.round((outs[0]?.target.inset ?? 0) / (CARD_HEIGHT + GAP)) % 3);

/**
 * An edge into a later row of a wrapped component runs along the gap above that row.
 * @param {Node} from @param {Node} to @param {number} track
 */
function gapAboveRow(from, to, track) {
  const y = to.y - to.inset - ROW_GAP / 2 - TRACK + track;
  return to.row > from.row && y > from.y + from.height ? y : undefined;
}

/**
 * @param {Scene} scene @param {Origin} source @param {number[]} start @param {number[]} end
 * @param {number} stop the first column not to cross
 * @param {(column: number) => number} wanted the best height in each column, asked in order
 */
function cross(scene, source, start, end, stop, wanted) {
  const points = [...start];
  for (const { columns, wish } of runs(source.column + source.span, stop, wanted)) {
    const level = levelThrough(scene, columns, wish, source);
    for (const column of columns) {
      const y = level ?? freeHeight(scene, column, wish, source);
      extend(points, column * PITCH, y);
      extend(points, column * PITCH + CARD_WIDTH, y);
    }
  }
  extend(points, end[0], end[1]);
  return points;
}

/**
 * Groups the neighbouring columns that are best crossed at one height.
 * @param {number} first @param {number} stop @param {(column: number) => number} wanted
 */
function runs(first, stop, wanted) {
  /** @type {{ columns: number[], wish: number }[]} */
  const found = [];
  for (let column = first; column < stop; column++) {
    if (column - first === CAREFUL_COLUMNS) column = Math.max(column, stop - CAREFUL_COLUMNS);
    const [wish, last] = [wanted(column), found.at(-1)];
    if (last?.wish === wish) last.columns.push(column);
    else found.push({ columns: [column], wish });
  }
  return found;
}

/**
 * Finds a nearby height that is free in all the columns, so that the edge need not weave.
 * @param {Scene} scene @param {number[]} columns @param {number} wish @param {Origin} source
 */
function levelThrough(scene, columns, wish, source) {
  const inTheWay = (/** @type {number} */ y) => {
    const column = columns.find((each) => obstacleAt(scene, each, y));
    return column === undefined ? undefined : obstacleAt(scene, column, y);
  };
  const heights = [];
  for (const side of /** @type {const} */ (["below", "above"])) {
    let y = wish;
    for (let obstacle; Math.abs(y - wish) <= DETOUR && (obstacle = inTheWay(y));) {
      y = gapsAround(obstacle, source)[side];
    }
    if (y === wish) return wish;
    if (Math.abs(y - wish) <= DETOUR) heights.push(y);
  }
  return heights.sort((a, b) => Math.abs(a - wish) - Math.abs(b - wish))[0];
}

/**
 * An edge that has to point left turns round, runs back under its ends, and turns again.
 * @param {Scene} scene @param {Node} source @param {Node} target @param {Point} end
 * @param {number} [rowGap]
 */
function doubleBack(scene, source, target, end, rowGap) {
  const track = rowGap === undefined ? 0 : trackOf(source);
  const [right, left] = [source.x + source.width + track, end.x - track];
  const under = (/** @type {Node} */ node) => node.y + cardOf(node).height + GAP / 2;
  const wish = rowGap ?? (target.y > under(source) ? under(source) : under(target));
  const points = [right - track, portOf(source), right, portOf(source)];
  const last = source.column + source.span - 1;
  const [{ columns }] = runs(target.column, last + 1, () => wish);
  const level = levelThrough(scene, columns, wish, source);
  for (const column of columns.reverse()) {
    const y = level ?? freeHeight(scene, column, wish, source);
    points.push(column === last ? right : column * PITCH + CARD_WIDTH, y);
    points.push(column === target.column ? left : column * PITCH, y);
  }
  points.push(left, end.y);
  if (track) points.push(end.x, end.y);
  return points;
}

/**
 * Finds the height nearest to `y` at which a column can be crossed. Cards always leave a gap.
 * @param {Scene} scene @param {number} column @param {number} y @param {Origin} source
 */
function freeHeight(scene, column, y, source) {
  const obstacle = obstacleAt(scene, column, y);
  if (!obstacle) return y;
  const { above, below } = gapsAround(obstacle, source);
  return y - above < below - y ? above : below;
}

/** @param {Scene} scene @param {number} column @param {number} y */
const obstacleAt = (scene, column, y) =>
  scene.cardAt({ x: column * PITCH + CARD_WIDTH / 2, y }, CLEARANCE);

/**
 * Edges from different cards use a gap at different heights. There is none just under a header.
 * @param {Node} obstacle @param {Origin} source
 */
function gapsAround(obstacle, source) {
  const { y, height } = cardOf(obstacle);
  const spread = ((source.index % 3) - 1) * CLEARANCE;
  const underHeader = obstacle.parent && y < obstacle.parent.y + GROUP_TOP + GAP / 2;
  return {
    above: underHeader ? -Infinity : y - GAP / 2 + spread,
    below: y + height + (obstacle.levels ? GAP / 4 : GAP / 2 + spread),
  };
}

/**
 * Adds a point, or lengthens a level run.
 * @param {number[]} points @param {number} x @param {number} y
 */
function extend(points, x, y) {
  const { length } = points;
  if (length >= 4 && points[length - 1] === y && points[length - 3] === y) points[length - 2] = x;
  else points.push(x, y);
}

/**
 * Returns a rectangle around each stretch of a route, with room for a turn or the arrowhead.
 * @param {number[]} points @returns {Rect[]}
 */
export function boxesAlong(points) {
  const boxes = [];
  for (let i = 2; i < points.length; i += 2) {
    const [x0, y0, x, y] = [points[i - 2], points[i - 1], points[i], points[i + 1]];
    const [width, height] = [Math.abs(x - x0), Math.abs(y - y0)];
    boxes.push(inflate({ x: Math.min(x0, x), y: Math.min(y0, y), width, height }, TURN));
  }
  return boxes;
}

/** Says whether a route that was found earlier runs under a new card. @param {number[]} points @param {Rect} card */
export function runsUnder(points, { x, y, height }) {
  const middle = { x: x + CARD_WIDTH / 2, y, width: 0, height };
  const reach = inflate(middle, 0, CLEARANCE - TURN); // The boxes have a margin of their own.
  return boxesAlong(points).some((box) => overlaps(box, reach));
}

/**
 * Draws a route with curves that leave and arrive level.
 * @param {number[]} points @param {Tracer} tracer
 */
export function trace(points, tracer) {
  tracer.moveTo(points[0], points[1]);
  for (let i = 2; i < points.length; i += 2) {
    const [x0, y0, x, y] = [points[i - 2], points[i - 1], points[i], points[i + 1]];
    const turn = i === 2 || points[i - 4] <= x0 ? TURN : -TURN;
    if (y === y0) tracer.lineTo(x, y);
    else if (x === x0) turnRound(tracer, x, y0, y, turn);
    else tracer.bezierCurveTo(x0 + (x - x0) * 0.55, y0, x - (x - x0) * 0.55, y, x, y);
  }
}

/**
 * Leaves level, runs upright in the gutter, and comes back level.
 * @param {Tracer} tracer @param {number} x @param {number} y0 @param {number} y
 * @param {number} reach how far it swings out, which is negative for the left
 */
function turnRound(tracer, x, y0, y, reach) {
  const bend = clamp((y - y0) / 2, -TURN, TURN);
  const [far, half] = [x + reach, x + reach * 0.6];
  tracer.bezierCurveTo(half, y0, far, y0 + bend * 0.4, far, y0 + bend);
  tracer.lineTo(far, y - bend);
  tracer.bezierCurveTo(far, y - bend * 0.4, half, y, x, y);
}

/**
 * Returns the point of a route that is nearest to another.
 * @param {number[]} points @param {Point} to
 */
export function nearestOn(points, to) {
  const best = { x: NaN, y: NaN, distance: Infinity };
  const at = { x: NaN, y: NaN };
  /** @param {number} x @param {number} y */
  const moveTo = (x, y) => {
    at.x = x;
    at.y = y;
  };
  /** @param {number} x @param {number} y */
  const lineTo = (x, y) => {
    const dx = x - at.x;
    const dy = y - at.y;
    const t = clamp(((to.x - at.x) * dx + (to.y - at.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const offX = at.x + t * dx - to.x;
    const offY = at.y + t * dy - to.y;
    const distance = Math.sqrt(offX * offX + offY * offY);
    if (distance < best.distance) {
      best.x = to.x + offX;
      best.y = to.y + offY;
      best.distance = distance;
    }
    moveTo(x, y);
  };
  trace(points, {
    moveTo,
    lineTo,
    bezierCurveTo(x1, y1, x2, y2, x, y) {
      const { x: x0, y: y0 } = at;
      for (let t = 1 / 16; t <= 1; t += 1 / 16) {
        lineTo(cubic(x0, x1, x2, x, t), cubic(y0, y1, y2, y, t));
      }
    },
  });
  return best;
}

/** @type {(a: number, b: number, c: number, d: number, t: number) => number} */
function cubic(a, b, c, d, t) {
  const s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}
