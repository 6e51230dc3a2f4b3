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

/**
 * How the second version comes about: by our passes, as another text or, where the text is a pass
 * log, by one of its steps. Those count from 1.
 */
export type Change = { passes: string } | { compare: string } | { step: number | "all" };

export type DiffOptions = Change & {
  /** Leaves out the other functions. */
  function?: string;
  /** Gives a verdict to each function that may behave otherwise. */
  check?: boolean;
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
  /** If `check` was asked for, and there is something to test. */
  check: { verdict: "proved" | "agrees" | "differs" | "not checked"; message: string } | undefined;
}

export interface DeclarationDiff {
  /** That of a global without its sigil, or words such as "target datalayout". */
  name: string;
  status: Status;
}

export interface LogStep {
  /** From 1. */
  step: number;
  pass: string;
  /** Of its banner. */
  line: number;
  /** It left machine IR, or assembly. */
  machine: boolean;
  /** The log does not say what it did. */
  unprinted: boolean;
  changes: LogChange[];
}

export interface LogChange {
  /** That of a function, or "[module]" for what stands outside them. */
  name: string;
  kind: "added" | "body" | "signature" | "removed";
  /** It may be the work of an earlier step. */
  uncertain: boolean;
  /** Only a part of the function was printed. */
  partial: boolean;
}

export interface BlockDiff {
  label: string;
  status: Status;
  /** The index of the block that took this removed one over. */
  mergedInto: number | undefined;
}
