// The engine as plain functions. Each call works on the calling thread, and keeps nothing.

import { Session } from "../../web/pkg/passlens_web.js";
import type { FunctionEntry, Note, Range, Scene, View } from "../../web/pkg/passlens_web.js";
import type { Change, DiffOptions, FunctionDiff, Pass, RenderOptions } from "./types.js";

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
      refuse(session.read(text, false).notes);
      // A recorded run is slower, but it knows what went wrong.
      return (
        session.optimised(passes) ?? session.print(undefined, record(session, passes).to) ?? ""
      );
    });
  }

  /** What became of each function that has a body. */
  diff(text: string, options: DiffOptions): FunctionDiff[] {
    return withSession((session) => {
      const range = prepare(session, text, options);
      return chosen(session.functions(range), options.function).flatMap(({ name, status }) => {
        const scene = draw(session, name, range, "unified");
        if (!scene) return [];
        const blocks = scene.blocks.map(({ label, status, mergedInto }) => ({
          label,
          status,
          mergedInto,
        }));
        const edges = scene.edges.map(({ from, to, status }) => ({ from, to, status }));
        const net = differs(scene) ? status : "same";
        return [{ name, status: net, blocks, edges, instructions: scene.tally }];
      });
    });
  }

  /** The diff of one function, as a document that stands alone. */
  render(text: string, options: RenderOptions): string {
    const { format = "svg", view = "diff", theme = "auto" } = options;
    return withSession((session) => {
      const range = prepare(session, text, options);
      const functions = chosen(session.functions(range), options.function);
      const side = view === "diff" ? "unified" : view;
      const isChanged = ({ name, status }: FunctionEntry) =>
        status !== "same" && differs(draw(session, name, range, side));
      const name = (functions.find(isChanged) ?? functions[0])?.name;
      const scene = name === undefined ? undefined : draw(session, name, range, side);
      if (!scene) throw new PasslensError("the IR defines no function");
      return session.document(scene.id, format, side, theme) ?? "";
    });
  }
}

function withSession<T>(use: (session: Session) => T): T {
  const session = new Session();
  try {
    return use(session);
  } finally {
    session.free();
  }
}

/** Gives the session both versions, and tells where they are. */
function prepare(session: Session, text: string, change: Change): Range {
  if ("compare" in change) {
    refuse(session.compare(text, change.compare).flatMap(({ notes }) => notes));
    return { from: 0, to: 1 };
  }
  refuse(session.read(text, false).notes);
  return record(session, change.passes);
}

function record(session: Session, passes: string): Range {
  const { rows, error } = session.parsePipeline(passes);
  refuse(error ? [error] : []);
  session.start(passes, {
    skip: [],
    functions: [],
    verifyEach: false,
    honourOptnone: false,
  });
  const problem = session.advance(Infinity).outcome?.problem;
  if (problem) throw new PasslensError(problem);
  return { from: 0, to: rows.length };
}

function draw(session: Session, name: string, range: Range, view: View) {
  const scene = session.draw(name, range, view);
  const limit = scene ? undefined : session.whyNotDrawn(name, range);
  if (limit) throw new PasslensError(`@${name}: ${limit}`);
  return scene;
}

/** A function that passes touched may be as it was, if one undid the work of another. */
function differs(scene: Scene | undefined): boolean {
  const parts = scene ? [...scene.signature, ...scene.blocks, ...scene.edges] : [];
  return parts.some(({ status }) => status !== "same");
}

function refuse(notes: Note[]): void {
  const error = notes.find(({ severity }) => severity === "error");
  if (error) throw new PasslensError(error.message, error.line, error.column);
}

function chosen(all: FunctionEntry[], name: string | undefined): FunctionEntry[] {
  if (name === undefined) return all;
  const found = all.find((entry) => entry.name === name);
  if (!found) throw new PasslensError(`the IR defines no function @${name}`);
  return [found];
}
