// Our layout of a function as it was read, beside that of other libraries on the same boxes.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { afterRun } from "./engine";
import { repeated, rounded } from "./figures";
import { crossings, loopsWithHighExits } from "./geometry";
import type { Graph, Laid, Point } from "./geometry";

export interface Subject {
  file: string;
  name: string;
}

const peerSeconds = 60;
const laidByPeers = new Map<string, Laid | undefined>();

export async function measureLayout(subject: Subject): Promise<void> {
  const { graph, laid, moved } = await ours(subject);
  const row = (result: Laid | undefined) =>
    result
      ? {
          ms: rounded(result.milliseconds),
          "times ours": rounded(result.milliseconds / laid.milliseconds),
          "area, Mpx": rounded(result.area / 1e6),
          crossings: crossings(result.routes),
          "loops with a high exit": loopsWithHighExits(graph, result.tops),
        }
      : { ms: `fails, or over ${peerSeconds} s` };
  const rows: Record<string, object> = { passlens: row(laid) };
  for (const peer of ["dagre", "viz.js", "elkjs"]) rows[peer] = row(await byPeer(peer, subject));
  console.log(`${subject.name}: ${graph.blocks.length} blocks, ${moved} move between the views`);
  console.table(rows);
}

/** Nothing if the library fails or takes too long. */
export async function byPeer(peer: string, subject: Subject): Promise<Laid | undefined> {
  const key = JSON.stringify([peer, subject]);
  if (!laidByPeers.has(key)) {
    const program = path.join(import.meta.dirname, "peers.ts");
    const { status, stdout } = spawnSync(process.execPath, [...process.execArgv, program, peer], {
      input: JSON.stringify((await ours(subject)).graph),
      stdio: ["pipe", "pipe", "inherit"],
      timeout: peerSeconds * 1000,
      killSignal: "SIGKILL",
      maxBuffer: 2 ** 30,
    });
    laidByPeers.set(key, status === 0 ? (JSON.parse(stdout.toString()) as Laid) : undefined);
  }
  return laidByPeers.get(key);
}

async function ours({ file, name }: Subject) {
  const { session, range } = await afterRun(file, "mem2reg,simplifycfg");
  const [scene, diff] = [0, range.to].map((to) => session.draw(name, { from: 0, to }, "unified"));
  if (!scene || !diff) throw new Error(`${file} does not define ${name}.`);
  const graph: Graph = {
    blocks: scene.blocks.map(({ width, height }) => ({ width, height })),
    edges: scene.edges.map(({ from, to }) => ({ from, to })),
  };
  const laid: Laid = {
    milliseconds: await repeated(101, () => session.timeLayout(scene.id) ?? NaN),
    area: scene.width * scene.height,
    tops: scene.blocks.map(({ y }) => y),
    routes: scene.edges.map(({ points }) =>
      points.flatMap((x, at): Point[] => (at % 2 ? [] : [[x, points[at + 1] ?? 0]])),
    ),
  };
  const before = places(session.shell(diff.id, "before"));
  const after = [...places(session.shell(diff.id, "after"))];
  const moved = after.filter(([block, place]) => (before.get(block) ?? place) !== place).length;
  session.free();
  return { graph, laid, moved };
}

function places(svg = "") {
  const found = [...svg.matchAll(/data-index="(\d+)"[^>]* transform="([^"]*)"/g)];
  if (found.length === 0) throw new Error("The SVG no longer places its blocks with `transform`.");
  return new Map(found.map(([, block, place]) => [block, place]));
}
