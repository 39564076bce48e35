import { SHORT_ID } from "./generated-tables.js";

const LONGEST_ID = 16;

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS = /** @type {const} */ ([
  ["d", DAY_MS],
  ["h", HOUR_MS],
  ["min", MINUTE_MS],
  ["s", 1000],
]);

/** @param {number} count Intl would do this too, but takes tens of milliseconds to start. */
export const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} ms A duration is shown in its two largest units, such as "2 h 5 min". */
export function duration(ms) {
  const index = UNITS.findIndex(([, size]) => ms >= size);
  if (index < 0) return `${ms < 10 ? +ms.toFixed(1) : Math.round(ms)} ms`;
  const [[unit, size], smaller] = [UNITS[index], UNITS[index + 1]];
  const rest = smaller ? Math.floor((ms % size) / smaller[1]) : 0;
  return `${Math.floor(ms / size)} ${unit}${rest ? ` ${rest} ${smaller[0]}` : ""}`;
}

/**
 * @param {number} time
 * @param {number} now
 */
export function ago(time, now) {
  const [unit, size] = UNITS.find(([, size]) => now - time >= size) ?? UNITS[3];
  if (unit === "s") return "just now";
  const count = Math.floor((now - time) / size);
  if (unit === "d" && count > 30)
    return new Date(time).toLocaleDateString([], { dateStyle: "medium" });
  return `${count} ${unit} ago`;
}

/** @param {number} time */
export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

/** @param {string} id A UUID differs from the start, and other long ids at their end. */
function shortId(id) {
  if (/^[\da-f]{8}-?[\da-f-]{13}/i.test(id)) return id.slice(0, SHORT_ID);
  return id.length > LONGEST_ID ? id.replace(/.*[-_]/, "") || id : id;
}

/** @param {string} id People write an id with #. A search finds the task by what this shows. */
export const taskRef = (id) => `#${shortId(id)}`;

/** @param {string} markdown */
export const withoutEmphasis = (markdown) =>
  markdown.replace(/(?<!\S)(\*{1,2}|`)(\S[^*`]*)\1/g, "$2");

/** @param {number | null} [amount] An unknown sum and a tiny one must not look like nothing. */
export function dollars(amount) {
  if (amount == null) return "unknown";
  if (amount > 0 && amount < 0.005) return "under $0.01";
  const [whole, cents] = amount.toFixed(2).split(".");
  return `$${number(Number(whole))}.${cents}`;
}

/**
 * @typedef {{ cost_usd: number | null, tokens: number | null, attempts: number, unpriced: number }} Spend
 */

/** @param {Spend} spend A sum of which a part is unknown says so. */
export const costOf = ({ cost_usd, unpriced }) =>
  cost_usd !== null && unpriced ? `${dollars(cost_usd)} + unknown` : dollars(cost_usd);
