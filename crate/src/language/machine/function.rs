//! The listing of one machine function.

use std::ops::Range;

use super::operands::{self, Role, Word};
use super::sections::{self, Section};
use crate::diagnostic::{Diagnostic, Span};
use crate::language::comments;
use crate::listing::{
    Edge, Exit, Line, LineKind, Listing, ListingOptions, Meaning, Naming, Noise, Text, TokenKind,
};
use crate::reader::{Builder, Label, Listed};

/// A probability is a share of this.
const CERTAIN: f64 = (1u32 << 31) as f64;

/// Parts of the names of the instructions that control does not run past, on the common targets.
const BARRIERS: [&str; 7] = ["RET", "JMP", "TRAP", "ENDPGM", "S_BRANCH", "PSEUDOTAIL", "BRIND"];
const JUMPS: [&str; 9] = ["B", "BR", "J", "G_BR", "G_BRJT", "PSEUDOBR", "TB", "T2B", "BRK"];

struct Lister {
    builder: Builder,
    options: ListingOptions,
    /// For each block, whether it lists its successors.
    has_list: Vec<bool>,
}

pub(super) fn list(text: &str, section: &Section, options: ListingOptions) -> Listed {
    let lines = sections::lines(text, section.body.clone());
    let lines = lines.map(|(line, place)| (without_slot_index(line), place));
    let lines: Vec<_> =
        lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(';')).collect();
    let mut builder = Builder::new(&section.name);
    builder.listing.sigil = "%".into();
    builder.listing.signature = signature(section);
    let mut lister = Lister { builder, options, has_list: Vec::new() };
    let first = lines.iter().position(|(line, _)| operands::block_number(line).is_some());
    let (head, body) = lines.split_at(first.unwrap_or(lines.len()));
    for (index, (line, place)) in body.iter().enumerate() {
        lister.add(line, place);
        if index == 0 {
            // What is said of the whole function stands at the top of its entry.
            let facts = section.facts.iter().map(|(fact, place)| (&**fact, place));
            let facts = facts.chain(head.iter().map(|(fact, place)| (*fact, place)));
            for (fact, place) in facts.filter(|(fact, _)| !fact.ends_with(':')) {
                lister.add_annotation(fact, place);
            }
        }
    }
    lister.finish(section)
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

impl Lister {
    fn add(&mut self, line: &str, place: &Range<usize>) {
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
    fn add_block(&mut self, number: u32, rest: &str, place: &Range<usize>) {
        let name = rest.strip_prefix('.').map(|name| &name[..operands::name_length(name, true)]);
        let attributes = &rest[name.map_or(0, |name| name.len() + 1)..];
        let label = self.label(number);
        let block = self.builder.start_block(label, span(place));
        if let Some(name) = name {
            block.label = format!("{}.{name}", block.printed_name);
            block.given_name = Some(name.trim_matches('"').into());
        }
        self.has_list.push(false);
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
        for entry in entries.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()) {
            let Some((number, rest)) = operands::block_number(entry.trim_start_matches('%')) else {
                self.builder
                    .fault(span(place), "expected a block such as '%bb.1' among the successors");
                continue;
            };
            let weight = rest.split_once("(0x").map(|(_, digits)| digits.trim_end_matches(')'));
            let weight = weight.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            let caption = match weight {
                Some(weight) if entries.len() > 1 => percentage(weight),
                _ => String::new(),
            };
            let to = self.label(number);
            self.builder.edge(to, caption);
        }
        if let Some(has_list) = self.has_list.last_mut() {
            *has_list = true;
        }
    }

    fn add_annotation(&mut self, line: &str, place: &Range<usize>) {
        let mut text = Text::default();
        // These registers hold their values when the block or the function starts.
        let defines = line.starts_with("liveins:") || line.starts_with("Function Live Ins");
        for word in operands::words(line) {
            self.push(&mut text, word, defines && word.role == Role::Physical);
        }
        let kind = LineKind::Annotation;
        self.builder.line(Line { text, kind, span: span(place), ..Line::default() });
    }

    fn add_instruction(&mut self, line: &str, place: &Range<usize>) {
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
        let mut text = Text::default();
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
                    self.push(&mut text, word, false);
                }
                _ => self.push(&mut text, word, is_definition),
            }
            // To write a part of a register keeps the rest, and so reads it.
            if word.role == Role::Subregister && is_definition && !has_flag("undef") {
                let whole = self.register(words[at - 1].text, Role::Virtual);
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
        self.builder.line(Line {
            text,
            kind,
            is_call,
            span: span(place),
            position,
            ..Line::default()
        });
    }

    fn push(&mut self, text: &mut Text, word: Word, is_definition: bool) {
        let (kind, meaning) = match word.role {
            Role::Plain(kind) => (kind, Meaning::Spelling),
            Role::Drifting(kind) => (kind, Meaning::ANY),
            Role::Subregister => (TokenKind::Keyword, Meaning::Spelling),
            Role::Class => (TokenKind::Type, Meaning::Spelling),
            Role::Block(number) => (TokenKind::Label, self.label(number).meaning()),
            Role::Virtual | Role::Physical => {
                let meaning = if is_definition { Meaning::Defines } else { Meaning::Uses };
                (TokenKind::Local, meaning(self.register(word.text, word.role)))
            }
        };
        if word.follows_space && !text.string.is_empty() {
            text.string.push(' ');
        }
        text.push(kind, meaning, word.text);
    }

    fn register(&mut self, name: &str, role: Role) -> usize {
        let naming = match role {
            Role::Physical => Naming::Fixed,
            _ if name[1..].starts_with(|first: char| first.is_ascii_digit()) => Naming::Arbitrary,
            _ => Naming::Given,
        };
        self.builder.value(name, naming)
    }

    fn label(&mut self, number: u32) -> Label {
        self.builder.label(&format!("bb.{number}"))
    }

    fn finish(mut self, section: &Section) -> Listed {
        let start = Span::new(section.whole.start, section.whole.start);
        if section.is_cut_off {
            self.builder.cut_off(start);
        }
        let (mut listing, mut diagnostics) = self.builder.finish();
        let mut is_guessed = false;
        for index in 0..listing.blocks.len() {
            if !self.has_list[index] && !section.lists_all_successors {
                listing.blocks[index].edges = guessed_edges(&listing, index);
                is_guessed |= !listing.blocks[index].edges.is_empty();
            }
            let returns = last_opcode(&listing, index).contains("RET");
            let block = &mut listing.blocks[index];
            block.exit = (returns && block.edges.is_empty()).then_some(Exit::Return);
        }
        if is_guessed {
            let message = "some blocks list no successors, so theirs are guessed from their branches; \
                           llc -run-pass=none prints them all";
            diagnostics.push(Diagnostic::note(start, message));
        }
        (listing, diagnostics)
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
