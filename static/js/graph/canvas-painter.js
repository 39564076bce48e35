// Paints boxes, edges, text and icons on a canvas. export.js has the same methods for SVG.

import { ARROW, trace } from "./edge-routing.js";

/** @import { Rect } from "./geometry.js" */
/** @import { Tracer } from "./edge-routing.js" */
/**
 * `gaps` is a colour to paint between the dashes of a route.
 * @typedef {{ stroke: string, width: number, dash?: number[], gaps?: string }} Stroke
 */
/** @typedef {{ stroke: string, fill?: string }} Glyph Path data on a 16 px grid. */
/** @typedef {{ size: number, colour: string, weight?: number, end?: boolean }} TextStyle */
/** @typedef {Pick<CanvasPainter, "box" | "blocks" | "routes" | "text" | "icon">} Painter */

/** Rasterising one huge path is much slower than several small ones. */
const ROUTES_PER_PATH = 8;
/** A line of up to one pixel takes half the time to rasterise, so one a little wider is thinned. */
const HAIRLINE = { pixels: 0.999, from: 1.1 };

export class CanvasPainter {
  #context;
  #font;
  #textStyle = "";

  /** @param {CanvasRenderingContext2D} context @param {string} font */
  constructor(context, font) {
    this.#context = context;
    this.#font = font;
    context.textBaseline = "middle";
  }

  /** @param {Rect} rect @param {number} radius @param {string | null} fill @param {Stroke} [outline] */
  box({ x, y, width, height }, radius, fill, outline) {
    const context = this.#context;
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (!outline) return;
    this.#load(outline);
    context.stroke();
  }

  /** @param {Rect[]} rects @param {string} fill @param {number} [least] the smallest size to draw */
  blocks(rects, fill, least = 0) {
    this.#context.fillStyle = fill;
    for (const { x, y, width, height } of rects) {
      this.#context.fillRect(x, y, Math.max(width, least), Math.max(height, least));
    }
  }

  /** @param {number[][]} routes @param {Stroke} stroke @param {boolean} arrows */
  routes(routes, stroke, arrows) {
    if (!routes.length) return;
    const context = this.#context;
    const scale = context.getTransform().a;
    if (stroke.width * scale <= HAIRLINE.from) {
      stroke = { ...stroke, width: Math.min(stroke.width, HAIRLINE.pixels / scale) };
    }
    const perPath = stroke.gaps ? 1 : ROUTES_PER_PATH;
    this.#load(stroke);
    context.fillStyle = stroke.stroke;
    // Routes share arrowheads, whose outlines would darken each time that they were filled.
    const tips = new Set();
    for (let first = 0; first < routes.length; first += perPath) {
      const batch = routes.slice(first, first + perPath);
      context.beginPath();
      for (const route of batch) trace(route, context);
      if (stroke.gaps) {
        this.#load({ stroke: stroke.gaps, width: stroke.width });
        context.stroke();
        this.#load(stroke);
      }
      context.stroke();
      if (!arrows) continue;
      context.beginPath();
      for (const route of batch) {
        const tip = route.slice(-2).join();
        if (!tips.has(tip)) traceArrow(route, context);
        tips.add(tip);
      }
      context.fill();
    }
  }

  /** @param {string} text @param {number} x @param {number} y its middle @param {TextStyle} textStyle */
  text(text, x, y, { size, colour, weight = 500, end }) {
    const font = `${weight} ${size}px ${this.#font}`;
    if (font !== this.#textStyle) this.#context.font = this.#textStyle = font;
    this.#context.fillStyle = colour;
    this.#context.textAlign = end ? "right" : "left";
    this.#context.fillText(text, x, y);
  }

  /** @param {Glyph} glyph @param {number} x @param {number} y @param {number} size @param {string} colour */
  icon({ stroke, fill }, x, y, size, colour) {
    const context = this.#context;
    context.save();
    context.transform(size / 16, 0, 0, size / 16, x, y);
    this.#load({ stroke: colour, width: 1.5 });
    context.lineCap = "round";
    context.fillStyle = colour;
    context.stroke(new Path2D(stroke));
    if (fill) context.fill(new Path2D(fill));
    context.restore();
  }

  /** @param {Stroke} stroke */
  #load({ stroke, width, dash = [] }) {
    this.#context.strokeStyle = stroke;
    this.#context.lineWidth = width;
    this.#context.setLineDash(dash);
  }
}

/** @param {number[]} route @param {Tracer} tracer */
export function traceArrow(route, tracer) {
  const [x, y] = route.slice(-2);
  tracer.moveTo(x - 1, y - ARROW * 0.6);
  tracer.lineTo(x + ARROW, y);
  tracer.lineTo(x - 1, y + ARROW * 0.6);
}
