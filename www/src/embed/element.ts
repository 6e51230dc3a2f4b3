// The element's attributes, properties and events. What it shows is in widget.ts, which loads later.

import type { PasslensElement, ThemeName, ViewName } from "../../api/element";
import type { Work } from "../sharing/work";
import type { Widget } from "./widget";

const properties = [
  "text",
  "compare",
  "passes",
  "function",
  "view",
  "theme",
  "src",
  "editable",
  "fixed",
] as const;
const hostRules = `:host { display: block; margin-block: 1em } :host([hidden]) { display: none }
  slot > img { display: block; max-width: 100%; margin: auto }`;

export class PasslensView extends HTMLElement implements PasslensElement {
  static readonly observedAttributes = [
    ...["passes", "unticked", "function", "view", "theme", "height", "fixed", "editable"],
    ...["src", "compare", "compare-src", "fold", "steps", "step", "overlay", "source", "poster"],
  ];

  readonly #root = this.attachShadow({ mode: "open" });
  /** The plain code, or a poster, shows until the picture is there. */
  readonly #placeholder = document.createElement("slot");
  readonly #nearness = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && void this.#start(),
    { rootMargin: "400px" },
  );
  readonly #work: Work | undefined;
  #widget: Widget | undefined;
  #text: string | undefined;

  /** A frame gives the `work` in its link. */
  constructor(work?: Work) {
    super();
    this.#work = work;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(hostRules);
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(this.#placeholder);
  }

  get text(): string {
    return this.#text ?? this.#listing(0) ?? "";
  }
  set text(text: string) {
    this.#text = text;
    this.removeAttribute("src");
    this.#widget?.update();
  }

  get compare(): string | undefined {
    return this.getAttribute("compare") ?? this.#listing(1);
  }
  set compare(text: string | undefined) {
    this.#reflect("compare", text);
  }

  get passes(): string {
    return this.getAttribute("passes") ?? "default";
  }
  set passes(pipeline: string) {
    this.#reflect("passes", pipeline);
  }

  get function(): string | undefined {
    return this.getAttribute("function") ?? undefined;
  }
  set function(name: string | undefined) {
    this.#reflect("function", name);
  }

  get view(): ViewName {
    return this.#oneOf("view", ["diff", "split", "before", "after"]);
  }
  set view(view: ViewName) {
    this.#reflect("view", view);
  }

  get theme(): ThemeName {
    return this.#oneOf("theme", ["auto", "light", "dark"]);
  }
  set theme(theme: ThemeName) {
    this.#reflect("theme", theme);
  }

  get src(): string | undefined {
    return this.getAttribute("src") ?? undefined;
  }
  set src(address: string | undefined) {
    this.#reflect("src", address);
  }

  get editable(): boolean {
    return this.hasAttribute("editable");
  }
  set editable(editable: boolean) {
    this.toggleAttribute("editable", editable);
  }

  get fixed(): boolean {
    return this.hasAttribute("fixed");
  }
  set fixed(fixed: boolean) {
    this.toggleAttribute("fixed", fixed);
  }

  connectedCallback(): void {
    // What a script set before the element was defined would hide the accessor.
    for (const name of properties.filter((each) => Object.hasOwn(this, each))) {
      const early: unknown = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, early);
    }
    if (this.#widget) this.#widget.connect();
    else this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (!this.isConnected) this.#widget?.disconnect();
    });
  }

  attributeChangedCallback(name: string, _: unknown, value: string | null): void {
    if (name === "poster") this.#showPoster(value);
    else this.#widget?.update();
  }

  /** A slot with a name that no child has shows its own content. */
  #showPoster(address: string | null): void {
    this.#placeholder.name = address ? "poster" : "";
    this.#placeholder.replaceChildren();
    if (!address) return;
    const image = Object.assign(new Image(), { src: address, alt: "The diff, as a still picture" });
    image.onerror = () => this.#showPoster(null);
    this.#placeholder.append(image);
  }

  async #start(): Promise<void> {
    this.#nearness.disconnect();
    try {
      const { Widget } = await import("./widget");
      if (this.isConnected) this.#widget ??= new Widget(this, this.#root, this.#work);
    } catch (error) {
      const detail = { message: `Passlens could not be loaded: ${String(error)}` };
      this.dispatchEvent(new CustomEvent("passlens-error", { detail, bubbles: true }));
    }
  }

  #listing(index: number): string | undefined {
    const block = this.querySelectorAll("pre")[index];
    return (block?.querySelector("code") ?? block)?.textContent;
  }

  #oneOf<T extends string>(name: string, choices: [T, ...T[]]): T {
    return choices.find((choice) => choice === this.getAttribute(name)) ?? choices[0];
  }

  #reflect(name: string, value: string | undefined): void {
    if (value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }
}
