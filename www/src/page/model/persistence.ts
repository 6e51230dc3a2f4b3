// Between the page and its drafts.

import { computed, signal, untracked } from "@preact/signals";
import { Keeper } from "../../drafts/keeper";
import type { Status } from "../../drafts/keeper";
import { firstExample } from "../../examples";
import { completeState } from "../../sharing/state";
import type { State } from "../../sharing/state";
import type { Work } from "../../sharing/work";
import { editCount, editor, refusal, resetEditor } from "./actions";
import { editors, resetSides } from "./compare";
import { currentChoices, logSource, secondLogSource, showWork } from "./controller";
import { withdrawOffer } from "./log";
import { undo } from "./undo";

export const draftStatus = signal<Status>({ drafts: [], endangered: [], evicted: [] });

export const keeper = new Keeper(
  { read: () => untracked(editedWork), show, report: (status) => (draftStatus.value = status) },
  {
    state: completeState({ ...firstExample, passes: firstExample.pipeline }),
    log: undefined,
  },
);

/** Opens what the address holds, or else a draft, or else an example; and keeps drafts from then on. */
export function resume(): Promise<void> {
  const started = keeper.start();
  // The texts are not read here, since joining their lines at every key would take too long.
  const all = computed(() => [
    currentChoices(),
    editCount.value,
    logSource.value,
    secondLogSource.value,
  ]);
  all.subscribe(() => keeper.changed());
  return started;
}

/** With the texts of the editors, which the controller gets only after a pause in the typing. */
export function editedWork(): Work {
  const logs = { log: logSource.value, secondLog: secondLogSource.value };
  return { state: { ...currentChoices(), ...editedTexts() }, ...logs };
}

function editedTexts(): Pick<State, "text" | "compared"> {
  return { text: editor.text(), compared: [editors[0].text(), editors[1].text()] };
}

function show({ state, ...logs }: Work): void {
  for (const { steps } of Object.values(undo)) steps.clear();
  refusal.value = undefined;
  resetEditor(state.text);
  resetSides(state.compared);
  withdrawOffer();
  // An editor changes line ends, and the engine's offsets must be the editor's.
  showWork({ state: { ...state, ...editedTexts() }, ...logs });
}
