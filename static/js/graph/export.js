// Saves the whole graph, as it is shown, to a file.

import { download } from "../exchange/export.js";
import { CanvasPainter, traceArrow } from "./canvas-painter.js";
import { trace } from "./edge-routing.js";
import { inflate } from "./geometry.js";
import { drawLegend, legendOf } from "./legend.js";
import { SceneDrawing } from "./scene-drawing.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Rect } from "./geometry.js" */
/** @import { Painter, Stroke } from "./canvas-painter.js" */
/** @import { Tracer } from "./edge-routing.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Theme } from "./theme.js" */

const MARGIN = 64;
/** Browsers allow no larger canvas. A larger graph is scaled down, and loses detail. */
const PNG = { scale: 2, side: 16_000, pixels: 48e6 };

/**
 * @param {"svg" | "png"} format @param {string} name
 * @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme
 */
export async function saveGraph(format, name, scene, highlighting, theme) {
  const area = inflate(scene.bounds, MARGIN);
  const file = await { svg: toSvg, png: toPng }[format](area, scene, highlighting, theme);
  download(file, `${name}.${format}`);
}

/** @param {SceneDrawing} drawing @param {Painter} painter @param {Rect} area */
function draw(drawing, painter, area) {
  painter.blocks([area], drawing.theme.canvas);
  drawing.drawBackground(painter, area);
  drawing.drawCards(painter, area);
  for (const label of drawing.placeLabels(area)) drawing.drawLabel(painter, label);
  const corner = { x: area.x + MARGIN / 2, y: area.y + area.height - MARGIN / 3 };
  drawLegend(painter, drawing, legendOf(drawing.scene, drawing.highlighting), corner);
}

/** @param {Rect} area @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme @returns {Promise<Blob>} */
function toPng(area, scene, highlighting, theme) {
  const { x, y, width, height } = area;
  const most = Math.min(
    PNG.side / width,
    PNG.side / height,
    Math.sqrt(PNG.pixels / width / height),
  );
  const scale = Math.min(PNG.scale, most);
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
  const drawing = new SceneDrawing(scene, highlighting, theme, Math.min(1, scale));
  draw(drawing, new CanvasPainter(context, theme.font), area);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error("it is too large for a PNG here, so try SVG")),
    ),
  );
}

/** @param {Rect} area @param {Scene} scene @param {Highlighting} highlighting @param {Theme} theme */
function toSvg(area, scene, highlighting, theme) {
  const { x, y, width, height } = area;
  const viewBox = [x, y, width, height].join(" ");
  const root = element("svg", { viewBox, width, height, "font-family": theme.font });
  draw(new SceneDrawing(scene, highlighting, theme, 1), svgPen(root), area);
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

/** @param {SVGElement} root @returns {Painter} */
function svgPen(root) {
  /** @param {string} name @param {Record<string, unknown>} attributes */
  const add = (name, attributes) => root.appendChild(element(name, attributes));
  return {
    box({ x, y, width, height }, rx, fill, outline) {
      add("rect", { x, y, width, height, rx, ...filled(fill), ...(outline && stroked(outline)) });
    },
    blocks(rects, fill) {
      for (const rect of rects) this.box(rect, 0, fill);
    },
    routes(routes, stroke, arrows) {
      for (const route of routes) {
        const line = { d: pathData(route, trace), fill: "none" };
        if (stroke.gaps)
          add("path", { ...line, ...stroked({ stroke: stroke.gaps, width: stroke.width }) });
        add("path", { ...line, ...stroked(stroke) });
        if (arrows) add("path", { d: pathData(route, traceArrow), fill: stroke.stroke });
      }
    },
    text(text, x, y, { size, colour, weight = 500, end }) {
      const font = {
        "font-size": size,
        "font-weight": weight,
        "text-anchor": end ? "end" : undefined,
      };
      add("text", { x, y: y + size * 0.35, fill: colour, ...font }).textContent = xmlSafe(text);
    },
    icon({ stroke, fill }, x, y, size, colour) {
      const transform = `translate(${x} ${y}) scale(${size / 16})`;
      const outline = { ...stroked({ stroke: colour, width: 1.5 }), "stroke-linecap": "round" };
      add("path", { d: stroke, transform, fill: "none", ...outline });
      if (fill) add("path", { d: fill, transform, fill: colour });
    },
  };
}

/** @param {string} name @param {Record<string, unknown>} attributes */
function element(name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(key, String(value));
  }
  return made;
}

/** Many SVG readers do not know #rrggbbaa. @param {string | null} colour */
const filled = (colour) => ({
  fill: colour?.slice(0, 7) ?? "none",
  "fill-opacity": colour?.[7] && (parseInt(colour.slice(7), 16) / 255).toFixed(3),
});

/** @param {Stroke} stroke */
const stroked = ({ stroke, width, dash }) => ({
  stroke,
  "stroke-width": width,
  "stroke-dasharray": dash?.join(" "),
});

/** @param {number[]} route @param {(route: number[], tracer: Tracer) => void} follow */
function pathData(route, follow) {
  let data = "";
  const command =
    (/** @type {string} */ letter) =>
    (/** @type {number[]} */ ...numbers) => {
      data += letter + numbers.map((value) => Math.round(value * 10) / 10).join(" ");
    };
  follow(route, { moveTo: command("M"), lineTo: command("L"), bezierCurveTo: command("C") });
  return data;
}

/** XML cannot hold these at all, even escaped. @param {string} text */
const xmlSafe = (text) => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
