// The examples menu: a few short ones, then the example that each pass brings along.

import type { PassEntry } from "../engine/protocol";
import deadBranch from "./dead-branch.ll?raw";
import earlyReturn from "./early-return.ll?raw";
import inlining from "./inlining.ll?raw";
import intoSsa from "./into-ssa.ll?raw";
import loops from "./loops.c?raw";
import optimism from "./optimism.ll?raw";
import { recordedExamples } from "./recorded";
import type { RecordedExample } from "./recorded";
import rightRewrite from "./rewrite-right.ll?raw";
import wrongRewrite from "./rewrite-wrong.ll?raw";
import shaderReturn from "./shader-return.spvasm?raw";
import tensorGraph from "./tensor-graph.spvasm?raw";

export interface Example {
  title: string;
  summary: string;
  text: string;
  pipeline: string;
  function?: string;
  tab?: "calls";
}

/** In place of a pipeline of ours. */
export const llvmPipeline = "clang -O2";

export const firstExample: Example = {
  title: "A branch never taken",
  summary: "Four passes in turn find that a flag is constant, and clear up after it.",
  text: deadBranch,
  pipeline: "mem2reg,sccp,simplifycfg,dce",
};

const featured: Example[] = [
  firstExample,
  {
    title: "From C, with LLVM’s own passes",
    summary: "One loop becomes a memset, and one is vectorised. It asks before it fetches clang.",
    text: loops,
    pipeline: llvmPipeline,
  },
  {
    title: "Into SSA",
    summary: "Loads and stores become values, with a phi where paths meet.",
    text: intoSsa,
    pipeline: "mem2reg",
  },
  {
    title: "A constant around a loop",
    summary: "A value that only an optimistic analysis can prove constant.",
    text: optimism,
    pipeline: "sccp,simplifycfg",
  },
  {
    title: "A return inside two loops",
    summary: "One exit from the function, leaving one loop at a time.",
    text: earlyReturn,
    pipeline: "single-return<structured>",
  },
  {
    title: "Inlining, callees first",
    summary: "The call graph with its SCCs, before and after nested managers.",
    text: inlining,
    pipeline: "cgscc(inline,function(sccp,simplifycfg)),globaldce",
    function: "score",
    tab: "calls",
  },
  {
    title: "A rewrite, proved",
    summary: "@src and @tgt round up in different ways, and agree on every input.",
    text: rightRewrite,
    pipeline: "instcombine",
  },
  {
    title: "A rewrite that is subtly wrong",
    summary: "@tgt drops the branch that kept poison out of the result of @src.",
    text: wrongRewrite,
    pipeline: "instcombine",
  },
  {
    title: "A shader that returns early",
    summary: "SPIR-V: a return inside two loops becomes one break for each loop.",
    text: shaderReturn,
    pipeline: "single-return",
    function: "factor",
  },
  {
    title: "A graph of tensors",
    summary: "SPIR-V: dead and repeated nodes leave an SPV_ARM_graph dataflow graph.",
    text: tensorGraph,
    pipeline: "dce,gvn",
  },
];

export function allExamples(passes: PassEntry[]): (Example | RecordedExample)[] {
  const ofPasses = passes.flatMap(({ name, description, example }) =>
    example ? [{ title: name, summary: description, text: example, pipeline: name }] : [],
  );
  return [...featured, ...recordedExamples, ...ofPasses];
}
