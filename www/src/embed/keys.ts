// Keeps the host's shortcuts from firing on keys that are meant for the view.
//
// A host spares its own text fields, but an event from a shadow root seems to come from the element.

export function keepKeys(view: HTMLElement): void {
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    view.addEventListener(type, (event) => {
      const isInField = (event.target as Element).closest(".editor, select") !== null;
      const presses = event.key === " " || event.key === "Enter";
      if (isInField || presses || event.defaultPrevented) event.stopPropagation();
    });
  }
}
