// An embedded view: a controller, the chrome that shows it, and the events that tell the host.

import { computed, effect, signal, untracked } from "@preact/signals-core";
import type { PasslensElement } from "../../api/element";
import { createController } from "../controller/controller";
import { resource } from "../controller/resource";
import { tickedText } from "../controller/rows";
import { explanation, sentence, verdictWords } from "../controller/verdict";
import type { Editor } from "../editor/editor";
import { Abandoned } from "../engine/client";
import { Connection } from "../engine/connection";
import type { Scene } from "../engine/protocol";
import { describe } from "../graph/description";
import { leastSplitWidth, readableScale } from "../graph/framing";
import { toLink } from "../sharing/work";
import type { Work } from "../sharing/work";
import { Attributes } from "./attributes";
import { Chrome, styleSheet } from "./chrome";
import { Lesson } from "./lesson";
import { themeAround, watchTheme } from "./theme";

/** A picture up to the first height is shown whole. A taller one gets the second. */
const [tallestWhole, windowHeight] = [1200, 620];
/** This file is in the site's `assets` folder. */
const playground = import.meta.url.replace(/[^/]*\/[^/]*$/, "");
const connection = new Connection();

export class Widget {
  private readonly controller = createController(connection, {
    embedded: true,
    makeRoom: (scene) => untracked(() => this.makeRoom(scene)),
  });
  private readonly lesson = new Lesson(this.controller);
  private readonly chrome = new Chrome(
    {
      toggle: (row, ticked) => {
        this.controller.tick(row, ticked);
        this.tellOfChange();
      },
      choose: (name) => {
        this.knownNames.add(name);
        this.controller.switchFunction(name);
        this.host.function = name;
      },
      showAll: () => (this.controller.chosenRange.value = undefined),
      zoom: this.controller.zoomBy,
      fit: () => this.controller.viewport.fit(),
      fold: () => {
        this.controller.toggleFolding();
        this.host.setAttribute("fold", this.controller.foldChoice.value ? "on" : "off");
      },
      edit: () => void this.toggleEditor(),
    },
    this.lesson,
  );
  private readonly attributes: Attributes;
  /** Lasts while the element is in a document. */
  private presence: AbortController | undefined;
  private updating = new AbortController();
  private readonly isUpdating = signal(true);
  private readonly isFixed = signal(false);
  private readonly loadProblem = signal<string>();
  /** Chosen names that a function has had. If one goes with an edit, that is no mistake of the host's. */
  private readonly knownNames = new Set<string>();
  private hasRendered = false;
  /** Of the picture, unless the host gives one. */
  private height = 0;
  private fitsWhole = false;
  private editor: Editor | undefined;
  /** What the editor was given or last gave, which may differ from its text in the line ends. */
  private editorText: string | undefined;
  private isEdited = false;

  /** A frame starts from the `work` in its link. */
  constructor(
    private readonly host: PasslensElement,
    private readonly root: ShadowRoot,
    work: Work | undefined,
  ) {
    root.adoptedStyleSheets.push(styleSheet);
    this.chrome.canvas.prepend(this.controller.viewport.element);
    this.attributes = new Attributes(host, this.controller, work !== undefined);
    if (work) this.controller.showWork(work);
    this.showController();
    this.showVerdict();
    this.watchOutcome();
    this.rereadPresets();
    this.connect();
  }

  connect(): void {
    if (this.presence?.signal.aborted) this.controller.restart();
    this.presence?.abort();
    this.presence = new AbortController();
    watchTheme(() => this.applyTheme(), this.presence.signal);
    this.update();
  }

  /** It gives the engine's memory back, and keeps the reader's choices for when it returns. */
  disconnect(): void {
    if (this.presence?.signal.aborted) return;
    this.presence?.abort();
    this.updating.abort();
    this.isUpdating.value = true;
    this.controller.close();
  }

  /** To be called whenever the host has changed anything. */
  update(): void {
    if (this.presence?.signal.aborted) return;
    const { host, chrome } = this;
    this.applyTheme();
    chrome.setHeight(host.getAttribute("height") ?? "");
    chrome.edit.hidden = !host.editable;
    chrome.editor.hidden ||= !host.editable;
    this.isFixed.value = host.fixed;
    const has = (name: string) => host.hasAttribute(name);
    const source = has("source") || this.controller.sourceChoice.peek() === true;
    this.lesson.wanted.value = {
      steps: has("steps") || has("step"),
      overlay: has("overlay"),
      source,
    };
    this.updating.abort();
    const { signal } = (this.updating = new AbortController());
    this.isUpdating.value = true;
    const finish = (problem?: string) => {
      if (signal.aborted) return;
      this.loadProblem.value = problem;
      this.isUpdating.value = false;
    };
    this.attributes.apply(signal).then(
      () => finish(),
      (error: unknown) => finish(error instanceof Abandoned ? undefined : (error as Error).message),
    );
  }

