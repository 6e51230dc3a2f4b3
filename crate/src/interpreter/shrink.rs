//! Makes the input of a counterexample small, while it still shows a difference.

use super::datum::lane_type;
use super::literal::{BufferText, brackets, split};
use super::refinement::{STEPS, limited};
use super::trial::{Finding, Rewrite};
use crate::eval::Scalar;
use crate::ir::{Module, Type};
use crate::verdict::TestInput;

const MOST_TRIALS: usize = 400;

/// How many members of one value or list are shrunk one by one.
const MOST_MEMBERS: usize = 32;

/// The simplest values of each kind, in order.
const BITS: &[&str] = &["false", "true"];
const INTEGERS: &[&str] = &["0", "1", "-1", "2", "3", "4"];
const FLOATS: &[&str] = &["0.0", "1.0", "-1.0", "2.0", "-0.0"];
const POINTERS: &[&str] = &["buffer", "null"];

struct Shrinker<'a> {
    rewrite: &'a Rewrite<'a>,
    input: TestInput,
    difference: String,
    trials: usize,
    steps: u64,
}

/// The smaller input, and the difference that it shows.
pub(crate) fn shrink(
    rewrite: &Rewrite,
    input: TestInput,
    difference: String,
) -> (TestInput, String) {
    let module = &rewrite.checker.before.module;
    let parameters = module.function(rewrite.old).map_or(&[][..], |it| it.parameters());
    let mut shrinker = Shrinker { rewrite, input, difference, trials: 0, steps: 0 };
    loop {
        let start = shrinker.input.clone();
        for index in (0..start.givens.len()).rev() {
            if !shrinker.attempt(&|input| _ = input.givens.remove(index)) {
                shrinker.simplify(&|input| &mut input.givens[index], &|text| {
                    simpler_givens(module, text)
                });
            }
        }
        for (index, parameter) in parameters.iter().enumerate() {
            shrinker.simplify(&|input| &mut input.arguments[index], &|text| {
                simpler(module, parameter.ty, text)
            });
        }
        if shrinker.input.seed != 0 {
            shrinker.attempt(&|input| input.seed = 0);
        }
        if shrinker.input == start {
            return (shrinker.input, shrinker.difference);
        }
    }
}

impl Shrinker<'_> {
    /// Puts simpler texts in one place for as long as one of them will do.
    fn simplify(
        &mut self,
        place: &dyn Fn(&mut TestInput) -> &mut String,
        simpler: &dyn Fn(&str) -> Vec<String>,
    ) {
        while !self.is_spent() {
            let candidates = simpler(place(&mut self.input));
            if !candidates.iter().any(|text| self.attempt(&|input| place(input).clone_from(text))) {
                break;
            }
        }
    }

    /// Keeps the change if a difference stays.
    fn attempt(&mut self, change: &dyn Fn(&mut TestInput)) -> bool {
        if self.is_spent() {
            return false;
        }
        self.trials += 1;
        let mut input = self.input.clone();
        change(&mut input);
        let Ok(mut trial) = self.rewrite.begin(&input, &limited(STEPS)) else { return false };
        let finding = trial.judge();
        self.steps += trial.steps + trial.after.map_or(0, |after| after.steps);
        let Finding::Differs(difference) = finding else { return false };
        (self.input, self.difference) = (input, difference);
        true
    }

    fn is_spent(&self) -> bool {
        self.trials >= MOST_TRIALS || self.steps > 2 * STEPS
    }
}

fn simpler_givens(module: &Module, text: &str) -> Vec<String> {
    if let Some((name, list)) = text.split_once(" = ") {
        return simpler_lists(list).iter().map(|list| format!("{name} = {list}")).collect();
    }
    let Some((name, results)) = text.split_once(" returns ") else { return Vec::new() };
    let function = module.find(name.trim_start_matches('@')).and_then(|id| module.function(id));
    let ty = function.map_or(Type::I32, |function| function.result_type());
    let results = split(results);
    let lists =
        shorter(&results).chain(each_simpler(&results, &|_, text| simpler(module, ty, text)));
    lists.map(|list| format!("{name} returns {list}")).collect()
}

