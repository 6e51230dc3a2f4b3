// Undo for what is done outside an editor.

export interface Step {
  /** What was done, as in "Undo removing dce". */
  label: string;
  /** Exchanges what is there for what was there, so that a second call redoes the step. */
  swap: () => void;
}

const mostSteps = 100;

export class UndoHistory {
  private done: Step[] = [];
  private undone: Step[] = [];

  /** The listener gets the label of the step that would be undone next. */
  constructor(private readonly onChange: (label: string | undefined) => void) {}

  add(step: Step): void {
    this.set([...this.done, step].slice(-mostSteps), []);
  }

  undo(): void {
    const step = this.done.at(-1);
    if (!step) return;
    step.swap();
    this.set(this.done.slice(0, -1), [...this.undone, step]);
  }

  redo(): void {
    const step = this.undone.at(-1);
    if (!step) return;
    step.swap();
    this.set([...this.done, step], this.undone.slice(0, -1));
  }

  /** For a step that was undone by other means. */
  forget(step: Step): void {
    const without = (steps: Step[]) => steps.filter((each) => each !== step);
    this.set(without(this.done), without(this.undone));
  }

  clear(): void {
    this.set([], []);
  }

  private set(done: Step[], undone: Step[]): void {
    [this.done, this.undone] = [done, undone];
    this.onChange(done.at(-1)?.label);
  }
}

/** Remembers a value as it is now. Each call of the result exchanges it for the one of that moment. */
export function swapper<T>(read: () => T, write: (value: T) => void): () => void {
  let other = read();
  return () => {
    const present = read();
    write(other);
    other = present;
  };
}
