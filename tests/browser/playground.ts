// The page as the tests see it. Every test also fails on a page error or a request to elsewhere.

import { test as base, expect } from "@playwright/test";
import type { Locator, Page } from "@playwright/test";

export { expect };

export const test = base.extend<{ app: Playground }>({
  app: async ({ page }, use) => {
    const site = String(process.env.PASSLENS_URL);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("response", (response) => response.ok() || faults.push(`failed: ${response.url()}`));
    await page.context().route(
      (url) => !url.href.startsWith(site),
      (route) => {
        faults.push(`request outside the site: ${route.request().url()}`);
        return route.abort();
      },
    );
    await page.goto(site);
    const app = new Playground(page);
    await expect(app.block("loop")).toBeVisible();
    await use(app);
    expect(faults).toEqual([]);
  },
});

export class Playground {
  constructor(readonly page: Page) {}

  get editor() {
    return this.page.getByRole("textbox", { name: "IR input" });
  }

  get pipelineText() {
    return this.page.getByRole("textbox", { name: "Pipeline text" });
  }

  get picture() {
    return this.page.locator(".viewport");
  }

  get passesShown() {
    return this.page.getByLabel("Passes shown");
  }

  /** On what is on screen. */
  get verdict() {
    return this.page.getByRole("group", { name: "Verdict" });
  }

  engineWorkers() {
    return this.page.workers().filter((worker) => !worker.url().includes("prover"));
  }

  block(name: string) {
    return this.picture.locator(`g[data-block="${name}"]`);
  }

  line(text: string) {
    return this.picture.locator(".lines [data-anchor]", { hasText: text });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  pass(name: string) {
    return this.page.getByRole("checkbox", { name, exact: true });
  }

  /** The part of a pass's row that chooses it, and says what it changed. */
  row(name: string) {
    return this.page.locator(".pass", { has: this.pass(name) }).locator(".pass-name");
  }

  async view(name: string) {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async paste(text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** Returns once the list has its passes, which the engine reads from the text. */
  async typePipeline(text: string) {
    await this.pipelineText.fill(text);
    const names = text.split(/[(),]/).filter((name) => !/^(|cgscc|function|module)$/.test(name));
    await expect(this.page.locator(".pass-name code")).toHaveText(names);
  }

  async open(name: string, buffer: Buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open").click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer });
  }

  async drop(name: string, content: Buffer, target: Locator = this.editor) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...content]] as const,
    );
    await target.dispatchEvent("drop", { dataTransfer });
  }

  /** Opens several files at once, of which the first is the oldest. */
  async openAll(files: Record<string, Buffer | string>) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open").click();
    const all = Object.entries(files).map(([name, content]) => {
      return { name, mimeType: "text/plain", buffer: Buffer.from(content) };
    });
    await (await chooser).setFiles(all);
  }

  /** Opens a searchable menu and takes the first match. */
  async pick(menu: string, query: string) {
    await this.button(menu).click();
    const dialog = this.page.getByRole("dialog", { name: menu });
    await dialog.getByRole("combobox").fill(query);
    await dialog.getByRole("option").first().waitFor();
    await this.page.keyboard.press("Enter");
  }

  /** A field of the Share menu. */
  async shared(field: string) {
    await this.button("Share").click();
    const text = await this.page.getByRole("textbox", { name: field }).inputValue();
    await this.page.keyboard.press("Escape");
    return text;
  }

  /** The address in the frame that Share gives. */
  async frameAddress() {
    return String(/src="([^"]+)"/.exec(await this.shared("Frame for another page"))?.[1]);
  }

  async compare(before: string, after: string) {
    await this.button("Compare").click();
    await this.page.getByRole("textbox", { name: "Before" }).fill(before);
    await this.page.getByRole("textbox", { name: "After" }).fill(after);
  }

  /** All that is in the database of drafts, as JSON. */
  stored() {
    return this.page.evaluate(
      () =>
        new Promise<string>((resolve) => {
          const opening = indexedDB.open("passlens");
          opening.onsuccess = () => {
            const all = opening.result.transaction("drafts").objectStore("drafts").getAll();
            all.onsuccess = () => resolve(JSON.stringify(all.result));
          };
        }),
    );
  }

  /** Waits until a stored draft has this text. */
  async saved(text: string) {
    await expect.poll(async () => (await this.stored()).includes(text)).toBe(true);
  }

  async export(kind: string) {
    await this.button("Export").click();
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.getByRole("button", { name: new RegExp(`^${kind}`) }).click(),
    ]);
    return download;
  }

  /** Keeps the next call of this method from the engine, until the result is called. */
  async holdBack(method: string | undefined) {
    const gate = await this.page.evaluateHandle((method) => {
      const post = Reflect.get(Worker.prototype, "postMessage") as (message: unknown) => void;
      const gate = Promise.withResolvers<undefined>();
      // A worker answers in turn, so the calls after it wait too.
      const held = new Set<Worker>();
      Worker.prototype.postMessage = function (message: { method?: string }) {
        if (message.method === method) held.add(this);
        if (held.has(this)) void gate.promise.then(() => post.call(this, message));
        else post.call(this, message);
      };
      return gate;
    }, method);
    return () => gate.evaluate(({ resolve }) => resolve(undefined));
  }

  /** The same for the prover, whose messages name no method. */
  holdProofs() {
    return this.holdBack(undefined);
  }

  async settled() {
    await expect(this.page.getByRole("progressbar")).toHaveCount(0);
  }

  async corner(name: string, pane = 0) {
    // There is no box if the picture is replaced just as it is measured.
    const measure = () => this.block(name).nth(pane).boundingBox();
    const box = (await measure()) ?? (await measure());
    return { x: Math.round(box?.x ?? NaN), y: Math.round(box?.y ?? NaN) };
  }
}

/** A function that returns a sum of constants, which `sccp` folds. */
export function folding(name: string) {
  return `define i32 @${name}() {\nstart:\n  %sum = add i32 40, 2\n  ret i32 %sum\n}\n`;
}

/** A function of `count` diamonds in a row, of which only those in `dead` can be simplified. */
export function diamonds(name: string, count: number, dead: number[]) {
  const parts = Array.from({ length: count }, (_, at) => {
    const condition = dead.includes(at) ? "false" : "%c";
    return (
      `top${at}:\n  call void @use(i32 ${at})\n` +
      `  br i1 ${condition}, label %side${at}, label %top${at + 1}\n` +
      `side${at}:\n  call void @use(i32 -${at})\n  br label %top${at + 1}\n`
    );
  });
  return `define void @${name}(i1 %c) {\n${parts.join("")}top${count}:\n  ret void\n}\n`;
}

/** A function of one instruction on `%x`. */
export function returning(name: string, instruction: string) {
  return `define i8 @${name}(i8 %x) {\n  %r = ${instruction}\n  ret i8 %r\n}\n`;
}

export function dump(pass: string, unit: string, text: string) {
  return `; *** IR Dump After ${pass} on ${unit} ***\n${text}\n`;
}

/** A log in which this pass changes `@f`. */
export function logOf(pass: string) {
  return dump("FirstPass", "f", folding("f")) + dump(pass, "f", folding("f").replace("add", "mul"));
}

export const unusedGlobal = "@unused = internal global i32 1\n";
export const declarations = "declare void @use(i32)\n";
