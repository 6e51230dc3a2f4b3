//! From records to a module: checks the ids and the layout, and gives each declaration its meaning.

mod body;
mod declarations;
mod graphs;
mod instructions;
mod variables;
mod volatility;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assembly, UNREADABLE, grammar, is_annotation, names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Constant, ConstantKind, Context, DataLayout, Declarations, Dialect, Fault, Global, Id, Item,
    Linkage, Module, Name, Record, Term, Type, TypeKind,
};
use crate::limits;

/// `diagnostics` are those of the parser, which count against the functions that they lie in.
pub(super) fn lift(assembly: Assembly, diagnostics: Vec<Diagnostic>) -> (Module, Vec<Diagnostic>) {
    let Assembly { version, records, numbering } = assembly;
    let mut module = Module::default();
    module.context.lacks_poison.set(true);
    module.flavour.dialect = Dialect::Spirv;
    module.flavour.typed_pointers = true;
    module.flavour.version = version.map(|version| (1, version.minor()));
    let context = module.context.clone();
    let mut lifter = Lifter {
        context: &context,
        module,
        declared: Declarations {
            numbering,
            friendly: names::friendly(&records),
            ..Default::default()
        },
        diagnostics,
        definitions: FxHashMap::default(),
        roots: FxHashSet::default(),
        is_fragment: !records
            .iter()
            .any(|record| record.name.contains("EntryPoint") || record.spelling(0) == "Linkage"),
        weights: FxHashMap::default(),
        memory: Default::default(),
        next_number: 0,
    };
    let debug_value =
        grammar::extended_set("OpenCL.DebugInfo.100").and_then(|set| set.named("DebugValue"));
    lifter.declared.debug_value = debug_value.map(|entry| Term::word(entry.name, entry.value));
    lifter.index(&records);
    lifter.collect_decorations(&records);
    lifter.memory = lifter.survey_memory(&records);
    lifter.declare_all(&records);
    let Lifter { mut module, declared, mut diagnostics, .. } = lifter;
    let preamble = Rc::make_mut(&mut module.preamble);
    preamble.declarations = declared;
    preamble.data_layout = DataLayout::parse("i64:64");
    preamble.data_layout.alloca_space = storage_class("Function");
    diagnostics.truncate(limits::DIAGNOSTICS);
    (module, diagnostics)
}

struct Lifter<'r> {
    context: &'r Context,
    module: Module,
    declared: Declarations,
    diagnostics: Vec<Diagnostic>,
    /// Of every id, local ones included.
    definitions: FxHashMap<&'r str, &'r Record>,
    /// The ids that something outside the functions needs.
    roots: FxHashSet<&'r str>,
    /// The module has no entry point and no exports, so every function must be kept.
    is_fragment: bool,
    /// How deep a type is, or how many parts a constant has.
    weights: FxHashMap<Id, usize>,
    memory: variables::Memory,
    /// Above every id that is a number.
    next_number: u32,
}

impl<'r> Lifter<'r> {
    fn index(&mut self, records: &'r [Record]) {
        for record in records {
            let Some(id) = &record.result else { continue };
            if self.declared.taken.insert(id.clone()) {
                self.definitions.insert(id, record);
            } else {
                self.error(record.span, format!("expected a new id, but %{id} is defined already"));
            }
            if let Name::Number(number) = self.name(id) {
                self.next_number = self.next_number.max(number + 1);
            }
        }
        self.next_number = self.next_number.max(self.declared.numbering.bound.min(1 << 30));
        let (mut reported, mut is_inside) = (FxHashSet::default(), false);
        for record in records {
            for id in record.uses() {
                if !self.definitions.contains_key(&**id) && reported.insert(id) {
                    self.error(record.span, format!("expected a definition of %{id}, found none"));
                }
            }
            is_inside |= starts_body(record);
            let is_exported =
                record.spelling(1) == "LinkageAttributes" && record.spelling(3) != "Import";
            let is_weak = record.name.starts_with("OpGroup") || record.name == "OpLine";
            if !is_inside && !is_weak {
                let named = usize::from(is_annotation(record) && !is_exported);
                self.roots.extend(record.uses().skip(named).map(|id| &**id));
            }
            is_inside &= !ends_body(record);
            if record.name == "OpCapability" {
                self.declared.capabilities.push(record.spelling(0).into());
            }
        }
    }

