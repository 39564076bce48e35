// Where several tasks all wait for the same several blockers, their edges meet in one dot. Every
// card that leads into a dot blocks every card that the dot leads to.

import { nearestOn, portOf, routeFrom, routeOf, routeTo, runsUnder } from "./edge-routing.js";
import { GUTTER, PITCH, enclose, inflate, overlaps } from "./geometry.js";
import { siblingsAbove } from "./layout/boxes.js";
import { reach } from "./scene.js";

/** @import { Point, Rect } from "./geometry.js" */
/** @import { Edge, Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{ edges: Edge[], route: number[] }} Leg The stretch between a card and the dot. */

/** A dot stands this far left of a column, halfway between the last cards and the arrowheads. */
const SETBACK = 35;
/** A line that passed nearer to a dot than this would seem to join it. */
const CLEARANCE = 9;
/** A dot tries these heights above and below its best one, to get clear of other lines. */
const SHIFTS = [0, -22, 22, -44, 44, -66, 66];
const MANY_EDGES = 32;

export class Junction {
  /** @type {Map<Node, Leg>} */
  ins = new Map();
  /** @type {Map<Node, Leg>} */
  outs = new Map();

  /** @param {Edge[]} edges */
  constructor(edges) {
    this.edges = edges;
    for (const edge of edges) {
      addToLeg(this.ins, edge.source, edge);
      addToLeg(this.outs, edge.target, edge);
    }
    const targets = [...this.outs.keys()];
    /** The dot is in the gutter before this card. */
    this.leftmost = targets.reduce((a, b) => (b.column < a.column ? b : a));
    const nearest = targets.filter(({ column }) => column === this.leftmost.column);
    this.x = this.leftmost.column * PITCH - SETBACK;
    this.y = nearest.reduce((sum, target) => sum + portOf(target), 0) / nearest.length;
    this.bounds = enclose(edges.map(reach));
  }

  /** @param {Scene} scene @param {number} y */
  place(scene, y) {
    this.y = y;
    for (const [source, leg] of this.ins) leg.route = routeTo(scene, source, this.leftmost, this);
    for (const [target, leg] of this.outs)
      leg.route = routeFrom(scene, this, this.leftmost.column, target);
  }

  get routes() {
    return [...this.ins.values(), ...this.outs.values()].map(({ route }) => route);
  }
}

