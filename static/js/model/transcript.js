// One attempt's conversation and log, as the server pushes them.
import { signal, useLayoutEffect, useMemo } from "../../vendor/vendor.js";
import { number } from "../format.js";
import { onMessage, subscribe } from "../socket.js";

/** @import { Message } from "../socket.js" */

/**
 * @typedef {object} ActivityEntry See graphstore/records/conversations.py.
 * @property {string} id
 * @property {"message" | "thought" | "tool" | "person" | "remark"} kind
 * @property {number} time
 * @property {string} [text]
 * @property {string} [title]
 * @property {"pending" | "running" | "completed" | "failed"} [outcome]
 * @property {string} [by]
 * @property {boolean} [continues] The page has cut it from the end of a long text.
 */

/** A longer message becomes several entries, so that adding to it lays out only the last. */
const PIECE_LENGTH = 4000;

/** @param {string} text The cuts fall in the same places however the text has arrived. */
function piecesOf(text) {
  const pieces = [];
  while (text.length > PIECE_LENGTH) {
    const head = text.slice(0, PIECE_LENGTH);
    const wholeCharacters = PIECE_LENGTH - +/[\ud800-\udbff]$/.test(head);
    const cut = head.lastIndexOf("\n") + 1 || head.lastIndexOf(" ") + 1 || wholeCharacters;
    pieces.push(text.slice(0, cut));
    text = text.slice(cut);
  }
  return [...pieces, text];
}

/** @param {number} bytes */
const leftOut = (bytes) => `… ${number(bytes)} bytes left out …`;

/** A new socket sends it all again. What is on show stays until the new copy has caught up. */
class Transcript {
  /** The list grows in place, so a change is a new object around it. */
  conversation = signal({ entries: /** @type {ActivityEntry[]} */ ([]) });
  log = signal("");
  error = signal("");
  started = signal(false);
  /** @type {ActivityEntry[]} */
  #entries = [];
  /** @type {Map<string, number>} */
  #places = new Map();
  #head = "";
  #shownHead = 0;
  #tail = "";

  /** @param {Message} message */
  receive(message) {
    if (message.type === "attempt") this.error.value = "";
    if (message.reset) {
      [this.#entries, this.#places, this.#head] = [[], new Map(), ""];
      this.started.value = true;
    } else if (message.type === "error") this.error.value = message.error.message;
    else if (!this.started.peek()) return;
    else if (message.type === "activity") this.#extendConversation(message);
    else if (message.type === "log") this.#extendLog(message);
  }

  /** @param {Message} message */
  #extendConversation({ entries, omitted, offset, more }) {
    if (omitted) this.#add({ id: ` ${offset}`, kind: "remark", time: 0, text: leftOut(omitted) });
    for (const entry of entries) this.#add(entry);
    if (!more) this.conversation.value = { entries: this.#entries };
  }

  /** @param {ActivityEntry} entry One whose id has come before replaces a tool call, or adds to a text. */
  #add(entry) {
    const entries = this.#entries;
    let place = this.#places.get(entry.id) ?? entries.length;
    if (entry.kind === "tool") entries[place] = entry;
    else {
      const earlier = entries[place];
      const [first, ...rest] = piecesOf((earlier?.text ?? "") + (entry.text ?? ""));
      entries[place] = { ...(earlier ?? entry), text: first };
      for (const text of rest) place = entries.push({ ...entry, text, continues: true }) - 1;
    }
    this.#places.set(entry.id, place);
  }

  /** @param {Message} message */
  #extendLog({ text, tail }) {
    this.#head += text;
    if (tail) this.#tail = (tail.omitted ? `\n${leftOut(tail.omitted)}\n` : "") + tail.text;
    if (this.#head.length < this.#shownHead) return;
    this.#shownHead = this.#head.length;
    this.log.value = this.#head + this.#tail;
  }
}

/**
 * A socket follows one attempt at a time, so only one component may use this at once.
 * @param {string} id
 * @param {number} attempt
 */
export function useTranscript(id, attempt) {
  const transcript = useMemo(() => new Transcript(), [id, attempt]);
  useLayoutEffect(() => {
    const stop = onMessage((message) => {
      // Messages about the attempt that was open before may still be on their way.
      const about = message.attempt?.number ?? message.attempt ?? attempt;
      if (message.task_id === id && about === attempt) transcript.receive(message);
    });
    subscribe({ type: "watch_task", task_id: id, attempt });
    return () => {
      stop();
      subscribe({ type: "watch_task", task_id: null });
    };
  }, [transcript]);
  return transcript;
}
