import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { withMdBook } from "../../www/tools/toolchain";
import { embedding, expect, ir, root, site, test, view } from "./hosts";
import { folding, unusedGlobal } from "./playground";

const block = (page: Page, name: string) => page.locator(`g[data-block="${name}"]`);

/** The first fenced block of a language in one of the project's documents. */
function snippet(file: string, language: string) {
  const text = readFileSync(path.join(root, file), "utf8");
  const found = new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(text)?.[1] ?? "";
  return found
    .replaceAll("http://localhost:4173/", site())
    .replaceAll("http://localhost:4173", new URL(site()).origin);
}

test("the README's snippet works in an empty file on another origin", async ({
  page,
  folder,
  host,
}) => {
  await page.goto(await host(folder({ "index.html": snippet("README.md", "html") })));
  await expect(page.locator('g[data-status="removed"][data-block]').first()).toBeVisible();
  await expect(page.locator("pre")).toBeHidden();
});

test("passes toggle, the text is edited, and the link opens all that, under the documented policy", async ({
  page,
  folder,
  host,
}) => {
  const policy = snippet("docs/embedding.md", "text")
    .replace("Content-Security-Policy:", "")
    .replaceAll("\n", " ");
  expect(policy).toContain("default-src 'none'");
  const [requests, complaints] = [[] as string[], [] as string[]];
  page.on("request", (request) => requests.push(request.url()));
  page.on(
    "console",
    (message) => /Content.Security.Policy/.test(message.text()) && complaints.push(message.text()),
  );
  const files = { "index.html": embedding(view('passes="dce,simplifycfg" editable')) };
  await page.goto(await host(folder(files), { "Content-Security-Policy": policy }));
  await expect(block(page, "next")).toHaveAttribute("data-status", "removed");
  await page.getByRole("checkbox", { name: "simplifycfg" }).uncheck();
  await expect(block(page, "next")).toHaveAttribute("data-status", "same");

  const before = requests.length;
  expect(requests.join()).not.toContain("editor");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "IR input" }).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.type("define void @f() { later: ret void }");
  await expect(block(page, "later")).toBeVisible();
  expect(requests.slice(before).join()).toContain("editor");
  expect(complaints).toEqual([]);

  const link = page.getByRole("link", { name: "Open in Passlens" });
  await expect(async () => {
    const playground = await page.context().newPage();
    await playground.goto(String(await link.getAttribute("href")));
    await expect(block(playground, "later")).toHaveAttribute("data-status", "same");
    await expect(playground.getByRole("checkbox", { name: "simplifycfg" })).not.toBeChecked();
  }).toPass();
});

test("attributes choose the function, the view, the height and the source", async ({
  page,
  folder,
  host,
}) => {
  const body =
    '<passlens-view src="two.ll" passes="dce" function="g" view="split" height="333" theme="dark" fixed></passlens-view>';
  await page.goto(
    await host(folder({ "index.html": embedding(body), "two.ll": ir + ir.replace("@f", "@g") })),
  );
  await expect(block(page, "entry")).toHaveCount(2);
  await expect(
    page.getByRole("group", {
      name: "Graph of g. Blocks changed: entry. Instructions: 1 removed.",
    }),
  ).toBeVisible();
  await expect(page.locator("svg").first()).toHaveAttribute("data-theme", "dark");
  await expect(page.getByRole("checkbox")).toHaveCount(0);
  expect((await page.locator("passlens-view").boundingBox())?.height).toBe(333);
});

test("a second text is compared with the first, here and in the playground", async ({
  page,
  folder,
  host,
}) => {
  const files = {
    "index.html": embedding(view("", ir, ir.replace("mul", "add").replaceAll("next", "end"))),
  };
  await page.goto(await host(folder(files)));
  const picture = page.getByRole("group", { name: "Graph of f. Blocks changed: entry." });
  await expect(picture).toBeVisible();
  await page.goto(
    String(await page.getByRole("link", { name: "Open in Passlens" }).getAttribute("href")),
  );
  await expect(page.getByRole("textbox", { name: "After" })).toContainText("add i32");
  await expect(picture).toBeVisible();
});

