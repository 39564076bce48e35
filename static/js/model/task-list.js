import { useLayoutEffect, useMemo } from "../../vendor/vendor.js";
import { useRedraw } from "../ui/hooks.js";
import { idOrder } from "./core-rules.js";
import { tasks, watch } from "./store.js";

/** @import { Task } from "../types.js" */
/** @import { Change } from "./task-map.js" */
/** @typedef {(a: Task, b: Task) => number} Order */

/** Past this many changes, sorting afresh beats moving each task. */
const MOST_SPLICES = 500;

/** @type {Order} */
export const byId = (a, b) => (a.id === b.id ? 0 : idOrder(a.id) < idOrder(b.id) ? -1 : 1);

/** The tasks that pass a test, kept in order as they change. */
export class TaskList {
  /**
   * @param {(task: Task) => boolean} keep
   * @param {Order} [order]
   */
  constructor(keep, order) {
    this.keep = keep;
    /** @type {Order} */
    this.order = order ? (a, b) => order(a, b) || byId(a, b) : byId;
    this.items = this.#collect();
  }

  #collect() {
    return [...tasks().values()].filter(this.keep).sort(this.order);
  }

  /** @param {Task} task */
  #place(task) {
    let [low, high] = [0, this.items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.order(this.items[middle], task) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {string | undefined} id */
  indexOf(id) {
    const task = id === undefined ? undefined : tasks().get(id);
    return task && this.keep(task) ? this.#place(task) : -1;
  }

  /**
   * @param {Change[] | null} changes
   * @returns {boolean} Whether the list changed.
   */
  apply(changes) {
    if (!changes || changes.length > MOST_SPLICES) {
      this.items = this.#collect();
      return true;
    }
    let touched = false;
    for (const { before, after } of changes) {
      const leaves = before && this.keep(before);
      const enters = after && this.keep(after);
      if (leaves) this.items.splice(this.#place(before), 1);
      if (enters) this.items.splice(this.#place(after), 0, after);
      touched ||= Boolean(leaves || enters);
    }
    return touched;
  }
}

/**
 * Returns a live list. The component renders again only when the list changes.
 * @param {(task: Task) => boolean} keep It must keep its identity between renders, like `order`.
 * @param {Order} [order]
 */
export function useTaskList(keep, order) {
  const list = useMemo(() => new TaskList(keep, order), [keep, order]);
  const redraw = useRedraw();
  useLayoutEffect(() => watch((changes) => list.apply(changes) && redraw()), [list]);
  return list;
}
