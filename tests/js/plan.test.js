import assert from "node:assert/strict";
import { test } from "node:test";
import { Plan } from "../../static/js/graph/plan.js";
import { dice, nested, range, task } from "./plans.js";

function planOf(tasks) {
  const plan = new Plan();
  plan.apply(tasks, []);
  return plan;
}

test("only tasks, edges, parents and missing blockers change the shape", () => {
  const reshapes = (changed, removed = []) =>
    planOf([task(1), task(2, [1, 9])]).apply(changed, removed);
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
    const plan = planOf(tasks);
    for (let step = 0; step < 50; step++) {
      const at = roll(40);
      tasks[at] = { ...tasks[at], state: states[roll(states.length)] };
      plan.apply([tasks[at]], []);
      const afresh = planOf(tasks);
      assert.equal(plan.finished, afresh.finished);
      for (const { id } of tasks) assert.deepEqual(plan.progressOf(id), afresh.progressOf(id));
    }
  }
});

test("a change of state looks at no other task", () => {
  const plan = planOf([task(0), ...range(1000).map((id) => task(id + 1, [], { parent: 0 }))]);
  plan.progressOf("0");
  plan.tasks.values = () => assert.fail("the whole plan was read");
  plan.apply([task(5, [], { parent: 0, state: "completed" })], []);
  assert.deepEqual(plan.progressOf("0"), {
    total: 1000,
    done: 1,
    in_progress: 0,
    ready: 999,
    trouble: 0,
  });
});

test("a child waits for its parent's blockers, and a parent for its children", () => {
  const children = [task(3, [], { parent: 2 }), task(4, [], { parent: 2 })];
  const plan = planOf([task(1), task(2, [1]), ...children, task(5, [2])]);
  const sorted = (ids) => [...ids].sort().join("");
  assert.equal(sorted(plan.upstream(["3"])), "13");
  assert.equal(sorted(plan.downstream(["3"])), "235");
  assert.equal(sorted(plan.upstream(["5"])), "12345");
  assert.equal(sorted(plan.upstream(["5"], 1)), "25");
});

test("upstream and downstream mirror each other", () => {
  for (const seed of range(10)) {
    const tasks = nested(25, dice(seed), true);
    const plan = planOf(tasks);
    for (const { id } of tasks) {
      const waiting = tasks.filter((other) => plan.upstream([other.id]).has(id));
      assert.deepEqual(plan.downstream([id]), new Set(waiting.map((other) => other.id)));
    }
  }
});

test("parents that loop or nest without end are cut", () => {
  const loop = planOf([task(1, [], { parent: 2 }), task(2, [], { parent: 1 })]);
  assert.deepEqual(loop.ancestors(loop.tasks.get("1")), []);
  const deep = planOf(range(500).map((id) => task(id, [], { parent: id - 1 })));
  const depths = [...deep.tasks.values()].map((each) => deep.ancestors(each).length);
  assert.equal(Math.max(...depths), 64);
});
