import { applyTheme } from "../js/shell/settings.js";

applyTheme();
