// The engine as WebAssembly: it gives the command's bytes, and its small stack is enough.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { load, PasslensError } from "../../www/lib/node.js";
import type { Change, FunctionDiff } from "../../www/lib/node.js";
import { smallFunctions, withFlag } from "../bench/rewrites";
import { root } from "./hosts";
import { folding, logOf, unusedGlobal } from "./playground";

const cargo = (...args: string[]) => execFileSync("cargo", args, { cwd: root, encoding: "utf8" });

function buildCommand(): string {
  const messages = cargo("build", "--locked", "--quiet", "--message-format=json")
    .trim()
    .split("\n");
  const built = messages.map((line) => (JSON.parse(line) as { executable?: string }).executable);
  return String(built.find(Boolean));
}

/** Every operation on floats that folds, on values at which rounding and printing differ most. */
function floats(): string {
  const values = ["0.0", "-0.0", "1.5", "-3.0", "0x3FB99999A0000000", "0x47EFFFFFE0000000"];
  values.push("0x36A0000000000000", "0x7FF0000000000000", "0x7FF8000000000000");
  const steps = ["float", "double"].flatMap((type) =>
    values.flatMap((a) => [
      ...values.flatMap((b) =>
        ["fadd", "fsub", "fmul", "fdiv", "frem"].map((op) => [type, `${op} ${type} ${a}, ${b}`]),
      ),
      ["half", `fptrunc ${type} ${a} to half`],
      ["fp128", `fpext ${type} ${a} to fp128`],
      ["i64", `fptosi ${type} ${a} to i64`],
      [type, `call ${type} @llvm.sqrt.f${type === "float" ? 32 : 64}(${type} ${a})`],
    ]),
  );
  const body = steps.map(
    ([type, step], at) => `%v${at} = ${step}\nstore volatile ${type} %v${at}, ptr %p\n`,
  );
  return `define void @floats(ptr %p) {\n${body.join("")}ret void\n}
    declare float @llvm.sqrt.f32(float)\ndeclare double @llvm.sqrt.f64(double)\n`;
}

test("the package and the command give the same IR and SVG", async () => {
  test.setTimeout(1_200_000);
  const [command, passlens] = [buildCommand(), await load()];
  cargo("run", "--locked", "--quiet", "--package", "passlens-tests", "--example", "seed");
  const corpus = path.join(root, "tests/fuzz/corpus/optimise");
  const seeds = readdirSync(corpus).filter((name) => name.startsWith("seed-"));
  expect(seeds.length).toBeGreaterThan(50);
  const texts = [...seeds.map((name) => readFileSync(path.join(corpus, name), "utf8")), floats()];
  const transforms = passlens.passes().filter(({ kind }) => kind === "transform");
  for (const input of texts) {
    for (const passes of ["default", transforms.map(({ name }) => name).join(",")]) {
      const native = (...args: string[]) =>
        execFileSync(command, [...args, "-", "-p", passes], {
          input,
          encoding: "utf8",
          stdio: "pipe",
          maxBuffer: Infinity,
        });
      expect(passlens.run(input, passes), input).toBe(native("opt"));
      expect(passlens.render(input, { passes }), input).toBe(native("diff", "--format", "svg"));
    }
  }
});

test("the package and the command give the same verdicts", async () => {
  test.setTimeout(1_200_000);
  const [command, passlens] = [buildCommand(), await load()];
  const before = smallFunctions(24, [4, 8]).join("");
  const after = passlens.run(before, "instcombine").split(/^(?=define)/m);
  const compare = after.map((text, index) => (index % 2 ? withFlag(text) : text)).join("");
  const file = test.info().outputPath("after.ll");
  writeFileSync(file, compare);
  const example = (name: string) => readFileSync(path.join(root, "www/src/examples", name), "utf8");
  const cases: [string, Change, string[]][] = [
    [before, { compare }, [file]],
    [example("into-ssa.ll"), { passes: "default" }, ["-p", "default"]],
    [example("shader-return.spvasm"), { passes: "default" }, ["-p", "default"]],
  ];
  const seen = new Set<string | undefined>();
  for (const [input, change, flags] of cases) {
    const args = ["diff", "-", ...flags, "--check", "--format", "json"];
    const printed = execFileSync(command, args, { input, encoding: "utf8", stdio: "pipe" });
    const native = (JSON.parse(printed) as { functions: FunctionDiff[] }).functions;
    const checks = passlens.diff(input, { ...change, check: true }).map(({ check }) => check);
    expect(checks.map((each) => each?.message)).toEqual(native.map(({ check }) => check?.message));
    for (const check of checks) seen.add(check?.verdict);
  }
  expect([...seen]).toEqual(expect.arrayContaining(["proved", "agrees", "differs"]));
});

