// Decides what a tab shows, and keeps what is done in it.
//
// An address with a link always shows that link. The first edit moves to a new history entry without
// it, and every such entry names its draft. So reload, Back and Forward need no special rules.

import { isLink, LinkError } from "../sharing/link";
import { fromLink } from "../sharing/work";
import type { Work } from "../sharing/work";
import { digest, isSameInput, newId } from "./draft";
import type { Draft, Outline } from "./draft";
import { Library } from "./library";
import { Tab } from "./tab";

export interface Screen {
  read(): Work;
  /** Replaces all that is on it, and all that could be undone. */
  show(work: Work): void;
  report(status: Status): void;
}

export interface Status {
  /** Whether the screen has a link as it was sent, or edits to one. */
  link?: "sent" | "edited";
  /** Why the link in the address could not be opened. */
  linkProblem?: string;
  /** The latest draft that began with the link on screen. */
  linkEdits?: string;
  /** The latest is first. */
  drafts: (Outline & { isShown: boolean })[];
  /** Work that the browser has refused to store. */
  endangered: Draft[];
  /** Drafts that were removed to make room. */
  evicted: Draft[];
}

/** The state of a history entry. */
interface Entry {
  draft?: string;
  followsLink?: boolean;
}

/** Storing a long text takes a while, so it is done less often, but however busy the user is. */
const [leastDelay, mostDelay, charactersPerMillisecond] = [50, 2000, 10_000];

export class Keeper {
  private readonly tab = new Tab();
  private readonly library = new Library(() => void this.report());
  private shown: Draft;
  private link: Status["link"];
  private linkProblem: string | undefined;
  /** The draft that an example took the place of. */
  private displaced: Draft | undefined;
  /** Set from when the address changes until the screen has followed it. */
  private opening: symbol | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lastReport = 0;

  /** `example` is for a browser that has no draft. */
  constructor(
    private readonly screen: Screen,
    private readonly example: Work,
  ) {
    this.shown = this.newDraft(screen.read());
  }

  /** It resolves once the screen has what the address holds. */
  start(): Promise<void> {
    addEventListener("popstate", () => void this.openAddress());
    addEventListener("pageshow", ({ persisted }) => persisted && void this.openAddress());
    addEventListener("pagehide", () => this.rescue());
    addEventListener("beforeunload", (event) => {
      if (!this.rescue()) event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.rescue();
      else void this.catchUp();
    });
    return this.openAddress();
  }

  /** To be called whenever anything on the screen has changed. */
  changed(): void {
    const { text, compared } = this.shown.work.state;
    const length = text.length + compared[0].length + compared[1].length;
    const delay = Math.min(mostDelay, leastDelay + length / charactersPerMillisecond);
    // A link must leave the address at once, or a reload would open it over the edit.
    this.timer ??= setTimeout(() => this.capture(), this.link === "sent" ? 0 : delay);
  }

  /** Lets `open` put an example on the screen, and keeps the work that was there as a draft. */
  setAside(open: () => void): void {
    this.capture();
    open();
    if (this.opening) return;
    if (this.link === "sent") history.pushState(null, "", plainAddress());
    if (!this.shown.isCopy || !this.displaced) this.displaced = this.shown;
    this.link = undefined;
    this.keep({ ...this.newDraft(this.screen.read()), used: Date.now() });
  }

  openDraft(id: string): void {
    this.goTo({ draft: id });
  }

  /** Goes back to what the tab had before the link, or else to the latest work that is no link's. */
  async leaveLink(): Promise<void> {
    const all = await this.library.list();
    const earlier =
      all.find(({ id }) => id === this.tab.beforeLink) ?? all.find(({ link }) => !link);
    if (earlier) this.goTo({ draft: earlier.id });
    else {
      const draft = this.newDraft(this.example);
      this.library.put(draft);
      this.goTo({ draft: draft.id });
    }
  }

  removeDraft(id: string): void {
    void this.library.remove(id);
  }

  dismissLinkProblem(): void {
    history.replaceState(history.state, "", plainAddress());
    this.linkProblem = undefined;
    void this.report();
  }

  dismissEvicted(): void {
    this.library.evicted = [];
    void this.report();
  }

  private goTo(entry: Entry): void {
    this.capture();
    history.pushState(entry, "", plainAddress());
    void this.openAddress(true);
  }

