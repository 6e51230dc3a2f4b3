// A diff in words, for those who cannot see the picture.

import type { Scene, Status } from "../engine/protocol";

const mostNamed = 6;

export function describe({ title, noun, blocks, edges, tally, isMap }: Scene): string {
  const [parts, lines] = noun === "section" ? ["Sections", "Lines"] : ["Blocks", "Instructions"];
  const named = (status: Status) => {
    const labels = blocks.filter((block) => block.status === status).map(({ label }) => label);
    const more = labels.length > mostNamed ? ` and ${labels.length - mostNamed} more` : "";
    return (
      labels.length > 0 && `${parts} ${status}: ${labels.slice(0, mostNamed).join(", ")}${more}.`
    );
  };
  const counted = (subject: string, counts: [string, number][]) => {
    const phrases = counts
      .filter(([, count]) => count > 0)
      .map(([kind, count]) => `${count} ${kind}`);
    return phrases.length > 0 && `${subject}: ${phrases.join(", ")}.`;
  };
  const edgeCount = (status: Status): [string, number] => [
    status,
    edges.filter((edge) => edge.status === status).length,
  ];
  const kinds = ["added", "removed", "changed", "moved"] as const;
  const sentences = [
    named("added"),
    named("removed"),
    named("changed"),
    counted("Edges", [edgeCount("added"), edgeCount("removed")]),
    counted(
      lines,
      kinds.map((kind) => [kind, tally[kind]]),
    ),
  ].filter(Boolean);
  const folds = blocks.some(({ fold }) => fold) ? " Unchanged blocks are folded." : "";
  const keys = isMap ? " This is its map: Enter leads to the instructions." : "";
  return `Graph of ${title}. ${sentences.join(" ") || "Nothing changed."}${folds}${keys}`;
}
