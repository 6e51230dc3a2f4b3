// How good a layout is, whoever made it.

export type Point = [number, number];

export interface Graph {
  blocks: { width: number; height: number }[];
  edges: { from: number; to: number }[];
}

export interface Laid {
  milliseconds: number;
  area: number;
  tops: number[];
  routes: Point[][];
}

/** The places where two lines cross. Edges that share a line cross another in one place. */
export function crossings(routes: Point[][]): number {
  const segments = routes
    .flatMap((points) => points.slice(1).map((end, at) => [points[at] ?? end, end] as const))
    .map(([a, b]) => (a[1] <= b[1] ? ([a, b] as const) : ([b, a] as const)))
    .sort(([a], [b]) => a[1] - b[1]);
  const places = new Set<string>();
  for (const [index, [a, b]] of segments.entries()) {
    for (let next = index + 1, other; (other = segments[next]) && other[0][1] <= b[1]; next++) {
      const [c, d] = other;
      const [before, after] = [side(c, d, a), side(c, d, b)];
      if (before * after >= 0 || side(a, b, c) * side(a, b, d) >= 0) continue;
      const along = before / (before - after);
      const place = [a[0] + along * (b[0] - a[0]), a[1] + along * (b[1] - a[1])];
      places.add(place.map(Math.round).join());
    }
  }
  return places.size;
}

function side(a: Point, b: Point, point: Point): number {
  return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
}

/** The natural loops with an exit that is not below their body. A back edge is no exit. */
export function loopsWithHighExits({ blocks, edges }: Graph, tops: number[]): number {
  const loops = naturalLoops({ blocks, edges });
  const bottom = (block: number) => (tops[block] ?? 0) + (blocks[block]?.height ?? 0);
  return [...loops.values()].filter((body) => {
    const floor = Math.max(...[...body].map(bottom));
    const exits = edges.filter(({ from, to }) => body.has(from) && !body.has(to));
    return exits.some(({ from, to }) => (tops[to] ?? 0) < floor && !loops.get(to)?.has(from));
  }).length;
}

/** Each loop's blocks, by its header. */
function naturalLoops({ blocks, edges }: Graph): Map<number, Set<number>> {
  const [after, before] = [blocks.map((): number[] => []), blocks.map((): number[] => [])];
  for (const { from, to } of edges) {
    after[from]?.push(to);
    before[to]?.push(from);
  }
  const reach = (starts: number[], links: number[][], barred?: number) => {
    const seen = new Set(starts.filter((block) => block !== barred));
    for (const block of seen) links[block]?.forEach((next) => next !== barred && seen.add(next));
    return seen;
  };
  const live = reach([0], after);
  const loops = new Map<number, Set<number>>();
  for (const header of live) {
    const undominated = reach([0], after, header);
    const latches = before[header]?.filter((from) => live.has(from) && !undominated.has(from));
    if (!latches?.length) continue;
    const body = [...reach(latches, before, header)].filter((block) => live.has(block));
    loops.set(header, new Set([header, ...body]));
  }
  return loops;
}
