//! The rules of SPV_ARM_graph that go beyond those of any function.

use rustc_hash::FxHashSet;

use super::super::UNREADABLE;
use super::Lifter;
use crate::ir::{Id, Record, Term};

impl<'r> Lifter<'r> {
    /// `records` go from the definition to the end.
    pub(super) fn check_graph(&mut self, records: &'r [Record]) {
        let definition = &records[0];
        let Some((inputs, outputs)) = self.interface(definition) else {
            return self.error(
                definition.span,
                "expected an OpTypeGraphARM with at least one output as the type",
            );
        };
        let (mut stage, mut seen) = (0, FxHashSet::default());
        for record in &records[1..] {
            let (actual, expectation) = match record.name {
                "OpLine" | "OpNoLine" => {
                    (stage, Some(format!("no {} in the graph section", record.name)))
                }
                _ if self.is_debug(record, true) => continue,
                "OpGraphInputARM" => (0, self.check_port(record, "input", inputs, &mut seen)),
                "OpExtInst" | "OpCompositeExtract" => (1, None),
                "OpGraphSetOutputARM" => (2, self.check_port(record, "output", outputs, &mut seen)),
                "OpGraphEndARM" => (
                    3,
                    (stage < 2).then(|| "at least one OpGraphSetOutputARM before the end".into()),
                ),
                UNREADABLE => (stage, None),
                name => (
                    stage,
                    Some(format!(
                        "only OpExtInst and OpCompositeExtract in the body of a graph, found {name}"
                    )),
                ),
            };
            let order = (actual < stage)
                .then(|| "the inputs of a graph first, then its body, then its outputs".into());
            if let Some(expectation) = expectation.or(order) {
                self.error(record.span, format!("expected {expectation}"));
            }
            stage = stage.max(actual);
        }
    }

    pub(super) fn check_graph_entries(&mut self, records: &'r [Record]) {
        for entry in records.iter().filter(|record| record.name == "OpGraphEntryPointARM") {
            let Some(graph) = entry.id(0).and_then(|id| self.definitions.get(&**id)).copied()
            else {
                continue;
            };
            if graph.name != "OpGraphARM" {
                self.error(entry.span, "expected a graph as the entry point");
            } else if let Some((inputs, outputs)) = self.interface(graph) {
                let pointee = |term: &Term| {
                    let variable = self.definitions.get(&**term.as_id()?)?;
                    self.definitions.get(&**variable.ty.as_ref()?)?.terms.get(1)
                };
                if !entry.terms[2..].iter().map(pointee).eq(inputs.iter().chain(outputs).map(Some))
                {
                    self.error(
                        entry.span,
                        "expected one variable for each input and output of the graph, of its type",
                    );
                }
            }
        }
    }

    /// The types of a graph's inputs, and of its outputs.
    fn interface(&self, definition: &Record) -> Option<(&'r [Term], &'r [Term])> {
        let ty = self
            .definitions
            .get(&**definition.ty.as_ref()?)
            .filter(|ty| ty.name == "OpTypeGraphARM")?;
        ty.terms[1..]
            .split_at_checked(ty.bits(0)? as usize)
            .filter(|(_, outputs)| !outputs.is_empty())
    }

    /// What an input or an output should have been, if anything else.
    fn check_port(
        &self,
        record: &Record,
        side: &'static str,
        types: &[Term],
        seen: &mut FxHashSet<(&'static str, u64, Option<u64>)>,
    ) -> Option<String> {
        let first = usize::from(side == "output");
        let ty: Option<&Id> = match side {
            "input" => record.ty.as_ref(),
            _ => self.definitions.get(&**record.id(0)?)?.ty.as_ref(),
        };
        let Some(index) = self.integer(record.terms.get(first)) else {
            let definition = self.definitions.get(&**record.id(first)?)?;
            return (!definition.name.starts_with("OpSpec"))
                .then(|| format!("an integer constant as the index of an {side}"));
        };
        let Some(mut wanted) = types.get(index as usize).and_then(Term::as_id) else {
            return Some(format!("an {side} index below {}, found {index}", types.len()));
        };
        let element = self.integer(record.terms.get(first + 1));
        if record.terms.len() > first + 1 {
            let Some(array) = self
                .definitions
                .get(&**wanted)
                .filter(|definition| definition.name.ends_with("Array"))
            else {
                return Some(format!("no element index on an {side} that is no array"));
            };
            if element
                .zip(self.integer(array.terms.get(1)))
                .is_some_and(|(index, length)| index >= length)
            {
                return Some(format!("an element index within the array of the {side}"));
            }
            wanted = array.id(0)?;
        }
        if !seen.insert((side, index, element)) {
            return Some(format!("each {side} once, found {index} twice"));
        }
        (ty != Some(wanted))
            .then(|| format!("the type %{wanted}, which the graph's type gives {side} {index}"))
    }
}
