// What an empty view says: the commands that make its input.

import exampleAfter from "../../examples/compare-after.ll?raw";
import exampleBefore from "../../examples/compare-before.ll?raw";
import { compareExample } from "../model/compare";
import { mode } from "../model/controller";
import { openLog } from "../model/log";
import { keeper } from "../model/persistence";

export function Welcome() {
  if (mode.value === "compare") return <ForTexts />;
  if (mode.value === "log") return <ForLog />;
  if (mode.value === "llvm") {
    return (
      <div class="empty prose">
        <h3>There is no function to draw yet</h3>
        <p>LLVM’s passes run on C, C++ and LLVM IR. Paste one of them into the editor.</p>
      </div>
    );
  }
  return (
    <div class="empty prose">
      <h3>There is no function to draw yet</h3>
      <p>
        Paste LLVM IR, SPIR-V, C or C++ into the editor, or drop a file anywhere. These commands
        write IR:
      </p>
      <Commands
        groups={{
          LLVM: ["clang -S -emit-llvm -fno-discard-value-names a.c", "rustc --emit=llvm-ir a.rs"],
          "SPIR-V": ["glslang -V a.comp -o a.spv"],
        }}
      />
      <p class="quiet">MLIR, Rust MIR, GIMPLE, WebAssembly and assembly are drawn too.</p>
    </div>
  );
}

function ForTexts() {
  return (
    <div class="empty prose">
      <h3>See what your own pass did</h3>
      <p>Paste the IR before and after it, or drop both files at once. Names are not needed.</p>
      <Commands
        groups={{
          LLVM: [
            "clang -S -emit-llvm -Xclang -disable-O0-optnone a.c -o before.ll",
            "opt -S -load-pass-plugin=./Mine.so -passes=mine before.ll -o after.ll",
          ],
          "SPIR-V": ["glslang -V a.comp -o before.spv", "spirv-opt -O before.spv -o after.spv"],
          llc: [
            "llc -stop-before=machine-sink a.ll -o before.mir",
            "llc -stop-after=machine-sink a.ll -o after.mir",
          ],
        }}
      />
      <button
        class="button outlined"
        onClick={() => keeper.setAside(() => compareExample(exampleBefore, exampleAfter))}
      >
        Try a faulty pass
      </button>
    </div>
  );
}

function ForLog() {
  const openExample = async () => {
    const { default: text } = await import("../../examples/clang.log?raw");
    openLog({ name: "Example: clang -O2", blob: new Blob([text]) });
  };
  return (
    <div class="empty prose">
      <h3>Step through a compiler’s own passes</h3>
      <p>Drop a pass log anywhere, or paste it. These commands write one:</p>
      <Commands
        groups={{
          clang: ["clang -O2 -c a.c -fno-discard-value-names -mllvm -print-changed 2> a.log"],
          opt: ["opt -O2 -print-after-all -disable-output a.ll 2> a.log"],
          llc: ["llc -O2 -print-after-all a.ll 2> a.log"],
          rustc: ["rustc -O a.rs -C codegen-units=1 -C llvm-args=-print-changed 2> a.log"],
          "SPIR-V": ["spirv-opt -O --print-all a.spv -o b.spv 2> a.log"],
          MLIR: ["mlir-opt a.mlir --canonicalize --cse --mlir-print-ir-after-all 2> a.log"],
        }}
      />
      <p>
        <code>passlens record -o a.log -- clang -O2 -c a.c</code> also keeps the remarks and the
        source, and takes <a href="manual/languages.html">gcc and wasm-opt</a> too. Drop two logs to
        see where they part.
      </p>
      <p class="quiet">
        <code>-filter-print-funcs=NAME</code> keeps a log small, and{" "}
        <code>-print-module-scope</code> makes loop passes print whole functions.
      </p>
      <button class="button outlined" onClick={() => void openExample()}>
        Try an example
      </button>
    </div>
  );
}

function Commands({ groups }: { groups: Record<string, string[]> }) {
  return (
    <dl class="commands">
      {Object.entries(groups).map(([tool, lines]) => (
        <>
          <dt>{tool}</dt>
          <dd>
            <pre>{lines.join("\n")}</pre>
          </dd>
        </>
      ))}
    </dl>
  );
}
