// Between the user's choices and the state that links and drafts hold.

import { batch, effect, signal } from "@preact/signals";
import { firstExample } from "../../examples";
import { loadDraft, loadLog, mostLogBytes, saveDraft, saveLog } from "../../sharing/draft";
import type { Log } from "../../sharing/draft";
import { fromFragment, isLink, LinkError, toFragment } from "../../sharing/link";
import { completeState } from "../../sharing/state";
import type { State } from "../../sharing/state";
import { editor, refusal, replaceText, title, typePipeline } from "./actions";
import { editors, replaceSide } from "./compare";
import { chooseFunction, chosenFunction, chosenRange, noOptions, options } from "./input";
import {
  chosenCall,
  compared,
  foldChoice,
  logSource,
  mode,
  overlayKind,
  rows,
  running,
  source,
  tab,
} from "./input";
import { crash, functionName } from "./results";
import { printRows } from "./rows";

/** The fragment that the work on screen began with. */
export const openedLink = signal<string>();
/** Why the address could not be opened. */
export const linkProblem = signal<string>();

/** The state whose pipeline the engine has yet to read. */
const arriving = signal<State>();
const hasStarted = signal(false);

/** A link holds only the input of the mode on screen, so that it gives nothing else away. */
export async function currentLink(): Promise<string> {
  const { text, compared, title, ...choices } = { ...currentState(), function: functionName.value };
  if (choices.mode === "passes") return toFragment({ ...choices, text, title });
  if (choices.mode === "compare") return toFragment({ ...choices, compared });
  const log = logSource.value;
  if (log && log.blob.size > mostLogBytes)
    throw new LinkError("This log is too much for a link. Send the file.");
  return toFragment({ ...choices, title: log?.name, log: log && (await textOf(log.blob)) });
}

function textOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new LinkError("The log could not be read again."));
    reader.readAsText(blob);
  });
}

function currentState(): State {
  const all = rows.value ?? [];
  const unticked = all.flatMap((row, index) => (row.ticked ? [] : [index]));
  const pipeline = arriving.value ?? { passes: printRows(all), unticked, range: chosenRange.value };
  return {
    mode: mode.value,
    text: editor.text(),
    compared: [editors[0].text(), editors[1].text()],
    running: running.value,
    call: chosenCall.value,
    title: title.value,
    passes: pipeline.passes,
    unticked: pipeline.unticked,
    range: pipeline.range,
    options: options.value,
    function: chosenFunction.value,
    view: tab.value,
    overlay: overlayKind.value,
    fold: foldChoice.value,
  };
}

/** Opens what the address holds, or else the draft, or else an example; and keeps the draft from then on. */
export function resume(): void {
  const open = () => void openAddress();
  addEventListener("hashchange", open);
  open();
  rows.subscribe((known) => known && (arriving.value = undefined));
  // If the worker failed to load, the pipeline was lost with it.
  crash.subscribe((reason) => {
    if (reason === undefined && arriving.value) restorePipeline(arriving.value);
  });
  effect(() => {
    if (hasStarted.value) void saveLog(openedLink.value, logSource.value);
  });
  effect(() => {
    const texts = [source.value?.text ?? "", ...compared.value];
    if (!hasStarted.value) return;
    const [link, state] = [openedLink.peek(), currentState()];
    const save = async () => {
      if (!(await saveDraft(link, state))) refusal.value ??= unsaved();
    };
    // Storing a long text takes a while, so it waits for a pause.
    const timer = setTimeout(
      () => void save(),
      texts.reduce((sum, text) => sum + text.length, 0) / 10_000,
    );
    return () => clearTimeout(timer);
  });
}

export function leaveLink(): void {
  history.pushState(null, "", location.pathname + location.search);
  void openAddress();
}

let hasWarned = false;

function unsaved(): string | undefined {
  if (hasWarned) return undefined;
  hasWarned = true;
  return "This browser does not let the page keep a draft, so a reload will lose your text.";
}

async function openAddress(): Promise<void> {
  const fragment = location.hash;
  let [link, problem] = [isLink(fragment) ? fragment : undefined, undefined as string | undefined];
  let state = await loadDraft(link);
  try {
    state ??= link === undefined ? undefined : await fromFragment(link);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    [link, problem, state] = [undefined, error.message, await loadDraft(undefined)];
  }
  const log =
    state?.log === undefined
      ? await loadLog(link)
      : { name: state.title, blob: new Blob([state.log]) };
  if (fragment !== location.hash) return;
  const { text, title, pipeline: passes } = firstExample;
  batch(() => {
    openedLink.value = link;
    linkProblem.value = problem;
    restore(state ?? completeState({ text, title, passes }), log);
    hasStarted.value = true;
  });
}

function restore(state: State, log: Log | undefined): void {
  arriving.value = state;
  mode.value = state.mode;
  replaceSide(0, "", state.compared[0]);
  replaceSide(1, "", state.compared[1]);
  logSource.value = log;
  running.value = state.running;
  chosenCall.value = state.call && { arguments: undefined, ...state.call };
  replaceText(state.title, state.text);
  options.value = { ...noOptions, ...state.options };
  chooseFunction(state.function);
  tab.value = state.view;
  overlayKind.value = state.overlay;
  foldChoice.value = state.fold;
  restorePipeline(state);
}

function restorePipeline({ passes, unticked, range }: State): void {
  typePipeline(passes, () => {
    rows.value =
      rows.value?.map((row, index) => ({ ...row, ticked: !unticked.includes(index) })) ?? [];
    chosenRange.value = range;
  });
}
