// `npx passlens FILE...`

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import type { IncomingMessage } from "node:http";
import path from "node:path";
import { expect } from "@playwright/test";
import { test as hosts } from "./hosts";
import { dump, folding, logOf, Playground } from "./playground";

const command = path.resolve(import.meta.dirname, "../../www/lib/command.js");

const test = hosts.extend<{ start: (files: Record<string, string>) => Promise<Served> }>({
  start: async ({ folder }, use) => {
    const running: (() => void)[] = [];
    await use(async (files) => {
      const cwd = folder(files);
      const server = spawn(process.execPath, [command, "--port", "0", ...Object.keys(files)], {
        cwd,
      });
      const stop = () => void server.kill();
      running.push(stop);
      const [said] = (await once(server.stdout, "data")) as [Buffer];
      const address = new URL(String(/http\S+/.exec(String(said))));
      return { address, stop, write: (name, text) => writeFileSync(path.join(cwd, name), text) };
    });
    for (const stop of running) stop();
  },
});

interface Served {
  address: URL;
  write: (name: string, text: string) => void;
  stop: () => void;
}

test("a log is followed as it changes, and the step stays", async ({ page, start }) => {
  const last = (operation: string) => dump("LastPass", "f", folding("f").replace("add", operation));
  const { address, write, stop } = await start({ "a.log": logOf("SecondPass") + last("sub") });
  const app = new Playground(page);
  await page.goto(address.href);
  await expect(app.passesShown).toHaveText("SecondPass");
  await page.getByRole("button", { name: /^LastPass/ }).click();
  write("a.log", dump("NewPass", "f", folding("f")) + logOf("SecondPass") + last("xor"));
  await expect(app.line("%sum =")).toContainText("mul xor");
  await expect(app.passesShown).toHaveText("LastPass");
  await app.saved("xor");
  await page.reload();
  await expect(app.passesShown).toHaveText("LastPass");
  stop();
  await expect(page.getByText("no longer followed")).toBeVisible();
});

test("two files keep their order, and what was typed stays as a draft", async ({ page, start }) => {
  const both = (operation: string) => folding("g") + folding("f").replace("add", operation);
  const { address, write } = await start({ "b.ll": both("add"), "a.ll": both("mul") });
  const app = new Playground(page);
  await page.goto(address.href);
  await expect(app.line("add mul")).toContainText("%sum =");
  await page.getByRole("textbox", { name: "After" }).pressSequentially("; mine\n");
  write("b.ll", both("shl").replace("40, 2", "41, 2"));
  await expect(app.line("%sum =")).toContainText("shl mul");
  await expect(app.button("Function")).toContainText("@f");
  await app.saved("; mine");
});

test("the files are given only to the server's own page", async ({ start }) => {
  const { address } = await start({ "a.ll": folding("f") });
  const key = String(address.searchParams.get("files"));
  const ask = async (path: string, headers = {}) => {
    const request = get({ host: "127.0.0.1", port: address.port, path, headers });
    const [response] = (await once(request, "response")) as [IncomingMessage];
    response.resume();
    return [response.statusCode, response.headers["access-control-allow-origin"]];
  };
  expect(await ask(`/files/${key}/0`)).toEqual([200, undefined]);
  expect(await ask(`/files/${key}/1`)).toEqual([404, undefined]);
  expect(await ask("/files/other/0")).toEqual([403, undefined]);
  expect(await ask(`/files/${key}/0`, { origin: "http://site.test" })).toEqual([403, undefined]);
  expect(await ask(`/files/${key}/0`, { host: `site.test:${address.port}` })).toEqual([
    403,
    undefined,
  ]);
  expect(await ask(`/files/${key}/0`, { "sec-fetch-site": "cross-site" })).toEqual([
    403,
    undefined,
  ]);
  expect(await ask("/passlens.js")).toEqual([200, "*"]);
});
