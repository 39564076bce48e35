import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertEdgesPointRight,
  assertNoOverlap,
  assertRoutesAvoidCards,
  placesOf,
} from "./checks.js";
import { Drawing, SHAPES, dice, nested, range, task } from "./plans.js";

const SEEDS = range(25);
const sceneOf = (tasks) => new Drawing(tasks).scene;

for (const [shape, make] of Object.entries(SHAPES)) {
  test(`${shape}: no overlap, edges point right and avoid cards, and the result repeats`, () => {
    for (const seed of SEEDS) {
      const tasks = make(2 + seed * 2, dice(seed));
      const scene = sceneOf(tasks);
      assertNoOverlap(scene);
      assertEdgesPointRight(scene);
      assertRoutesAvoidCards(scene);
      assert.deepEqual(placesOf(sceneOf(tasks)), placesOf(scene));
    }
  });
}

test("groups hold their children, and edges between siblings point right", () => {
  for (const seed of SEEDS) {
    const scene = sceneOf(nested(60, dice(seed), false));
    assert.ok(scene.nodes.some((node) => node.levels > 1));
    assertNoOverlap(scene);
    assertEdgesPointRight(scene);
    assertRoutesAvoidCards(scene);
  }
});

test("edges across groups avoid cards, even when the groups wait for each other", () => {
  for (const seed of SEEDS) {
    const scene = sceneOf(nested(50, dice(seed), true));
    assertNoOverlap(scene);
    assertRoutesAvoidCards(scene);
  }
});

test("of two groups that wait for each other, the one that more edges leave comes first", () => {
  const first = [task(1), task(2, [], { parent: 1 }), task(3, [2, 6], { parent: 1 })];
  const second = [task(5), task(6, [], { parent: 5 }), task(7, [2], { parent: 5 })];
  const scene = sceneOf([...first, task(4, [6], { parent: 1 }), ...second]);
  assert.equal(scene.edges.filter(({ source, target }) => source.x > target.x).length, 1);
});

test("any mix of cycles and self-edges is drawn whole", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const tasks = range(20).map((id) => task(id, [roll(20), roll(20)]));
    const scene = sceneOf(tasks);
    assert.equal(scene.edges.length, tasks.flatMap((each) => each.blocked_by).length);
    assertNoOverlap(scene);
    assertRoutesAvoidCards(scene);
  }
});

test("an edge is redundant exactly when a longer path joins its ends", () => {
  for (const seed of SEEDS) {
    const tasks = SHAPES[seed % 2 ? "dense" : "connected"](30, dice(seed));
    const above = [];
    for (const { blocked_by } of tasks)
      above.push(new Set(blocked_by.flatMap((id) => [id, ...above[id]])));
    for (const { source, target, redundant } of sceneOf(tasks).edges) {
      assert.equal(
        redundant,
        tasks[target.id].blocked_by.some((id) => above[id].has(source.id)),
      );
    }
  }
});

test("hiding redundant edges never hides that one task leads to another, even round cycles", () => {
  const reachable = (start, follows) => {
    const seen = new Set([start]);
    for (const node of seen) for (const edge of node.outs.filter(follows)) seen.add(edge.target);
    return seen.size;
  };
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const scene = sceneOf(
      range(30).map((id) =>
        task(
          id,
          range(3).map(() => roll(Math.min(30, id + 2))),
        ),
      ),
    );
    assert.ok(scene.redundant > 0);
    for (const node of scene.nodes) {
      assert.equal(
        reachable(node, (edge) => !edge.redundant),
        reachable(node, () => true),
      );
    }
  }
});

test("a tree has no crossing", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const { edges } = sceneOf(range(40).map((id) => task(id, id ? [roll(id)] : [])));
    for (const a of edges) {
      for (const b of edges.filter(({ source }) => source.column === a.source.column)) {
        assert.ok((a.source.y - b.source.y) * (a.target.y - b.target.y) >= 0);
      }
    }
  }
});

test("a chain of 5,000 is one straight line", () => {
  const { nodes } = sceneOf(SHAPES.chain(5000));
  assert.deepEqual(
    nodes.map(({ column, y }) => [column, y]),
    range(5000).map((i) => [i, 0]),
  );
});

test("200 densely linked tasks hide most of their edges", () => {
  const scene = sceneOf(SHAPES.dense(200, dice(1)));
  assert.ok(scene.redundant > 0.9 * scene.edges.length);
  assertNoOverlap(scene);
  assertEdgesPointRight(scene);
});

test("unlinked tasks sit apart under a caption, with running work first", () => {
  const scene = sceneOf([task(1), task(2), task(3, [2]), task(4, [], { state: "in_progress" })]);
  const [caption] = scene.captions;
  assert.equal(caption.text, "Not linked");
  assert.ok(scene.own("3").y < caption.y && caption.y < scene.own("1").y);
  assert.ok(scene.own("4").x < scene.own("1").x);
});
