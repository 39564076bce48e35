// When the focused control is removed, the focus stays where that was, and not on the page's top.

const REGIONS = ".side, .inbox, dialog";

/** @type {HTMLElement[]} The focused element and its ancestors, the nearest first. */
let path = [];

/** The group takes the focus and not the next button, which a second Enter would press. */
function refocus() {
  if (path[0].isConnected || document.activeElement !== document.body) return;
  const side = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".side")]);
  for (const group of [...path.filter((one) => one.isConnected && one.closest(REGIONS)), ...side]) {
    if (!group.hasAttribute("tabindex")) group.tabIndex = -1;
    group.focus({ preventScroll: true });
    if (document.activeElement === group) return;
  }
}

export function keepFocus() {
  const observer = new MutationObserver(refocus);
  addEventListener("focusin", (event) => {
    observer.disconnect();
    path = event.composedPath().filter((node) => node instanceof HTMLElement);
    if (!path[0]?.closest(REGIONS)) return;
    for (const ancestor of path.slice(1)) observer.observe(ancestor, { childList: true });
  });
}
