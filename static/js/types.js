// What the server sends. Times are epoch milliseconds; a field at its default is left out.

/** @import { State } from "./generated-tables.js" */
/** @typedef {{ time: number, author: string, text: string }} Note */

/**
 * @typedef {object} Request
 * @property {"permission" | "question" | "review"} kind
 * @property {string} text
 * @property {string} asked_by
 * @property {number} asked_at
 * @property {string[]} [choices]
 */

/**
 * @typedef {{ line?: number, rule?: string }} EdgeOrigin The line that states an edge, or its rule.
 * @typedef {{ file: string, line?: number, edges?: Record<string, EdgeOrigin>, remarks?: string[] }} TaskSource
 */

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} subject
 * @property {string} status
 * @property {State} state
 * @property {string | null} owner
 * @property {string[]} blocked_by Every edge. An id here may name no task.
 * @property {string[]} waiting_on The edges that are still open.
 * @property {string[]} [inherited] The blockers of its ancestors.
 * @property {string[]} [implied_blockers] The part of `blocked_by` that a plan's order only implies.
 * @property {TaskSource} [source] In the detail of a task that is read from a plan.
 * @property {string[]} blocks
 * @property {number} version
 * @property {number} priority
 * @property {string} [description] Absent from snapshots.
 * @property {boolean} [clipped] It has text that the feed cut short or left out.
 * @property {string} [parent]
 * @property {string[]} [children]
 * @property {string[]} [labels]
 * @property {string} [phase]
 * @property {string} [hold]
 * @property {number} [not_before]
 * @property {string} [notice] In a detail or a reply: what the caller should know as well.
 * @property {string} [why] One sentence on why it waits.
 * @property {Note[]} [notes]
 * @property {string} [result]
 * @property {string} [reason]
 * @property {Record<string, unknown>} [metadata]
 * @property {Request} [request] What it waits for from a person.
 * @property {{ place?: string, commit?: string, approved?: boolean }} [work] What a runner has not merged.
 * @property {boolean} [stuck]
 * @property {boolean} [stale]
 * @property {boolean} [gone] Completed, and then its file was removed by another program.
 * @property {boolean} [cleared] Gone with the rest of a finished plan, which nothing has replaced.
 * @property {string} [damage]
 * @property {number} [created_at]
 * @property {number} [updated_at]
 * @property {number} [started_at]
 * @property {number} [completed_at]
 * @property {number} [lease_expires_at]
 */

/**
 * @typedef {object} Problem
 * @property {"damaged" | "missing_blocker" | "missing_parent" | "cycle" | "rewound"
 *   | "interrupted" | "unread" | "unmerged" | "conflict" | "missing" | "wiped"
 *   | "unreadable" | "damaged_history"} kind
 * @property {string | null} [task_id]
 * @property {string | null} [file]
 * @property {string} message
 * @property {string} remedy
 * @property {string[]} [related]
 * @property {boolean} [restorable]
 */

/**
 * @typedef {Partial<Record<State | "total" | "pending" | "stuck" | "stale" | "questions" | "reviews"
 *   | "permissions"
 *   | "cleared" | "edges" | "cycles",
 *   number>>} Counts
 */

/**
 * @typedef {{ id: string, subject: string, created: boolean, status?: string, owner?: string,
 *   former_owner?: string }} StatusChange
 * @typedef {object} TimelineEvent An event in words, from taskweb/api/activity.py.
 * @property {number} position
 * @property {number} time
 * @property {string} actor
 * @property {string} verb
 * @property {string} detail
 * @property {string} id The task that the verb is about.
 * @property {string} subject
 * @property {number} count How many tasks changed.
 * @property {StatusChange[]} steps
 * @property {boolean} [undone]
 * @property {boolean} [is_undo]
 * @property {boolean} [steps_cut] Of a great many steps, only those that move a claim are listed.
 */

/**
 * @typedef {object} StoreSummary
 * @property {string} name
 * @property {string} title
 * @property {string} layout
 * @property {Counts} counts
 * @property {string[]} working
 * @property {number | null} updated_at
 * @property {boolean} exists
 * @property {number} problems
 * @property {string | null} unreadable Why it cannot be read just now.
 * @property {boolean} can_edit
 * @property {string | null} project The title of a plan's project.
 * @property {{ tool: string, file: string, archived: boolean } | null} plan
 *   The file of another tool that this store only shows.
 */

/**
 * @typedef {object} Boot
 * @property {string | null} store
 * @property {StoreSummary[]} stores Only the one on show.
 * @property {any} home The first answer of `/home`, on the home page.
 * @property {string} command What runs Taskweb on this store in the server's terminal.
 * @property {string} user
 * @property {boolean} can_edit
 * @property {boolean} can_administer
 * @property {boolean} read_only
 * @property {boolean} is_staff
 * @property {boolean} has_password
 * @property {string} csrf_token
 */

export {};
