// The store's remedies name commands and flags. Where the page has buttons, it has its own words.

/** @import { Problem } from "./types.js" */

const CHOOSE = "An administrator can choose which version stays.";

/** @type {Record<string, string | undefined>} */
const REMEDIES = {
  damaged: "Repair or remove the file.",
  damaged_history: "Check any task that was put on hold. An administrator can dismiss this.",
  interrupted: "Check those tasks. An administrator can then dismiss this.",
  missing_blocker: "Bring it back, or remove the edge.",
  missing_parent: "Bring it back, or clear the parent.",
  cycle: "Remove one of its edges, or change a parent.",
  rewound: CHOOSE,
  conflict: CHOOSE,
};

/** @param {Problem} problem */
export const remedyOf = ({ kind, remedy }) => REMEDIES[kind] ?? remedy;
