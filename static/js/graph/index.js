// The graph view: the only module that the rest of the page imports.

import { render } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { later } from "../lazy.js";
import { listCommands } from "./commands.js";
import { Director } from "./director.js";
import { Editor } from "./editor.js";
import { Gestures } from "./gestures.js";
import { handleKey } from "./keys.js";
import { Overlays } from "./overlays.js";
import { sameIds } from "./plan.js";
import { Selector } from "./selector.js";
import { Toolbar } from "./toolbar.js";

export { GRAPH_KEYS } from "./keys.js";

/** @import { Problem, Task } from "../types.js" */
/** @import { Change } from "./editor.js" */
/** @import { Options, Schedule } from "./lens.js" */
/** @import { Controls } from "./toolbar.js" */

/**
 * @typedef {object} Host What the graph tells and asks of the page.
 * @property {string} [name] for exported files
 * @property {number} [size] tasks plus edges, so that the worker starts before it is needed
 * @property {(ids: string[]) => void} [onSelect] the last id is the primary
 * @property {(id: string) => void} [onOpen]
 * @property {Change} [onLink] throws the store's refusal
 * @property {Change} [onUnlink] throws the store's refusal
 * @property {(options: Options) => void} [onOptions]
 * @property {() => Promise<Schedule | null>} [fetchPlan] the result of `get_plan`
 */

export class GraphView {
  #toolbar = document.createElement("div");
  #overlays = document.createElement("div");
  #shownControls = "";
  #root;
  #host;
  #director;
  #selector;
  #editor;

