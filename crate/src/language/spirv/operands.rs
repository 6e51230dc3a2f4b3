//! Reads the operands of one instruction by the grammar, from text or from words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grammar::{self, Entry, Table};
use super::numbers::Format;
use crate::diagnostic::Diagnostic;
use crate::ir::{Id, Record, Term};

pub(super) type Read<T> = Result<T, Diagnostic>;

/// What is left of one instruction.
pub(super) trait Source {
    fn is_at_end(&self) -> bool;
    /// An error at the next operand, which is not what was `expected`.
    fn error(&self, expected: &str) -> Diagnostic;
    fn result(&mut self) -> Read<Id>;
    fn id(&mut self) -> Read<Id>;
    fn string(&mut self) -> Read<Rc<[u8]>>;
    fn number(&mut self, format: Format) -> Read<Term>;
    /// The value of an entry of `table`, whose name is written without `prefix`, or of a mask.
    fn enumerant(&mut self, table: &Table, prefix: &str) -> Read<u32>;
    /// An operand of an instruction that the grammar does not have.
    fn anything(&mut self) -> Read<Term>;
}

/// What earlier instructions say about how later ones are encoded.
#[derive(Default)]
pub(super) struct Decoder {
    /// Of scalar types, and of the values that have one.
    formats: FxHashMap<Id, Format>,
    imports: FxHashMap<Id, String>,
}

impl Decoder {
    pub(crate) fn record(
        &mut self,
        entry: &'static Entry,
        source: &mut dyn Source,
    ) -> Read<Record> {
        let mut record = Record::new(entry.name, []);
        let mut pending: Vec<&'static str> = kinds(entry).collect();
        while let Some(quantified) = pending.pop() {
            let kind = quantified.trim_end_matches(['?', '*']);
            if source.is_at_end() && kind != quantified {
                continue;
            } else if quantified.ends_with('*') {
                pending.push(quantified);
            }
            let term = match kind {
                "type" => {
                    record.ty = Some(source.id()?);
                    continue;
                }
                "result" => {
                    record.result = Some(source.result()?);
                    continue;
                }
                _ if kind.contains('+') => {
                    pending.extend(kind.rsplit('+'));
                    continue;
                }
                "id" => Term::Id(source.id()?),
                "any" => source.anything()?,
                "string" => Term::Text(source.string()?),
                "word" => source.number(Format::WORD)?,
                "float" => source.number(Format::SINGLE)?,
                "case" => source.number(self.format(record.id(0)).unwrap_or(Format::WORD))?,
                "number" => match self.format(record.ty.as_ref()) {
                    Some(format) => source.number(format)?,
                    None => return Err(source.error("a number of a scalar type declared earlier")),
                },
                "extended" => self.extended(&record, source, &mut pending)?,
                "opcode" => {
                    let value = source.enumerant(grammar::core(), "Op")?;
                    let entry = grammar::core().numbered(value);
                    let entry = entry.ok_or_else(|| source.error("a known opcode before this"))?;
                    let is_operand = |kind: &&str| !matches!(*kind, "type" | "result" | "opcode");
                    pending.extend(kinds(entry).filter(is_operand));
                    Term::word(&entry.name[2..], value)
                }
                _ => enumerant(grammar::kind(kind), source, &mut pending)?,
            };
            record.terms.push(term);
        }
        if !source.is_at_end() {
            return Err(source.error(&format!("the end of the {}", entry.name)));
        }
        self.learn(&record);
        Ok(record)
    }

    fn format(&self, id: Option<&Id>) -> Option<Format> {
        self.formats.get(id?).copied()
    }

    fn extended(
        &self,
        record: &Record,
        source: &mut dyn Source,
        pending: &mut Vec<&'static str>,
    ) -> Read<Term> {
        let import = record.id(0).and_then(|set| self.imports.get(set));
        let import = import.ok_or_else(|| source.error("an imported set before this"))?;
        let (set, unknown) = (grammar::extended_set(import), Table::default());
        let value = source.enumerant(set.unwrap_or(&unknown), "")?;
        let entry = set.and_then(|set| set.numbered(value));
        if !import.starts_with("NonSemantic.") {
            *pending = entry.map_or_else(|| vec!["any*"], |entry| kinds(entry).collect());
        }
        Ok(entry.map_or_else(|| Term::number(value), |entry| Term::word(entry.name, value)))
    }

    pub(crate) fn learn(&mut self, record: &Record) {
        let Some(result) = record.result.clone() else { return };
        if record.name == "OpExtInstImport" {
            self.imports.insert(result, record.text(0).into_owned());
        } else if let Some(format) = self.format(record.ty.as_ref()).or_else(|| Format::of(record))
        {
            self.formats.insert(result, format);
        }
    }
}

/// The last first, as a stack wants them.
fn kinds(entry: &Entry) -> impl Iterator<Item = &'static str> + use<> {
    entry.operands.split_ascii_whitespace().rev()
}

fn enumerant(
    table: &Table,
    source: &mut dyn Source,
    pending: &mut Vec<&'static str>,
) -> Read<Term> {
    let value = source.enumerant(table, "")?;
    let parts: Vec<u32> = match table.is_mask && value != 0 {
        true => (0..32).map(|bit| value & 1 << bit).filter(|part| *part != 0).collect(),
        false => vec![value],
    };
    let entries: Option<Vec<&Entry>> = parts.iter().map(|part| table.numbered(*part)).collect();
    // An enumerant that is newer than the grammar is carried, with whatever follows it.
    let Some(entries) = entries else {
        *pending = vec!["any*"];
        return Ok(Term::word(&format!("!{value}"), value));
    };
    pending.extend(entries.iter().rev().flat_map(|entry| kinds(entry)));
    Ok(Term::word(&entries.iter().map(|entry| entry.name).collect::<Vec<_>>().join("|"), value))
}
