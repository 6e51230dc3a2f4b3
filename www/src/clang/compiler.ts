// The page's side of clang's worker. A compile cannot be interrupted, so the worker is ended instead.

import { Abandoned, ignoreAbandoned } from "../engine/connection";
import type { ClangPlan } from "../engine/protocol";
import { startWorker } from "../engine/start-worker";
import workerAddress from "./compiler-worker?worker&url";
import type { ClangFiles } from "./download";
import type { Job, Result } from "./protocol";

/** A new worker takes seconds to start, so a compile that is no longer wanted gets this long to end. */
const graceMilliseconds = 4000;
/** Enough for a toggle, the run before it, and an undo. */
const keptResults = 4;
const cancelled: Result = { kind: "stopped", reason: "it was cancelled" };

export class Compiler {
  private worker: Worker | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private finish: ((result: Result) => void) | undefined;
  private cancels = 0;
  private readonly results = new Map<string, Result>();
  private guess: { key: string; result: Promise<Result>; wanted: AbortController } | undefined;

  constructor(private readonly files: ClangFiles) {}

  /** Starts on what the next compile is likely to be. */
  anticipate(plan: ClangPlan, text: string): void {
    this.dropGuess();
    const wanted = new AbortController();
    const result = this.compileInTurn(plan, text, wanted.signal);
    result.catch(ignoreAbandoned);
    this.guess = { key: keyOf(plan, text), result, wanted };
  }

  dropGuess(): void {
    this.guess?.wanted.abort();
    this.guess = undefined;
  }

  compile(plan: ClangPlan, text: string, signal: AbortSignal): Promise<Result> {
    if (this.guess?.key !== keyOf(plan, text) || signal.aborted) {
      this.dropGuess();
      return this.compileInTurn(plan, text, signal);
    }
    const { result, wanted } = this.guess;
    this.guess = undefined;
    signal.addEventListener("abort", () => wanted.abort());
    return result;
  }

  /** Ends the compile that is running, and those that wait for it. */
  cancel(): void {
    this.cancels++;
    this.finish?.(cancelled);
  }

  private async compileInTurn(plan: ClangPlan, text: string, signal: AbortSignal) {
    const [key, cancels] = [keyOf(plan, text), this.cancels];
    const turn = this.lastTurn.then(() => {
      if (signal.aborted) throw new Abandoned();
      if (cancels !== this.cancels) return cancelled;
      return this.results.get(key) ?? this.run({ plan, text, files: this.files }, signal);
    });
    this.lastTurn = turn.catch(() => undefined);
    const result = await turn;
    this.results.delete(key);
    if (result.kind === "exited") this.results.set(key, result);
    for (const old of [...this.results.keys()].slice(0, -keptResults)) this.results.delete(old);
    if (signal.aborted) throw new Abandoned();
    return result;
  }

  private run(job: Job, signal: AbortSignal): Promise<Result> {
    const worker = (this.worker ??= startWorker(workerAddress));
    const running = new AbortController();
    let grace: ReturnType<typeof setTimeout> | undefined;
    const giveUp = () => (grace = setTimeout(() => this.finish?.(cancelled), graceMilliseconds));
    signal.addEventListener("abort", giveUp, { signal: running.signal });
    return new Promise((resolve) => {
      const finish = (this.finish = (result) => {
        running.abort();
        clearTimeout(grace);
        this.finish = undefined;
        if (result.kind !== "exited") {
          worker.terminate();
          this.worker = undefined;
        }
        resolve(result);
      });
      worker.onmessage = ({ data }: MessageEvent<Result>) => finish(data);
      worker.onerror = (event) => {
        event.preventDefault();
        finish({ kind: "stopped", reason: "its worker was lost" });
      };
      worker.postMessage(job);
    });
  }
}

function keyOf(plan: ClangPlan, text: string): string {
  return JSON.stringify(plan.arguments) + text;
}
