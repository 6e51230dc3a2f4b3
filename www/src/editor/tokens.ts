// Splits a line of either dialect into tokens. A line tells its dialect, so none needs another.

export interface Token {
  kind: string;
  from: number;
  to: number;
}

const name = String.raw`(?:[-\w$.]+|"[^"]*")`;
const llvm = lexicon({
  comment: ";.*",
  label: String.raw`(?<=^[-+~<> ]{0,2})${name}:(?=\s|$)`,
  string: `c?"[^"]*"?`,
  local: `%${name}`,
  global: `[@$]${name}`,
  metadata: String.raw`[!#][-\w$.]*`,
  literal: String.raw`-?\b\d[\w.+]*|\b(?:true|false|null|none|undef|poison|zeroinitializer)\b`,
  type: String.raw`\b(?:i\d+|ptr|void|half|b?float|double|fp128|x86_\w+|label|token|metadata)\b`,
  // Known by its place, so that next year's instructions are coloured too.
  opcode: String.raw`(?<=^[-+~<> \t]{0,12}(?:%${name} = )?(?:(?:must|no)?tail )?)[a-z_]\w*`,
  keyword: String.raw`[a-zA-Z_][\w.]*`,
});

const id = String.raw`%[^\s;"]+`;
/** These have a result, but no result type. */
const untyped = "Op(?:Type|String|ExtInstImport)";
const spirv = lexicon({
  comment: ";.*",
  string: String.raw`"(?:[^"\\]|\\.)*"?`,
  label: String.raw`${id}(?=\s+=\s+OpLabel\b)`,
  type: String.raw`${id}(?=\s+=\s+OpType)|(?=%)(?<==\s+(?!${untyped})Op\w+\s+)${id}`,
  global: String.raw`${id}(?=\s+=\s+Op(?:Function|GraphARM)\b)|(?=%)(?<=OpFunctionCall\s+\S+\s+)${id}`,
  local: id,
  opcode: String.raw`\bOp[A-Z]\w*`,
  literal: String.raw`-?\b\d[\w.+-]*`,
  keyword: String.raw`[a-zA-Z_][\w.]*`,
});
/** After the sign of a text diff, if there is one. */
const instruction = /^[-+~<>]?[ \t]*(?:%\S+[ \t]+=[ \t]+)?Op[A-Z]\w*(?:\s|$)/m;

export function isAssembly(text: string): boolean {
  return instruction.test(text);
}

export function tokens(line: string): Token[] {
  const { kinds, pattern } = isAssembly(line) ? spirv : llvm;
  return [...line.matchAll(pattern)].map((match) => ({
    kind: kinds[match.indexOf(match[0], 1) - 1] ?? "",
    from: match.index,
    to: match.index + match[0].length,
  }));
}

/** The first kind that matches wins. */
function lexicon(patterns: Record<string, string>) {
  const groups = Object.values(patterns).map((pattern) => `(${pattern})`);
  return { kinds: Object.keys(patterns), pattern: new RegExp(groups.join("|"), "g") };
}
