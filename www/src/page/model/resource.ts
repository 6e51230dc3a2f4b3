// A value that is worked out in the worker, and follows the signals that it depends on.

import { batch, effect, signal } from "@preact/signals";
import type { ReadonlySignal } from "@preact/signals";
import { ignoreAbandoned } from "../../engine/client";

export interface Resource<T> {
  /** The latest result, which stays while the next is worked out. */
  readonly value: T | undefined;
  readonly pending: ReadonlySignal<boolean>;
}

/** `load` depends on the signals that it reads before its first `await`; they abort it. */
export function resource<T>(
  load: (signal: AbortSignal) => Promise<T | undefined> | undefined,
): Resource<T> {
  const latest = signal<T>();
  const pending = signal(false);
  effect(() => {
    const controller = new AbortController();
    const settle = (value: T | undefined) => {
      if (controller.signal.aborted) return;
      batch(() => {
        latest.value = value;
        pending.value = false;
      });
    };
    const loading = load(controller.signal);
    if (loading) {
      pending.value = true;
      loading.then(settle, ignoreAbandoned);
    } else settle(undefined);
    return () => controller.abort();
  });
  return {
    get value() {
      return latest.value;
    },
    pending,
  };
}
