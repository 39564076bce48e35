// Draws edges and junctions. An edge's tone says how much it matters now, and its line what it is.

import { boxesAlong, portOf, routeOf } from "./edge-routing.js";
import { SHOWS, clamp, enclose, inflate, overlaps } from "./geometry.js";
import { EDGE_TONES } from "./highlighting.js";
import { junctionsOf } from "./junctions.js";
import { append } from "./task-index.js";

/** @import { EdgeTone, Highlighting } from "./highlighting.js" */
/** @import { Point, Rect } from "./geometry.js" */
/** @import { Painter, Stroke } from "./canvas-painter.js" */
/** @import { Junction } from "./junctions.js" */
/** @import { Edge } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */
/** @typedef {keyof typeof DASHES} Line */
/** @typedef {{ route: number[], line: Line, arrow: boolean }} Stretch */

/** Lines are drawn in this order, so that the gaps of a dashed one never cut a solid one. */
export const DASHES = { redundant: [2, 3.5], implied: [6, 4], stated: undefined };
export const DOT_RADIUS = 4;

/** Each line comes without an arrowhead and with one. */
const STYLES = /** @type {Line[]} */ (Object.keys(DASHES)).flatMap((line) =>
  [false, true].map((arrow) => /** @type {const} */ ([line, arrow])),
);

/** @param {Edge} edge @returns {Line} */
const lineOf = (edge) => (edge.redundant ? "redundant" : edge.implied ? "implied" : "stated");

/** @param {Edge[]} edges @returns {EdgeTone} */
const strongestTone = (edges) =>
  EDGE_TONES.findLast((tone) => edges.some((edge) => edge.tone === tone)) ?? "plain";

export class EdgeDrawing {
  #scene;
  #highlighting;
  #theme;
  #zoom;

  /** @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme @param {number} zoom */
  constructor(scene, highlighting, theme, zoom) {
    this.#scene = scene;
    this.#highlighting = highlighting;
    this.#theme = theme;
    this.#zoom = zoom;
  }

  /** @param {Painter} painter @param {Rect} area */
  draw(painter, area) {
    const junctions = junctionsOf(this.#scene);
    const { refused } = this.#highlighting;
    /** @type {Map<EdgeTone, Stretch[]>} */
    const stretches = new Map();
    for (const edge of junctions.edgesIn(area)) {
      edge.tone = this.#highlighting.edgeTone(edge);
      if (!edge.tone || junctions.of(edge)) continue;
      // In a large plan, most long edges that might pass through an area do not.
      const route = this.#route(edge);
      if (boxesAlong(route).some((box) => overlaps(box, area)))
        append(stretches, edge.tone, { route, line: lineOf(edge), arrow: true });
    }
    if (refused)
      append(stretches, "refused", { route: this.#route(refused), line: "stated", arrow: true });
    this.#drawStretches(painter, stretches);
    this.#drawJunctions(painter, junctions.within(area));
  }

  /** Returns what must be painted again when an edge's tone changes. @param {Edge} edge */
  boundsOf(edge) {
    return junctionsOf(this.#scene).of(edge)?.bounds ?? enclose(boxesAlong(this.#route(edge)));
  }

  /** @param {Painter} painter @param {Point} at @param {EdgeTone} tone */
  drawDot(painter, at, tone) {
    const colour = tone === "plain" ? this.#theme.faint : this.stroke(tone, "stated").stroke;
    drawDisc(painter, at, this.#dotRadius, colour);
  }

  /** @param {EdgeTone} tone @param {Line} line @returns {Stroke} */
  stroke(tone, line) {
    const { edge, doneEdge, dimEdge, faint, accent, trouble, canvas } = this.#theme;
    /** @type {Record<EdgeTone, [string, number, number[]?]>} */
    const strokes = {
      dim: [dimEdge, 1],
      done: [doneEdge, 1],
      plain: [edge, 1.25],
      missing: [trouble, 1.25, [5, 4]],
      lit: [faint, 1.25],
      critical: [accent, 2.5],
      blocker: [accent, 2.25],
      cycle: [trouble, 2],
      refused: [trouble, 2, [6, 5]],
      selected: [accent, 3],
    };
    const [stroke, usual, dash = DASHES[line]] = strokes[tone];
    // Dots as thin as a line could hardly be seen.
    const width = line === "redundant" ? Math.max(usual, 1.75) : usual;
    const far = this.#zoom < SHOWS.curves;
    const grow = Math.max(1, (far && width < 1.5 ? 0.35 : 0.7) / this.#zoom);
    if (far || !dash) return { stroke, width: width * grow };
    // Dashed lines that run together would fill each other's gaps, and pass for a solid one.
    return { stroke, width: width * grow, dash: dash.map((step) => step * grow), gaps: canvas };
  }

  get #dotRadius() {
    return DOT_RADIUS * clamp(0.75 / this.#zoom, 1, 2);
  }

  /** @param {Painter} painter @param {Junction[]} junctions */
  #drawJunctions(painter, junctions) {
    const dotted = this.#zoom >= SHOWS.curves ? junctions : [];
    // A line that only passes a dot is broken there, so that it does not seem to join it.
    for (const at of dotted) drawDisc(painter, at, this.#dotRadius * 2.75, this.#theme.canvas);
    /** @type {Map<EdgeTone, Stretch[]>} */
    const legs = new Map();
    for (const junction of junctions) addLegs(junction, legs);
    this.#drawStretches(painter, legs);
    for (const junction of dotted) this.drawDot(painter, junction, strongestTone(junction.edges));
  }

  /** @param {Painter} painter @param {Map<EdgeTone, Stretch[]>} byTone */
  #drawStretches(painter, byTone) {
    for (const tone of EDGE_TONES.filter((each) => byTone.has(each))) {
      for (const [line, arrow] of STYLES) {
        const routes = (byTone.get(tone) ?? [])
          .filter((stretch) => stretch.line === line && stretch.arrow === arrow)
          .map(({ route }) => route);
        painter.routes(routes, this.stroke(tone, line), arrow && this.#zoom >= SHOWS.subjects);
      }
    }
  }

  /** @param {Edge} edge */
  #route(edge) {
    if (this.#zoom >= SHOWS.curves) return routeOf(this.#scene, edge);
    const { source, target } = edge;
    return [source.x + source.width, portOf(source), target.x, portOf(target)];
  }
}

/** @param {Painter} painter @param {Point} at @param {number} radius @param {string} colour */
function drawDisc(painter, { x, y }, radius, colour) {
  painter.box(inflate({ x, y, width: 0, height: 0 }, radius), radius, colour);
}

/**
 * A leg is drawn once, like the foremost of the edges that share it.
 * @param {Junction} junction @param {Map<EdgeTone, Stretch[]>} stretches
 */
function addLegs({ ins, outs }, stretches) {
  for (const legs of [ins, outs]) {
    for (const { edges, route } of legs.values()) {
      const tone = strongestTone(edges);
      const stated = edges.some((edge) => edge.tone === tone && !edge.implied);
      append(stretches, tone, { route, line: stated ? "stated" : "implied", arrow: legs === outs });
    }
  }
}
