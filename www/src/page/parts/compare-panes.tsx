// The sidebar for two texts: the functions that differ, and an editor for each text.

import { signal } from "@preact/signals";
import { ArrowUpDown } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { editors, sideNames, swapSides, titles } from "../model/compare";
import type { Side } from "../model/compare";
import { functionName, functions, openFunction, readings } from "../model/controller";
import { openFiles } from "../model/files";
import { functionVerdicts } from "../model/verdicts";
import { FileButton } from "../widgets/file-button";
import { IconButton, PaneHeading, plural, StatusSign } from "../widgets/small";
import { NoteBadges, NoteList } from "./input-pane";
import { UndoButton } from "./undo";
import { VerdictBadge } from "./verdict";

const mostListed = 300;
const listFolded = signal(false);
const sidesFolded = [signal(false), signal(false)] as const;

export function ComparePanes() {
  return (
    <>
      {functions.value && <Differences />}
      <TextPane side={0} />
      <TextPane side={1} />
    </>
  );
}

function Differences() {
  const [entries, verdicts] = [functions.value?.list ?? [], functionVerdicts.value];
  const all = entries.filter(({ isFunction }) => isFunction);
  const changed = all.filter(({ status }) => status !== "same");
  const wrong = all.filter(({ name }) => verdicts.get(name)?.kind === "differs");
  const outside = entries.filter(({ isFunction, status }) => !isFunction && status !== "same");
  const affected = all.filter(({ name }) => verdicts.has(name));
  const differing = [...new Set([...outside, ...wrong, ...changed, ...affected])];
  const listed = differing.slice(0, mostListed);
  return (
    <section class="pane differences" aria-label="Differences" data-folded={listFolded.value}>
      <PaneHeading title="Functions" folded={listFolded}>
        {wrong.length > 0 && (
          <span class="badge error">{plural(wrong.length, "behaves", "behave")} differently</span>
        )}
        <span class="quiet">
          {changed.length.toLocaleString("en")} of {all.length.toLocaleString("en")} changed
        </span>
      </PaneHeading>
      <ol class="passes">
        {listed.map(({ name, title, status, isFunction }) => (
          <li key={name} class="pass" data-chosen={name === functionName.value}>
            <StatusSign status={status} />
            <button class="pass-name" title={title} onClick={() => openFunction(name)}>
              {isFunction ? <code>{title}</code> : <span>{title}</span>}
              {status === "same" && <span class="counts quiet">affected from outside</span>}
            </button>
            <VerdictBadge
              verdict={verdicts.get(name)}
              range={undefined}
              onRun={() => openFunction(name)}
            />
          </li>
        ))}
        {differing.length > listed.length && (
          <li class="fold">The function list has {differing.length - listed.length} more.</li>
        )}
      </ol>
    </section>
  );
}

function TextPane({ side }: { side: Side }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editors[side].element), []);
  const [name, reading] = [sideNames[side], readings.value?.[side]];
  return (
    <section
      class="pane input-pane compared"
      aria-label={`Text ${name.toLowerCase()}`}
      data-side={side}
      data-folded={sidesFolded[side].value}
    >
      <PaneHeading title={name} folded={sidesFolded[side]}>
        <NoteBadges reading={reading} />
        <span class="quiet clipped">{titles[side].value}</span>
        {side === 0 && <UndoButton />}
        {side === 1 && <IconButton icon={ArrowUpDown} label="Swap the texts" onClick={swapSides} />}
        <FileButton
          label={`Open the file ${name.toLowerCase()}`}
          onFiles={(files) => void openFiles({ files }, { side })}
        />
      </PaneHeading>
      <div ref={host} class="editor" />
      <NoteList reading={reading} onPick={(note) => editors[side].goTo(note.span)} />
    </section>
  );
}
