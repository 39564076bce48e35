import { layOut } from "./index.js";

/** @import { Layout, LayoutInput } from "./index.js" */

/** A graph with so few nodes and edges is laid out in less time than a worker takes to start. */
const SMALL = 3000;

/** Lays out one graph at a time, large ones off the main thread. */
export class LayoutClient {
  /** @type {Worker | null} */
  #worker = null;

  /** Starts the worker ahead of need. @param {number} size */
  prepare(size) {
    if (size <= SMALL) return null;
    return (this.#worker ??= new Worker(new URL("./worker.js", import.meta.url), {
      type: "module",
    }));
  }

  /** @param {LayoutInput} input @returns {Promise<Layout>} */
  async layOut(input) {
    const worker = this.prepare(input.parent.length + input.from.length);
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
