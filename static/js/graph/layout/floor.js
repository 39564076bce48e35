import { GAP } from "../geometry.js";

/** @import { Box } from "./boxes.js" */

/** Which heights are taken in each column. */
export class Floor {
  /** @type {Map<number, Box[]>} */
  #columns = new Map();
  /** @type {Map<number, number>} */
  #bottoms = new Map();
  #ceiling;

  /** @param {number} ceiling */
  constructor(ceiling) {
    this.#ceiling = ceiling;
  }

  /**
   * The first height under everything in these columns.
   * @param {{ column: number, span: number }} box @param {number} [otherwise] if they are empty
   */
  bottom({ column, span }, otherwise = 0) {
    let y = -Infinity;
    for (let i = column; i < column + span; i++) y = Math.max(y, this.#bottoms.get(i) ?? y);
    return y === -Infinity ? otherwise : y;
  }

  /** Boxes must come from the top down. @param {Box} box */
  pushDown(box) {
    this.#take(box, Math.max(box.y, this.bottom(box, box.y)));
  }

  /** @param {Box} box @param {number} wanted */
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
    this.#take(box, best);
  }

  /** @param {Box} box @param {number} y */
  #take(box, y) {
    box.y = y;
    for (let column = box.column; column < box.column + box.span; column++) {
      if (!this.#columns.get(column)?.push(box)) this.#columns.set(column, [box]);
      this.#bottoms.set(column, Math.max(y + box.height + GAP, this.#bottoms.get(column) ?? y));
    }
  }
}
