// All that the user has chosen, as drafts, links and frames hold it.
//
// Links live for ever. A new field must be optional; any other change needs a new version, and a
// migration from this one.

import * as v from "valibot";

export const formatVersion = 1;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const views = ["diff", "split", "before", "after", "text", "ir", "calls", "trace"] as const;
const overlays = ["dominators", "postDominators", "frontier", "loops", "liveness"] as const;

const noises = ["attributes", "alignment", "metadata"] as const;
const modes = ["passes", "llvm", "compare", "log"] as const;
export const levels = ["O0", "O1", "O2", "O3", "Os", "Oz"] as const;

const bookmark = v.object({
  function: v.optional(v.string()),
  range: v.optional(v.object({ from: count, to: count })),
  /** The function that it is compared with, in place of its own next version. */
  against: v.optional(v.string()),
  /** Of two runs, the position in either. */
  positions: v.optional(v.tuple([count, count])),
  /** Whether the function is run, and on what. */
  running: v.optional(v.boolean(), false),
  call: v.optional(
    v.object({
      function: v.string(),
      arguments: v.optional(v.array(v.string())),
      givens: v.optional(v.array(v.string())),
      seed: count,
    }),
  ),
});

const schema = v.object({
  mode: v.optional(v.picklist(modes), "passes"),
  /** The input of each mode: the text that passes run on, the texts before and after, and a log. */
  text: v.optional(v.string(), ""),
  compared: v.optional(v.tuple([v.string(), v.string()]), ["", ""]),
  log: v.optional(v.string()),
  title: v.optional(v.string(), ""),
  /** The second run: the name and the text of a log, or a pipeline. */
  secondLog: v.optional(v.tuple([v.string(), v.string()])),
  secondPasses: v.optional(v.string()),
  /** Passes run on a text that holds @src and @tgt, whose two functions are otherwise compared. */
  runsOnPair: v.optional(v.boolean()),
  /** With the unticked passes. */
  passes: v.optional(v.string(), ""),
  /** Indices among the passes. */
  unticked: v.optional(v.array(count), []),
  options: v.optional(
    v.object({
      skipFrom: v.optional(v.string()),
      skipAfter: v.optional(v.string()),
      stopAfter: v.optional(count),
      functions: v.optional(v.array(v.string()), []),
      verifyEach: v.optional(v.boolean(), false),
      honourOptnone: v.optional(v.boolean(), false),
    }),
    {},
  ),
  /** What the page's clang is asked. In the mode "llvm" it runs its passes on `text`. */
  clang: v.optional(
    v.object({
      level: v.optional(v.picklist(levels), "O2"),
      /** Passes by their names in a pipeline: those of this run, and of the run before a toggle. */
      disabled: v.optional(v.array(v.string()), []),
      disabledBefore: v.optional(v.array(v.string())),
      flags: v.optional(v.string(), ""),
      /** Without a choice, it is told from the text. */
      language: v.optional(v.picklist(["C", "C++"])),
    }),
    {},
  ),
  view: v.optional(v.picklist(views), "diff"),
  overlay: v.optional(v.picklist(overlays)),
  fold: v.optional(v.boolean()),
  map: v.optional(v.boolean()),
  dataflow: v.optional(v.boolean()),
  noise: v.optional(
    v.object({
      shown: v.optional(v.boolean(), false),
      ignored: v.optional(v.array(v.picklist(noises)), []),
    }),
    {},
  ),
  /** Whether the source code is shown, and the name and text of each file of it that the user gave. */
  source: v.optional(v.boolean()),
  sourceFiles: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
  /** Where the user is in the mode on screen, and was in the others. */
  ...bookmark.entries,
  bookmarks: v.optional(v.record(v.picklist(modes), v.optional(bookmark)), {}),
});

export type State = v.InferOutput<typeof schema>;
export type Bookmark = v.InferOutput<typeof bookmark>;
export type PartialState = v.InferInput<typeof schema>;

/** Fills in what is left out. It throws if `data` is no state. */
export function completeState(data: unknown): State {
  return v.parse(schema, data);
}
