// The messages between the page and the worker that runs clang.

import type { ClangPlan } from "../engine/protocol";

export interface Job {
  plan: ClangPlan;
  text: string;
  /** The address of clang's script, and its packed files. Only the first job reads them. */
  script: string;
  files: Record<string, Blob>;
}

export type Result =
  /** `printed` has its messages and its log. Without `ir` it refused the text or the flags. */
  | { kind: "exited"; printed: string; ir: string | undefined }
  /** It did not come to an end, for this reason. */
  | { kind: "stopped"; reason: string }
  /** Its files are damaged, or could not be set up. */
  | { kind: "unusable"; reason: string };
