// The keys that work while the graph has the focus.

/** @import { EdgeEditor } from "./edge-editor.js" */
/** @import { Command } from "./commands.js" */
/** @import { Direction, CardSelection } from "./card-selection.js" */

/** The page's list of shortcuts shows these. */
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
  { key: "x", label: "Select the task's next edge; with Shift, the one before" },
  { key: "Delete", label: "Remove the selected edge" },
];

/** @type {Record<string, Direction | undefined>} */
const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
/** @type {Record<string, string | undefined>} */
const ALIASES = { "=": "+", _: "-" };

/**
 * @param {KeyboardEvent} event
 * @param {{ cardSelection: CardSelection, edgeEditor: EdgeEditor, commands: Command[] }} graph
 * @returns {boolean} whether the key was ours
 */
export function handleKey(event, { cardSelection, edgeEditor, commands }) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const action =
    (edgeEditor.linking && linkingAction(event.key, cardSelection, edgeEditor)) ||
    cardAction(event, cardSelection, edgeEditor) ||
    commands.find(({ key }) => key === (ALIASES[event.key] ?? event.key))?.run;
  action?.();
  return Boolean(action) || (event.key === "Escape" && edgeEditor.dismiss());
}

/** @param {string} key @param {CardSelection} cardSelection @param {EdgeEditor} edgeEditor */
function linkingAction(key, cardSelection, edgeEditor) {
  const { source, target } = edgeEditor.linking ?? {};
  const direction = ARROWS[key];
  if (key === "Enter") return () => edgeEditor.finishLink(target);
  if (!direction) return undefined;
  return () => {
    const next = cardSelection.neighbour(target ?? source, direction, false);
    if (!next) return;
    edgeEditor.aimAt(next);
    cardSelection.bringIntoView(next);
  };
}

/** @param {KeyboardEvent} event @param {CardSelection} cardSelection @param {EdgeEditor} edgeEditor */
function cardAction({ key, shiftKey }, cardSelection, edgeEditor) {
  const direction = ARROWS[key];
  const node = cardSelection.current;
  if (direction) return () => cardSelection.step(direction, shiftKey);
  if (!node) return undefined;
  if (key === "Enter") return () => cardSelection.open(node);
  if (key === "l" && edgeEditor.enabled) return () => edgeEditor.startLink(node);
  if (key.toLowerCase() === "x") return () => edgeEditor.selectNextEdge(node, shiftKey ? -1 : 1);
  if (key !== " ") return undefined;
  return () => cardSelection.toggleFold(node.folded || node.levels ? node : (node.parent ?? node));
}
