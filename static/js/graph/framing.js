// Moves the camera when the person has not: to open a picture, to keep their place in a new one,
// to bring a selected or new card into view, and to follow the work.

import { handleOf, openingView, viewIncluding, viewShowing } from "./camera-targets.js";
import { covers, overlaps } from "./geometry.js";
import { WEIGHTS, isActive } from "./visible-graph.js";

/** @import { Task } from "../types.js" */
/** @import { View } from "./camera.js" */
/** @import { Highlighting } from "./highlighting.js" */
/** @import { Renderer } from "./renderer.js" */
/** @import { Scene } from "./scene.js" */
/** @import { TaskIndex } from "./task-index.js" */
/** @import { Visibility } from "./visibility.js" */
/** @import { Node } from "./visible-graph.js" */

/** Following waits for the next task to be claimed, and so moves once for a handover. */
const FOLLOW_PAUSE_MS = 600;

export class Framing {
  /** The selected card is to be brought into view, once it has a place. */
  reveals = false;
  /** The person has just acted on this node, so the next scene keeps it in view. */
  watched = "";
  #opens = true;
  /** While the camera is still here, the person has not moved it. @type {View | null} */
  #chosen = null;
  #renderer;
  #highlighting;
  #visibility;
  #awaitsSelection;

  /**
   * @param {Renderer} renderer @param {Highlighting} highlighting @param {Visibility} visibility
   * @param {() => boolean} awaitsSelection whether the selected task may yet get a card
   */
  constructor(renderer, highlighting, visibility, awaitsSelection) {
    this.#renderer = renderer;
    this.#highlighting = highlighting;
    this.#visibility = visibility;
    this.#awaitsSelection = awaitsSelection;
  }

  /** Has the next scene open as a first one does, wherever the camera is. */
  reopen() {
    this.#opens = true;
  }

