// Turns what a host says through the element into the controller's choices.

import { batch, signal } from "@preact/signals-core";
import type { PasslensElement } from "../../api/element";
import type { Controller } from "../controller/controller";
import { overlayNames } from "../controller/overlays";
import { resource } from "../controller/resource";
import type { OverlayKind } from "../engine/protocol";
import { readSource } from "../sharing/source";
import { logFrom } from "../sharing/work";

/** Only what the host has changed is passed on, so that the reader's other choices stay. */
export class Attributes {
  private readonly fetched = new Map<string, Promise<string>>();
  /** It waits until the steps are known. */
  private readonly awaitedStep = signal<string>();
  private readonly applied = new Map<string, unknown[]>();

  /** If the controller `hasState` already, an attribute that is absent does not mean its default. */
  constructor(
    private readonly host: PasslensElement,
    private readonly controller: Controller,
    private readonly hasState: boolean,
  ) {
    resource((signal) => this.goToAwaitedStep(signal));
  }

  /** It rejects, with a message for the reader, if a text cannot be loaded. */
  async apply(signal: AbortSignal): Promise<void> {
    const { host, controller } = this;
    const text = (await this.load("src")) ?? host.text;
    const other = (await this.load("compare-src")) ?? host.compare;
    const isLog =
      other === undefined &&
      host.src !== undefined &&
      (await controller.engine().call("isLog", [text]));
    const sourceCode = host.getAttribute("source") ? await this.load("source") : undefined;
    signal.throwIfAborted();
    const attribute = (name: string) => host.getAttribute(name);
    batch(() => {
      if (this.isNew("texts", text, other)) {
        if (isLog) this.setLog(text);
        else this.setTexts(text, other);
      }
      if (this.isNew("source", sourceCode)) {
        const name = attribute("source")?.split("/").at(-1) ?? "";
        controller.sourceFiles.value = sourceCode === undefined ? [] : [[name, sourceCode]];
      }
      if (this.isNew("overlay", attribute("overlay"))) {
        const kinds = Object.keys(overlayNames) as OverlayKind[];
        controller.overlayKind.value = kinds.find((kind) => kind === attribute("overlay"));
      }
      if (this.isNew("step", attribute("step"), text))
        this.awaitedStep.value = attribute("step") ?? undefined;
      if (this.isNew("function", host.function)) {
        controller.forgetShown();
        controller.chooseFunction(host.function);
      }
      if (this.isNew("pair", attribute("passes"))) {
        controller.runsOnPair.value = host.hasAttribute("passes");
      }
      if (this.isNew("view", attribute("view"))) controller.tab.value = host.view;
      if (this.isNew("fold", attribute("fold"))) {
        const fold = attribute("fold") ?? "auto";
        controller.foldChoice.value = fold === "auto" ? undefined : fold !== "off";
      }
    });
    if (this.isNew("passes", attribute("passes"), attribute("unticked"))) this.setPipeline();
  }

  /** Whatever the reader has ticked goes. */
  setPipeline(): void {
    const { host, controller } = this;
    const isStated = host.hasAttribute("passes") || !this.hasState;
    controller.setPipeline({
      passes: isStated ? host.passes : controller.currentPipeline().passes,
      unticked: host.getAttribute("unticked")?.match(/\d+/g)?.map(Number) ?? [],
    });
  }

  /** A number counts from 1. A name is that of the first such pass which is a stop. */
  private async goToAwaitedStep(signal: AbortSignal): Promise<undefined> {
    const { stops, showsLog, logRows, rows, rowsOutdated, chooseRow, engine } = this.controller;
    const [wanted, known] = [this.awaitedStep.value, stops.value];
    if (wanted === undefined || known.length === 0 || rowsOutdated.value) return;
    let step = /^\d+$/.test(wanted) ? Number(wanted) - 1 : undefined;
    if (step === undefined && showsLog.value) {
      const changes = logRows.value?.filter(({ changed }) => changed) ?? [];
      const names = changes.map(({ pass }) => pass);
      const passes = await engine().call("passesCalled", [names, wanted], signal);
      step = changes.find(({ pass }) => passes.includes(pass))?.step;
    } else step ??= rows.value?.findIndex(({ name }) => name === wanted);
    batch(() => {
      this.awaitedStep.value = undefined;
      if (step !== undefined && step >= 0) chooseRow(step);
    });
  }

  private setLog(text: string): void {
    const { logSource, chooseMode, chooseFunction } = this.controller;
    logSource.value = logFrom(this.host.src?.split("/").at(-1) ?? "", text);
    chooseMode("log");
    chooseFunction(this.host.function);
  }

  private setTexts(text: string, other: string | undefined): void {
    const { mode, source, compared, chooseMode, chooseFunction } = this.controller;
    // Of the two texts of a link, the one that the element does not have stays.
    const linked = this.hasState && mode.value === "compare" ? compared.value : undefined;
    const after = other ?? linked?.[1];
    if (after === undefined) source.value = { text, acceptErrors: false };
    else compared.value = [text || (linked?.[0] ?? ""), after];
    const next = after === undefined ? "passes" : "compare";
    if (next === mode.value) return;
    chooseMode(next);
    chooseFunction(this.host.function);
  }

  private isNew(key: string, ...values: (string | null | undefined)[]): boolean {
    const old = this.applied.get(key);
    this.applied.set(key, values);
    if (!old) return !this.hasState || values.some(Boolean);
    return values.some((value, index) => value !== old[index]);
  }

  /** The text at the address that an attribute holds. */
  private async load(attribute: string): Promise<string | undefined> {
    const address = this.host.getAttribute(attribute);
    if (address === null) return undefined;
    const text = this.fetched.get(address) ?? this.fetchText(address);
    this.fetched.set(address, text);
    return text;
  }

  private async fetchText(address: string): Promise<string> {
    const response = await fetch(address).catch(() => undefined);
    if (!response?.ok) {
      throw new Error(`${address} could not be loaded${response ? ` (${response.status})` : ""}.`);
    }
    return readSource(address, await response.blob(), this.controller.engine());
  }
}
