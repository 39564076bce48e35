// Everything that the palette, the menu, the buttons and the keyboard can ask for.
import { notificationsOn, toggleNotifications } from "./actions/desktop-notifications.js";
import { unsuited } from "./actions/refusals.js";
import { TASK_KEYS, selectedTasks, taskCommands } from "./actions/task-commands.js";
import { createTask } from "./actions/task-form.js";
import { undoLast } from "./actions/undo.js";
import { boot } from "./api.js";
import { canExport, chooseExport } from "./exchange/export.js";
import { chooseImport } from "./exchange/import.js";
import { capital } from "./format.js";
import { clearFilter, matches } from "./model/filter.js";
import { editable, store } from "./model/store.js";
import { VIEWS, go, replayAt, select, selection, side, view, viewParameter } from "./model/url.js";
import { troubleWith } from "./panel/dependencies.js";
import { graph } from "./shell/graph-host.js";
import { theme } from "./shell/preferences.js";
import { chooseStore, loadRecentStores, storeChoices } from "./shell/store-switcher.js";
import { toggleReplay } from "./timeline/replay.js";
import { discardAllDrafts } from "./ui/drafts.js";
import { chooseFilter } from "./ui/filter-menu.js";
import { dismissRefusal, placeOf, refuse, showingRefusals } from "./ui/notices.js";
import { containing, pick, taskChoices } from "./ui/picker.js";
import { keyOf, showShortcuts } from "./ui/shortcuts.js";

/** @import { Choice } from "./ui/picker.js" */

/**
 * @typedef {object} Command
 * @property {string} id
 * @property {string} label
 * @property {(anchor?: Element | null) => unknown} run It may throw a Refusal, which is shown.
 * @property {string} [key] It is spelled as `keyOf` spells it.
 * @property {() => unknown} [when]
 * @property {boolean} [menu] The header's menu lists it too.
 */

const inStore = () => boot.store;

/** @returns {Command[]} */
const pageCommands = () => [
  { id: "palette", label: "Command palette", key: "Ctrl K", menu: true, run: openPalette },
  {
    id: "create",
    label: "New task",
    key: "C",
    when: () => editable.value,
    run: () => createTask(),
  },
  {
    id: "undo",
    label: "Undo",
    key: "Ctrl Z",
    menu: true,
    when: () => editable.value,
    run: undoLast,
  },
  ...VIEWS.map((name, index) => ({
    id: name,
    label: `${capital(name)} view`,
    key: `${index + 1}`,
    when: inStore,
    run: () => showView(name),
  })),
  { id: "search", label: "Search", key: "/", when: inStore, run: () => focusOn(".search input") },
  { id: "filter", label: "Filter…", key: "F", when: inStore, run: chooseFilter },
  { id: "clear", label: "Clear the filter", when: () => matches.value, run: clearFilter },
  {
    id: "attention",
    label: "Needs attention",
    key: "A",
    when: inStore,
    run: () => toggleSide("attention"),
  },
  {
    id: "runners",
    label: "Runners",
    menu: true,
    when: () => inStore() && !store.value?.plan,
    run: () => toggleSide("runners"),
  },
  {
    id: "replay",
    label: replayAt.value ? "Back to live" : "Replay history",
    menu: true,
    when: inStore,
    run: toggleReplay,
  },
  { id: "import", label: "Import…", menu: true, when: () => editable.value, run: chooseImport },
  { id: "export", label: "Export…", menu: true, when: canExport, run: chooseExport },
  { id: "stores", label: "Switch store…", key: "S", run: chooseStore },
  {
    id: "shortcuts",
    label: "Keyboard shortcuts",
    key: "?",
    menu: true,
    run: () => showShortcuts(pageCommands()),
  },
  {
    id: "notify",
    label: `Turn desktop notifications ${notificationsOn() ? "off" : "on"}`,
    menu: true,
    when: inStore,
    run: toggleNotifications,
  },
  ...["light", "dark", null].map((name) => ({
    id: `theme-${name}`,
    label: `${capital(name ?? "system")} theme`,
    menu: true,
    when: () => theme.value !== name,
    run: () => (theme.value = name),
  })),
  {
    id: "admin",
    label: "Open the admin",
    menu: true,
    when: () => boot.is_staff,
    run: () => location.assign("/admin/"),
  },
  {
    id: "password",
    label: "Change your password",
    menu: true,
    when: () => boot.has_password,
    run: () => location.assign("/password"),
  },
  { id: "logout", label: `Log out ${boot.user}`, menu: true, run: logOut },
];