export class Junctions {
  /** @type {Map<Edge, Junction>} */
  #byEdge = new Map();
  #scene;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.all = findSharedBlockers(scene.nodes).map((edges) => new Junction(edges));
    for (const junction of this.all)
      for (const edge of junction.edges) this.#byEdge.set(edge, junction);
    const placed = new Set();
    for (const junction of this.all) {
      this.#placeClear(junction, placed);
      placed.add(junction);
    }
  }

  /** Returns the junction that an edge runs through. @param {Edge} edge */
  of(edge) {
    return this.#byEdge.get(edge);
  }

  /** @param {Rect} area */
  within(area) {
    return this.all.filter(({ bounds }) => overlaps(bounds, area));
  }

  /** Returns the edges that may pass through an area, by a junction or not. @param {Rect} area */
  edgesIn(area) {
    const alone = this.#scene.edgesIn(area).filter((edge) => !this.of(edge));
    return [...alone, ...this.within(area).flatMap(({ edges }) => edges)];
  }

  /** Returns the stretches that an edge is drawn as: its two legs, or its own route. @param {Edge} edge */
  routesOf(edge) {
    const junction = this.of(edge);
    if (!junction) return [routeOf(this.#scene, edge)];
    const legs = [junction.ins.get(edge.source), junction.outs.get(edge.target)];
    return legs.map((leg) => /** @type {Leg} */ (leg).route);
  }

  /** Says whether a new card would join a junction, or be in the way of one. @param {Node} leaf */
  affectedBy(leaf) {
    const sources = new Set(leaf.ins.map(({ source }) => source));
    const targets = [...sources].flatMap(({ outs }) => outs.map(({ target }) => target));
    const others = targets.filter((target) => target !== leaf);
    if (sources.size > 1 && new Set(others).size < others.length) return true;
    const lines = leaf.ins.map((edge) => routeOf(this.#scene, edge));
    return this.within(enclose([leaf, ...leaf.ins.map(reach)])).some(
      (junction) =>
        distanceTo(lines, junction) < CLEARANCE ||
        junction.routes.some((route) => runsUnder(route, leaf)),
    );
  }

  /**
   * Takes the first height at which no other line crosses the dot and no leg crosses another dot.
   * @param {Junction} junction @param {Set<Junction>} placed
   */
  #placeClear(junction, placed) {
    const scene = this.#scene;
    const { x, y } = junction;
    const area = inflate({ x, y, width: 0, height: 0 }, CLEARANCE, Math.max(...SHIFTS));
    const near = scene.edgesIn(area).filter((edge) => !edge.redundant);
    const others = [...new Set(near.flatMap((edge) => this.of(edge) ?? []))].filter((other) =>
      placed.has(other),
    );
    const lines = [
      ...near.filter((edge) => !this.of(edge)).map((edge) => routeOf(scene, edge)),
      ...others.flatMap(({ routes }) => routes),
    ];
    let best = { y, room: -1 };
    for (const shift of SHIFTS) {
      junction.place(scene, y + shift);
      const room = others.reduce(
        (least, other) => Math.min(least, distanceTo(junction.routes, other)),
        distanceTo(lines, junction),
      );
      if (room >= CLEARANCE) return;
      if (room > best.room) best = { y: junction.y, room };
    }
    junction.place(scene, best.y);
  }
}

/** @type {WeakMap<Scene, Junctions>} */
const known = new WeakMap();

/** @param {Scene} scene */
export function junctionsOf(scene) {
  if (!known.has(scene)) known.set(scene, new Junctions(scene));
  return /** @type {Junctions} */ (known.get(scene));
}

/**
 * Forgets the routes and junctions that a card added to a scene has made wrong.
 * @param {Scene} scene @param {Node} leaf @returns {boolean} whether there were any
 */
export function rerouteAround(scene, leaf) {
  const covered = scene.edgesIn(leaf).filter(({ route }) => route && runsUnder(route, leaf));
  for (const edge of covered) edge.route = null;
  const outdated = covered.length > 0 || Boolean(known.get(scene)?.affectedBy(leaf));
  if (outdated) known.delete(scene);
  return outdated;
}

/** Measures only the routes that come near, since that is slow. @param {number[][]} routes @param {Point} point */
function distanceTo(routes, point) {
  const reaches = (/** @type {number[]} */ route, /** @type {1 | -1} */ side) =>
    route.some((x, i) => i % 2 === 0 && (x - point.x) * side > -GUTTER);
  return routes
    .filter((route) => reaches(route, 1) && reaches(route, -1))
    .reduce((least, route) => Math.min(least, nearestOn(route, point).distance), Infinity);
}

/** @param {Map<Node, Leg>} legs @param {Node} node @param {Edge} edge */
function addToLeg(legs, node, edge) {
  if (!legs.get(node)?.edges.push(edge)) legs.set(node, { edges: [edge], route: [] });
}

/**
 * Returns the edges of each junction. Each task's blockers are tried in turn, the most first, and
 * gather the other tasks that wait for all of them. Those may have further blockers of their own.
 * @param {Node[]} nodes
 */
function findSharedBlockers(nodes) {
  /** These edges are in no junction yet, by target and then source. @type {Map<Node, Map<Node, Edge>>} */
  const free = new Map();
  const sharesTwoBlockers = pairFinder(nodes.length);
  for (const node of nodes) {
    const edges = node.ins.length > 1 && sharesTwoBlockers(node) ? node.ins.filter(mayJoin) : [];
    if (edges.length > 1) free.set(node, new Map(edges.map((edge) => [edge.source, edge])));
  }
  const found = [];
  for (const [first, blockers] of [...free].sort(([, a], [, b]) => b.size - a.size)) {
    const sources = [...blockers.keys()];
    if (sources.length < 2) continue;
    // A task in another row of a wrapped plan is too far away to share the dot.
    const rowOf = (/** @type {Node} */ target) => siblingsAbove(sources[0], target)[1].row;
    const waitsForAll = (/** @type {Node} */ target) =>
      sources.every((source) => free.get(target)?.has(source)) && rowOf(target) === rowOf(first);
    const targets = [...new Set(sources[0].outs.map(({ target }) => target))].filter(waitsForAll);
    const edges = targets.flatMap((target) =>
      ofOneKind(sources.flatMap((source) => free.get(target)?.get(source) ?? [])),
    );
    if (targets.length < 2 || new Set(edges.map(({ source }) => source)).size < 2) continue;
    for (const target of targets) for (const source of sources) free.get(target)?.delete(source);
    found.push(edges);
  }
  return found;
}

/**
 * Returns a quick test that rules out most tasks of a large plan. One with a blocker that has
 * many edges passes untested, since the test would then cost more than it saves.
 * @param {number} count of nodes
 */
function pairFinder(count) {
  const metFrom = new Int32Array(count).fill(-1);
  return (/** @type {Node} */ node) => {
    for (const { source } of node.ins) {
      if (source.outs.length > MANY_EDGES) return true;
      for (const { target } of source.outs) {
        if (target !== node && metFrom[target.index] === node.index) return true;
        metFrom[target.index] = node.index;
      }
    }
    return false;
  };
}

/**
 * A leg is either solid or dashed. So where some of a task's edges are implied, those that are
 * stated keep arrows of their own.
 * @param {Edge[]} edges
 */
function ofOneKind(edges) {
  const implied = edges.filter((edge) => edge.implied);
  return implied.length ? implied : edges;
}

/** Trouble keeps its own arrow, and so does an edge between a group and a task in it. @param {Edge} edge */
function mayJoin({ source, target, redundant, cyclic }) {
  if (redundant || cyclic || source.missing || source.outs.length < 2) return false;
  const [from, to] = siblingsAbove(source, target);
  return from !== to;
}
