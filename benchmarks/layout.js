// Layout time and edge crossings beside dagre and ELK, and how many cards an edit moves.
//
//   node benchmarks/layout.js [--seed N] [--all]
//
// The peers are installed into a scratch folder. Each run has a new thread, so nothing is warm.
// The peers get the graph without its redundant edges, as we draw it; our time includes finding them.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { CARD_HEIGHT, CARD_WIDTH, GAP, GUTTER } from "../static/js/graph/geometry.js";
import { layOut } from "../static/js/graph/layout/index.js";
import { routeOf } from "../static/js/graph/edge-routing.js";
import { Flatbush } from "../static/vendor/vendor.js";
import { Drawing, SHAPES, dice, range } from "../tests/js/plans.js";

const PEERS = join(tmpdir(), "peers", "layout");
const PEER_SECONDS = 12;
const size = { width: CARD_WIDTH, height: CARD_HEIGHT };
const peer = (name) => createRequire(join(PEERS, "index.js"))(name);

/** Each takes the layout input and returns the work to time, which returns a way to read its routes. */
const ENGINES = {
  ours(input, drawing) {
    return () => {
      layOut(input);
      return () => {
        const { scene } = drawing();
        return scene.edges.filter((edge) => !edge.redundant).map((edge) => routeOf(scene, edge));
      };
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

async function work({ engine, input, tasks }) {
  const run = ENGINES[engine](input, () => new Drawing(tasks));
  const began = performance.now();
  const routes = await run();
  const ms = performance.now() - began;
  parentPort.postMessage({ ms });
  parentPort.postMessage({ ms, crossings: countCrossings(routes()) });
}

function measure(engine, input, tasks) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { engine, input, tasks } });
  return new Promise((resolve) => {
    const limit = setTimeout(
      () => resolve({ ms: PEER_SECONDS * 1000, gaveUp: true }),
      PEER_SECONDS * 1000,
    );
    worker.on(
      "message",
      (result) => (clearTimeout(limit), "crossings" in result && resolve(result)),
    );
    worker.on("error", (error) => (clearTimeout(limit), resolve({ ms: Infinity, error })));
  }).finally(() => worker.terminate());
}

function describe({ ms, crossings, gaveUp, error }) {
  if (error) return error.name === "RangeError" ? "stack overflow" : `failed: ${error.message}`;
  return gaveUp ? `over ${PEER_SECONDS} s` : `${Math.round(ms)} ms (${crossings})`;
}

async function compare(shape, count, seed) {
  const tasks = SHAPES[shape](count, dice(seed));
  const drawing = new Drawing(tasks);
  const drawn = drawing.scene.edges.filter((edge) => !edge.redundant);
  const graph = { count, edges: drawn.map((edge) => [edge.source.index, edge.target.index]) };
  const ours = await measure("ours", drawing.visibility.visibleGraph().layoutInput(), tasks);
  const [dagre, elk] = [await measure("dagre", graph), await measure("elk", graph)];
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
    "faster (target 10×)": ratio,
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
  const options = { seed: { type: "string", default: "7" }, all: { type: "boolean" } };
  const { seed, all } = parseArgs({ options }).values;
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
  await table(all ? cases : [["layers", 1000], ...cases], compare, Number(seed));
  await table(cases, stability, Number(seed));
}

await (isMainThread ? main() : work(workerData));