/// Literals of type `ty` that are simpler than `text`, the simplest first.
fn simpler(module: &Module, ty: Type, text: &str) -> Vec<String> {
    let context = module.context();
    if let Some(count) = context.member_count(ty) {
        let [open, close] = brackets(module, ty);
        let parts = match text.strip_prefix(open).and_then(|text| text.strip_suffix(close)) {
            Some(inside) => split(inside),
            None => vec![text; count.min(MOST_MEMBERS as u64) as usize],
        };
        let member = |index: usize, text: &str| {
            simpler(module, context.member_type(ty, index as u64).unwrap_or(Type::I8), text)
        };
        let simplest = parts.iter().enumerate().map(|(index, part)| {
            member(index, part).into_iter().next().unwrap_or_else(|| (*part).into())
        });
        let simplest: Vec<String> = simplest.collect();
        let at_once = (simplest != parts).then(|| simplest.join(", "));
        let lists = at_once.into_iter().chain(each_simpler(&parts, &member));
        return lists.map(|list| format!("{open}{list}{close}")).collect();
    }
    match lane_type(module, ty) {
        _ if context.is_pointer(ty) => simpler_pointers(text),
        Some(Scalar::Integer(width)) if width.bits() == 1 => simpler_scalars(BITS, text),
        Some(Scalar::Integer(_)) => simpler_scalars(INTEGERS, text),
        Some(Scalar::Float(_)) => simpler_scalars(FLOATS, text),
        None => Vec::new(),
    }
}

fn simpler_scalars(simplest: &[&str], text: &str) -> Vec<String> {
    let earlier = simplest.iter().take_while(|simple| **simple != text);
    let mut texts: Vec<String> = earlier.map(|simple| (*simple).into()).collect();
    if text == "undef" {
        texts.push("poison".into());
    }
    if let (Ok(number), true) = (text.parse::<i128>(), simplest == INTEGERS) {
        let low_byte = number % 256;
        let smaller = [low_byte, number >> 32, number >> 8, number / 2, number - number / 8];
        let smaller = smaller
            .into_iter()
            .filter(|small| (5..number.unsigned_abs()).contains(&small.unsigned_abs()));
        texts.extend(smaller.map(|small| small.to_string()));
    }
    texts
}

fn simpler_pointers(text: &str) -> Vec<String> {
    let mut texts = simpler_scalars(POINTERS, text);
    if text.starts_with(['%', '@']) {
        texts.extend(text.rsplit_once(['+', '-']).map(|(name, _)| name.into()));
    }
    let buffer = BufferText::of(text);
    let lists = simpler_lists(buffer.contents);
    let plainer = [
        BufferText { size: None, ..buffer },
        BufferText { misalignment: 0, ..buffer },
        BufferText { contents: "buffer", ..buffer },
    ];
    let plainer =
        plainer.into_iter().chain(lists.iter().map(|contents| BufferText { contents, ..buffer }));
    if text.starts_with(['b', '[', '"']) {
        texts.extend(plainer.filter(|plain| *plain != buffer).map(|plain| plain.to_string()));
    }
    texts
}

/// Of a list such as `[i8 1, 2]`.
fn simpler_lists(text: &str) -> Vec<String> {
    let inside = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let Some((ty, elements)) = inside.and_then(|inside| inside.split_once(' ')) else {
        return Vec::new();
    };
    let simplest = match ty {
        "ptr" => POINTERS,
        _ if ty.starts_with('i') => INTEGERS,
        _ if ty.starts_with(char::is_alphabetic) => FLOATS,
        _ => return Vec::new(),
    };
    let element =
        |_, text: &str| if text == "?" { Vec::new() } else { simpler_scalars(simplest, text) };
    let elements = split(elements);
    let lists = shorter(&elements).chain(each_simpler(&elements, &element));
    lists.map(|list| format!("[{ty} {list}]")).collect()
}

/// The first half of the parts, and all but the last.
fn shorter(parts: &[&str]) -> impl Iterator<Item = String> {
    let lengths = [parts.len() / 2, parts.len().saturating_sub(1)].into_iter();
    lengths.filter(|length| *length > 0).map(|length| parts[..length].join(", "))
}

/// The parts with one of them made simpler.
fn each_simpler(parts: &[&str], simpler: &dyn Fn(usize, &str) -> Vec<String>) -> Vec<String> {
    let mut lists = Vec::new();
    for (index, part) in parts.iter().enumerate().take(MOST_MEMBERS) {
        for text in simpler(index, part).iter().take(MOST_MEMBERS) {
            lists.push([&parts[..index], &[text], &parts[index + 1..]].concat().join(", "));
        }
    }
    lists
}
