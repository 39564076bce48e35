// Who held what, and when.

/** @import { TimelineEvent, StatusChange, Task } from "../types.js" */

/**
 * @typedef {object} Span
 * @property {string} id
 * @property {string} subject
 * @property {string} owner
 * @property {number} start
 * @property {number} end Infinity while it is still held.
 * @property {string} outcome The status that ended it.
 */

const NO_OWNER = "No owner";
const MOST_ROWS = 8;
const LATELY_MS = 3_600_000;

/**
 * A step names the owner only if that changed, so the rest are worked out back from the present.
 * @param {TimelineEvent[]} entries
 * @param {Map<string, Task>} tasks
 */
function stepsWithOwners(entries, tasks) {
  const owners = new Map(Array.from(tasks, ([id, { owner }]) => [id, owner]));
  const steps = entries.flatMap(({ time, steps }) => steps.map((step) => ({ ...step, time })));
  for (const step of steps.toReversed()) {
    step.owner ??= owners.get(step.id) || NO_OWNER;
    if (step.former_owner !== undefined) owners.set(step.id, step.former_owner);
  }
  return /** @type {(StatusChange & { time: number, owner: string })[]} */ (steps);
}

/**
 * @param {TimelineEvent[]} entries
 * @param {Map<string, Task>} tasks
 */
function fromHistory(entries, tasks) {
  /** @type {Span[]} */
  const spans = [];
  /** @type {Map<string, Span>} */
  const open = new Map();
  for (const { id, subject, status, owner, created, time } of stepsWithOwners(entries, tasks)) {
    const held = open.get(id);
    if (held && !status && held.owner === NO_OWNER) held.owner = owner;
    if (!status && (!held || held.owner === owner)) continue;
    if (held) Object.assign(held, { end: time, outcome: status ?? "pending" });
    open.delete(id);
    const span = { id, subject, owner, start: time };
    if (!status || status === "in_progress") {
      open.set(id, { ...span, end: Infinity, outcome: "in_progress" });
      spans.push(/** @type {Span} */ (open.get(id)));
    } else if (!held && !created && ["completed", "failed", "aborted"].includes(status)) {
      spans.push({
        ...span,
        start: Math.min(time, tasks.get(id)?.started_at ?? time),
        end: time,
        outcome: status,
      });
    }
  }
  return spans;
}

/**
 * A task's own fields tell of work from before the history begins.
 * @param {Task} task
 * @returns {Span[]}
 */
function fromFields({ id, subject, owner, status, started_at, completed_at, updated_at }) {
  const running = status === "in_progress";
  const end = running ? Infinity : (completed_at ?? updated_at);
  const start = started_at ?? (running ? updated_at : owner && status === "completed" ? end : 0);
  return start && end
    ? [{ id, subject, owner: owner ?? NO_OWNER, start, end, outcome: status }]
    : [];
}

/**
 * @param {TimelineEvent[]} entries
 * @param {Map<string, Task>} tasks
 */
export function spansOf(entries, tasks) {
  const recorded = fromHistory(entries, tasks);
  const known = new Set(recorded.map(({ id }) => id));
  const earlier = [...tasks.values()].flatMap((task) =>
    known.has(task.id) ? [] : fromFields(task),
  );
  return [...earlier, ...recorded].sort((a, b) => a.start - b.start);
}

/**
 * Makes one lane for each owner, with a second row only where the owner held two tasks at once.
 * @param {Span[]} spans They are in order of their start.
 * @param {number} now Those who worked lately come first.
 */
export function lanesOf(spans, now) {
  /** @type {Map<string, Span[][]>} */
  const lanes = new Map();
  for (const span of spans) {
    const rows = lanes.get(span.owner) ?? [];
    const free = rows.find((row) => row[row.length - 1].end <= span.start);
    if (free || rows.length === MOST_ROWS) (free ?? rows[MOST_ROWS - 1]).push(span);
    else rows.push([span]);
    lanes.set(span.owner, rows);
  }
  const active = new Set(
    spans.filter(({ end }) => end > now - LATELY_MS).map(({ owner }) => owner),
  );
  return [...lanes].sort(
    ([a], [b]) => +active.has(b) - +active.has(a) || a.localeCompare(b, [], { numeric: true }),
  );
}
