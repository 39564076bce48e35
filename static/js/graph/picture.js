// Draws part of a scene with a pen, in as much detail as can be seen at a zoom.

import { EDGE_TONES, describeProgress } from "./emphasis.js";
import { CARD_WIDTH, HEADER_HEIGHT, inflate, overlaps } from "./geometry.js";
import { append } from "./plan.js";
import { portOf, routeOf } from "./routes.js";
import { CAPTION_HEIGHT } from "./scene.js";

/** @import { Look } from "../states.js" */
/** @import { EdgeTone, Emphasis, Face } from "./emphasis.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Pen, Stroke } from "./pen.js" */
/** @import { Progress } from "./plan.js" */
/** @import { Edge, Node } from "./projection.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */

/** The zooms below which each thing is left out. */
export const SHOWS = { details: 0.6, icons: 0.38, subjects: 0.24, curves: 0.1, edges: 0.02 };
/** The same sizes as in graph-cards.css. */
const SUBJECT = { size: 13, farSize: 18, padding: 10 };
const RADIUS = 8;
const LABEL = { size: 11, height: 18, narrowest: 44 };

export class Picture {
  /** @param {Scene} scene @param {Emphasis} emphasis @param {Theme} theme @param {number} zoom */
  constructor(scene, emphasis, theme, zoom) {
    this.scene = scene;
    this.emphasis = emphasis;
    this.theme = theme;
    this.zoom = zoom;
  }

  /** Everything but cards. @param {Pen} pen @param {Rect} area */
  drawGround(pen, area) {
    this.#drawCaptions(pen, area);
    const outline = {
      stroke: this.zoom < SHOWS.subjects ? this.theme.lineStrong : this.theme.line,
      width: Math.max(1, 0.75 / this.zoom),
    };
    if (this.scene.hasGroups) {
      for (const node of this.scene.nodesIn(inflate(area, outline.width))) {
        if (node.levels) pen.box(node, RADIUS + 4, this.theme.group, outline);
      }
    }
    if (this.zoom >= SHOWS.edges) this.#drawEdges(pen, area);
  }

  /** @param {Pen} pen @param {Rect} area */
  drawCards(pen, area) {
    const nodes = this.scene.nodesIn(inflate(area, 4 / this.zoom));
    if (this.zoom < SHOWS.subjects) return this.#drawBlocks(pen, nodes);
    for (const node of nodes) {
      const face = this.emphasis.face(node);
      if (!node.levels) this.#drawCard(pen, node, face);
      else if (this.zoom >= SHOWS.details) this.#drawHeader(pen, node, face);
    }
  }

  /**
   * Where the names of groups go when their headers are too small to read. Outer groups win.
   * @param {Rect} area
   */
  placeLabels(area) {
    /** @type {(Rect & { node: Node })[]} */
    const labels = [];
    if (this.zoom >= SHOWS.details || !this.scene.hasGroups) return labels;
    const height = Math.max(HEADER_HEIGHT, LABEL.height / this.zoom);
    const roomy = (/** @type {Node} */ node) =>
      node.levels &&
      node.width * this.zoom >= LABEL.narrowest &&
      (node.parent ? 2 * HEADER_HEIGHT : node.height) >= height;
    for (const node of this.scene.nodesIn(area).filter(roomy)) {
      // A label grows upwards, so that it covers none of the group's own cards.
      const y = node.y + HEADER_HEIGHT - height;
      const label = { node, x: node.x, y, width: node.width, height };
      const covered = labels.findLast(
        (other) => other.node.depth < node.depth && overlaps(other, label),
      );
      if (!covered) labels.push(label);
    }
    return labels;
  }

