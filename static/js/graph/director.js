// Keeps the picture in step with the plan, the options and the selection, and moves the camera.

import { Arranger } from "./arranger.js";
import { Emphasis } from "./emphasis.js";
import { handleOf, openingView, viewShowing } from "./framing.js";
import { covers, overlaps } from "./geometry.js";
import { Lens } from "./lens.js";
import { Plan } from "./plan.js";
import { ScheduleWatcher } from "./schedule.js";
import { Stage } from "./stage.js";

/** @import { Task } from "../types.js" */
/** @import { Options, Schedule } from "./lens.js" */
/** @import { Node } from "./projection.js" */
/** @import { Scene } from "./scene.js" */

export class Director {
  plan = new Plan();
  lens = new Lens(this.plan);
  emphasis = new Emphasis(this.plan, this.lens);
  /** Why something could not be drawn. */
  error = "";
  arranger = new Arranger(this.lens, {
    onScene: (scene, fresh) => this.#onScene(scene, fresh),
    onError: (error) => this.fail("The graph could not be laid out", error),
  });
  /** What the camera should do once there is a scene and a size. */
  #due = { open: true, reveal: false };
  /** The task that the person has just acted on, until the next scene. */
  watched = "";
  #watcher;
  #onSceneShown;

  /**
   * @param {HTMLElement} root
   * @param {{ onFrame(): void, onScene(): void, fetchPlan?(): Promise<Schedule | null> }} listener
   */
  constructor(root, { onFrame, onScene, fetchPlan }) {
    this.#onSceneShown = onScene;
    this.stage = new Stage(root, this.emphasis, { onFrame, onResize: () => this.#onResize() });
    this.#watcher = new ScheduleWatcher(fetchPlan, {
      onSchedule: (schedule) => this.#onSchedule(schedule),
      onError: (error) => this.fail("The plan could not be fetched", error),
    });
  }

  /** Without a change of shape this costs only what changed. @param {Task[]} tasks @param {string[]} removed */
  update(tasks, removed) {
    const { plan, lens, stage } = this;
    const reshaped = plan.apply(tasks, removed);
    const nodeOf = stage.scene?.nodeOf;
    const appears = (/** @type {Task} */ task) => !nodeOf?.has(task.id) && lens.wants(task);
    if (lens.options.waves || lens.options.critical) void this.#watcher.refresh();
    if (!nodeOf || reshaped || tasks.some(appears)) this.arranger.request();
    if (!nodeOf || (reshaped && tasks.length > nodeOf.size / 2)) return;
    const touched = tasks.flatMap((task) => [task, ...plan.ancestors(task)]);
    stage.touch(touched.flatMap(({ id }) => nodeOf.get(id) ?? []));
  }

  /** @param {Options} options */
  setOptions(options) {
    const { lens } = this;
    const [old, finished] = [lens.options, lens.showsFinished];
    const differs = (/** @type {keyof Options} */ name) =>
      (old[name] || false) !== (options[name] || false);
    lens.options = options;
    if (!options.waves && !options.critical) lens.schedule = null;
    else if (differs("waves") || differs("critical")) void this.#watcher.refresh();
    const awaitsWaves = options.waves && !lens.schedule;
    if (differs("focus") || finished !== lens.showsFinished || (differs("waves") && !awaitsWaves)) {
      this.tidy();
    }
    if (differs("critical") || differs("implied")) this.relight();
    this.stage.requestFrame();
  }

  /** @param {string[]} ids @param {boolean} reveal bring the last into view */
  select(ids, reveal) {
    this.emphasis.selection = ids;
    this.#due.reveal = reveal;
    if (reveal) this.expose(ids.slice(-1));
    else this.lens.pinned = [];
    this.relight();
    this.#aim();
  }

  /** Makes sure that these tasks have cards of their own. @param {string[]} ids */
  expose(ids) {
    const { scene } = this.stage;
    const hidden = ids.flatMap((id) => (scene?.own(id) ? [] : (this.plan.tasks.get(id) ?? [])));
    this.lens.pinned = ids;
    for (const task of hidden) this.lens.unfoldAround(task);
    if (hidden.length) this.arranger.request({ toggled: scene?.nodeOf.get(hidden[0].id)?.id });
  }

  /** @param {Node} node */
  toggleFold(node) {
    this.lens.folds.set(node.id, !node.folded);
    this.watched = node.id;
    const leavesHole = !node.folded && this.stage.scene?.keepsRoomFor(node);
    this.arranger.request(leavesHole ? { fresh: true } : { toggled: node.id });
  }

