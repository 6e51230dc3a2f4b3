// What the user has chosen. Everything else on screen follows from these signals.

import { batch, computed, signal } from "@preact/signals-core";
import type { OverlayKind, Range, RunOptions } from "../engine/protocol";
import { completeState } from "../sharing/state";
import type { Bookmark, State } from "../sharing/state";
import type { Log } from "../sharing/work";
import type { Row } from "./rows";

export type Tab = State["view"];
/** Where the versions come from: our passes, LLVM's in the page, two texts, or another compiler's log. */
export type Mode = State["mode"];
export type Options = Omit<RunOptions, "skip">;

export interface Selection {
  /** As the picture in which it was made calls it. */
  anchor: string;
  /** The other side scrolls to it, and the side that was clicked stays put. */
  origin: "picture" | "editor" | "list" | "history";
}

export const noOptions: Options = {
  skipFrom: undefined,
  skipAfter: undefined,
  stopAfter: undefined,
  functions: [],
  verifyEach: false,
  honourOptnone: false,
};

/** What the page's clang has made of the text. */
export interface Compiled {
  /** For our passes. */
  ir?: string | undefined;
  /** Of LLVM's passes: this run, and the one before a toggle. */
  logs?: [Log, Log | undefined] | undefined;
  /** The name and the text of the source code. */
  file?: [string, string] | undefined;
}

export type Choices = ReturnType<typeof createChoices>;

export function createChoices() {
  const mode = signal<Mode>("passes");
  /** The modes that have been on screen. No other is worth the engine's time. */
  const visitedModes = signal<Mode[]>(["passes"]);
  /** Where the user was in the modes that are not on screen. */
  const bookmarks = signal<State["bookmarks"]>({});
  /** Whether the steps on screen are those of a log, be it opened or made in the page. */
  const showsLog = computed(() => mode.value === "log" || mode.value === "llvm");
  /** The two share a session, which keeps the log of the one that was on screen last. */
  const logMode = signal<Mode>("log");
  mode.subscribe((next) => {
    if (next === "log" || next === "llvm") logMode.value = next;
  });
  const [logSource, secondLogSource] = [signal<Log>(), signal<Log>()];
  const compiled = signal<Compiled>({});
  const logOf = (opened: typeof logSource, index: 0 | 1) =>
    computed(() => (logMode.value === "log" ? opened.value : compiled.value.logs?.[index]));
  const rows = signal<Row[]>();
  const options = signal(noOptions);
  /** None means all steps. */
  const chosenRange = signal<Range>();
  const chosenFunction = signal<string>();
  /** The function that it is compared with, in place of its own next version. */
  const chosenAgainst = signal<string>();
  /** Of two runs, the position in either. None means where they part. */
  const chosenPositions = signal<[number, number]>();
  const tab = signal<Tab>("diff");
  const selection = signal<Selection>();
  /** Whether the function on screen is shown as a map, if it has one. */
  const mapChoice = signal(false);
  /** Whether the user asked to run the function on screen. */
  const running = signal(false);
  /** The input for the function of that name. Any other gets one that the engine picks. */
  const chosenCall = signal<Bookmark["call"]>();

  /** Each mode keeps its input, its function, its step and its run. */
  function chooseMode(next: Mode): void {
    if (next === mode.value) return;
    const { [next]: bookmark, ...others } = bookmarks.value;
    batch(() => {
      bookmarks.value = { ...others, [mode.value]: currentBookmark() };
      visitedModes.value = [...new Set([...visitedModes.value, next])];
      mode.value = next;
      goTo(next, bookmark);
    });
  }

  function currentBookmark(): Bookmark {
    return {
      function: chosenFunction.value,
      range: chosenRange.value,
      against: chosenAgainst.value,
      positions: chosenPositions.value,
      running: running.value,
      call: chosenCall.value,
    };
  }

  /** For a mode that is not on screen, it takes effect when that mode is chosen. */
  function goTo(within: Mode, bookmark: Bookmark | undefined): void {
    if (within !== mode.value) {
      bookmarks.value = { ...bookmarks.value, [within]: bookmark };
      return;
    }
    batch(() => {
      chooseFunction(bookmark?.function);
      chosenRange.value = bookmark?.range;
      chosenAgainst.value = bookmark?.against;
      chosenPositions.value = bookmark?.positions;
      running.value = bookmark?.running ?? false;
      chosenCall.value = bookmark?.call;
    });
  }

  function chooseFunction(name: string | undefined): void {
    batch(() => {
      chosenFunction.value = name;
      chosenAgainst.value = chosenPositions.value = selection.value = undefined;
      mapChoice.value = false;
    });
  }

  /** Leaves the call graph or the trace for the function's diff. */
  function openFunction(name: string | undefined): void {
    batch(() => {
      chooseFunction(name);
      tab.value = "diff";
    });
  }

  function chooseRow(index: number): void {
    chosenRange.value = { from: index, to: index + 1 };
  }

  function setOptions(changes: Partial<Options>): void {
    options.value = { ...options.value, ...changes };
  }

  return {
    mode,
    visitedModes,
    bookmarks,
    /** The text that passes run on, and the name of the file or example that it came from. */
    source: signal<{ text: string; acceptErrors: boolean }>(),
    title: signal(""),
    /** Passes run on a text that holds @src and @tgt, whose two functions are otherwise compared. */
    runsOnPair: signal(false),
    /** The texts before and after. */
    compared: signal<[string, string]>(["", ""]),
    logSource,
    /** The second run of either mode that has one. */
    secondLogSource,
    showsLog,
    /** What the sessions for logs hold. */
    shownLog: logOf(logSource, 0),
    secondShownLog: logOf(secondLogSource, 1),
    clang: signal(completeState({}).clang),
    compiled,
    isCompiling: signal(false),
    /** What is on screen, if anything, is of an earlier text or of other choices for clang. */
    awaitsClang: signal(false),
    secondPasses: signal<string>(),
    rows,
    options,
    chosenRange,
    chosenFunction,
    chosenAgainst,
    chosenPositions,
    tab,
    overlayKind: signal<OverlayKind>(),
    /** Whether what did not change is folded. Without a choice, it is in large functions. */
    foldChoice: signal<boolean>(),
    mapChoice,
    /** A function that can be is drawn as dataflow. */
    dataflow: signal(false),
    noise: signal<State["noise"]>({ shown: false, ignored: [] }),
    /** Whether the source code is shown. Without a choice, it is if its text is known. */
    sourceChoice: signal<boolean>(),
    sourceFiles: signal<State["sourceFiles"]>([]),
    selection,
    running,
    chosenCall,
    chooseMode,
    currentBookmark,
    goTo,
    chooseFunction,
    openFunction,
    chooseRow,
    setOptions,
  };
}
