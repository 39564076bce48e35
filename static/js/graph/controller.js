// Keeps the drawing in step with the plan, the options and the selection.

import { ZoomFolding } from "./folding.js";
import { Follower, Framing } from "./framing.js";
import { Highlighting } from "./highlighting.js";
import { LayoutQueue } from "./layout-queue.js";
import { SCREENFUL } from "./layout/index.js";
import { Renderer } from "./renderer.js";
import { TaskIndex } from "./task-index.js";
import { Visibility } from "./visibility.js";

/** @import { Change } from "../model/task-map.js" */
/** @import { Task } from "../types.js" */
/** @import { Options, Schedule } from "./visibility.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Scene } from "./scene.js" */

/** Planning costs the server O(plan), so a burst of changes asks once. */
const SCHEDULE_PAUSE_MS = 250;
/** A change to one of these options changes what is shown. */
const SHAPING = /** @type {const} */ (["focus", "steps", "folded", "fold", "unfold"]);

export class GraphController {
  taskIndex = new TaskIndex();
  visibility = new Visibility(this.taskIndex);
  highlighting = new Highlighting(this.taskIndex, this.visibility);
  /** This says why something could not be drawn. */
  error = "";
  layoutQueue = new LayoutQueue(this.visibility, {
    onStart: () => this.#measureRoom(),
    onScene: (scene, fresh) => this.#onScene(scene, fresh),
    onError: (error) => this.fail("The graph could not be laid out", error),
  });
  #zoomFolding;
  #follower;
  #watcher;
  #onSceneShown;

