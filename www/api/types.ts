// What the package's API takes and gives. Fields are only ever added.

export type Status = "same" | "changed" | "added" | "removed";

export interface Pass {
  name: string;
  description: string;
  kind: "transform" | "analysis";
  level: "module" | "scc" | "function";
  /** A small module on which it shows what it does. */
  example: string | undefined;
}

/** How the second version comes about: by our passes, or as another text. */
export type Change = { passes: string } | { compare: string };

export type DiffOptions = Change & {
  /** Leaves out the other functions. */
  function?: string;
};

export type RenderOptions = Change & {
  /** By default, the first that changed. */
  function?: string;
  /** By default, "svg". */
  format?: "svg" | "dot" | "text";
  view?: "diff" | "before" | "after";
  theme?: "auto" | "light" | "dark";
};

export interface FunctionDiff {
  name: string;
  status: Status;
  blocks: BlockDiff[];
  /** `from` and `to` are indices into `blocks`. */
  edges: { from: number; to: number; status: Status }[];
  instructions: { added: number; removed: number; changed: number; moved: number };
}

export interface BlockDiff {
  label: string;
  status: Status;
  /** The index of the block that took this removed one over. */
  mergedInto: number | undefined;
}
