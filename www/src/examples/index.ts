// The examples menu: a few short stories, then the example that each pass brings along.

import type { PassEntry } from "../engine/protocol";
import deadBranch from "./dead-branch.ll?raw";
import intoSsa from "./into-ssa.ll?raw";
import optimism from "./optimism.ll?raw";

export interface Example {
  title: string;
  summary: string;
  text: string;
  pipeline: string;
  function?: string;
  tab?: "calls";
}

export const firstExample: Example = {
  title: "A branch never taken",
  summary: "Four passes in turn find that a flag is constant, and clear up after it.",
  text: deadBranch,
  pipeline: "mem2reg,sccp,simplifycfg,dce",
};

const stories: Example[] = [
  firstExample,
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
];

export function allExamples(passes: PassEntry[]): Example[] {
  const own = passes.flatMap(({ name, description, example }) =>
    example ? [{ title: name, summary: description, text: example, pipeline: name }] : [],
  );
  return [...stories, ...own];
}
