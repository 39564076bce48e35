// The layout's view of a graph: a tree of boxes, linked only to their siblings.

import { CARD_HEIGHT } from "../geometry.js";

/** @import { LayoutInput } from "./index.js" */

/** A column of cards that are alike is at most this many high. */
export const TALLEST = 8;

/** Siblings are placed tier by tier. Each further gathering has a tier of its own. */
export const TIERS = { phase: 0, task: 1, gathering: 2 };

/** A card, or a group of boxes. Its place is relative to its parent's content. */
export class Box {
  /** @param {number} index @param {Box | null} parent @param {number} weight */
  constructor(index, parent, weight, tier = TIERS.task) {
    this.index = index;
    this.parent = parent;
    this.weight = weight;
    this.tier = tier;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {Box[]} */
    this.children = [];
    /** @type {Box[]} */
    this.ins = [];
    /** @type {Box[]} */
    this.outs = [];
    /** An edge joins the box to something outside its group. */
    this.leadsOut = false;
    /** This includes everything in the box. */
    this.cards = 1;
    this.column = 0;
    this.y = NaN;
    this.span = 1;
    this.height = CARD_HEIGHT;
    this.rank = 0;
    /** A wrapped component has several rows. The box lies `inset` below the top of its own. */
    this.row = 0;
    this.inset = NaN; // Had it begun as an integer, V8 would rebuild every box once it was set.
    /** Cards with the same links as this one may stand to its right. @type {Box[]} */
    this.beside = [];
    /** This is its place in the list that is being worked on. */
    this.slot = -1;
    /** After an edit, these say whether the box had a place, and whether its new one is decided. */
    this.known = false;
    this.placed = false;
    /**
     * The box's long edges share this lane: a height below `y` for each column to its right.
     * @type {number[] | null}
     */
    this.lane = null;
  }

  /** Says whether this is a card with no edge to a sibling. */
  get loose() {
    return !this.ins.length && !this.outs.length && !this.children.length;
  }
}

/**
 * An edge that leaves a group links the outermost boxes that it passes between.
 * @param {LayoutInput} input
 * @param {Uint8Array} redundant
 */
export function buildBoxes({ parent, weight, tier, from, to }, redundant) {
  const root = new Box(-1, null, 0);
  /** @type {Box[]} */
  const boxes = [];
  for (let i = 0; i < parent.length; i++) {
    const container = parent[i] < 0 ? root : boxes[parent[i]];
    boxes.push(new Box(i, container, weight[i], tier[i]));
    container.children.push(boxes[i]);
  }
  for (let i = 0; i < from.length; i++) {
    if (redundant[i]) continue;
    const [source, target] = siblingsAbove(boxes[from[i]], boxes[to[i]]);
    if (source === target) continue;
    source.outs.push(target);
    boxes[from[i]].leadsOut ||= boxes[from[i]] !== source;
    boxes[to[i]].leadsOut ||= boxes[to[i]] !== target;
  }
  followMostLinks(boxes.filter((box) => box.children.length));
  return { root, boxes };
}

/**
 * Two groups may wait for each other in turn. Dropping the rarer direction leaves the fewest
 * edges running backwards.
 * @param {Box[]} groups
 */
function followMostLinks(groups) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {(from: Box, to: Box) => number} */
  const count = (from, to) => counts.get(`${from.index} ${to.index}`) ?? 0;
  for (const from of groups) {
    for (const to of from.outs) counts.set(`${from.index} ${to.index}`, count(from, to) + 1);
  }
  for (const from of groups) {
    from.outs = from.outs.filter((to) => count(from, to) >= count(to, from));
  }
}

/**
 * Returns the ancestors of two nodes that share a parent. They coincide if one holds the other.
 * @template {{ parent: T | null, depth: number }} T
 * @param {T} a
 * @param {T} b
 * @returns {[T, T]}
 */
export function siblingsAbove(a, b) {
  while (a.depth > b.depth) a = /** @type {T} */ (a.parent);
  while (b.depth > a.depth) b = /** @type {T} */ (b.parent);
  while (a.parent !== b.parent) {
    a = /** @type {T} */ (a.parent);
    b = /** @type {T} */ (b.parent);
  }
  return [a, b];
}

/**
 * Sorts siblings so that every link leads forward. Drops the links that close a cycle or
 * repeat another, and fills in `ins`.
 * @param {Box[]} siblings
 */
export function sortLinked(siblings) {
  /** @type {Box[]} */
  const finished = [];
  const visited = new Int32Array(siblings.length).fill(-1);
  siblings.forEach((box, slot) => (box.slot = slot));
  for (const start of siblings) {
    if (visited[start.slot] >= 0) continue;
    visited[start.slot] = 0;
    for (const path = [start]; path.length;) {
      const box = path[path.length - 1];
      if (visited[box.slot] === box.outs.length) {
        finished.push(/** @type {Box} */ (path.pop()));
        continue;
      }
      const next = box.outs[visited[box.slot]++];
      if (visited[next.slot] < 0) visited[path[path.push(next) - 1].slot] = 0;
    }
  }
  const sorted = finished.reverse();
  sorted.forEach((box, slot) => (box.slot = slot));
  for (const box of sorted) {
    box.outs = box.outs.filter(
      (next) => next.slot > box.slot && next.ins.at(-1) !== box && next.ins.push(box),
    );
  }
  return sorted;
}

/**
 * Returns the connected components, each in the order of `sortLinked`.
 * @param {Box[]} sorted
 */
export function components(sorted) {
  const seen = new Uint8Array(sorted.length);
  /** @type {Box[][]} */
  const found = [];
  for (const start of sorted) {
    if (seen[start.slot]) continue;
    seen[start.slot] = 1;
    const members = [start];
    const reach = (/** @type {Box} */ box) => {
      if (!seen[box.slot]) members.push(box);
      seen[box.slot] = 1;
    };
    for (const box of members) {
      box.ins.forEach(reach);
      box.outs.forEach(reach);
    }
    found.push(members.sort((a, b) => a.slot - b.slot));
  }
  return found;
}
