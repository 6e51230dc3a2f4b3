// Splits a line into tokens. Each line shows which language it is in, so no context is needed.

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

/** What may stand before the code on a line of machine IR: a diff's sign, and a slot index. */
const lead = String.raw`^[-+~<> \t]{0,12}(?:\d+B[ \t]{1,8})?`;
/** Its results and flags come first. Targets write opcodes such as `ADD32rr` and `t2LDRi12`. */
const beforeOpcode = String.raw`${lead}(?:(?:[a-z-]+ )*[%$][^=;\n]{1,200}= )?(?:(?:frame-\w+|n[a-z]{2,9}|exact|disjoint|samesign) )*`;
const machineOpcode = String.raw`(?:[a-z]\d?)?[A-Z]\w*(?=\s|$)`;
const machine = lexicon({
  comment: String.raw`[;#].*|/\*.*?\*/`,
  label: String.raw`%?\bbb\.\d+[-\w.]*`,
  string: `"[^"]*"?`,
  local: String.raw`[%$][-\w.]+`,
  global: `[@&]${name}`,
  metadata: String.raw`![-\w$.]*|^\d+B\b|::.*`,
  type: String.raw`(?<=[%$][\w.]+:)\w+|\b[sp]\d+\b`,
  literal: String.raw`-?\b\d[\w.]*`,
  opcode: String.raw`(?=\w)(?<=${beforeOpcode})${machineOpcode}`,
  keyword: String.raw`[a-zA-Z_][-\w.]*`,
});

const lexicons = { llvm, spirv, machine };
const spirvLine = /^[-+~<>]?[ \t]*(?:%\S+[ \t]+=[ \t]+)?Op[A-Z]\w*(?:\s|$)/m;
const machineLine = new RegExp(
  String.raw`${lead}(?:bb\.\d+[^\n]*:|successors: %|liveins: \$|machine function |# )|${beforeOpcode}${machineOpcode}`,
  "m",
);

/** Of a line, or of a whole text. */
export function languageOf(text: string): keyof typeof lexicons {
  if (spirvLine.test(text)) return "spirv";
  return machineLine.test(text) ? "machine" : "llvm";
}

export function tokens(line: string): Token[] {
  const { kinds, pattern } = lexicons[languageOf(line)];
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
