// Everything between a state and its picture. The page and the embed show it, and send it actions.

import { batch, computed } from "@preact/signals-core";
import type { Connection } from "../engine/connection";
import type { State } from "../sharing/state";
import type { Work } from "../sharing/work";
import { createChoices, noOptions } from "./choices";
import { placeOf } from "./log-place";
import type { LogPlace } from "./log-place";
import { createPicture } from "./picture";
import type { Surroundings } from "./picture";
import { createPipeline } from "./pipeline";
import { createRuns } from "./runs";
import { followSelection } from "./selection";
import { createSessions } from "./sessions";
import { createSteps } from "./steps";
import { createSubject } from "./subject";
import { createTimelines } from "./timelines";
import { createTrial } from "./trial";
import { createVerdict } from "./verdict";

export type Controller = ReturnType<typeof createController>;

export function createController(connection: Connection, surroundings: Surroundings = {}) {
  const choices = createChoices();
  const sessions = createSessions(choices, connection);
  const pipeline = createPipeline(choices, sessions);
  const timelines = createTimelines(choices, sessions);
  const runs = createRuns(choices, sessions, timelines);
  const subject = createSubject(choices, sessions, timelines, runs);
  const steps = createSteps(choices, sessions, timelines, runs, subject);
  const following = followSelection(choices, sessions, timelines, subject);
  // The page has a verdict beside each pass instead.
  const judgesPasses = surroundings.embedded ?? false;
  const judgement = createVerdict(choices, sessions, timelines, runs, subject, steps, judgesPasses);
  const trial = createTrial(choices, sessions, timelines, subject, judgement);
  const picture = createPicture(choices, sessions, subject, following, trial, surroundings);

  /** Until it is done, the engine has an earlier result, or only that of one function. */
  const isWorking = computed(
    () =>
      subject.activity.value !== undefined ||
      pipeline.rowsOutdated.value ||
      (choices.showsLog.value && timelines.isLoadingLog.value) ||
      picture.mounted.pending.value,
  );

  /** The state without its texts. */
  function currentChoices(): Omit<State, "text" | "compared"> {
    return {
      mode: choices.mode.value,
      title: choices.title.value,
      ...pipeline.currentPipeline(),
      secondPasses: choices.secondPasses.value,
      runsOnPair: choices.runsOnPair.value || undefined,
      options: choices.options.value,
      clang: choices.clang.value,
      ...choices.currentBookmark(),
      bookmarks: choices.bookmarks.value,
      view: choices.tab.value,
      overlay: choices.overlayKind.value,
      fold: choices.foldChoice.value,
      map: choices.mapChoice.value || undefined,
      dataflow: choices.dataflow.value || undefined,
      noise: choices.noise.value,
      source: choices.sourceChoice.value,
      sourceFiles: choices.sourceFiles.value,
    };
  }

  function currentWork(): Work {
    const texts = { text: choices.source.value?.text ?? "", compared: choices.compared.value };
    const logs = { log: choices.logSource.value, secondLog: choices.secondLogSource.value };
    return { state: { ...currentChoices(), ...texts }, ...logs };
  }

  function currentLogPlace(): LogPlace | undefined {
    const bookmark = { ...choices.currentBookmark(), function: subject.functionName.value };
    return choices.shownLog.value && placeOf(bookmark, steps.logRows.value ?? []);
  }

  /** Replaces all input and all choices. A faulty text is drawn, and not the picture before. */
  function showWork({ state, log, secondLog }: Work): void {
    batch(() => {
      choices.mode.value = state.mode;
      subject.forgetShown();
      choices.visitedModes.value = [state.mode];
      choices.source.value = { text: state.text, acceptErrors: true };
      choices.title.value = state.title;
      choices.compared.value = state.compared;
      choices.logSource.value = log;
      choices.secondLogSource.value = secondLog;
      choices.secondPasses.value = state.secondPasses;
      choices.runsOnPair.value = state.runsOnPair ?? false;
      choices.options.value = { ...noOptions, ...state.options };
      choices.clang.value = state.clang;
      choices.compiled.value = {};
      choices.bookmarks.value = state.bookmarks;
      choices.goTo(state.mode, state);
      choices.tab.value = state.view;
      choices.overlayKind.value = state.overlay;
      choices.foldChoice.value = state.fold;
      choices.mapChoice.value = state.map ?? false;
      choices.dataflow.value = state.dataflow ?? false;
      choices.noise.value = state.noise;
      choices.sourceChoice.value = state.source;
      choices.sourceFiles.value = state.sourceFiles;
    });
    pipeline.setPipeline(state);
  }

  return {
    ...choices,
    ...sessions,
    ...pipeline,
    ...timelines,
    ...runs,
    ...subject,
    ...steps,
    ...following,
    ...judgement,
    ...trial,
    ...picture,
    isWorking,
    currentChoices,
    currentWork,
    currentLogPlace,
    showWork,
  };
}
