// The store's feed. The page loads this file on its own and first, so that the snapshot is on its
// way while the other modules are still arriving.

/** @import { Boot } from "./types.js" */
/** @typedef {{ type: "lost" } | { type: "snapshot" | "change", seq: number } & Record<string, any>} Message */

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");

// `/` lists the stores, unless there is only one to look at.
if (location.pathname === "/" && (boot.stores.length > 1 || location.search === "?all")) {
  Object.assign(boot, { store: null, can_edit: false });
}

/** @type {Message[]} */
const backlog = [];
/** @type {(message: Message) => void} */
let deliver = (message) => void backlog.push(message);
/** @type {WebSocket | undefined} */
let socket;
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;

/** Connects, unless already connected. Each connection starts with a snapshot, so none has a gap. */
export function connect() {
  if (!boot.store || socket) return;
  clearTimeout(retryTimer);
  const origin = location.origin.replace(/^http/, "ws");
  socket = new WebSocket(`${origin}/ws/v1/stores/${encodeURIComponent(boot.store)}`);
  socket.onmessage = ({ data }) => {
    retryMs = FIRST_RETRY_MS;
    deliver(JSON.parse(data));
  };
  socket.onclose = () => {
    socket = undefined;
    // Jitter keeps many pages from returning to a restarted server in the same instant.
    retryTimer = setTimeout(connect, retryMs * (0.5 + Math.random() / 2));
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    deliver({ type: "lost" });
  };
}

/** @param {(message: Message) => void} listener Gets every message since the page opened. */
export function listen(listener) {
  deliver = listener;
  backlog.splice(0).forEach(listener);
}

connect();
addEventListener("online", connect);
document.addEventListener("visibilitychange", connect);
