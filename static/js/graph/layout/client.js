import { layOut } from "./index.js";

/** @import { Layout, Sketch } from "./index.js" */

/** Nodes plus edges. A sketch this small is laid out in less time than a worker takes to start. */
const SMALL = 3000;

/** Lays out one sketch at a time, large ones off the main thread. */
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

  /** @param {Sketch} sketch @returns {Promise<Layout>} */
  async layOut(sketch) {
    const worker = this.prepare(sketch.parent.length + sketch.from.length);
    if (!worker) return layOut(sketch);
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        worker.terminate();
        this.#worker = null;
        reject(new Error(event.message ?? "the layout worker did not load"));
      };
      worker.postMessage(sketch);
    });
  }
}
