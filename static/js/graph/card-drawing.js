// Draws cards on a canvas or as SVG. It follows graph-cards.css, which styles the DOM's cards.

import { taskRef } from "../format.js";
import { STACK_ICON } from "../icons.js";
import { STATE_ICONS } from "../states.js";
import { isRightToLeft, isolated } from "../text-direction.js";
import { describeProgress, fillOf } from "./card-descriptions.js";
import { CARD_WIDTH, HEADER_HEIGHT, SHOWS, inflate } from "./geometry.js";
import { append } from "./task-index.js";

/** @import { Highlighting, CardContent } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Painter, Stroke } from "./canvas-painter.js" */
/** @import { Progress } from "./task-index.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Theme } from "./theme.js" */

const SUBJECT = { size: 13, farSize: 18, padding: 10 };
export const RADIUS = 8;
/** Each of the two cards under a folded group shows by this much, and is narrower by that. */
const STACK = { step: 5, inset: 6 };
/** A card's tags and its stack reach this far beyond its top and bottom. */
export const OVERSHOOT = 12;

/** A progress bar has these parts. Ready tasks are left out, or a new one would look full. */
export const PROGRESS_PARTS = /** @type {const} */ ([
  ["done", "completed"],
  ["in_progress", "in_progress"],
  ["trouble", "failed"],
]);

export class CardDrawing {
  #highlighting;
  #theme;
  #zoom;

  /** @param {Highlighting} highlighting @param {Theme} theme @param {number} zoom */
  constructor(highlighting, theme, zoom) {
    this.#highlighting = highlighting;
    this.#theme = theme;
    this.#zoom = zoom;
  }

