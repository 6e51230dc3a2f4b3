//! The binary form in and out. Spans are byte offsets into the file.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::grammar::{self, Table};
use super::numbers::Format;
use super::operands::{Decoder, Read, Source};
use super::{Assembly, Version, names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Id, Numbering, Term};
use crate::limits;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// Whether the bytes start as a SPIR-V binary does, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// The ids get friendly names, and keep their numbers for when the module is encoded again.
pub(super) fn decode(bytes: &[u8]) -> Read<Assembly> {
    if bytes.len() > limits::BINARY_BYTES {
        return Err(at(
            0,
            &format!("the file is larger than the limit of {} MiB", limits::BINARY_BYTES >> 20),
        ));
    } else if !is_binary(bytes) {
        return Err(at(0, "expected the magic number of SPIR-V, 0x07230203"));
    }
    let (chunks, spare) = bytes.as_chunks::<4>();
    let from_bytes = if bytes[0] == MAGIC as u8 { u32::from_le_bytes } else { u32::from_be_bytes };
    let words: Vec<u32> = chunks.iter().map(|chunk| from_bytes(*chunk)).collect();
    let &[_, version, generator, bound, _, ..] = &words[..] else {
        return Err(at(words.len(), "expected a header of five words, but the file ends here"));
    };
    let [_, major, minor, _] = version.to_be_bytes();
    let version = Version::new(major, minor).ok_or_else(|| {
        at(1, &format!("expected a version from 1.0 to 1.6, found {major}.{minor}"))
    })?;
    let mut source =
        Words { words: &words, next: HEADER_WORDS, end: 0, bound, defined: FxHashSet::default() };
    let (mut decoder, mut records) = (Decoder::default(), Vec::new());
    while let Some(first) = words.get(source.next) {
        let (start, count, opcode) = (source.next, (first >> 16) as usize, first & 0xffff);
        let entry = grammar::core().numbered(opcode);
        let entry =
            entry.ok_or_else(|| at(start, &format!("expected a known opcode, found {opcode}")))?;
        if count == 0 {
            return Err(at(start, "expected an instruction of at least one word"));
        } else if start + count > words.len() {
            let message =
                format!("expected the {count} words of an {}, but the file ends first", entry.name);
            return Err(at(start, &message));
        }
        (source.next, source.end) = (start + 1, start + count);
        let mut record = decoder.record(entry, &mut source)?;
        record.span = Span::new(start * 4, source.end * 4);
        records.push(record);
    }
    if !spare.is_empty() {
        return Err(at(words.len(), "expected a whole word, but the file ends first"));
    }
    let (friendly, mut numbering) =
        (names::friendly(&records), Numbering { generator, bound, ..Numbering::default() });
    for record in &mut records {
        for id in super::ids_mut(record) {
            let number = id.parse().expect("a decoded id is a number");
            *id = friendly.get(id).unwrap_or(id).clone();
            numbering.numbers.insert(id.clone(), number);
        }
    }
    Ok(Assembly { version: Some(version), records, numbering })
}

/// Ids without a number get one in the order in which they appear, as in `spirv-as`.
pub(super) fn encode(assembly: &Assembly) -> Read<Vec<u8>> {
    let Numbering { generator, bound, mut numbers } = assembly.numbering.clone();
    let (mut bound, version) = (bound.max(1), assembly.version.unwrap_or(Version::LATEST));
    let mut words = vec![MAGIC, u32::from_be_bytes([0, 1, version.minor(), 0]), generator, 0, 0];
    for record in &assembly.records {
        let problem = |message: &str| Diagnostic::error(record.span, message);
        let entry = grammar::core().named(record.name);
        let (start, entry) = (words.len(), entry.ok_or_else(|| problem("this is no instruction"))?);
        words.push(entry.value);
        let leading = record.ty.iter().chain(&record.result).cloned().map(Term::Id);
        for term in leading.chain(record.terms.iter().cloned()) {
            match term {
                Term::Id(id) => words.push(*numbers.entry(id).or_insert_with(|| {
                    bound = bound.saturating_add(1);
                    bound - 1
                })),
                Term::Literal { bits, is_wide, .. } => {
                    words.push(bits as u32);
                    if is_wide {
                        words.push((bits >> 32) as u32);
                    }
                }
                Term::Text(text) => {
                    let padded = [&text[..], &[0; 4]].concat();
                    words.extend(
                        padded.as_chunks().0.iter().map(|chunk| u32::from_le_bytes(*chunk)),
                    );
                }
            }
        }
        let count = u16::try_from(words.len() - start)
            .map_err(|_| problem(&format!("an {} has more than 65535 words", record.name)))?;
        words[start] |= u32::from(count) << 16;
    }
    words[3] = bound;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// Puts the word offset in the message, since a binary has no lines.
pub(crate) fn locate(diagnostic: &mut Diagnostic) {
    diagnostic.message = format!("word {}: {}", diagnostic.span.start / 4, diagnostic.message);
}

fn at(word: usize, message: &str) -> Diagnostic {
    Diagnostic::error(Span::new(word * 4, word * 4 + 4), message)
}

struct Words<'w> {
    words: &'w [u32],
    next: usize,
    /// Of the instruction.
    end: usize,
    bound: u32,
    defined: FxHashSet<u32>,
}

impl Words<'_> {
    fn word(&mut self, expected: &str) -> Read<u32> {
        if self.is_at_end() {
            return Err(self.error(expected));
        }
        self.next += 1;
        Ok(self.words[self.next - 1])
    }
}

impl Source for Words<'_> {
    fn is_at_end(&self) -> bool {
        self.next >= self.end
    }

    fn error(&self, expected: &str) -> Diagnostic {
        let ending = if self.is_at_end() { ", but the instruction ends here" } else { "" };
        at(self.next, &format!("expected {expected}{ending}"))
    }

    fn result(&mut self) -> Read<Id> {
        let id = self.id()?;
        self.defined.insert(self.words[self.next - 1]);
        Ok(id)
    }

    fn id(&mut self) -> Read<Id> {
        match self.word("an id")? {
            id if (1..self.bound).contains(&id) => Ok(id.to_string().into()),
            id => Err(at(
                self.next - 1,
                &format!(
                    "expected an id above 0 and below the bound of {}, found {id}",
                    self.bound
                ),
            )),
        }
    }

    fn string(&mut self) -> Read<Rc<[u8]>> {
        let mut text = Vec::new();
        loop {
            let bytes = self.word("the zero that ends a string")?.to_le_bytes();
            text.extend(bytes.iter().take_while(|byte| **byte != 0));
            if bytes.contains(&0) {
                return Ok(text.into());
            }
        }
    }

    fn number(&mut self, format: Format) -> Read<Term> {
        let low = u64::from(self.word("a number")?);
        let high = if format.is_wide() { self.word("the second word of a number")? } else { 0 };
        Ok(format.term(low | u64::from(high) << 32))
    }

    fn enumerant(&mut self, _: &Table, _: &str) -> Read<u32> {
        self.word("another operand")
    }

    /// A word that is the id of something earlier is taken for that. Either way it is written back
    /// the same.
    fn anything(&mut self) -> Read<Term> {
        let word = self.word("another operand")?;
        Ok(if self.defined.contains(&word) {
            Term::Id(word.to_string().into())
        } else {
            Term::number(word)
        })
    }
}
