// The store's feed: the snapshot that came with the page, then a socket that goes on from there.
import { boot } from "./api.js";

/** @typedef {{ type: string } & Record<string, any>} Message See docs/server.md. The page adds "lost". */

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
const PING_MS = 2000;
/** A server that says nothing for this long, although it was asked, is taken to be down. */
export const SILENCE_MS = 3 * PING_MS;

/** @type {Set<(message: Message) => void>} */
const listeners = new Set();
/** @type {Map<string, string>} The latest request of each type, which every new socket repeats. */
const subscriptions = new Map();
/** @type {WebSocket | undefined} */
let socket;
let resume = "";
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;
/** This adds up timer ticks and not the clock, so that a busy or sleeping page blames no server. */
let silentMs = 0;

/** @param {Message} message */
const deliver = (message) => listeners.forEach((listener) => listener(message));

/** @param {(message: Message) => void} listener Returns a function that removes it. */
export function onMessage(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** @param {Message} request It stands until another of its type replaces it. */
export function subscribe(request) {
  const text = JSON.stringify(request);
  subscriptions.set(request.type, text);
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

/** Connects, unless already connected. A second connection starts with a new snapshot. */
export function connect() {
  if (!boot.store || socket) return;
  clearTimeout(retryTimer);
  const origin = location.origin.replace(/^http/, "ws");
  socket = new WebSocket(`${origin}/ws/v1/stores/${encodeURIComponent(boot.store)}${resume}`);
  [resume, silentMs] = ["", 0];
  socket.onopen = () => subscriptions.forEach((text) => socket?.send(text));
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
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
  reconnectLater();
}

/**
 * A page that came with its snapshot draws that first, and calls `connect` afterwards.
 * @param {(message: Message) => void} listener
 */
export function listen(listener) {
  onMessage(listener);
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
