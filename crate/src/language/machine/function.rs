//! The listing of one machine function.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::operands::{self, Role, Word};
use super::sections::{self, Section};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::language::comments;
use crate::listing::{
    Anchor, Block, Edge, Exit, Line, LineKind, Listing, ListingOptions, Meaning, Naming, Noise,
    Text, TokenKind, Value,
};

/// A probability is a share of this.
const CERTAIN: f64 = (1u32 << 31) as f64;

/// Parts of the names of the instructions that control does not run past, on the common targets.
const BARRIERS: [&str; 7] = ["RET", "JMP", "TRAP", "ENDPGM", "S_BRANCH", "PSEUDOTAIL", "BRIND"];
const JUMPS: [&str; 9] = ["B", "BR", "J", "G_BR", "G_BRJT", "PSEUDOBR", "TB", "T2B", "BRK"];

struct Builder<'t, 'd> {
    options: ListingOptions,
    /// The index of each block, by its number.
    blocks: FxHashMap<u32, usize>,
    registers: FxHashMap<&'t str, usize>,
    /// For each block, whether it lists its successors.
    has_list: Vec<bool>,
    anchors: u64,
    listing: Listing,
    diagnostics: &'d mut Vec<Diagnostic>,
}

pub(super) fn list(
    text: &str,
    section: &Section,
    options: ListingOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Listing {
    let lines = sections::lines(text, section.body.clone());
    let lines = lines.map(|(line, place)| (without_slot_index(line), place));
    let lines: Vec<_> =
        lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(';')).collect();
    let numbers = lines.iter().filter_map(|(line, _)| Some(operands::block_number(line)?.0));
    let mut builder = Builder {
        options,
        blocks: numbers.zip(0..).collect(),
        registers: FxHashMap::default(),
        has_list: Vec::new(),
        anchors: 0,
        listing: Listing {
            name: section.name.clone(),
            sigil: "%".into(),
            signature: signature(section),
            incomplete: section.is_cut_off,
            ..Listing::default()
        },
        diagnostics,
    };
    let first = lines.iter().position(|(line, _)| operands::block_number(line).is_some());
    let (head, body) = lines.split_at(first.unwrap_or(lines.len()));
    for (index, (line, place)) in body.iter().enumerate() {
        builder.add(line, place);
        if index == 0 {
            // What is said of the whole function stands at the top of its entry.
            let facts = section.facts.iter().map(|(fact, place)| (&**fact, place));
            let facts = facts.chain(head.iter().map(|(fact, place)| (*fact, place)));
            for (fact, place) in facts.filter(|(fact, _)| !fact.ends_with(':')) {
                builder.add_annotation(fact, place);
            }
        }
    }
    builder.finish(section)
}

/// After register allocation starts, a dump numbers its lines as `16B`, and the numbers drift.
pub(super) fn without_slot_index(line: &str) -> &str {
    let line = line.trim();
    let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    match rest.strip_prefix('B') {
        Some(code) if rest.len() < line.len() && code.starts_with(['\t', ' ']) => code.trim_start(),
        _ => line,
    }
}

/// The properties say which analyses hold, and are no part of the code.
fn signature(section: &Section) -> Text {
    let mut text = Text::default();
    text.push(TokenKind::Keyword, Meaning::Spelling, "machine function");
    let name = &section.name;
    text.push_word(TokenKind::Global, Meaning::named(name), &format!("@{name}"));
    if !section.properties.is_empty() {
        text.push_word(TokenKind::Comment, Meaning::ANY, &format!("; {}", section.properties));
    }
    text
}

