// The commands that act on the selected tasks.
import { effect, untracked } from "../../vendor/vendor.js";
import { matches } from "../model/filter.js";
import { editable, liveTask } from "../model/store.js";
import { select, selection } from "../model/url.js";
import { PRIORITIES } from "../states.js";
import { showingRefusals, toast } from "../ui/notices.js";
import { pick, pickTask } from "../ui/picker.js";
import { ACTIONS, actionsFor, perform, prioritise } from "./actions.js";
import { createTask, editTask } from "./task-form.js";
import { rewire } from "./undo.js";

/** @import { Command } from "../commands.js" */
/** @import { Task } from "../types.js" */

export const selectedTasks = () => selection.value.flatMap((id) => liveTask(id) ?? []);

/**
 * Takes a task out of the selection when the filter comes to hide it, so that no action reaches a
 * task that cannot be seen. A lone task that changes out of the filter stays, open in the panel.
 */
export function deselectHiddenTasks() {
  let [lastFilter, lastShown] = [matches.peek(), new Set()];
  effect(() => {
    const [filter, ids, chosen] = [matches.value, selection.value, selectedTasks()];
    const hidden = new Set(chosen.filter((task) => filter?.(task) === false).map(({ id }) => id));
    const staying = ids.filter((id) => !(hidden.has(id) && lastShown.has(id)));
    const applies = ids.length > 1 || filter !== lastFilter;
    [lastFilter, lastShown] = [filter, new Set(ids.filter((id) => !hidden.has(id)))];
    if (applies && staying.length < ids.length) untracked(() => select(staying, true));
  });
}

/**
 * @param {Task} task
 * @param {Element | null} [anchor]
 */
export const addBlocker = (task, anchor) =>
  pickTask({ title: "Wait for", anchor, except: [task.id, ...task.blocked_by] }, ({ id }) =>
    showingRefusals(anchor, () => rewire(task.id, id, true)),
  );

/**
 * @param {Task} task
 * @param {Element | null} [anchor]
 */
export const addDependant = (task, anchor) =>
  pickTask({ title: "Block", anchor, except: [task.id, ...task.blocks] }, ({ id }) =>
    showingRefusals(anchor, () => rewire(id, task.id, true)),
  );

/**
 * @param {string[]} ids
 * @param {Element | null} [anchor]
 */
const choosePriority = (ids, anchor) =>
  pick({
    title: "Priority",
    anchor,
    choices: () =>
      PRIORITIES.map((label, priority) => ({
        label,
        hint: `P${priority}`,
        run: () => perform(prioritise(priority), ids, anchor),
      })),
  });

/** @type {(Omit<Command, "run"> & { run(task: Task, anchor?: Element | null): unknown })[]} */
const FOR_ONE = [
  { id: "edit", label: "Edit", key: "E", run: ({ id }) => editTask(id) },
  {
    id: "note",
    label: "Add a note",
    key: "N",
    run: () => document.getElementById("note")?.focus(),
  },
  { id: "wait", label: "Wait for another task…", key: "W", run: addBlocker },
  { id: "block", label: "Block another task…", key: "B", run: addDependant },
  { id: "subtask", label: "Add a subtask", run: ({ id }) => createTask({ parent: id }) },
  {
    id: "follow-up",
    label: "Add a follow-up task",
    run: ({ id }) => createTask({ blocked_by: [id] }),
  },
];
const PRIORITY = { id: "priority", label: "Set priority…", key: "P" };

/** @type {{ label: string, key?: string }[]} The page's list of shortcuts shows these. */
export const TASK_KEYS = [...FOR_ONE, PRIORITY, ...Object.values(ACTIONS)];

/** @param {Task} task @returns {Command[]} */
const forOne = (task) => FOR_ONE.map((one) => ({ ...one, run: (anchor) => one.run(task, anchor) }));

/** @type {Command} */
const COPY_LINK = {
  id: "copy-link",
  label: "Copy link",
  // The clipboard is closed to a page served over plain HTTP from another machine.
  when: () => isSecureContext,
  run: () => navigator.clipboard.writeText(location.href).then(() => toast("Copied the link.")),
};

/** @returns {Command[]} */
export function taskCommands() {
  const chosen = selectedTasks();
  const changeable = editable.value
    ? chosen.filter(({ gone, state }) => !gone && state !== "invalid")
    : [];
  const ids = changeable.map(({ id }) => id);
  /** @type {Command} */
  const priority = { ...PRIORITY, run: (anchor) => choosePriority(ids, anchor) };
  /** @type {Command[]} */
  const actions = actionsFor(changeable).map(({ action, ids }) => ({
    id: action.label,
    label: action.label,
    key: action.key,
    run: (anchor) => perform(action, ids, anchor),
  }));
  return [
    ...(chosen.length === 1 ? changeable.flatMap(forOne) : []),
    ...(ids.length ? [priority] : []),
    ...actions,
    ...(chosen.length ? [COPY_LINK] : []),
  ].filter((command) => command.when?.() ?? true);
}
