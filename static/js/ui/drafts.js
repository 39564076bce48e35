// What a person has typed and not yet sent. It outlives Esc and a reload, and goes at logout.
import { effect, signal, useRef } from "../../vendor/vendor.js";
import { boot } from "../api.js";

/** @import { Signal } from "@preact/signals" */

/** The admin's theme.js removes these keys too, when someone logs out there. */
const PREFIX = "taskweb.draft.";

/** @type {Map<string, Signal<string>>} */
const drafts = new Map();

addEventListener("storage", ({ key, newValue }) => {
  const changed = drafts.get(key ?? "");
  if (changed) changed.value = newValue ?? "";
});

/** @type {(key: string, text: string) => void} */
function save(key, text) {
  localStorage.removeItem(key);
  try {
    if (text) localStorage.setItem(key, text);
  } catch {
    // The browser's storage is full, so this draft lasts only as long as the page.
  }
}

/**
 * Returns the text that this user has under this name.
 * @param {string} name
 * @param {string | null} [store] By default, the page's own.
 */
export function draft(name, store = boot.store) {
  const key = PREFIX + JSON.stringify([boot.user, store, name]);
  const known = drafts.get(key);
  if (known) return known;
  const text = signal(localStorage.getItem(key) ?? "");
  // Writing back what another tab has just written would send the two tabs' events in a circle.
  effect(() => void (text.value === (localStorage.getItem(key) ?? "") || save(key, text.value)));
  drafts.set(key, text);
  return text;
}

export function discardAllDrafts() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}

/**
 * Keeps a text box's content. The text stays in the box until the store has taken it.
 * @param {string} name
 * @param {string} [store]
 */
export function useDraft(name, store) {
  const text = draft(name, store);
  const sending = useRef(false);
  const field = {
    value: text.value,
    onInput: (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) =>
      (text.value = currentTarget.value),
  };
  async function send(/** @type {(text: string) => Promise<unknown>} */ to) {
    const typed = text.value;
    if (!typed.trim() || sending.current) return;
    sending.current = true;
    await to(typed).finally(() => (sending.current = false));
    if (text.value.startsWith(typed)) text.value = text.value.slice(typed.length);
  }
  return { field, isEmpty: !text.value.trim(), send };
}
