import { h, htm } from "../vendor/vendor.js";

/** Templates become Preact nodes, so every interpolated string stays text. */
export const html = htm.bind(h);
