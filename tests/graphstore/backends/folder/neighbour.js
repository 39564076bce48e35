// Another program at work in a task folder, under the real proper-lockfile.
// Usage: node neighbour.js tutorial|claude FOLDER NAME NEW_TASKS
// Once its input ends it creates, claims and completes tasks, and prints what it did.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";

const [layout, folder, owner, newTasks] = process.argv.slice(2);
const claude = layout === "claude";
const fileOf = (id) => path.join(folder, `${id}.json`);
const read = (id) => JSON.parse(fs.readFileSync(fileOf(id), "utf8"));
const ids = () => fs.readdirSync(folder).flatMap((name) => name.match(/^(.*)\.json$/)?.[1] ?? []);

async function locked(target, action) {
  const retries = { retries: 100_000, minTimeout: 1, maxTimeout: 10, randomize: true };
  const release = await lockfile.lock(target, { stale: claude ? 10_000 : 30_000, retries });
  try {
    return await action();
  } finally {
    await release();
  }
}

function write(task) {
  if (claude) return fs.writeFileSync(fileOf(task.id), JSON.stringify(task, null, 2));
  fs.writeFileSync(path.join(folder, `${owner}.tmp`), `${JSON.stringify(task)}\n`);
  fs.renameSync(path.join(folder, `${owner}.tmp`), fileOf(task.id));
}

function create() {
  return locked(claude ? path.join(folder, ".lock") : folder, async () => {
    const id = claude ? String(Math.max(0, ...ids()) + 1) : randomUUID();
    const rest = claude ? { blocks: [], blockedBy: [] } : { blocked_by: [], owner: null };
    await sleep(1); // long enough for a writer that ignored the lock to get in
    write({ id, subject: owner, description: "", status: "pending", ...rest });
    return id;
  });
}

function move(id, from, to) {
  return locked(claude ? fileOf(id) : folder, async () => {
    const task = read(id);
    if (task.status !== from) return false;
    await sleep(1);
    write({ ...task, status: to, owner });
    return true;
  });
}

console.log("ready");
await new Promise((resolve) => process.stdin.on("end", resolve).resume());
const report = { created: [], completed: [] };
for (const id of ids()) {
  if (report.created.length < Number(newTasks)) report.created.push(await create());
  if ((await move(id, "pending", "in_progress")) && (await move(id, "in_progress", "completed"))) {
    report.completed.push(id);
  }
}
console.log(JSON.stringify(report));
