//! Seeded small functions that are rich in flags, poison, `undef` and edge constants, with branches,
//! short loops, memory and calls. Unlike `programs`, they do not avoid undefined behaviour.

use fastrand::Rng;

const PRELUDE: &str = "@g = global i8 0
declare void @use(i8)
declare i8 @next()
declare void @touch(ptr)
declare i8 @pure(i8) nounwind willreturn memory(none)
";

const WIDTHS: [u32; 7] = [1, 4, 4, 8, 8, 8, 32];

#[rustfmt::skip]
const BINARY: [&str; 31] = [
    "add", "add nsw", "add nuw", "add nuw nsw", "sub", "sub nsw", "sub nuw", "mul", "mul nsw",
    "mul nuw", "and", "and", "and", "or", "or", "or disjoint", "xor", "xor", "shl", "shl nuw",
    "shl nsw", "lshr", "lshr exact", "ashr", "ashr exact", "udiv", "udiv exact", "sdiv",
    "sdiv exact", "urem", "srem",
];

const PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const INTRINSICS: [&str; 8] =
    ["smax", "smin", "umax", "umin", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];

/// A module whose one definition is `@f`.
pub fn function(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let uses_memory = random.bool();
    let mut writer = Writer { random, uses_memory, block: "entry".into(), ..Writer::default() };
    let mut parameters = Vec::new();
    for (name, width) in [("%a", 8), ("%b", 8), ("%c", 1), ("%d", 4), ("%e", 32)] {
        parameters.push(format!("i{width} {}{name}", writer.pick(&["", "noundef "])));
        writer.values.push((width, name.into()));
    }
    if uses_memory {
        parameters.push(format!("ptr {}%p", writer.pick(&["", "noalias ", "dereferenceable(2) "])));
        parameters.push("ptr noundef %q".into());
        writer.lines += "  %s = alloca i8\n  %t = alloca [4 x i8], align 4\n";
    }
    writer.statements(2);
    let width = writer.pick(&WIDTHS);
    let result = writer.operation(width, 2);
    let (parameters, body) = (parameters.join(", "), writer.lines);
    format!(
        "{PRELUDE}define i{width} @f({parameters}) {{\nentry:\n{body}  ret i{width} {result}\n}}\n"
    )
}

#[derive(Default)]
struct Writer {
    random: Rng,
    uses_memory: bool,
    /// Those that dominate the end of the text, with their widths.
    values: Vec<(u32, String)>,
    block: String,
    names: u32,
    lines: String,
}

