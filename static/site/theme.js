import { applyTheme } from "../js/shell/preferences.js";

applyTheme();
