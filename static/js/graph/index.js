// The graph view: the only module that the rest of the page imports.

import { render } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { changesBetween } from "../model/task-map.js";
import { CardSelection } from "./card-selection.js";
import { listCommands } from "./commands.js";
import { GraphController } from "./controller.js";
import { EdgeEditor } from "./edge-editor.js";
import { Gestures } from "./gestures.js";
import { handleKey } from "./keys.js";
import { Overlays } from "./overlays.js";
import { sameIds } from "./task-index.js";
import { Toolbar } from "./toolbar.js";

/** @import { Problem, Task } from "../types.js" */
/** @import { Change } from "../model/task-map.js" */
/** @import { EdgeAction } from "./edge-editor.js" */
/** @import { Options, Schedule } from "./visibility.js" */
/** @import { Node } from "./visible-graph.js" */
/** @import { Controls } from "./toolbar.js" */

/**
 * @typedef {object} GraphHost What the graph tells and asks of the page.
 * @property {string} [name] for exported files
 * @property {number} [size] tasks plus edges, so that the worker starts before it is needed
 * @property {(ids: string[]) => void} [onSelect] the last id is the primary
 * @property {(id: string) => void} [onOpen]
 * @property {EdgeAction} [onLink] throws the store's refusal
 * @property {EdgeAction} [onUnlink] throws the store's refusal
 * @property {(options: Options, minor?: boolean) => void} [onOptions] a minor change is no step for Back
 * @property {typeof import("./export.js").saveGraph} [save]
 * @property {() => Promise<Schedule | null>} [fetchPlan] the result of `get_plan`
 */

const DOUBLE_CLICK_MS = 400;

export class GraphPane {
  #toolbar = document.createElement("div");
  #overlays = document.createElement("div");
  #shownControls = "";
  #groupFoldedAt = -Infinity;
  #root;
  #host;
  #controller;
  #cardSelection;
  #edgeEditor;

