// Where a log opens: on its first real change or, for a new version, where the user was.

import type { Engine } from "../engine/client";
import type { LogRow } from "../engine/protocol";
import type { Bookmark } from "../sharing/state";

/** A step by its pass and by which run of that it is, since its number changes with the program. */
type Landmark = [pass: string, occurrence: number];

export interface LogPlace {
  bookmark: Bookmark;
  /** The first and the last of the chosen steps. */
  landmarks: Landmark[];
}

/** `rows` are those of the bookmark's function. */
export function placeOf(bookmark: Bookmark, rows: LogRow[]): LogPlace {
  const { from = 0, to = 0 } = bookmark.range ?? {};
  const chosen = rows.filter(({ step }) => from <= step && step < to);
  const landmarks = [chosen[0], chosen.at(-1)].flatMap((row): Landmark[] =>
    row ? [[row.pass, runsOf(row.pass, rows).indexOf(row)]] : [],
  );
  return { bookmark, landmarks };
}

/** The same place in the log that the engine holds now, or else that log's opening. */
export async function findPlace(
  engine: Engine,
  place: LogPlace | undefined,
  signal: AbortSignal,
): Promise<Bookmark | undefined> {
  const rows = place ? await engine.call("logRows", [place.bookmark.function ?? ""], signal) : [];
  if (!place || rows.length === 0) {
    const opening = await engine.call("opening", [], signal);
    if (!opening) return undefined;
    const range = { from: opening.step, to: opening.step + 1 };
    return { function: opening.function, range, running: false };
  }
  const [first, last] = place.landmarks.map(([pass, occurrence]) => {
    const runs = runsOf(pass, rows);
    return (runs[occurrence] ?? runs.at(-1))?.step;
  });
  const isFound = first !== undefined && last !== undefined && first <= last;
  return { ...place.bookmark, range: isFound ? { from: first, to: last + 1 } : undefined };
}

function runsOf(pass: string, rows: LogRow[]): LogRow[] {
  return rows.filter((row) => row.pass === pass);
}
