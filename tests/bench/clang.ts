// From a paste of C to its picture, beside the time that clang alone takes for it.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import sirv from "sirv";
import type { Job } from "../../www/src/clang/protocol";
import { clangFiles, clangFolder, servedName } from "../../www/src/clang/release";
import { root } from "../../www/tools/shell";
import { median, rounded } from "./figures";
import { quiet, untilIdle, untilPainted, withPage } from "./page";

/** Twenty lines. Each round has another constant, so that no result is used again. */
const program = (round: number) => `#include <stddef.h>

static int clamp(int value, int low, int high) {
  if (value < low) return low;
  return value > high ? high : value;
}

void blur(unsigned char *out, const unsigned char *in, size_t width) {
  for (size_t x = 1; x + 1 < width; x++) {
    int sum = in[x - 1] + 2 * in[x] + in[x + 1];
    out[x] = clamp(sum / 4 + ${round}, 0, 255);
  }
}

size_t count(const char *text, char wanted) {
  size_t found = 0;
  for (; *text; text++)
    if (*text == wanted) found++;
  return found;
}
`;

const [warmingRounds, rounds] = [4, 11];

export async function measureClang(): Promise<void> {
  for (const whose of ["Our passes", "LLVM"]) {
    await withPage(async (app) => {
      const { page } = app;
      const jobs = await page.evaluateHandle(() => {
        const post = Reflect.get(Worker.prototype, "postMessage") as (message: unknown) => void;
        const jobs: Pick<Job, "plan" | "text">[] = [];
        Worker.prototype.postMessage = function (message: Partial<Job>) {
          const { plan, text = "" } = message;
          if (plan) jobs.push({ plan, text });
          post.call(this, message);
        };
        return jobs;
      });
      const timeAlone = await plainClang(page);
      await app.button(whose).click();
      await app.paste(program(0));
      await page.getByRole("button", { name: /^Download clang/ }).click();
      await app.block("entry").waitFor({ state: "attached" });
      await quiet(page);
      const [whole, alone] = [[] as number[], [] as number[]];
      for (let round = 1; round <= warmingRounds + rounds; round++) {
        whole.push(await untilPainted(page, () => app.paste(program(round))));
        await untilIdle(page);
        alone.push(await timeAlone(await jobs.evaluate((jobs) => jobs.at(-1))));
        await untilIdle(page);
      }
      const [paste, clang] = [
        median(whole.slice(warmingRounds)),
        median(alone.slice(warmingRounds)),
      ];
      const row = {
        "paste to paint, ms": rounded(paste),
        "clang alone, ms": rounded(clang),
        ratio: rounded(paste / clang),
      };
      console.table({ [whose]: row });
    });
  }
}

const plainWorker = `import { runClang } from "./bundle.js";
  onmessage = async ({ data: { plan, text } }) => {
    const [start, ignore] = [performance.now(), () => {}];
    const options = { stdout: ignore, stderr: ignore, fetchProgress: ignore };
    await runClang(plan.arguments, { [plan.input]: text }, options);
    postMessage(performance.now() - start);
  };`;

/** Times a job in the package as it comes, in a worker of another tab. */
async function plainClang(beside: Page) {
  const folder = mkdtempSync(path.join(tmpdir(), "clang-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  for (const name of Object.keys(clangFiles)) {
    const served = readFileSync(path.join(root, "www/dist", clangFolder, servedName(name)));
    writeFileSync(path.join(folder, name), gunzipSync(served));
  }
  writeFileSync(path.join(folder, "worker.js"), plainWorker);
  writeFileSync(path.join(folder, "index.html"), "");
  const server = createServer(sirv(folder)).listen(0);
  const page = await beside.context().browser()?.newPage();
  if (!page) throw new Error("The page has no browser.");
  await page.goto(`http://localhost:${(server.address() as AddressInfo).port}/`);
  const worker = await page.evaluateHandle(() => new Worker("worker.js", { type: "module" }));
  return (job: unknown) =>
    worker.evaluate(async (worker, job) => {
      worker.postMessage(job);
      const { data } = await new Promise<MessageEvent<number>>((to) => (worker.onmessage = to));
      return data;
    }, job);
}
