import { DAY_MS, HOUR_MS, MINUTE_MS } from "../format.js";

const SECOND_MS = 1000;
const MONTH_MS = (365 * DAY_MS) / 12;
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND_MS, count * MINUTE_MS]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
  ...[1, 2, 7, 14, 30, 90, 365].map((count) => count * DAY_MS),
].sort((a, b) => a - b);

/** @param {number} time Returns what the local clock read then, as if that were a time in UTC. */
const toClock = (time) => time - new Date(time).getTimezoneOffset() * MINUTE_MS;

/** @param {number} clock A date with no zone is read as local. */
const fromClock = (clock) => new Date(new Date(clock).toISOString().slice(0, -1)).getTime();

/**
 * Numbers the round times of one step. Returns the number of the last before `start`, and the way
 * from a number to its time.
 * @param {number} start
 * @param {number} step
 * @returns {[number, (index: number) => number]}
 */
function numbering(start, step) {
  if (step >= 30 * DAY_MS) {
    const [months, date] = [Math.round(step / MONTH_MS), new Date(start - 1)];
    const first = Math.floor((12 * (date.getFullYear() - 1970) + date.getMonth()) / months);
    return [first, (index) => new Date(1970, index * months).getTime()];
  }
  // Long steps follow the clock when it changes. Short ones must not skip the hour that it repeats.
  const [first, zone] = [Math.ceil(toClock(start) / step) - 1, start - toClock(start)];
  return [first, (index) => (step > HOUR_MS ? fromClock(index * step) : index * step + zone)];
}

/**
 * Returns round local times, from the last before `start` to the first that is not before `end`.
 * @param {number} start
 * @param {number} end
 * @param {number} most
 */
export function roundTimesAround(start, end, most) {
  const least = (end - start) / Math.max(most, 1);
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
  const [first, timeAt] = numbering(start, step);
  const times = [timeAt(first)];
  while (times[times.length - 1] < end) times.push(timeAt(first + times.length));
  return { step, times };
}

/** @type {typeof roundTimesAround} Returns round local times between two moments. */
export function roundTimes(start, end, most) {
  const { step, times } = roundTimesAround(start, end, most);
  return { step, times: times.filter((time) => start <= time && time <= end) };
}

/**
 * Names the period from one round time to the next. A day is named for itself, not for its end.
 * @param {number} from
 * @param {number} until
 * @param {number} step
 */
export function periodLabel(from, until, step) {
  if (step < DAY_MS)
    return `${timeLabel(from, DAY_MS)}, ${clockLabel(from, step)}–${clockLabel(until, step)}`;
  const [first, last] = [timeLabel(from, DAY_MS), timeLabel(until - 1, DAY_MS)];
  return step === DAY_MS ? first : `${first} – ${last}`;
}

/**
 * @param {number} time
 * @param {number} step The distance to the next label, which decides the detail.
 */
export function timeLabel(time, step) {
  const date = new Date(time);
  if (step >= 90 * DAY_MS) return date.toLocaleDateString([], { month: "short", year: "numeric" });
  const midnight = step >= HOUR_MS && date.getHours() === 0;
  if (step >= DAY_MS || midnight)
    return date.toLocaleDateString([], { month: "short", day: "numeric" });
  return clockLabel(time, step);
}

/** @type {(time: number, step: number) => string} */
const clockLabel = (time, step) =>
  new Date(time).toLocaleTimeString([], {
    timeStyle: step < MINUTE_MS ? "medium" : "short",
    hourCycle: "h23",
  });
