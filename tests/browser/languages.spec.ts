// The languages that are only drawn: their examples, texts, folders and the module that reads them.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "@playwright/test";
import { load } from "../../www/lib/node.js";
import { expect, folding, test } from "./playground";

const loops = path.resolve(import.meta.dirname, "../programs/loops.c");
const isReaders = (url: string) => url.includes("passlens_readers_bg");

const tensors = (operation: string) => `func.func @blend(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.${operation} %0, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
`;

async function withFolder(use: (folder: string) => Promise<void>) {
  const folder = mkdtempSync(path.join(tmpdir(), "dumps-"));
  await use(folder).finally(() => rmSync(folder, { recursive: true }));
}

async function openFolder(page: Page, folder: string) {
  await page.getByRole("button", { name: "Pass log" }).click();
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a folder of dumps" }).click();
  await (await chooser).setFiles(folder);
}

for (const [query, language, extension] of [
  ["MLIR: from", "MLIR", "mlir"],
  ["Rust MIR, pass", "Rust MIR", "mir"],
  ["GIMPLE, pass", "GIMPLE", "gimple"],
  ["WebAssembly, pass", "WebAssembly", "wat"],
  ["Assembly at", "assembly", "s"],
]) {
  test(`the example of ${language} is a diff without verdicts, and has a link`, async ({
    app,
    page,
  }) => {
    await app.pick("Examples", query);
    const statement = page.getByText(`No verdicts for ${language}`);
    await expect(statement).toBeVisible();
    await app.settled();
    await expect(app.picture.locator('.line:not([data-status="same"])').first()).toBeAttached();
    for (const offer of [app.verdict, app.button("Run"), page.locator("button.verdict-badge")]) {
      await expect(offer).toHaveCount(0);
    }
    expect((await app.export("IR")).suggestedFilename()).toBe(`result.${extension}`);
    await app.view("Text");
    await expect(page.locator(".sheet .token-opcode").first()).toBeVisible();
    await app.view("Diff");

    const [link, frame] = [await app.shared("Link"), await app.frameAddress()];
    await page.goto(frame);
    await expect(page.locator('g[data-block]:not([data-status="same"])').first()).toBeAttached();
    await page.goto(link);
    await expect(statement).toBeVisible();
  });
}

test("the readers are fetched for the first text that needs them", async ({ app, page }) => {
  const requests: string[] = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.reload();
  await app.paste(folding("f"));
  await expect(app.block("start")).toBeVisible();
  expect(requests.filter((url) => /\/engine-.*\.wasm$/.test(url))).toHaveLength(1);
  expect(requests.filter(isReaders)).toEqual([]);

  await page.context().route(
    ({ href }) => isReaders(href),
    (route) => route.abort(),
    { times: 1 },
  );
  await app.paste(tensors("add"));
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await app.button("Try again").click();
  await expect(app.line("tosa.add")).toBeVisible();
});

test("one pasted text is drawn, and LLVM IR gets its passes back", async ({ app, page }) => {
  await app.paste(tensors("add"));
  await expect(app.line("tosa.add")).toBeVisible();
  await expect(page.getByText("Our passes do not run on MLIR.")).toBeVisible();
  await expect(page.getByRole("tab")).toHaveText(["Graph", "IR"]);
  await expect(app.pipelineText).toHaveCount(0);
  await app.line("tosa.add").locator(".opcode").click();
  await expect(page.locator(".line-linked .token-opcode")).toHaveText("tosa.add");

  await app.paste(folding("f"));
  await expect(app.row("sccp")).toContainText("−1");
});

test("a function of tensor operations is seen as dataflow, also after a reload", async ({
  app,
  page,
}) => {
  await app.compare(tensors("add"), tensors("sub"));
  await expect(page.locator(".legend")).toContainText("1 block");
  await app.button("Dataflow").click();
  await expect(page.locator(".legend")).toContainText("nodes");
  await expect(app.picture.locator('g[data-block][data-status="same"]').first()).toBeVisible();
  await app.saved('"dataflow":true');
  await page.reload();
  await expect(page.locator(".legend")).toContainText("nodes");
});

test("a folder of GCC's is a timeline with history, search and source lines", async ({
  app,
  page,
}) => {
  await withFolder(async (folder) => {
    const flags = ["-O1", "-c", "-fdump-tree-all-blocks-lineno", loops];
    execFileSync("gcc", [...flags, "-o", path.join(folder, "a.o")]);
    await openFolder(page, folder);
    await expect(app.button("Function")).toContainText("@");
  });
  await app.pick("Function", "grid");
  await page.getByRole("button", { name: /^ssa\b/ }).click();
  await expect(app.passesShown).toHaveText("ssa");
  await app.settled();
  await app.line("PHI").first().locator(".opcode").first().dispatchEvent("click");
  await expect(page.getByRole("complementary", { name: "History" })).toContainText("ssa");
  await page.getByLabel("Overlay").selectOption("Loops");
  await expect(page.locator(".halo")).not.toHaveCount(0);
  await app.drop("loops.c", readFileSync(loops), app.picture);
  await expect(page.getByRole("region", { name: /Source/ })).toContainText("for (");
  await page.getByRole("searchbox", { name: "Search passes" }).fill("PHI <");
  await expect(page.locator(".found")).toContainText("ssa");
});

test("MLIR's tree of folders is one log", async ({ app, page }) => {
  await withFolder(async (folder) => {
    const input = tensors("add").replace("  return", "  %2 = arith.constant 7 : i32\n  return");
    const flags = ["--pass-pipeline=builtin.module(func.func(cse))", "--mlir-print-ir-before-all"];
    flags.push("--mlir-print-ir-after-all", `--mlir-print-ir-tree-dir=${folder}`);
    execFileSync("mlir-opt-22", flags, { input });
    await openFolder(page, folder);
    await expect(app.line("arith.constant")).toHaveAttribute("data-status", "removed");
  });
});

test("WebAssembly opens as a binary, and as Binaryen's folder of them", async ({ app, page }) => {
  await withFolder(async (folder) => {
    const module = path.join(folder, "a.wasm");
    const link = ["-nostdlib", "-Wl,--no-entry,--export-all,--allow-undefined"];
    execFileSync("clang-22", ["--target=wasm32", "-O0", ...link, loops, "-o", module]);
    await app.open("a.wasm", readFileSync(module));
    await expect(page.getByText("Our passes do not run on WebAssembly.")).toBeVisible();

    const options = {
      cwd: folder,
      env: { ...process.env, BINARYEN_PASS_DEBUG: "3" },
      stdio: "pipe" as const,
    };
    execFileSync("wasm-opt", ["-g", "--simplify-locals", "--coalesce-locals", module], options);
    await openFolder(page, folder);
    await expect(page.getByRole("button", { name: /^coalesce-locals/ })).toBeVisible();
  });
});

test("the API compares these languages, and says that it has no passes for them", async () => {
  const passlens = await load();
  const [only] = passlens.diff(tensors("add"), { compare: tensors("sub") });
  expect(only).toMatchObject({ name: "blend", status: "changed" });
  expect(() => passlens.run(tensors("add"), "dce")).toThrow("this is MLIR, on which our passes");
});
