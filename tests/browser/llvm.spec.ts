// clang in the page: C and C++ for our passes, and LLVM's own passes with their ticks.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { load } from "../../www/lib/node.js";
import { clangFolder, clangMegabytes } from "../../www/src/clang/release";
import { fromFragment } from "../../www/src/sharing/link";
import { root, test as hosts } from "./hosts";
import { expect as expectSoon, folding, Playground, test } from "./playground";

/** Starting clang takes a while on a busy machine. */
const expect = expectSoon.configure({ timeout: 90_000 });
test.setTimeout(300_000);
hosts.setTimeout(300_000);

const loops = readFileSync(path.join(root, "www/src/examples/loops.c"), "utf8");
/** Each with the names of its functions. None has a header, for which clang-22 would need a sysroot. */
const programs: [string, RegExp][] = [
  [loops, /clear|sum/],
  [readFileSync(path.join(root, "tests/programs/loops.c"), "utf8"), /grid|twice/],
  [
    `template <class T> static T larger(T a, T b) { return a < b ? b : a; }
     float peak(const float (&all)[8]) { float top = 0; for (float one : all) top = larger(top, one); return top; }`,
    /peak|larger/,
  ],
];
const isClang = (url: string) => url.includes("/clang/");

async function download(app: Playground) {
  await app.page.getByRole("button", { name: /^Download clang \(\d+ MB\)$/ }).click();
}

async function withLlvm(app: Playground, text: string) {
  await app.paste(text);
  await app.button("LLVM").click();
  await download(app);
}

test("clang is fetched at a click, and a pass of LLVM's is unticked", async ({ app, page }) => {
  const requests: string[] = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await app.pick("Examples", "From C");
  const link = await app.shared("Link");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByText("LLVM’s own passes need clang")).toBeVisible();
  expect(requests.filter(isClang)).toEqual([]);

  await download(app);
  await expect(app.line("llvm.memset")).toHaveAttribute("data-status", "added");
  expect(requests.filter(isClang)).not.toEqual([]);
  await expect(page.getByText("for wasm32 with SIMD")).toBeVisible();
  await app.row("loop-idiom").click();
  await expect(page.locator(".step-remarks")).toContainText("Transformed loop-strided store");
  await app.settled();
  await app.line("llvm.memset").locator(".opcode").click();
  await expect(page.locator(".line-linked")).toContainText("cells[i] = 0");

  await page.getByRole("button", { name: /^Whole pipeline/ }).click();
  await app.pass("loop-idiom").uncheck();
  await expect(app.line("llvm.memset")).toHaveAttribute("data-status", "removed");
  await expect(app.line("store").first()).toHaveAttribute("data-status", "added");
  await page.getByLabel("Overlay").selectOption("Loops");
  await expect(page.locator(".halo")).not.toHaveCount(0);
  await expect(app.row("loop-idiom")).toContainText("off");

  // An edit keeps the function and the step.
  await app.pick("Function", "sum");
  // Until then the rows are those of the other function.
  await expect(page.locator(".signature")).toContainText("@sum");
  await app.row("loop-vectorize").click();
  await expect(app.passesShown).toHaveText("LoopVectorizePass");
  await expect(app.verdict).toBeVisible();
  await app.editor.focus();
  await page.keyboard.press("ControlOrMeta+Home");
  const finishLog = await app.holdBack("finishLog");
  await page.keyboard.insertText("int first(int x) { return x + 0; }\n");
  await expect(page.getByRole("button", { name: /^Without loop-idiom/ })).toHaveCount(0);
  // The step has another number in the next log, so a link has to wait for that.
  await app.button("Share").click();
  await expect(page.getByText("Reading the log…")).toBeVisible();
  await finishLog();
  await expect(page.getByRole("textbox", { name: "Frame for another page" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.passesShown).toHaveText("LoopVectorizePass");
  await expect(app.line("<4 x i32>").first()).toBeAttached();
  await app.settled();

  const frame = await app.frameAddress();
  requests.length = 0;
  await page.reload();
  await expect(app.passesShown).toHaveText("LoopVectorizePass");
  await page.goto(frame);
  await expect(app.passesShown).toContainText("LoopVectorizePass");
  expect(requests.filter((url) => url.endsWith(".gzip"))).toEqual([]);
});

test("C and C++ become IR for our passes, and clang's errors are underlined", async ({
  app,
  page,
}) => {
  await app.paste(loops);
  // Nothing of the example before may pass for the new text.
  await expect(app.button("Function")).toContainText("no function");
  await download(app);
  await expect(app.block("for.cond")).toBeVisible();
  await expect(app.line("alloca").first()).toHaveAttribute("data-status", "removed");
  await expect(page.getByText("The passes are our own")).toBeVisible();

  await app.paste('int f(void) { return "é"[0] + missing; }');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");
  await expect(page.getByRole("alert")).toContainText("undeclared identifier 'missing'");

  await app.paste(
    "#include <vector>\nint front(const std::vector<int> &all) { return all[0] + N; }",
  );
  await expect(page.getByRole("alert")).toContainText("undeclared identifier 'N'");
  await app.button("clang’s flags").click();
  await page.getByLabel("Further flags").fill("-DN='(40 + 2)' -lm");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("The same on your machine")).toHaveValue(
    /^clang\+\+ .*'-DN=\(40 \+ 2\)'/,
  );
  await page.keyboard.press("Escape");
  // clang only warns that it has no use for `-lm`.
  await app.pick("Function", "front");
  await expect(app.line(", 42")).toBeVisible();

  await app.paste(folding("f"));
  await expect(app.line("ret i32")).toContainText("42");
});

