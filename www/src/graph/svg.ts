// Makes SVG elements.

import type { Block } from "../engine/protocol";

/** About ten milliseconds of parsing. */
const sliceLength = 150_000;

export function svgElement(name: string, attributes: Record<string, string | number> = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

export function parseElements(markup: string): Element[] {
  const holder = svgElement("g");
  holder.innerHTML = markup;
  return [...holder.children];
}

export function outline({ x, y, width, height }: Block): string {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

/** With the corners of a block's frame. */
export function roundedOutline({ x, y, width, height }: Block): string {
  const corner = (right: number, down: number) => `a6 6 0 0 1 ${6 * right} ${6 * down}`;
  const [across, along] = [width - 12, height - 12];
  const outwards = `h${across}${corner(1, 1)}v${along}${corner(-1, 1)}`;
  return `M${x} ${y}m6 0${outwards}h${-across}${corner(-1, -1)}v${-along}${corner(1, -1)}z`;
}

export function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** After the next frame. A hidden tab has none, and waits for a moment instead. */
export function painted(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, 20));
    setTimeout(resolve, 200);
  });
}

/** Parses the engine's markup, and lets the page answer the user while megabytes of it go by. */
export async function parseInSlices(markup: string): Promise<SVGSVGElement> {
  const inert = document.implementation.createHTMLDocument();
  for (let at = 0; at < markup.length; at += sliceLength) {
    if (at > 0) await nextTask();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- no other parser takes pieces
    inert.write(markup.slice(at, at + sliceLength));
  }
  inert.close();
  return document.adoptNode(inert.body.firstElementChild as SVGSVGElement);
}
