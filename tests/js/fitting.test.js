// Wrapping, grouping and folding to fit a window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoOverlap, assertRoutesAvoidCards, placesOf } from "./checks.js";
import { Drawing, SHAPES, dice, nested, range, task } from "./plans.js";

const ROOM = { width: 1120, height: 690 };
const fitted = (tasks) => new Drawing(tasks, { finished: true, folded: undefined }, ROOM);
const ids = (nodes) => nodes.map((node) => node.id);
const phased = (tasks, length) =>
  tasks.map((each, i) => ({ ...each, phase: `P${Math.floor(i / length)}` }));

const WRAPPED = {
  ...SHAPES,
  nested,
  phases: (size, roll) => phased(SHAPES.connected(size, roll), 7),
};

for (const [name, make] of Object.entries(WRAPPED)) {
  test(`${name}: a wrapped picture stays sound through edits, and at rest between them`, () => {
    for (const seed of range(6)) {
      const roll = dice(seed);
      const drawing = fitted(make(40, roll));
      for (let edit = 0; edit < 10; edit++) {
        assertNoOverlap(drawing.scene);
        assertRoutesAvoidCards(drawing.scene);
        assert.deepEqual(ids(drawing.change([])), []);
        drawing.edit(roll);
      }
    }
  });
}

test("a long chain reads like lines of text, and a short one stays on one line", () => {
  const { nodes, bounds } = fitted(SHAPES.chain(20)).scene;
  assert.ok(bounds.width <= ROOM.width && bounds.height <= ROOM.height);
  assert.deepEqual(
    nodes.map(({ row, column }) => 4 * row + column),
    range(20),
  );
  assert.ok(fitted(SHAPES.chain(5)).scene.nodes.every((node) => node.y === 0));
});

test("a step added to a full row starts the next, and moves nothing", () => {
  const drawing = fitted(SHAPES.chain(12));
  assert.deepEqual(drawing.change([task(12, [11])]), []);
  const [last, added] = [drawing.scene.own("11"), drawing.scene.own("12")];
  assert.ok(added.column === 0 && added.y > last.y + last.height);
});

test("an edit to a wrapped chain moves no card of another row", () => {
  const drawing = fitted(SHAPES.chain(20));
  const moved = drawing.change([task("new", [5]), task(6, ["new"])]);
  assert.deepEqual(ids(moved), ["6", "7"]);
});

test("opening a phase and folding it again restores a wrapped picture", () => {
  const drawing = fitted(phased(SHAPES.chain(90), 9));
  const before = placesOf(drawing.scene);
  const folded = drawing.scene.nodes.filter((node) => node.folded);
  assert.ok(folded.length > 3);
  for (const { id } of folded) {
    drawing.fold(id, false);
    assertNoOverlap(drawing.scene);
    drawing.fold(id, true);
    assert.deepEqual(placesOf(drawing.scene), before);
  }
});

test("the group with running work opens before the others", () => {
  const tasks = phased(SHAPES.chain(90), 15);
  tasks[80].state = "in_progress";
  const { scene } = fitted(tasks);
  assert.ok(scene.own("80"));
  assert.ok(scene.nodes.some((node) => node.folded));
});

test("one phase that holds everything is no group", () => {
  assert.equal(fitted(phased(SHAPES.chain(6), 6)).scene.hasGroups, false);
});

test("a gathered task leaves when it gains an edge or another priority, and a new one stays out", () => {
  const drawing = fitted(range(16).map((id) => task(id, [], { priority: id % 2 })));
  const groupOf = (id) => drawing.scene.own(id).parent?.id;
  assert.deepEqual(["0", "1", "2"].map(groupOf), ["priority:0", "priority:1", "priority:0"]);
  drawing.change([
    task(0, [], { priority: 3 }),
    task(1, [3], { priority: 1 }),
    task(16, [], { priority: 0 }),
  ]);
  assert.deepEqual(["0", "1", "3", "16"].map(groupOf), Array(4).fill(undefined));
  assert.equal(groupOf("2"), "priority:0");
});