test("scripts set properties and hear events", async ({ page, folder, host }) => {
  await page.goto(await host(folder({ "index.html": embedding("") })));
  const heard = await page.evaluate(async (ir) => {
    const element = Object.assign(document.createElement("passlens-view"), {
      text: ir,
      passes: "dce",
    });
    const next = (type: string) =>
      new Promise((resolve) =>
        document.addEventListener(type, (event) => resolve((event as CustomEvent).detail), {
          once: true,
        }),
      );
    document.body.append(element);
    const rendered = await next("passlens-render");
    const changing = next("passlens-change");
    element.shadowRoot?.querySelector("input")?.click();
    element.text = "define void @f() {\n  br label %nowhere\n}";
    return [rendered, await changing, await next("passlens-error")];
  }, ir);
  expect(heard).toMatchObject([
    { function: "f", functions: [{ name: "f", status: "changed" }] },
    { text: ir, passes: "" },
    { message: expect.stringMatching(/^Line 2: .*%nowhere/) },
  ]);
});

test("a view that cannot be drawn says why, and keeps its code", async ({ page, folder, host }) => {
  const body = view('passes="dec"') + '<passlens-view src="missing.ll"></passlens-view>';
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  await expect(page.getByRole("alert")).toHaveText([
    /did you mean 'dce'/,
    /missing.ll could not be loaded \(404\)/,
  ]);
  await expect(page.locator("pre")).toBeVisible();
});

test("the host's styles and ours do not touch, but its theme is followed", async ({
  page,
  folder,
  host,
}) => {
  const rules =
    "<style>main { font: italic 40px serif; letter-spacing: 9px } svg, label { display: none !important } .night { color: #eee; background: #111 }</style>";
  await page.goto(
    await host(
      folder({
        "index.html": embedding(
          view('passes="dce"') + '<p class="viewport embed toolbar">Host</p>',
          rules,
        ),
      }),
    ),
  );
  await expect(block(page, "entry")).toBeVisible();
  const label = page.locator("label");
  await expect(label).toHaveCSS("letter-spacing", "normal");
  await expect(label).toHaveCSS("font-style", "normal");
  await expect(page.locator("main > p")).toHaveCSS("display", "block");
  expect(
    await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length]),
  ).toEqual([1, 0]);

  await expect(page.locator("svg")).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => document.body.classList.add("night"));
  await expect(page.locator("svg")).toHaveAttribute("data-theme", "dark");
});

test("twenty share one worker and one download, which wait until one is near; the wheel scrolls the page", async ({
  page,
  folder,
  host,
}) => {
  const [requests, workers] = [[] as string[], [] as string[]];
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("worker", (worker) => workers.push(worker.url()));
  const body = `<div style="height: 3000px"></div>${view('passes="dce" height="150"').repeat(20)}`;
  await page.goto(await host(folder({ "index.html": embedding(body) })), {
    waitUntil: "networkidle",
  });
  const scripts = requests
    .filter((address) => address.startsWith(site()))
    .map((address) => address.slice(site().length));
  const sizes = scripts.map(
    (file) => gzipSync(readFileSync(path.join(root, "www/dist", file))).length,
  );
  expect(scripts).toContain("passlens.js");
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(10_000);
  expect(workers).toEqual([]);

  for (const element of await page.locator("passlens-view").all()) {
    await element.scrollIntoViewIfNeeded();
    await expect(element.locator('g[data-block="entry"]')).toBeVisible();
  }
  // One for the engine, and one for the prover.
  await expect(page.getByRole("group", { name: "Verdict" }).last()).toContainText("Proved");
  expect(workers).toHaveLength(2);
  const modules = requests.filter((address) => address.endsWith(".wasm"));
  expect(modules).toEqual([...new Set(modules)]);

  await page.locator(".viewport").last().hover();
  const top = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, -200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(top - 200);
});

test("markup in names stays text, and a code block cannot set a handler", async ({
  page,
  folder,
  host,
}) => {
  const text = `; passlens passes=dce onclick=alert(1)\n${ir.replace("@f", '@"&lt;img src=x&gt;"')}${ir}`;
  await page.goto(await host(folder({ "index.html": embedding(`<pre>${text}</pre>`) })));
  await expect(page.getByRole("option").first()).toHaveText("@<img src=x> •");
  await expect(page.locator("img, [onclick]")).toHaveCount(0);
});

