// The tokens of the languages whose lines do not show which they are, by the engine's titles.

import { lexicon } from "./lexicon";

const string = String.raw`"(?:[^"\\]|\\.)*"?`;
const number = String.raw`-?\b\d[\w.]*`;
/** An indent, after the sign that a line of a text diff starts with. */
const lead = String.raw`^[-+~<> \t]{0,80}`;

const mlir = lexicon({
  comment: "//.*",
  opcode: String.raw`(?=["a-z])(?<=${lead}(?:%[^=]{1,200}= )?)"?[a-z_][\w.]*"?`,
  string,
  label: String.raw`\^[-\w$.]+`,
  local: String.raw`%[\w$.#]+`,
  global: String.raw`@(?:[-\w$.]+|${string})`,
  metadata: String.raw`#[\w.]+|\bloc\(.*`,
  type: String.raw`![\w.]+|\b(?:[su]?i\d+|b?f\d\w*|index|none|(?:tensor|memref|vector|complex|tuple)(?:<[^<>]*>)?)`,
  literal: String.raw`${number}|\b(?:true|false|unit)\b`,
  keyword: String.raw`[a-zA-Z_][\w.]*`,
});

const rustMir = lexicon({
  comment: "//.*",
  string,
  label: String.raw`\bbb\d+\b`,
  local: String.raw`\b_\d+\b`,
  opcode: String.raw`\b(?:goto|switchInt|return|unreachable|resume|drop|assert|yield|discriminant|false\w+)\b|(?=[A-Z])(?<=${lead}(?:\S{1,80} = )?)[A-Z]\w*(?=\()`,
  global: String.raw`\b\w+(?=\()|(?=\w)(?<=\bfn )\w+`,
  type: String.raw`\b(?:[iuf]\d+|[iu]size|bool|char|str|[A-Z]\w*)\b`,
  literal: String.raw`${number}|\b(?:true|false)\b`,
  keyword: String.raw`[a-zA-Z_]\w*`,
});

const gimple = lexicon({
  comment: String.raw`;;.*|//.*`,
  string,
  label: String.raw`<bb \d+>|<[LD]\.?\d+>`,
  metadata: String.raw`\[(?:local count[^\]]*|[\d.]+%|INV|[^\s\]]+:\d+:\d+[^\]]*)\]`,
  opcode: String.raw`\b(?:if|else|goto|return|switch|case|default|resx|PHI|MEM|[A-Z_]+_EXPR)\b`,
  type: String.raw`\b(?:void|_Bool|bool|char|short|int|long|float|double|(?:un)?signed|const|struct|union|vector|sizetype|\w+_t)\b`,
  global: String.raw`\.?\b[a-zA-Z_][\w.]*(?= \()`,
  literal: number,
  local: String.raw`\.?[a-zA-Z_][\w.$]*(?:\(D\))?`,
});

const wasm = lexicon({
  comment: String.raw`;;.*|\(;.*?;\)`,
  string,
  global: String.raw`(?=\$)(?<=\b(?:func|call|return_call|global(?:\.[gs]et)?) )\$[^\s()]+`,
  label: String.raw`(?=\$)(?<=\b(?:block|loop|if|br|br_if) )\$[^\s()]+`,
  local: String.raw`\$[^\s()]+`,
  type: String.raw`\b(?:[if](?:32|64)|v128|\w+ref)\b(?!\.)`,
  keyword: String.raw`\b(?:module|func|param|result|local|global|type|import|export|memory|table|data|elem|mut|offset|align)\b(?!\.)`,
  literal: number,
  opcode: String.raw`[a-z][\w.]*`,
});

const assembly = lexicon({
  // On AArch64 a number sign starts an immediate.
  comment: String.raw`#(?![-\d:]).*|//.*|;.*`,
  string,
  label: String.raw`\.L[\w.$]+|\bLBB\w+`,
  global: String.raw`(?<=^[-+~<> ]{0,2})[^\s#.][^#;]*:(?=\s|$)`,
  metadata: String.raw`(?=\.)(?<=${lead})\.\w+`,
  opcode: String.raw`(?=[a-z])(?<=${lead})[a-z][\w.]*`,
  local: String.raw`%\w+|\b(?:[xwvqdshbatr]\d{1,2}[dwb]?|[re]?(?:[a-d]x|[sd]i|[sbi]p)|[a-d]l|[xyz]mm\d+|f[ast]\d+|[xw]zr|zero|ra)\b`,
  literal: String.raw`[$#]?${number}`,
  keyword: String.raw`[a-zA-Z_][\w.$@]*`,
});

const c = lexicon({
  comment: String.raw`//.*|/\*.*?(?:\*/|$)|^\s*\*(?: .*|/|$)`,
  string: String.raw`${string}|'(?:[^'\\]|\\.)+'|(?=<)(?<=#include )<[^>]*>`,
  metadata: String.raw`#\s*\w+`,
  opcode: String.raw`\b(?:if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof|new|delete|try|catch|throw)\b`,
  type: String.raw`\b(?:void|bool|char|short|int|long|float|double|(?:un)?signed|auto|\w+_t)\b`,
  keyword: String.raw`\b(?:const(?:expr)?|static|extern|inline|restrict|volatile|struct|union|enum|typedef|class|template|typename|namespace|using|public|private|virtual)\b`,
  global: String.raw`\b[a-zA-Z_]\w*(?=\()`,
  literal: String.raw`\b\d[\w.]*|\b(?:true|false|nullptr|NULL)\b`,
});

export const otherLanguages = new Map<
  string | undefined,
  { extension: string; lexicon: typeof mlir }
>([
  ["C", { extension: "c", lexicon: c }],
  ["C++", { extension: "cpp", lexicon: c }],
  ["MLIR", { extension: "mlir", lexicon: mlir }],
  ["Rust MIR", { extension: "mir", lexicon: rustMir }],
  ["GIMPLE", { extension: "gimple", lexicon: gimple }],
  ["WebAssembly", { extension: "wat", lexicon: wasm }],
  ["assembly", { extension: "s", lexicon: assembly }],
]);