  /** The text that the reader can edit. Of two, it is the one after. */
  private get text(): string {
    const { mode, source, compared } = this.controller;
    return mode.value === "compare" ? compared.value[1] : (source.value?.text ?? "");
  }

  private showController(): void {
    const { chrome, controller } = this;
    const { mode, rows, catalog, functions, functionName, tab, subject, engine } = controller;
    effect(() => {
      const listed =
        mode.value === "passes" && !controller.hasNoRun.value ? (rows.value ?? []) : [];
      chrome.showPasses(listed, catalog.value?.passes ?? [], this.isFixed.value);
    });
    effect(() =>
      chrome.showSteps(this.lesson.hasStepper.value ? undefined : controller.chosenPasses.value),
    );
    // Each step is a picture of its own, which is shown whole.
    const shownStep = computed(() => controller.mounted.value?.about);
    shownStep.subscribe(() => {
      if (this.lesson.hasStepper.value && this.fitsWhole) controller.viewport.fit();
    });
    effect(() => {
      const list = tab.value === "calls" ? [] : (functions.value?.list ?? []);
      chrome.showFunctions(list, functionName.value);
    });
    effect(() => chrome.showFolding(controller.mounted.value?.scene.folding ?? false));
    effect(() => {
      const trial = controller.isRunning.value ? controller.currentTrial.value : undefined;
      const [before, after] = trial?.runs ?? [];
      const endings = before && after && `Before: ${before.ending}. After: ${after.ending}.`;
      chrome.showCaption(endings ?? controller.caption.value ?? controller.caveats.value);
    });

    // Only a link has a view that is no picture. The trace needs the page, so it becomes the diff.
    effect(() => {
      if (tab.value === "trace") tab.value = "diff";
    });
    const listing = resource(async (signal) => {
      if (!subject.value || controller.layout.value) return;
      const { name, range } = subject.value;
      if (tab.value === "ir") return engine().call("print", [name, range], signal);
      return (await engine().call("textDiff", [name, range], signal))?.text;
    });
    effect(() => {
      chrome.showListing(listing.value);
      if (listing.value !== undefined) untracked(() => this.makeRoom());
    });

    effect(() => this.giveEditor(this.text));
    effect(() => {
      const { reading, readings } = controller;
      const latest = mode.value === "compare" ? readings.value?.[1] : reading.value;
      this.editor?.showReading(latest);
    });
  }

  private showVerdict(): void {
    const { verdict, hasVerdict, hasNothingToCheck, isChecking, functionName } = this.controller;
    // A text with an error is no answer to an exercise, whatever is left of it.
    const shown = computed(() =>
      verdict.value && this.problem() === undefined ? verdict.value : undefined,
    );
    effect(() => {
      const note = hasNothingToCheck.value ? "There is no rewrite to check here." : "";
      this.chrome.showVerdict(shown.value, hasVerdict.value ? note : undefined, isChecking.value);
    });
    shown.subscribe((found) => {
      if (!found || found.provisional) return;
      this.tell("passlens-verdict", {
        function: functionName.peek() ?? "",
        verdict: verdictWords[found.kind],
        message: `${sentence(found.summary)}. ${explanation(found)}`,
      });
    });
  }

  /** Whenever the controller comes to rest, the reader and the host learn how it went. */
  private watchOutcome(): void {
    const { isWorking, crash } = this.controller;
    const isAtRest = computed(() => {
      const isStopped = this.loadProblem.value !== undefined || crash.value !== undefined;
      return !this.isUpdating.value && (isStopped || !isWorking.value);
    });
    effect(() => {
      if (!isAtRest.value) return;
      const [problem, resting] = [this.problem(), new AbortController()];
      // One stage of the work may end just before the next begins.
      const timer = setTimeout(() => {
        if (problem === undefined) void this.succeed(resting.signal);
        else this.fail(problem);
      });
      return () => {
        clearTimeout(timer);
        resting.abort();
      };
    });
  }

  /** A preset such as `default` has other passes in another dialect. */
  private rereadPresets(): void {
    const { catalog, moduleKey } = this.controller;
    let known: string | undefined;
    effect(() => {
      const { dialect, module } = catalog.value ?? {};
      if (module === undefined || module !== moduleKey.value) return;
      if (known !== undefined && known !== dialect) untracked(() => this.attributes.setPipeline());
      known = dialect;
    });
  }

