// The page's entry. `make bundle` joins it with everything that it imports.
import { render } from "../vendor/vendor.js";
import { boot } from "./api.js";
import { html } from "./html.js";
import { later } from "./lazy.js";
import { connection, follow } from "./model/store.js";
import { App } from "./shell/app.js";
import { applyTheme } from "./shell/preferences.js";
import { connect } from "./socket.js";

// The soak benchmark compares these with the store.
export { tasks } from "./model/store.js";

const LONGEST_WAIT_MS = 1500;

applyTheme();
if (!boot.store) connection.value = "live";
follow();
render(html`<${App} />`, /** @type {Element} */ (document.getElementById("app")));

/** The rest waits for the graph's first frame, if there is going to be one soon. */
const painted = new Promise((resolve) => {
  if (!document.querySelector(".graph")) return resolve(undefined);
  setTimeout(resolve, LONGEST_WAIT_MS);
  new PerformanceObserver((_, observer) => resolve(observer.disconnect())).observe({
    type: "mark",
  });
});
painted.then(connect).then(later);
