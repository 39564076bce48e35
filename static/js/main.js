import { effect, render } from "../vendor/vendor.js";
import { html } from "./html.js";
import { connection, follow, loaded } from "./model/plan.js";
import { App } from "./shell/app.js";
import { loadTheRest } from "./shell/lazy.js";
import { applyTheme } from "./shell/settings.js";
import { boot } from "./socket.js";

const FIRST_PAINT_MS = 250;

applyTheme();
if (!boot.store) connection.value = "live";
render(html`<${App} />`, /** @type {Element} */ (document.getElementById("app")));
follow();

const stopWaiting = effect(() => {
  if (boot.store && !loaded.value) return;
  setTimeout(() => {
    stopWaiting();
    loadTheRest();
  }, FIRST_PAINT_MS);
});
