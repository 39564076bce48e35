import assert from "node:assert/strict";
import { test } from "node:test";
import { TaskIndex } from "../../static/js/graph/task-index.js";
import { dice, nested, range, task, update } from "./plans.js";

function indexOf(tasks) {
  const taskIndex = new TaskIndex();
  update(taskIndex, tasks);
  return taskIndex;
}

test("only tasks, edges, parents and missing blockers change the shape", () => {
  const reshapes = (changed, removed = []) =>
    update(indexOf([task(1), task(2, [1, 9])]), changed, removed);
  assert.equal(reshapes([task(1, [], { state: "completed", subject: "New", owner: "a" })]), false);
  assert.equal(reshapes([task(2, [1, 9], { waiting_on: ["9"] })]), false);
  assert.equal(reshapes([], ["7"]), false);
  assert.equal(reshapes([task(2, [1, 9], { waiting_on: ["1"] })]), true);
  assert.equal(reshapes([task(2, [9])]), true);
  assert.equal(reshapes([task(1, [], { parent: 2 })]), true);
  assert.equal(reshapes([task(3)]), true);
  assert.equal(reshapes([], ["1"]), true);
});

test("progress kept change by change equals progress counted afresh", () => {
  const states = ["ready", "blocked", "in_progress", "completed", "failed", "abandoned"];
  for (const seed of range(10)) {
    const roll = dice(seed);
    const tasks = nested(40, roll, true);
    const taskIndex = indexOf(tasks);
    for (let step = 0; step < 50; step++) {
      const at = roll(40);
      tasks[at] = { ...tasks[at], state: states[roll(states.length)] };
      update(taskIndex, [tasks[at]]);
      const afresh = indexOf(tasks);
      assert.equal(taskIndex.finished, afresh.finished);
      for (const { id } of tasks) assert.deepEqual(taskIndex.progressOf(id), afresh.progressOf(id));
    }
  }
});

test("a change of state looks at no other task", () => {
  const taskIndex = indexOf([task(0), ...range(1000).map((id) => task(id + 1, [], { parent: 0 }))]);
  taskIndex.progressOf("0");
  taskIndex.tasks.values = () => assert.fail("the whole plan was read");
  update(taskIndex, [task(5, [], { parent: 0, state: "completed" })]);
  assert.deepEqual(taskIndex.progressOf("0"), {
    total: 1000,
    done: 1,
    in_progress: 0,
    ready: 999,
    trouble: 0,
  });
});

test("a child waits for its parent's blockers, and a parent for its children", () => {
  const children = [3, 4].map((id) => task(id, [], { parent: 2, inherited: ["1"] }));
  const taskIndex = indexOf([task(1), task(2, [1]), ...children, task(5, [2])]);
  const sorted = (ids) => [...ids].sort().join("");
  assert.equal(sorted(taskIndex.upstream(["3"])), "13");
  assert.equal(sorted(taskIndex.downstream(["3"])), "235");
  assert.equal(sorted(taskIndex.upstream(["5"])), "12345");
  assert.equal(sorted(taskIndex.upstream(["5"], 1)), "25");
});

test("upstream and downstream mirror each other", () => {
  for (const seed of range(10)) {
    const tasks = nested(25, dice(seed), true);
    const taskIndex = indexOf(tasks);
    for (const { id } of tasks) {
      const waiting = tasks.filter((other) => taskIndex.upstream([other.id]).has(id));
      assert.deepEqual(taskIndex.downstream([id]), new Set(waiting.map((other) => other.id)));
    }
  }
});

test("parents that loop or nest without end are cut", () => {
  const loop = indexOf([task(1, [], { parent: 2 }), task(2, [], { parent: 1 })]);
  assert.deepEqual(loop.ancestors(loop.tasks.get("1")), []);
  const deep = indexOf(range(500).map((id) => task(id, [], { parent: id - 1 })));
  const depths = [...deep.tasks.values()].map((each) => deep.ancestors(each).length);
  assert.equal(Math.max(...depths), 64);
});
