import { html } from "../html.js";
import { Icon } from "../icons.js";

/** @param {{ label: string, heading: unknown, tools?: unknown, close: () => void, children: unknown }} props */
export const Side = ({ label, heading, tools, close, children }) =>
  html`<aside class="side" tabindex="-1" aria-label=${label}>
    <div class="side-bar">
      ${heading}<span class="spacer"></span>${tools}
      <button
        class="button quiet square"
        aria-label="Close the panel"
        title="Close (Esc)"
        onClick=${close}
      >
        <${Icon} name="close" />
      </button>
    </div>
    <div class="side-body" tabindex="0">${children}</div>
  </aside>`;

/** @param {{ title: string, count?: number, tool?: unknown, children: unknown }} props */
export const Section = ({ title, count, tool, children }) =>
  html`<section class="section" aria-label=${title}>
    <div class="row">
      <h3>${title}</h3>
      ${count ? html`<span class="faint">${count}</span>` : null}<span class="spacer"></span>${tool}
    </div>
    ${children}
  </section>`;
