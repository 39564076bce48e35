const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365].map((count) => count * DAY),
].sort((a, b) => a - b);

/**
 * Returns round local times between two moments.
 * @param {number} start
 * @param {number} end
 * @param {number} most
 */
export function roundTimes(start, end, most) {
  const least = (end - start) / Math.max(most, 1);
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / DAY) * DAY;
  const zone = new Date(end).getTimezoneOffset() * MINUTE;
  const first = Math.ceil((start - zone) / step) * step + zone;
  const count = Math.max(0, Math.floor((end - first) / step) + 1);
  return { step, times: Array.from({ length: count }, (_, index) => first + index * step) };
}

/**
 * @param {number} time
 * @param {number} step The distance to the next label, which decides the detail.
 */
export function timeLabel(time, step) {
  const date = new Date(time);
  if (step >= 90 * DAY) return date.toLocaleDateString([], { month: "short", year: "numeric" });
  const midnight = step >= HOUR && date.getHours() === 0;
  if (step >= DAY || midnight)
    return date.toLocaleDateString([], { month: "short", day: "numeric" });
  return date.toLocaleTimeString([], {
    timeStyle: step < MINUTE ? "medium" : "short",
    hourCycle: "h23",
  });
}
