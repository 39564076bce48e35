// Layout time and edge crossings beside dagre and ELK, and how many cards an edit moves.
//
//   node benchmarks/layout.js [--seed N] [--samples N] [--all]
//
// The peers are installed into a scratch folder. Each sample has a new thread, so nothing is warm,
// and the median is shown. Every clock stops once every edge has its route. The peers get the graph
// without its redundant edges, as we draw it; our time includes finding them.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { CARD_HEIGHT, CARD_WIDTH, GAP, GUTTER } from "../static/js/graph/geometry.js";
import { layOut } from "../static/js/graph/layout/index.js";
import { junctionsOf } from "../static/js/graph/junctions.js";
import { Scene } from "../static/js/graph/scene.js";
import { TaskIndex } from "../static/js/graph/task-index.js";
import { Visibility } from "../static/js/graph/visibility.js";
import { Flatbush } from "../static/vendor/vendor.js";
import { Drawing, SHAPES, dice, range, update } from "../tests/js/plans.js";

const PEERS = join(tmpdir(), "peers", "layout");
const TARGET = 10;
const LEAST_SECONDS = 12;
const size = { width: CARD_WIDTH, height: CARD_HEIGHT };
const peer = (name) => createRequire(join(PEERS, "index.js"))(name);

/** Each takes its input and returns the work to time, which returns a way to read its routes. */
const ENGINES = {
  ours(tasks) {
    const taskIndex = new TaskIndex();
    update(taskIndex, tasks);
    const visibility = new Visibility(taskIndex);
    visibility.options = { folded: false, finished: true };
    const graph = visibility.visibleGraph();
    return () => {
      const scene = new Scene(graph, layOut(graph.layoutInput()));
      const junctions = junctionsOf(scene);
      const drawn = scene.edges.filter((edge) => !edge.redundant);
      const routes = drawn.flatMap((edge) => junctions.routesOf(edge));
      return () => routes;
    };
  },
  dagre({ count, edges }) {
    const dagre = peer("@dagrejs/dagre");
    const graph = new dagre.graphlib.Graph();
    graph.setGraph({ rankdir: "LR", ranker: "tight-tree", nodesep: GAP, ranksep: GUTTER });
    for (const id of range(count)) graph.setNode(String(id), { ...size });
    for (const [from, to] of edges) graph.setEdge(String(from), String(to), {});
    return () => {
      dagre.layout(graph);
      return () => graph.edges().map((edge) => flat(graph.edge(edge).points));
    };
  },
  elk({ count, edges }) {
    const elk = new (peer("elkjs/lib/elk.bundled.js"))();
    const graph = {
      id: "root",
      layoutOptions: { "elk.direction": "RIGHT", "elk.edgeRouting": "POLYLINE" },
      children: range(count).map((id) => ({ id: `n${id}`, ...size })),
      edges: edges.map(([from, to], i) => ({
        id: `e${i}`,
        sources: [`n${from}`],
        targets: [`n${to}`],
      })),
    };
    const route = ({ sections: [{ startPoint, bendPoints = [], endPoint }] }) =>
      flat([startPoint, ...bendPoints, endPoint]);
    return () => elk.layout(graph).then((result) => () => result.edges.map(route));
  },
};

const flat = (points) => points.flatMap(({ x, y }) => [x, y]);

/** Pairs of segments that cross. An edge that crosses a shared lane counts once for each sharer. */
function countCrossings(routes) {
  const segments = routes.flatMap((route) =>
    range(route.length / 2 - 1).map((i) => route.slice(2 * i, 2 * i + 4)),
  );
  const box = ([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
  const side = ([a, b, c, d], x, y) => Math.sign((c - a) * (y - b) - (d - b) * (x - a));
  const splits = (s, t) => side(s, t[0], t[1]) * side(s, t[2], t[3]) < 0;
  const index = new Flatbush(segments.length);
  for (const segment of segments) index.add(...box(segment));
  index.finish();
  const crossed = (s, i) =>
    index.search(...box(s), (j) => j > i && splits(s, segments[j]) && splits(segments[j], s));
  return segments.reduce((sum, segment, i) => sum + crossed(segment, i).length, 0);
}

async function work({ engine, input }) {
  const run = ENGINES[engine](input);
  const began = performance.now();
  const routes = await run();
  const ms = performance.now() - began;
  parentPort.postMessage({ ms });
  parentPort.postMessage({ ms, crossings: countCrossings(routes()) });
}

/** An engine that fails or runs out of time twice is not tried again. */
async function measure(engine, input, samples, seconds) {
  const results = [];
  while (results.length < samples && results.filter((one) => one.gaveUp || one.error).length < 2) {
    results.push(await sample(engine, input, seconds));
  }
  return results.sort((a, b) => a.ms - b.ms)[Math.floor((results.length - 1) / 2)];
}

function sample(engine, input, seconds) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { engine, input } });
  return new Promise((resolve) => {
    const limit = setTimeout(() => resolve({ ms: seconds * 1000, gaveUp: true }), seconds * 1000);
    worker.on(
      "message",
      (result) => (clearTimeout(limit), "crossings" in result && resolve(result)),
    );
    worker.on("error", (error) => (clearTimeout(limit), resolve({ ms: Infinity, error })));
  }).finally(() => worker.terminate());
}

