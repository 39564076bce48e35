import { useState } from "../../vendor/vendor.js";
import { number } from "../format.js";
import { html } from "../html.js";
import { periodLabel, roundTimes, timeLabel } from "../timeline/time-axis.js";
import { useSize } from "../ui/hooks.js";

/** @typedef {{ name: string, look: string, values: number[], shape: "line" | "area" | "bars" }} Line */
/** @typedef {{ x: (index: number) => number, y: (value: number) => number }} Scale */

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [180, 8, 22, 44, 8];
const LABEL_WIDTH = 90;

/** @param {number} highest Returns a round number above the value, whose half is whole. */
function ceiling(highest) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const factors = unit > 1 ? [1, 2, 3, 4, 6, 8, 10] : [2, 4, 6, 8, 10];
  return unit * (factors.find((factor) => factor * unit >= highest) ?? 10);
}

/** @param {{ line: Line, scale: Scale }} props */
function Shape({ line: { look, values, shape }, scale: { x, y } }) {
  if (shape === "bars") {
    const width = Math.max(1, (x(1) - x(0)) * 0.72);
    const bars = values.map((value, index) =>
      value ? `M${x(index - 0.5) - width / 2} ${y(0)}V${y(value)}h${width}V${y(0)}` : "",
    );
    return html`<path class="chart-bars" data-look=${look} d=${bars.join("")} />`;
  }
  const path = `M${values.map((value, index) => `${x(index)} ${y(value)}`).join("L")}`;
  return html`<g data-look=${look}>
    ${shape === "area" && html`<path class="chart-area" d=${`${path}V${y(0)}H${x(0)}`} />`}<path
      class="chart-line"
      d=${path}
    />
  </g>`;
}

/** @param {{ title: string, note: string, times: number[], step: number, lines: Line[], unit?: string }} props */
export function Chart({ title, note, times, step, lines, unit = "" }) {
  const { ref, width } = useSize();
  const [pointed, setPointed] = useState(/** @type {number | null} */ (null));
  const last = times.length - 1;
  const index = Math.min(pointed ?? last, last);
  const top = unit === "%" ? 100 : ceiling(Math.max(...lines.flatMap(({ values }) => values)));
  const plot = width - LEFT - RIGHT;
  /** @type {Scale} */
  const scale = {
    x: (at) => LEFT + (plot * at) / last,
    y: (value) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - value / top),
  };
  const ticks = roundTimes(times[0], times[last], plot / LABEL_WIDTH);
  const labels = ticks.times
    .map((time) => ({ time, x: scale.x((last * (time - times[0])) / (times[last] - times[0])) }))
    .filter(({ x }) => x < width - 28);
  // A value belongs to the period that ends at its time, which is where the pointer picks it.
  const point = (/** @type {PointerEvent} */ { offsetX }) =>
    setPointed(Math.max(1, Math.ceil(((offsetX - LEFT) / plot) * last)));
  const legend = (/** @type {Line} */ { name, look, values, shape }) => {
    const value =
      shape === "bars" && pointed === null ? values.reduce((a, b) => a + b) : values[index];
    return html`<span class="legend" data-look=${look}
      >${name} <b>${number(value) + unit}</b></span
    >`;
  };
  const summary = lines.map(
    ({ name, values }) =>
      `${name} from ${values[0]}${unit} to ${values[last]}${unit}, at most ${Math.max(...values)}${unit}`,
  );
  return html`<section class="tile chart" aria-label=${title}>
    <div class="row wrap">
      <h2>${title}</h2>
      <span class="spacer"></span>
      ${pointed !== null && html`<span class="faint">${periodLabel(times[index - 1], times[index], step)}</span>`}
      ${lines.map(legend)}
    </div>
    <p class="faint">${note}</p>
    <div ref=${ref}>
      <svg
        width=${width}
        height=${HEIGHT}
        role="img"
        aria-label=${summary.join("; ")}
        onPointerMove=${point}
        onPointerLeave=${() => setPointed(null)}
      >
        ${
          width > 0 &&
          html`${[0, top / 2, top].map(
            (value) =>
              html`<path class="chart-grid" d=${`M${LEFT} ${scale.y(value)}h${plot}`} /><text
                  x=${LEFT - 8}
                  y=${scale.y(value) + 4}
                  text-anchor="end"
                  >${number(value)}${unit}</text
                >`,
          )}
          ${labels.map(({ time, x }) => html`<text x=${x} y=${HEIGHT - 4} text-anchor="middle">${timeLabel(time, ticks.step)}</text>`)}
          ${lines.map((line) => html`<${Shape} line=${line} scale=${scale} />`)}
          ${pointed !== null && html`<path class="chart-cursor" d=${`M${scale.x(index)} ${TOP}V${scale.y(0)}`} />`}`
        }
      </svg>
    </div>
  </section>`;
}
