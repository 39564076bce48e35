// Finds the items of a list by where they are. The list may grow at its end.

import { Flatbush } from "../../vendor/vendor.js";

/** @import { Point, Rect } from "./geometry.js" */

/** A tree cannot grow, so up to this many later items are tried one by one. */
const MOST_UNINDEXED = 64;

/** @template T */
export class SpatialIndex {
  #items;
  #rectOf;
  /** @type {Flatbush | null} */
  #tree = null;
  #indexed = 0;

  /** @param {T[]} items @param {(item: T) => Rect} rectOf */
  constructor(items, rectOf) {
    this.#items = items;
    this.#rectOf = rectOf;
  }

  /** Returns the items that touch an area, in their original order. @param {Rect} area */
  within({ x, y, width, height }) {
    if (!this.#tree || this.#items.length - this.#indexed > MOST_UNINDEXED) this.#build();
    const [right, bottom] = [x + width, y + height];
    const found = (this.#tree?.search(x, y, right, bottom) ?? []).sort((a, b) => a - b);
    for (let i = this.#indexed; i < this.#items.length; i++) {
      const rect = this.#rectOf(this.#items[i]);
      const level = rect.y <= bottom && y <= rect.y + rect.height;
      if (level && rect.x <= right && x <= rect.x + rect.width) found.push(i);
    }
    return found.map((i) => this.#items[i]);
  }

  /** @param {Point} point @param {(item: T) => boolean} accept @returns {T | undefined} */
  nearest({ x, y }, accept) {
    this.#build();
    const [found] = this.#tree?.neighbors(x, y, 1, Infinity, (i) => accept(this.#items[i])) ?? [];
    return this.#items[found];
  }

  #build() {
    if (this.#indexed === this.#items.length) return;
    this.#indexed = this.#items.length;
    this.#tree = new Flatbush(this.#indexed);
    for (const item of this.#items) {
      const { x, y, width, height } = this.#rectOf(item);
      this.#tree.add(x, y, x + width, y + height);
    }
    this.#tree.finish();
  }
}
