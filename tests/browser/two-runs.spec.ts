// Two logs, two pipelines and two functions.

import { log } from "./clang";
import { expect, folding, logOf, test } from "./playground";

test("two logs say where a function parts, and any two steps can be compared", async ({
  app,
  page,
}) => {
  await app.openAll({ "strict.log": log(), "loose.log": log("-fno-strict-aliasing") });
  const parted = page.getByRole("list", { name: "Functions that part" }).getByRole("button");
  // Only the first has `!llvm.errno.tbaa`.
  await expect(parted).toHaveText([/image::scale.*LICMPass/, /Outside functions.*from the start/]);
  await expect(app.passesShown).toHaveText("LICMPass, in two runs");
  await expect(app.picture).toHaveAccessibleName(/image::scale.*changed/s);
  const [first, second] = ["strict.log", "loose.log"].map((name) =>
    page.getByRole("list", { name: `Steps of ${name}` }),
  );
  await expect(first.getByRole("button", { pressed: true })).toContainText("LICMPass");
  await expect(second.getByRole("button", { pressed: true })).toContainText("LICMPass");

  await first.getByRole("button", { name: /^LoopVectorizePass/ }).click();
  await expect(app.passesShown).toHaveText("LoopVectorizePass | LICMPass, in two runs");
  await expect(app.block("vector.body").or(app.line("<4 x float>")).first()).toBeAttached();
  await expect.poll(() => app.stored()).toContain("positions");
  await page.reload();
  await expect(app.passesShown).toHaveText("LoopVectorizePass | LICMPass, in two runs");

  await app.button("Close strict.log").click();
  await expect(page.getByRole("list", { name: "Steps", exact: true })).toBeVisible();
  await expect(page.getByRole("region", { name: "Log" })).toContainText("loose.log");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(parted).toHaveCount(2);
});

test("a second log is added to the open one, and goes into its link", async ({ app, page }) => {
  await app.open("one.log", Buffer.from(logOf("SecondPass")));
  const add = async (name: string, text: string) => {
    const chooser = page.waitForEvent("filechooser");
    await app.button("Compare with another log").click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  };
  await add("notes.txt", "no log\n");
  await expect(page.getByRole("alert")).toContainText("notes.txt was not opened");
  await add("two.log", logOf("SecondPass").replace("mul", "sub"));
  await expect(app.line("%sum =")).toContainText("mul sub");
  const [link, frame] = [await app.shared("Link"), await app.frameAddress()];
  await page.goto(frame);
  await expect(app.line("%sum =")).toContainText("mul sub");
  await page.goto(link);
  await expect(page.getByText("parts at SecondPass (step 2, maybe earlier)")).toBeVisible();
});

test("two logs that differ only in a global show that", async ({ app, page }) => {
  const start = (value: number) =>
    `*** IR Dump At Start ***\n; ModuleID = 'a'\n@limit = constant i8 ${value}\n${folding("f")}${logOf("SecondPass")}`;
  await app.openAll({ "one.log": start(1), "two.log": start(2) });
  await expect(page.getByText("What is outside functions differs from the start")).toBeVisible();
  await expect(app.line("@limit")).toHaveAttribute("data-status", "changed");
});

test("two pipelines part, and follow a toggle and a typed key", async ({ app, page }) => {
  await app.paste(folding("f"));
  await app.typePipeline("dce,sccp");
  await app.button("Compare with another pipeline").click();
  const pane = page.getByRole("region", { name: "Second pipeline" }).first();
  await expect(pane).toContainText("@f is the same throughout");
  await app.pass("sccp").uncheck();
  await expect(pane).toContainText("@f parts at sccp");
  await expect(app.line("%sum = add")).toHaveAttribute("data-status", "removed");

  const field = page.getByRole("textbox", { name: "Passes of the second pipeline" });
  await field.press("End");
  await field.press("Backspace");
  await expect(pane.getByRole("alert")).toContainText("scc");
  await field.press("p");
  await expect(app.passesShown).toHaveText("sccp, in two runs");
  await app.row("dce").click();
  await expect(app.passesShown).toHaveText("dce");
  await app.button("Close the second pipeline").click();
  await app.button("Undo closing the second pipeline").click();
  await expect(field).toHaveValue("dce,sccp");
});

for (const mode of ["one text", "two texts", "a log"]) {
  test(`any function is compared with any other, in ${mode}`, async ({ app, page }) => {
    const unary = (name: string, operation: string) =>
      `define i8 @${name}(i8 %x) {\n  %y = ${operation} i8 %x, 1\n  ret i8 %y\n}\n`;
    const text = unary("more", "add") + unary("less", "sub");
    if (mode === "one text") await app.paste(text);
    else if (mode === "two texts") await app.compare(text, text);
    else await app.open("a.log", Buffer.from(`*** IR Dump After APass on [module] ***\n${text}`));
    await expect(app.button("Function")).toContainText("@more");
    await app.pick("Compare with another function", "less");
    await expect(app.line("%y =")).toContainText("add sub");
    await expect.poll(() => app.stored()).toContain('"against":"less"');
    await page.reload();
    await expect(app.line("%y =")).toContainText("add sub");
    if (mode !== "a log") {
      await app.button("Run").click();
      await expect(page.getByRole("textbox", { name: /^Flags/ })).toHaveValue(
        /--function .*more=less.* --arg/,
      );
    }
    await app.button("Stop comparing the functions").click();
    await expect(app.line("%y =")).toHaveText("%y = add i8 %x, 1");
  });
}

test("a run shows what its buffers hold afterwards", async ({ app, page }) => {
  await app.paste("define void @f(ptr %p) {\n  store i16 7, ptr %p\n  ret void\n}\n");
  await app.button("Run").click();
  await page.getByRole("textbox", { name: "%p" }).fill("[i16 1, 2, 3]");
  await expect(page.getByRole("group", { name: "After" })).toContainText("%p holds [i16 7, 2, 3]");
});