  /**
   * The renderer has been given a new scene.
   * @param {Scene | null} previous @param {boolean} fresh
   */
  onScene(previous, fresh) {
    const { scene } = this.#renderer;
    const watched = previous?.own(this.watched);
    this.watched = "";
    if (!scene || !previous || this.#opens) return this.move();
    if (fresh) {
      const anchor = watched ?? this.#anchorCard(previous, scene);
      this.#opens = !this.#keepInPlace(anchor, Boolean(watched));
    } else {
      this.#keepInView(watched ?? previous.nodeOf.get(this.#highlighting.primary ?? ""));
    }
    const toggled = scene.own(watched?.id ?? "");
    if (toggled && toggled.folded !== watched?.folded) this.#showToggled(toggled, scene);
    this.move();
    const arrived = scene.nodes.filter(({ id, task }) => task && !previous.nodeOf.has(id));
    if (!watched) this.onArrival(fresh ? arrived.slice(-1) : arrived.reverse());
  }

  /** @param {Node[]} nodes of new tasks, the latest first */
  onArrival(nodes) {
    if (this.unattended && !this.#visibility.filter) this.show(nodes);
  }

  /** Does what is due, once there is a scene and a size. */
  move() {
    const { scene, camera } = this.#renderer;
    if (!this.#opens && !this.reveals) return;
    this.#renderer.measure();
    if (!scene?.nodes.length || !camera.width || !camera.height) return;
    const opens = this.#opens;
    this.#opens = false;
    if (opens) {
      this.#choose(openingView(scene, camera), "jump");
      this.showCriticalPath("jump");
    }
    const node = scene.own(this.#highlighting.primary ?? "");
    if (node && (opens || this.reveals)) {
      camera[opens ? "jump" : "glide"](viewShowing(node, camera, opens));
    }
    if (node || !this.#awaitsSelection()) this.reveals = false;
  }

  /** Brings cards into view, or the first of them, unless they are there. @param {Node[]} nodes */
  show(nodes) {
    const { scene, camera } = this.#renderer;
    if (!scene || !camera.width || nodes.every((node) => camera.shows(handleOf(node)))) return;
    this.#choose(viewIncluding(nodes, scene, camera), "glide");
  }

  /** @param {"glide" | "jump"} how */
  showCriticalPath(how) {
    const { scene, camera } = this.#renderer;
    const { options, schedule } = this.#visibility;
    const node = options.critical && scene?.nodeOf.get(schedule?.critical_path[0] ?? "");
    if (node) camera[how](viewShowing(node, camera));
  }

  /** A panel that opens must not cover the card that it describes. */
  onResize() {
    const { scene, camera, current } = this.#renderer;
    if (this.#opens || this.reveals) return this.move();
    if (current && this.#wasInView(current)) return camera.glide(camera.showing(handleOf(current)));
    if (scene && this.unattended && !camera.shows(scene.bounds)) {
      this.#choose(openingView(scene, camera), "glide");
    }
  }

  /** Says whether the person has neither moved the view nor selected something in it. */
  get unattended() {
    const { x, y, zoom } = this.#renderer.camera.destination;
    const chosen = this.#chosen;
    const unmoved = chosen?.zoom === zoom && Math.hypot(chosen.x - x, chosen.y - y) < 1;
    return unmoved && !this.#highlighting.selection.length;
  }

  /** @param {View} view @param {"glide" | "jump"} how */
  #choose(view, how) {
    this.#chosen = view;
    this.#renderer.camera[how](view);
  }

  /**
   * Returns the card that a person is most likely watching, of those that both scenes have.
   * @param {Scene} previous @param {Scene} next
   */
  #anchorCard(previous, next) {
    if (this.unattended) return undefined;
    const { visible } = this.#renderer.camera;
    const inView = previous.nodesIn(visible).filter((node) => next.own(node.id));
    const selected = inView.find((node) => node.id === this.#highlighting.primary);
    if (selected || this.#visibility.waves || this.#visibility.filter) return selected;
    const cards = inView.filter((node) => !node.levels && covers(visible, node));
    return cards.toSorted((a, b) => b.weight - a.weight)[0];
  }

  /**
   * After a fresh layout that card stays where it is on screen, unless everything now fits.
   * @param {Node | undefined} before its node in the previous scene @param {boolean} regardless
   */
  #keepInPlace(before, regardless) {
    const { scene, camera } = this.#renderer;
    const after = before && scene?.own(before.id);
    if (!before || !after) return false;
    if (!regardless && camera.fitting(camera.bounds).zoom >= camera.zoom * 0.7) return false;
    const { x, y, zoom } = camera;
    // A group that has flowed into another row must not drag the whole picture sideways.
    const flowed = regardless && before.column !== after.column && before.folded !== after.folded;
    const dx = flowed ? 0 : before.x - after.x;
    camera.jump({ x: x + dx * zoom, y: y + (before.y - after.y) * zoom, zoom });
    return true;
  }

  /**
   * Shows the whole picture if it fits at this zoom, or else the group.
   * @param {Node} group @param {Scene} scene
   */
  #showToggled(group, { bounds }) {
    const { camera } = this.#renderer;
    const area = camera.fitting(bounds).zoom >= camera.zoom * 0.98 ? bounds : group;
    if (!camera.shows(area)) camera.glide(camera.showing(area));
  }

  /** Follows a card that an edge has pushed off the screen. @param {Node} [before] */
  #keepInView(before) {
    const { scene, camera } = this.#renderer;
    const after = before && scene?.own(before.id);
    if (!before || !after || (before.x === after.x && before.y === after.y)) return;
    if (overlaps(camera.visible, handleOf(before))) camera.glide(camera.showing(handleOf(after)));
  }

  /** @param {Node} node */
  #wasInView(node) {
    const { visible, zoom } = this.#renderer.camera;
    return overlaps({ ...visible, width: innerWidth / zoom, height: innerHeight / zoom }, node);
  }
}

/**
 * Keeps the running tasks in view while Follow is on, or else those that need a person or are
 * ready.
 */
export class Follower {
  #timer = 0;
  #graph;

  /** @param {{ taskIndex: TaskIndex, visibility: Visibility, renderer: Renderer, framing: Framing, tidy(): void }} graph */
  constructor(graph) {
    this.#graph = graph;
  }

  schedule() {
    if (this.#timer || !this.#graph.visibility.options.follow) return;
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      if (this.#graph.visibility.options.follow) this.#follow();
    }, FOLLOW_PAUSE_MS);
  }

  #follow() {
    const { taskIndex, visibility, renderer, framing } = this.#graph;
    const nodesOf = (/** @type {(task: Task) => boolean} */ keep) =>
      [...taskIndex.tasks.values()]
        .filter(keep)
        .flatMap(({ id }) => renderer.scene?.nodeOf.get(id) ?? []);
    const running = nodesOf((task) => task.state === "in_progress");
    const front = running.length ? running : nodesOf((task) => task.state === "ready");
    // A node keeps the weight that it was laid out with, so this finds work that has moved into a fold.
    const weight = running.length ? WEIGHTS.ready : WEIGHTS.waiting;
    if (
      front.some(
        (node) => node.folded && node.weight <= weight && visibility.isFoldedToFit(node.id),
      )
    ) {
      framing.reopen();
      this.#graph.tidy();
    } else {
      framing.show([...front, ...nodesOf(isActive)]);
    }
  }
}
