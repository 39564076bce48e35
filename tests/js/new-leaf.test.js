// A new task that nothing waits for joins the scene without a layout, and as a layout would have it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { routeOf, runsUnder } from "../../static/js/graph/edge-routing.js";
import { junctionsOf, rerouteAround } from "../../static/js/graph/junctions.js";
import { LayoutQueue } from "../../static/js/graph/layout-queue.js";
import { TaskIndex } from "../../static/js/graph/task-index.js";
import { Visibility } from "../../static/js/graph/visibility.js";
import { assertNoOverlap, assertRoutesAvoidCards, placesOf } from "./checks.js";
import { SHAPES, dice, nested, range, task, update } from "./plans.js";

/** The controller's part in an edit. With `inPlace` false, every edit takes a layout. */
class Page {
  taskIndex = new TaskIndex();
  visibility = new Visibility(this.taskIndex);
  layouts = 0;

  constructor(inPlace, options = {}) {
    this.inPlace = inPlace;
    this.visibility.options = { finished: true, ...options };
    this.queue = new LayoutQueue(this.visibility, {
      onScene: () => this.layouts++,
      onError: assert.ifError,
    });
  }

  get scene() {
    return this.queue.scene;
  }

  async change(...tasks) {
    update(this.taskIndex, tasks);
    const leaf = this.taskIndex.newLeaf;
    const node = this.inPlace && leaf && this.queue.addLeaf(leaf);
    if (node) rerouteAround(this.scene, node);
    else this.queue.request();
    await new Promise(setImmediate);
    junctionsOf(this.scene);
    for (const edge of this.scene.edges) routeOf(this.scene, edge);
  }
}

const nameOf = ({ source, target }) => `${source.id} → ${target.id}`;

const pictureOf = (scene) => ({
  places: placesOf(scene),
  edges: scene.edges.map((edge) => [nameOf(edge), edge.redundant, edge.direct]).sort(),
  junctions: junctionsOf(scene)
    .all.map(({ edges }) => edges.map(nameOf).sort())
    .sort(),
  redundant: scene.redundant,
  captions: scene.captions,
});

const PLANS = {
  forest: (roll) => SHAPES.forest(200, roll),
  layers: (roll) => SHAPES.layers(400, roll),
  connected: (roll) => SHAPES.connected(200, roll),
  chain: () => SHAPES.chain(200),
  diamonds: () => SHAPES.diamonds(200),
  nested: (roll) => nested(300, roll, false),
};

for (const [name, plan] of Object.entries(PLANS)) {
  test(`new leaves of a ${name} plan go where a layout puts them`, async () => {
    const roll = dice(3);
    const tasks = plan(roll);
    const [quick, slow] = [new Page(true, { folded: false }), new Page(false, { folded: false })];
    for (const page of [quick, slow]) await page.change(...tasks);
    for (const id of range(70).map((i) => tasks.length + i)) {
      const first = roll(id - 5);
      const blockers = range(roll(4)).map(() => first + roll(6));
      for (const page of [quick, slow]) await page.change(task(id, blockers));
      assert.deepEqual(pictureOf(quick.scene), pictureOf(slow.scene));
      const leaf = quick.scene.own(String(id));
      const legs = junctionsOf(quick.scene).all.flatMap(({ routes }) => routes);
      assert.ok(!legs.some((route) => runsUnder(route, leaf)));
    }
    assertNoOverlap(quick.scene);
    assertRoutesAvoidCards(quick.scene);
    assert.ok(quick.layouts < slow.layouts / 2, `${quick.layouts} layouts`);
  });
}

const CHAIN = SHAPES.chain(4);
const UNLINKED = range(30).map((id) => task(id, [], { priority: id % 2 }));
const inPhase = (tasks, phase) => tasks.map((each) => ({ ...each, phase }));
const NEEDING_A_LAYOUT = {
  "is the missing blocker of another": [[...CHAIN, task(8, [9])], task(9, [0])],
  "is the missing parent of another": [[...CHAIN, task(8, [], { parent: 9 })], task(9, [0])],
  "has a parent": [CHAIN, task(9, [], { parent: 1 })],
  "waits for itself": [CHAIN, task(9, [9])],
  "waits for a missing task": [CHAIN, task(9, [77])],
  "waits for an unlinked card": [[...CHAIN, task(8)], task(9, [8])],
  "waits for a gathered task": [UNLINKED, task(99, [1])],
  "begins a phase": [CHAIN, task(9, [0], { phase: "Two" })],
  "is the first outside a phase": [inPhase(CHAIN, "One"), task(9, [0])],
  "joins a phase": [[...inPhase(CHAIN, "One"), task(8)], task(9, [0], { phase: "One" })],
};

for (const [name, [tasks, added]] of Object.entries(NEEDING_A_LAYOUT)) {
  test(`a new task that ${name} takes a layout`, async () => {
    const page = new Page(true, { folded: false });
    await page.change(...tasks);
    await page.change(added);
    assert.equal(page.layouts, 2);
  });
}

test("a new leaf is downstream of its blockers, and can be found by its place", async () => {
  const page = new Page(true);
  await page.change(...CHAIN);
  page.taskIndex.downstream(["0"]);
  await page.change(task(9, [1]));
  const leaf = page.scene.own("9");
  assert.equal(page.layouts, 1);
  assert.ok(page.taskIndex.downstream(["0"]).has("9"));
  assert.deepEqual([...page.taskIndex.upstream(["9"])], ["9", "1", "0"]);
  assert.equal(page.scene.cardAt(leaf), leaf);
  assert.equal(
    page.scene.nearest(leaf, () => true),
    leaf,
  );
});
