import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { site } from "./hosts";
import { expect, folding, logOf, Playground, test } from "./playground";

const fragment = (state: object) =>
  `#v1.${deflateSync(JSON.stringify(state)).toString("base64url")}`;
const sent = fragment({ text: folding("sent"), passes: "default" });
const large = folding("large") + "; A line of no consequence.\n".repeat(400_000);

async function newTab(app: Playground, address = site()) {
  const tab = new Playground(await app.page.context().newPage());
  await tab.page.goto(address);
  return tab;
}

async function write(app: Playground, name: string) {
  await app.page.bringToFront();
  await app.paste(folding(name));
  await app.saved(`@${name}`);
}

async function expectAfterReload(app: Playground, text: string) {
  await app.page.reload();
  await expect(app.editor).toContainText(text);
}

/** Puts entries in the database, from a page of the site that is not the playground. */
async function seed(page: Page, entries: Record<string, object | string>, log?: string) {
  await page.goto(`${site()}embed.html`);
  await page.evaluate(
    ([entries, log]) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("passlens");
        opening.onupgradeneeded = () => opening.result.createObjectStore("drafts");
        opening.onsuccess = () => {
          const store = opening.result.transaction("drafts", "readwrite").objectStore("drafts");
          for (const [key, value] of Object.entries(entries)) store.put(value, key);
          if (log) store.put({ log: { name: "old.log", blob: new Blob([log]) } }, "v1.own.log");
          store.transaction.oncomplete = resolve;
        };
      }),
    [entries, log] as const,
  );
  await page.goto(site());
}

test("each tab keeps its own work, and a new tab starts from the latest", async ({ app }) => {
  await write(app, "earlier");
  await expectAfterReload(app, "@earlier");
  await write(app, "first");
  await expect(app.button("Drafts")).toHaveCount(0);
  const second = await newTab(app);
  await expect(second.editor).toContainText("@first");
  await write(app, "later");
  await second.view("After");
  await second.saved('"view":"after"');
  const third = await newTab(app);
  await expect(third.editor).toContainText("@later");
  await write(third, "third");
  await expectAfterReload(app, "@later");
  await expectAfterReload(second, "@first");
  await expect(second.page.getByRole("tab", { selected: true })).toHaveText("After");
  await expectAfterReload(third, "@third");
});

test("a duplicated tab goes its own way", async ({ app, page }) => {
  await write(app, "original");
  // Like Duplicate, this copies the tab's session storage.
  const [popup] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void open(".")),
  ]);
  const duplicate = new Playground(popup);
  await expect(duplicate.editor).toContainText("@original");
  await write(duplicate, "duplicate");
  await expectAfterReload(app, "@original");
  await expectAfterReload(duplicate, "@duplicate");
});

test("the work of a closed tab can be opened, and deleted", async ({ app, page }) => {
  const other = await newTab(app);
  await expect(other.block("loop")).toBeVisible();
  await write(other, "closed");
  await other.page.close();
  await write(app, "mine");
  await app.button("Drafts").click();
  await page.getByRole("button", { name: /^@closed/ }).click();
  await expect(app.editor).toContainText("@closed");
  await app.button("Drafts").click();
  await app.button("Delete @mine").click();
  await app.button("Delete for good").click();
  await expect(app.button("Drafts")).toHaveCount(0);
  expect(await app.stored()).not.toContain("@mine");
});

test("a link opens as it was sent, and edits to it are kept", async ({ app, page }) => {
  await write(app, "mine");
  await page.goto(site() + sent);
  await expect(app.line("ret i32")).toContainText("42");
  await app.view("After");
  expect(page.url()).toBe(site() + sent);
  await write(app, "edited");
  await expectAfterReload(app, "@edited");
  await page.goBack();
  await expect(app.editor).toContainText("@sent");
  await page.goForward();
  await expect(app.editor).toContainText("@edited");

  await page.goto(site() + fragment({ text: folding("another") }));
  await expect(app.editor).toContainText("@another");
  await write(app, "changed");
  await app.button("Back to my draft").click();
  await expect(app.editor).toContainText("@mine");

  const visit = await newTab(app, site() + sent);
  await expect(visit.editor).toContainText("@sent");
  await visit.button("Open my edits").click();
  await expect(visit.editor).toContainText("@edited");
});

test("a faulty link does not show the picture or the passes of the draft", async ({
  app,
  page,
}) => {
  const text = folding("faulty").replace("ret i32 %sum", "ret i32 %none");
  await page.goto(site() + fragment({ text, passes: "dec" }));
  await expect(app.block("start")).toBeVisible();
  await expect(app.pipelineText).toHaveValue("dec");
  await expect(app.pass("mem2reg")).toHaveCount(0);
});

