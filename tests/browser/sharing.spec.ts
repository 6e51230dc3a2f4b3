import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { mergeTests } from "@playwright/test";
import { writeServiceWorker } from "../../www/tools/offline";
import { test as hosts, ir, root, site } from "./hosts";
import links from "./links.json" with { type: "json" };
import { expect, folding, Playground, test } from "./playground";

test("a link holds the whole state", async ({ app, browser }) => {
  await app.paste(ir + folding("ünï"));
  await app.pipelineText.fill("function(dce,sccp),simplifycfg");
  await app.pass("simplifycfg").uncheck();
  await app.pick("Function", "ünï");
  await app.row("sccp").click();
  await app.view("After");
  const other = new Playground(await browser.newPage());
  await other.page.goto(await app.shared("Link"));
  await expect(other.line("ret i32 42")).toBeVisible();
  await expect(other.pipelineText).toHaveValue("function(dce,sccp)");
  await expect(other.pass("simplifycfg")).not.toBeChecked();
  await expect(other.page.getByLabel("Passes shown")).toHaveText("sccp");
  await expect(other.page.getByRole("tab", { name: "After" })).toHaveAttribute(
    "aria-selected",
    "true",
  );
  await other.page.close();
});

// Links are only ever added to this file.
for (const { name, fragment, editor, pipeline, tab, summary } of links) {
  test(`a released link opens: ${name}`, async ({ app, page }) => {
    await page.goto(site() + fragment);
    await expect(app.editor).toContainText(editor);
    await expect(app.pipelineText).toHaveValue(pipeline);
    await expect(page.getByRole("tab", { selected: true })).toHaveText(tab);
    await expect(app.picture).toHaveAttribute("aria-label", summary);
  });
}

test("a link that cannot be opened says why, and the draft stays", async ({ app, page }) => {
  await app.paste(folding("mine"));
  await app.saved("@mine");
  const packed = (json: string) => `#v1.${deflateSync(json).toString("base64url")}`;
  for (const [fragment, message] of [
    [links[0].fragment.slice(0, -9), "damaged"],
    ["#v99.AAAA", "a newer Passlens"],
    [packed('{"text": 7}'), "damaged"],
    [packed(`{"text": "${" ".repeat(70 << 20)}"}`), "more than the limit"],
  ]) {
    await page.goto(site() + fragment);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(app.editor).toContainText("@mine");
  }
});

test("a log survives a reload, and goes into a link without the other modes' texts", async ({
  app,
  page,
  browser,
}) => {
  const dump = (pass: string, text: string) => `; *** IR Dump After ${pass} on f ***\n${text}\n`;
  await app.paste(folding("secret"));
  await app.open(
    "passes.log",
    Buffer.from(dump("FirstPass", ir) + dump("SecondPass", ir.replace("mul", "add"))),
  );
  await expect(app.passesShown).toHaveText("SecondPass");
  await app.saved('"mode":"log"');
  await page.reload();
  await expect(app.passesShown).toHaveText("SecondPass");
  const link = await app.shared("Link");
  expect(String(inflateSync(Buffer.from(link.split("#v1.")[1], "base64url")))).not.toContain(
    "secret",
  );
  const other = await browser.newPage();
  await other.goto(link);
  await expect(other.getByLabel("Passes shown")).toHaveText("SecondPass");
  await other.close();
});

test("a text that is too large for a link is refused", async ({ app, page }) => {
  const noise = Array.from({ length: 90_000 }, (_, at) => `; ${Math.sin(at)}\n`).join("");
  await app.open("large.ll", Buffer.from(folding("large") + noise));
  await expect(app.block("start")).toBeVisible();
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("too much for a link");
});

mergeTests(test, hosts)(
  "the frame shows a link in a page that has no script",
  async ({ app, folder, host, browser }) => {
    await app.pass("dce").uncheck();
    const address = await host(
      folder({ "index.html": await app.shared("Frame for another page") }),
      { "Content-Security-Policy": "script-src 'none'" },
    );
    const page = await browser.newPage();
    await page.goto(address);
    await expect(page.frameLocator("iframe").locator('g[data-block="loop"]')).toBeVisible();
    await expect(
      page.frameLocator("iframe").getByRole("checkbox", { name: "dce" }),
    ).not.toBeChecked();
    await page.close();
  },
);

test("a preset replaces the pipeline, and opt's nearest command is given", async ({
  app,
  page,
}) => {
  await app.button("Presets").click();
  await page.getByRole("button", { name: /^Loops/ }).click();
  await expect(app.pipelineText).toHaveValue(/^sroa,simplifycfg,loop-rotate,licm,/);
  await app.button("Presets").click();
  await expect(page.getByRole("textbox", { name: "Nearest opt command" })).toHaveValue(
    /^opt -S -passes='function\(sroa,simplifycfg,loop-rotate,loop-mssa\(licm\),/,
  );
});

hosts.describe(() => {
  hosts.use({ serviceWorkers: "allow" });

  hosts(
    "the site works offline, and takes a new release only whole and when asked",
    async ({ page, context, folder, host }) => {
      const [copy, app] = [folder(), new Playground(page)];
      cpSync(path.join(root, "www/dist"), copy, { recursive: true });
      await page.goto(await host(copy));
      await page.evaluate(() => navigator.serviceWorker.ready);
      await app.paste(folding("kept"));
      await app.saved("@kept");
      await context.setOffline(true);
      await page.reload();
      await expect(app.line("ret i32")).toContainText("42");
      await expect(app.button("Proved for every input").first()).toBeVisible();
      await context.setOffline(false);

      const index = path.join(copy, "index.html");
      const [old, next] = [readFileSync(index, "utf8")].flatMap((text) => [
        text,
        text.replace("<title>Passlens", "<title>Next"),
      ]);
      const update = () =>
        page.evaluate(async () => {
          const { installing } = (await (
            await navigator.serviceWorker.ready
          ).update()) as unknown as ServiceWorkerRegistration;
          return new Promise((resolve) =>
            installing?.addEventListener("statechange", () => resolve(installing.state)),
          );
        });
      writeFileSync(index, next);
      await writeServiceWorker(copy);
      // An upload that is only half done.
      writeFileSync(index, old);
      expect(await update()).toBe("redundant");
      writeFileSync(index, next);
      expect(await update()).toBe("installed");
      await page.reload();
      await expect(page).toHaveTitle("Passlens");
      await app.button("Reload").click();
      await expect(page).toHaveTitle("Next");
      await expect(app.editor).toContainText("@kept");
    },
  );

  hosts("the readers are kept from their first use on", async ({ page, context, host }) => {
    const app = new Playground(page);
    const isKept = () =>
      page.evaluate(async () => {
        const kept = await (await caches.open((await caches.keys())[0])).keys();
        return kept.some(({ url }) => url.includes("passlens_readers_bg"));
      });
    await page.goto(await host(path.join(root, "www/dist")));
    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.reload();
    expect(await isKept()).toBe(false);
    await app.paste("func.func @kept() {\n  return\n}\n");
    await expect(app.line("return")).toBeVisible();
    await app.saved("@kept");
    expect(await isKept()).toBe(true);
    await context.setOffline(true);
    await page.reload();
    await expect(app.line("return")).toBeVisible();
  });
});
