/** One pattern for a language's tokens, from one for each kind. The first kind that matches wins. */
export function lexicon(patterns: Record<string, string>) {
  const groups = Object.values(patterns).map((pattern) => `(${pattern})`);
  return { kinds: Object.keys(patterns), pattern: new RegExp(groups.join("|"), "g") };
}