  /** Lays the graph out afresh. */
  tidy() {
    if (!this.#due.reveal) this.lens.pinned = [];
    this.arranger.request({ fresh: true });
  }

  relight() {
    if (this.stage.scene) this.emphasis.refresh(this.stage.scene);
    this.stage.redraw();
  }

  /** @param {string} what @param {Error} error */
  fail(what, error) {
    this.error = `${what}: ${error.message}`;
    this.stage.requestFrame();
  }

  /** @param {Scene} scene @param {boolean} fresh */
  #onScene(scene, fresh) {
    const { stage, emphasis } = this;
    const watched = stage.scene?.own(this.watched);
    const before = watched ?? (fresh ? this.#landmark(scene) : this.stage.current);
    this.watched = "";
    const wanted = this.plan.tasks.get(emphasis.primary ?? "");
    this.error = "";
    stage.show(scene);
    emphasis.refresh(scene);
    this.#onSceneShown();
    if (this.#due.reveal && wanted && !scene.own(wanted.id) && !this.lens.waves) {
      this.expose([wanted.id]);
    }
    if (!fresh) this.#keepInView(before);
    else if (!this.#holdStill(before, Boolean(watched))) this.#due.open = true;
    this.#aim();
  }

  /**
   * The card in view that a person is most likely watching, of those that the next scene has too.
   * @param {Scene} next
   */
  #landmark(next) {
    const { scene, camera } = this.stage;
    const inView = scene?.nodesIn(camera.visible).filter((node) => next.own(node.id)) ?? [];
    const selected = inView.find((node) => node.id === this.emphasis.primary);
    if (selected || this.lens.waves || this.lens.filter) return selected;
    const cards = inView.filter((node) => !node.levels && covers(camera.visible, node));
    return cards.toSorted((a, b) => b.weight - a.weight)[0];
  }

  /**
   * After a fresh layout that card stays where it is on screen, unless everything now fits.
   * @param {Node | undefined} before its node in the previous scene @param {boolean} regardless
   */
  #holdStill(before, regardless) {
    const { scene, camera } = this.stage;
    const after = before && scene?.own(before.id);
    if (!before || !after) return false;
    if (!regardless && camera.fitting(camera.bounds).zoom >= camera.zoom * 0.7) return false;
    const { x, y, zoom } = camera;
    camera.jump({ x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom, zoom });
    return true;
  }

  /** Follows a card that an edge has pushed off the screen. @param {Node} [before] */
  #keepInView(before) {
    const { scene, camera } = this.stage;
    const after = before && scene?.own(before.id);
    if (!before || !after || (before.x === after.x && before.y === after.y)) return;
    if (overlaps(camera.visible, handleOf(before))) camera.glide(camera.showing(handleOf(after)));
  }

  #aim() {
    const { scene, camera } = this.stage;
    if (!this.#due.open && !this.#due.reveal) return;
    this.stage.measure();
    if (!scene?.nodes.length || !camera.width || !camera.height) return;
    const opens = this.#due.open;
    if (opens) {
      camera.jump(openingView(scene, camera));
      this.#showCriticalPath("jump");
    }
    this.#due.open = false;
    const node = scene.own(this.emphasis.primary ?? "");
    if (node && (opens || this.#due.reveal))
      camera[opens ? "jump" : "glide"](viewShowing(node, camera, opens));
    if (node || !this.arranger.pending) this.#due.reveal = false;
  }

  /** A panel that opens must not cover the card that it describes. */
  #onResize() {
    const { camera } = this.stage;
    const node = this.stage.current;
    if (this.#due.open || this.#due.reveal) return this.#aim();
    if (node && this.#wasInView(node)) camera.glide(camera.showing(handleOf(node)));
  }

  /** @param {Node} node */
  #wasInView(node) {
    const { visible, zoom } = this.stage.camera;
    return overlaps({ ...visible, width: innerWidth / zoom, height: innerHeight / zoom }, node);
  }

  /** @param {Schedule | null} schedule */
  #onSchedule(schedule) {
    const { lens } = this;
    if (!lens.options.waves && !lens.options.critical) return;
    const [first, waves] = [!lens.schedule, JSON.stringify(lens.waves)];
    lens.schedule = schedule;
    this.error = "";
    if (waves !== JSON.stringify(lens.waves))
      this.arranger.request(first || !schedule ? { fresh: true } : {});
    this.relight();
    if (first) this.#showCriticalPath("glide");
  }

  /** @param {"glide" | "jump"} how */
  #showCriticalPath(how) {
    const {
      lens,
      stage: { scene, camera },
    } = this;
    const start = lens.options.critical && lens.schedule?.critical_path[0];
    const node = start && scene?.nodeOf.get(start);
    if (node) camera[how](viewShowing(node, camera));
  }
}
