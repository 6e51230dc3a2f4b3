// The four verdicts in each place that shows them, and the prover's worker behind them.

import type { Locator } from "@playwright/test";
import { embedding, test as hosts, view } from "./hosts";
import { dump, expect, Playground, returning, test } from "./playground";

const pair = (before: string, after: string) => returning("src", before) + returning("tgt", after);
const colour = (element: Locator) => element.evaluate((it) => getComputedStyle(it).color);

/** It goes round up to 255 times, which is more than the prover follows. */
const summing = (sum: string) => `define i8 @loops(i8 noundef %x) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %total = phi i8 [ 0, %entry ], [ %sum, %head ]
  %sum = ${sum}
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %x
  br i1 %more, label %head, label %end
end:
  ret i8 %sum
}
`;

test("the four verdicts have a word, an icon and a colour each", async ({ app, page }) => {
  const signature = "define void @other() {\n  ret void\n}\n";
  await app.compare(
    returning("right", "mul i8 %x, 2") +
      summing("add i8 %total, %i") +
      returning("wrong", "sdiv i8 %x, 2") +
      returning("other", "add i8 %x, 1"),
    returning("right", "shl i8 %x, 1") +
      summing("add i8 %i, %total") +
      returning("wrong", "ashr i8 %x, 1") +
      signature,
  );
  const badges = page.locator("button.verdict-badge");
  await expect(badges).toHaveText(["differs", "proved", "agrees", "not checked"]);
  const all = await badges.all();
  expect(new Set(await Promise.all(all.map(colour))).size).toBe(4);
  expect(new Set(await Promise.all(all.map((it) => it.locator("svg").innerHTML()))).size).toBe(4);

  await expect(app.verdict).toContainText("Proved for every input.");
  await app.button("loops").click();
  await expect(app.verdict).toContainText(
    /Agrees up to \d+ iterations?\. This is a test, not a proof/,
  );
  await app.button("other").click();
  await expect(app.verdict).toContainText("Not checked. Its signature changed.");
});

