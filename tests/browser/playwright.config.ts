import { defineConfig } from "@playwright/test";
import { findBrowser } from "../../www/tools/system";

export default defineConfig({
  globalSetup: "./serve.ts",
  outputDir: "../../target/playwright",
  reporter: "list",
  forbidOnly: true,
  projects: [
    { name: "browser", testIgnore: "install.spec.ts" },
    // These compile the project afresh.
    { name: "install", testMatch: "install.spec.ts", timeout: 1_800_000 },
  ],
  // Generous, because nothing here measures speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: findBrowser(), args: ["--disable-gpu", "--disable-quic"] },
  },
});
