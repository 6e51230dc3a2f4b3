// Queues requests for the worker, and replaces the worker when it traps or hangs.

import type { Reply, Request } from "./protocol";
import { startWorker } from "./start-worker";
import workerAddress from "./worker?worker&url";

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

/** Why the engine has no answer, in words for the user. */
export class Refusal extends Error {}

export function ignoreAbandoned(error: unknown): void {
  if (!(error instanceof Abandoned)) throw error;
}

export function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
  return undefined;
}

export class Connection {
  private worker: Worker | undefined;
  private ready = false;
  /** While the worker is busy, calls wait here. From its inbox they could not be withdrawn. */
  private waiting: Call[] = [];
  /** Those that the worker has, and answers in turn. */
  private sent: Call[] = [];
  private holds = 0;
  private watchdog: ReturnType<typeof setTimeout> | undefined;
  private readonly listeners = new Set<(reason: string) => void>();

  /** After a loss, the next call starts a new worker, whose sessions are empty. The result unsubscribes. */
  onLost(listener: (reason: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  send(request: Request, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, signal, resolve, reject });
      // What one event asks for goes together, and so need not wait for the page in between.
      queueMicrotask(() => this.sendWaiting());
    });
  }

  /** Resolves at a moment when nobody is waiting, which is the time for work that can wait. */
  async idle(): Promise<void> {
    do await new Promise((resolve) => setTimeout(resolve, 4));
    while (this.sent.length > 0 || this.holds > 0);
  }

  /** Counts as waiting until `work` ends, also between its calls. */
  hold<T>(work: Promise<T>): Promise<T> {
    this.holds++;
    return work.finally(() => this.holds--);
  }

  private sendWaiting(): void {
    if (this.waiting.length === 0) return;
    this.worker ??= this.startWorker();
    if (!this.ready || this.sent.length > 0) return;
    for (const call of this.waiting.splice(0)) {
      if (call.signal?.aborted) {
        call.reject(new Abandoned());
        continue;
      }
      this.sent.push(call);
      this.worker.postMessage(call.request);
    }
    this.watch();
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    if (this.sent.length === 0) return;
    const stuck = `It gave no answer for ${stuckSeconds} seconds.`;
    this.watchdog = setTimeout(() => this.lose(stuck), stuckSeconds * 1000);
  }

  private startWorker(): Worker {
    const worker = startWorker(workerAddress);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = (event) => this.lose(event.message || "Its script could not be loaded.");
    return worker;
  }

  private receive(reply: Reply): void {
    if (reply.kind === "trap") {
      this.lose(reply.message);
      return;
    }
    const call = this.sent.shift();
    if (reply.kind === "ready") this.ready = true;
    else if (call?.signal?.aborted) call.reject(new Abandoned());
    else if (reply.kind === "refusal") call?.reject(new Refusal(reply.message));
    else call?.resolve(reply.value);
    this.watch();
    this.sendWaiting();
  }

  private lose(reason: string): void {
    clearTimeout(this.watchdog);
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    for (const call of [...this.sent, ...this.waiting]) call.reject(new Abandoned());
    this.worker = undefined;
    this.ready = false;
    this.sent = [];
    this.waiting = [];
    for (const listener of [...this.listeners]) listener(reason);
  }
}
