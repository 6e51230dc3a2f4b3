// One session of the engine, as typed calls. Several can share a worker.

import { ignoreAbandoned } from "./connection";
import type { Connection } from "./connection";
import type { Arguments, Handle, Method, Outcome, Progress, Result, RunOptions } from "./protocol";

export { Abandoned, ignoreAbandoned, ignoreRefusal, Refusal } from "./connection";

/** Short enough that a newer request never waits noticeably behind a run. */
const sliceMilliseconds = 12;

let lastSession = 0;

export class Engine {
  private readonly session = ++lastSession;
  readonly handle: Handle = { session: this.session };

  constructor(private readonly connection: Connection) {}

  call<M extends Method>(method: M, args: Arguments<M>, signal?: AbortSignal): Promise<Result<M>> {
    const request = { session: this.session, method, args };
    return this.connection.send(request, signal) as Promise<Result<M>>;
  }

  /**
   * Runs a pipeline on the session's module, in slices between which other calls are answered.
   * Each slice waits for `onProgress`.
   */
  async run(
    pipeline: string,
    options: RunOptions,
    signal: AbortSignal,
    onProgress: (progress: Progress) => unknown,
  ): Promise<Outcome> {
    await this.call("start", [pipeline, options], signal);
    let progress: Progress = { fraction: 0, outcome: undefined };
    while (!progress.outcome) {
      await onProgress(progress);
      progress = await this.call("advance", [sliceMilliseconds], signal);
    }
    return progress.outcome;
  }

  /** Another session on the same worker. */
  sibling(): Engine {
    return new Engine(this.connection);
  }

  idle(): Promise<void> {
    return this.connection.idle();
  }

  hold<T>(work: Promise<T>): Promise<T> {
    return this.connection.hold(work);
  }

  /** Gives the session's memory back. */
  close(): void {
    const request = { session: this.session, method: "free" as const, args: [] };
    this.connection.send(request).catch(ignoreAbandoned);
  }
}