  /** @param {Pen} pen @param {Rect & { node: Node }} label */
  drawLabel(pen, { node, x, y, width, height }) {
    const { theme } = this;
    const { subject, progress } = this.emphasis.face(node);
    const size = LABEL.size / this.zoom;
    const count = progress && width > 12 * size ? describeProgress(progress).count : "";
    const tail = count ? theme.type.width(count, size) + size / 2 : 0;
    const [line = ""] = theme.type.lines(subject, size, width - size - tail);
    const used = theme.type.width(line, size) + size + tail;
    if (height > HEADER_HEIGHT)
      pen.box({ x, y, width: used, height }, size / 3, `${theme.surface}e6`);
    pen.text(line, x + size / 2, y + height / 2, { size, colour: theme.text });
    pen.text(count, x + used - size / 2, y + height / 2, { size, colour: theme.faint, end: true });
  }

  /** @param {Pen} pen @param {Rect} area */
  #drawCaptions(pen, area) {
    const { bounds, captions } = this.scene;
    const size = Math.min(CAPTION_HEIGHT * 0.75, Math.max(12, 11 / this.zoom));
    for (const { x, y, text, band } of captions) {
      const column = inflate({ x, y, width: CARD_WIDTH, height: bounds.height }, 12, 6);
      if (!overlaps(column, area)) continue;
      if (band) pen.box({ ...column, height: column.height + 6 }, RADIUS + 4, this.theme.group);
      pen.text(text, x + 2, y + size / 2 + 4, { size, colour: this.theme.faint });
    }
  }

  /** @param {Pen} pen @param {Rect} area */
  #drawEdges(pen, area) {
    /** @type {Map<EdgeTone, number[][]>} */
    const routes = new Map();
    for (const edge of this.scene.edgesIn(area)) {
      const tone = (edge.tone = this.emphasis.edgeTone(edge));
      if (tone) append(routes, tone, this.#route(edge));
    }
    if (this.emphasis.refused) routes.set("refused", [routeOf(this.scene, this.emphasis.refused)]);
    for (const tone of EDGE_TONES) {
      const found = routes.get(tone);
      if (found) pen.routes(found, this.#stroke(tone), this.zoom >= SHOWS.subjects);
    }
  }

  /** @param {Edge} edge */
  #route(edge) {
    if (this.zoom >= SHOWS.curves) return routeOf(this.scene, edge);
    const { source, target } = edge;
    return [source.x + source.width, portOf(source), target.x, portOf(target)];
  }

  /** @param {EdgeTone} tone @returns {Stroke} */
  #stroke(tone) {
    const { edge, doneEdge, dimEdge, soft, accent, trouble } = this.theme;
    /** @type {Record<EdgeTone, [string, number, number[]?]>} */
    const strokes = {
      dim: [dimEdge, 1],
      done: [doneEdge, 1],
      implied: [edge, 1, [2, 4]],
      plain: [edge, 1.25],
      missing: [trouble, 1.25, [5, 4]],
      lit: [soft, 1.5],
      critical: [accent, 2.5],
      cycle: [trouble, 2],
      refused: [trouble, 2, [6, 5]],
      selected: [accent, 3],
    };
    const [stroke, width, dash] = strokes[tone];
    const far = this.zoom < SHOWS.curves;
    const grow = Math.max(1, (far && width < 1.5 ? 0.35 : 0.7) / this.zoom);
    return {
      stroke,
      width: width * grow,
      dash: far ? undefined : dash?.map((step) => step * grow),
    };
  }

  /** @param {Pen} pen @param {Node[]} nodes */
  #drawBlocks(pen, nodes) {
    /** @type {Map<string, Node[]>} */
    const byColour = new Map();
    for (const node of nodes) {
      if (node.levels) continue;
      const dim = this.emphasis.isDim(node);
      append(byColour, dim ? this.theme.line : this.theme.block[this.emphasis.glance(node)], node);
    }
    for (const [colour, blocks] of byColour) pen.blocks(blocks, colour, 1 / this.zoom);
    const ring = { stroke: this.theme.accent, width: 2 / this.zoom };
    for (const id of this.emphasis.selection) {
      const node = this.scene.nodeOf.get(id);
      if (node) pen.box(inflate(node, ring.width), RADIUS, null, ring);
    }
  }

  /** @param {Pen} pen @param {Node} node @param {Face} face */
  #drawCard(pen, node, face) {
    const { theme } = this;
    const faded = face.tone === "dim" || face.finished;
    const look = this.emphasis.glance(node);
    const fill = faded ? theme.canvas : theme.wash[look];
    pen.box(node, RADIUS, fill, this.#outline(face, look));
    const near = this.zoom >= SHOWS.details;
    const size = near ? SUBJECT.size : Math.max(SUBJECT.farSize, Math.round(8.5 / this.zoom));
    const count = near || (size < 27 && !face.progress) || size < 23 ? 2 : 1;
    const lines = theme.type.lines(face.subject, size, CARD_WIDTH - 2 * SUBJECT.padding, count);
    const middle = node.y + node.height / 2 - (face.progress ? 3 : 0);
    const top = near ? node.y + 37 : middle - (lines.length - 1) * size * 0.6;
    const lettering = { size, colour: faded ? theme.faint : theme.text };
    const x = node.x + SUBJECT.padding;
    lines.forEach((line, i) => pen.text(line, x, top + i * size * 1.25, lettering));
    if (near) this.#drawStatus(pen, node, face);
    if (face.progress) this.#drawProgress(pen, node, face.progress, near ? 3 : 2 / this.zoom);
  }

  /** @param {Face} face @param {Look} look @returns {Stroke} */
  #outline({ selected, tone, state }, look) {
    const { accent, trouble, line, border } = this.theme;
    const width = Math.max(1, 0.9 / this.zoom);
    if (selected) return { stroke: accent, width: 2 * width };
    if (tone === "cycle") return { stroke: trouble, width: 2 * width };
    const stroke = tone === "dim" || look === "completed" ? line : border[look];
    return { stroke, width, dash: state === "missing" ? [4 * width, 3 * width] : undefined };
  }

  /** @param {Pen} pen @param {Node} node @param {Face} face */
  #drawStatus(pen, { x, y, id }, { look, word, owner, progress }) {
    const { state, faint, type } = this.theme;
    pen.icon(look, x + 9, y + 9, 14, state[look]);
    pen.text(word, x + 28, y + 16.5, { size: 11, colour: state[look] });
    const aside = [progress ? describeProgress(progress).count : owner, `#${id}`].filter(Boolean);
    const room = CARD_WIDTH - 46 - type.width(word, 11);
    const [line] = type.lines(aside.join(" · "), 11, room);
    pen.text(line, x + CARD_WIDTH - 10, y + 16.5, {
      size: 11,
      colour: faint,
      weight: 400,
      end: true,
    });
  }

  /** @param {Pen} pen @param {Node} node @param {Progress} progress @param {number} height */
  #drawProgress(pen, node, progress, height) {
    const { state, border, line } = this.theme;
    const width = node.width - 2 * SUBJECT.padding;
    const bar = {
      x: node.x + SUBJECT.padding,
      y: node.y + node.height - height - 4,
      width,
      height,
    };
    pen.blocks([bar], line);
    let { x } = bar;
    for (const [kind, look] of PROGRESS_PARTS) {
      const part = { ...bar, x, width: (width * progress[kind]) / progress.total };
      if (part.width) pen.blocks([part], kind === "done" ? state[look] : border[look]);
      x += part.width;
    }
  }

  /** @param {Pen} pen @param {Node} node @param {Face} face */
  #drawHeader(pen, { x, y, width }, { look, subject, progress }) {
    const { state, text, faint, type } = this.theme;
    const middle = y + HEADER_HEIGHT / 2;
    const count = progress ? describeProgress(progress).count : "";
    const [line = ""] = type.lines(subject, 13, width - 56 - type.width(count, 11));
    pen.icon(look, x + 12, middle - 7, 14, state[look]);
    pen.text(line, x + 32, middle, { size: 13, colour: text });
    pen.text(count, x + 42 + type.width(line, 13), middle, { size: 11, colour: faint });
  }
}

/** The parts of a progress bar, and their colours. Ready tasks would fill one that has not begun. */
export const PROGRESS_PARTS = /** @type {const} */ ([
  ["done", "completed"],
  ["in_progress", "in_progress"],
  ["trouble", "failed"],
]);
