// The prover's worker. It starts at the first proof, and is ended when its proof is no longer wanted.

import { Abandoned } from "./connection";
import type { Obligation, Proof } from "./protocol";
import workerAddress from "./prover-worker?worker&url";
import { startWorker } from "./start-worker";

export type Prove = (obligation: Obligation, signal: AbortSignal) => Promise<Proof>;

let worker: Worker | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

/** Runs `work` once the prover is free. Until then nothing is made for it, so nothing goes stale. */
export function withProver<T>(work: (prove: Prove) => Promise<T>): Promise<T> {
  const turn = lastTurn.then(() => work(prove));
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function prove(obligation: Obligation, signal: AbortSignal): Promise<Proof> {
  // Loading goes on whatever becomes of this proof, since the next one needs it too.
  worker ??= await start().catch(() => undefined);
  if (signal.aborted) throw new Abandoned();
  if (!worker) return { abandoned: "the prover could not be loaded" };
  worker.postMessage(obligation);
  try {
    return await nextMessage<Proof>(worker, signal);
  } catch (error) {
    worker.terminate();
    worker = undefined;
    if (error instanceof Abandoned) throw error;
    return { abandoned: "the prover stopped, as it does when it runs out of memory" };
  }
}

async function start(): Promise<Worker> {
  const started = startWorker(workerAddress);
  await nextMessage(started).catch((error: unknown) => {
    started.terminate();
    throw error;
  });
  return started;
}

function nextMessage<T>(from: Worker, signal?: AbortSignal): Promise<T> {
  const waiting = new AbortController();
  const message = new Promise<T>((resolve, reject) => {
    from.onmessage = ({ data }: MessageEvent<T>) => resolve(data);
    from.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    signal?.addEventListener("abort", () => reject(new Abandoned()), { signal: waiting.signal });
  });
  return message.finally(() => waiting.abort());
}
