// An edge is redundant when a longer path joins the same two tasks.

/** @import { LayoutInput } from "./index.js" */
/** @import { Node } from "../visible-graph.js" */

/** Past this many steps the search stops, and the edges that are left are simply drawn. */
const MOST_STEPS = 2e7;

/**
 * Edges of a cycle are never redundant, and make no other edge so.
 * @param {Pick<LayoutInput, "from" | "to" | "cyclic">} input
 * @param {number} count the number of nodes
 */
export function findRedundant({ from, to, cyclic }, count) {
  /** @type {number[][]} */
  const leaving = Array.from({ length: count }, () => []);
  for (let edge = 0; edge < from.length; edge++) if (!cyclic[edge]) leaving[from[edge]].push(edge);
  const level = levels(leaving, to);
  const redundant = new Uint8Array(from.length);
  const reachedFrom = new Int32Array(count).fill(-1);
  const forward = (/** @type {number} */ edge) => level[to[edge]] > level[from[edge]];
  let steps = 0;

  /** @param {number} start @param {number} source @param {number} deepest */
  function spread(start, source, deepest) {
    const stack = [start];
    for (let node; (node = stack.pop()) !== undefined; steps += leaving[node].length) {
      for (const edge of leaving[node]) {
        const next = to[edge];
        if (reachedFrom[next] === source || level[next] > deepest || !forward(edge)) continue;
        reachedFrom[next] = source;
        if (level[next] < deepest) stack.push(next);
      }
    }
  }

  for (let source = 0; source < count && steps < MOST_STEPS; source++) {
    if (leaving[source].length < 2) continue;
    const edges = leaving[source].filter(forward);
    edges.sort((a, b) => level[to[a]] - level[to[b]]);
    const deepest = level[to[edges[edges.length - 1]]];
    for (const edge of edges) {
      if (reachedFrom[to[edge]] === source) redundant[edge] = 1;
      else if (level[to[edge]] < deepest) spread(to[edge], source, deepest);
    }
  }
  return redundant;
}

/**
 * Does the same for the edges into one new node, and visits only what that node waits for.
 * @param {Node} leaf
 */
export function markRedundantInto(leaf) {
  if (leaf.ins.length < 2) return;
  const edgeFrom = new Map(leaf.ins.map((edge) => [edge.source, edge]));
  const seen = new Set();
  for (const start of leaf.ins) {
    const stack = start.redundant ? [] : [start.source];
    for (let node; (node = stack.pop());) {
      for (const { source, cyclic } of node.ins) {
        if (cyclic || source === start.source) continue;
        const shortcut = edgeFrom.get(source);
        if (shortcut) shortcut.redundant = true;
        if (!seen.has(source)) stack.push(source);
        seen.add(source);
      }
    }
  }
}

/**
 * Returns the longest path to each node. A cycle is entered at its first node.
 * @param {number[][]} leaving
 * @param {Int32Array} to
 */
function levels(leaving, to) {
  const unmet = new Int32Array(leaving.length);
  for (const edges of leaving) for (const edge of edges) unmet[to[edge]]++;
  const level = new Int32Array(leaving.length);
  const queue = [...leaving.keys()].filter((node) => !unmet[node]);
  for (let done = 0, entry = 0; done < leaving.length; done++) {
    if (done === queue.length) {
      while (!unmet[entry]) entry++;
      unmet[entry] = 0;
      queue.push(entry);
    }
    for (const edge of leaving[queue[done]]) {
      if (!unmet[to[edge]]) continue;
      level[to[edge]] = Math.max(level[to[edge]], level[queue[done]] + 1);
      if (--unmet[to[edge]] === 0) queue.push(to[edge]);
    }
  }
  return level;
}
