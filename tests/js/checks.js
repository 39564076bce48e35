// What must hold in every scene.

import assert from "node:assert/strict";
import {
  CARD_WIDTH,
  GAP,
  PITCH,
  covers,
  inflate,
  overlaps,
} from "../../static/js/graph/geometry.js";
import { routeOf } from "../../static/js/graph/edge-routing.js";
import { cardOf, reach } from "../../static/js/graph/scene.js";

export function assertNoOverlap(scene) {
  for (const node of scene.nodes) {
    assert.ok(
      Number.isFinite(node.x + node.y + node.width + node.height),
      `${node.id} has no place`,
    );
    for (const other of scene.nodesIn(inflate(node, 0, GAP))) {
      const clash = other !== node && other.parent === node.parent;
      assert.ok(!clash || !overlaps(inflate(node, 0, GAP), other), `${node.id} is on ${other.id}`);
    }
    if (!node.parent) continue;
    assert.ok(covers(node.parent, node), `${node.id} is outside its group`);
    assert.ok(!overlaps(cardOf(node.parent), node), `${node.id} is on its group's header`);
  }
}

export function assertEdgesPointRight(scene) {
  for (const { source, target } of scene.edges) {
    assert.ok(source.x + source.width < target.x, `${source.id} → ${target.id} points left`);
  }
}

export function assertRoutesAvoidCards(scene) {
  for (const edge of scene.edges) {
    const name = `${edge.source.id} → ${edge.target.id}`;
    const route = routeOf(scene, edge);
    for (let i = 2; i < route.length; i += 2) {
      const [x0, y0, x, y] = route.slice(i - 2, i + 2);
      assert.ok(covers(reach(edge), { x, y, width: 0, height: 0 }), `${name} leaves its bounds`);
      const first = Math.ceil((Math.min(x0, x) - CARD_WIDTH / 2) / PITCH);
      for (let at = first * PITCH + CARD_WIDTH / 2; at < Math.max(x0, x); at += PITCH) {
        assert.equal(y, y0, `${name} bends inside a column`);
        assert.equal(scene.cardAt({ x: at, y })?.id, undefined, `${name} runs under a card`);
      }
    }
  }
}

export const placesOf = (scene) =>
  Object.fromEntries(scene.nodes.map(({ id, x, y, width, height }) => [id, [x, y, width, height]]));
