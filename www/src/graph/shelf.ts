/**
 * Keeps the contents of groups out of the document until they are in sight. Hiding them is not
 * enough: Chromium still styles and lays out all that is in an SVG group with `display: none`.
 */
export class Shelf {
  private readonly contents = new WeakMap<Element, () => Element[]>();
  private shown = new Set<Element>();

  /** Leaves the group empty, in its place. */
  store(group: Element): void {
    const children = [...group.children];
    this.order(group, () => children);
    group.replaceChildren();
  }

  /** For an empty group, whose contents are made when it is first shown. */
  order(group: Element, make: () => Element[]): void {
    this.contents.set(group, make);
  }

  /** Gives these groups their contents back, and empties the others. */
  showOnly(groups: Element[]): void {
    const wanted = new Set(groups);
    for (const group of this.shown) if (!wanted.has(group)) this.store(group);
    for (const group of wanted) {
      if (!this.shown.has(group)) group.append(...(this.contents.get(group)?.() ?? []));
    }
    this.shown = wanted;
  }
}