test("the solver is in the prover's module alone", () => {
  // Its name is in the places that a panic would report.
  const hasSolver = (name: string) =>
    readFileSync(path.join(root, `web/pkg/passlens_${name}_bg.wasm`)).includes("batsat");
  expect([hasSolver("web"), hasSolver("prover")]).toEqual([false, true]);
});

test("nesting up to the limits, and long chains, fit the stack", async () => {
  const passlens = await load();
  const around = (open: string, core: string, close: string, levels = 195) =>
    open.repeat(levels) + core + close.repeat(levels);
  const series = (count: number, line: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
  const main = (body: string) =>
    `@g = global i32 0\ndefine void @main(ptr %p) {\n%v0 = add i32 1, 2\n${body}\nret void\n}\n`;
  const copying = (type: string) =>
    main(`%slot = alloca ${type}\nstore ${type} zeroinitializer, ptr %slot
      %whole = load ${type}, ptr %slot\nstore ${type} %whole, ptr %p`);
  const structs = `%t0 = type { i32 }\n${series(395, (at) => `%t${at + 1} = type { %t${at} }`)}`;
  const chain = series(50_000, (at) => `!${at} = !{!${at + 1}}`) + "!50000 = !{}";
  for (const text of [
    copying(around("[1 x ", "i32", "]")),
    structs + copying(around("{", "%t395", "}")),
    main(`store i32 0, ptr ${around("getelementptr (i8, ptr ", "@g", ", i64 1)")}`),
    main("store i32 0, ptr %p, !a !0") + `!0 = ${around("!{", "", "}")}`,
    main("store i32 0, ptr %p, !a !0") + chain,
    main(
      series(20_000, (at) => `%v${at + 1} = mul i32 %v${at}, %v${at}`) +
        "store i32 %v20000, ptr %p",
    ),
  ]) {
    const passes = "break-constant-expr,default";
    expect(passlens.run(passlens.run(text, passes), "verify")).toContain("@main");
    expect(passlens.render(text, { passes })).toContain("</svg>");
  }
});

test("the API checks functions, lists declarations, and reads a log step by step", async () => {
  const passlens = await load();
  const [wrong] = passlens.diff(folding("f"), {
    compare: folding("f").replace("40", "41"),
    check: true,
  });
  expect(wrong.check?.verdict).toBe("differs");
  expect(passlens.diff(folding("f"), { passes: "sccp", check: true })[0].check?.verdict).toBe(
    "proved",
  );
  expect(passlens.diff(folding("f"), { passes: "sccp" })[0].check).toBeUndefined();

  const module = unusedGlobal + folding("f");
  expect(passlens.declarations(module, { passes: "globaldce" })).toContainEqual({
    name: "unused",
    status: "removed",
  });
  expect(passlens.diff(module, { passes: "globaldce" })).toMatchObject([
    { name: "f", status: "same" },
  ]);

  const log = logOf("MulPass");
  expect(passlens.steps(log)).toMatchObject([
    { step: 1, pass: "FirstPass" },
    { step: 2, pass: "MulPass", changes: [{ name: "f", kind: "body" }] },
  ]);
  expect(passlens.diff(log, { step: 2 })).toMatchObject([{ name: "f", status: "changed" }]);
  expect(passlens.render(log, { step: 2, format: "text" })).toMatch(/\+ +%sum = mul/);
  expect(() => passlens.diff(log, { step: 3 })).toThrow(PasslensError);
  expect(() => passlens.steps(module)).toThrow(PasslensError);
});