test("megabytes of IR come through whole, and a flag that makes none is reported", async ({
  app,
  page,
}) => {
  const one = (at: number) => `int f${at}(int *p) { return p[${at}] * p[1] + p[2] * p[3] - 7; }\n`;
  await app.paste(Array.from({ length: 2000 }, (_, at) => one(at)).join(""));
  await download(app);
  await expect(app.block("entry")).toBeAttached();
  await app.settled();
  await app.pick("Function", "f1999");
  await expect(app.line("1999").first()).toBeAttached();

  await app.button("clang’s flags").click();
  await page.getByLabel("Further flags").fill("--version");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("clang version 22");
});

test("a compile that hangs is cancelled, and IR of another target is warned of", async ({
  app,
  page,
}) => {
  const doubling = Array.from({ length: 40 }, (_, at) => `#define M${at + 1} M${at} M${at}\n`);
  await withLlvm(app, `#define M0\n${doubling.join("")}M40\nint f(void) { return 0; }\n`);
  await app.button("Cancel the compile").click();
  await expect(page.getByRole("alert")).toContainText("it was cancelled");
  await expect(app.editor).toContainText("#define M0");

  await app.paste("int f(int x) { if (x) goto error; return 1; error: return 2; }");
  await expect(app.line("ret i32").first()).toBeAttached();
  await expect(app.verdict).toContainText(/Proved|Agrees/);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.type(" int");
  await expect(page.getByRole("alert")).toContainText("last good picture");
  await expect(app.verdict).not.toContainText(/Proved|Agrees/);

  await app.paste(`target triple = "x86_64-pc-linux-gnu"\n${folding("f")}`);
  await expect(app.line("42")).toContainText("ret i32");
  await expect(page.getByText("will decide otherwise than on your machine")).toBeVisible();
});

test("the steps that change a function are those of clang-22", async ({ app, page }, info) => {
  const passlens = await load();
  const changes = (log: string) =>
    passlens
      .steps(log)
      .flatMap(({ pass, changes }) => changes.map(({ name }) => `${pass} ${name}`));
  await withLlvm(app, loops);
  for (const [text, names] of programs) {
    await app.paste(text);
    await expect(app.button("Function")).toContainText(names);
    await app.settled();
    await app.button("clang’s flags").click();
    const command = await page.getByLabel("The same on your machine").inputValue();
    await page.keyboard.press("Escape");
    const input = String(/input\.\w+/.exec(command));
    const script = `cat > ${input}; ${command.replace(/^\S+/, "$&-22")} && cat passes.log`;
    const native = spawnSync("sh", ["-c", script], {
      input: text,
      cwd: info.outputPath(),
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });
    expect(changes(native.stdout).length).toBeGreaterThan(10);

    expect(changes(await logIn(await app.frameAddress()))).toEqual(changes(native.stdout));
  }
});

/** The log in the address of a frame. */
async function logIn(address: string): Promise<string> {
  return (await fromFragment(new URL(address).hash)).log ?? "";
}

test("a site without clang says how to add it", async ({ app, page }) => {
  await page.route(
    ({ href }) => isClang(href),
    (route) => route.fulfill({ contentType: "text/html", body: "" }),
  );
  await app.paste(loops);
  await download(app);
  await expect(page.getByRole("alert")).toContainText("npm run clang");
  await app.paste(folding("f"));
  await expect(app.block("start")).toBeVisible();
});

test("the button names the size that is served, beside the licences", () => {
  const folder = path.join(root, "www/dist", clangFolder);
  const bytes = readdirSync(folder).reduce(
    (sum, name) => sum + statSync(path.join(folder, name)).size,
    0,
  );
  expect(Math.round(bytes / 1e6)).toBe(clangMegabytes);
  expect(readFileSync(path.join(folder, "licences/README.txt"), "utf8")).toContain("LLVM");
  expect(readFileSync(path.join(root, "www/dist/service-worker.js"), "utf8")).not.toContain(
    "llvm.core",
  );
});

hosts.describe(() => {
  hosts.use({ serviceWorkers: "allow" });

  hosts("clang works offline once it has been fetched", async ({ page, context, host }) => {
    const app = new Playground(page);
    await page.goto(await host(path.join(root, "www/dist")));
    await page.evaluate(() => navigator.serviceWorker.ready);
    await app.pick("Examples", "From C");
    await download(app);
    await expect(app.line("llvm.memset")).toBeVisible();
    await app.saved("cells[i]");
    await context.setOffline(true);
    await page.reload();
    await expect(app.line("llvm.memset")).toBeVisible();
  });
});
