import { effect } from "@preact/signals";
import { render } from "preact";
import { workOffline } from "./offline/register";
import { App } from "./page/app";
import { editor, linkEditor, newRelease } from "./page/model/actions";
import { viewport } from "./page/model/controller";
import { inputNotes } from "./page/model/input-notes";
import { resume } from "./page/model/persistence";
import { followServedFiles } from "./page/model/served";
import { theme } from "./page/model/theme";
import { paceRendering } from "./page/rendering";

paceRendering();
render(<App />, document.body);
effect(() => editor.showReading(inputNotes.value));
effect(linkEditor);
effect(() => viewport.setTheme(theme.value));
void resume().then(followServedFiles);
void workOffline((reload) => (newRelease.value = reload));
