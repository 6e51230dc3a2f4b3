#!/usr/bin/env node
// `npx passlens` serves the playground, with any files open in it.

import { parseArgs } from "node:util";
import { serve } from "./server.js";

const usage =
  "Usage: npx passlens [--port N] [FILE...]\n" +
  "Serves the Passlens playground on this machine. It opens the files, and follows them as they change.";

try {
  const { values, positionals } = parseArgs({
    options: { port: { type: "string" }, help: { type: "boolean" } },
    allowPositionals: true,
  });
  const port = values.port ?? process.env.PORT;
  if (values.help) console.log(usage);
  else {
    const address = await serve(port ? Number(port) : undefined, positionals);
    console.log(`Passlens is at ${address} (Ctrl+C stops it)`);
  }
} catch (error) {
  console.error(`${(error as Error).message}\n${usage}`);
  process.exitCode = 2;
}
