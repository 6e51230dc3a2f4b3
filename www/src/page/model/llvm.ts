// What the user can ask of LLVM's passes. Each change can be undone.

import { batch } from "@preact/signals";
import type { Mode } from "../../controller/choices";
import { swapper } from "../../editor/undo";
import type { State } from "../../sharing/state";
import { chooseFunction, chooseMode, clang, functionName, mode } from "./controller";
import { undo } from "./undo";

let lastChosen: Mode = "passes";
mode.subscribe((next) => {
  if (next === "passes" || next === "llvm") lastChosen = next;
});

/** Goes back to the editor, with the passes that ran there last. */
export function returnToEditor(): void {
  chooseMode(lastChosen);
}

export function chooseWhosePasses(whose: "passes" | "llvm"): void {
  const name = functionName.value;
  batch(() => {
    chooseMode(whose);
    chooseFunction(name);
  });
}

export function toggleLlvmPass(name: string): void {
  const { disabled } = clang.value;
  const isOff = disabled.includes(name);
  changeClang(`${isOff ? "ticking" : "unticking"} ${name}`, {
    disabled: isOff ? disabled.filter((other) => other !== name) : [...disabled, name],
    disabledBefore: disabled,
  });
}

/** Only a toggle has a run before it, since after any other change more would differ than a pass. */
export function changeClang(label: string, changes: Partial<State["clang"]>): void {
  const swap = swapper(
    () => clang.value,
    (settings) => (clang.value = settings),
  );
  undo.llvm.steps.add({ label, swap });
  clang.value = { ...clang.value, disabledBefore: undefined, ...changes };
}

export function forgetRunBefore(): void {
  if (clang.value.disabledBefore) clang.value = { ...clang.value, disabledBefore: undefined };
}

/** It goes with the text, so it is undone with that. */
export function chooseLanguage(language: State["clang"]["language"]): void {
  if (clang.value.language !== language) clang.value = { ...clang.value, language };
}
