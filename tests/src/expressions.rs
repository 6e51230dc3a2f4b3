//! Seeded chains of a few narrow integer operations, in which peephole rules meet their corner
//! cases.

use fastrand::Rng;

const WIDTHS: [u32; 3] = [1, 4, 8];
const PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];

/// A function `@f(i4, i4, i1, i8)` of one block.
pub fn function(seed: u64) -> String {
    let arguments = [(4, "%a"), (4, "%b"), (1, "%c"), (8, "%d")];
    let mut chain = Chain {
        random: Rng::with_seed(seed),
        values: arguments.map(|(width, name)| (width, name.to_owned())).into(),
        lines: String::new(),
    };
    let width = WIDTHS[chain.random.usize(..3)];
    let result = chain.operation(width, 3);
    format!(
        "define i{width} @f(i4 %a, i4 %b, i1 %c, i8 %d) {{\n{}  ret i{width} {result}\n}}\n",
        chain.lines
    )
}

struct Chain {
    random: Rng,
    values: Vec<(u32, String)>,
    lines: String,
}

impl Chain {
    fn operation(&mut self, width: u32, depth: u32) -> String {
        let other =
            WIDTHS.into_iter().filter(|candidate| *candidate != width).nth(self.random.usize(..2));
        let (other, ty) = (other.expect("there are three widths"), format!("i{width}"));
        let text = match self.random.u32(..10) {
            0 | 1 if other < width => {
                let cast = self.pick(&["zext", "sext", "zext nneg", "zext"]);
                format!("{cast} i{other} {} to {ty}", self.operand(other, depth, 0))
            }
            0 | 1 => {
                let flag = self.pick(&["", "", "nuw", "nsw"]);
                format!("trunc {flag} i{other} {} to {ty}", self.operand(other, depth, 0))
            }
            2 => {
                let condition = self.operand(1, depth, 0);
                let [a, b] = [40, 60].map(|share| self.operand(width, depth, share));
                format!("select i1 {condition}, {ty} {a}, {ty} {b}")
            }
            3..=7 if width == 1 => {
                let [a, b] = [5, 70].map(|share| self.operand(other, depth, share));
                format!("icmp {} i{other} {a}, {b}", self.pick(&PREDICATES))
            }
            _ => {
                let operation = self.pick(&[
                    "add",
                    "add nsw",
                    "add nuw",
                    "sub",
                    "sub nsw",
                    "sub nuw",
                    "mul",
                    "mul nsw",
                    "mul nuw",
                    "and",
                    "and",
                    "and",
                    "or",
                    "or",
                    "or disjoint",
                    "xor",
                    "xor",
                    "shl",
                    "shl nuw",
                    "shl nsw",
                    "lshr",
                    "lshr exact",
                    "ashr",
                    "udiv",
                    "sdiv",
                    "sdiv exact",
                    "urem",
                    "srem",
                ]);
                let [a, b] = [12, 55].map(|share| self.operand(width, depth, share));
                format!("{operation} {ty} {a}, {b}")
            }
        };
        let name = format!("%v{}", self.values.len());
        self.lines += &format!("  {name} = {text}\n");
        self.values.push((width, name.clone()));
        name
    }

    /// `constant_share` is in percent.
    fn operand(&mut self, width: u32, depth: u32, constant_share: u32) -> String {
        if self.random.u32(..100) < constant_share {
            let sign = 1 << (width - 1);
            let usual = [0, 1, 1, 2, 3, 4, sign - 1, sign, 2 * sign - 1, self.random.u32(..)];
            return (usual[self.random.usize(..usual.len())] % (2 * sign)).to_string();
        }
        if self.random.u32(..4) < depth {
            return self.operation(width, depth - 1);
        }
        let known: Vec<&String> = self
            .values
            .iter()
            .filter(|(value_width, _)| *value_width == width)
            .map(|(_, name)| name)
            .collect();
        known[self.random.usize(..known.len())].clone()
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }
}
