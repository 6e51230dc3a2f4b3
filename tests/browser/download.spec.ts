// What is fetched before the first picture.

import { readFileSync } from "node:fs";
import path from "node:path";
import { embedding, expect, ir, root, test, view } from "./hosts";

const examples = ["dead-branch", "early-return", "inlining", "into-ssa", "optimism"];

test("an embed draws LLVM IR with the engine's first piece alone", async ({
  page,
  folder,
  host,
}) => {
  // Whatever asks for a part waits for ever, so a picture that needs one never comes.
  await page.context().route(/\/assets\/\d+-.*\.wasm$/, () => undefined);
  for (const name of examples) {
    const text = readFileSync(path.join(root, `www/src/examples/${name}.ll`));
    const files = { "index.html": embedding(view('src="f.ll"')), "f.ll": text };
    await page.goto(await host(folder(files)));
    await expect(page.locator(".lines [data-anchor]").first(), name).toBeAttached();
  }
});

test("a part that cannot be fetched is named as the cause", async ({ page, folder, host }) => {
  await page.context().route(/\/assets\/\d+-.*\.wasm$/, (route) => route.abort());
  await page.goto(
    await host(folder({ "index.html": embedding(view("", ir, ir + "@g = global i8 0")) })),
  );
  await expect(page.getByRole("alert")).toContainText("It needs the network once");
});

test("a poster shows until the engine is there", async ({ page, folder, host }) => {
  let release: (() => void) | undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.context().route(/\.wasm$/, (route) => released.then(() => route.continue()));
  const body = view('poster="diff.svg"') + view('poster="missing.svg"');
  const poster = readFileSync(path.join(root, "docs/diff.svg"));
  await page.goto(await host(folder({ "index.html": embedding(body), "diff.svg": poster })));
  await expect(page.getByRole("img", { name: "still picture" })).toHaveCount(1);
  await expect(page.locator("pre").first()).toBeHidden();
  await expect(page.locator("pre").last()).toBeAttached();
  release?.();
  await expect(page.locator('g[data-block="entry"]').first()).toBeVisible();
  await expect(page.locator("passlens-view").first().locator("img")).toHaveCount(0);
});
