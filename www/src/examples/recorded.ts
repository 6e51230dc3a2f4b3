// One example for each language that is only drawn. Its text loads when it is chosen.

export interface RecordedExample {
  title: string;
  summary: string;
  /** The compiler whose passes ran. */
  pipeline: string;
  /** A log, or the versions before and after. */
  files: (() => Promise<{ default: string }>)[];
}

export const recordedExamples: RecordedExample[] = [
  {
    title: "MLIR: from regions to blocks",
    summary: "A structured loop is optimised, then lowered from scf to cf.",
    pipeline: "mlir-opt",
    files: [() => import("./mlir.log?raw")],
  },
  {
    title: "Rust MIR, pass by pass",
    summary: "A few of the steps that rustc takes before LLVM gets the code.",
    pipeline: "rustc",
    files: [() => import("./rust-mir.log?raw")],
  },
  {
    title: "GIMPLE, pass by pass",
    summary: "A few of GCC’s tree passes on one small function.",
    pipeline: "gcc",
    files: [() => import("./gimple.log?raw")],
  },
  {
    title: "WebAssembly, pass by pass",
    summary: "Binaryen tidies the blocks and locals of one small function.",
    pipeline: "wasm-opt",
    files: [() => import("./wasm.log?raw")],
  },
  {
    title: "Assembly at two levels",
    summary: "One function, compiled at two levels of optimisation.",
    pipeline: "gcc -S",
    files: [() => import("./assembly-before.s?raw"), () => import("./assembly-after.s?raw")],
  },
];
