import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

interface Props<T> {
  /** The name of the search field. */
  label: string;
  items: T[];
  /** The text to search in, most telling first. */
  texts: (item: T) => [name: string, more?: string];
  render: (item: T) => ComponentChildren;
  rowHeight: number;
  current?: T;
  onPick: (item: T) => void;
  footer?: ComponentChildren;
}

const tallest = 440;

/** A searchable list. Only the rows in view exist, so it takes many thousands. */
export function Picker<T>(props: Props<T>) {
  const { label, items, texts, render, rowHeight, current, onPick, footer } = props;
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(Math.max(0, items.indexOf(current as T)));
  const [scrolled, setScrolled] = useState(0);
  const matches = useMemo(() => rank(items, texts, query), [items, query]);

  useEffect(() => field.current?.focus(), []);
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const lowest = (active + 1) * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(active * rowHeight, Math.max(element.scrollTop, lowest));
  }, [active, matches]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    const item = matches[active];
    if (step) setActive(Math.max(0, Math.min(matches.length - 1, active + step)));
    else if (event.key === "Enter" && item) onPick(item);
    else return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.floor(scrolled / rowHeight) - 8);
  const shown = matches.slice(first, first + Math.ceil(tallest / rowHeight) + 16);
  return (
    <>
      <label class="picker-search">
        <Search />
        <input
          ref={field}
          role="combobox"
          aria-label={label}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={`${id}-${active}`}
          placeholder={label}
          spellcheck={false}
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <div
        ref={list}
        id={id}
        role="listbox"
        aria-label="Matches"
        class="picker-list"
        style={{ maxHeight: `${tallest}px` }}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      >
        <div role="presentation" style={{ height: `${matches.length * rowHeight}px` }}>
          {shown.map((item, offset) => (
            <div
              key={first + offset}
              id={`${id}-${first + offset}`}
              role="option"
              aria-selected={first + offset === active}
              aria-current={item === current}
              aria-setsize={matches.length}
              aria-posinset={first + offset + 1}
              style={{ top: `${(first + offset) * rowHeight}px`, height: `${rowHeight}px` }}
              onClick={() => onPick(item)}
            >
              {render(item)}
            </div>
          ))}
        </div>
      </div>
      {matches.length === 0 && <p class="picker-empty">Nothing matches.</p>}
      {footer && <div class="picker-footer">{footer}</div>}
    </>
  );
}

/** Exact names first, then names that start with the query, then the rest. */
function rank<T>(items: T[], texts: Props<T>["texts"], query: string): T[] {
  const wanted = query.trim().replace(/^@/, "").toLowerCase();
  if (!wanted) return items;
  const tiers: T[][] = [[], [], [], []];
  for (const item of items) {
    const [name = "", more = ""] = texts(item).map((text) => text?.toLowerCase());
    const tests = [name === wanted, name.startsWith(wanted), name.includes(wanted)];
    tiers[[...tests, more.includes(wanted)].indexOf(true)]?.push(item);
  }
  return tiers.flat();
}
