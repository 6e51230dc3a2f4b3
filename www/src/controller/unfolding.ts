// What the user has folded and unfolded in the picture on screen.

import { computed, signal } from "@preact/signals-core";
import type { ReadonlySignal } from "@preact/signals-core";
import type { Folding } from "../engine/protocol";

interface Opened {
  anchors: string[];
  /** The match of a search, which folds again when the next is shown. */
  sought?: string;
}

export class Unfolding {
  /** Each new picture starts folded, but for what is selected. */
  private readonly start = computed(() => {
    const selected = this.selected();
    const anchors = selected === undefined ? [] : [selected];
    const [opened, loops] = [signal<Opened>({ anchors }), signal<string[]>([])];
    return { of: this.subject.value, on: this.choice.value, opened, loops };
  });

  /** The headers of the loops that are folded on the map. */
  readonly loops = computed(() => this.start.value.loops.value);

  readonly folding = computed<Folding>(() => {
    const { on, opened } = this.start.value;
    return { on, opened: all(opened.value) };
  });

  constructor(
    private readonly subject: ReadonlySignal<unknown>,
    private readonly choice: ReadonlySignal<boolean | undefined>,
    private readonly selected: () => string | undefined,
  ) {}

  /** Opens a fold, or takes a block or a line out of its fold. */
  open(anchor: string): void {
    const { opened } = this.start.peek();
    const anchors = all(opened.peek());
    if (!anchors.includes(anchor)) opened.value = { anchors: [...anchors, anchor] };
  }

  toggleLoop(header: string): void {
    const { loops } = this.start.peek();
    const others = loops.peek().filter((other) => other !== header);
    loops.value = others.length < loops.peek().length ? others : [...others, header];
  }

  peekAt(sought: string): void {
    const { opened } = this.start.peek();
    if (opened.peek().sought !== sought) opened.value = { ...opened.peek(), sought };
  }
}

function all({ anchors, sought }: Opened): string[] {
  return sought === undefined ? anchors : [...anchors, sought];
}
