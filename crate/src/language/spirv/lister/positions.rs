//! What `OpLine` and the instructions of the debug sets say.

use std::rc::Rc;

use super::Lister;
use crate::ir::{Function, Id, InstId, Item, Record, Term};
use crate::language::spirv::lower::{Part, spell};
use crate::listing::Position;

/// The operands of an extended instruction follow its set and its name.
const FIRST_OPERAND: usize = 2;

/// What the debug instructions so far in a block have set.
#[derive(Default)]
pub(super) struct InEffect {
    place: Option<(Rc<str>, u32, u32)>,
    /// The `DebugInlinedAt` of the scope.
    call: Option<Id>,
    position: Option<Rc<Position>>,
}

impl Lister<'_> {
    /// A line holds until the next one, or to the end of its block.
    pub(super) fn resolve(&mut self, function: &Function, id: InstId) -> Option<Rc<Position>> {
        if function[id].is_debug() {
            let record = self.debug_record(function, id);
            match title(&record) {
                "OpLine" => self.in_effect.place = self.place(&record, [0, 1, 2]),
                "DebugLine" => self.in_effect.place = self.place(&record, [2, 3, 5]),
                "OpNoLine" | "DebugNoLine" => self.in_effect.place = None,
                "DebugScope" => self.in_effect.call = record.id(FIRST_OPERAND + 1).cloned(),
                "DebugNoScope" => self.in_effect.call = None,
                _ => return self.in_effect.position.clone(),
            }
            let place = self.in_effect.place.clone();
            self.in_effect.position =
                place.and_then(|place| Position::linked([vec![place], self.calls()].concat()));
        }
        match function[id].is_terminator() {
            true => std::mem::take(&mut self.in_effect).position,
            false => self.in_effect.position.clone(),
        }
    }

    /// The text that an `OpSource` or a `DebugSource` has of a file.
    pub(super) fn embedded(&self, path: &str) -> Option<String> {
        let records = self.module.declarations().items.iter().filter_map(|item| match item {
            Item::Record(record) => Some(record),
            Item::Function(..) => None,
        });
        let (mut text, mut is_wanted) = (String::new(), false);
        for record in records {
            let names_it = |index| self.string(record, index).is_some_and(|name| name == path);
            let piece = match title(record) {
                "OpSource" | "DebugSource" if text.is_empty() => {
                    is_wanted = names_it(2);
                    self.string(record, 3)
                }
                "OpSourceContinued" => self.string(record, 0),
                "DebugSourceContinued" => self.string(record, FIRST_OPERAND),
                "OpSource" | "DebugSource" => break,
                _ => None,
            };
            if is_wanted {
                text.extend(piece);
            }
        }
        // glslang puts its options first.
        if text.starts_with("// OpModuleProcessed") {
            text = text.split_once("#line 1\n")?.1.to_owned();
        }
        (!text.is_empty()).then_some(text)
    }

    /// A debug instruction with its operands as ids.
    fn debug_record(&mut self, function: &Function, id: InstId) -> Record {
        let spelling = spell(self.module, function, id);
        let terms = spelling.parts.into_iter().map_while(|part| match part {
            Part::Term(term) => Some(term),
            Part::Value(value) => Some(Term::Id(self.declarer.constant(value.as_constant()?))),
            Part::Block(_) => None,
        });
        Record::new(spelling.name, terms)
    }

    /// From the operands at these indices.
    fn place(&self, record: &Record, indices: [usize; 3]) -> Option<(Rc<str>, u32, u32)> {
        let [file, line, column] = indices;
        let column = self.number(record, column).unwrap_or(0);
        Some((self.file(record, file)?, self.number(record, line)?, column))
    }

    /// The places of the calls that the scope was inlined through, innermost first.
    fn calls(&self) -> Vec<(Rc<str>, u32, u32)> {
        let first = self.in_effect.call.as_ref();
        let first = first.and_then(|id| self.module.declarations().definition(id));
        let calls = std::iter::successors(first, |call| self.operand(call, FIRST_OPERAND + 2));
        let places = calls.take(Position::DEEPEST).filter_map(|call| {
            let scope = self.operand(call, FIRST_OPERAND + 1)?;
            let source = FIRST_OPERAND + if title(scope) == "DebugFunction" { 2 } else { 0 };
            Some((self.file(scope, source)?, self.number(call, FIRST_OPERAND)?, 0))
        });
        places.collect()
    }

    /// An operand that is an `OpString` or a `DebugSource`.
    fn file(&self, record: &Record, index: usize) -> Option<Rc<str>> {
        let name = self.string(record, index);
        Some(name.or_else(|| self.string(self.operand(record, index)?, FIRST_OPERAND))?.into())
    }

    /// An operand that is a literal, or the id of one.
    fn string(&self, record: &Record, index: usize) -> Option<String> {
        match self.operand(record, index) {
            Some(string) => (string.name == "OpString").then(|| string.text(0).into_owned()),
            None => (index < record.terms.len()).then(|| record.text(index).into_owned()),
        }
    }

    fn number(&self, record: &Record, index: usize) -> Option<u32> {
        let bits = record.bits(index).or_else(|| self.operand(record, index)?.bits(0));
        bits?.try_into().ok()
    }

    fn operand(&self, record: &Record, index: usize) -> Option<&Record> {
        self.module.declarations().definition(record.id(index)?)
    }
}

/// Its opcode or, for an extended instruction, its name.
fn title(record: &Record) -> &str {
    if record.name.starts_with("OpExtInst") { record.spelling(1) } else { record.name }
}
