// What the toolbar, the keys and the page's command palette can ask of the graph.

import { centre } from "./geometry.js";

/** @import { Highlighting } from "./highlighting.js" */
/** @import { Visibility, Options } from "./visibility.js" */
/** @import { Renderer } from "./renderer.js" */
/** @typedef {{ id: string, label: string, key?: string, run(): void }} Command */

const ZOOM_STEP = 1.4;

/**
 * @param {object} graph
 * @param {Renderer} graph.renderer
 * @param {Visibility} graph.visibility
 * @param {Highlighting} graph.highlighting
 * @param {(change: Options) => void} graph.change
 * @param {() => void} graph.tidy
 * @param {(format: "svg" | "png") => void} graph.save
 * @returns {Command[]}
 */
export function listCommands({
  renderer: { camera },
  visibility,
  highlighting,
  change,
  tidy,
  save,
}) {
  const zoom = (/** @type {number} */ factor) => () =>
    camera.glide(camera.zoomed(factor, centre(camera.clear), camera.destination));
  const toggle = (/** @type {"redundant" | "critical" | "waves" | "follow"} */ name) => () =>
    change({ [name]: !visibility.options[name] || undefined });
  const foldAll = (/** @type {boolean} */ folded) => () => {
    change({ folded, fold: undefined, unfold: undefined });
    tidy();
    tidy();
  };
  const focus = () =>
    change({
      focus: visibility.options.focus === highlighting.primary ? undefined : highlighting.primary,
    });
  const fit = () => camera.glide(camera.fitting(camera.bounds));
  return [
    { id: "fit", label: "Fit the graph to the window", key: "0", run: fit },
    { id: "zoom-in", label: "Zoom in", key: "+", run: zoom(ZOOM_STEP) },
    { id: "zoom-out", label: "Zoom out", key: "-", run: zoom(1 / ZOOM_STEP) },
    { id: "tidy", label: "Tidy the graph", run: tidy },
    {
      id: "finished",
      label: "Show or hide finished tasks",
      run: () => change({ finished: !visibility.showsFinished }),
    },
    { id: "redundant", label: "Show or hide redundant edges", run: toggle("redundant") },
    { id: "critical", label: "Show or hide the critical path", run: toggle("critical") },
    { id: "waves", label: "Show or hide waves", run: toggle("waves") },
    { id: "follow", label: "Follow the work, or stop following", run: toggle("follow") },
    { id: "focus", label: "Focus on the selected task's neighbourhood", key: ".", run: focus },
    { id: "fold-all", label: "Fold all groups", run: foldAll(true) },
    { id: "unfold-all", label: "Unfold all groups", run: foldAll(false) },
    { id: "export-svg", label: "Export the graph as SVG", run: () => save("svg") },
    { id: "export-png", label: "Export the graph as PNG", run: () => save("png") },
  ];
}
