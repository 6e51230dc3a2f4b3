// LLVM's pipeline, as it ran on the function on screen.

import { clangLanguage, compilation, pipelineNames } from "../model/compilation";
import { awaitsClang, chosenRange, clang, logRows, secondShownLog } from "../model/controller";
import { toggleLlvmPass } from "../model/llvm";
import { LogSteps } from "./log-steps";
import { UndoButton } from "./undo";

export function LlvmPane({ height }: { height: string | undefined }) {
  const rows = logRows.value;
  // A pass that is off must stay within reach, also where its absence made the compile fail.
  const listed = new Set(rows?.map(({ pass }) => pipelineNames.value.get(pass)));
  const unlisted = clang.value.disabled.filter((name) => !listed.has(name));
  const target = compilation.value?.plan?.foreignTarget;
  return (
    <section
      class="pane log-pane llvm-pane"
      aria-label="LLVM’s pipeline"
      style={{ "--height": height }}
    >
      {rows && <LogSteps rows={rows} head={<Worth />} />}
      {unlisted.map((name) => (
        <label class="switch log-note">
          <input type="checkbox" checked={false} onChange={() => toggleLlvmPass(name)} />
          <code>{name}</code>
        </label>
      ))}
      <footer>
        <p class="quiet">
          {!clangLanguage.value || !target ? (
            "LLVM 22’s own passes, for wasm32 with SIMD."
          ) : (
            <>
              LLVM 22’s own passes, with no cost model for <code>{target}</code>. Those that weigh
              costs will decide otherwise than on your machine.
            </>
          )}
        </p>
        <UndoButton />
      </footer>
    </section>
  );
}

/** Compares the end of this run with the end of the run before the last toggle. */
function Worth() {
  const { disabled, disabledBefore } = clang.value;
  if (!disabledBefore || !secondShownLog.value || awaitsClang.value) return null;
  const dropped = disabled.find((name) => !disabledBefore.includes(name));
  const name = dropped ?? disabledBefore.find((each) => !disabled.includes(each));
  const isChosen = !chosenRange.value;
  return (
    <li class="pass" data-chosen={isChosen}>
      <button
        class="pass-name"
        aria-pressed={isChosen}
        onClick={() => (chosenRange.value = undefined)}
      >
        <b>
          {dropped ? "Without" : "With"} <code>{name}</code>
        </b>
        <span class="counts quiet">against the run before</span>
      </button>
    </li>
  );
}
