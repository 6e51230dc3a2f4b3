// Whether the page has its clang. It is downloaded only when the user asks.

import { signal } from "@preact/signals";
import { Compiler } from "../../clang/compiler";
import { downloadClang, forgetClang, keptClang, MissingClang } from "../../clang/download";

export type Availability =
  | { kind: "unknown" | "absent" | "missing" }
  | { kind: "downloading"; done: number }
  | { kind: "failed"; reason: string }
  | { kind: "ready"; compiler: Compiler };

export const availability = signal<Availability>({ kind: "unknown" });

let download = new AbortController();

/** Takes what an earlier visit has kept. */
export async function lookForClang(): Promise<void> {
  const files = await keptClang().catch(() => undefined);
  if (availability.peek().kind !== "unknown") return;
  availability.value = files
    ? { kind: "ready", compiler: new Compiler(files) }
    : { kind: "absent" };
}

export async function startDownload(): Promise<void> {
  const { signal } = (download = new AbortController());
  const report = (done: number) => {
    if (!signal.aborted) availability.value = { kind: "downloading", done };
  };
  report(0);
  try {
    const compiler = new Compiler(await downloadClang(signal, report));
    availability.value = { kind: "ready", compiler };
  } catch (error) {
    if (signal.aborted) return;
    const reason = `The download failed: ${(error as Error).message}.`;
    availability.value =
      error instanceof MissingClang ? { kind: "missing" } : { kind: "failed", reason };
  }
}

export function cancelDownload(): void {
  download.abort();
  availability.value = { kind: "absent" };
}

export async function discardClang(cause: string): Promise<void> {
  await forgetClang();
  availability.value = { kind: "failed", reason: `clang could not be started (${cause}).` };
}
