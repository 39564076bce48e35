// What the board and the table share: rows of one height drawn only when in view, and selecting.
import { useEffect, useMemo, useState } from "../../vendor/vendor.js";
import { html } from "../html.js";
import { clearFilter } from "../model/filter.js";
import { select, selection } from "../model/url.js";
import { focusPanel } from "../shell/graph-host.js";
import { useSize } from "../ui/hooks.js";
import { keyOf } from "../ui/shortcuts.js";

/** @import { TaskList } from "../model/task-list.js" */

const SPARE_ROWS = 6;

/**
 * @param {TaskList} list
 * @param {number} rowHeight
 * @param {number} [headHeight] It is the height of a sticky header inside the scrolling element.
 */
export function useVirtualRows(list, rowHeight, headHeight = 0) {
  const { ref, height } = useSize();
  const [topRow, setTopRow] = useState(0);
  const primary = selection.value.at(-1);
  useEffect(() => {
    const [element, index] = [ref.current, list.indexOf(primary)];
    if (!element || index < 0) return;
    const lowest = (index + 1) * rowHeight + headHeight - element.clientHeight;
    element.scrollTop = Math.min(index * rowHeight, Math.max(element.scrollTop, lowest));
    // On a narrow window, the panel may have taken the place of the task's column.
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [primary]);
  const first = Math.max(0, Math.min(topRow, list.items.length) - SPARE_ROWS);
  const count = Math.ceil((height || innerHeight) / rowHeight) + 2 * SPARE_ROWS;
  const rows = list.items
    .slice(first, first + count)
    .map((task, offset) => ({ task, index: first + offset }));
  const onScroll = () => setTopRow(Math.floor((ref.current?.scrollTop ?? 0) / rowHeight));
  const active = rows.some(({ task }) => task.id === primary) ? `row-${primary}` : null;
  return {
    rows,
    scroller: { ref, onScroll, "aria-activedescendant": active },
    size: { height: `${list.items.length * rowHeight}px` },
  };
}

export const useSelected = () => useMemo(() => new Set(selection.value), [selection.value]);

/** @param {string} id */
export function toggleSelected(id) {
  const others = selection.value.filter((other) => other !== id);
  select(others.length < selection.value.length ? others : [...others, id]);
}

/**
 * Selects from the first selected task to the one at `index`, which becomes the primary.
 * @param {TaskList} list
 * @param {number} index
 */
function extendTo(list, index) {
  const start = list.indexOf(selection.value[0]);
  const from = start < 0 ? index : start;
  const ids = list.items
    .slice(Math.min(from, index), Math.max(from, index) + 1)
    .map(({ id }) => id);
  select(from > index ? ids.reverse() : ids, start >= 0);
}

/**
 * @param {MouseEvent} event
 * @param {TaskList} list
 * @param {number} index
 */
export function selectByClick(event, list, index) {
  const { id } = list.items[index];
  if (event.shiftKey) extendTo(list, index);
  else if (event.ctrlKey || event.metaKey) toggleSelected(id);
  else select([id]);
}

/**
 * @param {KeyboardEvent} event
 * @param {TaskList} list
 */
export function selectByKey(event, list) {
  if (event.target !== event.currentTarget) return;
  const [key, at, last] = [
    keyOf(event),
    list.indexOf(selection.value.at(-1)),
    list.items.length - 1,
  ];
  /** @type {Record<string, number>} */
  const moves = {
    ArrowDown: at + 1,
    J: at + 1,
    ArrowUp: at - 1,
    K: at - 1,
    PageDown: at + 10,
    PageUp: at - 10,
    Home: 0,
    End: last,
  };
  if (key in moves && last >= 0) {
    const index = Math.max(0, Math.min(last, moves[key]));
    if (event.shiftKey) extendTo(list, index);
    else select([list.items[index].id], at >= 0);
  } else if (key === "Ctrl A") select(list.items.map(({ id }) => id).reverse());
  else if (key === "Enter") focusPanel();
  else return;
  event.preventDefault();
}

export const NoMatch = () =>
  html`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${clearFilter}>Clear the filter</button>
  </div>`;
