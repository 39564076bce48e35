// Draws part of a scene on a canvas or as SVG, in as much detail as can be seen at a zoom.

import { EdgeDrawing } from "./edge-drawing.js";
import { CARD_WIDTH, HEADER_HEIGHT, SHOWS, inflate, overlaps } from "./geometry.js";
import { describeProgress } from "./highlighting.js";
import { CAPTION_HEIGHT } from "./scene.js";
import { append } from "./task-index.js";

/** @import { Look } from "../states.js" */
/** @import { Highlighting, CardContent } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Painter, Stroke } from "./canvas-painter.js" */
/** @import { Progress } from "./task-index.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */

export { SHOWS };

/** These sizes must match graph-cards.css. */
const SUBJECT = { size: 13, farSize: 18, padding: 10 };
const RADIUS = 8;
const LABEL = { size: 11, height: 18, narrowest: 44 };

export class SceneDrawing {
  /** @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme @param {number} zoom */
  constructor(scene, highlighting, theme, zoom) {
    this.scene = scene;
    this.highlighting = highlighting;
    this.theme = theme;
    this.zoom = zoom;
    this.edges = new EdgeDrawing(scene, highlighting, theme, zoom);
  }

  /** Draws everything but cards. @param {Painter} painter @param {Rect} area */
  drawBackground(painter, area) {
    this.#drawCaptions(painter, area);
    const outline = {
      stroke: this.zoom < SHOWS.subjects ? this.theme.lineStrong : this.theme.line,
      width: Math.max(1, 0.75 / this.zoom),
    };
    if (this.scene.hasGroups) {
      for (const node of this.scene.nodesIn(inflate(area, outline.width))) {
        if (node.levels) painter.box(node, RADIUS + 4, this.theme.group, outline);
      }
    }
    if (this.zoom >= SHOWS.edges) this.edges.draw(painter, area);
  }

  /** @param {Painter} painter @param {Rect} area */
  drawCards(painter, area) {
    const nodes = this.scene.nodesIn(inflate(area, 4 / this.zoom));
    if (this.zoom < SHOWS.subjects) return this.#drawBlocks(painter, nodes);
    for (const node of nodes) {
      const content = this.highlighting.contentOf(node);
      if (!node.levels) this.#drawCard(painter, node, content);
      else if (this.zoom >= SHOWS.details) this.#drawHeader(painter, node, content);
    }
  }

  /**
   * Places the names of groups whose headers are too small to read. Outer groups win.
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

  /** @param {Painter} painter @param {Rect & { node: Node }} label */
  drawLabel(painter, { node, x, y, width, height }) {
    const { theme } = this;
    const { subject, progress } = this.highlighting.contentOf(node);
    const size = LABEL.size / this.zoom;
    const count = progress && width > 12 * size ? describeProgress(progress).count : "";
    const tail = count ? theme.type.width(count, size) + size / 2 : 0;
    const [line = ""] = theme.type.lines(subject, size, width - size - tail);
    const used = theme.type.width(line, size) + size + tail;
    if (height > HEADER_HEIGHT)
      painter.box({ x, y, width: used, height }, size / 3, `${theme.surface}e6`);
    painter.text(line, x + size / 2, y + height / 2, { size, colour: theme.text });
    painter.text(count, x + used - size / 2, y + height / 2, {
      size,
      colour: theme.faint,
      end: true,
    });
  }

