// Choices that belong to this browser, shared by its tabs.
import { effect, signal } from "../../vendor/vendor.js";

/** @param {string} name */
function setting(name) {
  const key = `taskweb.${name}`;
  const value = signal(localStorage.getItem(key));
  addEventListener("storage", () => (value.value = localStorage.getItem(key)));
  effect(() =>
    value.value ? localStorage.setItem(key, value.value) : localStorage.removeItem(key),
  );
  return value;
}

/** The theme is "light", "dark", or null to follow the system. */
export const theme = setting("theme");
export const notifying = setting("notifications");

export function applyTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    document.documentElement.dataset.theme = theme.value ?? (dark.matches ? "dark" : "light");
  };
  dark.addEventListener("change", apply);
  effect(apply);
}
