// The types of passlens.js, the script that defines <passlens-view>. Members are only ever added.

/** Turns each marked code block under `root` into a view. It is done once for the page as it loads. */
export declare function upgrade(root?: ParentNode): void;

export interface PasslensElement extends HTMLElement {
  /** The IR: what was set here, or else the first child `<pre>`. Setting it overrides `src`. */
  text: string;
  /** A second text to compare with: the attribute, or else the second child `<pre>`. */
  compare: string | undefined;
  src: string | undefined;
  passes: string;
  /** Without one, the first function that changed is shown. */
  function: string | undefined;
  view: ViewName;
  theme: ThemeName;
  editable: boolean;
  /** Whether the passes cannot be toggled. */
  fixed: boolean;
}

export type ViewName = "diff" | "split" | "before" | "after";
export type ThemeName = "auto" | "light" | "dark";

/** A picture is on screen. */
export interface RenderDetail {
  function: string;
  /** The diff in words. */
  summary: string;
  functions: { name: string; status: "same" | "changed" | "added" | "removed" }[];
}

/** The reader toggled a pass or edited the text. */
export interface ChangeDetail {
  text: string;
  /** In a comparison, the text after, which is the one that the reader edits. */
  compare?: string;
  /** The ticked passes. */
  passes: string;
}

/** The function on screen has its final verdict. */
export interface VerdictDetail {
  function: string;
  /** Only "proved" is a proof. */
  verdict: "proved" | "agrees" | "differs" | "not checked";
  message: string;
}

export interface ErrorDetail {
  message: string;
}

declare global {
  interface HTMLElementTagNameMap {
    "passlens-view": PasslensElement;
  }
  interface HTMLElementEventMap {
    "passlens-render": CustomEvent<RenderDetail>;
    "passlens-change": CustomEvent<ChangeDetail>;
    "passlens-verdict": CustomEvent<VerdictDetail>;
    "passlens-error": CustomEvent<ErrorDetail>;
  }
}
