// Hooks that several views share: timers, loading and sizes.
import { useEffect, useRef, useState } from "../../vendor/vendor.js";

/** @import { Refusal } from "../api.js" */

/**
 * Calls back at an interval while the page can be seen.
 * @param {number} ms
 * @param {() => unknown} callback
 */
export function useEvery(ms, callback) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || callback(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}

/** @param {number} ms Draws the component again at an interval, and returns a count of the times. */
export function useTick(ms) {
  const [tick, setTick] = useState(0);
  useEvery(ms, () => setTick((last) => last + 1));
  return tick;
}

/** Returns a function that draws the component again. */
export function useRedraw() {
  const [, setRenders] = useState(0);
  return () => setRenders((count) => count + 1);
}

/**
 * Loads again whenever `inputs` change, one request at a time and at most once in `pauseMs`.
 * The last answer stays until the next arrives, so nothing flickers.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @returns {{ data?: T, error?: Refusal }}
 */
export function useLoaded(load, inputs, pauseMs = 0) {
  const [answer, setAnswer] = useState({});
  const job = useRef({ load, wanted: false, running: false }).current;
  job.load = load;
  async function drain() {
    for (job.running = true; job.wanted;) {
      job.wanted = false;
      await job.load().then(
        (data) => setAnswer({ data }),
        (error) => setAnswer((last) => ({ ...last, error })),
      );
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    job.running = false;
  }
  useEffect(() => {
    job.wanted = true;
    if (!job.running) drain();
    return () => void (job.wanted = false);
  }, inputs);
  return answer;
}

/** Measures an element, for drawings that fill it. */
export function useSize() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, width: size.width, height: size.height };
}
