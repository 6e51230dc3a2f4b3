// A program: lays out the graph on standard input with the named library, at its default options.

import { readFileSync } from "node:fs";
import { graphlib, layout } from "@dagrejs/dagre";
import { instance } from "@viz-js/viz";
import Elk from "elkjs/lib/elk.bundled.js";
import type { ElkNode } from "elkjs";
import { median } from "./figures";
import type { Graph, Laid, Point } from "./geometry";

type Peer = (graph: Graph) => Promise<Omit<Laid, "milliseconds">> | Omit<Laid, "milliseconds">;

const [viz, elk] = [await instance(), new Elk()];
const point = ({ x, y }: { x: number; y: number }): Point => [x, y];

const peers: Record<string, Peer> = {
  dagre({ blocks, edges }) {
    const graph = new graphlib.Graph().setGraph({}).setDefaultEdgeLabel(() => ({}));
    blocks.forEach((block, index) => graph.setNode(`b${index}`, { ...block }));
    edges.forEach(({ from, to }) => graph.setEdge(`b${from}`, `b${to}`));
    layout(graph);
    return {
      area: graph.graph().width * graph.graph().height,
      tops: blocks.map(({ height }, index) => graph.node(`b${index}`).y - height / 2),
      routes: graph.edges().map((edge) => graph.edge(edge).points.map(point)),
    };
  },

  "viz.js"({ blocks, edges }) {
    const size = (index: number, { width, height }: Graph["blocks"][number]) =>
      `b${index} [width=${width / 72} height=${height / 72}]`;
    const statements = [
      'node [shape=box fixedsize=true label=""]',
      ...blocks.map((block, index) => size(index, block)),
      ...edges.map(({ from, to }) => `b${from} -> b${to}`),
    ];
    const text = viz.renderString(`digraph { ${statements.join(";")} }`, { format: "plain" });
    const lines = (kind: string) =>
      (text.match(new RegExp(`^${kind} .*`, "gm")) ?? []).map((line) => line.split(" "));
    const inches = (word = "") => 72 * Number(word);
    const [, , width, height] = lines("graph")[0] ?? [];
    return {
      area: inches(width) * inches(height),
      tops: lines("node").map(([, , , y, , tall]) => -inches(y) - inches(tall) / 2),
      // The control points of a spline stand in for it.
      routes: lines("edge").map(([, , , count, ...words]) =>
        Array.from({ length: Number(count) }, (_, at): Point => {
          return [inches(words[2 * at]), -inches(words[2 * at + 1])];
        }),
      ),
    };
  },

  async elkjs({ blocks, edges }) {
    const laid = await elk.layout<ElkNode>({
      id: "root",
      layoutOptions: { "elk.algorithm": "layered", "elk.direction": "DOWN" },
      children: blocks.map((block, index) => ({ id: `b${index}`, ...block })),
      edges: edges.map(({ from, to }, at) => {
        return { id: `e${at}`, sources: [`b${from}`], targets: [`b${to}`] };
      }),
    });
    const sections = (laid.edges ?? []).flatMap(({ sections = [] }) => sections);
    return {
      area: (laid.width ?? 0) * (laid.height ?? 0),
      tops: (laid.children ?? []).map(({ y = 0 }) => y),
      routes: sections.map(({ startPoint, bendPoints = [], endPoint }) =>
        [startPoint, ...bendPoints, endPoint].map(point),
      ),
    };
  },
};

const peer = peers[process.argv[2] ?? ""];
if (!peer) throw new Error(`Choose from ${Object.keys(peers).join(", ")}.`);
const graph = JSON.parse(readFileSync(0, "utf8")) as Graph;
const [began, times] = [performance.now(), [] as number[]];
let laid;
// A quick layout is repeated, so that the library is timed when warm.
do {
  const start = performance.now();
  laid = await peer(graph);
  times.push(performance.now() - start);
} while (times.length < 7 && performance.now() - began < 5000);
console.log(JSON.stringify({ ...laid, milliseconds: median(times) } satisfies Laid));