impl<'t> Builder<'t, '_> {
    fn add(&mut self, line: &'t str, place: &Range<usize>) {
        if let Some((number, rest)) = operands::block_number(line) {
            self.add_block(number, rest, place);
        } else if let Some(list) = line.strip_prefix("successors:") {
            self.add_successors(list, place);
        } else if line.starts_with("liveins:") {
            if line != "liveins:" {
                self.add_annotation(line, place);
            }
        } else if line != "}" {
            self.add_instruction(line, place);
        }
    }

    /// `rest` follows the number, as in `.for.body (align 16):`.
    fn add_block(&mut self, number: u32, rest: &'t str, place: &Range<usize>) {
        let name = rest.strip_prefix('.').map(|name| &name[..operands::name_length(name, true)]);
        let attributes = &rest[name.map_or(0, |name| name.len() + 1)..];
        let printed_name = format!("bb.{number}");
        let anchor = self.next_anchor();
        self.listing.push_block(Block {
            anchor,
            label: name.map_or(printed_name.clone(), |name| format!("{printed_name}.{name}")),
            printed_name,
            given_name: name.map(|name| name.trim_matches('"').into()),
            span: span(place),
            ..Block::default()
        });
        self.has_list.push(false);
        if self.blocks[&number] != self.listing.blocks.len() - 1 {
            self.fault(format!("bb.{number} is defined again below"), place);
        }
        // The unnamed block of the LLVM IR that it came from is only a name.
        let attributes = attributes.split(';').next().unwrap_or_default();
        let mut attributes = attributes.trim_matches([' ', ':']).trim_matches(['(', ')']);
        if attributes.starts_with("%ir-block.") {
            attributes = attributes.split_once(", ").map_or("", |(_, others)| others);
        }
        if !attributes.is_empty() {
            self.add_annotation(attributes, place);
        }
    }

    fn add_successors(&mut self, list: &str, place: &Range<usize>) {
        let entries: Vec<&str> = list.split(';').next().unwrap_or_default().split(',').collect();
        let mut edges = Vec::new();
        for entry in entries.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()) {
            let Some((number, rest)) = operands::block_number(entry.trim_start_matches('%')) else {
                self.fault("expected a block such as '%bb.1' among the successors".into(), place);
                continue;
            };
            let weight = rest.split_once("(0x").map(|(_, digits)| digits.trim_end_matches(')'));
            let weight = weight.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            let label = match weight {
                Some(weight) if entries.len() > 1 => percentage(weight),
                _ => String::new(),
            };
            edges.extend(self.block(number, place).map(|to| Edge::flow(to, label)));
        }
        let index = self.listing.blocks.len() - 1;
        self.listing.blocks[index].edges.extend(edges);
        self.has_list[index] = true;
    }

    fn add_annotation(&mut self, line: &'t str, place: &Range<usize>) {
        let (anchor, mut text) = (self.next_anchor(), Text::default());
        // These registers hold their values when the block or the function starts.
        let defines = line.starts_with("liveins:") || line.starts_with("Function Live Ins");
        for word in operands::words(line) {
            let is_definition = defines && word.role == Role::Physical;
            self.push(&mut text, word, is_definition.then_some(anchor), place);
        }
        let line =
            Line { anchor, text, kind: LineKind::Annotation, span: span(place), ..Line::default() };
        self.listing.push_line(line);
    }

    fn add_instruction(&mut self, line: &'t str, place: &Range<usize>) {
        let mut words = operands::words(line);
        if !self.options.debug_info {
            remove_debug_operands(&mut words);
        }
        let equals = words
            .iter()
            .position(|word| word.text == "=")
            .filter(|equals| words[..*equals].iter().all(|word| !is_opcode(word)));
        let opcode = words.iter().position(is_opcode);
        let name = opcode.map_or("", |at| words[at].text);
        let is_debug = name.starts_with("DBG_");
        if is_debug && !self.options.debug_info {
            return;
        }
        let (anchor, mut text) = (self.next_anchor(), Text::default());
        let (mut operand_start, mut is_definition) = (0, false);
        for (at, &word) in words.iter().enumerate() {
            if word.text == "," {
                operand_start = at;
            }
            let has_flag =
                |flag: &str| words[operand_start..at].iter().any(|word| word.text == flag);
            if matches!(word.role, Role::Virtual | Role::Physical) {
                is_definition = Some(at) < equals || has_flag("implicit-def") || has_flag("def");
            }
            match word.role {
                // Some dumps repeat the class at each use, and others do not.
                Role::Class if !is_definition => {}
                _ if Some(at) == opcode => {
                    let word = Word { role: Role::Plain(TokenKind::Opcode), ..word };
                    self.push(&mut text, word, None, place);
                }
                _ => self.push(&mut text, word, is_definition.then_some(anchor), place),
            }
            // To write a part of a register keeps the rest, and so reads it.
            if word.role == Role::Subregister && is_definition && !has_flag("undef") {
                let whole = self.register(words[at - 1].text, Role::Virtual, None);
                text.push(TokenKind::Comment, Meaning::Uses(whole), "");
            }
        }
        let kind =
            if is_debug { LineKind::Debug } else { line_kind(name, &words, equals.is_some()) };
        // A call says which registers it keeps.
        let is_call =
            words.iter().any(|word| word.text.starts_with("csr_") || word.text == "regmask");
        if let Some(first) = text.tokens.iter().position(|token| text.spelling(token) == "::") {
            text.mark_noise(first, Noise::METADATA);
        }
        let position = comments::position(line, "debug-location");
        self.listing.push_line(Line { anchor, text, kind, is_call, span: span(place), position });
    }

    /// `definition` is the anchor of the line, if the word is a register that this defines.
    fn push(
        &mut self,
        text: &mut Text,
        word: Word<'t>,
        definition: Option<Anchor>,
        place: &Range<usize>,
    ) {
        let (kind, meaning) = match word.role {
            Role::Plain(kind) => (kind, Meaning::Spelling),
            Role::Drifting(kind) => (kind, Meaning::ANY),
            Role::Subregister => (TokenKind::Keyword, Meaning::Spelling),
            Role::Class => (TokenKind::Type, Meaning::Spelling),
            Role::Block(number) => (
                TokenKind::Label,
                self.block(number, place).map_or(Meaning::Spelling, Meaning::Block),
            ),
            Role::Virtual | Role::Physical => {
                let is_first = text.defined().next().is_none();
                let named_by = if is_first { definition } else { None };
                let register = self.register(word.text, word.role, named_by);
                let meaning = if definition.is_some() { Meaning::Defines } else { Meaning::Uses };
                (TokenKind::Local, meaning(register))
            }
        };
        if word.follows_space && !text.string.is_empty() {
            text.string.push(' ');
        }
        text.push(kind, meaning, word.text);
    }

    /// A virtual register takes the anchor of the first line that defines it.
    fn register(&mut self, name: &'t str, role: Role, definition: Option<Anchor>) -> usize {
        const UNDEFINED: u64 = 1 << 40;
        let values = &mut self.listing.values;
        let index = *self.registers.entry(name).or_insert_with(|| {
            let naming = match role {
                Role::Physical => Naming::Fixed,
                _ if name[1..].starts_with(|first: char| first.is_ascii_digit()) => {
                    Naming::Arbitrary
                }
                _ => Naming::Given,
            };
            let anchor = Anchor(UNDEFINED + values.len() as u64);
            values.push(Value { anchor, name: name.into(), naming });
            values.len() - 1
        });
        if let Some(anchor) = definition
            && role == Role::Virtual
            && values[index].anchor.0 >= UNDEFINED
        {
            values[index].anchor = anchor;
        }
        index
    }

    fn block(&mut self, number: u32, place: &Range<usize>) -> Option<usize> {
        let index = self.blocks.get(&number).copied();
        if index.is_none() && !self.listing.incomplete {
            self.fault(format!("%bb.{number} is not defined"), place);
        }
        index
    }

    fn fault(&mut self, message: String, place: &Range<usize>) {
        self.diagnostics.push(Diagnostic::error(span(place), &message));
        if let Some(block) = self.listing.blocks.last_mut() {
            block.faults.push(message);
        }
    }

    fn next_anchor(&mut self) -> Anchor {
        self.anchors += 1;
        Anchor(self.anchors)
    }

    fn finish(mut self, section: &Section) -> Listing {
        let mut is_guessed = false;
        for index in 0..self.listing.blocks.len() {
            if !self.has_list[index] && !section.lists_all_successors {
                self.listing.blocks[index].edges = guessed_edges(&self.listing, index);
                is_guessed |= !self.listing.blocks[index].edges.is_empty();
            }
            let returns = last_opcode(&self.listing, index).contains("RET");
            let block = &mut self.listing.blocks[index];
            block.exit = (returns && block.edges.is_empty()).then_some(Exit::Return);
        }
        let start = Span::new(section.whole.start, section.whole.start);
        if section.is_cut_off {
            let message = "the text ends before this function does; it is drawn as far as it goes";
            self.diagnostics.push(Diagnostic::warning(start, message));
        }
        if is_guessed {
            let message = "some blocks list no successors, so theirs are guessed from their branches; \
                           llc -run-pass=none prints them all";
            self.diagnostics.push(Diagnostic {
                severity: Severity::Note,
                ..Diagnostic::warning(start, message)
            });
        }
        self.listing
    }
}

