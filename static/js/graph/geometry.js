// Every card stands in a column of one grid, so the gutters between columns are free for edges.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {{ x: number, y: number, width: number, height: number }} Rect */

export const CARD_WIDTH = 216;
export const CARD_HEIGHT = 72;
export const GUTTER = 64;
export const PITCH = CARD_WIDTH + GUTTER;
export const GAP = 16;
/** The edges that lead from one row of a wrapped component to the next run in this gap. */
export const ROW_GAP = 40;
/** An edge may stray this far from its course to avoid cards. */
export const DETOUR = 112;

/**
 * A picture is worth showing whole down to the `overview` zoom. Cards keep their usual type down
 * to `full`, and the other two say how far an open group may shrink the picture.
 */
export const ZOOMS = { full: 0.83, comfortable: 0.68, legible: 0.5, overview: 0.38 };

/** Each detail is left out below its zoom. */
export const SHOWS = { details: 0.6, icons: 0.38, subjects: 0.24, curves: 0.1, edges: 0.02 };

/** An open group has its parent's card as a header, then its children, then a margin. */
export const HEADER_HEIGHT = 40;
export const GROUP_TOP = HEADER_HEIGHT + 8;
export const GROUP_BOTTOM = 12;

/**
 * Says how far a group reaches into the gutters. It never reaches their middle, however it nests.
 * @param {number} levels how many levels of children it shows
 */
export const overhang = (levels) => Math.round((GUTTER / 2 - 2) * (1 - 0.6 ** levels));

/** @param {Rect} rect @param {number} x @param {number} [y] @returns {Rect} */
export const inflate = (rect, x, y = x) => ({
  x: rect.x - x,
  y: rect.y - y,
  width: rect.width + 2 * x,
  height: rect.height + 2 * y,
});

/** @param {Iterable<Rect>} rects @returns {Rect} */
export function enclose(rects) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const rect of rects) {
    left = Math.min(left, rect.x);
    top = Math.min(top, rect.y);
    right = Math.max(right, rect.x + rect.width);
    bottom = Math.max(bottom, rect.y + rect.height);
  }
  if (left > right) return { x: 0, y: 0, width: 0, height: 0 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** @param {Point} a @param {Point} b @returns {Rect} */
export const between = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** @param {Rect} a @param {Rect} b */
export const overlaps = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** @param {Rect} outer @param {Rect} inner */
export const covers = (outer, inner) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

/** @param {Rect} rect @returns {Point} */
export const centre = (rect) => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
