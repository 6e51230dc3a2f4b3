//! Random compute shaders, each as GLSL and as the same algorithm in plain Rust.

use std::fmt::Write;

use fastrand::Rng;

/// What each local is in GLSL, so that vectors, arrays and structs all get their turn.
const PLACES: [&str; 9] = ["a", "b", "c", "v.x", "v.y", "t[0]", "t[1]", "s.first", "s.rest.y"];
const LOCALS: &str =
    "uint c = 3u; uvec2 v = uvec2(a, 5u); uint t[2] = uint[2](7u, b); S s = S(a, uvec2(1u, 2u));";
const OPERATORS: [&str; 12] = ["+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%", "min", "signed"];
const COMPARISONS: [&str; 5] = ["<", "==", "!=", ">=", "signed"];

pub const INVOCATIONS: usize = 8;

/// The last function is the one that `main` calls. Odd ones write back their `b`, and add to `dst`.
pub struct Shader(Vec<Vec<Statement>>);

enum Expression {
    Constant(u32),
    Local(usize),
    /// That of the loop at this depth.
    Counter(usize),
    Element(Box<Expression>),
    Operation(&'static str, Box<[Expression; 2]>),
    Choice(Box<(Test, Expression, Expression)>),
    Call(usize, Box<[Expression; 2]>),
}

enum Test {
    Compare(&'static str, Expression, Expression),
    Both(bool, Box<[Test; 2]>),
}

enum Statement {
    Assign(usize, Expression),
    Output(Expression),
    Call(usize, Expression),
    If(Test, Vec<Statement>, Vec<Statement>),
    /// A bound, and what decides whether the counter steps by two.
    For(u32, Expression, Vec<Statement>),
    DoWhile(u32, Test, Vec<Statement>),
    /// Cases fall through, and the last is the default.
    Switch(Expression, Vec<Vec<Statement>>),
    Break,
    Continue,
    Return(Expression),
}

#[derive(Clone, Copy, Default)]
struct Scope {
    function: usize,
    loops: usize,
    can_break: bool,
    depth: usize,
}

struct Maker(Rng);

impl Maker {
    fn statements(&mut self, scope: Scope) -> Vec<Statement> {
        let count = self.0.usize(if scope.depth == 0 { 2..5 } else { 0..4 });
        let mut all: Vec<Statement> = (0..count).map(|_| self.statement(scope)).collect();
        all.extend(match self.0.u8(..10) {
            0 | 1 if scope.can_break => Some(Statement::Break),
            2 if scope.loops > 0 => Some(Statement::Continue),
            3 | 4 if scope.depth > 0 => Some(Statement::Return(self.expression(scope, 1))),
            _ => None,
        });
        all
    }

    fn statement(&mut self, scope: Scope) -> Statement {
        let inner = Scope { depth: scope.depth + 1, ..scope };
        let body = Scope { loops: scope.loops + 1, can_break: true, ..inner };
        match self.0.usize(scope.depth * 2..scope.depth * 2 + 10) {
            _ if scope.depth > 3 => {
                Statement::Assign(self.0.usize(..PLACES.len()), self.expression(scope, 2))
            }
            0 | 6 => {
                Statement::For(self.0.u32(..4), self.expression(body, 1), self.statements(body))
            }
            1 | 7 => Statement::DoWhile(self.0.u32(..3), self.test(body, 1), self.statements(body)),
            2 | 8 => {
                let cases = (0..self.0.usize(1..4))
                    .map(|_| self.statements(Scope { can_break: true, ..inner }))
                    .collect();
                Statement::Switch(self.expression(scope, 1), cases)
            }
            3..=5 | 9 | 10 => {
                let otherwise = if self.0.bool() { self.statements(inner) } else { Vec::new() };
                Statement::If(self.test(scope, 2), self.statements(inner), otherwise)
            }
            11 if scope.function == 3 => Statement::Call(1, self.expression(scope, 1)),
            12 if scope.function % 2 == 1 => Statement::Output(self.expression(scope, 1)),
            _ => Statement::Assign(self.0.usize(..PLACES.len()), self.expression(scope, 2)),
        }
    }

