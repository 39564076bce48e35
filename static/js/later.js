// Everything that the graph's first frame can do without. lazy.js fetches it.
import { deselectHiddenTasks } from "./actions/task-commands.js";
import { listenForKeys } from "./commands.js";
import { listenForDrops } from "./exchange/import.js";
import { keepFocus } from "./ui/focus.js";
import { dropUnaimedInput } from "./ui/repeated-input.js";

export { rewire } from "./actions/undo.js";
export { runCommand } from "./commands.js";
export { saveGraph } from "./graph/export.js";
export { Insights } from "./insights/insights.js";
export { Board } from "./lists/board.js";
export { Table } from "./lists/table.js";
export { Attention } from "./panel/attention.js";
export { AwayBanner } from "./panel/recap.js";
export { Panel } from "./panel/panel.js";
export { Runners } from "./panel/runners.js";
export { Home } from "./shell/home.js";
export { Replay } from "./timeline/replay.js";
export { Timeline } from "./timeline/timeline.js";

dropUnaimedInput();
keepFocus();
deselectHiddenTasks();
listenForKeys();
listenForDrops();
document.documentElement.dataset.ready = "";
