// The store's runners and their jobs, as the server pushes them.
import { computed, signal } from "../../vendor/vendor.js";
import { call } from "../api.js";
import { onMessage, subscribe } from "../socket.js";
import { useLoaded } from "../ui/hooks.js";
import { counts, editable, replaying, store, tasks } from "./store.js";
import { useTaskList } from "./task-list.js";

/** @import { Task } from "../types.js" */

/**
 * @typedef {{ cost_usd?: number, tokens?: number, agent_name?: string }} Usage
 * @typedef {object} JobFields See graphstore/records/runners.py.
 * @property {string} task_id
 * @property {number} attempt
 * @property {"starting" | "setting_up" | "working" | "waiting" | "checking" | "merging"} phase
 * @property {string} doing
 * @property {number} since
 * @property {number} heard_at
 * @property {boolean} [takes_messages]
 * @typedef {JobFields & Usage & { seen_at: number }} Job The page adds its runner's `seen_at`.
 */

/**
 * @typedef {object} Runner
 * @property {string} id
 * @property {string} agent
 * @property {string} host
 * @property {number} started_at
 * @property {number} seen_at
 * @property {"running" | "paused" | "finishing"} state
 * @property {string} [cause]
 * @property {string} [why]
 * @property {number} job_count
 * @property {number} max_job_count
 * @property {(JobFields & Usage)[]} jobs
 * @property {string[]} merge_queue
 * @property {string} [label]
 * @property {number} [budget_usd]
 * @property {number} [cost_usd]
 * @property {number} [tokens]
 * @property {number} [unpriced]
 */

/** A claim that no runner made shows, for this long, that agents take the tasks by themselves. */
const SELF_SERVICE_MS = 86_400_000;
const ASK_PAUSE_MS = 2000;

/** This is null until the server has told, and again while it cannot be heard. */
export const runners = signal(/** @type {Runner[] | null} */ (null));
const runnerCount = computed(() => runners.value?.length);
const readyCount = computed(() => counts.value.ready ?? 0);
/** This changes whenever a task is claimed or finished. */
const claims = computed(() => `${counts.value.in_progress} ${counts.value.completed}`);

/** Each job by its task's id. A job that has lost its task may linger beside a later one. */
export const jobs = computed(() => {
  const all = (replaying.value ? [] : (runners.value ?? [])).flatMap(({ jobs, seen_at }) =>
    jobs.map((job) => /** @type {Job} */ ({ ...job, seen_at })),
  );
  return new Map(all.sort((a, b) => a.attempt - b.attempt).map((job) => [job.task_id, job]));
});
export const jobCount = computed(() => jobs.value.size);

onMessage((message) => {
  if (message.type === "runners") runners.value = message.runners;
  else if (message.type === "lost") runners.value = null;
});
subscribe({ type: "watch_runners" });

/** @param {Task} task */
const awaitsMerge = (task) => task.status === "pending" && Boolean(task.work?.approved);

/** Returns whether the latest claim is recent, and was not a runner's. */
async function agentsClaimByThemselves() {
  let latest = { id: "", started_at: Date.now() - SELF_SERVICE_MS };
  for (const { id, started_at = 0 } of tasks().values())
    if (started_at > latest.started_at) latest = { id, started_at };
  if (!latest.id) return false;
  /** @type {{ attempts: { started_at: number }[] }} */
  const { attempts } = await call("list_attempts", { task_id: latest.id });
  return attempts.at(-1)?.started_at !== latest.started_at;
}

/** Returns how much work waits for a runner, if there is none and nothing else will do it. */
export function useRunnerWanted() {
  const approved = useTaskList(awaitsMerge).items.length;
  const ready = readyCount.value;
  // Claude Code works through its own lists.
  const waits =
    editable.value && !runnerCount.value && ready > 0 && store.value?.layout !== "claude";
  const { data: unattended } = useLoaded(
    async () => waits && !(await agentsClaimByThemselves()),
    [waits, claims.value],
    ASK_PAUSE_MS,
  );
  const absent = editable.value && runnerCount.value === 0;
  return absent && (approved || (waits && unattended)) ? { ready, approved } : null;
}
