// Turns what a host says through the element into the controller's choices.

import { batch } from "@preact/signals-core";
import type { PasslensElement } from "../../api/element";
import type { Controller } from "../controller/controller";
import { readSource } from "../sharing/source";

/** Only what the host has changed is passed on, so that the reader's other choices stay. */
export class Attributes {
  private readonly fetched = new Map<string, Promise<string>>();
  private readonly applied = new Map<string, unknown[]>();

  /** If the controller `hasState` already, an attribute that is absent does not mean its default. */
  constructor(
    private readonly host: PasslensElement,
    private readonly controller: Controller,
    private readonly hasState: boolean,
  ) {}

  /** It rejects, with a message for the reader, if a text cannot be loaded. */
  async apply(signal: AbortSignal): Promise<void> {
    const { host, controller } = this;
    const text = (await this.load("src")) ?? host.text;
    const other = (await this.load("compare-src")) ?? host.compare;
    signal.throwIfAborted();
    const attribute = (name: string) => host.getAttribute(name);
    batch(() => {
      if (this.isNew("texts", text, other)) this.setTexts(text, other);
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
