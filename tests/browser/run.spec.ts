import { expect, test } from "./playground";

const countdown = `define i32 @sum(i32 %n) {
start:
  %total = alloca i32
  store i32 0, ptr %total
  br label %head
head:
  %i = phi i32 [ 0, %start ], [ %next, %again ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %again, label %end
again:
  %old = load i32, ptr %total
  %new = add i32 %old, %i
  store i32 %new, ptr %total
  %next = add i32 %i, 1
  br label %head
end:
  %result = load i32, ptr %total
  %mean = sdiv i32 %result, %n
  ret i32 %mean
}`;

test("a run shows both results, the instructions executed and the path", async ({ app, page }) => {
  await app.paste(countdown);
  await expect(app.block("again")).toBeVisible();
  await app.button("Run").click();
  const run = page.getByRole("region", { name: "Run" });
  await run.getByRole("textbox", { name: "%n" }).fill("7");
  await expect(run.getByRole("group", { name: "Before" })).toContainText(
    "returns 365 instructions",
  );
  await expect(run.getByRole("group", { name: "After" })).toContainText("returns 356 instructions");
  await expect(run).toContainText("They agree on this input.");
  await expect(app.picture.locator(".tag text")).toHaveText(["1×", "8×", "7×", "1×"]);
  await expect(app.picture.locator(".trail")).toHaveCount(1);

  await run.getByRole("textbox", { name: "%n" }).fill("seven");
  await expect(run.getByRole("alert")).toContainText("'seven' is no i32 for %n");
  await app.button("Close the run").click();
  await expect(app.picture.locator(".tag")).toHaveCount(0);
});

test("undefined behaviour leads to its instruction", async ({ app, page }) => {
  await app.paste(countdown);
  await expect(app.block("again")).toBeVisible();
  await app.button("Run").click();
  await page.getByRole("textbox", { name: "%n" }).fill("0");
  await page.getByRole("group", { name: "Before" }).getByText("division by zero").click();
  await expect(app.line("= sdiv")).toHaveClass(/selected/);
  await expect(page.getByRole("region", { name: "Run" })).toContainText("shows nothing");
});

test("each step that changes the function gets a badge", async ({ app, page }) => {
  await app.paste(countdown);
  await expect(app.block("again")).toBeVisible();
  const row = (name: string) => page.locator(".pass", { has: app.pass(name) });
  await row("mem2reg")
    .getByRole("button", { name: /^Agrees (on|up to) / })
    .click();
  await expect(page.getByRole("dialog")).toContainText("a test, not a proof");
  await app.button("Run it yourself").click();
  await expect(page.getByRole("region", { name: "Run" })).toContainText("They agree");
  await expect(row("sccp").locator("button.verdict-badge")).toHaveCount(0);

  await app.paste(countdown.replace("%result, %n", "%result, 0"));
  await row("mem2reg").getByRole("button", { name: "Not checked" }).click();
  await expect(page.getByRole("dialog")).toContainText("division by zero");
});

test("no result stands beside arguments or passes that it is not of", async ({ app, page }) => {
  await app.paste(countdown);
  await expect(app.block("again")).toBeVisible();
  await app.button("Run").click();
  const run = page.getByRole("region", { name: "Run" });
  await run.getByRole("textbox", { name: "%n" }).fill("7");
  await expect(run).toContainText("returns 3");
  const changes = {
    execute: () => run.getByRole("textbox", { name: "%n" }).fill("9"),
    advance: () => app.pass("sccp").uncheck(),
  };
  for (const [method, change] of Object.entries(changes)) {
    const release = await app.holdBack(method);
    await change();
    await expect(run).not.toContainText(/returns|They agree/);
    await expect(app.picture.locator(".trail")).toHaveCount(0);
    if (method === "advance") await expect(page.locator("button.verdict-badge")).toHaveCount(0);
    await release();
    await expect(run).toContainText(/returns 4.*They agree/);
  }
});
