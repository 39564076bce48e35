// Seeded plans, and scenes made from them, for the graph's tests and benchmarks.

import { layOut } from "../../static/js/graph/layout/index.js";
import { Visibility } from "../../static/js/graph/visibility.js";
import { TaskIndex } from "../../static/js/graph/task-index.js";
import { Scene } from "../../static/js/graph/scene.js";
import { applyUpdate } from "../../static/js/model/task-map.js";

/** Returns a function that picks a whole number below its argument. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * below);
  };
}

export function task(id, blockers = [], fields = {}) {
  const ids = [...new Set(blockers.map(String))];
  const state = ids.length ? "blocked" : "ready";
  const parent = fields.parent === undefined ? {} : { parent: String(fields.parent) };
  const edges = { blocked_by: ids, waiting_on: ids };
  return { id: String(id), subject: `Task ${id}`, state, ...edges, ...fields, ...parent };
}

export const range = (count) => [...Array(count).keys()];

/** One or two of the `count` tasks from `first` on. */
const some = (roll, first, count) =>
  count ? range(1 + roll(2)).map(() => first + roll(count)) : [];

export const SHAPES = {
  forest(size, roll) {
    let [first, end] = [0, 0];
    return range(size).map((id) => {
      if (id === end) [first, end] = [id, id + 3 + roll(28)];
      return task(id, some(roll, first, id - first));
    });
  },
  layers(size, roll) {
    const width = Math.ceil(size / 10);
    const before = (id) => id - (id % width) - width;
    return range(size).map((id) => task(id, id < width ? [] : some(roll, before(id), width)));
  },
  connected: (size, roll) =>
    range(size).map((id) => task(id, some(roll, Math.max(0, id - 40), Math.min(id, 40)))),
  chain: (size) => range(size).map((id) => task(id, id ? [id - 1] : [])),
  fan: (size) => range(size).map((id) => task(id, id ? [0] : [])),
  diamonds: (size) =>
    range(size).map((id) => task(id, id % 3 ? [id - (id % 3)] : id ? [id - 1, id - 2] : [])),
  dense: (size, roll) =>
    range(size).map((id) =>
      task(
        id,
        range(id).filter(() => !roll(3)),
      ),
    ),
};

/** Nested groups, with edges inside them and, if `across`, between them too. */
export function nested(size, roll, across) {
  const tasks = [];
  for (const id of range(size)) {
    const parent = id && roll(3) ? String(roll(Math.ceil(id / 4))) : undefined;
    const candidates = tasks.filter((other) => across || other.parent === parent);
    const blockers = candidates.length
      ? range(roll(3)).map(() => candidates[roll(candidates.length)].id)
      : [];
    tasks.push(task(id, blockers, { parent }));
  }
  return tasks;
}

/** Changes an index's tasks as the page does, and returns whether the graph's shape changed. */
export const update = (index, tasks, removed = []) =>
  index.follow(index.tasks, applyUpdate(index.tasks, { tasks, removed }));

/** The steps that the page takes, without the page. */
export class Drawing {
  taskIndex = new TaskIndex();
  visibility = new Visibility(this.taskIndex);

  constructor(tasks, options = { finished: true }, room = undefined) {
    this.visibility.options = { folded: false, ...options };
    this.room = room;
    this.change(tasks);
  }

  change(tasks, removed = [], toggled = "") {
    const before = this.scene;
    update(this.taskIndex, tasks, removed);
    const visibleGraph = this.visibility.visibleGraph(before?.nodeOf);
    const previous = before?.placesFor(visibleGraph.nodes, visibleGraph.nodeOf.get(toggled));
    const layout = layOut({ ...visibleGraph.layoutInput(), previous, room: this.room });
    this.scene = new Scene(visibleGraph, layout, { before });
    return this.movedSince(before);
  }

  fold(id, folded) {
    this.visibility.setFolded(id, folded);
    return this.change([], [], id);
  }

  movedSince(before) {
    return this.scene.nodes.filter(({ id, column, y }) => {
      const old = before?.own(id);
      return old && (old.column !== column || old.y !== y);
    });
  }

  /** Adds a task, removes one, or adds or removes an edge between tasks with nearby ids. */
  edit(roll) {
    const tasks = [...this.taskIndex.tasks.values()];
    const at = 1 + roll(tasks.length - 1);
    const [chosen, earlier] = [tasks[at], tasks[at - 1 - roll(Math.min(at, 10))]];
    const rewired = (old, blockers) => task(old.id, blockers, { parent: old.parent });
    const without = (old, id) =>
      rewired(
        old,
        old.blocked_by.filter((other) => other !== id),
      );
    const newId = Number(tasks.at(-1).id) + 1;
    const dependants = tasks.filter((other) => other.blocked_by.includes(chosen.id));
    const edits = [
      () => this.change([task(newId, roll(4) ? [chosen.id] : [], { parent: chosen.parent })]),
      () => this.change([rewired(chosen, [...chosen.blocked_by, earlier.id])]),
      () => this.change([without(chosen, chosen.blocked_by[0])]),
      () =>
        this.change(
          dependants.map((other) => without(other, chosen.id)),
          [chosen.id],
        ),
    ];
    return edits[roll(edits.length)]();
  }
}