  /** @param {Painter} painter @param {Rect} area */
  #drawCaptions(painter, area) {
    const { bounds, captions } = this.scene;
    const size = Math.min(CAPTION_HEIGHT * 0.75, Math.max(12, 11 / this.zoom));
    for (const { x, y, text, band } of captions) {
      const column = inflate({ x, y, width: CARD_WIDTH, height: bounds.height }, 12, 6);
      if (!overlaps(column, area)) continue;
      if (band) painter.box({ ...column, height: column.height + 6 }, RADIUS + 4, this.theme.group);
      painter.text(text, x + 2, y + size / 2 + 4, { size, colour: this.theme.faint });
    }
  }

  /** @param {Painter} painter @param {Node[]} nodes */
  #drawBlocks(painter, nodes) {
    /** @type {Map<string, Node[]>} */
    const byColour = new Map();
    for (const node of nodes) {
      if (node.levels) continue;
      const dim = this.highlighting.isDim(node);
      append(
        byColour,
        dim ? this.theme.line : this.theme.block[this.highlighting.summaryLook(node)],
        node,
      );
    }
    for (const [colour, blocks] of byColour) painter.blocks(blocks, colour, 1 / this.zoom);
    const ring = { stroke: this.theme.accent, width: 2 / this.zoom };
    for (const id of this.highlighting.selection) {
      const node = this.scene.nodeOf.get(id);
      if (node) painter.box(inflate(node, ring.width), RADIUS, null, ring);
    }
  }

  /** @param {Painter} painter @param {Node} node @param {CardContent} content */
  #drawCard(painter, node, content) {
    const { theme } = this;
    const faded = content.tone === "dim" || content.finished;
    const look = this.highlighting.summaryLook(node);
    const fill = faded ? theme.canvas : theme.wash[look];
    painter.box(node, RADIUS, fill, this.#outline(content, look));
    const near = this.zoom >= SHOWS.details;
    const size = near ? SUBJECT.size : Math.max(SUBJECT.farSize, Math.round(8.5 / this.zoom));
    const count = near || (size < 27 && !content.progress) || size < 23 ? 2 : 1;
    const lines = theme.type.lines(content.subject, size, CARD_WIDTH - 2 * SUBJECT.padding, count);
    const middle = node.y + node.height / 2 - (content.progress ? 3 : 0);
    const top = near ? node.y + 37 : middle - (lines.length - 1) * size * 0.6;
    const textStyle = { size, colour: faded ? theme.faint : theme.text };
    const x = node.x + SUBJECT.padding;
    lines.forEach((line, i) => painter.text(line, x, top + i * size * 1.25, textStyle));
    if (near) this.#drawStatus(painter, node, content);
    if (content.progress)
      this.#drawProgress(painter, node, content.progress, near ? 3 : 2 / this.zoom);
  }

  /** @param {CardContent} content @param {Look} look @returns {Stroke} */
  #outline({ selected, tone, state }, look) {
    const { accent, trouble, line, border } = this.theme;
    const width = Math.max(1, 0.9 / this.zoom);
    if (selected) return { stroke: accent, width: 2 * width };
    if (tone === "cycle") return { stroke: trouble, width: 2 * width };
    const stroke = tone === "dim" || look === "completed" ? line : border[look];
    return { stroke, width, dash: state === "missing" ? [4 * width, 3 * width] : undefined };
  }

  /** @param {Painter} painter @param {Node} node @param {CardContent} content */
  #drawStatus(painter, { x, y, id, group }, { look, word, owner, progress }) {
    const { state, faint, type } = this.theme;
    painter.icon(look, x + 9, y + 9, 14, state[look]);
    painter.text(word, x + 28, y + 16.5, { size: 11, colour: state[look] });
    const aside = [progress ? describeProgress(progress).count : owner, !group && `#${id}`].filter(
      Boolean,
    );
    const room = CARD_WIDTH - 46 - type.width(word, 11);
    const [line] = type.lines(aside.join(" · "), 11, room);
    painter.text(line, x + CARD_WIDTH - 10, y + 16.5, {
      size: 11,
      colour: faint,
      weight: 400,
      end: true,
    });
  }

  /** @param {Painter} painter @param {Node} node @param {Progress} progress @param {number} height */
  #drawProgress(painter, node, progress, height) {
    const { state, border, line } = this.theme;
    const width = node.width - 2 * SUBJECT.padding;
    const bar = {
      x: node.x + SUBJECT.padding,
      y: node.y + node.height - height - 4,
      width,
      height,
    };
    painter.blocks([bar], line);
    let { x } = bar;
    for (const [kind, look] of PROGRESS_PARTS) {
      const part = { ...bar, x, width: (width * progress[kind]) / progress.total };
      if (part.width) painter.blocks([part], kind === "done" ? state[look] : border[look]);
      x += part.width;
    }
  }

  /** @param {Painter} painter @param {Node} node @param {CardContent} content */
  #drawHeader(painter, { x, y, width }, { look, subject, progress }) {
    const { state, text, faint, type } = this.theme;
    const middle = y + HEADER_HEIGHT / 2;
    const count = progress ? describeProgress(progress).count : "";
    const [line = ""] = type.lines(subject, 13, width - 56 - type.width(count, 11));
    painter.icon(look, x + 12, middle - 7, 14, state[look]);
    painter.text(line, x + 32, middle, { size: 13, colour: text });
    painter.text(count, x + 42 + type.width(line, 13), middle, { size: 11, colour: faint });
  }
}

/** A progress bar has these parts. Ready tasks are left out, or a new one would look full. */
export const PROGRESS_PARTS = /** @type {const} */ ([
  ["done", "completed"],
  ["in_progress", "in_progress"],
  ["trouble", "failed"],
]);
