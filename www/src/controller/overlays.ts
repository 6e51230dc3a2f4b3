import type { OverlayKind } from "../engine/protocol";

export const overlayNames: Record<OverlayKind, string> = {
  dominators: "Dominator tree",
  postDominators: "Post-dominator tree",
  frontier: "Dominance frontier",
  loops: "Loops",
  liveness: "Live values",
};
