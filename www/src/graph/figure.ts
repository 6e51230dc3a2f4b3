// The picture as it is on screen, as one SVG that stands alone: its panes, each with its overlay.

import type { Overlay, Scene } from "../engine/protocol";
import { drawHalos, drawTags, drawTrails, linksPath } from "./overlay";
import { svgElement } from "./svg";

export interface Panel {
  /** The engine's SVG of one view. */
  markup: string;
  overlay: Overlay | undefined;
}

/** Links and halos reach past the blocks. */
const margin = 48;
const captionHeight = 28;
/** The width of one character of the caption. */
const captionAdvance = 7.3;

/** `colours` has the page's custom properties, which a converter could not look up. */
export function composeFigure(scene: Scene, panels: Panel[], colours: CSSStyleDeclaration): string {
  const [first, second] = panels;
  if (first && !second && !first.overlay) return first.markup;
  const figure = svgElement("svg", { class: "figure" });
  const style = svgElement("style");
  style.textContent = rules((name) => colours.getPropertyValue(`--${name}`));
  figure.append(style, svgElement("rect", { class: "paper", width: "100%", height: "100%" }));

  const [caption, gap] = [panels.at(-1)?.overlay?.caption, first?.overlay ? margin : 1];
  let [width, height] = [gap, 0];
  for (const { markup, overlay } of panels) {
    const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    const graph = svg.lastElementChild;
    const all = new Set(scene.blocks.keys());
    graph?.prepend(...drawTrails(overlay, scene.edges), ...drawHalos(overlay, scene.blocks));
    graph?.append(
      svgElement("path", { class: "links", d: linksPath(overlay, scene.blocks) }),
      ...drawTags(overlay, scene, all),
    );
    svg.setAttribute("x", String(width));
    svg.setAttribute("overflow", "visible");
    width += Number(svg.getAttribute("width")) + gap;
    height = Math.max(height, Number(svg.getAttribute("height")));
    figure.append(svg);
  }
  if (caption) {
    const text = svgElement("text", { class: "caption", x: 12, y: height + 18 });
    text.textContent = caption;
    figure.append(text);
    width = Math.max(width, Math.ceil(caption.length * captionAdvance) + 24);
    height += captionHeight;
  }
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  for (const [name, value] of Object.entries(size)) figure.setAttribute(name, String(value));
  return `${new XMLSerializer().serializeToString(figure)}\n`;
}

/** What viewport.css says about overlays, without the features that only browsers have. */
function rules(colour: (name: string) => string): string {
  return `
.figure .paper { fill: ${colour("canvas")} }
.figure .caption { fill: ${colour("quiet")}; font: 12px "DejaVu Sans Mono", Menlo, monospace }
.figure .halo, .figure .links { fill: none; stroke: ${colour("accent")}; stroke-linejoin: round }
.figure .links { stroke-width: 1.8; stroke-linecap: round }
.figure .halo { stroke-width: 20; stroke-opacity: 0.15 }
.figure .halo.trail { stroke-width: 11 }
.figure .halo.medium { stroke-opacity: 0.28 }
.figure .halo.strong { stroke-opacity: 0.48 }
.figure .halo.contrast { stroke: #e8a400; stroke-opacity: 0.5 }
.figure .passlens-graph .tag rect { fill: ${colour("accent")} }
.figure .passlens-graph .tag.contrast rect { fill: ${colour("warning")} }
.figure .passlens-graph .tag text { fill: ${colour("on-accent")}; font-size: 10.5px }`;
}
