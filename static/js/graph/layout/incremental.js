// Rearranges siblings after an edit, moving as few as possible.

import { CARD_HEIGHT, GAP, GROUP_TOP, ROW_GAP } from "../geometry.js";

/** @import { Box } from "./boxes.js" */
/** @import { Previous } from "./index.js" */

/** @typedef {Pick<Box, "column" | "span" | "y" | "height" | "row">} Place */

/** New edges may push a screenful of cards, or this share of a large graph. */
const MOST_PUSHED = { cards: 40, share: 0.04 };

/**
 * A box stays put unless an edge forces it right or a growing group pushes it down.
 * New and forced boxes take the nearest free slot.
 * @param {Box[]} sorted siblings in topological order
 * @param {Previous} previous
 * @param {boolean} outermost the top level may also grow left and up
 */
export function layOutIncrementally(sorted, previous, outermost) {
  for (const box of sorted) box.known = box.placed = recall(box, previous);
  if (previous.toggled.length)
    makeRoom(
      sorted.filter((box) => box.known),
      previous,
    );
  const allowance = Math.max(MOST_PUSHED.cards, MOST_PUSHED.share * previous.y.length);
  chooseColumns(sorted, outermost, allowance, previous.columns);
  const staying = sorted.filter((box) => box.placed);
  const space = new ColumnSpace(outermost ? -Infinity : 0);
  for (const box of staying.toSorted((a, b) => a.y - b.y)) space.pushDown(box);
  const arriving = sorted.filter((box) => !box.placed);
  for (const box of arriving.filter((box) => !box.loose)) {
    space.placeNear(box, box.known ? box.y : besideNeighbours(box, space));
    box.placed = true;
  }
  const loose = arriving.filter((box) => box.loose);
  const grid = staying.filter((box) => box.loose);
  if (loose.length) addToGrid(loose, grid, space, outermost ? previous.gridTop : 0);
}

/**
 * Returns the place that `layOutIncrementally` would give to one new card at the top level, which
 * nothing waits for. Such a card moves no other.
 * @param {Place[]} blockers @param {(Place & { loose: number })[]} siblings
 * @param {Pick<Previous, "columns" | "gridTop">} layout
 */
export function placeLeaf(blockers, siblings, { columns, gridTop }) {
  const card = { column: 0, span: 1, y: NaN, height: CARD_HEIGHT, row: 0 };
  const space = new ColumnSpace(-Infinity);
  if (blockers.length) {
    placeAfter(card, blockers, columns);
    const inColumn = (/** @type {Place} */ { column, span }) =>
      column <= card.column && card.column < column + span;
    for (const other of siblings.filter(inColumn)) space.take(other);
    space.placeNear(card, heightBeside(card, blockers));
  } else {
    for (const other of siblings) space.take(other);
    const grid = siblings.filter((other) => other.loose);
    addToGrid([card], grid, space, gridTop);
  }
  return card;
}

/**
 * Puts a box back where it was. A card that gains its first edge leaves the grid instead.
 * @param {Box} box @param {Previous} previous
 */
function recall(box, { column, y, loose, row, inset }) {
  if (Number.isNaN(y[box.index]) || (loose[box.index] && !box.loose && !box.children.length)) {
    return false;
  }
  const parent = box.parent?.index ?? -1;
  box.column = column[box.index] - (parent < 0 ? 0 : column[parent]);
  box.y = y[box.index] - (parent < 0 ? 0 : y[parent] + GROUP_TOP);
  box.row = row[box.index];
  box.inset = inset[box.index];
  return true;
}

/**
 * Opens or closes space around a group that was folded or unfolded. Everything below it, and
 * beyond it in its row, shifts together, so shapes survive, and folding it again restores the picture.
 * @param {Box[]} boxes @param {Previous} previous
 */
function makeRoom(boxes, { toggled, span, height, roomSpan, roomHeight }) {
  const group = boxes.find((box) => toggled.includes(box.index));
  if (!group) return;
  const others = boxes.filter((box) => box !== group);
  const { index } = group;
  const right = group.column + Math.max(span[index], roomSpan[index]);
  const bottom = group.y + Math.max(height[index], roomHeight[index]);
  const columns = group.column + Math.max(group.span, roomSpan[index]) - right;
  const down = group.y + Math.max(group.height, roomHeight[index]) - bottom;
  for (const box of others) {
    const level = box.y < bottom && box.y + box.height > group.y;
    if (box.column >= right && (level || box.row === group.row)) box.column += columns;
    if (box.y >= bottom) box.y += down;
  }
}

/**
 * Gives every linked box a column right of its blockers in its row. One that has to move loses
 * its place. An edge that would push too many doubles back instead, until the next fresh layout.
 * @param {Box[]} sorted @param {boolean} outermost @param {number} allowance in cards
 * @param {number} width a new box that would end a row beyond this starts the next
 */
function chooseColumns(sorted, outermost, allowance, width) {
  const anchored = sorted.map((box) => box.known);
  for (const box of sorted.toReversed()) {
    const outs = box.outs.filter((next) => anchored[next.slot]);
    if (!box.known && outs.length) box.row = least(outs, (next) => next.row);
    const latest = least(outs, (next) => (next.row === box.row ? next.column : Infinity));
    const free = !box.known || (!box.ins.length && latest < box.column + box.span);
    if (!free) continue;
    box.column = latest < Infinity ? Math.max(latest - box.span, outermost ? -Infinity : 0) : 0;
    if (latest < Infinity) anchored[box.slot] = true;
    box.placed = false;
  }
  for (const box of sorted) {
    if (box.ins.length && !anchored[box.slot]) {
      placeAfter(box, box.ins, width);
      continue;
    }
    for (const { column, span, row } of box.ins) {
      if (row !== box.row || column + span <= box.column) continue;
      if (box.known) allowance -= pushRight(box, column + span, allowance);
      else box.column = column + span;
    }
  }
}

