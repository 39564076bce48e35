// Keeps the drawing in step with the plan, the options and the selection, and moves the camera.

import { handleOf, openingView, viewShowing } from "./camera-targets.js";
import { covers, overlaps } from "./geometry.js";
import { Highlighting } from "./highlighting.js";
import { LayoutQueue } from "./layout-queue.js";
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

export class GraphController {
  taskIndex = new TaskIndex();
  visibility = new Visibility(this.taskIndex);
  highlighting = new Highlighting(this.taskIndex, this.visibility);
  /** This says why something could not be drawn. */
  error = "";
  layoutQueue = new LayoutQueue(this.visibility, {
    onScene: (scene, fresh) => this.#onScene(scene, fresh),
    onError: (error) => this.fail("The graph could not be laid out", error),
  });
  /** The camera does these once there is a scene and a size. */
  #due = { open: true, reveal: false };
  /** The person has just acted on this task, so the next scene keeps it in view. */
  watched = "";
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
      onResize: () => this.#onResize(),
    });
    this.#watcher = new ScheduleWatcher(fetchPlan, {
      onSchedule: (schedule) => this.#onSchedule(schedule),
      onError: (error) => this.fail("The plan could not be fetched", error),
    });
  }

  /**
   * Without a change of shape this costs only what changed.
   * @param {Map<string, Task>} all @param {Change[]} changes
   */
  update(all, changes) {
    const { taskIndex, visibility, renderer } = this;
    const reshaped = taskIndex.follow(all, changes);
    const tasks = changes.flatMap(({ after }) => after ?? []);
    const nodeOf = renderer.scene?.nodeOf;
    const appears = (/** @type {Task} */ task) => !nodeOf?.has(task.id) && visibility.wants(task);
    if (visibility.options.waves || visibility.options.critical) void this.#watcher.refresh();
    if (!nodeOf || reshaped || tasks.some(appears)) this.layoutQueue.request();
    if (!nodeOf || (reshaped && tasks.length > nodeOf.size / 2)) return;
    const touched = tasks.flatMap((task) => [task, ...taskIndex.ancestors(task)]);
    renderer.touch(touched.flatMap(({ id }) => nodeOf.get(id) ?? []));
  }

  /** @param {Options} options */
  setOptions(options) {
    const { visibility } = this;
    const [old, finished] = [visibility.options, visibility.showsFinished];
    const differs = (/** @type {keyof Options} */ name) =>
      (old[name] || false) !== (options[name] || false);
    visibility.options = options;
    if (!options.waves && !options.critical) visibility.schedule = null;
    else if (differs("waves") || differs("critical")) void this.#watcher.refresh();
    const awaitsWaves = options.waves && !visibility.schedule;
    if (
      differs("focus") ||
      finished !== visibility.showsFinished ||
      (differs("waves") && !awaitsWaves)
    ) {
      this.tidy();
    }
    if (differs("critical") || differs("redundant")) this.refreshHighlights();
    this.renderer.requestFrame();
  }

  /** @param {string[]} ids @param {boolean} reveal bring the last into view */
  select(ids, reveal) {
    this.highlighting.selection = ids;
    this.#due.reveal = reveal;
    if (reveal) this.ensureShown(ids.slice(-1));
    else this.visibility.pinned = [];
    this.refreshHighlights();
    this.#moveCamera();
  }

  /** Makes sure that these tasks have cards of their own. @param {string[]} ids */
  ensureShown(ids) {
    const { scene } = this.renderer;
    const hidden = ids.flatMap((id) =>
      scene?.own(id) ? [] : (this.taskIndex.tasks.get(id) ?? []),
    );
    this.visibility.pinned = ids;
    for (const task of hidden) this.visibility.unfoldAround(task);
    if (hidden.length) this.layoutQueue.request({ toggled: scene?.nodeOf.get(hidden[0].id)?.id });
  }

  /** @param {Node} node */
  toggleFold(node) {
    this.visibility.folds.set(node.id, !node.folded);
    this.watched = node.id;
    const leavesHole = !node.folded && this.renderer.scene?.keepsRoomFor(node);
    this.layoutQueue.request(leavesHole ? { fresh: true } : { toggled: node.id });
  }

  /** Lays the graph out afresh. */
  tidy() {
    if (!this.#due.reveal) this.visibility.pinned = [];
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

  /** @param {Scene} scene @param {boolean} fresh */
  #onScene(scene, fresh) {
    const { renderer, highlighting } = this;
    const watched = renderer.scene?.own(this.watched);
    const before = watched ?? (fresh ? this.#anchorCard(scene) : this.renderer.current);
    this.watched = "";
    const wanted = this.taskIndex.tasks.get(highlighting.primary ?? "");
    this.error = "";
    renderer.show(scene);
    highlighting.refresh(scene);
    this.#onSceneShown();
    if (this.#due.reveal && wanted && !scene.own(wanted.id) && !this.visibility.waves) {
      this.ensureShown([wanted.id]);
    }
    if (!fresh) this.#keepInView(before);
    else if (!this.#keepAnchorInPlace(before, Boolean(watched))) this.#due.open = true;
    this.#moveCamera();
  }

  /**
   * Returns the card that a person is most likely watching, of those that the next scene has too.
   * @param {Scene} next
   */
  #anchorCard(next) {
    const { scene, camera } = this.renderer;
    const inView = scene?.nodesIn(camera.visible).filter((node) => next.own(node.id)) ?? [];
    const selected = inView.find((node) => node.id === this.highlighting.primary);
    if (selected || this.visibility.waves || this.visibility.filter) return selected;
    const cards = inView.filter((node) => !node.levels && covers(camera.visible, node));
    return cards.toSorted((a, b) => b.weight - a.weight)[0];
  }

  /**
   * After a fresh layout that card stays where it is on screen, unless everything now fits.
   * @param {Node | undefined} before its node in the previous scene @param {boolean} regardless
   */
  #keepAnchorInPlace(before, regardless) {
    const { scene, camera } = this.renderer;
    const after = before && scene?.own(before.id);
    if (!before || !after) return false;
    if (!regardless && camera.fitting(camera.bounds).zoom >= camera.zoom * 0.7) return false;
    const { x, y, zoom } = camera;
    camera.jump({ x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom, zoom });
    return true;
  }

  /** Follows a card that an edge has pushed off the screen. @param {Node} [before] */
  #keepInView(before) {
    const { scene, camera } = this.renderer;
    const after = before && scene?.own(before.id);
    if (!before || !after || (before.x === after.x && before.y === after.y)) return;
    if (overlaps(camera.visible, handleOf(before))) camera.glide(camera.showing(handleOf(after)));
  }

  #moveCamera() {
    const { scene, camera } = this.renderer;
    if (!this.#due.open && !this.#due.reveal) return;
    this.renderer.measure();
    if (!scene?.nodes.length || !camera.width || !camera.height) return;
    const opens = this.#due.open;
    if (opens) {
      camera.jump(openingView(scene, camera));
      this.#showCriticalPath("jump");
    }
    this.#due.open = false;
    const node = scene.own(this.highlighting.primary ?? "");
    if (node && (opens || this.#due.reveal))
      camera[opens ? "jump" : "glide"](viewShowing(node, camera, opens));
    // A link may be opened before the feed has brought its task.
    const { primary } = this.highlighting;
    const awaited = this.layoutQueue.pending || (primary && !this.taskIndex.tasks.has(primary));
    if (node || !awaited) this.#due.reveal = false;
  }

  /** A panel that opens must not cover the card that it describes. */
  #onResize() {
    const { camera } = this.renderer;
    const node = this.renderer.current;
    if (this.#due.open || this.#due.reveal) return this.#moveCamera();
    if (node && this.#wasInView(node)) camera.glide(camera.showing(handleOf(node)));
  }

  /** @param {Node} node */
  #wasInView(node) {
    const { visible, zoom } = this.renderer.camera;
    return overlaps({ ...visible, width: innerWidth / zoom, height: innerHeight / zoom }, node);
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
    if (first) this.#showCriticalPath("glide");
  }

  /** @param {"glide" | "jump"} how */
  #showCriticalPath(how) {
    const {
      visibility,
      renderer: { scene, camera },
    } = this;
    const start = visibility.options.critical && visibility.schedule?.critical_path[0];
    const node = start && scene?.nodeOf.get(start);
    if (node) camera[how](viewShowing(node, camera));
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
