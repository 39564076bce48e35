// Keeps the store's waves and critical path current while they are shown.

/** @import { Schedule } from "./lens.js" */

/** Planning costs the server O(plan), so a burst of changes asks once. */
const PAUSE_MS = 250;

export class ScheduleWatcher {
  #wanted = false;
  #busy = false;
  #fetch;
  #listener;

  /**
   * @param {(() => Promise<Schedule | null>) | undefined} fetch
   * @param {{ onSchedule(schedule: Schedule | null): void, onError(error: Error): void }} listener
   */
  constructor(fetch, listener) {
    this.#fetch = fetch;
    this.#listener = listener;
  }

  async refresh() {
    this.#wanted = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#wanted) {
      this.#wanted = false;
      await this.#fetch?.().then(this.#listener.onSchedule, this.#listener.onError);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#busy = false;
  }
}
