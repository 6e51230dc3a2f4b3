import { CircleAlert, Info } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { downloadDrafts, labelOf } from "../../drafts/draft";
import { drawDespiteErrors, goToNote, newRelease, refusal } from "../model/actions";
import { sideNames, sides } from "../model/compare";
import { activity, caveats, crash, readings } from "../model/controller";
import { mode, mounted, outcome, progress, reading, restart, source } from "../model/controller";
import { clangLanguage, compilation, compileAgain, hasFailed } from "../model/compilation";
import { waitingExports } from "../model/export";
import { openLog } from "../model/log";
import { draftStatus, keeper } from "../model/persistence";
import { isServerLost } from "../model/served";

/** Says where the work on screen came from, and whether it is safe. No other notice hides these. */
export function DraftNotices() {
  const { endangered, evicted, linkProblem } = draftStatus.value;
  return (
    <>
      {endangered.length > 0 && (
        <Notice action="Download it" onAction={() => downloadDrafts(endangered)}>
          <b>Your work is not saved.</b> This browser’s storage is blocked or full, so the page
          cannot keep a draft, and a reload may lose it.
        </Notice>
      )}
      {evicted.length > 0 && (
        <Notice
          calm
          other={["Download", () => downloadDrafts(evicted)]}
          action="Dismiss"
          onAction={() => keeper.dismissEvicted()}
        >
          To make room,{" "}
          {evicted.length > 1
            ? `your ${evicted.length} oldest drafts were`
            : "your oldest draft was"}{" "}
          removed: {evicted.map(({ work }) => labelOf(work)).join("; ")}.
        </Notice>
      )}
      {linkProblem && (
        <Notice action="Dismiss" onAction={() => keeper.dismissLinkProblem()}>
          {linkProblem}
        </Notice>
      )}
      <LinkNotice />
      {isServerLost.value && (
        <Notice calm>
          The files are no longer followed, since <code>npx passlens</code> has stopped.
        </Notice>
      )}
    </>
  );
}

function LinkNotice() {
  const { link, linkEdits } = draftStatus.value;
  if (!link) return null;
  return (
    <Notice
      calm
      other={
        linkEdits === undefined ? undefined : ["Open my edits", () => keeper.openDraft(linkEdits)]
      }
      action="Back to my draft"
      onAction={() => void keeper.leaveLink()}
    >
      {link === "sent"
        ? "This came from a link, as it was sent. Your own drafts are kept apart."
        : "This came from a link. Your edits are now a draft of your own."}
    </Notice>
  );
}

/** Says why the picture is not simply the result of the text and the pipeline. */
export function Notices() {
  const input = mode.value === "passes" && !clangLanguage.value ? reading.value : undefined;
  const error = input?.invalid;
  const problem = outcome.value?.problem;
  const remark = [caveats.value, outcome.value?.remark].filter(Boolean).join(" ");
  if (crash.value !== undefined) {
    return (
      <Notice action="Try again" onAction={restart}>
        <b>The engine stopped, and your text is safe.</b> {crash.value}
      </Notice>
    );
  }
  if (refusal.value) {
    return (
      <Notice action="Dismiss" onAction={() => (refusal.value = undefined)}>
        {refusal.value}
      </Notice>
    );
  }
  if (hasFailed.value) return <CompileFailure />;
  if (input?.log) {
    const open = () => openLog({ name: "Pasted log", blob: new Blob([source.value?.text ?? ""]) });
    return (
      <Notice action="Open it as a log" onAction={open}>
        This text is a pass log, not one module.
      </Notice>
    );
  }
  if (error) {
    const { drawn, onlyDrawn } = input;
    const consequence = onlyDrawn ? "The rest is drawn." : "Passes run on valid functions only.";
    return (
      <Notice action={drawn ? undefined : "Draw it anyway"} onAction={drawDespiteErrors}>
        <button class="link" onClick={() => goToNote(error)}>
          Line {error.line}
        </button>
        : {error.message}.{" "}
        <span class="quiet">{drawn ? consequence : "This is the last good picture."}</span>
      </Notice>
    );
  }
  for (const side of mode.value === "compare" ? sides : []) {
    const leftOut = readings.value?.at(side)?.undrawable;
    if (!leftOut) continue;
    return (
      <Notice>
        {sideNames[side]}, line {leftOut.line}: {leftOut.message}.{" "}
        <span class="quiet">The picture may lack what stands there.</span>
      </Notice>
    );
  }
  if (problem) return <Notice>{problem}</Notice>;
  if (newRelease.value) {
    return (
      <Notice calm action="Reload" onAction={newRelease.value}>
        A new version of Passlens is ready. Your text will be kept.
      </Notice>
    );
  }
  return remark ? <Notice calm>{remark}</Notice> : null;
}

function CompileFailure() {
  const { notes: [error] = [], problem, wasStopped } = compilation.value ?? {};
  return (
    <Notice action={wasStopped ? "Compile again" : undefined} onAction={compileAgain}>
      {problem === undefined && error ? (
        <>
          <button class="link" onClick={() => goToNote(error)}>
            Line {error.line}
          </button>
          : {error.message}.
        </>
      ) : (
        `${problem ?? ""}.`
      )}{" "}
      {mounted.value && <span class="quiet">This is the last good picture.</span>}
    </Notice>
  );
}

interface NoticeProps {
  children: ComponentChildren;
  /** It informs, and nothing is wrong. */
  calm?: boolean;
  action?: string;
  onAction?: () => void;
  /** A second button, before the first. */
  other?: [label: string, act: () => void];
}

function Notice({ children, calm, action, onAction, other }: NoticeProps) {
  return (
    <p class={calm ? "notice" : "notice error"} role={calm ? "status" : "alert"}>
      {calm ? <Info /> : <CircleAlert />}
      <span>{children}</span>
      {other && (
        <button class="button outlined" onClick={other[1]}>
          {other[0]}
        </button>
      )}
      {action && (
        <button class="button outlined" onClick={onAction}>
          {action}
        </button>
      )}
    </p>
  );
}

/** Fades in after a moment, so that quick work causes no flicker. */
export function Activity() {
  const isMounting = mounted.pending.value && crash.value === undefined;
  const doing = activity.value ?? (isMounting ? "Drawing" : undefined);
  if (!doing) return null;
  const done = doing === "Running passes" ? progress.value?.fraction : undefined;
  return (
    <p class="activity" role="progressbar" aria-label={doing}>
      {doing}
      {done !== undefined && <span class="quiet">{Math.floor(done * 100)}%</span>}
      {waitingExports.value.length > 0 && <span class="quiet">The export follows.</span>}
    </p>
  );
}