test("a large module is saved while the typing goes on", async ({ app, page }) => {
  await app.open("large.ll", Buffer.from(large));
  await app.saved("@large");
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("; early ");
  const typing = await page.evaluateHandle(() =>
    setInterval(() => document.execCommand("insertText", false, "x"), 40),
  );
  await app.saved("; early ");
  await typing.evaluate((timer) => clearInterval(timer));
});

test("the last keys in a large module outlast a reload and a closed tab", async ({ app, page }) => {
  await app.open("large.ll", Buffer.from(large));
  await app.saved("@large");
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("; reloaded\n");
  await expectAfterReload(app, "; reloaded");
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("; closed\n");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await expect((await newTab(app)).editor).toContainText("; closed; reloaded");
});

test("without storage the page works, and warns while there is work to lose", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      });
    }
  });
  await page.reload();
  await expect(app.block("loop")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  const warning = page.getByRole("alert").filter({ hasText: "Your work is not saved" });
  await app.paste(folding("mine"));
  await expect(warning).toBeVisible();
  await page.keyboard.type("@g = global i8 nonsense\n");
  await expect(page.getByRole("alert")).toHaveCount(2);

  await page.goto(site() + sent);
  await expect(app.editor).toContainText("@sent");
  await expect(warning).toBeVisible();
  await app.button("Back to my draft").click();
  await expect(app.editor).toContainText("@mine");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Download it").click(),
  ]);
  expect(readFileSync(await file.path(), "utf8")).toContain(folding("mine"));

  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
  await (await question).accept();
});

test("a full storage is warned of until the work is saved", async ({ app, page }) => {
  const put = await page.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
    return put;
  });
  await app.paste(folding("mine"));
  await expect(page.getByRole("alert")).toContainText("Your work is not saved");
  await put.evaluate((put) => void (IDBObjectStore.prototype.put = put));
  await app.view("After");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expectAfterReload(app, "@mine");
});

test("the drafts of the first release open whole", async ({ app, page }) => {
  const state = {
    ...{ mode: "passes", text: folding("own"), title: "own.ll", view: "after" },
    ...{ compared: [folding("left"), folding("right")], passes: "dce,sccp", unticked: [0] },
  };
  const fromLink = { link: sent, state: { text: folding("edited"), passes: "gvn" } };
  await seed(page, { "v1.own": { state }, "v1.from-link": fromLink }, logOf("OldPass"));
  await expect(app.editor).toContainText("@own");
  await expect.poll(() => app.stored()).not.toContain(sent);
  await expectAfterReload(app, "@own");
  await expect(app.pipelineText).toHaveValue("sccp");
  await expect(app.pass("dce")).not.toBeChecked();
  await expect(page.getByRole("tab", { selected: true })).toHaveText("After");
  await app.button("Compare").click();
  await expect(page.getByRole("textbox", { name: "After" })).toContainText("@right");
  await app.button("Pass log").click();
  await expect(page.getByRole("button", { name: /^OldPass/ })).toBeVisible();

  await page.goto(site() + sent);
  await expect(app.editor).toContainText("@sent");
  await app.button("Open my edits").click();
  await expect(app.editor).toContainText("@edited");
});

test("past the limit the oldest draft goes, and is offered as a file", async ({ app, page }) => {
  const entries: Record<string, object | string> = { "input.none": "" };
  for (let age = 1; age <= 100; age++) {
    const keys = [`input.${age}`, "input.none", "input.none", "input.none"];
    const [id, time] = [`old${age}`, 1000 - age];
    entries[keys[0]] = folding(id);
    entries[`draft.${id}`] = {
      ...{ id, tab: "closed", isCopy: false, edited: time, used: time, revised: time },
      ...{ label: `@${id}`, choices: {}, inputs: keys.map((key) => ({ key, size: 1 })) },
    };
  }
  await seed(page, entries);
  await expect(app.block("loop")).toBeVisible();
  await write(app, "newest");
  await expect(page.getByText("your oldest draft was removed: @old100")).toBeVisible();
  const [file] = await Promise.all([page.waitForEvent("download"), app.button("Download").click()]);
  expect(readFileSync(await file.path(), "utf8")).toContain(folding("old100"));
  expect((await app.stored()).match(/define i32 @old\d+/g)).toHaveLength(99);
});
