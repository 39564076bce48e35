// Replays a socket's messages through the page's modules, and prints what the page then says.
// tests/test_page_agrees.py compares that with the core.
import { readFileSync } from "node:fs";
import { PRECONDITIONS } from "../../static/js/generated-tables.js";
import { TaskIndex } from "../../static/js/graph/task-index.js";
import { seriesOf } from "../../static/js/insights/series.js";
import { allows, textMatcher } from "../../static/js/model/core-rules.js";
import { applyUpdate } from "../../static/js/model/task-map.js";
import { lookOf, needsAttention } from "../../static/js/states.js";

const { messages, user, searches } = JSON.parse(readFileSync(0, "utf8"));
const tasks = new Map();
const index = new TaskIndex();

const others = (ids, own) => [...ids].filter((id) => id !== own).sort();
const describe = (task) => ({
  upstream: others(index.upstream([task.id]), task.id),
  downstream: others(index.downstream([task.id]), task.id),
  look: lookOf(task),
  in_inbox: needsAttention(task),
  actions: Object.keys(PRECONDITIONS).filter((action) => allows(task, action, user)),
  found_by: searches.filter((search) => textMatcher(search)(task)),
});

const answers = messages.map((message) => {
  index.follow(tasks, applyUpdate(tasks, message));
  return {
    tasks: Object.fromEntries([...tasks].map(([id, task]) => [id, describe(task)])),
    blocked_percent: seriesOf(tasks, [], () => true).blockedPercent.at(-1),
  };
});
console.log(JSON.stringify(answers));
