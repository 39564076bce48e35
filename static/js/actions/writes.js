// Sends the page's writes: in the order they were made, and each so that it happens only once.
import { signal } from "../../vendor/vendor.js";
import { operate } from "../api.js";
import { draft } from "../ui/drafts.js";
import { throwInPageWords } from "./refusals.js";
import { showProgress } from "./slow-write.js";

/**
 * @typedef {{ result: any, position?: number }} Reply
 * @typedef {object} WriteOptions
 * @property {string} [source] The name of the draft that it sends, whose retry may follow a reload.
 * @property {string} [store] The home page has no store of its own, so it names one.
 */

export let lastWriteAt = -Infinity;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {{ request: string, reply: Promise<Reply> } | undefined} */
let newest;
const lastUnconfirmed = signal("");

/** `crypto.randomUUID` is closed to a page served over plain HTTP from another machine. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * A write whose reply was lost may have happened, so sending it again must reuse its key.
 * A draft keeps its key through edits, so that the store refuses it if the first try was saved.
 * @param {string} request
 * @param {WriteOptions} options
 * @param {(key: string) => Promise<Reply>} send
 */
async function withKey(request, { source, store }, send) {
  const unconfirmed = source ? draft(`unconfirmed/${source}`, store) : lastUnconfirmed;
  const last = JSON.parse(unconfirmed.peek() || "{}");
  const key = ((source || last.request === request) && last.key) || newKey();
  unconfirmed.value = JSON.stringify({ request, key });
  const reply = await send(key).catch((error) => {
    if (error.details?.key_used) unconfirmed.value = "";
    return throwInPageWords(error);
  });
  unconfirmed.value = "";
  return reply;
}

/**
 * Runs an operation that writes. Repeating it before the reply has come gives the same promise.
 * @param {string} operation
 * @param {object} args
 * @param {WriteOptions} [options]
 */
export function write(operation, args, options = {}) {
  lastWriteAt = performance.now();
  const request = JSON.stringify([operation, args, options.store]);
  if (newest?.request === request) return newest.reply;
  const reply = queue.then(() => {
    const sent = withKey(request, options, (key) => operate(operation, args, key, options.store));
    void showProgress(sent, operation, options.store);
    return sent;
  });
  newest = { request, reply };
  queue = reply.catch(() => {}).then(() => newest?.reply === reply && (newest = undefined));
  return reply;
}
