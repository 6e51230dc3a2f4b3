//! A language of your own: `cargo run --example own_reader` prints a diff of two texts in it.

use std::ops::Range;

use passlens::diagnostic::{Diagnostic, Span};
use passlens::listing::{Exit, Line, LineKind, ListingOptions, Meaning, Naming, Text, TokenKind};
use passlens::reader::{self, Builder, Listed, Reader};
use passlens::sources::Texts;
use passlens::workbench::Workbench;

/// Three-address code, with the bytes of each `proc`.
struct Tac(Vec<Range<usize>>);

impl Reader for Tac {
    const EXPECTED: &str = "a line such as 'proc main'";

    fn outline(text: &str, _: &mut Vec<Diagnostic>) -> Tac {
        let mut places: Vec<Range<usize>> = Vec::new();
        for (line, span) in reader::lines(text, 0..text.len()) {
            if line.starts_with("proc ") {
                places.push(span.range());
            } else if let Some(last) = places.last_mut() {
                last.end = span.range().end;
            }
        }
        Tac(places)
    }

    fn places(&self) -> Vec<Range<usize>> {
        self.0.clone()
    }

    fn function(&self, text: &str, index: usize, _: ListingOptions) -> Listed {
        let mut lines = reader::lines(text, self.0[index].clone());
        let (header, span) = lines.next().expect("a place starts with its header");
        let mut builder = Builder::new(header.split([' ', '(']).nth(1).unwrap_or_default());
        builder.listing.signature = tokens(&mut builder, header, true);
        let entry = builder.label("entry");
        builder.start_block(entry, span);
        for (line, span) in lines.filter(|(line, _)| !line.is_empty()) {
            match line.strip_suffix(':') {
                Some(name) => {
                    let label = builder.label(name);
                    builder.start_block(label, span);
                }
                None => instruction(&mut builder, line, span),
            }
        }
        builder.finish()
    }
}

fn instruction(builder: &mut Builder, line: &str, span: Span) {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (kind, edges) = match words[..] {
        ["goto", target] => (LineKind::Jump, vec![(target, "")]),
        ["if", _, yes, no] => (LineKind::Terminator, vec![(yes, "T"), (no, "F")]),
        ["return", ..] => (LineKind::Terminator, Vec::new()),
        [_, "=", ..] => (LineKind::Pure, Vec::new()),
        _ => (LineKind::Effect, Vec::new()),
    };
    for (target, caption) in edges {
        let label = builder.label(target);
        builder.edge(label, caption);
    }
    if let Some(block) = builder.block().filter(|_| words[0] == "return") {
        block.exit = Some(Exit::Return);
    }
    let text = tokens(builder, line, false);
    builder.line(Line { text, kind, span, ..Line::default() });
}

/// Values and labels become identities, so that their numbers do not count.
fn tokens(builder: &mut Builder, line: &str, is_header: bool) -> Text {
    let mut text = Text::default();
    for word in reader::words(line, "%.") {
        if word.text.starts_with('%') {
            let value = builder.value(word.text, Naming::Arbitrary);
            let defines = is_header || word.start == 0;
            let meaning = if defines { Meaning::Defines(value) } else { Meaning::Uses(value) };
            word.push_as(&mut text, TokenKind::Local, meaning);
        } else if word.text.starts_with('.') {
            word.push_as(&mut text, TokenKind::Label, builder.label(word.text).meaning());
        } else if word.kind == reader::WordKind::Name && text.first(TokenKind::Opcode).is_none() {
            word.push_as(&mut text, TokenKind::Opcode, Meaning::Spelling);
        } else {
            word.push(&mut text);
        }
    }
    text
}

fn diff(before: &str, after: &str) -> Result<String, Box<dyn std::error::Error>> {
    let [before, after] = [before, after].map(reader::read::<Tac>);
    if let Some(error) = before.1.into_iter().chain(after.1).find(Diagnostic::is_error) {
        return Err(error.into());
    }
    let workbench = Workbench::new(Texts::new([before.0, after.0]));
    let diff = workbench.diff(workbench.first_to_show(0..1)?, 0..1)?;
    Ok(passlens::render::text(&diff))
}

const BEFORE: &str = "proc double(%0)\nif %0 .1 .2\n.1:\n%1 = mul %0 2\nreturn %1\n.2:\nreturn 0";
const AFTER: &str = "proc double(%7)\nif %7 .5 .4\n.4:\nreturn 0\n.5:\n%8 = shl %7 1\nreturn %8";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    print!("{}", diff(BEFORE, AFTER)?);
    Ok(())
}

#[test]
fn only_the_multiplication_changes() {
    let diff = diff(BEFORE, AFTER).unwrap();
    let changed: Vec<&str> = diff.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert!(
        matches!(changed[..], [old, new] if old.contains("mul") && new.contains("shl")),
        "{diff}"
    );
}

#[test]
fn a_missing_block_is_named() {
    let error = diff(BEFORE, &AFTER.replace(".4:", ".6:")).unwrap_err();
    assert_eq!(error.to_string(), ".4 is not defined");
}