  /** @param {HTMLElement} root an empty element to fill @param {Host} [host] */
  constructor(root, host = {}) {
    this.#root = root;
    this.#host = host;
    root.classList.add("graph");
    root.append(this.#toolbar);
    const director = (this.#director = new Director(root, {
      fetchPlan: host.fetchPlan,
      onFrame: () => this.#drawControls(),
      onScene: () => this.#editor.rebind(),
    }));
    director.arranger.client.prepare(host.size ?? 0);
    root.append(this.#overlays);
    const { stage, lens, emphasis } = director;
    this.#selector = new Selector(stage, emphasis, {
      onSelect: (ids) => this.#onSelect(ids),
      onOpen: (id) => host.onOpen?.(id),
      onFold: (node) => director.toggleFold(node),
    });
    this.#editor = new Editor(stage, emphasis, {
      onLink: (blocker, id) => host.onLink?.(blocker, (director.watched = id)),
      onUnlink: host.onUnlink,
      onCycle: (ids) => this.#onCycle(ids),
    });
    this.commands = listCommands({
      stage,
      lens,
      emphasis,
      change: (change) => this.#change(change),
      tidy: () => director.tidy(),
      save: (format) => this.#save(format),
    });
    new Gestures(stage, this.#selector, this.#editor);
    stage.surface.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Shows a whole snapshot. Cards that are already there keep their places. @param {Iterable<Task>} tasks */
  load(tasks) {
    const all = [...tasks];
    const known = this.#director.plan.tasks;
    const ids = new Set(known.size ? all.map((task) => task.id) : []);
    this.#director.update(
      all,
      [...known.keys()].filter((id) => !ids.has(id)),
    );
  }

  /** @param {Iterable<Task>} tasks those that changed @param {Iterable<string>} [removed] */
  update(tasks, removed = []) {
    this.#director.update([...tasks], [...removed]);
  }

  /** @param {Problem[]} problems */
  setProblems(problems) {
    if (this.#director.lens.setProblems(problems)) this.#director.arranger.request();
  }

  /** Lays the graph out afresh. @param {((task: Task) => boolean) | null} filter */
  setFilter(filter) {
    if (filter === this.#director.lens.filter) return;
    this.#director.lens.filter = filter;
    this.#director.tidy();
  }

  /** Brings the last one into view, even if it was hidden or folded away. @param {string[]} ids */
  setSelection(ids) {
    if (sameIds(ids, this.#director.emphasis.selection)) return;
    this.#editor.dismiss();
    this.#director.select([...ids], ids.length > 0);
  }

  /** @param {boolean} editable */
  setEditable(editable) {
    if (!editable) this.#editor.dismiss();
    this.#editor.enabled = editable;
    this.#root.classList.toggle("is-editable", editable);
  }

  /** @param {Options} options */
  setOptions(options) {
    this.#director.setOptions(withoutDefaults(options));
  }

  /** Draws a cycle that the store refused. @param {string[]} ids @param {string} message */
  showCycle(ids, message) {
    this.#editor.refuse(message, ids[0], ids);
  }

  focus() {
    this.#director.stage.surface.focus({ preventScroll: true });
  }

  /** @param {string[]} ids */
  #onSelect(ids) {
    this.#editor.dismiss();
    if (sameIds(ids, this.#director.emphasis.selection)) return;
    this.#director.select(ids, false);
    this.#host.onSelect?.(ids);
  }

  /** @param {string[]} ids */
  #onCycle(ids) {
    this.#director.watched = "";
    if (ids.length) this.#director.expose(ids);
    this.#director.relight();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const hasEdge = this.#director.emphasis.selectedEdge !== null;
    const parts = { selector: this.#selector, editor: this.#editor, commands: this.commands };
    if (handleKey(event, { ...parts, hasEdge })) event.preventDefault();
  }

  /** @param {Options} change */
  #change(change) {
    this.setOptions({ ...this.#director.lens.options, ...change });
    this.#host.onOptions?.(this.#director.lens.options);
  }

  /** @param {"svg" | "png"} format */
  #save(format) {
    const { stage, emphasis } = this.#director;
    const { scene, theme } = stage;
    if (!scene?.nodes.length) return;
    later()
      .then(({ saveGraph }) =>
        saveGraph(format, this.#host.name ?? "graph", scene, emphasis, theme),
      )
      .catch((error) => this.#director.fail("The graph could not be exported", error));
  }

  #drawControls() {
    const { stage, emphasis, lens, plan } = this.#director;
    const { marquee } = this.#selector;
    const parts = { stage, emphasis, marquee, editor: this.#editor };
    render(html`<${Overlays} ...${parts} />`, this.#overlays);
    const controls = plan.tasks.size ? controlsOf(this.#director) : null;
    const key = JSON.stringify(controls);
    if (key === this.#shownControls) return;
    this.#shownControls = key;
    const actions = {
      run: (/** @type {string} */ id) => this.commands.find((command) => command.id === id)?.run(),
      unfocus: () => this.#change({ focus: undefined }),
      reach: (/** @type {number} */ steps) => {
        lens.steps = steps;
        this.#director.tidy();
      },
    };
    render(controls && html`<${Toolbar} ...${controls} ...${actions} />`, this.#toolbar);
  }
}

/** @param {Director} director @returns {Controls} */
function controlsOf({ plan, lens, emphasis, arranger, error, stage: { scene, camera } }) {
  const reason = arranger.busy ? "loading" : lens.filter ? "filtered" : "finished";
  return {
    options: { ...lens.options, finished: lens.showsFinished },
    finished: plan.finished,
    implied: scene?.implied ?? 0,
    critical: lens.options.critical ? lens.schedule?.critical_path.length : undefined,
    narrowed: lens.filter !== null || lens.options.focus !== undefined,
    hasGroups: scene?.hasGroups ?? false,
    hasSelection: emphasis.selection.length > 0,
    steps: lens.steps,
    percent: Math.round(camera.zoom * 100),
    blank: scene?.nodes.length || error ? null : reason,
    error,
  };
}

/** `finished` has no fixed default, so false is kept for it. @param {Options} options @returns {Options} */
const withoutDefaults = (options) =>
  Object.fromEntries(
    Object.entries(options).filter(
      ([name, value]) => value || (name === "finished" && value === false),
    ),
  );
