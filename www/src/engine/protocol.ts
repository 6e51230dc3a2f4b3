// The messages between the page and the worker. Their contents are typed by the Rust side.

import type { Session } from "../../../web/pkg/passlens_web";

export type * from "../../../web/pkg/passlens_web";

export type Method = Exclude<keyof Session, "free" | symbol>;
export type Arguments<M extends Method> = WithHandles<Parameters<Session[M]>>;
export type Result<M extends Method> = ReturnType<Session[M]>;

/** Stands for another session of the same worker, as an argument. */
export interface Handle {
  session: number;
}

type WithHandles<T> = { [Index in keyof T]: T[Index] extends Session ? Handle : T[Index] };

export interface Request {
  /** A session starts with the first request that names it, and ends with "free". */
  session: number;
  method: Method | "free";
  args: unknown[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "result"; value: unknown }
  /** The question has no answer, and this says why. */
  | { kind: "refusal"; message: string }
  /** The engine's memory can no longer be trusted, so the worker must be replaced. */
  | { kind: "trap"; message: string };
