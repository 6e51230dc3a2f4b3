// Splits a line into tokens. A line of LLVM IR, SPIR-V or machine IR shows which it is by itself.

import { lexicon } from "./lexicon";
import { otherLanguages } from "./other-languages";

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

const spirvLine = /^[-+~<>]?[ \t]*(?:%\S+[ \t]+=[ \t]+)?Op[A-Z]\w*(?:\s|$)/m;
const machineLine = new RegExp(
  String.raw`${lead}(?:bb\.\d+[^\n]*:|successors: %|liveins: \$|machine function |# )|${beforeOpcode}${machineOpcode}`,
  "m",
);

/** Of a line, or of a whole text. `title` is what the engine calls its language, if that is known. */
function languageOf(text: string, title: string | undefined) {
  const other = otherLanguages.get(title);
  if (other) return other;
  if (spirvLine.test(text)) return { extension: "spvasm", lexicon: spirv };
  if (machineLine.test(text)) return { extension: "mir", lexicon: machine };
  return { extension: "ll", lexicon: llvm };
}

export function extensionOf(text: string, title: string | undefined): string {
  return languageOf(text, title).extension;
}

export function tokens(line: string, title: string | undefined): Token[] {
  const { kinds, pattern } = languageOf(line, title).lexicon;
  return [...line.matchAll(pattern)].map((match) => ({
    kind: kinds[match.indexOf(match[0], 1) - 1] ?? "",
    from: match.index,
    to: match.index + match[0].length,
  }));
}
