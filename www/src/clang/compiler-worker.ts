// Runs clang, one job at a time.

import { invoke } from "./driver";
import type { Clang } from "./driver";
import type { Job, Result } from "./protocol";
import { clangScript } from "./release";
import { mostPrintedBytes, stderr, stdout, takeOverStreams, TooMuchOutput } from "./streams";

let loaded: Promise<Clang> | undefined;

self.onmessage = ({ data: job }: MessageEvent<Job>) => {
  void (loaded ??= load(job))
    .then(
      (clang) => compile(clang, job),
      (error: unknown): Result =>
        error instanceof RangeError
          ? { kind: "stopped", reason: "it ran out of memory" }
          : { kind: "unusable", reason: String(error) },
    )
    .then((result) => self.postMessage(result));
};

async function load({ files }: Job): Promise<Clang> {
  const unpacked = (name: string, type: string) => {
    const body = files[name]?.stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "Content-Type": type } });
  };
  // The package fetches its files from beside its script, and takes no other way of getting them.
  self.fetch = (address) =>
    Promise.resolve(unpacked((address as URL).pathname.slice(1), "application/wasm"));
  const script = (await unpacked(clangScript, "text/javascript").text()).replaceAll(
    "import.meta.url",
    '"clang:/"',
  );
  takeOverStreams();
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const clang = (await import(/* @vite-ignore */ address)) as Clang;
  await clang.runClang(null, {}, { fetchProgress: () => undefined });
  return clang;
}

async function compile(clang: Clang, { plan, text }: Job): Promise<Result> {
  // The package copies a whole file at each write to it.
  const args = plan.arguments.map((word) => (word === plan.output ? "-" : word));
  try {
    await invoke(clang, args, { [plan.input]: text });
    const [written, printed] = [stdout.take(), stderr.take()];
    // A flag such as `--version` has it write something else.
    if (written.startsWith("; ModuleID")) return { kind: "exited", printed, ir: written };
    return { kind: "exited", printed: printed + written, ir: undefined };
  } catch (error) {
    const printed = stdout.take() + stderr.take();
    if (error instanceof clang.Exit) return { kind: "exited", printed, ir: undefined };
    return { kind: "stopped", reason: causeOf(error, printed) };
  }
}

function causeOf(error: unknown, printed: string): string {
  if (error instanceof TooMuchOutput) return `its log passed ${mostPrintedBytes >> 20} MiB`;
  const said = /^(?:Assertion failed|LLVM ERROR|UNREACHABLE).*/m.exec(printed.slice(-4000))?.[0];
  if (said) return `it crashed with “${said}”`;
  // Running out of either ends in a trap, or in the browser's own error.
  return `it crashed, or ran out of memory or of stack (${String(error)})`;
}
