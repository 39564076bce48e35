// The store's feed: the snapshot that came with the page, then a socket that goes on from there.
import { boot } from "./api.js";

/** @typedef {{ type: "lost" } | { type: "snapshot" | "change", seq: number } & Record<string, any>} Message */

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;

/** @type {(message: Message) => void} */
let deliver;
/** @type {WebSocket | undefined} */
let socket;
let resume = "";
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;

/** Connects, unless already connected. A second connection starts with a new snapshot. */
export function connect() {
  if (!boot.store || socket) return;
  clearTimeout(retryTimer);
  const origin = location.origin.replace(/^http/, "ws");
  socket = new WebSocket(`${origin}/ws/v1/stores/${encodeURIComponent(boot.store)}${resume}`);
  resume = "";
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

/**
 * A page that came with its snapshot draws that first, and calls `connect` afterwards.
 * @param {(message: Message) => void} listener
 */
export function listen(listener) {
  deliver = listener;
  for (const script of document.querySelectorAll("script.snapshot")) {
    const part = JSON.parse(script.textContent);
    script.remove();
    resume = `?since=${part.seq}`;
    deliver(part);
  }
  if (!resume) connect();
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", connect);
}
