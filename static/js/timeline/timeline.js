import { useMemo, useState } from "../../vendor/vendor.js";
import { duration, moment, number, taskRef } from "../format.js";
import { html, withCode } from "../html.js";
import { StateIcon } from "../icons.js";
import { matches } from "../model/filter.js";
import { presentTasks } from "../model/store.js";
import { go, link, parameter, selection } from "../model/url.js";
import { STATES } from "../states.js";
import { isolated } from "../text-direction.js";
import { Person } from "../ui/components.js";
import { useSize, useTick } from "../ui/hooks.js";
import { Activity } from "./activity.js";
import { lanesOf, spansOf } from "./claim-spans.js";
import { useHistory } from "./history.js";
import { roundTimes, timeLabel } from "./time-axis.js";

/** @import { Look } from "../states.js" */
/** @import { Span } from "./claim-spans.js" */
/** @typedef {{ start: number, end: number }} Period */

/** @type {Record<string, number>} */
const RANGES = { "15m": 900_000, "1h": 3_600_000, "1d": 86_400_000, "7d": 604_800_000 };
const MOST_SPANS = 1500;
const SHORTEST_PERIOD = 10_000;
const LABEL_WIDTH = 110;

const range = parameter("range");

/** @type {(time: number, period: Period) => number} */
const percent = (time, { start, end }) =>
  (100 * (Math.min(Math.max(time, start), end) - start)) / (end - start);

/**
 * Returns the period that the URL names, as a length up to now or as two times.
 * @param {number} now
 * @returns {Period | undefined}
 */
function chosenPeriod(now) {
  const name = range.value ?? "";
  if (Object.hasOwn(RANGES, name)) return { start: now - RANGES[name], end: now };
  const [start, end] = name.split("-").map(Number);
  return 0 < start && start < end && end < 2 * now ? { start, end } : undefined;
}

/**
 * Dragging along the axis zooms in on that stretch.
 * @param {Period} period
 */
function useBrush({ start, end }) {
  const [brush, setBrush] = useState(/** @type {number[] | null} */ (null));
  const timeAt = (/** @type {PointerEvent} */ { clientX, currentTarget }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    return Math.round(start + (end - start) * Math.min(1, Math.max(0, (clientX - left) / width)));
  };
  const [from, to] = brush?.toSorted((a, b) => a - b) ?? [];
  const handlers = {
    onPointerDown(/** @type {PointerEvent} */ event) {
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      setBrush([timeAt(event), timeAt(event)]);
    },
    onPointerMove: (/** @type {PointerEvent} */ event) =>
      void (brush && setBrush([brush[0], timeAt(event)])),
    onLostPointerCapture() {
      if (to - from > Math.max(1000, (end - start) / 200)) go({ range: `${from}-${to}` });
      setBrush(null);
    },
  };
  const place = brush && {
    left: `${percent(from, { start, end })}%`,
    right: `${100 - percent(to, { start, end })}%`,
  };
  return { handlers, place };
}

/**
 * @param {Span[]} spans
 * @param {number} now
 * @returns {Period}
 */
function periodOf(spans, now) {
  const chosen = chosenPeriod(now);
  if (chosen) return chosen;
  const end = Math.min(now, Math.max(...spans.map((span) => span.end)));
  const margin = Math.max(end - spans[0].start, SHORTEST_PERIOD) / 100;
  return { start: Math.min(spans[0].start, end - SHORTEST_PERIOD) - margin, end: end + margin };
}

