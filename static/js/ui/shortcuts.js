import { TASK_KEYS } from "../actions/task-commands.js";
import { GRAPH_KEYS } from "../graph/keys.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { mayWrite } from "../model/store.js";
import { openDialog } from "./dialog.js";
import { Keys } from "./picker.js";

/** @typedef {{ label: string, key?: string }} Shortcut */

const LIST_KEYS = [
  { label: "Move", key: "↑ ↓" },
  { label: "Change column on the board", key: "← →" },
  { label: "Extend the selection", key: "Shift ↑ ↓" },
  { label: "Select all", key: "Ctrl A" },
  { label: "Go to the panel", key: "Enter" },
  { label: "Close the panel", key: "Escape" },
];

/** @param {KeyboardEvent} event It is spelled like "E", "Ctrl K" or "?". Command counts as Ctrl. */
export function keyOf({ key = "", ctrlKey, metaKey, altKey, shiftKey }) {
  if (key === "Backspace" && metaKey) return "Delete"; // Most Macs have no other such key.
  const letter = /^[a-z]$/i.test(key);
  const modifiers = [
    (ctrlKey || metaKey) && "Ctrl",
    altKey && "Alt",
    shiftKey && letter && "Shift",
  ];
  return [...modifiers.filter(Boolean), letter ? key.toUpperCase() : key].join(" ");
}

/** @param {{ groups: Record<string, Shortcut[]>, close: () => void }} props */
const Shortcuts = ({ groups, close }) =>
  html`<div class="form shortcuts">
    <div class="row">
      <h2>Keyboard shortcuts</h2>
      <span class="spacer"></span>
      <button class="button quiet square" aria-label="Close" onClick=${() => close()}>
        <${Icon} name="close" />
      </button>
    </div>
    <div class="shortcut-groups">
      ${Object.entries(groups).map(
        ([title, shortcuts]) =>
          html`<section>
            <h3>${title}</h3>
            <dl>
              ${shortcuts.map(
                ({ label, key }) =>
                  key &&
                  html`<div>
                    <dt>${label}</dt>
                    <dd><${Keys} keys=${key} /></dd>
                  </div>`,
              )}
            </dl>
          </section>`,
      )}
    </div>
  </div>`;

/** @param {(Shortcut & { when?: () => unknown })[]} commands */
export function showShortcuts(commands) {
  const groups = {
    Anywhere: commands.filter(({ when }) => !when || when()),
    ...(mayWrite && { "Selected tasks": TASK_KEYS }),
    "Board and table": LIST_KEYS,
    Graph: GRAPH_KEYS,
  };
  return openDialog(Shortcuts, { title: "Keyboard shortcuts", groups });
}