/**
 * Gives a box the first column after its blockers, in the last of their rows or at the start of the
 * next.
 * @param {Place} box @param {Place[]} blockers @param {number} width
 */
function placeAfter(box, blockers, width) {
  box.row = most(blockers, ({ row }) => row);
  box.column = most(blockers, ({ column, span, row }) =>
    row === box.row ? column + span : -Infinity,
  );
  if (box.column + box.span > width) [box.column, box.row] = [0, box.row + 1];
}

/**
 * Moves a box and whatever must stay right of it, or nothing if that is more than is allowed.
 * @param {Box} first @param {number} column @param {number} allowance
 * @returns {number} how many cards lost their places
 */
function pushRight(first, column, allowance) {
  /** @type {Map<Box, number>} */
  const columns = new Map();
  /** @type {[Box, number][]} */
  const pushes = [[first, column]];
  let cards = 0;
  for (const [box, to] of pushes) {
    if (to <= (columns.get(box) ?? box.column)) continue;
    if (box.placed && !columns.has(box)) cards += box.cards;
    if (cards > allowance) return 0;
    columns.set(box, to);
    for (const next of box.outs) {
      const follows = next.row === box.row && next.column >= box.column + box.span;
      if (next.known && follows) pushes.push([next, to + box.span]);
    }
  }
  for (const [box, to] of columns) Object.assign(box, { column: to, placed: false });
  return cards;
}

/** @type {<T>(boxes: T[], value: (box: T) => number) => number} */
const least = (boxes, value) => boxes.reduce((low, box) => Math.min(low, value(box)), Infinity);

/** @type {typeof least} */
const most = (boxes, value) => boxes.reduce((high, box) => Math.max(high, value(box)), -Infinity);

/** @param {Box} box @param {ColumnSpace} space */
function besideNeighbours(box, space) {
  const neighbours = [...box.ins, ...box.outs].filter((other) => other.placed);
  return neighbours.length ? heightBeside(box, neighbours) : space.bottom(box);
}

/** @param {Place} box @param {Place[]} neighbours */
function heightBeside(box, neighbours) {
  const inRow = neighbours.filter((other) => other.row === box.row);
  if (!inRow.length) return most(neighbours, (other) => other.y + other.height) + ROW_GAP;
  return Math.round(inRow.reduce((sum, other) => sum + other.y, 0) / inRow.length);
}

/**
 * Each unlinked card goes to the end of the grid's shortest column.
 * @param {Place[]} arriving @param {Place[]} unlinked @param {ColumnSpace} space @param {number} top
 */
function addToGrid(arriving, unlinked, space, top) {
  const grid = unlinked.filter((box) => box.y >= top);
  const columns = new Set(grid.map((box) => box.column));
  const wanted = Math.max(1, Math.floor(Math.sqrt(grid.length + arriving.length)));
  for (let column = 0; columns.size < wanted; column++) columns.add(column);
  const leftToRight = [...columns].sort((a, b) => a - b);
  for (const box of arriving) {
    const ends = leftToRight.map((column) => ({
      column,
      y: Math.max(top, space.bottom({ column, span: 1 })),
    }));
    const { column, y } = ends.reduce((a, b) => (b.y < a.y ? b : a));
    box.column = column;
    space.placeNear(box, y);
  }
}

/** Records which heights are taken in each column. */
class ColumnSpace {
  /** @type {Map<number, Place[]>} */
  #columns = new Map();
  /** @type {Map<number, number>} */
  #bottoms = new Map();
  #ceiling;

  /** @param {number} ceiling */
  constructor(ceiling) {
    this.#ceiling = ceiling;
  }

  /**
   * Returns the first height under everything in these columns.
   * @param {{ column: number, span: number }} box @param {number} [otherwise] if they are empty
   */
  bottom({ column, span }, otherwise = 0) {
    let y = -Infinity;
    for (let i = column; i < column + span; i++) y = Math.max(y, this.#bottoms.get(i) ?? y);
    return y === -Infinity ? otherwise : y;
  }

  /** Boxes must come from the top down. @param {Box} box */
  pushDown(box) {
    box.y = Math.max(box.y, this.bottom(box, box.y));
    this.take(box);
  }

  /** @param {Place} box @param {number} wanted */
  placeNear(box, wanted) {
    const taken = Array.from(
      { length: box.span },
      (_, i) => this.#columns.get(box.column + i) ?? [],
    )
      .flat()
      .sort((a, b) => a.y - b.y);
    let [best, top] = [Infinity, this.#ceiling];
    for (const { y, height } of [...taken, { y: Infinity, height: 0 }]) {
      const nearest = Math.min(Math.max(wanted, top), y - GAP - box.height);
      if (nearest >= top && Math.abs(nearest - wanted) <= Math.abs(best - wanted)) best = nearest;
      top = Math.max(top, y + height + GAP);
    }
    box.y = best;
    this.take(box);
  }

  /** @param {Place} box */
  take(box) {
    const { y } = box;
    for (let column = box.column; column < box.column + box.span; column++) {
      if (!this.#columns.get(column)?.push(box)) this.#columns.set(column, [box]);
      this.#bottoms.set(column, Math.max(y + box.height + GAP, this.#bottoms.get(column) ?? y));
    }
  }
}
