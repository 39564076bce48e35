// Reads the core's tables for actions and for search, so that neither waits for the server.
import { PRECONDITIONS, SHORT_ID, TEXT_FIELDS } from "../generated-tables.js";
import { lookOf } from "../states.js";

/** @import { Task } from "../types.js" */

/**
 * Says whether an action is offered on a task. See graphstore/display/allowed_actions.py.
 * @param {Task} task
 * @param {keyof typeof PRECONDITIONS} action
 * @param {string} user
 */
export function allows(task, action, user) {
  const { states, needs, unless, owner_only } = PRECONDITIONS[action];
  const isTrue = (/** @type {string} */ fact) =>
    fact === lookOf(task) ||
    fact.split(".").reduce((/** @type {any} */ value, name) => value?.[name], task);
  return (
    !task.gone &&
    states.includes(task.state) &&
    (!needs.length || needs.some(isTrue)) &&
    !unless.some(isTrue) &&
    (!owner_only || task.owner === user)
  );
}

/** @param {string} text */
const fold = (text) => text.normalize("NFC").toLowerCase();

/**
 * Matches a search against the text that the page has. See graphstore/display/search.py.
 * @param {string} query
 * @returns {(task: Task) => boolean}
 */
export function textMatcher(query) {
  const terms = fold(query)
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => [word, word.replace(/^#/, "")]);
  return (task) => {
    const texts = [...TEXT_FIELDS.map((name) => task[name]), task.request?.text];
    const text = fold(texts.concat(task.labels ?? []).join("\n"));
    const own = fold(task.id);
    const ids = [own, own.slice(0, SHORT_ID), own.replace(/.*[-_]/, "")];
    return terms.every(([word, id]) => text.includes(word) || ids.includes(id));
  };
}

/** @type {Map<string, string>} */
const idOrders = new Map();

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/**
 * This is the core's `id_order`. Each number gets its length in front, so that 2.9 sorts before
 * 2.10. The digits in a UUID are no numbers.
 * @param {string} id
 */
export function idOrder(id) {
  let key = idOrders.get(id);
  if (key === undefined) {
    key = UUID.test(id) ? id : id.replace(/\d+/g, (n) => String.fromCharCode(n.length) + n);
    idOrders.set(id, key);
  }
  return key;
}
