import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertEdgesPointRight,
  assertNoOverlap,
  assertRoutesAvoidCards,
  placesOf,
} from "./checks.js";
import { Drawing, SHAPES, dice, nested, range, task } from "./plans.js";

const SEEDS = range(12);
const ids = (nodes) => nodes.map((node) => node.id);

for (const [name, make] of Object.entries({ ...SHAPES, nested })) {
  test(`${name}: the picture stays sound through edits, and at rest between them`, () => {
    for (const seed of SEEDS) {
      const roll = dice(seed);
      const drawing = new Drawing(make(24, roll));
      for (let edit = 0; edit < 15; edit++) {
        drawing.edit(roll);
        assertNoOverlap(drawing.scene);
        assertRoutesAvoidCards(drawing.scene);
        if (name !== "nested") assertEdgesPointRight(drawing.scene);
        assert.deepEqual(ids(drawing.change([])), []);
      }
    }
  });
}

test("an edit to a forest moves under 5% of the cards", () => {
  const roll = dice(3);
  const drawing = new Drawing(SHAPES.forest(500, roll));
  for (let edit = 0; edit < 60; edit++) assert.ok(drawing.edit(roll).length < 25);
});

test("an edit to one long connected graph moves under 5% of the cards", () => {
  const roll = dice(3);
  const drawing = new Drawing(SHAPES.connected(1000, roll));
  for (let edit = 0; edit < 60; edit++) assert.ok(drawing.edit(roll).length < 50);
  assertNoOverlap(drawing.scene);
  assertRoutesAvoidCards(drawing.scene);
});

test("an edge that would push a long chain doubles back, and a short one is pushed", () => {
  const chain = (length) => [...SHAPES.chain(length), task("side", [0])];
  const [long, short] = [new Drawing(chain(100)), new Drawing(chain(10))];
  assert.deepEqual(long.change([task(1, [0, "side"])]), []);
  assert.equal(short.change([task(1, [0, "side"])]).length, 9);
  assertEdgesPointRight(short.scene);
});

test("a new task takes the nearest free slot and moves nothing", () => {
  const drawing = new Drawing([task(1), task(2, [1]), task(3, [2])]);
  assert.deepEqual(drawing.change([task(4, [1])]), []);
  const [second, fourth] = [drawing.scene.own("2"), drawing.scene.own("4")];
  assert.deepEqual([fourth.x, fourth.y - second.y], [second.x, 88]);
});

test("a new blocker of the first card goes to its left", () => {
  const drawing = new Drawing([task(1), task(2, [1])]);
  assert.deepEqual(drawing.change([task(3), task(1, [3])]), []);
  assertEdgesPointRight(drawing.scene);
});

test("an edge pushes right only what it must", () => {
  const drawing = new Drawing([task(1), task(2, [1]), task(3, [1]), task(4, [1]), task(5, [4])]);
  assert.deepEqual(ids(drawing.change([task(3, [1, 2])])), ["3"]);
});

test("a card that gains its first edge leaves the grid for its blocker's side", () => {
  const drawing = new Drawing([task(1), task(2, [1]), task(3), task(4)]);
  assert.deepEqual(ids(drawing.change([task(3, [2])])), ["3"]);
  assert.equal(drawing.scene.own("3").y, drawing.scene.own("2").y);
});

test("unfolding a group keeps its corner, and folding it again restores the picture", () => {
  for (const seed of SEEDS) {
    const drawing = new Drawing(nested(60, dice(seed), false), { finished: true, folded: true });
    const before = placesOf(drawing.scene);
    for (const { id, column, y } of drawing.scene.nodes.filter((node) => node.folded)) {
      drawing.fold(id, false);
      assertNoOverlap(drawing.scene);
      assert.deepEqual([drawing.scene.own(id).column, drawing.scene.own(id).y], [column, y]);
      drawing.fold(id, true);
      assert.deepEqual(placesOf(drawing.scene), before);
    }
  }
});

test("any run of folds and edits leaves no overlap", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const drawing = new Drawing(nested(50, roll, true));
    for (let step = 0; step < 25; step++) {
      const groups = drawing.scene.nodes.filter((node) => node.folded || node.levels);
      const group = groups[roll(groups.length)];
      if (roll(2)) drawing.fold(group.id, !group.folded);
      else drawing.edit(roll);
      assertNoOverlap(drawing.scene);
    }
  }
});
