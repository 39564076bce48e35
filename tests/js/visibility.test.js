import assert from "node:assert/strict";
import { test } from "node:test";
import { LayoutQueue } from "../../static/js/graph/layout-queue.js";
import { Highlighting } from "../../static/js/graph/highlighting.js";
import { Visibility } from "../../static/js/graph/visibility.js";
import { TaskIndex } from "../../static/js/graph/task-index.js";
import { assertNoOverlap } from "./checks.js";
import { Drawing, SHAPES, range, task, update } from "./plans.js";

const done = { state: "completed" };
const ids = ({ nodes }) => nodes.map((node) => node.id);

function visibilityOf(tasks, options = {}) {
  const taskIndex = new TaskIndex();
  update(taskIndex, tasks);
  return Object.assign(new Visibility(taskIndex), { options, taskIndex });
}

const arrange = (layoutQueue, request) =>
  new Promise((resolve, reject) => {
    Object.assign(layoutQueue.listener, {
      onScene: (scene, fresh) => resolve({ scene, fresh }),
      onError: reject,
    });
    layoutQueue.request(request);
  });

function queueFor(visibility) {
  const listener = {};
  return Object.assign(new LayoutQueue(visibility, listener), { listener });
}

test("a large plan opens on unfinished work, and a small or finished one on everything", () => {
  const finished = (count) => range(count).map((id) => task(id, [], done));
  assert.deepEqual(ids(visibilityOf([...finished(80), task(80)]).visibleGraph()), ["80"]);
  assert.equal(
    visibilityOf([...finished(80), task(80)], { finished: true }).visibleGraph().nodes.length,
    81,
  );
  assert.equal(visibilityOf([...finished(10), task(80)]).visibleGraph().nodes.length, 11);
  assert.equal(visibilityOf(finished(80)).visibleGraph().nodes.length, 80);
});

test("a task that finishes stays until the next fresh layout", () => {
  const drawing = new Drawing([task(1), task(2, [1])], { finished: false });
  drawing.change([task(1, [], done), task(3)]);
  assert.deepEqual(ids(drawing.scene), ["1", "2", "3"]);
  assert.deepEqual(ids(drawing.visibility.visibleGraph()), ["2", "3"]);
});

test("a filter shows its matches, finished or not, inside their groups", () => {
  const visibility = visibilityOf([task(1), task(2, [], { parent: 1, ...done }), task(3)], {
    finished: false,
  });
  visibility.filter = ({ id }) => id === "2";
  assert.deepEqual(ids(visibility.visibleGraph()), ["1", "2"]);
});

test("a focus shows so many steps each way", () => {
  const visibility = visibilityOf(SHAPES.chain(9), { focus: "4" });
  assert.deepEqual(ids(visibility.visibleGraph()), ["2", "3", "4", "5", "6"]);
  visibility.options.steps = 1;
  assert.deepEqual(ids(visibility.visibleGraph()), ["3", "4", "5"]);
});

test("a crowded plan opens folded, and the edges between two groups become one", () => {
  const children = range(500).map((i) => task(i + 2, i % 2 ? [i + 1] : [], { parent: i % 2 }));
  const { nodes, edges } = visibilityOf([task(0), task(1), ...children]).visibleGraph();
  assert.deepEqual(
    nodes.map((node) => node.folded),
    [true, true],
  );
  assert.deepEqual(
    edges.map((edge) => [edge.source.id, edge.target.id, edge.direct]),
    [["0", "1", false]],
  );
});

test("a missing blocker is one placeholder, unless it was completed before it went", () => {
  const { nodes } = visibilityOf([
    task(1, [8, 9], { waiting_on: ["9"] }),
    task(2, [9]),
  ]).visibleGraph();
  const placeholders = nodes.filter((node) => !node.task);
  assert.deepEqual(
    placeholders.map((node) => [node.id, node.outs.length]),
    [["9", 2]],
  );
});

test("only the edges of a reported cycle are drawn as one", () => {
  const visibility = visibilityOf([task(1, [2]), task(2, [1]), task(3, [2])]);
  assert.equal(visibility.setProblems([{ kind: "cycle", related: ["1", "2", "1"] }]), true);
  assert.deepEqual(
    visibility.visibleGraph().edges.map((edge) => edge.cyclic),
    [true, true, false],
  );
  assert.equal(
    visibility.setProblems([{ kind: "cycle", related: ["1", "2", "1"] }, { kind: "damaged" }]),
    false,
  );
});

test("a selection lights paths through it, and not an edge that goes round it", () => {
  const { taskIndex, visibility, scene } = new Drawing([
    task(1),
    task(2, [1]),
    task(3, [2]),
    task(4, [1]),
  ]);
  const highlighting = Object.assign(new Highlighting(taskIndex, visibility), { selection: ["2"] });
  highlighting.refresh(scene);
  assert.deepEqual(
    scene.nodes.map((node) => highlighting.contentOf(node).tone),
    ["lit", "lit", "lit", "dim"],
  );
  assert.deepEqual(
    scene.edges.map((edge) => highlighting.edgeTone(edge)),
    ["blocker", "lit", "dim"],
  );
});

test("waves put each task in its wave's column, and the unplannable last", async () => {
  const visibility = visibilityOf([
    task(1),
    task(2, [1]),
    task(3),
    task(4, [2, 3]),
    task(5),
    task(6, [], done),
  ]);
  visibility.options = { waves: true };
  visibility.schedule = { waves: [["1", "3"], ["2"], ["4"]], critical_path: [] };
  const { scene } = await arrange(queueFor(visibility), { fresh: true });
  assert.deepEqual(
    scene.nodes.map((node) => node.column),
    [0, 1, 0, 2, 3],
  );
  assert.equal(scene.captions.length, 4);
  assertNoOverlap(scene);
});

test("a plan written edge by edge is laid out afresh now and then, not every time", async () => {
  const visibility = visibilityOf(range(40).map((id) => task(id)));
  const layoutQueue = queueFor(visibility);
  await arrange(layoutQueue);
  let layouts = 0;
  for (let id = 1; id < 40; id++) {
    update(visibility.taskIndex, [task(id, [id - 1])]);
    layouts += (await arrange(layoutQueue)).fresh;
  }
  assert.equal(layouts, 1);
});
