// Between the user's choices and the state that links and drafts hold.

import { batch, computed, signal, untracked } from "@preact/signals";
import { mostLogBytes } from "../../drafts/draft";
import type { Work } from "../../drafts/draft";
import { Keeper } from "../../drafts/keeper";
import type { Status } from "../../drafts/keeper";
import { firstExample } from "../../examples";
import { LinkError, toFragment } from "../../sharing/link";
import { readText } from "../../sharing/source";
import { completeState } from "../../sharing/state";
import type { State } from "../../sharing/state";
import { editor, refusal, resetText, title } from "./actions";
import { editors, resetSides } from "./compare";
import { chooseFunction, chosenCall, chosenFunction, editCount, foldChoice } from "./input";
import { logSource, mode, noOptions, options, overlayKind, running, tab } from "./input";
import { resetLog } from "./log";
import { currentPipeline, setPipeline } from "./pipeline";
import { functionName } from "./results";
import { undo } from "./undo";

export const draftStatus = signal<Status>({ drafts: [], endangered: [], evicted: [] });

export const keeper = new Keeper(
  { read: () => untracked(currentWork), show, report: (status) => (draftStatus.value = status) },
  {
    state: completeState({ ...firstExample, passes: firstExample.pipeline }),
    log: undefined,
  },
);

/** Opens what the address holds, or else a draft, or else an example; and keeps drafts from then on. */
export function resume(): void {
  keeper.start();
  // The texts are not read here, since joining their lines at every key would take too long.
  const all = computed(() => [currentChoices(), editCount.value, logSource.value]);
  all.subscribe(() => keeper.changed());
}

/** A link holds only the input of the mode on screen, so that it gives nothing else away. */
export async function currentLink(): Promise<string> {
  const { state, log } = currentWork();
  const { text, compared, title, ...choices } = { ...state, function: functionName.value };
  if (choices.mode === "passes") return toFragment({ ...choices, text, title });
  if (choices.mode === "compare") return toFragment({ ...choices, compared });
  if (!log) return toFragment(choices);
  if (log.blob.size > mostLogBytes)
    throw new LinkError("This log is too much for a link. Send the file.");
  const content = await readText(log.blob).catch(() => {
    throw new LinkError("The log could not be read again.");
  });
  return toFragment({ ...choices, title: log.name, log: content });
}

function currentWork(): Work {
  const compared: State["compared"] = [editors[0].text(), editors[1].text()];
  return { state: { ...currentChoices(), text: editor.text(), compared }, log: logSource.value };
}

function currentChoices(): Omit<State, "text" | "compared"> {
  return {
    mode: mode.value,
    running: running.value,
    call: chosenCall.value,
    title: title.value,
    ...currentPipeline(),
    options: options.value,
    function: chosenFunction.value,
    view: tab.value,
    overlay: overlayKind.value,
    fold: foldChoice.value,
  };
}

function show({ state, log }: Work): void {
  batch(() => {
    for (const { steps } of Object.values(undo)) steps.clear();
    refusal.value = undefined;
    mode.value = state.mode;
    resetText(state.title, state.text);
    resetSides(state.compared);
    resetLog(log);
    running.value = state.running;
    chosenCall.value = state.call && { arguments: undefined, ...state.call };
    options.value = { ...noOptions, ...state.options };
    chooseFunction(state.function);
    tab.value = state.view;
    overlayKind.value = state.overlay;
    foldChoice.value = state.fold;
  });
  // After the text has gone to the engine, since a preset depends on its dialect.
  setPipeline(state);
}
