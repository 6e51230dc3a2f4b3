// Talks to the engine in its worker, and replaces the worker when it traps or hangs.

import type { Arguments, Method, Outcome, Progress, Reply, Request, Result } from "./protocol";
import type { RunOptions } from "./protocol";

/** Short enough that a newer request never waits noticeably behind a run. */
const sliceMilliseconds = 25;
/** No call takes nearly this long on input within the limits. */
const stuckSeconds = 60;

interface Call {
  request: Request;
  signal: AbortSignal | undefined;
  resolve: (value: unknown) => void;
  reject: (reason: unknown) => void;
}

/** Why a call has no result: it was no longer wanted, or the worker was lost. */
export class Abandoned extends Error {}

export function ignoreAbandoned(error: unknown): void {
  if (!(error instanceof Abandoned)) throw error;
}

export class Engine {
  private worker: Worker | undefined;
  private ready = false;
  /** Calls wait here rather than in the worker's inbox, from where they could not be withdrawn. */
  private waiting: Call[] = [];
  private active: Call | undefined;
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  /** After `onLost`, the next call starts a new worker, whose session is empty. */
  constructor(private readonly onLost: (reason: string) => void) {}

  call<M extends Method>(method: M, args: Arguments<M>, signal?: AbortSignal): Promise<Result<M>> {
    return new Promise<unknown>((resolve, reject) => {
      this.waiting.push({ request: { method, args }, signal, resolve, reject });
      this.sendNext();
    }) as Promise<Result<M>>;
  }

  /** Runs a pipeline on the session's module, in slices between which other calls are answered. */
  async run(
    pipeline: string,
    options: RunOptions,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<Outcome> {
    await this.call("start", [pipeline, options], signal);
    for (;;) {
      const progress = await this.call("advance", [sliceMilliseconds], signal);
      if (progress.outcome) return progress.outcome;
      onProgress(progress);
    }
  }

  /** Resolves at a moment when nobody is waiting, which is the time for work that can wait. */
  async idle(): Promise<void> {
    do await new Promise((resolve) => setTimeout(resolve, 4));
    while (this.active);
  }

  private sendNext(): void {
    this.worker ??= this.startWorker();
    while (this.ready && !this.active) {
      const call = this.waiting.shift();
      if (!call) return;
      if (call.signal?.aborted) {
        call.reject(new Abandoned());
        continue;
      }
      this.active = call;
      const stuck = `It gave no answer for ${stuckSeconds} seconds.`;
      this.watchdog = setTimeout(() => this.lose(stuck), stuckSeconds * 1000);
      this.worker.postMessage(call.request);
    }
  }

  private startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = (event) => this.lose(event.message || "Its script could not be loaded.");
    return worker;
  }

  private receive(reply: Reply): void {
    if (reply.kind === "trap") {
      this.lose(reply.message);
      return;
    }
    if (reply.kind === "ready") this.ready = true;
    else if (this.active?.signal?.aborted) this.active.reject(new Abandoned());
    else this.active?.resolve(reply.value);
    clearTimeout(this.watchdog);
    this.active = undefined;
    this.sendNext();
  }

  private lose(reason: string): void {
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    for (const call of [this.active, ...this.waiting]) call?.reject(new Abandoned());
    this.worker = undefined;
    this.ready = false;
    this.active = undefined;
    this.waiting = [];
    this.onLost(reason);
  }
}