const available = () => pageCommands().filter(({ when }) => !when || when());

/** @param {string} selector */
const focusOn = (selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

function focusView() {
  if (view.value === "graph") graph()?.focus();
  else focusOn(".main-view [data-keyboard]");
}

/** @param {string} name */
function showView(name) {
  go(viewParameter(name));
  requestAnimationFrame(focusView);
}

/** @param {string} name */
function toggleSide(name) {
  const open = side.value === name && !selection.value.length;
  go({ side: open ? null : name }, { ids: [] });
  requestAnimationFrame(() => focusOn(".side"));
}

async function logOut() {
  await fetch("/logout", { method: "POST", headers: { "X-CSRFToken": boot.csrf_token } });
  discardAllDrafts();
  location.assign("/login");
}

/**
 * @param {Command[]} commands
 * @param {{ group?: string, anchor?: Element | null }} where
 * @returns {Choice[]}
 */
export const asChoices = (commands, { group, anchor }) =>
  commands.map(({ label, key, run }) => ({
    label,
    key,
    group,
    run: () => showingRefusals(anchor, () => run(anchor)),
  }));

function openPalette() {
  void loadRecentStores();
  const commands = [
    ...asChoices(taskCommands(), { group: "Selection" }),
    ...asChoices(
      available().filter(({ id }) => id !== "palette"),
      { group: "Page" },
    ),
    ...asChoices(view.value === "graph" ? (graph()?.commands ?? []) : [], { group: "Graph" }),
  ];
  /** @type {(text: string, found: string[]) => Choice[]} */
  const matching = (text, found) => [
    ...containing(
      [...commands, ...storeChoices().map((one) => ({ ...one, group: "Stores" }))],
      text,
    ),
    ...taskChoices(text, found, ({ id }) => select([id])).map((one) => ({
      ...one,
      group: "Tasks",
    })),
  ];
  return pick({
    title: "Command palette",
    placeholder: "Type a command, or find a task…",
    searches: Boolean(inStore()),
    choices: (text, found) => (text.trim() ? matching(text, found) : commands),
  });
}

/**
 * @param {string} id A command's id, or "menu".
 * @param {Element | null} [anchor]
 */
export function runCommand(id, anchor) {
  if (id !== "menu")
    return showingRefusals(anchor, () =>
      available()
        .find((command) => command.id === id)
        ?.run(anchor),
    );
  return pick({
    title: "Menu",
    anchor,
    choices: () =>
      asChoices(
        available().filter(({ menu }) => menu),
        {},
      ),
  });
}

/** @param {boolean} typing Escape takes one step back, and never discards what was typed. */
function stepBack(typing) {
  if (dismissRefusal()) return;
  const field = /** @type {HTMLElement} */ (document.activeElement);
  if (typing && field.closest(".side")) return focusOn(".side");
  if (typing) field.blur();
  else if (selection.value.length) select([]);
  else if (side.value) go({ side: null });
  focusView();
}

/** @param {string} key If it is one for tasks, this says why it does nothing to the selected ones. */
function explainKey(key) {
  const [label, chosen] = [TASK_KEYS.find((one) => one.key === key)?.label, selectedTasks()];
  if (!label || !chosen.length || !editable.value) return;
  const [task] = chosen;
  const waits = task.status === "pending" ? (troubleWith(task) ?? "") : "";
  const message = chosen[1]
    ? `“${label}” does not apply to this selection of ${chosen.length} tasks.`
    : `${unsuited(label, task)} ${waits}`;
  refuse(message, placeOf(null));
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
  const key = keyOf(event);
  const typing = /** @type {Element} */ (event.target).matches(
    "textarea, select, input:not([type=range], [type=checkbox])",
  );
  if (key === "Escape") {
    event.preventDefault();
    return stepBack(typing);
  }
  if (typing && key !== "Ctrl K") return;
  const command = [...available(), ...taskCommands()].find((one) => one.key === key);
  if (event.repeat) return;
  if (!command) return explainKey(key);
  event.preventDefault();
  showingRefusals(null, () => command.run());
}

export const listenForKeys = () => addEventListener("keydown", onKeyDown);
