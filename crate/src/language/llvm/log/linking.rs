//! Puts a function of a log together with what it names, as a module that can be run.
//!
//! Its pieces come from different dumps, each with its own numbers for attribute groups and metadata.
//! Every piece therefore gets numbers that no other has, and what its dump did not define stays
//! undefined.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::string;
use super::definitions::Definitions;
use super::fingerprint::{self, names, references};
use super::promises;
use crate::language::log::{LinkRequest, Printed};
use crate::timeline::{Gap, Standalone};

/// Callees get their bodies, nearest first, while they have no more text than this in all.
const CALLEE_BYTES: usize = 200_000;

const HELP: &str = "-print-module-scope prints it";
const UNDEFINED_NUMBERS: &str = "The log does not print the attribute groups of its calls or the \
    contents of its metadata, so the proof leaves them out.";

/// What a declaration cannot have.
const LINKAGES: [&str; 7] =
    ["private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"];

/// What one of the two texts is made of.
#[derive(Default)]
struct Module<'a> {
    /// Each line of the declarations that defines a global or a type, by its name with the sigil.
    known: FxHashMap<&'a str, &'a str>,
    /// What the numbers in those lines stand for.
    definitions: &'a str,
    /// The target, the named metadata, and those of `known` that are needed.
    lines: Vec<&'a str>,
    /// The function that is checked comes first.
    functions: Vec<Printed>,
    /// A line with the attributes of each function, by its name.
    headers: FxHashMap<String, String>,
}

pub(super) fn link(request: &LinkRequest) -> Standalone {
    let mut modules = request.declarations.each_ref().map(|it| Module::new(it.as_ref()));
    let mut versions = request.versions.clone();
    // What only one side knows would look like a change.
    if versions.iter().any(|version| version.definitions.is_none()) {
        versions.iter_mut().for_each(|version| version.definitions = None);
    }
    let mut gaps = gather(request, versions, &mut modules);
    let functions = || modules.iter().flat_map(|module| &module.functions);
    let header = request.versions[0].code.split('@').next().unwrap_or_default();
    if request.is_interprocedural
        && ["internal", "private"].iter().any(|it| promises::has_word(header, it))
    {
        gaps.push(Gap::Excuse("it is internal, and may rely on what its callers do".into()));
    }
    if request.declarations.iter().any(Option::is_none)
        && functions().any(|function| function.code.contains("ptr") || function.code.contains('*'))
    {
        gaps.push(Gap::Doubt(format!("the log lacks the data layout; {HELP}")));
    }
    gaps.extend(modules.iter().filter_map(|module| module.unknown_promise(request)));
    let is_undefined = |number| number != Definitions::HEADER_GROUP;
    let mut alone = functions().filter(|function| function.definitions.is_none()).peekable();
    // A function pass may align a global further, which only the next whole module would show.
    let alignment = alone.peek().and(functions().flat_map(|it| alignments(&it.code)).max());
    // A pass renumbers the blocks that a table of labels names, and does not print the table.
    let mut lines = modules.iter().flat_map(|module| &module.lines);
    if alone.peek().is_some() && lines.any(|line| line.contains("blockaddress(")) {
        gaps.push(Gap::Obstacle(format!("the log does not say where its labels lead; {HELP}")));
    }
    if alone.any(|function| function.code.lines().flat_map(references).any(is_undefined)) {
        gaps.push(Gap::Premise(UNDEFINED_NUMBERS.into()));
    }
    Standalone { texts: modules.each_ref().map(|it| it.text(alignment)), functions: [0, 0], gaps }
}

