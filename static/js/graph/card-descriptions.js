// What each card says, for the DOM, canvas and SVG alike.

import { DEFAULT_PRIORITY, STATES, isFinished, lookOf, needsAttention } from "../states.js";
import { withoutBackticks } from "./card-text.js";
import { OwnerNames } from "./owner-names.js";

/** @import { Look } from "../states.js" */
/** @import { Group } from "./groups.js" */
/** @import { TaskIndex, Progress } from "./task-index.js" */
/** @import { Node } from "./visible-graph.js" */

/**
 * @typedef {object} CardDescription
 * @property {string} subject
 * @property {string} state
 * @property {Look} look A folded group takes that of its most urgent task.
 * @property {string} word
 * @property {string} owner It is shortened to fit.
 * @property {string} [fullOwner]
 * @property {number} [priority] Only an unfinished task's raised priority is shown.
 * @property {Progress} [progress]
 * @property {boolean} finished
 */

export class CardDescriptions {
  #ownerNames = new OwnerNames();
  #taskIndex;

  /** @param {TaskIndex} taskIndex */
  constructor(taskIndex) {
    this.#taskIndex = taskIndex;
  }

  /** @param {Node[]} nodes @returns {boolean} whether the names on other cards may have changed */
  noteOwners(nodes) {
    const owners = nodes.flatMap((node) => this.taskOf(node)?.owner ?? []);
    return owners.map((owner) => this.#ownerNames.add(owner)).includes(true);
  }

  /** @param {Node} node @returns {CardDescription} */
  describe(node) {
    const task = this.taskOf(node);
    if (node.group) return this.#describeGroup(node.group);
    if (!task) return MISSING_TASK;
    const [look, finished] = [this.summaryLook(node), isFinished(task)];
    const progress = this.#taskIndex.progressOf(node.id);
    const word =
      progress && look !== lookOf(task) ? describeProgress(progress).summary : STATES[look].word;
    return {
      subject: withoutBackticks(task.subject) || task.damage || "",
      state: task.state,
      look,
      word: node.ins.some((edge) => edge.cyclic && edge.direct) ? "In a cycle" : word,
      owner: this.#ownerNames.shorten(task.owner ?? ""),
      fullOwner: task.owner ?? undefined,
      priority: task.priority < DEFAULT_PRIORITY && !finished ? task.priority : undefined,
      finished,
      progress,
    };
  }

  /**
   * A folded parent shows its most urgent task, unless it is running or needs a person itself.
   * @param {Node} node @returns {Look}
   */
  summaryLook(node) {
    if (node.group) return this.#describeGroup(node.group).look;
    const task = this.taskOf(node);
    if (!task) return MISSING_TASK.look;
    if (!node.folded || needsAttention(task)) return lookOf(task);
    const inside = mostUrgentLook(this.#taskIndex.progressOf(node.id));
    return inside === "failed" || (inside && task.state !== "in_progress") ? inside : lookOf(task);
  }

  /** Returns the task as it is now. @param {Node} node */
  taskOf(node) {
    return node.task && (this.#taskIndex.tasks.get(node.id) ?? node.task);
  }

  /** A phase or a gathering looks like its most urgent task. @param {Group} group */
  #describeGroup({ subject, members }) {
    const progress = this.#taskIndex.progressAmong(members);
    const finished = progress.done === progress.total;
    const look = mostUrgentLook(progress) ?? (finished ? "completed" : "blocked");
    const word = finished ? "Finished" : describeProgress(progress).summary || "Waiting";
    return { subject, state: "group", look, word, owner: "", finished, progress };
  }
}

/**
 * Returns the look that a card is filled with. A green card is a task that can be taken, so a
 * folded group is never green, whatever is ready inside it.
 * @param {Look} look @param {boolean} folded @returns {Look}
 */
export const fillOf = (look, folded) => (folded && look === "ready" ? "blocked" : look);

/** @param {Progress} [progress] @returns {Look | undefined} */
function mostUrgentLook(progress) {
  if (progress?.trouble) return "failed";
  if (progress?.in_progress) return "in_progress";
  return progress?.ready ? "ready" : undefined;
}

/** @type {CardDescription} */
const MISSING_TASK = {
  subject: "No such task, but others wait for it",
  state: "missing",
  look: "invalid",
  word: "Missing",
  owner: "",
  finished: false,
};

/** @param {Progress} progress */
export function describeProgress({ total, done, in_progress, ready, trouble }) {
  const urgent = trouble ? `${trouble} in trouble` : in_progress ? `${in_progress} running` : "";
  return { count: `${done}/${total}`, summary: urgent || (ready ? `${ready} ready` : "") };
}