function describe({ ms, crossings, gaveUp, error }) {
  if (error) return error.name === "RangeError" ? "stack overflow" : `failed: ${error.message}`;
  return gaveUp ? `over ${ms / 1000} s` : `${Math.round(ms)} ms (${crossings})`;
}

async function compare(shape, count, seed, samples) {
  const tasks = SHAPES[shape](count, dice(seed));
  const drawing = new Drawing(tasks);
  const drawn = drawing.scene.edges.filter((edge) => !edge.redundant);
  const graph = { count, edges: drawn.map((edge) => [edge.source.index, edge.target.index]) };
  const ours = await measure("ours", tasks, samples, 10 * LEAST_SECONDS);
  const seconds = Math.max(LEAST_SECONDS, Math.ceil((TARGET * ours.ms) / 1000));
  const dagre = await measure("dagre", graph, samples, seconds);
  const elk = await measure("elk", graph, samples, seconds);
  const better = dagre.ms < elk.ms ? dagre : elk;
  const ratio =
    better.ms === Infinity
      ? ""
      : `${better.gaveUp ? "> " : ""}${(better.ms / ours.ms).toFixed(1)}×`;
  const fewest = Math.min(dagre.crossings ?? Infinity, elk.crossings ?? Infinity);
  return {
    "ours (crossings)": describe(ours),
    dagre: describe(dagre),
    ELK: describe(elk),
    [`faster (target ${TARGET}×)`]: ratio,
    "crossings, of the fewer (target 1)":
      fewest < Infinity && fewest ? +(ours.crossings / fewest).toFixed(2) : "",
  };
}

function stability(shape, count, seed, edits = 60) {
  const roll = dice(seed);
  const drawing = new Drawing(SHAPES[shape](count, roll));
  const began = performance.now();
  const shares = range(edits).map(() => (100 * drawing.edit(roll).length) / count);
  return {
    "cards moved per edit (target 5%)": `${(shares.reduce((a, b) => a + b) / edits).toFixed(2)}%`,
    "by the worst edit": `${Math.max(...shares).toFixed(1)}%`,
    "ms per edit": Math.round((performance.now() - began) / edits),
  };
}

async function table(cases, row, seed) {
  const rows = {};
  for (const [shape, count] of cases) rows[`${shape} ${count}`] = await row(shape, count, seed);
  console.table(rows);
}

async function main() {
  const options = {
    seed: { type: "string", default: "7" },
    samples: { type: "string", default: "5" },
    all: { type: "boolean" },
  };
  const { seed, samples, all } = parseArgs({ options }).values;
  if (!existsSync(join(PEERS, "node_modules", "elkjs"))) {
    execFileSync("npm", [
      "install",
      "--ignore-scripts",
      "--prefix",
      PEERS,
      "@dagrejs/dagre",
      "elkjs",
    ]);
  }
  const shapes = all
    ? ["forest", "connected", "layers", "chain", "fan", "diamonds"]
    : ["forest", "connected"];
  const cases = [1000, 10_000].flatMap((count) => shapes.map((shape) => [shape, count]));
  const compared = (...args) => compare(...args, Number(samples));
  await table(all ? cases : [["layers", 1000], ...cases], compared, Number(seed));
  await table(cases, stability, Number(seed));
}

await (isMainThread ? main() : work(workerData));