/// Gives each module what its version leads to. The two are walked together, so that a callee has
/// its body in both or in neither.
fn gather(request: &LinkRequest, versions: [Printed; 2], modules: &mut [Module; 2]) -> Vec<Gap> {
    // Each name with its sigil, and the side that uses it.
    let mut reached = IndexSet::<(String, usize), FxBuildHasher>::default();
    let mut has_body = FxHashMap::<String, bool>::default();
    for (side, version) in versions.into_iter().enumerate() {
        reached.extend(modules[side].named_in(&version.code).map(|name| (name, side)));
        modules[side].add(request.name, version);
    }
    let (mut gaps, mut room, mut next) = (Vec::new(), CALLEE_BYTES, 0);
    while let Some((spelled, side)) = reached.get_index(next).cloned() {
        next += 1;
        let (module, name) = (&mut modules[side], bare(&spelled[1..]));
        let is_global = spelled.starts_with('@');
        if is_global && name == request.name {
            continue;
        }
        let code = if let Some(mut callee) =
            is_global.then(|| (request.function)(side, &name)).flatten()
        {
            let fits = *has_body.entry(name.clone()).or_insert_with(|| {
                room.checked_sub(callee.code.len()).map(|rest| room = rest).is_some()
            });
            if !fits {
                callee.code = declaration(&callee.code).into();
            }
            if request.reads_callees && !fits {
                gaps.push(Gap::Excuse(format!("{spelled} is too large to be run with it")));
            } else if request.reads_callees && callee.is_outdated {
                gaps.push(Gap::Excuse(format!("the log has only a part of {spelled}; {HELP}")));
            }
            let code = callee.code.clone();
            module.add(&name, callee);
            code
        } else if let Some(&line) = module.known.get(&*spelled) {
            module.declare(&name, line);
            line.into()
        } else {
            // LLVM declares intrinsics by itself.
            if !name.starts_with("llvm.") {
                gaps.push(Gap::Obstacle(format!("the log does not say what {spelled} is; {HELP}")));
            }
            continue;
        };
        reached.extend(module.named_in(&code).map(|name| (name, side)));
    }
    gaps
}