    fn declare_all(&mut self, records: &'r [Record]) {
        let (mut bodies, mut rest, mut latest) = (Vec::new(), records, (0, ""));
        let mut declarations = Vec::new();
        while let Some(record) = rest.first() {
            match self.section(record) {
                Some(section) if section < latest.0 => {
                    let message = format!("expected {} before the first {}", record.name, latest.1);
                    self.error(record.span, message);
                }
                Some(section) if section > latest.0 => latest = (section, record.name),
                Some(_) => {}
                None if latest.0 == GRAPHS && record.name.ends_with("Line") => {
                    self.error(
                        record.span,
                        format!("expected no {} in the graph section", record.name),
                    );
                }
                None => {}
            }
            if let Some(id) = &record.result {
                self.declared.places.insert(id.clone(), self.declared.items.len());
            }
            let mut length = 1;
            if starts_body(record) {
                let end =
                    rest[1..].iter().position(|record| starts_body(record) || ends_body(record));
                length =
                    end.map_or(rest.len(), |end| end + 1 + usize::from(ends_body(&rest[end + 1])));
                bodies.push((self.declare_function(&rest[..length]), &rest[..length]));
            } else {
                self.declare(record);
                self.declared.items.push(Item::Record(record.clone()));
                declarations.push(record);
            }
            rest = &rest[length..];
        }
        for record in declarations {
            self.check_scope(record);
        }
        // Passes cannot trust any function if a type or a constant is wrong.
        let is_outside = |error: &&Diagnostic| {
            let after = bodies.partition_point(|(_, body)| body[0].span.start <= error.span.start);
            bodies[..after]
                .last()
                .is_none_or(|(_, body)| body[body.len() - 1].span.end <= error.span.start)
        };
        let outside =
            self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).find(is_outside);
        let fault = outside
            .map(|error| Fault { block: None, message: format!("outside the functions: {error}") });
        for (id, records) in bodies {
            let mut function = self.body(id, records);
            if function.has_body() {
                function.faults.extend(fault.clone());
            }
            self.module.globals.insert(id, Global::Function(Rc::new(function)));
        }
        self.check_graph_entries(records);
        self.check_ending(records);
    }

    /// Where an instruction outside the functions belongs, in the order of the specification.
    fn section(&mut self, record: &Record) -> Option<u8> {
        Some(match (record.name, grammar::class(record.name)) {
            ("OpCapability", _) => 1,
            ("OpExtension", _) => 2,
            ("OpExtInstImport", _) => 3,
            ("OpMemoryModel", _) => 4,
            ("OpEntryPoint", _) => 5,
            ("OpExecutionMode" | "OpExecutionModeId", _) => 6,
            ("OpLine" | "OpNoLine" | UNREADABLE, _) | (_, "Extension" | "Mode-Setting") => {
                return None;
            }
            (_, "Debug") => 7,
            (_, "Annotation") => 8,
            ("OpVariable" | "OpUntypedVariableKHR" | "OpGraphConstantARM" | "OpUndef", _) => 9,
            (_, "Type-Declaration" | "Constant-Creation") => 9,
            ("OpFunction", _) => 10,
            ("OpGraphARM" | "OpGraphEntryPointARM", _) => GRAPHS,
            (_, "Reserved" | "@exclude" | "Miscellaneous" | "Pipe") => return None,
            (name, class) => {
                let place = if class == "Graph" { "a graph" } else { "a function" };
                self.error(record.span, format!("expected {name} inside {place}"));
                return None;
            }
        })
    }

    /// Passes remove local ids, and only names, decorations and debug instructions follow them.
    fn check_scope(&mut self, declaration: &Record) {
        if declaration.name == "OpGroupDecorate" || declaration.name.starts_with("OpExtInst") {
            return;
        }
        let is_local = |id: &&Id| {
            self.definitions.contains_key(&***id) && !self.declared.places.contains_key(*id)
        };
        let target = usize::from(is_annotation(declaration));
        if let Some(id) = declaration.uses().skip(target).find(is_local) {
            let message = format!("expected an id from outside functions and graphs, found %{id}");
            self.error(declaration.span, message);
        }
    }

    /// A module that is cut between two instructions lacks one of these, or a definition.
    fn check_ending(&mut self, records: &[Record]) {
        let has = |part: &str| records.iter().any(|record| record.name.contains(part));
        let span = records.last().map_or(Span::new(20, 20), |last| last.span);
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let is_library = has("OpMemoryModel") && self.declared.has_capability("Linkage");
        if !(has("OpFunction") || has("OpGraphARM") || is_library) {
            self.error(span, "expected a function or a graph, but the module ends here");
        } else if !has("OpMemoryModel") {
            let message = "the module has no OpMemoryModel; it is read as a part of a shader";
            self.diagnostics.push(Diagnostic::warning(records[0].span, message));
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    fn name(&self, id: &str) -> Name {
        match id.parse() {
            Ok(number @ ..0x4000_0000) if names::is_number(id) && !id.starts_with('0') => {
                Name::Number(number)
            }
            _ => self.context.name(id),
        }
    }

    /// A function or a variable goes by its friendly name, so that it is the same one after
    /// renumbering.
    fn global_name(&self, id: &Id) -> Name {
        self.name(self.declared.friendly.get(id).unwrap_or(id))
    }

    fn linkage(&self, id: &str) -> Linkage {
        if self.roots.contains(id) || self.is_fragment {
            Linkage::External
        } else {
            Linkage::Internal
        }
    }

    /// The type that `id` names, or the unknown type if it names none.
    fn ty(&mut self, id: &Id, span: Span) -> Type {
        if let Some(ty) = self.declared.types.get(id) {
            return *ty;
        }
        if self.definitions.get(&**id).is_some_and(|definition| definition.name != UNREADABLE) {
            self.error(span, format!("expected a type that is declared earlier, found %{id}"));
        }
        let ty = self.context.tagged_type(TypeKind::Unknown, Some(self.context.symbol(id)));
        self.declared.type_ids.insert(ty, id.clone());
        ty
    }

    fn result_type(&mut self, record: &Record) -> Type {
        record.ty.as_ref().map_or(Type::VOID, |id| self.ty(id, record.span))
    }

    /// What an id from outside the functions stands for.
    fn constant(&self, id: &Id) -> Constant {
        self.declared.constants.get(id).copied().unwrap_or_else(|| {
            let definition = self.definitions.get(&**id);
            let ty =
                definition.and_then(|definition| self.declared.types.get(definition.ty.as_ref()?));
            let kind = ConstantKind::Declared(self.context.symbol(id));
            self.context.intern_constant(ty.copied().unwrap_or(Type::UNKNOWN), kind)
        })
    }

    /// The value of an `OpConstant`.
    fn integer(&self, term: Option<&Term>) -> Option<u64> {
        let constant = self.declared.constants.get(term?.as_id()?)?;
        self.context.as_integer(*constant).map(|value| value as u64)
    }
}

/// The last section of a module.
const GRAPHS: u8 = 11;

fn starts_body(record: &Record) -> bool {
    matches!(record.name, "OpFunction" | "OpGraphARM")
}

fn ends_body(record: &Record) -> bool {
    matches!(record.name, "OpFunctionEnd" | "OpGraphEndARM")
}

fn storage_class(name: &str) -> u32 {
    grammar::kind("StorageClass").named(name).expect("it is a storage class").value
}
