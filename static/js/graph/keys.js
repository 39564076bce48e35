// The keys that work while the graph has the focus.

/** @import { Editor } from "./editor.js" */
/** @import { Command } from "./commands.js" */
/** @import { Direction, Selector } from "./selector.js" */

/** For the page's list of shortcuts. */
export const GRAPH_KEYS = [
  { key: "← →", label: "Go to a blocker or a dependant" },
  { key: "↑ ↓", label: "Go to the task above or below" },
  { key: "Shift ←↑↓→", label: "Add to the selection" },
  { key: "Enter", label: "Open the selected task" },
  { key: "Space", label: "Fold or unfold a group" },
  { key: "l", label: "Link from the selected task: arrows, then Enter" },
  { key: ".", label: "Focus on the selected task's neighbourhood" },
  { key: "+ −", label: "Zoom" },
  { key: "0", label: "Fit the graph to the window" },
  { key: "Delete", label: "Remove the selected edge" },
];

/** @type {Record<string, Direction | undefined>} */
const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
/** @type {Record<string, string | undefined>} */
const ALIASES = { "=": "+", _: "-" };

/**
 * @param {KeyboardEvent} event
 * @param {{ selector: Selector, editor: Editor, commands: Command[], hasEdge: boolean }} graph
 * @returns {boolean} whether the key was ours
 */
export function handleKey(event, { selector, editor, commands, hasEdge }) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const action =
    (editor.linking && linkingAction(event.key, selector, editor)) ||
    (hasEdge && edgeAction(event.key, editor)) ||
    cardAction(event, selector, editor) ||
    commands.find(({ key }) => key === (ALIASES[event.key] ?? event.key))?.run;
  action?.();
  return Boolean(action) || (event.key === "Escape" && editor.dismiss());
}

/** @param {string} key @param {Selector} selector @param {Editor} editor */
function linkingAction(key, selector, editor) {
  const { source, target } = editor.linking ?? {};
  const direction = ARROWS[key];
  if (key === "Enter") return () => editor.finishLink(target);
  if (!direction) return undefined;
  return () => {
    const next = selector.neighbour(target ?? source, direction, false);
    if (!next) return;
    editor.aimAt(next);
    selector.bringIntoView(next);
  };
}

/** @param {string} key @param {Editor} editor */
const edgeAction = (key, editor) =>
  key === "Delete" || key === "Backspace" ? () => editor.removeSelectedEdge() : undefined;

/** @param {KeyboardEvent} event @param {Selector} selector @param {Editor} editor */
function cardAction({ key, shiftKey }, selector, editor) {
  const direction = ARROWS[key];
  const node = selector.current;
  if (direction) return () => selector.step(direction, shiftKey);
  if (!node) return undefined;
  if (key === "Enter") return () => selector.open(node);
  if (key === "l" && editor.enabled) return () => editor.startLink(node);
  if (key !== " ") return undefined;
  return () => selector.toggleFold(node.folded || node.levels ? node : (node.parent ?? node));
}