    fn expression(&mut self, scope: Scope, depth: u32) -> Expression {
        let below = depth.saturating_sub(1);
        match self.0.u8(..if depth == 0 { 5 } else { 14 }) {
            0 => Expression::Constant([0, 1, 2, 9, u32::MAX][self.0.usize(..5)]),
            1 if scope.loops > 0 => Expression::Counter(self.0.usize(..scope.loops)),
            1..=5 => Expression::Local(self.0.usize(..PLACES.len())),
            6 if self.0.u8(..4) == 0 => Expression::Element(self.expression(scope, below).into()),
            7 => Expression::Choice(
                (
                    self.test(scope, below),
                    self.expression(scope, below),
                    self.expression(scope, below),
                )
                    .into(),
            ),
            8 if scope.function > 0 && self.0.bool() => {
                let callee = if scope.function == 3 && self.0.bool() { 2 } else { 0 };
                Expression::Call(callee, [(); 2].map(|()| self.expression(scope, below)).into())
            }
            _ => Expression::Operation(
                OPERATORS[self.0.usize(..OPERATORS.len())],
                [(); 2].map(|()| self.expression(scope, below)).into(),
            ),
        }
    }

    fn test(&mut self, scope: Scope, depth: u32) -> Test {
        match self.0.u8(..8) {
            0 if depth > 0 => {
                Test::Both(self.0.bool(), [(); 2].map(|()| self.test(scope, depth - 1)).into())
            }
            // `c` starts as 3, so this is often known, though glslang does not know it.
            1 | 2 => Test::Compare(
                COMPARISONS[self.0.usize(..4)],
                Expression::Local(2),
                Expression::Constant(3),
            ),
            _ => Test::Compare(
                COMPARISONS[self.0.usize(..5)],
                self.expression(scope, depth.min(1)),
                self.expression(scope, 0),
            ),
        }
    }
}

impl Shader {
    pub fn new(seed: u64) -> Shader {
        let mut maker = Maker(Rng::with_seed(seed));
        Shader(
            (0..4)
                .map(|function| {
                    maker.statements(Scope {
                        function,
                        depth: usize::from(function % 2 == 0),
                        ..Scope::default()
                    })
                })
                .collect(),
        )
    }

    /// It reads `src` at binding 0, and writes twice as many words to `dst` at binding 1.
    pub fn glsl(&self) -> String {
        let mut out = format!(
            "#version 450\nlayout(local_size_x = {INVOCATIONS}) in;\nstruct S {{ uint first; uvec2 rest; }};\n\
             layout(binding = 0) buffer Src {{ uint src[]; }};\nlayout(binding = 1) buffer Dst {{ uint dst[]; }};\n\
             #define ID gl_GlobalInvocationID.x\n"
        );
        for (index, body) in self.0.iter().enumerate() {
            let (mode, sum) = (["in", "inout"][index % 2], PLACES.join(" + "));
            writeln!(
                out,
                "uint f{index}(uint a, {mode} uint b) {{\n{LOCALS}\n{}return {sum};\n}}",
                block(body, 0)
            )
            .unwrap();
        }
        out + "void main() { uint b = ID; uint r = f3(src[ID], b); dst[2u * ID] = r ^ b; }\n"
    }

    pub fn expected(&self, source: &[u32]) -> Vec<u32> {
        let invocation = |(a, mut b): (&u32, u32)| {
            let mut output = 0;
            [self.call(3, *a, &mut b, &mut output) ^ b, output]
        };
        source.iter().zip(0..).flat_map(invocation).collect()
    }

