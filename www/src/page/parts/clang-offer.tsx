// What stands in place of the picture until the page has clang.

import { Download } from "lucide-preact";
import { clangMegabytes } from "../../clang/release";
import { availability, cancelDownload, startDownload } from "../model/clang";
import { mode } from "../model/controller";

export function ClangOffer() {
  const state = availability.value;
  if (state.kind === "unknown" || state.kind === "ready") return null;
  return (
    <div class="empty prose clang-offer">
      <h3>{mode.value === "llvm" ? "LLVM’s own passes need clang" : "C and C++ need clang"}</h3>
      <p>
        clang 22 runs in this page, as WebAssembly. It is fetched once from this site and kept for
        use offline. Your code still does not leave your browser.
      </p>
      {state.kind === "failed" && <p role="alert">{state.reason}</p>}
      {state.kind === "missing" && (
        <p role="alert">
          This site was built without it. To <a href="manual/llvm.html#hosting">add it</a>, run{" "}
          <code>npm run clang</code> after the build.
        </p>
      )}
      {state.kind === "downloading" ? (
        <div class="cluster">
          <progress aria-label="Downloading clang" value={state.done} />
          <button class="button outlined" onClick={cancelDownload}>
            Cancel
          </button>
        </div>
      ) : (
        <button class="button outlined" onClick={() => void startDownload()}>
          <Download />
          Download clang ({clangMegabytes} MB)
        </button>
      )}
    </div>
  );
}
