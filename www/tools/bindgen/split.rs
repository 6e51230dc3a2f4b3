//! Cuts a linked module into a first piece and parts that load at their first call.
//!
//! A part names functions. In the first piece each of them is a stub, and whatever only they called
//! is dropped. A stub has its part loaded if need be, and calls through a table that the parts fill.
//! All pieces share one memory, so any choice of parts gives the same program.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;

use walrus::ir::{Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind,
    GlobalKind, ImportKind, ImportedFunction, LocalFunction, Module, RefType, TableId,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The export that takes the index of a part, and returns once that is instantiated.
const LOADER: &str = "loadPart";
/// Under this name a part imports the exports of the first piece.
const FIRST: &str = "first";

/// Which functions go where. A pattern is a piece of a function's demangled name.
///
/// It matches only roots: what is exported, or called through a pointer. So a helper that the first
/// piece calls stays there, wherever it is defined. A pattern that starts with `@` matches any function.
pub struct Plan {
    /// A function belongs to the first part that has a pattern for it.
    pub parts: Vec<Vec<String>>,
    /// These belong to no part, whatever else they match.
    pub kept: Vec<String>,
}

/// The first piece, and then the parts.
pub fn split(whole: &[u8], plan: &Plan) -> Result<Vec<Vec<u8>>> {
    let mut first = Piece::new(whole, plan)?;
    first.stub_out(None);
    // It holds all state, also what only the parts use.
    for (name, item) in state(&first.module) {
        first.module.exports.add(&name, item);
    }
    walrus::passes::gc::run(&mut first.module);
    let present = first.module.funcs.iter().map(|function| function.id().index()).collect();

    let (mut pieces, mut wanted) = (Vec::new(), BTreeSet::new());
    for part in 0..plan.parts.len() {
        let mut piece = Piece::new(whole, plan)?;
        piece.stub_out(Some(part));
        piece.become_part(part, &present);
        walrus::passes::gc::run(&mut piece.module);
        wanted.extend(piece.module.imports.iter().map(|import| import.name.clone()));
        pieces.push(piece.module.emit_wasm());
    }
    for (name, item) in functions(&first.module) {
        if wanted.contains(&name) {
            first.module.exports.add(&name, item);
        }
    }
    pieces.insert(0, first.module.emit_wasm());
    Ok(pieces)
}

/// A copy of the whole module. Its items have the same indices in every copy.
struct Piece {
    module: Module,
    /// The functions of each part. Together they give the order of the slots.
    members: Vec<Vec<FunctionId>>,
    slots: TableId,
    loader: FunctionId,
}

impl Piece {
    fn new(whole: &[u8], plan: &Plan) -> Result<Piece> {
        let mut module = Module::from_buffer(whole)?;
        let members = members(&module, plan);
        let count = members.iter().map(Vec::len).sum::<usize>() as u64;
        let slots = module.tables.add_local(false, count, Some(count), RefType::FUNCREF);
        let loader = module.exports.get_func(LOADER)?;
        Ok(Piece { module, members, slots, loader })
    }

    fn first_slot(&self, part: usize) -> usize {
        self.members[..part].iter().map(Vec::len).sum()
    }

    /// Replaces the functions of all other parts.
    fn stub_out(&mut self, except: Option<usize>) {
        for part in (0..self.members.len()).filter(|part| Some(*part) != except) {
            for (slot, function) in (self.first_slot(part)..).zip(self.members[part].clone()) {
                self.stub(function, part as i32, slot as i32);
            }
        }
    }

    fn stub(&mut self, function: FunctionId, part: i32, slot: i32) {
        let Piece { module, slots, loader, .. } = self;
        let ty = module.funcs.get(function).ty();
        let signature = module.types.get(ty).clone();
        let arguments: Vec<_> =
            signature.params().iter().map(|ty| module.locals.add(*ty)).collect();
        let mut builder =
            FunctionBuilder::new(&mut module.types, signature.params(), signature.results());
        let mut body = builder.func_body();
        body.i32_const(slot).table_get(*slots).ref_is_null();
        body.if_else(None, |missing| _ = missing.i32_const(part).call(*loader), |_| {});
        for argument in &arguments {
            body.local_get(*argument);
        }
        body.i32_const(slot).call_indirect(ty, *slots);
        module.funcs.get_mut(function).kind = FunctionKind::Local(builder.local_func(arguments));
    }

    /// Imports all state, and the functions that are `present` in the first piece. Fills its slots.
    fn become_part(&mut self, part: usize, present: &HashSet<usize>) {
        let offset = ConstExpr::Value(Value::I32(self.first_slot(part) as i32));
        let Piece { module, members, slots, .. } = self;
        forget_interface(module);
        let own: HashSet<FunctionId> = members[part].iter().copied().collect();
        for (name, item) in [state(module), functions(module)].concat() {
            let mut import = |kind| module.imports.add(FIRST, &name, kind);
            match item {
                ExportItem::Function(id) if present.contains(&id.index()) && !own.contains(&id) => {
                    let (import, ty) =
                        (import(ImportKind::Function(id)), module.funcs.get(id).ty());
                    module.funcs.get_mut(id).kind =
                        FunctionKind::Import(ImportedFunction { import, ty });
                }
                ExportItem::Function(_) | ExportItem::Tag(_) => {}
                ExportItem::Table(id) => module.tables.get_mut(id).import = Some(import(id.into())),
                ExportItem::Memory(id) => {
                    module.memories.get_mut(id).import = Some(import(id.into()));
                }
                ExportItem::Global(id) => {
                    module.globals.get_mut(id).kind = GlobalKind::Import(import(id.into()));
                }
            }
        }
        let kind = ElementKind::Active { table: *slots, offset };
        module.elements.add(kind, ElementItems::Functions(members[part].clone()));
    }
}

fn members(module: &Module, plan: &Plan) -> Vec<Vec<FunctionId>> {
    let (roots, mut members) = (roots(module), vec![Vec::new(); plan.parts.len()]);
    for (id, function) in module.funcs.iter_local() {
        let name = module.funcs.get(id).name.as_deref().unwrap_or_default();
        let matches = |patterns: &Vec<String>| {
            patterns.iter().any(|pattern| match pattern.strip_prefix('@') {
                Some(pattern) => name.contains(pattern),
                None => roots.contains(&id) && name.contains(pattern),
            })
        };
        // The compiler merges equal functions under one of their names, and most of those are leaves.
        if let Some(part) = plan.parts.iter().position(matches)
            && !matches(&plan.kept)
            && !is_leaf(function)
        {
            members[part].push(id);
        }
    }
    members
}

fn roots(module: &Module) -> HashSet<FunctionId> {
    let mut roots = HashSet::new();
    for export in module.exports.iter() {
        if let ExportItem::Function(function) = export.item {
            roots.insert(function);
        }
    }
    for element in module.elements.iter() {
        if let ElementItems::Functions(functions) = &element.items {
            roots.extend(functions);
        }
    }
    roots
}

fn is_leaf(function: &LocalFunction) -> bool {
    struct Calls(bool);
    impl Visitor<'_> for Calls {
        fn visit_function_id(&mut self, _: &FunctionId) {
            self.0 = true;
        }
    }
    let mut calls = Calls(false);
    dfs_in_order(&mut calls, function, function.entry_block());
    !calls.0
}

/// The first piece alone talks to JavaScript, and initialises the memory and the tables.
fn forget_interface(module: &mut Module) {
    module.start = None;
    module.imports = Default::default();
    module.exports = Default::default();
    module.data = Default::default();
    module.elements = Default::default();
    module.memories.iter_mut().for_each(|memory| memory.data_segments.clear());
    module.tables.iter_mut().for_each(|table| table.elem_segments.clear());
}

/// Each under the name by which the first piece exports it to the parts.
fn state(module: &Module) -> Vec<(String, ExportItem)> {
    let tables = module.tables.iter().map(|it| (format!("t{}", it.id().index()), it.id().into()));
    let memories =
        module.memories.iter().map(|it| (format!("m{}", it.id().index()), it.id().into()));
    let globals = module.globals.iter().map(|it| (format!("g{}", it.id().index()), it.id().into()));
    tables.chain(memories).chain(globals).collect()
}

fn functions(module: &Module) -> Vec<(String, ExportItem)> {
    module.funcs.iter().map(|it| (format!("f{}", it.id().index()), it.id().into())).collect()
}
