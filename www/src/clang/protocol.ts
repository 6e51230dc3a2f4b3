// The messages between the page and the worker that runs clang.

import type { ClangPlan } from "../engine/protocol";

export interface Job {
  plan: ClangPlan;
  text: string;
  /** clang itself, packed. Only the first job reads it. */
  files: Record<string, Blob>;
}

export type Result =
  /** `printed` has its messages and its log. Without `ir` it refused the text or the flags. */
  | { kind: "exited"; printed: string; ir: string | undefined }
  /** It did not come to an end, for this reason. */
  | { kind: "stopped"; reason: string }
  /** Its files are damaged. */
  | { kind: "unusable"; reason: string };
