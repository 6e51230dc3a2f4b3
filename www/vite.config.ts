import path from "node:path";
import { defineConfig } from "vite";

const entry = (file: string) => path.join(import.meta.dirname, file);

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  appType: "mpa",
  worker: { format: "es" },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    // Preloading would put links in the head of a page that embeds us.
    modulePreload: false,
    rolldownOptions: {
      input: {
        index: entry("index.html"),
        embed: entry("embed.html"),
        passlens: entry("src/embed/loader.ts"),
      },
      preserveEntrySignatures: "allow-extension",
      output: {
        entryFileNames: ({ name }) =>
          name === "passlens" ? "passlens.js" : "assets/[name]-[hash].js",
      },
    },
  },
});
