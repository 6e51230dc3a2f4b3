// Opens an example in the mode that it is for.

import type { Example } from "../../examples";
import type { RecordedExample } from "../../examples/recorded";
import { openExample, refusal } from "./actions";
import { compareExample } from "./compare";
import { openLog } from "./log";
import { keeper } from "./persistence";

export async function openAnyExample(example: Example | RecordedExample): Promise<void> {
  if ("text" in example) {
    keeper.setAside(() => openExample(example));
    return;
  }
  const files = await Promise.all(example.files.map((load) => load())).catch(() => []);
  const [first, second] = files.map((file) => file.default);
  if (first === undefined) refusal.value = "The example could not be fetched.";
  else if (second !== undefined) keeper.setAside(() => compareExample(first, second));
  else {
    const log = { name: `Example: ${example.pipeline}`, blob: new Blob([first]) };
    keeper.setAside(() => openLog(log));
  }
}