impl Writer {
    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(..=depth + 1) {
            match self.random.u32(..10) {
                0..=2 if depth > 0 => self.branches(depth - 1),
                3 if depth > 0 => self.counted_loop(depth - 1),
                4..=6 if self.uses_memory => {
                    let (value, pointer) = (self.operand(8, 1, 30), self.pointer());
                    self.line(&format!("store i8 {value}, ptr {pointer}"));
                }
                7 if self.uses_memory => {
                    let pointer = self.pointer();
                    self.line(&format!("call void @touch(ptr {pointer})"));
                }
                8 => {
                    let value = self.operand(8, 2, 5);
                    self.line(&format!("call void @use(i8 {value})"));
                }
                _ => {
                    let width = self.pick(&WIDTHS);
                    self.operation(width, 1);
                }
            }
        }
    }

    /// An `if` or a `switch`, and a phi of what its arms give.
    fn branches(&mut self, depth: u32) {
        let ([first, second, third, join], width) =
            ([(); 4].map(|()| self.name("b")), self.pick(&WIDTHS));
        let mut arms = vec![first.clone(), second.clone()];
        if self.random.u32(..4) == 0 {
            let (value, case) = (self.operand(4, 1, 3), self.random.i32(1..8));
            self.line(&format!("switch i4 {value}, label %{first} [i4 0, label %{second} i4 {case}, label %{third}]"));
            arms.push(third);
        } else {
            let condition = self.operand(1, 2, 3);
            self.line(&format!("br i1 {condition}, label %{first}, label %{second}"));
        }
        let (known, mut incoming) = (self.values.len(), Vec::new());
        for arm in arms {
            self.start(arm);
            self.statements(depth);
            let value = self.operand(width, 1, 40);
            incoming.push(format!("[{value}, %{}]", self.block));
            self.line(&format!("br label %{join}"));
            self.values.truncate(known);
        }
        self.start(join);
        self.define(width, &format!("phi i{width} {}", incoming.join(", ")));
    }

    /// It carries a value, and mostly goes round a few times.
    fn counted_loop(&mut self, depth: u32) {
        let [header, latch, exit] = [(); 3].map(|()| self.name("b"));
        let [stepped, carried] = [(); 2].map(|()| self.name("%v"));
        let (first, entry) = (self.operand(8, 1, 40), self.block.clone());
        let limit = match self.random.u32(..4) {
            0 => self.operand(4, 0, 0),
            _ => self.random.u32(1..4).to_string(),
        };
        self.line(&format!("br label %{header}"));
        self.start(header.clone());
        let counter = self.define(4, &format!("phi i4 [0, %{entry}], [{stepped}, %{latch}]"));
        let sum = self.define(8, &format!("phi i8 [{first}, %{entry}], [{carried}, %{latch}]"));
        self.statements(depth);
        let (operation, part) = (self.pick(&BINARY[..18]), self.operand(8, 1, 20));
        self.line(&format!("br label %{latch}"));
        self.start(latch);
        self.line(&format!("{carried} = {operation} i8 {sum}, {part}"));
        let flag = self.pick(&["", "nuw", "nsw"]);
        self.line(&format!("{stepped} = add {flag} i4 {counter}, 1"));
        let predicate = self.pick(&["ult", "slt", "ne", "ule"]);
        let goes_on = self.define(1, &format!("icmp {predicate} i4 {stepped}, {limit}"));
        self.line(&format!("br i1 {goes_on}, label %{header}, label %{exit}"));
        self.start(exit);
        self.values.push((8, carried));
    }

    fn operation(&mut self, width: u32, depth: u32) -> String {
        let (ty, other) = (format!("i{width}"), self.pick(&WIDTHS));
        let text = match self.random.u32(..20) {
            0 | 1 if other < width => {
                let cast = self.pick(&["zext", "sext", "zext nneg"]);
                format!("{cast} i{other} {} to {ty}", self.operand(other, depth, 3))
            }
            0 | 1 if other > width => {
                let flag = self.pick(&["", "nuw", "nsw"]);
                format!("trunc {flag} i{other} {} to {ty}", self.operand(other, depth, 3))
            }
            2 | 3 => {
                let condition = self.operand(1, depth, 5);
                let [a, b] = [40, 60].map(|share| self.operand(width, depth, share));
                format!("select i1 {condition}, {ty} {a}, {ty} {b}")
            }
            4 => format!("freeze {ty} {}", self.operand(width, depth, 10)),
            5 if width > 1 => {
                let (name, [a, b]) = (
                    self.pick(&INTRINSICS),
                    [5, 50].map(|share| self.operand(width, depth, share)),
                );
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b})")
            }
            6 if width > 1 => {
                let (name, a) =
                    (self.pick(&["abs", "ctlz", "cttz"]), self.operand(width, depth, 20));
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, i1 {})", self.random.bool())
            }
            7 => return self.through_a_vector(width, depth),
            8..=11 if width == 8 && self.uses_memory => format!("load i8, ptr {}", self.pointer()),
            12 if width == 8 && self.random.bool() => "call i8 @next()".into(),
            12 if width == 8 => format!("call i8 @pure(i8 {})", self.operand(8, depth, 20)),
            8..=15 if width == 1 => {
                let [a, b] = [5, 60].map(|share| self.operand(other, depth, share));
                let (flag, predicate) =
                    (self.pick(&["", "", "", "samesign"]), self.pick(&PREDICATES));
                format!("icmp {flag} {predicate} i{other} {a}, {b}")
            }
            _ => {
                let [a, b] = [12, 55].map(|share| self.operand(width, depth, share));
                format!("{} {ty} {a}, {b}", self.pick(&BINARY))
            }
        };
        self.define(width, &text)
    }

    fn through_a_vector(&mut self, width: u32, depth: u32) -> String {
        let ([built, result], ty) = ([(); 2].map(|()| self.name("%v")), format!("<2 x i{width}>"));
        let ([a, b, c, d], lane) =
            ([(); 4].map(|()| self.constant(width)), self.operand(width, depth, 5));
        let (operation, index) = (self.pick(&BINARY), self.random.u32(..2));
        self.line(&format!(
            "{built} = insertelement {ty} <i{width} {a}, i{width} {b}>, i{width} {lane}, i32 0"
        ));
        self.line(&format!("{result} = {operation} {ty} {built}, <i{width} {c}, i{width} {d}>"));
        self.define(width, &format!("extractelement {ty} {result}, i32 {index}"))
    }

    fn pointer(&mut self) -> String {
        let base = self.pick(&["%p", "%q", "%s", "%s", "%t", "%t", "@g"]);
        if matches!(base, "%s" | "@g") || self.random.bool() {
            return base.into();
        }
        let (name, flag) = (self.name("%v"), self.pick(&["", "inbounds", "nuw"]));
        let index =
            if self.random.u32(..4) == 0 { "%d".into() } else { self.random.u32(..4).to_string() };
        self.line(&format!("{name} = getelementptr {flag} i8, ptr {base}, i4 {index}"));
        name
    }

    /// `constant_share` is in percent.
    fn operand(&mut self, width: u32, depth: u32, constant_share: u32) -> String {
        if self.random.u32(..100) < constant_share {
            return self.constant(width);
        } else if self.random.u32(..4) < depth {
            return self.operation(width, depth - 1);
        }
        let known: Vec<&String> =
            self.values.iter().filter(|(it, _)| *it == width).map(|(_, name)| name).collect();
        // The latest are the likeliest, so that little is dead.
        known[self.random.usize(..known.len()).max(self.random.usize(..known.len()))].clone()
    }

    fn constant(&mut self, width: u32) -> String {
        let sign = 1u64 << (width - 1);
        let edges =
            [0, 1, 1, 2, 3, 4, width.into(), sign - 1, sign, 2 * sign - 1, self.random.u64(..)];
        match self.random.u32(..16) {
            0 => "undef".into(),
            1 => "poison".into(),
            _ => (self.pick(&edges) % (2 * sign)).to_string(),
        }
    }

    fn define(&mut self, width: u32, text: &str) -> String {
        let name = self.name("%v");
        self.line(&format!("{name} = {text}"));
        self.values.push((width, name.clone()));
        name
    }

    fn start(&mut self, block: String) {
        self.lines += &format!("{block}:\n");
        self.block = block;
    }

    fn line(&mut self, text: &str) {
        self.lines += &format!("  {text}\n");
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())]
    }
}
