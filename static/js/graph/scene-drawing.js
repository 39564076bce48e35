// Draws part of a scene on a canvas or as SVG, in as much detail as can be seen at a zoom.

import { describeProgress } from "./card-descriptions.js";
import { CardDrawing, OVERSHOOT, RADIUS } from "./card-drawing.js";
import { EdgeDrawing } from "./edge-drawing.js";
import { CARD_WIDTH, HEADER_HEIGHT, SHOWS, inflate, overlaps } from "./geometry.js";
import { CAPTION_HEIGHT } from "./scene.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Painter } from "./canvas-painter.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */

const LABEL = { size: 11, height: 18, narrowest: 44 };

export class SceneDrawing {
  /** @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme @param {number} zoom */
  constructor(scene, highlighting, theme, zoom) {
    this.scene = scene;
    this.highlighting = highlighting;
    this.theme = theme;
    this.zoom = zoom;
    this.cards = new CardDrawing(highlighting, theme, zoom);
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
    this.cards.draw(painter, this.scene.nodesIn(inflate(area, OVERSHOOT + 4 / this.zoom)));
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
}