  private problem(): string | undefined {
    const { crash, mode, reading, readings, pipelineError, outcome, logSummary } = this.controller;
    const { subject, chosenFunction, isChoiceMissing, whyNotDrawn } = this.controller;
    if (crash.value !== undefined) return `The engine stopped. ${crash.value}`;
    if (this.loadProblem.value !== undefined) return this.loadProblem.value;
    if (mode.value === "llvm")
      return "A view has no clang. Take its address from Share, which has clang’s log.";
    if (mode.value === "log" && logSummary.value?.problem) return logSummary.value.problem;
    const errors = {
      passes: [reading.value?.invalid],
      compare: readings.value?.map(({ undrawable }) => undrawable),
      log: [],
    };
    const error = errors[mode.value]?.find(Boolean);
    if (error) return `Line ${error.line}: ${error.message}.`;
    if (mode.value === "passes" && pipelineError.value) {
      return `In the passes: ${pipelineError.value.message}`;
    }
    if (outcome.value?.problem) return outcome.value.problem;
    if (!subject.value) return "The IR defines no function.";
    const name = chosenFunction.value ?? "";
    if (isChoiceMissing.value && !this.isEdited && !this.knownNames.has(name)) {
      return `The IR defines no function @${name.replace(/^@/, "")}.`;
    }
    return whyNotDrawn.value;
  }

  private async succeed(signal: AbortSignal): Promise<void> {
    const { currentWork, functionName, chosenFunction, functions, mounted } = this.controller;
    const [{ state, log }, name] = [currentWork(), functionName.value ?? ""];
    if (chosenFunction.value !== undefined) this.knownNames.add(chosenFunction.value);
    this.hasRendered = true;
    this.makeRoom();
    this.chrome.showProblem(undefined);
    const work = { state: { ...state, function: name }, log };
    const fragment = await toLink(work).catch(() => undefined);
    if (signal.aborted) return;
    this.chrome.link.hidden = fragment === undefined;
    this.chrome.link.href = playground + (fragment ?? "");
    if (!mounted.value) return;
    const entries = functions.value?.list.filter(({ isFunction }) => isFunction) ?? [];
    this.tell("passlens-render", {
      function: name,
      summary: describe(mounted.value.scene),
      functions: entries.map(({ name, status }) => ({ name, status })),
    });
  }

  private fail(message: string): void {
    this.makeRoom();
    this.chrome.showProblem(message);
    // With no good picture to show, the reader should at least have the code.
    if (!this.hasRendered) this.root.append(document.createElement("slot"));
    this.tell("passlens-error", { message });
  }

  /**
   * The first picture decides the height, so that a toggle does not move the page under the reader.
   * The steps of a stepper differ too much for that, so it grows for them.
   */
  private makeRoom(scene?: Scene): void {
    const { element, canvas } = this.chrome;
    this.root.querySelector("slot")?.remove();
    if (!element.parentNode) this.root.append(element);
    const isStepping = this.lesson.hasStepper.value;
    if (!scene || (this.height > 0 && (!isStepping || scene.isMap))) return;
    const panes = this.controller.layout.value?.length ?? 1;
    const [columns, rows] = canvas.clientWidth < leastSplitWidth ? [1, panes] : [panes, 1];
    const width = canvas.clientWidth / columns - 32;
    const scale = Math.max(readableScale, Math.min(1, width / scene.width));
    const heightAt = (scale: number) => rows * (Math.ceil(scene.height * scale) + 32);
    const whole = (scene.isMap ? [] : [heightAt(scale), heightAt(readableScale) + 2]).find(
      (each) => each <= tallestWhole,
    );
    this.fitsWhole = whole !== undefined;
    this.height = Math.max(this.height, whole ?? windowHeight);
    canvas.style.setProperty("--natural-height", `${this.height}px`);
  }

  private async toggleEditor(): Promise<void> {
    const { editor: parent, edit } = this.chrome;
    parent.hidden = !parent.hidden;
    edit.ariaExpanded = String(!parent.hidden);
    const { mountEditor } = await import("./editing");
    if (this.editor) return;
    this.editorText = this.text;
    this.editor = mountEditor(parent, this.editorText, (edited) => {
      if (edited === this.editorText) return;
      this.isEdited = true;
      this.editorText = edited;
      if (this.controller.mode.value === "compare") {
        this.host.removeAttribute("compare-src");
        this.host.compare = edited;
      } else this.host.text = edited;
      this.tellOfChange();
    });
  }

  /** Undo leads back to what the reader typed, but not to an earlier text of the host. */
  private giveEditor(text: string): void {
    if (!this.editor || this.editorText === text) return;
    this.editorText = text;
    if (this.isEdited) this.editor.replace(text);
    else this.editor.reset(text);
  }

  private applyTheme(): void {
    const theme = this.host.theme === "auto" ? themeAround(this.host) : this.host.theme;
    this.chrome.element.dataset.theme = theme;
    this.controller.viewport.setTheme(theme);
  }

  private tellOfChange(): void {
    const passes = tickedText(this.controller.rows.value ?? []);
    const [{ mode, compared }, edited] = [this.controller, this.editor?.text() ?? this.text];
    const texts =
      mode.value === "compare" ? { text: compared.value[0], compare: edited } : { text: edited };
    this.tell("passlens-change", { ...texts, passes });
  }

  private tell<Type extends `passlens-${"render" | "change" | "verdict" | "error"}`>(
    type: Type,
    detail: HTMLElementEventMap[Type]["detail"],
  ): void {
    this.host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}
