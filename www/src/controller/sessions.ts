// A session of the engine for each mode, so that each keeps its result while another is on screen.

import { batch, signal } from "@preact/signals-core";
import { Engine } from "../engine/client";
import type { Connection } from "../engine/connection";
import type { Choices } from "./choices";
import { resource } from "./resource";
import type { Load } from "./resource";

export type Sessions = ReturnType<typeof createSessions>;

export function createSessions(choices: Choices, connection: Connection) {
  const log = new Engine(connection);
  const engines = {
    passes: new Engine(connection),
    compare: new Engine(connection),
    log,
    llvm: log,
  };
  /** Those of the second runs. */
  const seconds = { passes: new Engine(connection), log: new Engine(connection) };
  const allEngines = [...new Set(Object.values(engines)), ...Object.values(seconds)];
  /** Why the worker was lost, until a new one is started. */
  const crash = signal<string>();
  /** Goes up whenever the sessions start empty. */
  const generation = signal(0);
  const isOpen = signal(true);
  let stopListening = connection.onLost((reason) => (crash.value = reason));

  /** Gives the engine all input again. */
  function restart(): void {
    stopListening();
    stopListening = connection.onLost((reason) => (crash.value = reason));
    batch(() => {
      crash.value = undefined;
      isOpen.value = true;
      generation.value++;
    });
  }

  /** Gives the engine's memory back until the next restart. The choices stay. */
  function close(): void {
    stopListening();
    isOpen.value = false;
    for (const engine of allEngines) engine.close();
  }

  /** Like `resource`, and worked out anew after each restart. */
  function query<T>(load: Load<T>) {
    return resource<T>((...args) => {
      // It reads the generation only to depend on it.
      return isOpen.value && generation.value >= 0 ? load(...args) : undefined;
    });
  }

  // The same input would only crash the next worker too, so wait until something differs.
  const { source, compared, logSource, mode, rows, options, chosenRange, chosenFunction } = choices;
  const inputs = [
    source,
    compared,
    logSource,
    rows,
    options,
    choices.secondLogSource,
    choices.secondPasses,
    choices.clang,
  ];
  for (const choice of [...inputs, mode, chosenRange, chosenFunction, choices.tab]) {
    choice.subscribe(() => {
      if (crash.value !== undefined && isOpen.value) restart();
    });
  }

  /** The session of the mode on screen. */
  const engine = () => engines[mode.peek()];

  return { engines, seconds, allEngines, engine, crash, generation, restart, close, query };
}