const chapter = `# Passes\n\n\`\`\`llvm\n; passlens passes=dce,simplifycfg editable\n${ir}\`\`\`\n\n\`\`\`llvm\n; not marked\n\`\`\`\n`;
/** The manual's recipe for two texts. */
const twoTexts = () =>
  /````markdown\n(.*?)````/s.exec(
    readFileSync(path.join(root, "docs/embedding.md"), "utf8"),
  )?.[1] ?? "";

/** Types the keys that hosts take as shortcuts, one by one, and pans the picture with the arrows. */
async function expectKeysToStay(view: Locator) {
  const [page, editor] = [view.page(), view.getByRole("textbox", { name: "IR input" })];
  const address = page.url();
  await view.getByRole("button", { name: "Edit" }).click();
  await editor.press("ControlOrMeta+Home");
  await page.keyboard.type("; snpf/?.,S N");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowRight", "x", "End", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect(editor.locator(".cm-line").first()).toContainText("; snpf/?.,S xN");
  await expect(editor).toBeFocused();
  for (const key of ["ArrowRight", "ArrowLeft"]) await view.locator(".viewport").press(key);
  await expect(view.locator(".viewport")).toBeFocused();
  expect(page.url()).toBe(address);
}

const generators = {
  mdBook: {
    next: "next.html",
    command: ["mdbook", "build", "--dest-dir", "out"],
    files: () => ({
      "book.toml": '[book]\ntitle = "Host"',
      "theme/head.hbs": snippet("docs/embedding.md", "html"),
      "src/SUMMARY.md": "[Passes](index.md)\n[Next](next.md)",
      "src/next.md": `# Next\n\n${twoTexts()}`,
      "src/index.md": chapter,
    }),
  },
  MkDocs: {
    next: "next/",
    command: ["mkdocs", "build", "--quiet", "--site-dir", "out"],
    files: () => ({
      "mkdocs.yml":
        "site_name: Host\ntheme: { name: mkdocs, highlightjs: false }\nextra_javascript: [passlens.js]",
      "docs/passlens.js": snippet("docs/embedding.md", "js"),
      "docs/index.md": chapter,
      "docs/next.md": `# Next\n\n${twoTexts()}`,
    }),
  },
};
for (const [name, { command, files, next }] of Object.entries(generators)) {
  test(`a marked block in ${name} becomes a view that takes keys, two are compared, and it stays code without JavaScript`, async ({
    page,
    browser,
    folder,
    host,
  }) => {
    const cwd = folder(files());
    execFileSync(command[0], command.slice(1), { cwd, env: withMdBook(), stdio: "pipe" });
    const address = await host(path.join(cwd, "out"));
    await page.goto(address);
    await expect(block(page, "next")).toHaveAttribute("data-status", "removed");
    await expect(page.locator("passlens-view")).toHaveCount(1);
    await expect(page.getByText("; not marked")).toBeVisible();
    await expectKeysToStay(page.locator("passlens-view"));

    await page.goto(address + next);
    await expect(page.locator("passlens-view .line", { hasText: "shl" })).toHaveAttribute(
      "data-status",
      /added|changed/,
    );
    await expect(page.locator("pre:visible")).toHaveCount(0);

    const plain = await browser.newPage({ javaScriptEnabled: false });
    await plain.route(
      (url) => url.hostname !== "localhost",
      (route) => route.abort(),
    );
    await plain.goto(address);
    await expect(plain.locator("pre").first()).toContainText("%unused = mul i32 %x, %x");
    await plain.close();
  });
}

test("the manual has a live example of each pass", async ({ page }) => {
  await page.goto(`${site()}manual/reference.html#licm`);
  const example = page.locator('passlens-view[passes="licm"]');
  await expect(example.locator('[data-status="moved-in"]').first()).toBeVisible();
  expect(await page.locator("passlens-view").count()).toBe(
    (await page.locator("main h2").count()) - 1,
  );
});

