import assert from "node:assert/strict";
import { test } from "node:test";
import { junctionsOf } from "../../static/js/graph/junctions.js";
import { Drawing, dice, range, task } from "./plans.js";

/** Steps that wait for the step before, with a few edges missing, added or stated. */
function steps(roll) {
  const tasks = [];
  for (let step = 0, before = []; step < 8; step++) {
    const ids = range(1 + roll(6)).map((i) => tasks.length + i);
    for (const id of ids) {
      const blockers = [
        ...before.filter(() => roll(12)),
        ...(step && !roll(6) ? [roll(ids[0])] : []),
      ];
      const implied_blockers = blockers.filter(() => step % 2 && roll(8)).map(String);
      tasks.push(task(id, blockers, { implied_blockers, phase: `Phase ${step >> 1}` }));
    }
    before = ids;
  }
  return tasks;
}

test("every way through a junction is an edge, and a solid way is a stated one", () => {
  let junctions = 0;
  for (const seed of range(60)) {
    const tasks = steps(dice(seed));
    const { scene } = new Drawing(tasks, undefined, { width: 1200, height: 700 });
    const isSolid = (leg) => leg.edges.some((edge) => !edge.implied);
    for (const { ins, outs, x, y } of junctionsOf(scene).all) {
      junctions++;
      assert.ok(ins.size > 1 && outs.size > 1);
      assert.equal(scene.cardAt({ x, y }, 4)?.task, undefined, "a card covers the dot");
      for (const [source, into] of ins) {
        for (const [{ task: waiting }, out] of outs) {
          assert.deepEqual([...into.route.slice(-2), ...out.route.slice(0, 2)], [x, y, x, y]);
          assert.ok(waiting.blocked_by.includes(source.id));
          assert.ok(
            !(isSolid(into) && isSolid(out) && waiting.implied_blockers.includes(source.id)),
          );
        }
      }
    }
    const dots = junctionsOf(scene).all;
    const apart = (a, b) => a === b || Math.hypot(a.x - b.x, a.y - b.y) >= 9;
    assert.ok(
      dots.every((a) => dots.every((b) => apart(a, b))),
      "two dots look like one",
    );
  }
  assert.ok(junctions > 100);
});
