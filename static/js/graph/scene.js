// A scene is the visible graph with its places. It says what is where, and what is near a point.

import {
  CARD_HEIGHT,
  DETOUR,
  GUTTER,
  HEADER_HEIGHT,
  PITCH,
  covers,
  enclose,
  inflate,
  overhang,
} from "./geometry.js";
import { placeLeaf } from "./layout/incremental.js";
import { PLACE_FIELDS } from "./layout/index.js";
import { markRedundantInto } from "./layout/redundant-edges.js";
import { SpatialIndex } from "./spatial-index.js";

/** @import { Task } from "../types.js" */
/** @import { Point, Rect } from "./geometry.js" */
/** @import { Layout, Previous } from "./layout/index.js" */
/** @import { Edge, Node, VisibleGraph } from "./visible-graph.js" */
/** @typedef {Point & { text: string, band?: boolean }} Caption */

export const CAPTION_HEIGHT = 32;

export class Scene {
  #visibleGraph;
  #edges;
  #nodes;
  #layout;

  /**
   * @param {VisibleGraph} visibleGraph
   * @param {Layout} layout
   * @param {{ before?: Scene, headings?: string[] }} [extras] `before` lends its lanes
   */
  constructor(visibleGraph, layout, { before, headings } = {}) {
    const { nodes, edges, nodeOf } = (this.#visibleGraph = visibleGraph);
    this.nodes = nodes;
    this.edges = edges;
    this.nodeOf = nodeOf;
    this.#layout = layout;
    for (const node of nodes) place(node, layout, before?.own(node.id));
    edges.forEach((edge, i) => (edge.redundant = layout.redundant[i] === 1));
    this.redundant = layout.redundant.reduce((sum, flag) => sum + flag, 0);
    this.hasGroups = nodes.some((node) => node.levels || node.folded);
    this.#nodes = new SpatialIndex(nodes, (node) => node);
    this.#edges = new SpatialIndex(edges, reach);
    /** @type {Caption[]} */
    this.captions = headings ? headings.map(columnHeading) : this.#gridCaption();
    this.bounds = enclose([enclose(nodes), ...this.captions.map(cornerOf)]);
  }

  /**
   * Adds a card that nothing waits for to the top level, where a new layout would put it.
   * @param {Task} task
   * @returns {Node | undefined} nothing if a blocker would have to leave the unlinked cards
   */
  addLeaf(task) {
    if (task.blocked_by.some((id) => this.nodeOf.get(id)?.outermost.loose)) return undefined;
    const siblings = this.nodes.filter((other) => !other.parent);
    const node = this.#visibleGraph.addLeaf(task);
    markRedundantInto(node);
    const drawn = node.ins.filter((edge) => !edge.redundant);
    const blockers = [...new Set(drawn.map(({ source }) => source.outermost))];
    const card = placeLeaf(blockers, siblings, this.#layout);
    const room = { roomSpan: card.span, roomHeight: card.height };
    Object.assign(node, card, room, { inset: 0, loose: Number(!blockers.length) });
    placeAcross(node);
    this.redundant += node.ins.length - drawn.length;
    this.captions = this.#gridCaption();
    const added = enclose([node, ...this.captions.map(cornerOf)]);
    if (!covers(this.bounds, added)) this.bounds = enclose([this.bounds, added]);
    return node;
  }

  /** Returns a task's own node, not that of a folded group around it. @param {string} id */
  own(id) {
    const node = this.nodeOf.get(id);
    return node?.id === id ? node : undefined;
  }

  /** Groups come before what is in them. @param {Rect} area */
  nodesIn(area) {
    return this.#nodes.within(area);
  }

  /** Returns the edges that may pass through an area. @param {Rect} area */
  edgesIn(area) {
    return this.#edges.within(area);
  }

  /** Returns the card or group header at a point. @param {Point} point @param {number} [margin] */
  cardAt({ x, y }, margin = 0) {
    return this.nodesIn(inflate({ x, y, width: 0, height: 0 }, margin)).findLast(
      (node) => y <= node.y + cardOf(node).height + margin,
    );
  }

  /** @param {Point} point @param {(node: Node) => boolean} accept */
  nearest(point, accept) {
    return this.#nodes.nearest(point, accept);
  }

  /**
   * Returns this scene's places, for laying out the next one.
   * @param {Node[]} nodes of the next scene @param {Node} [toggled]
   * @returns {Previous}
   */
  placesFor(nodes, toggled) {
    /** @type {number[]} */
    const olds = [];
    for (const { id, parent } of nodes) {
      const old = this.own(id);
      const inSameGroup = parent ? old?.parent?.index === olds[parent.index] : !old?.parent;
      olds.push(old && inSameGroup ? old.index : -1);
    }
    const fields = PLACE_FIELDS.map((name) => {
      const kept = new Float64Array(olds.length);
      for (let i = 0; i < olds.length; i++) kept[i] = olds[i] < 0 ? NaN : this.nodes[olds[i]][name];
      return [name, kept];
    });
    const { gridTop, columns } = this.#layout;
    const path = [];
    for (let node = toggled; node; node = node.parent ?? undefined) path.push(node.index);
    return { ...Object.fromEntries(fields), gridTop, columns, toggled: path };
  }

  #gridCaption() {
    const { gridTop } = this.#layout;
    const grid = this.nodes.filter(
      (node) => (node.loose || node.group) && !node.parent && node.y >= gridTop,
    );
    if (!grid.length || gridTop === 0) return [];
    const { x, y } = enclose(grid);
    const strip = { x, y: y - CAPTION_HEIGHT, width: PITCH - GUTTER, height: CAPTION_HEIGHT - 1 };
    return this.nodesIn(strip).length ? [] : [{ x, y: strip.y, text: "Not linked" }];
  }
}

/** @param {Node} node @param {Layout} layout @param {Node} [old] */
function place(node, layout, old) {
  const { index } = node;
  node.column = layout.column[index];
  node.span = layout.span[index];
  node.y = layout.y[index];
  node.height = layout.height[index];
  node.roomSpan = layout.roomSpan[index];
  node.roomHeight = layout.roomHeight[index];
  node.loose = layout.loose[index];
  node.row = layout.row[index];
  node.inset = layout.inset[index];
  node.lane = layout.lanes.get(index) ?? (old?.span === node.span ? old.lane : undefined);
  placeAcross(node);
}

/** Turns a node's columns into pixels. @param {Node} node */
function placeAcross(node) {
  const margin = overhang(node.levels);
  node.x = node.column * PITCH - margin;
  node.width = node.span * PITCH - GUTTER + 2 * margin;
}

/** @param {Caption} caption */
const cornerOf = ({ x, y }) => ({ x, y, width: 1, height: 1 });

/** @param {string} text @param {number} column @returns {Caption} */
const columnHeading = (text, column) => ({
  x: column * PITCH,
  y: -CAPTION_HEIGHT,
  text,
  band: true,
});

/** Returns the part of a node that is a card: all of it, or a group's header. @param {Node} node */
export const cardOf = (node) =>
  node.levels ? { x: node.x, y: node.y, width: node.width, height: HEADER_HEIGHT } : node;

/**
 * Returns a rectangle that holds an edge's route, without working the route out.
 * @param {Edge} edge @returns {Rect}
 */
export function reach({ source, target }) {
  let top = Math.min(source.y, target.y);
  let bottom = Math.max(source.y, target.y);
  /** @type {Node | null} */
  let node = source;
  for (; node; node = node.parent) {
    const columns = Math.min(node.lane?.length ?? 0, target.column - node.column - node.span);
    for (let i = 0; i < columns; i++) {
      const y = node.y + (node.lane?.[i] || 0);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  }
  const x = Math.min(source.x, target.x) - GUTTER;
  const right = Math.max(source.x + source.width, target.x + target.width) + GUTTER;
  return inflate({ x, y: top, width: right - x, height: bottom - top + CARD_HEIGHT }, 0, DETOUR);
}
