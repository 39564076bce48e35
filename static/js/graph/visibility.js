// Decides which tasks are shown, and which groups are folded.

import { isFinished } from "../states.js";
import { VisibleGraph } from "./visible-graph.js";

/** @import { Problem, Task } from "../types.js" */
/** @import { TaskIndex } from "./task-index.js" */

/**
 * @typedef {object} Options What is absent takes its default.
 * @property {boolean} [finished] show finished tasks; by default, only in a small plan
 * @property {boolean} [redundant] show edges that a longer path repeats
 * @property {boolean} [critical] light the critical path
 * @property {boolean} [waves] put each wave in a column
 * @property {string} [focus] show only this task's neighbourhood
 */

/** @typedef {{ waves: string[][], critical_path: string[], unplannable?: string[] }} Schedule */

const LARGE_PLAN = 60;
/** With more cards than this, groups start folded. */
const CROWDED = 400;

export class Visibility {
  /** @type {Options} */
  options = {};
  /** @type {((task: Task) => boolean) | null} */
  filter = null;
  /** A neighbourhood reaches this many steps. */
  steps = 2;
  /** @type {Schedule | null} */
  schedule = null;
  /** These tasks are shown whatever else is set. @type {string[]} */
  pinned = [];
  /** The person has folded or unfolded these groups. @type {Map<string, boolean>} */
  folds = new Map();
  /** @type {boolean | undefined} */
  foldAll;
  /** Defaults are decided once, so that nothing folds by itself. @type {Map<string, boolean>} */
  #defaultFolds = new Map();
  /** @type {Map<string, number[]>} */
  #cycles = new Map();
  /** @type {Set<string> | null} */
  #neighbourhood = null;
  /** @type {boolean | undefined} */
  #finishedByDefault;
  #taskIndex;

  /** @param {TaskIndex} taskIndex */
  constructor(taskIndex) {
    this.#taskIndex = taskIndex;
  }

  get showsFinished() {
    return this.options.finished ?? this.#finishedByDefault ?? true;
  }

  /** Returns the waves, if they are asked for and known. */
  get waves() {
    if (!this.options.waves || !this.schedule) return null;
    return this.schedule.waves;
  }

  /** @param {Problem[]} problems @returns {boolean} whether the cycles changed */
  setProblems(problems) {
    const before = String([...this.#cycles]);
    this.#cycles = new Map();
    const cycles = problems.filter((problem) => problem.kind === "cycle");
    cycles.forEach(({ related = [] }, cycle) => {
      for (const id of related) this.#cycles.set(id, [...(this.#cycles.get(id) ?? []), cycle]);
    });
    return before !== String([...this.#cycles]);
  }

  /** @param {Task} task */
  wants(task) {
    if (this.waves && isFinished(task)) return false;
    if (this.#neighbourhood) return this.#neighbourhood.has(task.id);
    if (this.filter) return this.filter(task);
    return this.showsFinished || !isFinished(task);
  }

  /** @param {Map<string, unknown>} [kept] tasks that stay although they are no longer wanted */
  visibleGraph(kept) {
    const all = [...this.#taskIndex.tasks.values()];
    if (all.length) this.#finishedByDefault ??= all.length <= LARGE_PLAN || all.every(isFinished);
    if (!kept) this.#defaultFolds.clear();
    this.#neighbourhood = this.#around(this.options.focus);
    const pinned = new Set(this.waves ? [] : this.pinned);
    const tasks = all.filter(
      (task) => this.wants(task) || kept?.has(task.id) || pinned.has(task.id),
    );
    const crowded = (kept ? tasks : tasks.filter((task) => !isFinished(task))).length > CROWDED;
    return new VisibleGraph(this.#taskIndex, tasks, {
      flat: this.waves !== null,
      isFolded: (parent) => this.#isFolded(parent, crowded),
      inCycle: (a, b) => a === b || this.#shareCycle(a, b),
    });
  }

  /** Opens the groups around a task. @param {Task} task */
  unfoldAround(task) {
    for (const { id } of this.#taskIndex.ancestors(task)) this.folds.set(id, false);
  }

  /** @param {Task} parent @param {boolean} crowded */
  #isFolded(parent, crowded) {
    if (!this.#defaultFolds.has(parent.id)) {
      const narrowed = this.filter || this.#neighbourhood;
      this.#defaultFolds.set(parent.id, crowded || (!narrowed && this.#isDone(parent)));
    }
    return this.folds.get(parent.id) ?? this.foldAll ?? this.#defaultFolds.get(parent.id) === true;
  }

  /** Says whether this is a finished group in a large plan. @param {Task} parent */
  #isDone(parent) {
    const progress = this.#taskIndex.progressOf(parent.id);
    const large = this.#taskIndex.tasks.size > LARGE_PLAN;
    return large && isFinished(parent) && progress?.done === progress?.total;
  }

  /** @param {string} a @param {string} b */
  #shareCycle(a, b) {
    if (!this.#cycles.size) return false;
    return this.#cycles.get(a)?.some((cycle) => this.#cycles.get(b)?.includes(cycle)) ?? false;
  }

  /** @param {string} [id] */
  #around(id) {
    if (id === undefined || !this.#taskIndex.tasks.has(id)) return null;
    const upstream = this.#taskIndex.upstream([id], this.steps);
    return new Set([...upstream, ...this.#taskIndex.downstream([id], this.steps)]);
  }
}
