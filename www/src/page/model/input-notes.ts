// What there is to say about the text in the editor, by the engine or by clang.

import { computed } from "@preact/signals";
import type { Reading } from "../../engine/protocol";
import { clangLanguage, compilation } from "./compilation";
import { typedReading, sourceLanguage } from "./controller";

export const inputNotes = computed(
  (): Pick<Reading, "notes" | "errors" | "warnings" | "language"> | undefined => {
    const language = clangLanguage.value ?? sourceLanguage.value;
    if (!language) return typedReading.value;
    const notes = compilation.value?.notes ?? [];
    const errors = notes.filter(({ severity }) => severity === "error").length;
    return { notes, errors, warnings: notes.length - errors, language };
  },
);
