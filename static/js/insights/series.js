// The plan's figures over time, worked out from when each task was created, started and finished.
import { isFinished } from "../states.js";
import { roundTimes } from "../timeline/time-axis.js";

/** @import { Happening } from "../timeline/history.js" */
/** @import { Task } from "../types.js" */
/** @typedef {{ task: Task, born: number, started: number, ended: number }} Life */

const MOST_POINTS = 60;
const SHORTEST_PERIOD = 10_000;

/**
 * Some layouts keep no times in their files, so the history fills them in.
 * @param {Map<string, Task>} tasks
 * @param {Happening[]} happenings
 * @returns {Map<string, Life>}
 */
function livesOf(tasks, happenings) {
  const noticed = new Map();
  for (const { time, steps } of happenings) {
    for (const { id, created, status } of steps) {
      if (created) noticed.set(`created ${id}`, time);
      noticed.set(`${status} ${id}`, time);
    }
  }
  const lifeOf = (/** @type {Task} */ task) => {
    const when = (/** @type {string} */ what) => noticed.get(`${what} ${task.id}`);
    const ended = isFinished(task)
      ? (task.completed_at ?? when(task.status) ?? task.updated_at ?? 0)
      : Infinity;
    const started =
      task.status === "pending"
        ? Infinity
        : (task.started_at ?? when("in_progress") ?? task.updated_at ?? 0);
    const born = Math.min(task.created_at ?? when("created") ?? 0, ended);
    return { task, born, started: Math.min(started, ended), ended };
  };
  return new Map([...tasks].map(([id, task]) => [id, lifeOf(task)]));
}

/**
 * When each task stopped waiting, going by today's edges and parents.
 * @param {Map<string, Life>} lives
 */
function freedTimes(lives) {
  const satisfied = (/** @type {string} */ id) => {
    const life = lives.get(id);
    return life?.task.state === "completed" ? life.ended : Infinity;
  };
  const own = new Map(
    [...lives].map(([id, { task }]) => [
      id,
      task.blocked_by.reduce((last, blocker) => Math.max(last, satisfied(blocker)), 0),
    ]),
  );
  const freed = new Map(own);
  const delay = (/** @type {string} */ id, time = 0) =>
    freed.set(id, Math.max(freed.get(id) ?? 0, time));
  for (const [id, { task, ended }] of lives) {
    if (task.parent) delay(task.parent, ended);
    const ancestors = new Set(task.parent ? [task.parent] : []);
    for (const ancestor of ancestors) {
      delay(id, own.get(ancestor));
      ancestors.add(lives.get(ancestor)?.task.parent ?? ancestor);
    }
  }
  return freed;
}

/**
 * How many of the intervals hold each of the evenly spaced times.
 * @param {number[][]} intervals
 * @param {number[]} times
 */
function cover(intervals, times) {
  const step = times[1] - times[0];
  const slot = (/** @type {number} */ time) =>
    Math.min(times.length, Math.max(0, Math.ceil((time - times[0]) / step)));
  const changes = new Array(times.length + 1).fill(0);
  for (const [from, until] of intervals.filter(([from, until]) => from < until)) {
    changes[slot(from)]++;
    changes[slot(until)]--;
  }
  let running = 0;
  return times.map((_, index) => (running += changes[index]));
}

/**
 * @param {Life[]} lives
 * @param {number} now
 */
function timesFor(lives, now) {
  const known = lives
    .flatMap(({ born, started, ended }) => [born, started, ended])
    .filter((time) => time > 0 && time < Infinity);
  const end = known.reduce((a, b) => Math.max(a, b), known.length ? 0 : now);
  const start = known.reduce((a, b) => Math.min(a, b), end - SHORTEST_PERIOD);
  const { step, times } = roundTimes(start, end, MOST_POINTS);
  const after = times[times.length - 1] < end ? [times[times.length - 1] + step] : [];
  return { step, times: [times[0] - step, ...times, ...after] };
}

/**
 * @param {Map<string, Task>} tasks
 * @param {Happening[]} happenings
 * @param {(task: Task) => boolean} keep
 */
export function seriesOf(tasks, happenings, keep) {
  const everyLife = livesOf(tasks, happenings);
  const freed = freedTimes(everyLife);
  const lives = [...everyLife.values()].filter(({ task }) => keep(task));
  const { step, times } = timesFor(lives, Date.now());
  const count = (/** @type {(life: Life) => number[]} */ interval) =>
    cover(lives.map(interval), times);
  const total = count(({ task, born, ended }) => [
    born,
    task.state === "abandoned" ? ended : Infinity,
  ]);
  const completed = count(({ task, ended }) => [
    task.state === "completed" ? ended : Infinity,
    Infinity,
  ]);
  const existing = count(({ born }) => [born, Infinity]);
  const blocked = count(({ task, born, started }) => {
    // The store knows the present better than any reckoning from times.
    const until = task.state === "blocked" ? Infinity : Math.min(started, freed.get(task.id) ?? 0);
    return [born, until === Infinity && task.state !== "blocked" ? born : until];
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
