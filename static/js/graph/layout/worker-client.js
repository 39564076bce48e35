import { layOut } from "./index.js";

/** @import { Layout, LayoutInput } from "./index.js" */

/** A graph with so few nodes and edges is laid out in less time than a worker takes to start. */
const SMALL = 3000;
/** Until its first graph, a page has nothing to keep moving, and a worker would only delay that. */
const SMALL_AT_FIRST = 30_000;
/** The worker then starts this much later, so that it is there even if the server later is not. */
const START_DELAY_MS = 500;

/** Lays out one graph at a time, large ones off the main thread. */
export class LayoutClient {
  /** @type {Worker | null} */
  #worker = null;
  #small = SMALL_AT_FIRST;

  /** Starts the worker ahead of need. @param {number} size */
  prepare(size) {
    if (size <= this.#small) return null;
    return (this.#worker ??= new Worker(new URL("./worker.js", import.meta.url), {
      type: "module",
    }));
  }

  /** @param {LayoutInput} input @returns {Promise<Layout>} */
  async layOut(input) {
    const size = input.parent.length + input.from.length;
    const worker = this.prepare(size);
    if (this.#small !== SMALL) setTimeout(() => this.prepare(size), START_DELAY_MS);
    this.#small = SMALL;
    if (!worker) return layOut(input);
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        worker.terminate();
        this.#worker = null;
        reject(new Error(event.message ?? "the layout worker did not load"));
      };
      worker.postMessage(input);
    });
  }
}
