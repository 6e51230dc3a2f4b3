//! SPV_ARM_graph graphs, piece by piece.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Assembly, opcodes};
use crate::ir::{Id, Record, Term};

/// A dataflow graph: a defining instruction, inputs, a body, outputs and an end. A clone has the
/// same ids.
///
/// ```
/// use passlens::spirv::{Assembly, Graph, Visit};
///
/// let mut module = Assembly::parse("%tosa = OpExtInstImport \"TOSA.001000.1\"")?;
/// let mut graph = Graph::new("absolute", "graph_type");
/// graph.add_input("x", "tensor", "uint_0");
/// graph.add_instruction(module.instruction("%y = OpExtInst %tensor %tosa ABS %x")?);
/// graph.add_output("y", "uint_0");
///
/// let names: Vec<&str> = graph.instructions(Visit::ALL).map(|record| record.name).collect();
/// assert_eq!(names, ["OpGraphARM", "OpGraphInputARM", "OpExtInst", "OpGraphSetOutputARM", "OpGraphEndARM"]);
/// module.set_graph(graph.clone());
/// assert_eq!(module.graphs(), [graph]);
/// # Ok::<(), passlens::diagnostic::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// In the order in which they are visited.
    parts: Vec<(Part, Kind, Record)>,
}

/// Which instructions a visit includes beside those that mean something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// `OpLine`, `OpNoLine`, `DebugLine` and `DebugNoLine`.
    pub debug_lines: bool,
    /// The other non-semantic instructions, in the graph and directly after it.
    pub non_semantic: bool,
}

impl Visit {
    /// Every instruction.
    pub const ALL: Visit = Visit { debug_lines: true, non_semantic: true };
    /// Only the instructions that affect the result.
    pub const SEMANTIC: Visit = Visit { debug_lines: false, non_semantic: false };