test("a view in the manual takes keys, and the manual keeps its own", async ({ page }) => {
  await page.goto(`${site()}manual/reference.html#licm`);
  await expectKeysToStay(page.locator('passlens-view[passes="licm"]'));
  await page.locator("main h2").first().click();
  await page.keyboard.press("s");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("a fixed view lists only the passes that run", async ({ page, folder, host }) => {
  const body = view('passes="dce,simplifycfg,sccp" unticked="1" fixed');
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  await expect(block(page, "next")).toHaveAttribute("data-status", "same");
  await expect(page.getByRole("group", { name: "Passes" }).locator("span")).toHaveText([
    "dce",
    "sccp",
  ]);
});

test("a view keeps its function when a pass is toggled, and recovers when that is edited away", async ({
  page,
  folder,
  host,
}) => {
  const body = view('passes="dce,sccp" editable', folding("g") + ir + folding("h"));
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  const picture = page.locator(".viewport");
  await expect(picture).toHaveAccessibleName(/^Graph of g\./);
  await page.getByRole("checkbox", { name: "sccp" }).uncheck();
  await expect(picture).toHaveAccessibleName("Graph of g. Nothing changed.");

  await page.getByRole("combobox", { name: "Function" }).selectOption("h");
  await expect(picture).toHaveAccessibleName(/^Graph of h\./);
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "IR input" }).fill(ir);
  await expect(picture).toHaveAccessibleName(/^Graph of f\./);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the function may have its sigil, and one that never existed is an error", async ({
  page,
  folder,
  host,
}) => {
  const body = view('function="@g"', ir + folding("g")) + view('function="typo"');
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  await expect(page.locator(".viewport").first()).toHaveAccessibleName(/^Graph of g\./);
  await expect(page.getByRole("alert")).toHaveText(["The IR defines no function @typo."]);
});

test("a long toolbar leaves the picture its room within the height", async ({
  page,
  folder,
  host,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  const body = view(
    `passes="${"dce,simplifycfg,".repeat(8)}sccp" height="200" editable`,
    ir + folding("g"),
  );
  await page.goto(await host(folder({ "index.html": embedding(body) })));
  await expect(block(page, "entry")).toBeVisible();
  expect((await page.locator("passlens-view").boundingBox())?.height).toBe(200);
  expect((await page.locator(".viewport").boundingBox())?.height).toBeGreaterThan(130);
  await page.getByRole("checkbox", { name: "sccp" }).uncheck();
  await page.getByRole("button", { name: "Edit" }).click();
  await expect(page.getByRole("textbox", { name: "IR input" })).toBeInViewport();
});

test("a view keeps the reader's choices when it is moved, or taken out and put back", async ({
  page,
  folder,
  host,
}) => {
  await page.goto(
    await host(folder({ "index.html": embedding(view('passes="dce,simplifycfg"')) })),
  );
  const box = page.getByRole("checkbox", { name: "simplifycfg" });
  await box.uncheck();
  await expect(block(page, "next")).toHaveAttribute("data-status", "same");
  for (const isAtOnce of [true, false]) {
    await page.locator("passlens-view").evaluate(async (element, isAtOnce) => {
      element.remove();
      if (!isAtOnce) await new Promise(requestAnimationFrame);
      document.body.prepend(element);
      await new Promise((resolve) => element.addEventListener("passlens-render", resolve));
    }, isAtOnce);
    await expect(box).not.toBeChecked();
    await expect(block(page, "next")).toHaveAttribute("data-status", "same");
  }
  await box.check();
  await expect(block(page, "next")).toHaveAttribute("data-status", "removed");
});

test("a view shows what changed outside functions, and does not count that as one", async ({
  page,
  folder,
  host,
}) => {
  await page.goto(await host(folder({ "index.html": embedding("") })));
  const detail = await page.evaluate((text) => {
    const element = Object.assign(document.createElement("passlens-view"), {
      text,
      passes: "globaldce",
    });
    document.body.append(element);
    return new Promise((resolve) =>
      element.addEventListener("passlens-render", ({ detail }) => resolve(detail)),
    );
  }, unusedGlobal + ir);
  expect(detail).toMatchObject({
    summary: expect.stringContaining("1 removed"),
    functions: [{ name: "f", status: "same" }],
  });
  await page.getByRole("combobox", { name: "Function" }).selectOption("f");
  await page.getByRole("button", { name: "Changed outside functions" }).click();
  await expect(page.locator('.line[data-status="removed"]')).toContainText("@unused");
});