impl<'a> Module<'a> {
    fn new(declarations: Option<&'a Printed>) -> Module<'a> {
        let Some(Printed { code, definitions, .. }) = declarations else {
            return Module::default();
        };
        let definitions = definitions.as_deref().unwrap_or_default();
        let mut module = Module { definitions, ..Module::default() };
        for line in code.lines() {
            if line.starts_with("target ") || line.starts_with('!') {
                module.lines.push(line);
            }
            let sigil = if line.starts_with('%') { b'%' } else { b'@' };
            if let Some(name) = names(line, [sigil; 3]).next() {
                module.known.insert(&line[name.start - 1..name.end], line);
            }
        }
        module
    }

    fn add(&mut self, name: &str, function: Printed) {
        self.headers.insert(name.into(), function.code.lines().next().unwrap_or_default().into());
        self.functions.push(function);
    }

    fn declare(&mut self, name: &str, line: &'a str) {
        let group = references(line).find_map(|number| promises::group(self.definitions, number));
        self.headers.insert(name.into(), group.unwrap_or_default().into());
        self.lines.push(line);
    }

    /// The globals and the types, with their sigils.
    fn named_in(&self, code: &str) -> impl Iterator<Item = String> {
        let spelled = code
            .lines()
            .map(fingerprint::code)
            .flat_map(|line| names(line, *b"@%%").map(|name| &line[name.start - 1..name.end]));
        spelled
            .filter(|name| name.starts_with('@') || self.known.contains_key(name))
            .map(Into::into)
    }

    /// The first sign that an undefined number stands for something that matters.
    fn unknown_promise(&self, request: &LinkRequest) -> Option<Gap> {
        for function in self.functions.iter().filter(|function| function.definitions.is_none()) {
            if let Some(kind) = promises::value_metadata(&function.code) {
                return Some(Gap::Doubt(format!(
                    "the log does not say what a !{kind} holds; {HELP}"
                )));
            }
            for (callee, _) in promises::calls_with_groups(&function.code) {
                let header = self.headers.get(&bare(callee)).map_or("", |header| header);
                let mut given = request.call_promises.iter().filter(|(name, _)| name == callee);
                if request.declarations[0].is_none()
                    || given.any(|(_, attribute)| !promises::has_word(header, attribute))
                {
                    let reason = format!("the log does not say what a call promises; {HELP}");
                    return Some(Gap::Doubt(reason));
                }
            }
        }
        None
    }

    /// Each variable that it defines gets at least this alignment.
    fn text(&self, alignment: Option<u64>) -> String {
        let (mut text, mut count) = (String::new(), 0);
        let lines = self.lines.iter().map(|line| aligned(line, alignment) + "\n");
        renumber(&mut text, &mut count, [&lines.collect::<String>(), self.definitions]);
        for Printed { code, definitions, last_definitions, .. } in &self.functions {
            // The group of the header holds only strings, which come from the front end.
            let last = last_definitions.as_deref().unwrap_or_default();
            let strings = promises::group(last, Definitions::HEADER_GROUP).unwrap_or_default();
            match definitions {
                Some(definitions) => renumber(&mut text, &mut count, [code, definitions]),
                None => renumber(&mut text, &mut count, [&without_call_groups(code), strings]),
            }
        }
        text
    }
}

/// Appends texts that share their numbers, with new ones from `count` on.
fn renumber(out: &mut String, count: &mut usize, texts: [&str; 2]) {
    let mut numbers = IndexSet::<&str, FxBuildHasher>::default();
    for line in texts.into_iter().flat_map(str::lines).map(fingerprint::code) {
        let mut start = 0;
        for name in names(line, *b"!##") {
            if fingerprint::is_number(&line[name.clone()]) {
                let (index, _) = numbers.insert_full(&line[name.start - 1..name.end]);
                _ = write!(out, "{}{}", &line[start..name.start], *count + index);
                start = name.end;
            }
        }
        out.extend([&line[start..], "\n"]);
    }
    *count += numbers.len();
}

/// The gaps say what that does to a verdict. The prover would give up at the first such group.
fn without_call_groups(code: &str) -> String {
    let is_of_call =
        |number: &&str| number.starts_with('#') && *number != Definitions::HEADER_GROUP;
    let lines = code.lines().map(|line| match references(line).find(is_of_call) {
        Some(number) => {
            line.rsplit_once(number).map_or(line.into(), |(front, back)| [front, back].concat())
        }
        None => line.into(),
    });
    lines.map(|line| line + "\n").collect()
}

/// The header of a definition, without what only a definition can have.
fn declaration(function: &str) -> String {
    let header = function.lines().next().unwrap_or_default();
    let end = match header.find(Definitions::HEADER_GROUP) {
        Some(at) => at + Definitions::HEADER_GROUP.len(),
        None => {
            let ends = [" comdat", " personality ", " !", " {"].map(|word| header.rfind(word));
            let parameters = header.find('(').unwrap_or_default();
            ends.into_iter().flatten().filter(|at| *at > parameters).min().unwrap_or(header.len())
        }
    };
    let rest = header[..end].trim_start_matches("define ");
    let linked = rest.split_once(' ').filter(|(word, _)| LINKAGES.contains(word));
    format!("declare {}\n", linked.map_or(rest, |(_, rest)| rest))
}

fn aligned(line: &str, least: Option<u64>) -> String {
    let is_defined = line.starts_with('@') && !line.contains(" = external ");
    let raised = line.rsplit_once(", align ").filter(|_| is_defined).and_then(|(front, back)| {
        let (stated, back) = leading_number(back)?;
        Some(format!("{front}, align {}{back}", stated.max(least?)))
    });
    raised.unwrap_or_else(|| line.into())
}

fn alignments(code: &str) -> impl Iterator<Item = u64> {
    code.split("align ").skip(1).filter_map(|rest| Some(leading_number(rest)?.0))
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// A name as the log's list of functions has it.
fn bare(spelled: &str) -> String {
    match spelled.strip_prefix('"') {
        Some(quoted) => string::canonical_name(quoted.trim_end_matches('"')).into(),
        None => spelled.into(),
    }
}
