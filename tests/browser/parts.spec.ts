// The engine in parts answers as the whole one does, whichever part is the first to load.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import type * as Engine from "../../web/pkg/passlens_web";
import { root } from "./hosts";
import { diamonds, folding } from "./playground";

const read = (file: string) => readFileSync(path.join(root, file));
const example = (name: string) => read(`www/src/examples/${name}`).toString();
const compiled = (file: string) => new WebAssembly.Module(read(file));
const parts = readdirSync(path.join(root, "web/parts")).filter((name) => /^\d/.test(name));

type Question = (session: Engine.Session) => unknown;

function run(session: Engine.Session, text: string, passes = "default") {
  session.read(text, true);
  session.start(passes, { skip: [], functions: [], verifyEach: false, honourOptnone: false });
  const range = { from: 0, to: session.advance(Infinity).outcome?.rows.length ?? 0 };
  return [session.choose(undefined, range) ?? "", range] as const;
}

function picture(
  session: Engine.Session,
  [name, range]: readonly [string, Engine.Range],
  map?: Engine.MapOptions,
) {
  const { id = 0, blocks = [] } = session.draw(name, range, "unified", undefined, map) ?? {};
  expect(blocks.length).toBeGreaterThan(0);
  return [session.shell(id, "unified"), session.lines(id, "unified", [...blocks.keys()])];
}

const drawn = (text: string, passes?: string) => (session: Engine.Session) =>
  picture(session, run(session, text, passes));
const oneStep = { from: 0, to: 1 };

const questions: Question[] = [
  ...["into-ssa.ll", "shader-return.spvasm", "tensor-graph.spvasm"].map((it) => drawn(example(it))),
  ...["_ZN3geo4areaEi", "_RNvCs1_3geo4area", '"?area@geo@@YAHH@Z"'].map((it) => drawn(folding(it))),
  ...readdirSync(path.join(root, "crate/src/passes/examples")).map((name) =>
    drawn(read(`crate/src/passes/examples/${name}`).toString(), path.parse(name).name),
  ),
  (it) => it.read(example("loops.c"), true),
  (it) => it.parsePipeline("Mem2Regs"),
  (it) => it.test(...run(it, example("into-ssa.ll"))),
  (it) => it.textDiff(...run(it, example("inlining.ll"))),
  (it) =>
    picture(it, run(it, diamonds("f", 200, [3])), { width: 900, height: 700, foldedLoops: [] }),
  (it) => {
    it.compare(example("compare-before.ll"), example("compare-after.ll"));
    return picture(it, [it.choose(undefined, oneStep) ?? "", oneStep]);
  },
  (it) => {
    it.continueLog(example("clang.log"));
    it.finishLog();
    const { function: name = "", step = 0 } = it.opening() ?? {};
    return [it.logRows(name), picture(it, [name, { from: step, to: step + 1 }])];
  },
];

let copies = 0;

/** The glue holds one instance, so each gets a copy of it. */
async function start(module: WebAssembly.Module) {
  const glue = `${read("web/pkg/passlens_web.js").toString()}\n// ${++copies}`;
  const address = `data:text/javascript,${encodeURIComponent(glue)}`;
  const engine = (await import(address)) as typeof Engine;
  return { engine, exports: engine.initSync({ module }) as object };
}

test("each part brings all the code and the constants that it needs", async () => {
  const [whole, first] = [
    compiled("web/pkg/passlens_web_bg.wasm"),
    compiled("web/parts/engine.wasm"),
  ];
  const loaded = new Set<string>();
  for (const question of questions) {
    const [expected, { engine, exports }] = [await start(whole), await start(first)];
    engine.connectParts((index) => {
      const name = parts.find((each) => parseInt(each) === index) ?? "";
      loaded.add(name);
      const imports = { first: exports as WebAssembly.ModuleImports };
      new WebAssembly.Instance(compiled(`web/parts/${name}`), imports);
    });
    expect(question(new engine.Session())).toEqual(question(new expected.engine.Session()));
  }
  expect([...loaded].sort()).toEqual(parts.sort());
});
