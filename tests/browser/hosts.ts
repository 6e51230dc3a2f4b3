// Other people's sites, each on an origin of its own on this machine.

import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

export { expect };
export const root = path.resolve(import.meta.dirname, "../..");
export const site = () => String(process.env.PASSLENS_URL);

interface Fixtures {
  /** A new folder outside the checkout, with these files. */
  folder: (files?: Record<string, string | Buffer>) => string;
  /** Serves a folder, and gives its address. */
  host: (folder: string, headers?: Record<string, string>) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const parent = mkdtempSync(path.join(tmpdir(), "passlens-"));
    await use((files = {}) => {
      const made = mkdtempSync(path.join(parent, "folder-"));
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(path.dirname(path.join(made, name)), { recursive: true });
        writeFileSync(path.join(made, name), text);
      }
      return made;
    });
    rmSync(parent, { recursive: true });
  },
  host: async ({ page }, use) => {
    const [servers, faults] = [[] as ReturnType<typeof createServer>[], [] as string[]];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.context().route(
      (url) => url.hostname !== "localhost",
      (route) => route.abort(),
    );
    await use(async (folder, headers = {}) => {
      const files = sirv(folder, { dev: true });
      const server = createServer((request, response) =>
        files(request, response.setHeaders(new Map(Object.entries(headers)))),
      );
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return `http://localhost:${(server.address() as AddressInfo).port}/`;
    });
    for (const server of servers) server.close().closeAllConnections();
    expect(faults).toEqual([]);
  },
});

export const ir = `define i32 @f(i32 %x) {
entry:
  %unused = mul i32 %x, %x
  br label %next
next:
  ret i32 %x
}
`;

/** A page that loads the embed from the site's own origin. */
export function embedding(body: string, head = "") {
  const script = `<script type="module" src="${site()}passlens.js"></script>`;
  return `<!doctype html><html lang="en"><title>Host</title>${head}${script}<main><h1>Host</h1>${body}</main>`;
}

export function view(attributes: string, ...texts: string[]) {
  const blocks = (texts.length > 0 ? texts : [ir]).map((text) => `<pre>${text}</pre>`);
  return `<passlens-view ${attributes}>${blocks.join("")}</passlens-view>`;
}
