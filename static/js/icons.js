import { html } from "./html.js";
import { STATE_ICONS } from "./states.js";

/** @import { Look } from "./states.js" */

/** A folded group has this in place of a state's icon. */
export const STACK_ICON = { stroke: "M8 2l6 3-6 3-6-3ZM2 8l6 3 6-3M2 11l6 3 6-3" };

const PATHS = {
  graph: "M1.5 6h4v4h-4ZM10.5 2h4v4h-4ZM10.5 10h4v4h-4ZM5.5 8c3 0 2-4 5-4M5.5 8c3 0 2 4 5 4",
  board: "M2 2.5h3v11H2ZM6.5 2.5h3v7h-3ZM11 2.5h3v9h-3Z",
  table: "M2 3h12v10H2ZM2 6.5h12M2 9.8h12M6 3v10",
  timeline: "M2 4h6M5 8h9M3.5 12h6",
  insights: "M2 2v12h12M5 10l2.5-3 2.5 2 3.5-4.5",
  bell: "M4 11V7a4 4 0 0 1 8 0v4l1.2 1H2.8ZM6.8 14h2.4",
  runner: "M1.8 3h12.4v10H1.8ZM4.5 6.2 6.7 8l-2.2 1.8M8.5 10h3",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5 14 14",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3.5 8.5l3 3 6-7",
  down: "M4.5 6.5 8 10l3.5-3.5",
  up: "M4.5 9.5 8 6l3.5 3.5",
  right: "M6.5 4.5 10 8l-3.5 3.5",
  left: "M9.5 4.5 6 8l3.5 3.5",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4ZM9.5 4.1l2.4 2.4",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  play: "M5 3v10l8-5Z",
  pause: "M5.5 3v10M10.5 3v10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  history: "M2.5 8a5.5 5.5 0 1 0 1.7-4M2.5 2.5v3h3M8 5v3l2 1.5",
  finished: STATE_ICONS.completed.stroke,
  critical: "M9 1.8 3.5 9H8l-1 5.2L12.5 7H8Z",
  waves: "M3 3v10M8 5v6M13 3v10",
  focus: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM8 1.5V4M8 12v2.5M1.5 8H4M12 8h2.5",
  follow: "M13.5 2.5 2.5 7l4.7 1.8L9 13.5Z",
  stack: STACK_ICON.stroke,
  tidy: "M2.5 2.5h4v4h-4ZM9.5 2.5h4v4h-4ZM2.5 9.5h4v4h-4ZM9.5 9.5h4v4h-4Z",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;

/** @param {{ look: Look }} props */
export function StateIcon({ look }) {
  const { stroke, fill } = STATE_ICONS[look];
  return html`<svg class="icon state-icon" data-look=${look} viewBox="0 0 16 16" aria-hidden="true">
    <path d=${stroke} />
    ${fill && html`<path class="solid" d=${fill} />`}
  </svg>`;
}
