// The plan's figures over time, worked out from when each task was created, started and finished.
import { prerequisitesOf } from "../model/task-map.js";
import { isFinished } from "../states.js";
import { roundTimesAround } from "../timeline/time-axis.js";

/** @import { TimelineEvent, Task } from "../types.js" */
/** @typedef {{ task: Task, created: number, started: number, ended: number }} TaskTimes */

const MOST_POINTS = 60;
const SHORTEST_PERIOD = 10_000;

/**
 * Some layouts keep no times in their files, so the history fills them in.
 * @param {Map<string, Task>} tasks
 * @param {TimelineEvent[]} entries
 * @returns {Map<string, TaskTimes>}
 */
function timesOfTasks(tasks, entries) {
  const recorded = new Map();
  for (const { time, steps } of entries) {
    for (const { id, created, status } of steps) {
      if (created) recorded.set(`created ${id}`, time);
      recorded.set(`${status} ${id}`, time);
    }
  }
  const timesOf = (/** @type {Task} */ task) => {
    const when = (/** @type {string} */ what) => recorded.get(`${what} ${task.id}`);
    const ended = isFinished(task)
      ? (task.completed_at ?? when(task.status) ?? task.updated_at ?? 0)
      : Infinity;
    const started =
      task.status === "pending"
        ? Infinity
        : (task.started_at ?? when("in_progress") ?? task.updated_at ?? 0);
    const created = Math.min(task.created_at ?? when("created") ?? 0, ended);
    return { task, created, started: Math.min(started, ended), ended };
  };
  return new Map([...tasks].map(([id, task]) => [id, timesOf(task)]));
}

/**
 * Returns when each task stopped waiting, going by today's edges and parents.
 * @param {Map<string, Task>} tasks
 * @param {Map<string, TaskTimes>} taskTimes
 */
function freedTimes(tasks, taskTimes) {
  /** @type {(id: string, prerequisite: string) => number} An abandoned child frees its parent. */
  const metAt = (id, prerequisite) => {
    const entry = taskTimes.get(prerequisite);
    return entry?.task.state === "completed" || entry?.task.parent === id ? entry.ended : Infinity;
  };
  return new Map(
    Array.from(prerequisitesOf(tasks), ([id, before]) => [
      id,
      before.reduce((last, prerequisite) => Math.max(last, metAt(id, prerequisite)), 0),
    ]),
  );
}

/**
 * Counts how many of the intervals hold each of the times, which are in order.
 * @param {number[][]} intervals
 * @param {number[]} times
 */
function countAt(intervals, times) {
  const slot = (/** @type {number} */ time) => times.findLastIndex((one) => one < time) + 1;
  const changes = new Array(times.length + 1).fill(0);
  for (const [from, until] of intervals.filter(([from, until]) => from < until)) {
    changes[slot(from)]++;
    changes[slot(until)]--;
  }
  let running = 0;
  return times.map((_, index) => (running += changes[index]));
}

/**
 * @param {TaskTimes[]} taskTimes
 * @param {number} now
 */
function axisFor(taskTimes, now) {
  const known = taskTimes
    .flatMap(({ created, started, ended }) => [created, started, ended])
    .filter((time) => time > 0 && time < Infinity);
  const end = known.reduce((a, b) => Math.max(a, b), known.length ? 0 : now);
  const start = known.reduce((a, b) => Math.min(a, b), end - SHORTEST_PERIOD);
  return roundTimesAround(start, end, MOST_POINTS);
}

/**
 * @param {Map<string, Task>} tasks
 * @param {TimelineEvent[]} entries
 * @param {(task: Task) => boolean} keep
 */
export function seriesOf(tasks, entries, keep) {
  const allTimes = timesOfTasks(tasks, entries);
  const freed = freedTimes(tasks, allTimes);
  const taskTimes = [...allTimes.values()].filter(({ task }) => keep(task));
  const { step, times } = axisFor(taskTimes, Date.now());
  const count = (/** @type {(entry: TaskTimes) => number[]} */ interval) =>
    countAt(taskTimes.map(interval), times);
  const total = count(({ task, created, ended }) => [
    created,
    task.state === "abandoned" ? ended : Infinity,
  ]);
  const completed = count(({ task, ended }) => [
    task.state === "completed" ? ended : Infinity,
    Infinity,
  ]);
  const existing = count(({ created }) => [created, Infinity]);
  const blocked = count(({ task, created, started }) => {
    // The store knows the present better than any reckoning from times.
    const until = task.state === "blocked" ? Infinity : Math.min(started, freed.get(task.id) ?? 0);
    return [created, until === Infinity && task.state !== "blocked" ? created : until];
  });
  return {
    times,
    step,
    total,
    completed,
    throughput: completed.map((value, index) => (index ? value - completed[index - 1] : 0)),
    blockedPercent: blocked.map((value, index) =>
      Math.round((100 * value) / (existing[index] || 1)),
    ),
  };
}
