import { effect } from "@preact/signals";
import { render } from "preact";
import { firstExample } from "./examples";
import { App } from "./page/app";
import { editor, linkEditor, openExample, typePipeline } from "./page/model/actions";
import { rows } from "./page/model/input";
import { crash, reading } from "./page/model/results";

render(<App />, document.body);
effect(() => editor.showNotes(reading.value?.notes ?? []));
effect(linkEditor);
openExample(firstExample);

// If the first worker failed to load, the example's pipeline was lost with it.
crash.subscribe((reason) => {
  if (reason === undefined && !rows.value) typePipeline(firstExample.pipeline);
});
