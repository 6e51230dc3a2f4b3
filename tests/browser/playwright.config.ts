import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { findHeadlessBrowser } from "../../www/tools/system";

export default defineConfig({
  globalSetup: "./serve.ts",
  outputDir: "../../target/playwright",
  // The summary of `npm test` names each test that failed, or passed only when it was tried again.
  reporter: [["list"], ["json", { outputFile: "../../target/playwright.json" }]],
  forbidOnly: true,
  // A test spends much of its time waiting, so even two cores keep two busy.
  workers: Math.max(2, Math.floor(availableParallelism() / 2)),
  projects: [
    { name: "browser", testIgnore: "install.spec.ts", fullyParallel: true, retries: 1 },
    // These compile the project afresh.
    { name: "install", testMatch: "install.spec.ts", fullyParallel: true, timeout: 1_800_000 },
  ],
  // Generous, because nothing here measures speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // It would copy the whole site for each test. Those of working offline allow it.
    serviceWorkers: "block",
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: findHeadlessBrowser(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