    fn call(&self, function: usize, a: u32, b: &mut u32, output: &mut u32) -> u32 {
        let mut frame = Frame {
            shader: self,
            locals: [a, *b, 3, a, 5, 7, *b, a, 2],
            counters: Vec::new(),
            output,
        };
        let ending = frame.run(&self.0[function]);
        *b = frame.locals[1];
        match ending {
            Err(Exit::Return(value)) => value,
            _ => frame.locals.into_iter().fold(0, u32::wrapping_add),
        }
    }
}

fn block(statements: &[Statement], loops: usize) -> String {
    let line = |statement: &Statement| match statement {
        Statement::Assign(place, expression) => {
            format!("{} = {};\n", PLACES[*place], value(expression))
        }
        Statement::Output(expression) => format!("dst[2u * ID + 1u] += {};\n", value(expression)),
        Statement::Call(callee, expression) => {
            format!("a = f{callee}({}, c);\n", value(expression))
        }
        Statement::If(test, yes, no) if no.is_empty() => {
            format!("if {} {{\n{}}}\n", condition(test), block(yes, loops))
        }
        Statement::If(test, yes, no) => format!(
            "if {} {{\n{}}} else {{\n{}}}\n",
            condition(test),
            block(yes, loops),
            block(no, loops)
        ),
        Statement::For(bound, step, body) => {
            format!(
                "for (uint i{loops} = 0u; i{loops} < {bound}u; i{loops} += 1u + ({} & 1u)) {{\n{}}}\n",
                value(step),
                block(body, loops + 1)
            )
        }
        Statement::DoWhile(bound, test, body) => {
            format!(
                "{{ uint i{loops} = 0u; do {{\n{}}} while (i{loops}++ < {bound}u && {}); }}\n",
                block(body, loops + 1),
                condition(test)
            )
        }
        Statement::Switch(selector, cases) => {
            let label = |index| {
                if index + 1 == cases.len() { "default".into() } else { format!("case {index}u") }
            };
            let cases: String = cases
                .iter()
                .enumerate()
                .map(|(index, body)| format!("{}: {{\n{}}}\n", label(index), block(body, loops)))
                .collect();
            format!("switch ({} & 3u) {{\n{cases}}}\n", value(selector))
        }
        Statement::Break => "break;\n".into(),
        Statement::Continue => "continue;\n".into(),
        Statement::Return(expression) => format!("return {};\n", value(expression)),
    };
    statements.iter().map(line).collect()
}

fn value(expression: &Expression) -> String {
    match expression {
        Expression::Constant(number) => format!("{number}u"),
        Expression::Local(place) => PLACES[*place].into(),
        Expression::Counter(depth) => format!("i{depth}"),
        Expression::Element(index) => format!("t[{} & 1u]", value(index)),
        Expression::Choice(parts) => {
            format!("({} ? {} : {})", condition(&parts.0), value(&parts.1), value(&parts.2))
        }
        Expression::Call(callee, arguments) => {
            format!("f{callee}({}, {})", value(&arguments[0]), value(&arguments[1]))
        }
        Expression::Operation(operator, operands) => {
            match (*operator, operands.each_ref().map(value)) {
                ("<<" | ">>", [a, b]) => format!("({a} {operator} ({b} & 31u))"),
                ("/" | "%", [a, b]) => format!("({a} {operator} ({b} | 1u))"),
                ("min", [a, b]) => format!("min({a}, {b})"),
                ("signed", [a, b]) => format!("uint(-int({a}) >> ({b} & 7u))"),
                (_, [a, b]) => format!("({a} {operator} {b})"),
            }
        }
    }
}

fn condition(test: &Test) -> String {
    match test {
        Test::Compare("signed", a, b) => format!("(int({}) < int({}))", value(a), value(b)),
        Test::Compare(operator, a, b) => format!("({} {operator} {})", value(a), value(b)),
        Test::Both(is_and, tests) => format!(
            "({} {} !{})",
            condition(&tests[0]),
            if *is_and { "&&" } else { "||" },
            condition(&tests[1])
        ),
    }
}

enum Exit {
    Break,
    Continue,
    Return(u32),
}

struct Frame<'a> {
    shader: &'a Shader,
    locals: [u32; PLACES.len()],
    counters: Vec<u32>,
    output: &'a mut u32,
}

impl Frame<'_> {
    fn run(&mut self, statements: &[Statement]) -> Result<(), Exit> {
        statements.iter().try_for_each(|statement| self.step(statement))
    }

