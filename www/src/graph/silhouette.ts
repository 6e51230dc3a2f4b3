// The picture from afar: plain boxes and wires, as one path for each status however large it is.

import type { Scene, Status, View } from "../engine/protocol";
import { outline, svgElement } from "./svg";

const statuses = ["same", "changed", "removed", "added"] as const;

export function shows(view: View, status: Status): boolean {
  return !((view === "before" && status === "added") || (view === "after" && status === "removed"));
}

/** It has the classes of real blocks and edges, and so their colours. */
export function silhouette({ blocks, edges }: Scene, view: View): SVGElement {
  const layer = svgElement("g", { class: "silhouette", "aria-hidden": "true" });
  const add = (group: string, status: Status, shape: string, parts: string[]) => {
    if (parts.length === 0 || !shows(view, status)) return;
    const element = svgElement("g", { class: group, "data-status": status });
    element.append(svgElement("path", { class: shape, d: parts.join("") }));
    layer.append(element);
  };
  for (const status of statuses) {
    const alike = edges.filter((edge) => edge.status === status);
    add(
      "edge",
      status,
      "wire",
      alike.map(({ points }) => `M${points.join(" ")}`),
    );
  }
  for (const status of statuses) {
    const alike = blocks.filter((block) => block.status === status);
    add("block", status, "frame", alike.filter(({ faulty }) => !faulty).map(outline));
    add("block faulty", status, "frame", alike.filter(({ faulty }) => faulty).map(outline));
  }
  return layer;
}
