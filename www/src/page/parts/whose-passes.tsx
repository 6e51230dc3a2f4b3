// The switch between our passes and LLVM's, and what clang is asked.

import { SquareTerminal } from "lucide-preact";
import { levels } from "../../sharing/state";
import { cancelCompile, clangLanguage, compilation, hasFailed } from "../model/compilation";
import { clang, isCompiling, mode, sourceLanguage } from "../model/controller";
import { changeClang, chooseWhosePasses } from "../model/llvm";
import { CopyField } from "../widgets/copy";
import { Popover } from "../widgets/popover";

const owners = [
  ["passes", "Our passes"],
  ["llvm", "LLVM"],
] as const;

export function WhosePasses() {
  const { level, flags } = clang.value;
  const button = (
    <>
      <SquareTerminal />
      clang
      {flags.trim() && <span class="badge accent">flags</span>}
    </>
  );
  return (
    <section class="whose-passes" aria-label="Whose passes">
      <div class="tabs">
        {owners.map(([each, label]) => (
          <button aria-pressed={mode.value === each} onClick={() => chooseWhosePasses(each)}>
            {label}
          </button>
        ))}
      </div>
      {mode.value === "llvm" && (
        <select
          class="button code"
          aria-label="Level"
          value={level}
          onChange={({ currentTarget }) =>
            changeClang("changing the level", {
              level: levels[currentTarget.selectedIndex] ?? level,
            })
          }
        >
          {levels.map((each) => (
            <option value={each}>-{each}</option>
          ))}
        </select>
      )}
      <span class="gap" />
      {isCompiling.value && (
        <button
          class="button outlined late"
          aria-label="Cancel the compile"
          onClick={cancelCompile}
        >
          Cancel
        </button>
      )}
      {clangLanguage.value && mode.value === "passes" && <span class="quiet">wasm32</span>}
      {clangLanguage.value && (
        <Popover label="clang’s flags" button={button} width={460}>
          {() => <Flags />}
        </Popover>
      )}
    </section>
  );
}

function Flags() {
  const command = compilation.value?.plan?.command;
  return (
    <div class="prose">
      {(sourceLanguage.value ?? hasFailed.value) && (
        <div class="tabs" role="group" aria-label="Language">
          {(["C", "C++"] as const).map((language) => (
            <button
              aria-pressed={sourceLanguage.value === language}
              onClick={() => changeClang("changing the language", { language })}
            >
              {language}
            </button>
          ))}
        </div>
      )}
      <div class="copy-field">
        <label>
          <b>Further flags</b>
          <input
            class="code"
            placeholder="-ffast-math -DN=8"
            spellcheck={false}
            autocapitalize="off"
            defaultValue={clang.value.flags}
            onChange={({ currentTarget }) =>
              changeClang("changing the flags", { flags: currentTarget.value })
            }
          />
        </label>
      </div>
      {command && <CopyField label="The same on your machine" text={command} />}
      <small>
        The command needs clang 22 and, for the C library’s headers, a WASI sysroot.
        {mode.value === "llvm" && " Its log opens under Pass log."}
      </small>
    </div>
  );
}
