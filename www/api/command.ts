#!/usr/bin/env node
// `npx passlens` serves the playground.

import { parseArgs } from "node:util";
import { serve } from "./server.js";

const usage = "Usage: npx passlens [--port N]\nServes the Passlens playground on this machine.";

try {
  const { values } = parseArgs({
    options: { port: { type: "string" }, help: { type: "boolean" } },
  });
  const port = values.port ?? process.env.PORT;
  if (values.help) console.log(usage);
  else
    console.log(`Passlens is at ${await serve(port ? Number(port) : undefined)} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`${(error as Error).message}\n${usage}`);
  process.exitCode = 2;
}
