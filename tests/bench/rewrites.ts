// Seeded functions of ten integer instructions, such as a peephole rule is written for.

const binary = ["add", "add nsw", "sub", "sub nuw", "and", "or", "xor", "shl", "lshr", "ashr"];
const byConstant = ["mul", "mul nsw", "udiv", "urem"];
const predicates = ["eq", "ne", "ult", "ugt", "slt", "sgt"];

/** Each is `@f0`, `@f1` and so on, and every instruction leads to its result. */
export function smallFunctions(count: number, widths: number[]): string[] {
  let state = 1;
  const pick = <T>(items: T[]): T => {
    state = (state * 48271) % 0x7fffffff;
    return items[state % items.length] as T;
  };
  return Array.from({ length: count }, (_, index) => {
    const type = `i${pick(widths)}`;
    const [values, lines] = [["%x", "%y"], [] as string[]];
    while (lines.length < 9) {
      const [last, name] = [String(values.at(-1)), `%v${lines.length}`];
      const constant = pick(["1", "2", "3", "4", "7"]);
      const other = pick([constant, pick(values)]);
      const kind = pick(lines.length < 8 ? [0, 0, 0, 0, 1, 2] : [0, 1]);
      if (kind === 0) lines.push(`${name} = ${pick(binary)} ${type} ${last}, ${other}`);
      else if (kind === 1) lines.push(`${name} = ${pick(byConstant)} ${type} ${last}, ${constant}`);
      else {
        lines.push(`${name}.c = icmp ${pick(predicates)} ${type} ${last}, ${other}`);
        lines.push(`${name} = select i1 ${name}.c, ${type} ${pick(values)}, ${type} ${last}`);
      }
      values.push(name);
    }
    const body = [...lines, `ret ${type} ${String(values.at(-1))}`].join("\n  ");
    return `define ${type} @f${index}(${type} %x, ${type} %y) {\n  ${body}\n}\n`;
  });
}

/** With one more promise on its last `add`, `sub` or `shl` that has none, which is mostly wrong. */
export function withFlag(text: string): string {
  return text.replace(/^(.*= (?:add|sub|shl)) i/s, "$1 nsw i");
}
