// The engine as the site ships it, in Node.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../www/tools/shell";

const wasmFile = path.join(root, "web/pkg/passlens_web_bg.wasm");
export const proverFile = path.join(root, "web/pkg/passlens_prover_bg.wasm");

export async function newSession() {
  // Imported late, because the build writes it.
  const { initSync, Session } = await import("../../web/pkg/passlens_web.js");
  initSync({ module: readFileSync(wasmFile) });
  return new Session();
}

export async function afterReading(file: string) {
  const session = await newSession();
  session.read(readFileSync(file, "utf8"), false);
  return session;
}

/** A session that has run a pipeline on a file, and the range of all its rows. */
export async function afterRun(file: string, pipeline: string) {
  const session = await afterReading(file);
  session.start(pipeline, { skip: [], functions: [], verifyEach: false, honourOptnone: false });
  const { problem, rows = [] } = session.advance(Infinity).outcome ?? {};
  if (problem) throw new Error(problem);
  return { session, range: { from: 0, to: rows.length } };
}
