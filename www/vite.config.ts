import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  appType: "mpa",
  worker: { format: "es" },
  build: { target: "es2023", assetsInlineLimit: 0 },
});
