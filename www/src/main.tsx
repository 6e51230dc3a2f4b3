import { effect } from "@preact/signals";
import { render } from "preact";
import { workOffline } from "./offline/register";
import { App } from "./page/app";
import { editor, linkEditor, newRelease } from "./page/model/actions";
import { resume } from "./page/model/persistence";
import { reading } from "./page/model/results";

render(<App />, document.body);
effect(() => editor.showNotes(reading.value?.notes ?? []));
effect(linkEditor);
resume();
void workOffline((reload) => (newRelease.value = reload));
