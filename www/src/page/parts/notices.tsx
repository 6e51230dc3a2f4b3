import { CircleAlert, Info } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { drawDespiteErrors, goToNote, newRelease, refusal } from "../model/actions";
import { leaveLink, linkProblem, openedLink } from "../model/persistence";
import { chosenRange, mode, source } from "../model/input";
import { chosenSteps, openLog } from "../model/log";
import { activity, crash, outcome, progress, reading, restart } from "../model/results";

/** Says why the picture is not simply the result of the text and the pipeline. */
export function Notices() {
  const own = mode.value === "passes" ? reading.value : undefined;
  const error = own?.notes.find(({ severity }) => severity === "error");
  const { problem, remark = logRemark() } = outcome.value ?? {};
  if (crash.value !== undefined) {
    return (
      <Notice action="Try again" onAction={restart}>
        <b>The engine stopped, and your text is safe.</b> {crash.value}
      </Notice>
    );
  }
  if (linkProblem.value) {
    return (
      <Notice action="Dismiss" onAction={leaveLink}>
        {linkProblem.value}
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
  if (own?.log) {
    const open = () => openLog("Pasted log", new Blob([source.value?.text ?? ""]));
    return (
      <Notice action="Open it as a log" onAction={open}>
        This text is a pass log, not one module.
      </Notice>
    );
  }
  if (error) {
    const drawn = reading.value?.drawn;
    return (
      <Notice action={drawn ? undefined : "Draw it anyway"} onAction={drawDespiteErrors}>
        <button class="link" onClick={() => goToNote(error)}>
          Line {error.line}
        </button>
        : {error.message}.{" "}
        <span class="quiet">
          {drawn ? "Passes run on valid functions only." : "This is the last good picture."}
        </span>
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
  if (openedLink.value) {
    return (
      <Notice calm action="Back to my draft" onAction={leaveLink}>
        This came from a link. Your own draft is kept apart. {remark}
      </Notice>
    );
  }
  return remark ? <Notice calm>{remark}</Notice> : null;
}

/** What the log leaves open about the chosen steps. */
function logRemark(): string | undefined {
  const steps = chosenRange.value ? chosenSteps.value : [];
  const remarks = [
    steps.at(-1)?.partial &&
      "This pass printed only its loop. The rest of the function is as it was last seen.",
    steps[0]?.uncertain &&
      "Some of this change may be the work of an earlier pass that printed only a loop, or nothing.",
  ];
  return remarks.filter(Boolean).join(" ") || undefined;
}

interface NoticeProps {
  children: ComponentChildren;
  /** It informs, and nothing is wrong. */
  calm?: boolean;
  action?: string;
  onAction?: () => void;
}

function Notice({ children, calm, action, onAction }: NoticeProps) {
  return (
    <p class={calm ? "notice" : "notice error"} role={calm ? "status" : "alert"}>
      {calm ? <Info /> : <CircleAlert />}
      <span>{children}</span>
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
  if (!activity.value) return null;
  const done = activity.value === "Running passes" ? progress.value?.fraction : undefined;
  return (
    <p class="activity" role="progressbar" aria-label={activity.value}>
      {activity.value}
      {done !== undefined && <span class="quiet">{Math.floor(done * 100)}%</span>}
    </p>
  );
}