  /** @param {Painter} painter @param {Node[]} nodes */
  draw(painter, nodes) {
    if (this.#zoom < SHOWS.subjects) return this.#drawBlocks(painter, nodes);
    for (const node of nodes) {
      const content = this.#highlighting.contentOf(node);
      if (!node.levels) this.#drawCard(painter, node, content);
      else if (this.#zoom >= SHOWS.details) this.#drawHeader(painter, node, content);
    }
  }

  /** @param {Painter} painter @param {Node[]} nodes */
  #drawBlocks(painter, nodes) {
    const { line, block, accent } = this.#theme;
    /** @type {Map<string, Rect[]>} */
    const byColour = new Map();
    for (const node of nodes) {
      if (node.levels) continue;
      const look = this.#highlighting.descriptions.summaryLook(node);
      const colour = (/** @type {typeof look} */ of) =>
        this.#highlighting.isDim(node) ? line : block[of];
      if (!node.folded) append(byColour, colour(look), node);
      else
        for (const [i, layer] of layersOf(node).entries())
          append(byColour, colour(i ? look : fillOf(look, true)), layer);
    }
    for (const [colour, blocks] of byColour) painter.blocks(blocks, colour, 1 / this.#zoom);
    const ring = { stroke: accent, width: 2 / this.#zoom };
    for (const node of this.#highlighting.selectedNodes)
      painter.box(inflate(node, ring.width), RADIUS, null, ring);
  }

  /** @param {Painter} painter @param {Node} node @param {CardContent} content */
  #drawCard(painter, node, content) {
    const theme = this.#theme;
    const { look, subject, progress, priority } = content;
    const faded = content.tone === "dim" || content.finished;
    const outline = this.#outline(content, node.folded);
    for (const depth of node.folded ? [2, 1] : []) {
      const under = { ...inflate(node, -depth * STACK.inset, 0), y: node.y + depth * STACK.step };
      painter.box(under, RADIUS, theme.canvas, {
        stroke: theme.edge,
        width: Math.max(1, 0.9 / this.#zoom),
      });
    }
    painter.box(
      node,
      RADIUS,
      faded ? theme.canvas : theme.wash[fillOf(look, node.folded)],
      outline,
    );
    const near = this.#zoom >= SHOWS.details;
    const size = near ? SUBJECT.size : Math.max(SUBJECT.farSize, Math.round(8.5 / this.#zoom));
    const count = near || (size < 27 && !progress) || size < 23 ? 2 : 1;
    const lines = theme.type.lines(subject, size, CARD_WIDTH - 2 * SUBJECT.padding, count);
    const middle = node.y + node.height / 2 - (progress ? 3 : 0);
    const top = near ? node.y + 37 : middle - (lines.length - 1) * size * 0.6;
    const end = isRightToLeft(subject);
    const textStyle = { size, colour: faded ? theme.faint : theme.text, end };
    const x = node.x + (end ? node.width - SUBJECT.padding : SUBJECT.padding);
    lines.forEach((line, i) => painter.text(line, x, top + i * size * 1.25, textStyle));
    if (near) this.#drawStatus(painter, node, content);
    if (progress) this.#drawProgress(painter, node, progress, near ? 3 : 2 / this.#zoom);
    if (priority !== undefined) this.#drawPriority(painter, node, priority, faded);
  }

  /** @param {CardContent} content @param {boolean} folded @returns {Stroke} */
  #outline({ selected, blocker, tone, state, look }, folded) {
    const { accent, trouble, line, border, edge } = this.#theme;
    const width = Math.max(1, 0.9 / this.#zoom);
    if (selected) return { stroke: accent, width: 2 * width };
    if (tone === "cycle") return { stroke: trouble, width: 2 * width };
    if (blocker) return { stroke: accent, width };
    if (folded && fillOf(look, folded) === "blocked") return { stroke: edge, width };
    const stroke = tone === "dim" || look === "completed" ? line : border[look];
    return { stroke, width, dash: state === "missing" ? [4 * width, 3 * width] : undefined };
  }

  /** @param {Painter} painter @param {Node} node @param {CardContent} content */
  #drawStatus(painter, { x, y, id, group, folded }, { look, word, owner, progress }) {
    const { state, faint, type } = this.#theme;
    painter.icon(folded ? STACK_ICON : STATE_ICONS[look], x + 9, y + 9, 14, state[look]);
    painter.text(word, x + 28, y + 16.5, { size: 11, colour: state[look] });
    const aside = [
      progress ? describeProgress(progress).count : isolated(owner),
      !group && taskRef(id),
    ].filter(Boolean);
    const room = CARD_WIDTH - 46 - type.width(word, 11);
    // The id gives way before the owner's name is cut.
    const both = aside.join(" · ");
    const [line = ""] = type.lines(type.width(both, 11) <= room ? both : `${aside[0]}`, 11, room);
    painter.text(line, x + CARD_WIDTH - 10, y + 16.5, {
      size: 11,
      colour: faint,
      weight: 400,
      end: true,
    });
  }

  /** @param {Painter} painter @param {Node} node @param {number} priority @param {boolean} faded */
  #drawPriority(painter, { x, y }, priority, faded) {
    const { surface, edge, text, soft, faint, type } = this.#theme;
    const [label, size] = [`P${priority}`, this.#zoom >= SHOWS.details ? 10 : 16];
    const [height, solid] = [size + 3, priority === 0 && !faded];
    const tag = { x: x + 8, y: y - height / 2 - 1, width: type.width(label, size) + size, height };
    painter.box(tag, 4, solid ? text : surface, { stroke: solid ? text : edge, width: 1 });
    const colour = solid ? surface : faded ? faint : soft;
    painter.text(label, tag.x + size / 2, y - 0.5, { size, colour });
  }

  /** @param {Painter} painter @param {Node} node @param {Progress} progress @param {number} height */
  #drawProgress(painter, node, progress, height) {
    const { state, border, line } = this.#theme;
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
    const { state, text, faint, type } = this.#theme;
    const middle = y + HEADER_HEIGHT / 2;
    const count = progress ? describeProgress(progress).count : "";
    const [line = ""] = type.lines(subject, 13, width - 56 - type.width(count, 11));
    painter.icon(STATE_ICONS[look], x + 12, middle - 7, 14, state[look]);
    painter.text(line, x + 32, middle, { size: 13, colour: text });
    painter.text(count, x + 42 + type.width(line, 13), middle, { size: 11, colour: faint });
  }
}

/** From afar, a folded group is three bars where a task is one block. @param {Node} node */
const layersOf = ({ x, y, width, height }) =>
  [
    [0, 0.5],
    [0.62, 0.18],
    [0.92, 0.18],
  ].map(([top, share], i) => ({
    x: x + i * 2 * STACK.inset,
    y: y + top * height,
    width: width - i * 4 * STACK.inset,
    height: share * height,
  }));
