// The store's feed: the snapshot that came with the page, then a socket that goes on from there.
import { boot } from "./api.js";

/** @typedef {{ type: "lost" } | { type: "snapshot" | "change", seq: number } & Record<string, any>} Message */

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
const PING_MS = 2000;
/** A server that says nothing for this long, although it was asked, is taken to be down. */
export const SILENCE_MS = 3 * PING_MS;

/** @type {(message: Message) => void} */
let deliver;
/** @type {WebSocket | undefined} */
let socket;
let resume = "";
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;
/** This adds up timer ticks and not the clock, so that a busy or sleeping page blames no server. */
let silentMs = 0;

/** Connects, unless already connected. A second connection starts with a new snapshot. */
export function connect() {
  if (!boot.store || socket) return;
  clearTimeout(retryTimer);
  const origin = location.origin.replace(/^http/, "ws");
  socket = new WebSocket(`${origin}/ws/v1/stores/${encodeURIComponent(boot.store)}${resume}`);
  [resume, silentMs] = ["", 0];
  socket.onmessage = ({ data }) => {
    [retryMs, silentMs] = [FIRST_RETRY_MS, 0];
    const message = JSON.parse(data);
    if (message.type !== "pong") deliver(message);
  };
  socket.onclose = reconnectLater;
}

function reconnectLater() {
  socket = undefined;
  // Jitter keeps many pages from returning to a restarted server in the same instant.
  retryTimer = setTimeout(connect, retryMs * (0.5 + Math.random() / 2));
  retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  deliver({ type: "lost" });
}

/** A frozen server, or a network that drops everything, leaves the socket open. */
function checkAlive() {
  if (!socket || document.hidden) return;
  silentMs += PING_MS;
  if (silentMs < SILENCE_MS) {
    if (socket.readyState === WebSocket.OPEN) socket.send("ping");
    return;
  }
  // Closing waits for the server's answer too, so the page does not wait for that event.
  socket.onclose = socket.onmessage = null;
  socket.close();
  reconnectLater();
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
  setInterval(checkAlive, PING_MS);
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", connect);
}