fn is_opcode(word: &Word) -> bool {
    word.role == Role::Plain(TokenKind::Keyword) && !operands::is_flag(word.text)
}

fn line_kind(opcode: &str, words: &[Word], has_result: bool) -> LineKind {
    let is_block = |word: &Word| matches!(word.role, Role::Block(_));
    match words {
        _ if opcode == "PHI" || opcode == "G_PHI" => LineKind::Phi,
        [_, target] if is_block(target) => LineKind::Jump,
        _ if words.iter().any(is_block) || opcode.contains("RET") => LineKind::Terminator,
        _ if has_result => LineKind::Pure,
        _ => LineKind::Effect,
    }
}

/// Takes out `debug-location !12` and `debug-instr-number 3`, with their commas.
fn remove_debug_operands(words: &mut Vec<Word>) {
    let is_debug = |word: &Word| matches!(word.text, "debug-location" | "debug-instr-number");
    if let Some(at) = words.iter().position(is_debug) {
        let start = at - usize::from(at > 0 && words[at - 1].text == ",");
        let rest = words[at..].iter().position(|word| matches!(word.text, "::" | "{"));
        words.drain(start..rest.map_or(words.len(), |length| at + length));
    }
}

/// As LLVM guesses them: the blocks that are named, and the next unless control cannot run into it.
fn guessed_edges(listing: &Listing, block: usize) -> Vec<Edge> {
    let lines = listing.lines[listing.blocks[block].lines.clone()].iter();
    let named = lines.filter(|line| line.kind.is_terminator()).flat_map(|line| line.text.targets());
    let last = last_opcode(listing, block);
    let is_barrier = JUMPS.contains(&&*last) || BARRIERS.iter().any(|part| last.contains(part));
    let next = (!is_barrier && block + 1 < listing.blocks.len()).then_some(block + 1);
    named.chain(next).map(|to| Edge::flow(to, "")).collect()
}

/// In capitals.
fn last_opcode(listing: &Listing, block: usize) -> String {
    let mut lines = listing.lines[listing.blocks[block].lines.clone()].iter();
    let text = lines.rfind(|line| line.kind != LineKind::Debug).map(|line| &line.text);
    let opcode = text.and_then(|text| Some(text.spelling(text.first(TokenKind::Opcode)?)));
    opcode.unwrap_or_default().to_uppercase()
}

fn percentage(weight: u32) -> String {
    let share = 100.0 * f64::from(weight) / CERTAIN;
    if (1.0..=99.0).contains(&share) || weight == 0 {
        format!("{share:.0}%")
    } else {
        format!("{share:.2}%")
    }
}

fn span(place: &Range<usize>) -> Span {
    Span::new(place.start, place.end.saturating_sub(1).max(place.start))
}
