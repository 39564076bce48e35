// A scene is the visible graph with its places. It says what is where, and what is near a point.

import { Flatbush } from "../../vendor/vendor.js";
import {
  CARD_HEIGHT,
  DETOUR,
  GUTTER,
  HEADER_HEIGHT,
  PITCH,
  enclose,
  inflate,
  overhang,
} from "./geometry.js";
import { PLACE_FIELDS } from "./layout/index.js";

/** @import { Point, Rect } from "./geometry.js" */
/** @import { Layout, Previous } from "./layout/index.js" */
/** @import { Edge, Node, VisibleGraph } from "./visible-graph.js" */
/** @typedef {Point & { text: string, band?: boolean }} Caption */

export const CAPTION_HEIGHT = 32;

export class Scene {
  /** @type {Index<Edge> | null} */
  #edges = null;
  #nodes;
  #layout;

  /**
   * @param {VisibleGraph} visibleGraph
   * @param {Layout} layout
   * @param {{ before?: Scene, headings?: string[] }} [extras] `before` lends its lanes
   */
  constructor({ nodes, edges, nodeOf }, layout, { before, headings } = {}) {
    this.nodes = nodes;
    this.edges = edges;
    this.nodeOf = nodeOf;
    this.#layout = layout;
    for (const node of nodes) place(node, layout, before?.own(node.id));
    edges.forEach((edge, i) => (edge.redundant = layout.redundant[i] === 1));
    this.redundant = layout.redundant.reduce((sum, flag) => sum + flag, 0);
    this.hasGroups = nodes.some((node) => node.levels || node.folded);
    this.#nodes = new Index(nodes, (node) => node);
    /** @type {Caption[]} */
    this.captions = headings ? headings.map(columnHeading) : this.#gridCaption();
    const labels = this.captions.map(({ x, y }) => ({ x, y, width: 1, height: 1 }));
    this.bounds = enclose([enclose(nodes), ...labels]);
  }

  /** Returns a task's own node, not that of a folded group around it. @param {string} id */
  own(id) {
    const node = this.nodeOf.get(id);
    return node?.id === id ? node : undefined;
  }

  /**
   * Says whether a group was first placed open, so that nothing closes in when it folds.
   * @param {Node} node
   */
  keepsRoomFor(node) {
    return this.#layout.roomHeight[node.index] > CARD_HEIGHT;
  }

  /** Groups come before what is in them. @param {Rect} area */
  nodesIn(area) {
    return this.#nodes.within(area);
  }

  /** Returns the edges that may pass through an area. @param {Rect} area */
  edgesIn(area) {
    return (this.#edges ??= new Index(this.edges, reach)).within(area);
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
      const values = this.#layout[name];
      const kept = new Float64Array(olds.length);
      for (let i = 0; i < olds.length; i++) kept[i] = olds[i] < 0 ? NaN : values[olds[i]];
      return [name, kept];
    });
    const { gridTop, columns } = this.#layout;
    const path = [];
    for (let node = toggled; node; node = node.parent ?? undefined) path.push(node.index);
    return { ...Object.fromEntries(fields), gridTop, columns, toggled: path };
  }

  #gridCaption() {
    const { loose, gridTop } = this.#layout;
    const grid = this.nodes.filter(
      (node) => (loose[node.index] || node.group) && !node.parent && node.y >= gridTop,
    );
    if (!grid.length || gridTop === 0) return [];
    const { x, y } = enclose(grid);
    const strip = { x, y: y - CAPTION_HEIGHT, width: PITCH - GUTTER, height: CAPTION_HEIGHT - 1 };
    return this.nodesIn(strip).length ? [] : [{ x, y: strip.y, text: "Not linked" }];
  }
}

/** @param {Node} node @param {Layout} layout @param {Node} [old] */
function place(node, { column, y, span, height, row, inset, lanes }, old) {
  const margin = overhang(node.levels);
  node.column = column[node.index];
  node.span = span[node.index];
  node.x = node.column * PITCH - margin;
  node.y = y[node.index];
  node.width = node.span * PITCH - GUTTER + 2 * margin;
  node.height = height[node.index];
  node.row = row[node.index];
  node.inset = inset[node.index];
  node.lane = lanes.get(node.index) ?? (old?.span === node.span ? old.lane : undefined);
}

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

/** @template T */
class Index {
  #items;
  #tree;

  /** @param {T[]} items @param {(item: T) => Rect} rectOf */
  constructor(items, rectOf) {
    this.#items = items;
    this.#tree = items.length ? new Flatbush(items.length) : null;
    for (const item of items) {
      const { x, y, width, height } = rectOf(item);
      this.#tree?.add(x, y, x + width, y + height);
    }
    this.#tree?.finish();
  }

  /** Returns the items in their original order. @param {Rect} area */
  within({ x, y, width, height }) {
    const found = this.#tree?.search(x, y, x + width, y + height) ?? [];
    return found.sort((a, b) => a - b).map((i) => this.#items[i]);
  }

  /** @param {Point} point @param {(item: T) => boolean} accept @returns {T | undefined} */
  nearest({ x, y }, accept) {
    const [found] = this.#tree?.neighbors(x, y, 1, Infinity, (i) => accept(this.#items[i])) ?? [];
    return this.#items[found];
  }
}
