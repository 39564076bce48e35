// The latest stretch of history, kept current while a view needs it, and bounded.
import { useEffect, useState } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { connection, eventListeners, leaps } from "../model/store.js";
import { describe } from "./describe.js";

/** @import { HistoryEvent } from "../types.js" */

/**
 * @typedef {{ id: string, subject: string, created: boolean, status?: string, owner?: string }} Step
 * @typedef {object} Happening An event, without the long text that it carried.
 * @property {number} position
 * @property {number} time
 * @property {string} actor
 * @property {string} verb
 * @property {string} detail
 * @property {{ id: string, subject: string }} first
 * @property {number} count
 * @property {number[]} undoes
 * @property {Step[]} steps The changes that created a task, or moved its status or its owner.
 */

const PAGE = 2000;
const REDRAW_MS = 200;

/**
 * @param {HistoryEvent} event
 * @returns {Happening[]}
 */
function summarise(event) {
  const { position, time, changes, undoes = [] } = event;
  if (!changes.length || event.operation === "heartbeat") return [];
  const lead = changes.find(({ before, after }) => !before || !after) ?? changes[0];
  const steps = changes.flatMap(({ id, subject, before, after }) => {
    const status = after ? after.status : "removed";
    const owner = after?.owner ?? before?.owner;
    return !before || status || after?.owner
      ? [{ id, subject, created: !before, status, owner }]
      : [];
  });
  const first = { id: lead.id, subject: lead.subject };
  return [
    { position, time, ...describe(event, lead), first, count: changes.length, undoes, steps },
  ];
}

/**
 * @param {Happening[]} happenings
 * @param {number} limit
 */
function latest(happenings, limit) {
  const distinct = new Map(happenings.map((one) => [one.position, one]));
  return [...distinct.values()].sort((a, b) => a.position - b.position).slice(-limit);
}

export function useHistory() {
  const [limit, setLimit] = useState(PAGE);
  const [state, setState] = useState({
    happenings: /** @type {Happening[]} */ ([]),
    more: false,
    loading: true,
    error: "",
  });
  const live = connection.value === "live";
  useEffect(() => {
    if (!live) return;
    /** @type {Happening[]} */
    const waiting = [];
    const add = (/** @type {Happening[]} */ fresh, rest = {}) =>
      setState((last) => {
        const happenings = latest([...last.happenings, ...fresh], limit);
        return { ...last, happenings, more: last.more || happenings.length === limit, ...rest };
      });
    const hear = (/** @type {HistoryEvent[]} */ events) => {
      if (!waiting.length) setTimeout(() => add(waiting.splice(0)), REDRAW_MS);
      for (const event of events) waiting.push(...summarise(event));
    };
    eventListeners.add(hear);
    call("get_history", { limit, partial: true }).then(
      ({ changes, more }) => add(changes.flatMap(summarise), { more, loading: false, error: "" }),
      (error) => add([], { loading: false, error: error.message }),
    );
    return () => void eventListeners.delete(hear);
  }, [live, limit, leaps.value]);
  return { ...state, loadEarlier: () => setLimit(limit + PAGE) };
}
