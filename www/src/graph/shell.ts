// Takes the engine's SVG apart, so that only what comes into sight need be parsed.

import { parseElements, parseInSlices } from "./svg";

export interface Shell {
  /** It has no edges, and its blocks are empty groups. */
  svg: SVGSVGElement;
  /** The markup of each edge, and of each block's frame and heading, in the SVG's order. */
  edges: string[];
  frames: string[];
}

// The engine escapes `<` and `>` in users' text, so these match only its tags.
const edge = /<g class="edge[ "].*?<\/g>/gs;
const block = /(<g class="block[ "][^>]*>)(.*?)<g class="lines"><\/g>/gs;
const line = /(<g[^>]*>)(.*?)<\/g>/gs;
const firstY = / y="(\d+)"/;

export async function takeApart(markup: string): Promise<Shell> {
  const [edges, frames]: [string[], string[]] = [[], []];
  const rest = markup
    .replace(edge, (whole) => {
      edges.push(whole);
      return "";
    })
    .replace(block, (_, opening: string, frame: string) => {
      frames.push(frame);
      return opening;
    });
  return { svg: await parseInSlices(rest), edges, frames };
}

/** A block's lines: each as an empty group, with its top within the block and its markup. */
export function takeLinesApart(markup: string) {
  const found = [...markup.matchAll(line)];
  const groups = parseElements(found.map(([, opening = ""]) => `${opening}</g>`).join(""));
  return groups.map((element, at) => {
    const contents = found[at]?.[2] ?? "";
    return { element, top: Number(firstY.exec(contents)?.[1] ?? 0), contents };
  });
}
