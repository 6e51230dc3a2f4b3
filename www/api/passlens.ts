// The engine as plain functions. Each call works on the calling thread, and keeps nothing.

import { Session } from "../../web/pkg/passlens_web.js";
import type { Note } from "../../web/pkg/passlens_web.js";
import type { Wasm } from "./lazy-module.js";
import { prove, proverModule } from "./prover.js";
import { readersModule, takeMiss } from "./readers.js";
import type { Change, DeclarationDiff, DiffOptions, FunctionDiff } from "./types.js";
import type { LogStep, Pass, RenderOptions } from "./types.js";

/** Bad IR or a bad pipeline, with its place in that text where it has one. */
export class PasslensError extends Error {
  override readonly name = "PasslensError";

  constructor(
    message: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(line === undefined ? message : `${line}:${column ?? 1}: ${message}`);
  }
}

export class Passlens {
  /**
   * Without this, `check` in a browser only tests. Node needs no such call. `wasm` is where the
   * prover is, if that is not beside this module.
   */
  loadProver(wasm?: Wasm): Promise<void> {
    return proverModule.load(wasm);
  }

  /** In a browser, call this before giving MLIR, Rust MIR, GIMPLE, WebAssembly or assembly. */
  loadReaders(wasm?: Wasm): Promise<void> {
    return readersModule.load(wasm);
  }

  passes(): Pass[] {
    return withSession((session) =>
      session.catalog().passes.map(({ name, description, analysis, level, example }) => {
        return { name, description, kind: analysis ? "analysis" : "transform", level, example };
      }),
    );
  }

  /** The module after a pipeline, such as `mem2reg,simplifycfg` or `default`. */
  run(text: string, passes: string): string {
    return withSession((session) => {
      readForPasses(session, text, passes);
      return session.optimised(passes);
    });
  }

  /** What became of each function that has a body. */
  diff(text: string, options: DiffOptions): FunctionDiff[] {
    return withChange(text, options, (session) => session.report(query(options), prove).functions);
  }

  /** What became of each global, declaration and setting outside the functions. */
  declarations(text: string, change: Change): DeclarationDiff[] {
    const only = { ...query(change), function: "[module]" };
    return withChange(text, change, (session) => session.report(only, prove).module);
  }

  /** The diff of one function, as a document that stands alone. */
  render(text: string, options: RenderOptions): string {
    const { format = "svg", view = "diff", theme = "auto" } = options;
    const side = view === "diff" ? "unified" : view;
    return withChange(text, options, (session) =>
      session.render(query(options), format, side, theme),
    );
  }

  /** Every step of a pass log, with what it changed. */
  steps(log: string, options: { function?: string } = {}): LogStep[] {
    return withChange(log, { step: "all" }, (session) => session.steps(options.function));
  }
}

function withSession<T>(use: (session: Session) => T): T {
  const session = new Session();
  try {
    const result = use(session);
    refuseMiss();
    return result;
  } catch (error) {
    refuseMiss();
    const isRefusal = error instanceof Error && error.name === "Refusal";
    throw isRefusal ? new PasslensError(error.message) : error;
  } finally {
    session.free();
  }
}

/** What was made of a text without its reader is wrong, be it a result or an error. */
function refuseMiss(): void {
  if (takeMiss()) throw new PasslensError("this language needs a call of loadReaders() first");
}

/** Gives a session its versions first. */
function withChange<T>(text: string, change: Change, use: (session: Session) => T): T {
  return withSession((session) => {
    if ("compare" in change)
      refuse(session.compare(text, change.compare).find(({ invalid }) => invalid)?.invalid);
    else if ("passes" in change) record(session, text, change.passes);
    else readLog(session, text);
    return use(session);
  });
}

function record(session: Session, text: string, passes: string): void {
  readForPasses(session, text, passes);
  session.start(passes, { skip: [], functions: [], verifyEach: false, honourOptnone: false });
  const problem = session.advance(Infinity).outcome?.problem;
  if (problem) throw new PasslensError(problem);
}

function readLog(session: Session, text: string): void {
  const problem = session.continueLog(text) ?? session.finishLog().problem;
  if (problem) throw new PasslensError(problem);
}

function query(options: DiffOptions) {
  const step = "step" in options && options.step !== "all" ? options.step : undefined;
  return { function: options.function, check: options.check ?? false, step };
}

function readForPasses(session: Session, text: string, passes: string): void {
  const { invalid, onlyDrawn } = session.read(text, false);
  if (onlyDrawn) throw new PasslensError(`this is ${onlyDrawn}, on which our passes do not run`);
  refuse(invalid);
  refuse(session.parsePipeline(passes).error);
}

function refuse(error: Note | undefined): void {
  if (error) throw new PasslensError(error.message, error.line, error.column);
}