  /**
   * @param {HTMLElement} root
   * @param {{ onFrame(): void, onScene(): void, fetchPlan?(): Promise<Schedule | null> }} listener
   */
  constructor(root, { onFrame, onScene, fetchPlan }) {
    this.#onSceneShown = onScene;
    this.renderer = new Renderer(root, this.highlighting, {
      onFrame,
      onResize: () => this.framing.onResize(),
      onRest: () => this.#zoomFolding.onRest(),
    });
    this.framing = new Framing(
      this.renderer,
      this.highlighting,
      this.visibility,
      () => this.#awaitsSelection,
    );
    this.#zoomFolding = new ZoomFolding(this.renderer, this.visibility, (id) =>
      this.#showToggled(id),
    );
    this.#follower = new Follower(this);
    addEventListener("resize", () => this.#refit());
    this.#watcher = new ScheduleWatcher(fetchPlan, {
      onSchedule: (schedule) => this.#onSchedule(schedule),
      onError: (error) => this.fail("The plan could not be fetched", error),
    });
  }

  /**
   * A change of state, or one new leaf, costs only what changed. The rest takes a layout.
   * @param {Map<string, Task>} all @param {Change[]} changes
   */
  update(all, changes) {
    const { taskIndex, visibility, renderer } = this;
    const reshaped = taskIndex.follow(all, changes) && !this.#addLeaf();
    const tasks = changes.flatMap(({ after }) => after ?? []);
    const nodeOf = renderer.scene?.nodeOf;
    const appears = (/** @type {Task} */ task) => !nodeOf?.has(task.id) && visibility.wants(task);
    if (visibility.options.waves || visibility.options.critical) void this.#watcher.refresh();
    if (!nodeOf || reshaped || tasks.some(appears)) this.layoutQueue.request();
    if (!nodeOf || (reshaped && tasks.length > nodeOf.size / 2)) return;
    const touched = tasks.flatMap((task) => [task.id, ...visibility.groups.around(task)]);
    renderer.touch(touched.flatMap((id) => nodeOf.get(id) ?? []));
    if (changes.some(({ before, after }) => before?.state !== after?.state))
      this.#follower.schedule();
  }

  /** @param {Options} options */
  setOptions(options) {
    const { visibility } = this;
    const [old, finished] = [visibility.options, visibility.showsFinished];
    const differs = (/** @type {keyof Options} */ name) =>
      String(old[name] ?? "") !== String(options[name] ?? "");
    visibility.options = options;
    if (!options.waves && !options.critical) visibility.schedule = null;
    else if (differs("waves") || differs("critical")) void this.#watcher.refresh();
    const awaitsWaves = options.waves && !visibility.schedule;
    if (
      SHAPING.some(differs) ||
      finished !== visibility.showsFinished ||
      (differs("waves") && !awaitsWaves)
    ) {
      this.tidy();
    }
    if (differs("follow")) this.#follower.schedule();
    if (differs("critical") || differs("redundant")) this.refreshHighlights();
    this.renderer.requestFrame();
  }

  /** @param {string[]} ids @param {boolean} reveal bring the last into view */
  select(ids, reveal) {
    this.highlighting.selection = ids;
    this.framing.reveals = reveal;
    if (reveal) this.ensureShown(ids.slice(-1));
    else this.visibility.pinned = [];
    this.refreshHighlights();
    this.framing.move();
  }

  /** Makes sure that these tasks have cards of their own. @param {string[]} ids */
  ensureShown(ids) {
    const { scene } = this.renderer;
    const hidden = ids.flatMap((id) =>
      scene?.own(id) ? [] : (this.taskIndex.tasks.get(id) ?? []),
    );
    this.visibility.pinned = ids;
    const around = hidden.flatMap((task) => this.visibility.groups.around(task));
    for (const id of around) this.visibility.setOpenForNow(id, true);
    if (hidden.length) this.layoutQueue.request({ toggled: scene?.nodeOf.get(hidden[0].id)?.id });
  }

  /** @param {Node} node */
  toggleFold(node) {
    this.visibility.setFolded(node.id, !node.folded);
    this.#showToggled(node.id);
  }

  /** Lays the graph out afresh. */
  tidy() {
    if (!this.framing.reveals) this.visibility.pinned = [];
    this.layoutQueue.request({ fresh: true });
  }

  refreshHighlights() {
    if (this.renderer.scene) this.highlighting.refresh(this.renderer.scene);
    this.renderer.redraw();
  }

  /** @param {string} what @param {Error} error */
  fail(what, error) {
    this.error = `${what}: ${error.message}`;
    this.renderer.requestFrame();
  }

  /** A link may be opened before the feed has brought its task. */
  get #awaitsSelection() {
    const { primary } = this.highlighting;
    return (
      this.layoutQueue.pending || (primary !== undefined && !this.taskIndex.tasks.has(primary))
    );
  }

  /** @returns {boolean} whether the plan's new shape is shown without a layout */
  #addLeaf() {
    const { taskIndex, layoutQueue, highlighting, renderer } = this;
    const leaf = taskIndex.newLeaf;
    // A task that was selected before it arrived changes what is lit, and where the camera goes.
    const node = leaf && !highlighting.selection.includes(leaf.id) && layoutQueue.addLeaf(leaf);
    if (!node || !renderer.scene) return false;
    highlighting.refresh(renderer.scene);
    renderer.showLeaf(node);
    this.framing.onArrival([node]);
    return true;
  }

  /** @param {string} id a group that has been folded or opened */
  #showToggled(id) {
    this.framing.watched = id;
    this.layoutQueue.request({ toggled: id });
  }

  /** A picture that was made to fit the window is made again, unless the person is using it. */
  #refit() {
    const size = this.renderer.scene?.nodes.length ?? Infinity;
    if (size <= SCREENFUL && this.framing.unattended) this.tidy();
  }

  #measureRoom() {
    const { renderer, visibility } = this;
    renderer.measure();
    const { width, height } = renderer.camera.clear;
    if (renderer.camera.width) visibility.room = { width, height };
    visibility.selected = renderer.scene?.own(this.highlighting.primary ?? "")?.id ?? "";
  }

  /** @param {Scene} scene @param {boolean} fresh */
  #onScene(scene, fresh) {
    const { renderer, highlighting, framing } = this;
    const previous = renderer.scene;
    const wanted = this.taskIndex.tasks.get(highlighting.primary ?? "");
    this.error = "";
    renderer.show(scene);
    highlighting.refresh(scene);
    this.#onSceneShown();
    if (framing.reveals && wanted && !scene.own(wanted.id) && !this.visibility.waves) {
      this.ensureShown([wanted.id]);
    }
    framing.onScene(previous, fresh);
  }

  /** @param {Schedule | null} schedule */
  #onSchedule(schedule) {
    const { visibility } = this;
    if (!visibility.options.waves && !visibility.options.critical) return;
    const [first, waves] = [!visibility.schedule, JSON.stringify(visibility.waves)];
    visibility.schedule = schedule;
    this.error = "";
    if (waves !== JSON.stringify(visibility.waves))
      this.layoutQueue.request(first || !schedule ? { fresh: true } : {});
    this.refreshHighlights();
    if (first) this.framing.showCriticalPath("glide");
  }
}

/** Keeps the store's waves and critical path current while they are shown. */
class ScheduleWatcher {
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
      await new Promise((resolve) => setTimeout(resolve, SCHEDULE_PAUSE_MS));
    }
    this.#busy = false;
  }
}
