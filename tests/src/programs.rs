//! Seeded random programs that end, and mostly have no undefined behaviour.
//!
//! They look like a front end's output, with every variable in memory, which makes any control flow
//! valid. `@f(i32, i32, ptr)` is public, and `@main` prints what it gives for a few arguments.

use std::fmt::Write;

use fastrand::Rng;

const PRELUDE: &str = r#"target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
%pair = type { i32, i8, [2 x i32] }
@format = private constant [4 x i8] c"%d\0A\00"
@counter = global i32 3
@hidden = internal global i32 7
@table = internal constant [4 x i32] [i32 5, i32 -1, i32 0, i32 64]
declare i32 @printf(ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare {i32, i1} @llvm.sadd.with.overflow.i32(i32, i32)
"#;

const VARIABLES: u32 = 4;

pub fn program(seed: u64) -> String {
    let mut writer =
        Writer { random: Rng::with_seed(seed), text: PRELUDE.into(), ..Writer::default() };
    for name in ["g0", "g1", "f"] {
        writer.function(name);
        writer.callees.push(name);
    }
    writer.text += "define i32 @main() {\n  %memory = alloca [4 x i32]\n";
    writer.line("call void @llvm.memcpy.p0.p0.i64(ptr %memory, ptr @table, i64 16, i1 false)");
    for (a, b) in [(0, 1), (3, 2), (-7, 100)] {
        let result = writer.value(&format!("call i32 @f(i32 {a}, i32 {b}, ptr %memory)"));
        let stored = writer.value("load i32, ptr %memory");
        writer.print(&result);
        writer.print(&stored);
    }
    writer.text + "  ret i32 0\n}\n"
}

#[derive(Default)]
struct Writer {
    random: Rng,
    text: String,
    names: u32,
    callees: Vec<&'static str>,
    /// Where `continue` and `break` go, for each loop around the statement.
    loops: Vec<[String; 2]>,
    /// The blocks that a `goto` may reach.
    labels: Vec<String>,
    /// Expressions to repeat, so that there are redundancies.
    seeds: Vec<u64>,
}

impl Writer {
    fn function(&mut self, name: &'static str) {
        let linkage = if name == "f" { "" } else { "internal " };
        _ = writeln!(self.text, "define {linkage}i32 @{name}(i32 %a, i32 %b, ptr %p) {{\nentry:");
        for index in 0..VARIABLES {
            self.line(&format!("%v{index} = alloca i32"));
        }
        for depth in 0..3 {
            self.line(&format!("%i{depth} = alloca i32\n  store i32 0, ptr %i{depth}"))
        }
        self.line("%fuel = alloca i32\n  %s = alloca %pair\n  %t = alloca %pair\n  %array = alloca [4 x i32]");
        for (index, start) in ["%a", "%b", "0", "1"].into_iter().enumerate() {
            self.line(&format!("store i32 {start}, ptr %v{index}"));
        }
        self.line("store i32 6, ptr %fuel\n  store %pair { i32 1, i8 2, [2 x i32] [i32 3, i32 4] }, ptr %s");
        self.line("call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 16, i1 false)");
        self.line("call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr @table, i64 16, i1 false)");
        self.labels.clear();
        self.statements(if name == "f" { 3 } else { 1 });
        let mut sum = self.expression(1);
        if name == "g1" && self.random.bool() {
            // Recursion, at times in tail position.
            let (again, done) = (self.name("again"), self.name("done"));
            let rest = self.value("and i32 %a, 3");
            let is_done = self.value(&format!("icmp eq i32 {rest}, 0"));
            self.line(&format!("br i1 {is_done}, label %{done}, label %{again}\n{again}:"));
            let less = self.value(&format!("sub nuw i32 {rest}, 1"));
            let mut result = self.value(&format!("call i32 @g1(i32 {less}, i32 {sum}, ptr %p)"));
            if self.random.bool() {
                result = self.value(&format!("add i32 {result}, %b"));
            }
            self.line(&format!("ret i32 {result}\n{done}:"));
        }
        for index in 0..self.random.u32(..=VARIABLES) {
            let variable = self.value(&format!("load i32, ptr %v{index}"));
            sum = self.value(&format!("xor i32 {sum}, {variable}"));
        }
        self.line(&format!("ret i32 {sum}\n}}"));
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(1..=depth + 2) {
            match self.random.u32(..if depth == 0 { 9 } else { 17 }) {
                0..=4 => {
                    let (value, place) = (self.expression(2), self.place());
                    self.line(&format!("store i32 {value}, ptr {place}"));
                }
                5 => self.bulk_memory(),
                6 => self.call(),
                7 => self.escape(),
                8 => {
                    let label = self.name("label");
                    self.line(&format!("br label %{label}\n{label}:"));
                    self.labels.push(label);
                }
                9..=11 => self.choice(depth - 1),
                12 | 13 => self.switch(depth - 1),
                _ => self.repetition(depth - 1),
            }
        }
    }

    fn choice(&mut self, depth: u32) {
        let (condition, [yes, no, join]) =
            (self.condition(), ["then", "else", "join"].map(|stem| self.name(stem)));
        self.line(&format!("br i1 {condition}, label %{yes}, label %{no}\n{yes}:"));
        self.statements(depth);
        self.line(&format!("br label %{join}\n{no}:"));
        if self.random.bool() {
            self.statements(depth);
        }
        self.line(&format!("br label %{join}\n{join}:"));
    }

    /// Cases share blocks and fall through.
    fn switch(&mut self, depth: u32) {
        let value = self.expression(1);
        let value = self.value(&format!("and i32 {value}, 7"));
        let blocks: Vec<String> = (0..self.random.u32(2..5)).map(|_| self.name("case")).collect();
        let mut cases = String::new();
        for case in 0..self.random.u32(1..9) {
            if self.random.u32(..4) > 0 {
                _ = write!(cases, " i32 {case}, label %{}", self.pick(&blocks));
            }
        }
        let default = self.pick(&blocks);
        self.line(&format!("switch i32 {value}, label %{default} [{cases} ]"));
        for (index, block) in blocks.iter().enumerate() {
            _ = writeln!(self.text, "{block}:");
            if index + 1 < blocks.len() {
                self.statements(depth);
                let next = &blocks[if self.random.bool() { index + 1 } else { blocks.len() - 1 }];
                self.line(&format!("br label %{next}"));
            }
        }
    }

    fn repetition(&mut self, depth: u32) {
        let counter = format!("%i{}", self.loops.len());
        let [head, body, next, exit] = ["head", "body", "next", "exit"].map(|stem| self.name(stem));
        let bound = match self.random.bool() {
            true => self.random.u32(..5).to_string(),
            false => {
                let value = self.expression(1);
                self.value(&format!("and i32 {value}, 3"))
            }
        };
        let first = if self.random.u32(..4) == 0 { &body } else { &head };
        // The bound is in memory too, because a goto may enter the loop from the side.
        let limit = self.name("%limit");
        let entry = self.text.rfind("entry:\n").expect("a function is open") + "entry:\n".len();
        self.text
            .insert_str(entry, &format!("  {limit} = alloca i32\n  store i32 2, ptr {limit}\n"));
        self.line(&format!("store i32 {bound}, ptr {limit}\n  store i32 0, ptr {counter}\n  br label %{first}\n{head}:"));
        let [count, bound] =
            [&counter, &limit].map(|place| self.value(&format!("load i32, ptr {place}")));
        let goes_on = self.value(&format!("icmp slt i32 {count}, {bound}"));
        self.line(&format!("br i1 {goes_on}, label %{body}, label %{exit}\n{body}:"));
        self.loops.push([next.clone(), exit.clone()]);
        self.statements(depth);
        self.loops.pop();
        self.line(&format!("br label %{next}\n{next}:"));
        let count = self.value(&format!("load i32, ptr {counter}"));
        let count = self.value(&format!("add nsw i32 {count}, 1"));
        self.line(&format!("store i32 {count}, ptr {counter}\n  br label %{head}\n{exit}:"));
    }

    /// A conditional `break`, `continue`, `return` or `goto`. The last may make a loop irreducible.
    fn escape(&mut self) {
        let (mut condition, rest) = (self.condition(), self.name("rest"));
        let target = match self.random.u32(..3) {
            0 | 1 if !self.labels.is_empty() => {
                let fuel = self.value("load i32, ptr %fuel");
                let less = self.value(&format!("sub i32 {fuel}, 1"));
                self.line(&format!("store i32 {less}, ptr %fuel"));
                let has_fuel = self.value(&format!("icmp sgt i32 {fuel}, 0"));
                condition = self.value(&format!("and i1 {condition}, {has_fuel}"));
                self.pick(&self.labels.clone())
            }
            _ if !self.loops.is_empty() => self.pick(&self.loops.concat()),
            _ => {
                let early = self.name("early");
                self.line(&format!("br i1 {condition}, label %{early}, label %{rest}\n{early}:"));
                let result = self.expression(1);
                return self.line(&format!("ret i32 {result}\n{rest}:"));
            }
        };
        self.line(&format!("br i1 {condition}, label %{target}, label %{rest}\n{rest}:"));
    }

    fn bulk_memory(&mut self) {
        let [target, source] = self.pick(&[["%s", "%t"], ["%t", "%s"], ["%array", "@table"]]);
        match self.random.u32(..4) {
            0 => self.line(&format!(
                "call void @llvm.memset.p0.i64(ptr {target}, i8 1, i64 8, i1 false)"
            )),
            1 => {
                let whole = self.value("load %pair, ptr %s");
                let value = self.expression(1);
                let changed = self.value(&format!("insertvalue %pair {whole}, i32 {value}, 2, 1"));
                self.line(&format!("store %pair {changed}, ptr %t"));
            }
            _ => self.line(&format!(
                "call void @llvm.memcpy.p0.p0.i64(ptr {target}, ptr {source}, i64 16, i1 false)"
            )),
        }
    }

    fn call(&mut self) {
        let a = self.expression(1);
        if self.callees.is_empty() || self.random.u32(..3) == 0 {
            return self.print(&a);
        }
        let (callee, b, memory) =
            (self.pick(&self.callees.clone()), self.expression(0), self.pick(&["%p", "%array"]));
        let result = self.value(&format!("call i32 @{callee}(i32 {a}, i32 {b}, ptr {memory})"));
        let place = self.place();
        self.line(&format!("store i32 {result}, ptr {place}"));
    }

    /// The address of an `i32`.
    fn place(&mut self) -> String {
        let (whole, member) =
            (self.pick(&["%s", "%t"]), self.pick(&["i32 0", "i32 2, i32 0", "i32 2, i32 1"]));
        match self.random.u32(..12) {
            0 => self.pick(&["@counter", "@hidden", "%p"]).into(),
            1 | 2 => {
                self.value(&format!("getelementptr inbounds %pair, ptr {whole}, i32 0, {member}"))
            }
            3 | 4 => {
                let (index, base) = (self.expression(0), self.pick(&["%p", "%array"]));
                let index = self.value(&format!("and i32 {index}, 3"));
                self.value(&format!("getelementptr inbounds i32, ptr {base}, i32 {index}"))
            }
            _ => format!("%v{}", self.random.u32(..VARIABLES)),
        }
    }

    fn condition(&mut self) -> String {
        let predicate =
            self.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
        let (left, right) = (self.expression(1), self.expression(0));
        let test = self.value(&format!("icmp {predicate} i32 {left}, {right}"));
        let form = self.random.u32(..10);
        let other = if form < 3 { self.condition() } else { return test };
        self.value(&match form {
            0 => format!("select i1 {test}, i1 {other}, i1 false"),
            _ => format!("{} i1 {test}, {other}", ["or", "xor"][form as usize - 1]),
        })
    }

    fn expression(&mut self, depth: u32) -> String {
        let seed = match self.random.u32(..4) {
            0 if !self.seeds.is_empty() => {
                self.seeds[self.random.usize(self.seeds.len().saturating_sub(6)..self.seeds.len())]
            }
            _ => self.random.u64(..),
        };
        let (outer, seeds) = (
            std::mem::replace(&mut self.random, Rng::with_seed(seed)),
            std::mem::take(&mut self.seeds),
        );
        let value = self.fresh_expression(depth);
        (self.random, self.seeds) = (outer, seeds);
        self.seeds.push(seed);
        value
    }

    fn fresh_expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(..5) == 0 {
            let place = match self.random.u32(..8) {
                0 | 1 => {
                    return self
                        .pick(&[0, 0, 1, 1, 2, 3, 4, 8, 31, 255, -1, -2, i32::MIN, i32::MAX])
                        .to_string();
                }
                2 => return self.pick(&["%a", "%b"]).into(),
                3 => format!("%i{}", self.loops.len().saturating_sub(1)),
                _ => self.place(),
            };
            return self.value(&format!("load i32, ptr {place}"));
        }
        let (mut a, mut b) = (self.expression(depth - 1), self.expression(depth - 1));
        let operation = match self.random.u32(..16) {
            0..=5 => self.pick(&["add", "sub", "mul", "and", "or", "xor"]),
            6 | 7 => {
                // Mostly small, so that the flag is true.
                if self.random.u32(..8) > 0 {
                    [a, b] = [a, b].map(|operand| self.value(&format!("and i32 {operand}, 255")));
                }
                self.pick(&["add nsw", "add nuw", "sub nsw", "mul nsw", "mul nuw nsw"])
            }
            8 | 9 => {
                b = self.value(&format!("and i32 {b}, 15"));
                self.pick(&["shl", "lshr", "ashr"])
            }
            10 => {
                b = self.value(&format!("lshr i32 {b}, 1"));
                b = self.value(&format!("or i32 {b}, 2"));
                self.pick(&["udiv", "sdiv", "urem", "srem"])
            }
            11 => {
                let condition = self.condition_of(&a, &b);
                return self.value(&format!("select i1 {condition}, i32 {a}, i32 {b}"));
            }
            12 => {
                let (narrow, extension) =
                    (self.pick(&["i1", "i8", "i16"]), self.pick(&["zext", "sext"]));
                let cut = self.value(&format!("trunc i32 {a} to {narrow}"));
                return self.value(&format!("{extension} {narrow} {cut} to i32"));
            }
            _ => return self.rare_expression(&a, &b),
        };
        self.value(&format!("{operation} i32 {a}, {b}"))
    }

    fn rare_expression(&mut self, a: &str, b: &str) -> String {
        let steps: &[&str] = match self.random.u32(..7) {
            0 => &["call i32 @llvm.smax.i32(i32 A, i32 B)"],
            1 => &["call i32 @llvm.umin.i32(i32 A, i32 B)"],
            2 => &[
                "call {i32, i1} @llvm.sadd.with.overflow.i32(i32 A, i32 B)",
                "extractvalue {i32, i1} $, 1",
                "zext i1 $ to i32",
            ],
            3 => &[
                "sitofp i32 A to double",
                "fmul double $, 2.5e-1",
                "fadd double $, 1.0",
                "fptosi double $ to i32",
            ],
            4 => &[
                "insertelement <2 x i32> <i32 1, i32 9>, i32 A, i32 0",
                "mul <2 x i32> $, $",
                "bitcast <2 x i32> $ to i64",
                "lshr i64 $, 16",
                "trunc i64 $ to i32",
            ],
            5 => {
                &["getelementptr inbounds i8, ptr %s, i64 1", "load i8, ptr $", "sext i8 $ to i32"]
            }
            _ => &["icmp ult i32 A, B", "zext i1 $ to i32", "freeze i32 $"],
        };
        let step = |last: String, step: &&str| {
            self.value(&step.replace('A', a).replace('B', b).replace('$', &last))
        };
        steps.iter().fold(String::new(), step)
    }

    fn condition_of(&mut self, a: &str, b: &str) -> String {
        let (predicate, right) =
            (self.pick(&["eq", "ne", "slt", "sgt", "ult"]), self.pick(&[b, "0", "1"]));
        self.value(&format!("icmp {predicate} i32 {a}, {right}"))
    }

    fn print(&mut self, value: &str) {
        self.value(&format!("call i32 (ptr, ...) @printf(ptr @format, i32 {value})"));
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}.{}", self.names)
    }

    fn value(&mut self, instruction: &str) -> String {
        let name = self.name("%x");
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn line(&mut self, line: &str) {
        _ = writeln!(self.text, "  {line}");
    }
}