    fn includes(self, kind: Kind) -> bool {
        match kind {
            Kind::Semantic => true,
            Kind::Line => self.debug_lines,
            Kind::NonSemantic => self.non_semantic,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Definition,
    Inputs,
    Body,
    Outputs,
    End,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Semantic,
    Line,
    NonSemantic,
}

impl Graph {
    /// One with nothing between its definition and its end. Ids have no `%`.
    pub fn new(id: &str, ty: &str) -> Graph {
        let mut graph = Graph { parts: Vec::new() };
        graph.add(Part::Definition, Kind::Semantic, defining("OpGraphARM", id, ty, &[]));
        graph.add(Part::End, Kind::Semantic, Record::new("OpGraphEndARM", []));
        graph
    }

    /// `index` is the id of a constant.
    pub fn add_input(&mut self, id: &str, ty: &str, index: &str) {
        self.add(Part::Inputs, Kind::Semantic, defining("OpGraphInputARM", id, ty, &[index]));
    }

    /// Appends to the body. [`Assembly::instruction`] makes a record.
    pub fn add_instruction(&mut self, record: Record) {
        self.add(Part::Body, kind(&record, false), record);
    }

    /// Appends to the body an instruction that changes nothing.
    pub fn add_non_semantic(&mut self, record: Record) {
        self.add(Part::Body, kind(&record, true), record);
    }

    /// `index` is the id of a constant.
    pub fn add_output(&mut self, value: &str, index: &str) {
        let terms = [value, index].map(|id| Term::Id(id.into()));
        self.add(Part::Outputs, Kind::Semantic, Record::new("OpGraphSetOutputARM", terms));
    }

    /// Appends a non-semantic instruction that follows the end.
    pub fn add_after_end(&mut self, record: Record) {
        self.add(Part::After, kind(&record, true), record);
    }

    /// The `OpGraphARM` instruction.
    pub fn definition(&self) -> &Record {
        &self.parts[0].2
    }

    /// The id of the graph.
    pub fn id(&self) -> &str {
        self.definition().result.as_deref().unwrap_or_default()
    }

    /// The id of the graph's type.
    pub fn type_id(&self) -> &str {
        self.definition().ty.as_deref().unwrap_or_default()
    }

    /// The `OpGraphInputARM` instructions.
    pub fn inputs(&self) -> impl Iterator<Item = &Record> {
        self.part(Part::Inputs)
    }

    /// The instructions between the inputs and the outputs.
    pub fn body(&self) -> impl Iterator<Item = &Record> {
        self.part(Part::Body)
    }

    /// The `OpGraphSetOutputARM` instructions.
    pub fn outputs(&self) -> impl Iterator<Item = &Record> {
        self.part(Part::Outputs)
    }

    /// The definition, the inputs, the body, the outputs, the end, and what follows it.
    pub fn instructions(&self, visit: Visit) -> impl Iterator<Item = &Record> {
        self.parts
            .iter()
            .filter(move |(_, kind, _)| visit.includes(*kind))
            .map(|(.., record)| record)
    }

    /// In the order of [`Graph::instructions`].
    pub fn instructions_mut(&mut self, visit: Visit) -> impl Iterator<Item = &mut Record> {
        let visited = self.parts.iter_mut().filter(move |(_, kind, _)| visit.includes(*kind));
        visited.map(|(.., record)| record)
    }

    fn part(&self, part: Part) -> impl Iterator<Item = &Record> {
        let semantic =
            self.parts.iter().filter(move |entry| (entry.0, entry.1) == (part, Kind::Semantic));
        semantic.map(|(.., record)| record)
    }

    fn add(&mut self, part: Part, kind: Kind, record: Record) {
        let place = self.parts.partition_point(|(entry_part, ..)| *entry_part <= part);
        self.parts.insert(place, (part, kind, record));
    }
}

impl Assembly {
    /// One instruction, which may use the extended sets and the scalar types of this module.
    pub fn instruction(&self, text: &str) -> Result<Record, crate::diagnostic::Diagnostic> {
        super::text::parse_one(&self.records, text)
    }

    /// A copy of each graph.
    pub fn graphs(&self) -> Vec<Graph> {
        self.find_graphs().into_iter().map(|(_, graph)| graph).collect()
    }

    /// Replaces the graph that has the same id, or else appends this one.
    pub fn set_graph(&mut self, graph: Graph) {
        let old = self.find_graphs().into_iter().find(|(_, found)| found.id() == graph.id());
        let place = old.map_or(self.records.len()..self.records.len(), |(place, _)| place);
        self.records.splice(place, graph.parts.into_iter().map(|(.., record)| record));
    }

    fn find_graphs(&self) -> Vec<(Range<usize>, Graph)> {
        let is_ignorable =
            |import: &str| import.starts_with("NonSemantic.") || opcodes::is_debug_set(import);
        let imports = self
            .records
            .iter()
            .filter(|record| record.name == "OpExtInstImport" && is_ignorable(&record.text(0)));
        let ignorable: FxHashSet<&Id> =
            imports.filter_map(|import| import.result.as_ref()).collect();
        let mut found = Vec::<(Range<usize>, Graph)>::new();
        for (index, record) in self.records.iter().enumerate() {
            let is_extended = record.name.starts_with("OpExtInst");
            let kind = kind(
                record,
                is_extended && record.id(0).is_some_and(|set| ignorable.contains(set)),
            );
            if record.name == "OpGraphARM" {
                found.push((index..index, Graph { parts: Vec::new() }));
            }
            let Some((place, graph)) = found.last_mut().filter(|(place, _)| place.end == index)
            else {
                continue;
            };
            let latest = graph.parts.last().map_or(Part::Definition, |(part, ..)| *part);
            let part = match record.name {
                _ if latest >= Part::End && kind == Kind::Semantic => continue,
                _ if latest >= Part::End => Part::After,
                _ if kind != Kind::Semantic => latest,
                "OpGraphARM" => Part::Definition,
                "OpGraphInputARM" => Part::Inputs,
                "OpGraphSetOutputARM" => Part::Outputs,
                "OpGraphEndARM" => Part::End,
                _ => Part::Body,
            };
            graph.parts.push((part.max(latest), kind, record.clone()));
            place.end += 1;
        }
        found
    }
}

fn kind(record: &Record, is_non_semantic: bool) -> Kind {
    match (record.name, record.spelling(1)) {
        ("OpLine" | "OpNoLine", _) | ("OpExtInst", "DebugLine" | "DebugNoLine") => Kind::Line,
        _ if is_non_semantic => Kind::NonSemantic,
        _ => Kind::Semantic,
    }
}

fn defining(name: &'static str, id: &str, ty: &str, operands: &[&str]) -> Record {
    let terms = operands.iter().map(|operand| Term::Id((*operand).into()));
    Record { result: Some(id.into()), ty: Some(ty.into()), ..Record::new(name, terms) }
}