  /** @param {HTMLElement} root an empty element to fill @param {GraphHost} [host] */
  constructor(root, host = {}) {
    this.#root = root;
    this.#host = host;
    root.classList.add("graph");
    this.#toolbar.className = "graph-tools";
    this.#overlays.className = "graph-overlays";
    root.append(this.#toolbar);
    const controller = (this.#controller = new GraphController(root, {
      fetchPlan: host.fetchPlan,
      onFrame: () => this.#drawControls(),
      onScene: () => this.#edgeEditor.rebind(),
    }));
    controller.layoutQueue.client.prepare(host.size ?? 0);
    root.append(this.#overlays);
    const { renderer, visibility, highlighting } = controller;
    this.#cardSelection = new CardSelection(renderer, highlighting, {
      onSelect: (ids) => this.#onSelect(ids),
      onOpen: (id) => host.onOpen?.(id),
      onFold: (node) => this.#onFold(node),
    });
    this.#edgeEditor = new EdgeEditor(renderer, highlighting, {
      onLink: (blocker, id) => host.onLink?.(blocker, (controller.framing.watched = id)),
      onUnlink: host.onUnlink,
      onCycle: (ids) => this.#onCycle(ids),
    });
    this.commands = listCommands({
      renderer,
      visibility,
      highlighting,
      change: (change) => this.#change(change),
      tidy: () => controller.tidy(),
      save: (format) => this.#save(format),
    });
    new Gestures(renderer, this.#cardSelection, this.#edgeEditor);
    renderer.surface.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * Cards that are already there keep their places.
   * @param {Map<string, Task>} tasks
   * @param {Change[] | null} changes Null means that this is another map than before.
   */
  show(tasks, changes) {
    this.#controller.update(
      tasks,
      changes ?? changesBetween(this.#controller.taskIndex.tasks, tasks),
    );
  }

  /** @param {Problem[]} problems */
  setProblems(problems) {
    if (this.#controller.visibility.setProblems(problems)) this.#controller.layoutQueue.request();
  }

  /** Lays the graph out afresh. @param {((task: Task) => boolean) | null} filter */
  setFilter(filter) {
    if (filter === this.#controller.visibility.filter) return;
    this.#controller.visibility.filter = filter;
    this.#controller.tidy();
  }

  /** Brings the last one into view, even if it was hidden or folded away. @param {string[]} ids */
  setSelection(ids) {
    if (sameIds(ids, this.#controller.highlighting.selection)) return;
    this.#edgeEditor.dismiss();
    this.#controller.select([...ids], ids.length > 0);
  }

  /** @param {boolean} editable */
  setEditable(editable) {
    if (!editable) this.#edgeEditor.dismiss();
    this.#edgeEditor.enabled = editable;
    this.#root.classList.toggle("is-editable", editable);
  }

  /** @param {Options} options */
  setOptions(options) {
    this.#controller.setOptions(withoutDefaults(options));
  }

  /** Draws a cycle that the store refused. @param {string[]} ids @param {string} message */
  showCycle(ids, message) {
    this.#edgeEditor.refuse(message, ids[0], ids);
  }

  focus() {
    this.#controller.renderer.surface.focus({ preventScroll: true });
  }

  /** @param {string[]} ids */
  #onSelect(ids) {
    this.#edgeEditor.dismiss();
    if (sameIds(ids, this.#controller.highlighting.selection)) return;
    this.#controller.select(ids, false);
    this.#host.onSelect?.(ids);
  }

  /**
   * A single click folds a phase or a gathering, so the rest of a double click must not.
   * @param {Node} node
   */
  #onFold(node) {
    if (node.group && performance.now() - this.#groupFoldedAt < DOUBLE_CLICK_MS) return;
    if (node.group) this.#groupFoldedAt = performance.now();
    this.#controller.toggleFold(node);
    this.#host.onOptions?.(this.#controller.visibility.options, true);
  }

  /** @param {string[]} ids */
  #onCycle(ids) {
    this.#controller.framing.watched = "";
    if (ids.length) this.#controller.ensureShown(ids);
    this.#controller.refreshHighlights();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const parts = {
      cardSelection: this.#cardSelection,
      edgeEditor: this.#edgeEditor,
      commands: this.commands,
    };
    if (handleKey(event, parts)) event.preventDefault();
  }

  /** @param {Options} change */
  #change(change) {
    this.setOptions({ ...this.#controller.visibility.options, ...change });
    this.#host.onOptions?.(this.#controller.visibility.options);
  }

  /** @param {"svg" | "png"} format */
  #save(format) {
    const { renderer, highlighting } = this.#controller;
    const { scene, theme } = renderer;
    if (!scene?.nodes.length) return;
    this.#host
      .save?.(format, this.#host.name ?? "graph", scene, highlighting, theme)
      .catch((error) => this.#controller.fail("The graph could not be exported", error));
  }

  #drawControls() {
    const { renderer, highlighting, taskIndex } = this.#controller;
    const { marquee } = this.#cardSelection;
    const parts = { renderer, highlighting, marquee, edgeEditor: this.#edgeEditor };
    render(html`<${Overlays} ...${parts} />`, this.#overlays);
    this.#root.classList.toggle("is-all-finished", taskIndex.finished === taskIndex.tasks.size);
    const controls = taskIndex.tasks.size ? controlsOf(this.#controller) : null;
    const key = JSON.stringify(controls);
    if (key === this.#shownControls) return;
    this.#shownControls = key;
    const actions = {
      run: (/** @type {string} */ id) => this.commands.find((command) => command.id === id)?.run(),
      unfocus: () => this.#change({ focus: undefined, steps: undefined }),
      reach: (/** @type {number} */ steps) => this.#change({ steps }),
    };
    render(controls && html`<${Toolbar} ...${controls} ...${actions} />`, this.#toolbar);
  }
}

/** @param {GraphController} controller @returns {Controls} */
function controlsOf({
  taskIndex,
  visibility,
  highlighting,
  layoutQueue,
  error,
  renderer: { scene, camera },
}) {
  const reason = layoutQueue.busy ? "loading" : visibility.filter ? "filtered" : "finished";
  return {
    options: { ...visibility.options, finished: visibility.showsFinished },
    finished: taskIndex.finished,
    redundant: scene?.redundant ?? 0,
    critical: visibility.options.critical ? visibility.schedule?.critical_path.length : undefined,
    narrowed: visibility.filter !== null || visibility.options.focus !== undefined,
    hasGroups: scene?.hasGroups ?? false,
    hasSelection: highlighting.selection.length > 0,
    steps: visibility.steps,
    percent: Math.round(camera.zoom * 100),
    blank: scene?.nodes.length || error ? null : reason,
    error,
  };
}

/**
 * `finished` and `folded` have no fixed default, so false is kept for them.
 * @param {Options} options @returns {Options}
 */
const withoutDefaults = (options) =>
  Object.fromEntries(
    Object.entries(options).filter(
      ([name, value]) => value || ((name === "finished" || name === "folded") && value === false),
    ),
  );