/** @param {{ span: Span, period: Period, now: number, width: number }} props */
function Bar({ span, period, now, width }) {
  const { id, subject, start, end } = span;
  const outcome = end === Infinity && presentTasks().get(id)?.stale ? "stale" : span.outcome;
  const [left, right] = [percent(start, period), percent(Math.min(end, now), period)];
  const look = /** @type {Look} */ (outcome in STATES ? outcome : "abandoned");
  const word =
    outcome in STATES ? STATES[look].word : outcome === "pending" ? "Released" : "Removed";
  const title = `${taskRef(id)} ${isolated(subject)}\n${word}, ${duration(Math.max(0, Math.min(end, now) - start))}, from ${moment(start)}`;
  const pixels = ((right - left) * width) / 100;
  return html`<a
    class="bar"
    data-id=${id}
    data-look=${look}
    aria-current=${selection.value.includes(id)}
    aria-label=${title}
    title=${title}
    tabindex=${end > now ? 0 : -1}
    style=${{ left: `${left}%`, width: `${right - left}%` }}
    ...${link({}, [id])}
  >
    ${pixels > 28 && html`<${StateIcon} look=${look} />`}${pixels > 60 && html`<span class="clip" dir="auto">${withCode(subject)}</span>`}
  </a>`;
}

/** @param {{ spans: Span[], now: number }} props */
function Lanes({ spans, now }) {
  const { ref, width } = useSize();
  const period = periodOf(spans, now);
  const brush = useBrush(period);
  const { step, times } = roundTimes(period.start, period.end, width / LABEL_WIDTH);
  const ticks = times.filter(
    (time) => ((100 - percent(time, period)) * width) / 100 > LABEL_WIDTH / 2,
  );
  const at = (/** @type {number} */ time) => ({ left: `${percent(time, period)}%` });
  const bar = (/** @type {Span} */ span) =>
    html`<${Bar}
      key=${`${span.id} ${span.start}`}
      span=${span}
      period=${period}
      now=${now}
      width=${width}
    />`;
  return html`<div class="lanes" tabindex="0" role="group" aria-label="Lanes" data-keyboard>
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div class="track" title="Drag to zoom in" ref=${ref} ...${brush.handlers}>
        ${brush.place && html`<div class="brush" style=${brush.place}></div>`}
        ${ticks.map((time) => html`<span style=${at(time)}>${timeLabel(time, step)}</span>`)}
      </div>
    </div>
    ${lanesOf(spans, now).map(
      ([owner, rows]) =>
        html`<div class="lane" key=${owner} role="group" aria-label=${owner}>
          <${Person} name=${owner} />
          <div class="track">
            ${ticks.map((time) => html`<i style=${at(time)}></i>`)}${rows.map((row) => html`<div class="bars">${row.map(bar)}</div>`)}
          </div>
        </div>`,
    )}
  </div>`;
}

const Ranges = () =>
  html`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(RANGES), null].map(
      (name) =>
        html`<button
          class="button quiet"
          aria-pressed=${range.value === name}
          onClick=${() => go({ range: name })}
        >
          ${name ?? "All"}
        </button>`,
    )}
  </div>`;

/** @param {string} id */
function passesFilter(id) {
  const task = presentTasks().get(id);
  return !matches.value || Boolean(task && matches.value(task));
}

export function Timeline() {
  const history = useHistory();
  useTick(1000);
  const now = Date.now();
  const all = useMemo(() => spansOf(history.entries, presentTasks()), [history.entries]);
  const shown = chosenPeriod(now) ?? { start: 0, end: Infinity };
  const spans = all.filter(
    ({ id, start, end }) => end >= shown.start && start <= shown.end && passesFilter(id),
  );
  return html`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${spans.length > MOST_SPANS && html`<span class="faint">The latest ${number(MOST_SPANS)} of ${number(spans.length)}</span>`}
        <span class="spacer"></span><${Ranges} />
      </div>
      ${
        spans.length
          ? html`<${Lanes} spans=${spans.slice(-MOST_SPANS)} now=${now} />`
          : html`<p class="nothing">
              ${history.loading ? "Loading…" : "No claims to show. Each agent gets a lane when it claims a task."}
            </p>`
      }
    </section>
    <${Activity} history=${history} passes=${passesFilter} />
  </div>`;
}
