// Calls to the server, and what the server put in the page.

/** @import { Boot } from "./types.js" */

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");

export const apiOf = (store = boot.store) => `/api/v1/stores/${encodeURIComponent(store ?? "")}`;
export const STORE_API = apiOf();

/** @param {string} name */
export const storeUrl = (name) => `/s/${encodeURIComponent(name)}`;

/** @param {string} id @param {string | null} [store] By default, the page's own. */
export const taskUrl = (id, store = boot.store) =>
  `${storeUrl(store ?? "")}/tasks/${encodeURIComponent(id)}`;

/** The server said no, or could not be reached. The message is fit to show. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string } & Record<string, any>} error */
  constructor({ code, message, ...details }) {
    super(message);
    this.code = code;
    /** @type {Record<string, any>} */
    this.details = details;
  }
}

/**
 * @param {string} url
 * @param {RequestInit} [init]
 * @returns {Promise<{ result: any, headers: Headers }>}
 */
async function send(url, init) {
  const response = await fetch(url, init).catch(() => {
    const message = "The server cannot be reached. Check that it is running, then try again.";
    throw new Refusal({ code: "unreachable", message });
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return { result: body, headers: response.headers };
  const message = `The server answered ${response.status}. Reload the page and try again.`;
  throw new Refusal({ code: "unexpected", message, ...body?.error, status: response.status });
}

/** @param {string} url */
export const request = async (url) => (await send(url)).result;

/** @type {(url: string, body?: object, headers?: object) => ReturnType<typeof send>} */
export const post = (url, body = {}, headers = {}) =>
  send(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": boot.csrf_token, ...headers },
    body: JSON.stringify(body),
  });

/**
 * Runs an operation of the store. If it changed a task, `position` is its place in the history.
 * @param {string} operation
 * @param {object} args
 * @param {string} [key] A write that is sent again with the same key happens once.
 * @param {string} [store] By default, the page's own.
 */
export async function operate(operation, args, key, store) {
  const once = key ? { "Idempotency-Key": key } : undefined;
  const { result, headers } = await post(`${apiOf(store)}/ops/${operation}`, args, once);
  return { result, position: Number(headers.get("Taskweb-Position")) || undefined };
}

/**
 * Runs an operation that reads. Those that write go through actions/writes.js.
 * @type {(operation: string, args?: object) => Promise<any>}
 */
export const call = async (operation, args = {}) => (await operate(operation, args)).result;