    fn step(&mut self, statement: &Statement) -> Result<(), Exit> {
        match statement {
            Statement::Assign(place, expression) => self.locals[*place] = self.value(expression),
            Statement::Output(expression) => {
                *self.output = self.output.wrapping_add(self.value(expression))
            }
            Statement::Call(callee, expression) => {
                self.locals[0] = self.shader.call(
                    *callee,
                    self.value(expression),
                    &mut self.locals[2],
                    self.output,
                )
            }
            Statement::If(test, yes, no) => self.run(if self.holds(test) { yes } else { no })?,
            Statement::For(0, ..) => {}
            Statement::For(bound, step, body) => self.repeat(body, &|frame, counter| {
                let next = counter + 1 + (frame.value(step) & 1);
                (next < *bound).then_some(next)
            })?,
            Statement::DoWhile(bound, test, body) => self.repeat(body, &|frame, counter| {
                *frame.counters.last_mut().unwrap() += 1;
                (counter < *bound && frame.holds(test)).then_some(counter + 1)
            })?,
            Statement::Switch(selector, cases) => {
                let first = (self.value(selector) as usize & 3).min(cases.len() - 1);
                match cases[first..].iter().try_for_each(|case| self.run(case)) {
                    Err(Exit::Break) => {}
                    ending => ending?,
                }
            }
            Statement::Break => return Err(Exit::Break),
            Statement::Continue => return Err(Exit::Continue),
            Statement::Return(expression) => return Err(Exit::Return(self.value(expression))),
        }
        Ok(())
    }

    /// Runs the body, and again for as long as `next` gives a counter.
    fn repeat(
        &mut self,
        body: &[Statement],
        next: &dyn Fn(&mut Self, u32) -> Option<u32>,
    ) -> Result<(), Exit> {
        let mut counter = Some(0);
        while let Some(current) = counter {
            self.counters.push(current);
            counter = match self.run(body) {
                Err(Exit::Return(value)) => return Err(Exit::Return(value)),
                Err(Exit::Break) => None,
                _ => next(self, current),
            };
            self.counters.pop();
        }
        Ok(())
    }

    fn value(&self, expression: &Expression) -> u32 {
        match expression {
            Expression::Constant(number) => *number,
            Expression::Local(place) => self.locals[*place],
            Expression::Counter(depth) => self.counters[*depth],
            Expression::Element(index) => self.locals[5 + (self.value(index) & 1) as usize],
            Expression::Choice(parts) => {
                self.value(if self.holds(&parts.0) { &parts.1 } else { &parts.2 })
            }
            Expression::Call(callee, arguments) => self.shader.call(
                *callee,
                self.value(&arguments[0]),
                &mut self.value(&arguments[1]),
                &mut 0,
            ),
            Expression::Operation(operator, operands) => {
                let [a, b] = operands.each_ref().map(|operand| self.value(operand));
                match *operator {
                    "+" => a.wrapping_add(b),
                    "-" => a.wrapping_sub(b),
                    "*" => a.wrapping_mul(b),
                    "&" => a & b,
                    "|" => a | b,
                    "^" => a ^ b,
                    "<<" => a << (b & 31),
                    ">>" => a >> (b & 31),
                    "/" => a / (b | 1),
                    "%" => a % (b | 1),
                    "min" => a.min(b),
                    _ => ((a as i32).wrapping_neg() >> (b & 7)) as u32,
                }
            }
        }
    }

    fn holds(&self, test: &Test) -> bool {
        match test {
            Test::Both(true, tests) => self.holds(&tests[0]) && !self.holds(&tests[1]),
            Test::Both(false, tests) => self.holds(&tests[0]) || !self.holds(&tests[1]),
            Test::Compare(operator, a, b) => match (*operator, self.value(a), self.value(b)) {
                ("<", a, b) => a < b,
                ("==", a, b) => a == b,
                ("!=", a, b) => a != b,
                (">=", a, b) => a >= b,
                (_, a, b) => (a as i32) < b as i32,
            },
        }
    }
}
