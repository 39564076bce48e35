// Decides which tasks are shown, and which groups are folded.

import { isFinished } from "../states.js";
import { chooseOpenGroups } from "./folding.js";
import { Groups } from "./groups.js";
import { VisibleGraph } from "./visible-graph.js";

/** @import { Problem, Task } from "../types.js" */
/** @import { Size } from "./geometry.js" */
/** @import { TaskIndex } from "./task-index.js" */

/**
 * @typedef {object} Options What is absent takes its default.
 * @property {boolean} [finished] show finished tasks; by default, only in a small plan
 * @property {boolean} [redundant] show edges that a longer path repeats
 * @property {boolean} [critical] light the critical path
 * @property {boolean} [waves] put each wave in a column
 * @property {string} [focus] show only this task's neighbourhood
 * @property {number} [steps] how far that reaches
 * @property {boolean} [follow] keep the work in view
 * @property {boolean} [folded] fold or open every group that `fold` and `unfold` do not name
 * @property {string[]} [fold] the groups that the person has folded
 * @property {string[]} [unfold] and those that they have opened
 */

/** @typedef {{ waves: string[][], critical_path: string[], unplannable?: string[] }} Schedule */

const LARGE_PLAN = 60;
/** A large plan in so few phases shows its finished ones too, since each folds to one card. */
const FEW_PHASES = 12;
/** With more matches than this, even a search or a focus is folded to fit. */
const CROWDED = 400;
const DEFAULT_STEPS = 2;

export class Visibility {
  /** @type {Options} */
  options = {};
  /** @type {((task: Task) => boolean) | null} */
  filter = null;
  /** The picture is made to fit this much of the screen. @type {Size} */
  room = { width: 1136, height: 686 };
  /** @type {Schedule | null} */
  schedule = null;
  /** These tasks are shown whatever else is set. @type {string[]} */
  pinned = [];
  /** The groups around this task start open. */
  selected = "";
  /**
   * These groups start folded. They are chosen once, so that nothing folds by itself.
   * @type {Set<string> | null}
   */
  #foldedToFit = null;
  /**
   * A link, a zoom or a click during a search has folded or opened these groups for now.
   * @type {Map<string, boolean>}
   */
  #overrides = new Map();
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
    this.groups = new Groups(taskIndex);
  }

  get steps() {
    return this.options.steps ?? DEFAULT_STEPS;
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
    if (this.#narrowed) return Boolean(this.#neighbourhood?.has(task.id) || this.filter?.(task));
    return this.showsFinished || !isFinished(task);
  }

  /** Says whether a new leaf is one more card at the top level, and no more. @param {Task} leaf */
  showsAsOneCard(leaf) {
    return (
      !this.waves &&
      this.options.focus === undefined &&
      this.wants(leaf) &&
      this.groups.unchangedBy(leaf) &&
      !this.#taskIndex.missingBlockers(leaf).length
    );
  }

  /** Has the next graph gather and fold for the plan as it then stands. */
  startAfresh() {
    this.#foldedToFit = null;
    this.#overrides.clear();
  }

  /** @param {Map<string, unknown>} [kept] tasks that stay although they are no longer wanted */
  visibleGraph(kept) {
    const all = [...this.#taskIndex.tasks.values()];
    this.groups.findPhases();
    if (all.length) this.#finishedByDefault ??= this.#suitsFinished(all);
    this.#neighbourhood = this.#around(this.options.focus);
    const pinned = new Set(this.waves ? [] : this.pinned);
    const tasks = all.filter(
      (task) => this.wants(task) || kept?.has(task.id) || pinned.has(task.id),
    );
    if (this.#foldedToFit) this.groups.release(tasks);
    const folded = (this.#foldedToFit ??= this.#foldToFit(tasks));
    return this.#graphOf(tasks, (id) => folded.has(id));
  }

  /**
   * Records a person's choice. It goes into the options unless a search is under way.
   * @param {string} id @param {boolean} folded
   */
  setFolded(id, folded) {
    if (this.filter) return void this.#overrides.set(id, folded);
    const listed = (/** @type {string[]} */ ids = [], /** @type {boolean} */ adds) =>
      ids.filter((other) => other !== id).concat(adds ? id : []);
    const { fold, unfold } = this.options;
    this.options = { ...this.options, fold: listed(fold, folded), unfold: listed(unfold, !folded) };
    this.#overrides.delete(id);
  }

  /** Says whether a group is folded only so that the picture fits. @param {string} id */
  isFoldedToFit(id) {
    return this.#choiceFor(id) === undefined && Boolean(this.#foldedToFit?.has(id));
  }

  /**
   * Opens a group until the next fresh start, or takes that back.
   * @param {string} id @param {boolean} open
   */
  setOpenForNow(id, open) {
    if (open) this.#overrides.set(id, false);
    else this.#overrides.delete(id);
  }

  /** @param {string} id */
  isOpenForNow(id) {
    return this.#overrides.get(id) === false;
  }

  get #narrowed() {
    return this.filter !== null || this.#neighbourhood !== null;
  }

  /** @param {Task[]} all */
  #suitsFinished(all) {
    if (all.length <= LARGE_PLAN || all.every(isFinished)) return true;
    const phased = all.every((task) => this.groups.of(this.#taskIndex.rootOf(task)));
    return phased && this.groups.phaseCount <= FEW_PHASES;
  }

  /** @param {Task[]} tasks @returns {Set<string>} */
  #foldToFit(tasks) {
    const showsAll = this.waves || (this.#narrowed && tasks.length <= CROWDED);
    this.groups.gather(showsAll ? [] : tasks);
    if (showsAll || this.options.folded !== undefined) return new Set();
    const folded = new Set(tasks.flatMap((task) => this.groups.around(task)));
    if (!folded.size) return folded;
    for (const id of [this.selected, ...this.pinned]) {
      const task = this.#taskIndex.tasks.get(id);
      for (const group of task ? this.groups.around(task) : []) folded.delete(group);
    }
    const graphWith = (/** @type {(id: string) => boolean} */ isOpen) =>
      this.#graphOf(tasks, (id) => folded.has(id) && !isOpen(id));
    for (const id of chooseOpenGroups(graphWith, tasks.length, this.room)) folded.delete(id);
    return folded;
  }

  /** @param {Task[]} tasks @param {(id: string) => boolean} foldedByDefault */
  #graphOf(tasks, foldedByDefault) {
    return new VisibleGraph(this.#taskIndex, tasks, {
      flat: this.waves !== null,
      groupOf: (task) => this.groups.of(task),
      isFolded: (id) => this.#choiceFor(id) ?? foldedByDefault(id),
      inCycle: (a, b) => a === b || this.#shareCycle(a, b),
    });
  }

  /** Earlier choices must not hide a search's matches. @param {string} id */
  #choiceFor(id) {
    if (this.#overrides.has(id) || this.filter) return this.#overrides.get(id);
    const { fold, unfold, folded } = this.options;
    return fold?.includes(id) || (unfold?.includes(id) ? false : folded);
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
