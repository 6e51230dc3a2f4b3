// A value that is worked out in the worker, and follows the signals that it depends on.

import { batch, effect, signal } from "@preact/signals-core";
import type { ReadonlySignal } from "@preact/signals-core";
import { ignoreAbandoned } from "../engine/client";

export interface Resource<T> {
  /** The latest result, which stays while the next is worked out. */
  readonly value: T | undefined;
  readonly pending: ReadonlySignal<boolean>;
}

/** It depends on the signals that it reads before its first `await`; a change in them aborts it. */
export type Load<T> = (
  signal: AbortSignal,
  previous: NoInfer<T> | undefined,
) => Promise<T | undefined> | T | undefined;

export function resource<T>(load: Load<T>): Resource<T> {
  const latest = signal<T>();
  const pending = signal(false);
  effect(() => {
    const work = new AbortController();
    const settle = (value: T | undefined) => {
      if (work.signal.aborted) return;
      batch(() => {
        latest.value = value;
        pending.value = false;
      });
    };
    const loading = load(work.signal, latest.peek());
    if (loading instanceof Promise) {
      pending.value = true;
      loading.then(settle, ignoreAbandoned);
    } else settle(loading);
    return () => work.abort();
  });
  return {
    get value() {
      return latest.value;
    },
    pending,
  };
}
