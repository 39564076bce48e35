// The page's copy of the store. A change costs what it touches: views hear of the changed tasks only.
import { batch, computed, signal } from "../../vendor/vendor.js";
import { boot, request, storeUrl } from "../api.js";
import { SILENCE_MS, listen } from "../socket.js";
import { applyUpdate } from "./task-map.js";

/** @import { Signal } from "@preact/signals" */
/** @import { Counts, Problem, StoreSummary, Task } from "../types.js" */
/** @import { Change } from "./task-map.js" */

/**
 * @typedef {object} StoreState
 * @property {Map<string, Task>} tasks
 * @property {Map<string, Task>} earlier Completed tasks that are no longer a part of the plan.
 * @property {Counts} counts
 * @property {Problem[]} problems
 * @property {number} [unlisted]
 * @property {number} [at]
 * @property {number} [seq] The last message of the feed that is in it.
 * @typedef {(changes: Change[] | null) => void} Watcher Null means that every task was replaced.
 */

/** @type {Signal<"connecting" | "live" | "lost" | "signed-out" | "unknown-store">} */
export const connection = signal("connecting");
export const loaded = signal(false);
const stores = signal(boot.stores);
export const store = computed(() => stores.value.find(({ name }) => name === boot.store));

/** This number goes up whenever the tasks on show change. */
export const revision = signal(0);
/** @type {Signal<Counts>} */
export const counts = signal({});
/** @type {Signal<Problem[]>} */
export const problems = signal([]);
/** The feed lists only the first problems. This counts them all. */
export const problemCount = signal(0);
/** While this problem stands, the tasks on show are only the last that could be read. */
export const unreadable = computed(() =>
  problems.value.find(({ kind }) => kind === "missing" || kind === "unreadable"),
);
/** This is the newest position in the store's history. */
export const position = signal(0);

/** @type {Signal<StoreState | null>} */
const past = signal(null);
export const replaying = computed(() => past.value !== null);
/** During a replay, this position in the history is on show. */
export const pastPosition = computed(() => past.value?.at);
export const mayWrite = boot.can_edit;
export const editable = computed(() => mayWrite && !replaying.value);

/** @returns {StoreState} */
const emptyState = () => ({ tasks: new Map(), earlier: new Map(), counts: {}, problems: [] });

let present = emptyState();
let arriving = present;
/** @type {Set<Watcher>} */
const watchers = new Set();

const shown = () => past.peek() ?? present;

/** Returns the tasks on show. Reading them subscribes to nothing: use `revision` or `watch`. */
export const tasks = () => shown().tasks;

/** Returns the store's tasks as they are now, even during a replay. */
export const presentTasks = () => present.tasks;

/**
 * Returns one task. A component that reads it is drawn again when any changes.
 * @param {string} id
 */
export function liveTask(id) {
  revision.value;
  return tasks().get(id) ?? shown().earlier.get(id);
}

/** @param {Watcher} watcher */
export function watch(watcher) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/** @param {Change[] | null} changes */
function publish(changes) {
  for (const watcher of watchers) watcher(changes);
  // Most changes leave the counts as they were, and then nothing that shows them is drawn again.
  if (JSON.stringify(counts.peek()) !== JSON.stringify(shown().counts)) {
    counts.value = shown().counts;
  }
  problems.value = shown().problems;
  problemCount.value = shown().problems.length + (shown().unlisted ?? 0);
  revision.value++;
}

/**
 * Returns the store at a position. The server sends only how that differs from what the page has.
 * @param {number} at
 * @returns {Promise<StoreState>}
 */
export async function fetchPast(at) {
  const known = { tasks: new Map(present.tasks), earlier: new Map(present.earlier) };
  const query = new URLSearchParams({ position: `${at}`, seq: `${present.seq ?? ""}` });
  const graph = await request(`${storeUrl(boot.store ?? "")}/replay?${query}`);
  const { tasks, earlier } = graph.whole ? emptyState() : known;
  applyUpdate(tasks, graph, earlier);
  return { tasks, earlier, at: graph.position, counts: graph.counts, problems: graph.problems };
}

/** @param {StoreState | null} then Null is the present. */
export function showPast(then) {
  if (!then && !past.peek()) return;
  batch(() => {
    past.value = then;
    publish(null);
  });
}

/**
 * @param {StoreState} state
 * @param {Record<string, any>} message It leaves out the problems while they stay the same.
 */
function takeTotals(state, message) {
  state.seq = message.seq;
  state.counts = message.counts;
  position.value = message.position;
  if (!message.problems) return;
  state.problems = message.problems;
  state.unlisted = message.problems_total - message.problems.length;
}

/** @param {Record<string, any>} part */
function receiveSnapshot(part) {
  if (part.part === 0) {
    arriving = emptyState();
    takeTotals(arriving, part);
  }
  applyUpdate(arriving.tasks, part, arriving.earlier);
  if (part.part < part.parts - 1) return;
  present = arriving;
  connection.value = "live";
  loaded.value = true;
  if (!past.peek()) publish(null);
}

/** @param {Record<string, any>} message */
function receiveChange(message) {
  const changes = applyUpdate(present.tasks, message, present.earlier);
  takeTotals(present, message);
  if (!past.peek()) publish(changes);
}

/** @param {string} url With no socket, an answer that does not come is the only sign of trouble. */
export function poll(url) {
  const silence = setTimeout(() => (connection.value = "lost"), SILENCE_MS);
  return request(url).finally(() => clearTimeout(silence));
}

/** Asks about the store on show, and no other. */
async function refreshStore() {
  try {
    /** @type {StoreSummary[]} */
    const found = (
      await request(`/api/v1/stores?${new URLSearchParams({ name: boot.store ?? "" })}`)
    ).stores;
    stores.value = found;
    if (connection.value !== "live") connection.value = store.value ? "lost" : "unknown-store";
  } catch (error) {
    if (connection.value === "live") return;
    connection.value = /** @type {any} */ (error).details.status === 401 ? "signed-out" : "lost";
  }
}

export function follow() {
  listen((message) =>
    batch(() => {
      if (message.type === "snapshot") receiveSnapshot(message);
      else if (message.type === "change") receiveChange(message);
      else if (message.type === "lost") {
        if (["live", "connecting"].includes(connection.value)) connection.value = "lost";
        refreshStore(); // A socket cannot tell a stopped server from an ended login.
      }
    }),
  );
}