test("@src and @tgt are checked as they are pasted and typed", async ({ app, page }) => {
  await app.pick("Examples", "A rewrite, proved");
  await expect(app.verdict).toContainText("Proved for every input.");
  await app.pick("Examples", "subtly wrong");
  await expect(app.verdict).toContainText(/Differs on @src\(.*After, it returns poison/);
  // The version before goes round the block that the version after has lost.
  await expect(app.picture.locator(".trail.contrast")).toHaveCount(1);
  await expect(app.picture.locator(".tag text")).toHaveText(["1×", "1× → 0×"]);
  await app.button("Show the run").click();
  await expect(page.getByRole("region", { name: "Run" })).toContainText("They differ.");
  await app.button("Close the run").click();

  await app.paste(pair("mul i8 %x, 4", "shl i8 %x, 1"));
  await expect(app.verdict).toContainText("Differs on");
  await page.locator(".cm-line", { hasText: "shl" }).click();
  await expect(app.line("shl")).toHaveClass(/selected/);
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await expect(page.getByRole("alert")).toContainText("last good picture");
  await expect(app.verdict).toHaveText("");
  await page.keyboard.type("2");
  await expect(app.verdict).toContainText("Proved");

  await app.button("Run passes instead").click();
  await expect(app.pass("instcombine")).toBeChecked();
  await expect(app.verdict).toHaveCount(0);
  await app.saved('runsOnPair":true');
  await page.reload();
  await app.button("Compare the two").click();
  await expect(app.verdict).toContainText("Proved");

  await app.compare(pair("add i8 %x, 1", "add nsw i8 %x, 1"), "");
  await expect(app.verdict).toContainText("Differs on @src(127)");
});

test("the test's verdict stands until the proof comes, and a stale proof is ended", async ({
  app,
  page,
}) => {
  await expect(page.locator("button.verdict-badge").first()).toBeVisible();
  const release = await app.holdProofs();
  await app.paste(pair("mul i8 %x, 2", "shl i8 %x, 1"));
  await expect(app.verdict).toContainText(/Agrees on .*The prover is at work/);
  // Nothing else waits for it.
  await app.view("Text");
  await expect(page.getByRole("tabpanel")).toContainText("shl i8");

  const prover = () => page.workers().find((worker) => worker.url().includes("prover"));
  await expect.poll(prover).toBeDefined();
  const stale = prover();
  await expect(async () => {
    await app.paste(pair("mul i8 %x, 4", "shl i8 %x, 2"));
    expect(page.workers()).not.toContain(stale);
  }).toPass();
  await release();
  await expect(app.verdict).toContainText("Proved");
});

test("the givens of a counterexample are run, and go into a link", async ({
  app,
  page,
  browser,
}) => {
  const loading = (name: string, result: string) =>
    `define i1 @${name}() {\n  %v = load i32, ptr @g\n  %r = ${result}\n  ret i1 %r\n}\n`;
  const rare = "mul i32 %v, 77777\n  %s = icmp eq i32 %r, 12345\n  %t = and i1 %s, true";
  const before = loading("src", rare).replace("ret i1 %r", "ret i1 %t");
  await app.paste(`@g = external global i32\n${before}${loading("tgt", "icmp ne i32 %v, %v")}`);
  await expect(app.verdict).toContainText(/Differs on @src\(\)\. Given: @g = /);
  await app.button("Show the run").click();
  const other = new Playground(await browser.newPage());
  await other.page.goto(await app.shared("Link"));
  for (const each of [page, other.page]) {
    await expect(each.getByRole("textbox", { name: "Given 1" })).toHaveValue(/^@g = /);
    await expect(each.getByRole("region", { name: "Run" })).toContainText("They differ.");
  }
  await other.page.close();
  await page.getByRole("textbox", { name: "Given 1" }).fill("@g = [i32 0]");
  await expect(page.getByRole("region", { name: "Run" })).toContainText(
    "They agree on this input.",
  );
});

test("each step of a log has a verdict, and one click finds the first miscompile", async ({
  app,
  page,
}) => {
  const start = `source_filename = "a.c"\n${returning("f", "mul i8 %x, 2")}${returning("g", "sdiv i8 %x, 2")}`;
  const log = [
    `*** IR Dump At Start ***\n${start}`,
    dump("ShiftPass", "f", returning("f", "shl i8 %x, 1")),
    dump("HastyPass", "g", returning("g", "ashr i8 %x, 1")),
    dump("ExactPass", "g", returning("g", "ashr exact i8 %x, 1")),
  ];
  await app.open("a.log", Buffer.from(log.join("")));
  const badges = page.getByRole("list", { name: "Steps" }).locator("button.verdict-badge");
  await expect(badges).toHaveText(["proved"]);

  const release = await app.holdBack("rewrites");
  await app.button("Find the first miscompile").click();
  await app.button("Cancel").click();
  await release();
  await expect(app.passesShown).toHaveText("ShiftPass");

  await app.button("Find the first miscompile").click();
  await expect(page.getByRole("group", { name: "First miscompile" })).toContainText("Step 2 is");
  await expect(app.passesShown).toHaveText("HastyPass");
  await expect(app.verdict).toContainText("Differs on @g(");
  await expect(app.picture.locator(".tag text")).toHaveText(["1×"]);
});

hosts(
  "an exercise on another origin marks itself as the reader types",
  async ({ page, folder, host }) => {
    const exercise = view(
      "editable",
      returning("f", "mul i8 %x, 8"),
      returning("f", "shl i8 %x, 2"),
    );
    const body = exercise + view("", pair("sub i8 %x, %x", "and i8 %x, 0"));
    await page.goto(await host(folder({ "index.html": embedding(body) })));
    const verdicts = page.getByRole("group", { name: "Verdict" });
    await expect(verdicts).toHaveText([/Differs on @f\(/, /Proved for every input/]);

    const marks = await page.evaluateHandle(() => {
      const heard: string[] = [];
      addEventListener("passlens-verdict", (event) => {
        heard.push((event as HTMLElementEventMap["passlens-verdict"]).detail.verdict);
      });
      return heard;
    });
    await page.getByRole("button", { name: "Edit" }).click();
    await page.locator(".cm-line", { hasText: "shl" }).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Backspace");
    await expect(verdicts.first()).toContainText("Not checked. The version after is not valid.");
    await page.keyboard.type("3");
    await expect(verdicts.first()).toContainText("Proved for every input");
    // The test's "agrees" came first, and is not announced.
    const heard = await marks.jsonValue();
    expect(heard.filter((verdict) => verdict !== "not checked")).toEqual(["proved"]);
    const first = page.locator("passlens-view").first();
    await expect(first).toHaveJSProperty("text", returning("f", "mul i8 %x, 8"));
    await expect(first).toHaveJSProperty("compare", returning("f", "shl i8 %x, 3"));
  },
);