  /** A draft that `isAskedFor` becomes the latest. */
  private async openAddress(isAskedFor = false): Promise<void> {
    const opening = (this.opening = Symbol());
    const [fragment, entry] = [location.hash, (history.state ?? {}) as Entry];
    this.capture();
    const migrated = await this.library.recover();
    const { draft: sent, problem } = await this.readLink(fragment);
    const draft = sent ?? (await this.findDraft(entry, migrated));
    if (this.opening !== opening) return;
    // The user may have typed meanwhile.
    this.capture();
    this.opening = undefined;
    const isShown = draft.id === this.shown.id && draft.revised <= this.shown.revised;
    if (!isShown) {
      this.screen.show(draft.work);
      // The screen spells some things differently, and that is no edit.
      this.shown = { ...draft, work: this.screen.read() };
      this.displaced = undefined;
    }
    this.linkProblem = problem;
    this.link = sent ? "sent" : entry.followsLink ? "edited" : undefined;
    const used = isAskedFor && draft.used > 0 ? Date.now() : this.shown.used;
    if (!sent) this.keep({ ...this.shown, used });
    await this.report();
  }

  private async readLink(fragment: string): Promise<{ draft?: Draft; problem?: string }> {
    if (!isLink(fragment)) return {};
    try {
      return { draft: { ...this.newDraft(await fromLink(fragment)), link: digest(fragment) } };
    } catch (error) {
      if (error instanceof LinkError) return { problem: error.message };
      throw error;
    }
  }

  /** The entry's draft, or else the tab's, or else the latest. It is copied if it is another tab's. */
  private async findDraft(entry: Entry, migrated: Draft[]): Promise<Draft> {
    const latest = (await this.library.list())[0]?.id;
    for (const id of [entry.draft, this.tab.last, latest]) {
      const draft = id === undefined ? undefined : await this.library.get(id);
      // An untouched example gives way to work that a tab of the first release has just left.
      if (!draft || (draft.used === 0 && migrated.length > 0)) continue;
      if (draft.tab === this.tab.id) return draft;
      return { ...draft, id: newId(), tab: this.tab.id, isCopy: true };
    }
    return this.newDraft(this.example);
  }

  /** Hands the library whatever has changed on the screen. */
  private capture(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [work, old, now] = [this.screen.read(), this.shown, Date.now()];
    if (isSameInput(work, old.work)) {
      const choices = ({ state }: Work) => JSON.stringify({ ...state, text: "", compared: [] });
      if (this.link !== "sent" && choices(work) !== choices(old.work)) this.keep({ ...old, work });
    } else if (old.isCopy && this.displaced && isSameInput(work, this.displaced.work)) {
      // The example was undone.
      this.keep({ ...this.displaced, work, used: now });
    } else {
      if (this.link === "sent") {
        this.link = "edited";
        if (!this.opening) history.pushState(null, "", plainAddress());
      }
      this.keep({ ...old, work, isCopy: false, edited: now, used: now });
    }
  }

  /** Stores the draft on screen, and makes it the one that a reload brings back. */
  private keep(draft: Draft): void {
    this.shown = { ...draft, revised: Math.max(Date.now(), draft.revised + 1) };
    this.library.inUse = draft.id;
    this.library.put(this.shown);
    if (this.opening) return;
    const followsLink = this.link === "edited";
    this.tab.remember({ last: draft.id, own: followsLink ? this.tab.beforeLink : draft.id });
    // Browsers limit how often the history may be written.
    if ((history.state as Entry | null)?.draft === draft.id) return;
    history.replaceState({ draft: draft.id, followsLink } satisfies Entry, "");
  }

  /** Whether all work is safe. */
  private rescue(): boolean {
    this.capture();
    return this.library.rescue(this.tab.id);
  }

  /** Other tabs may have added drafts while this one was hidden, or removed the one that it shows. */
  private async catchUp(): Promise<void> {
    if (this.link !== "sent" && !this.opening) this.library.put(this.shown);
    await this.library.recover();
    await this.report();
  }

  private async report(): Promise<void> {
    const turn = ++this.lastReport;
    const listed = (await this.library.list()).filter(({ isCopy }) => !isCopy);
    if (turn !== this.lastReport) return;
    const { shown, link, linkProblem, library } = this;
    const isShown = ({ id, edited }: Outline) =>
      id === shown.id || (shown.isCopy && edited === shown.edited);
    const edits = link === "sent" ? listed.find((draft) => draft.link === shown.link) : undefined;
    this.screen.report({
      link,
      linkProblem,
      linkEdits: edits?.id,
      drafts: listed.map((draft) => ({ ...draft, isShown: isShown(draft) })),
      endangered: library.isFailing ? library.unsavedWork(this.tab.id) : [],
      evicted: library.evicted,
    });
  }

  private newDraft(work: Work): Draft {
    return { id: newId(), tab: this.tab.id, isCopy: true, edited: 0, used: 0, revised: 0, work };
  }
}

function plainAddress(): string {
  return location.pathname + location.search;
}
