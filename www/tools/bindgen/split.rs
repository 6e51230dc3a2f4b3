//! Cuts a linked module into a first piece and parts that load at their first call.
//!
//! A part names functions. In the first piece each of them is a stub, and the code and the constants
//! that only they lead to are dropped. A stub has its part loaded if need be, and calls through a
//! table that the parts fill. All pieces share one memory, so any choice of parts gives the same
//! program.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use walrus::ir::Value;
use walrus::{
    ConstExpr, Data, DataKind, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId,
    FunctionKind, GlobalKind, ImportKind, ImportedFunction, Module, RefType, TableId,
};

use crate::Result;
use crate::addresses::Addresses;
use crate::reach::{Reach, callees, label};

/// The export that takes the index of a part, and returns once that is instantiated.
const LOADER: &str = "loadPart";
/// Under this name a part imports the exports of the first piece.
const FIRST: &str = "first";
/// Nothing writes to this segment, so two parts may both bring the same bytes of it.
const CONSTANTS: &str = ".rodata";

/// The first piece, and then the parts. Each of `parts` lists pieces of its functions' [`readable`] names.
pub fn split(whole: &[u8], addresses: &Addresses, parts: &[Vec<&str>]) -> Result<Vec<Module>> {
    let mut first = Piece::new(whole, parts)?;
    let stubs = first.stub_out(None);
    let mut present = Reach::default();
    present.extend(&first.module, addresses, entries(&first.module), &stubs);
    first.keep_pointers(|function| present.has_function(function))?;
    first.clear_constants(addresses, &present)?;
    // It holds all state, also what only the parts use.
    for (name, item) in state(&first.module) {
        first.module.exports.add(&name, item);
    }

    let (mut pieces, mut wanted) = (Vec::new(), BTreeSet::new());
    for part in 0..parts.len() {
        let mut piece = Piece::new(whole, parts)?;
        let (stubs, mut reach) = (piece.stub_out(Some(part)), present.clone());
        reach.extend(&piece.module, addresses, piece.members[part].clone(), &stubs);
        piece.keep_pointers(|it| reach.has_function(it) && !present.has_function(it))?;
        piece.keep_constants(addresses, |it| reach.has_data(it) && !present.has_data(it))?;
        piece.become_part(part, &present);
        walrus::passes::gc::run(&mut piece.module);
        wanted.extend(piece.module.imports.iter().map(|import| import.name.clone()));
        pieces.push(piece.module);
    }
    for (name, item) in functions(&first.module) {
        if wanted.contains(&name) {
            first.module.exports.add(&name, item);
        }
    }
    walrus::passes::gc::run(&mut first.module);
    pieces.insert(0, first.module);
    // The build sorts by them.
    for piece in &mut pieces {
        for id in piece.funcs.iter().map(|function| function.id()).collect::<Vec<_>>() {
            piece.funcs.get_mut(id).name = Some(readable(label(piece, id).1));
        }
    }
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
    fn new(whole: &[u8], parts: &[Vec<&str>]) -> Result<Piece> {
        let mut module = Module::from_buffer(whole)?;
        let members = members(&module, parts);
        let count = members.iter().map(Vec::len).sum::<usize>() as u64;
        let slots = module.tables.add_local(false, count, Some(count), RefType::FUNCREF);
        let loader = module.exports.get_func(LOADER)?;
        Ok(Piece { module, members, slots, loader })
    }

    fn first_slot(&self, part: usize) -> usize {
        self.members[..part].iter().map(Vec::len).sum()
    }

    /// Replaces the functions of all other parts, and gives them.
    fn stub_out(&mut self, except: Option<usize>) -> HashSet<FunctionId> {
        let mut stubs = HashSet::new();
        for part in (0..self.members.len()).filter(|part| Some(*part) != except) {
            for (slot, function) in (self.first_slot(part)..).zip(self.members[part].clone()) {
                self.stub(function, part as i32, slot as i32);
                stubs.insert(function);
            }
        }
        stubs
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

    /// Leaves all other functions out of the table of function pointers.
    fn keep_pointers(&mut self, keeps: impl Fn(FunctionId) -> bool) -> Result<()> {
        let Module { elements, tables, .. } = &mut self.module;
        tables.iter_mut().for_each(|table| table.elem_segments.clear());
        for element in std::mem::take(elements).iter() {
            let (ElementKind::Active { table, offset }, ElementItems::Functions(functions)) =
                (&element.kind, &element.items)
            else {
                return Err("an element segment is no list of function pointers".into());
            };
            let kept: Vec<bool> = functions.iter().map(|function| keeps(*function)).collect();
            for run in runs(&kept) {
                let offset = constant(number(offset)? + run.start);
                let items = ElementItems::Functions(functions[run].to_vec());
                let id = elements.add(ElementKind::Active { table: *table, offset }, items);
                tables.get_mut(*table).elem_segments.insert(id);
            }
        }
        Ok(())
    }

    /// Zeros take less room than a segment for each run of what stays.
    fn clear_constants(&mut self, addresses: &Addresses, present: &Reach) -> Result<()> {
        let (id, place) = constants(&self.module).map(|(data, place)| (data.id(), place))?;
        let known = covered(&place, addresses, &|_| true);
        let kept = covered(&place, addresses, &|object| present.has_data(object));
        for (at, byte) in self.module.data.get_mut(id).value.iter_mut().enumerate() {
            if known[at] && !kept[at] {
                *byte = 0;
            }
        }
        Ok(())
    }

    /// Drops all data but these constants.
    fn keep_constants(
        &mut self,
        addresses: &Addresses,
        keeps: impl Fn(&Range<usize>) -> bool,
    ) -> Result<()> {
        let (bytes, place) = constants(&self.module).map(|(data, at)| (data.value.clone(), at))?;
        let memory = self.module.get_memory_id()?;
        self.module.data = Default::default();
        self.module.memories.get_mut(memory).data_segments.clear();
        for run in runs(&covered(&place, addresses, &keeps)) {
            let kind = DataKind::Active { memory, offset: constant(place.start + run.start) };
            let id = self.module.data.add(kind, bytes[run].to_vec());
            self.module.memories.get_mut(memory).data_segments.insert(id);
        }
        Ok(())
    }

    /// Imports all state, and the functions that are `present` in the first piece. Fills its slots.
    fn become_part(&mut self, part: usize, present: &Reach) {
        let offset = constant(self.first_slot(part));
        let Piece { module, members, slots, .. } = self;
        // The first piece alone talks to JavaScript.
        (module.start, module.imports, module.exports) = Default::default();
        let own: HashSet<FunctionId> = members[part].iter().copied().collect();
        for (name, item) in [state(module), functions(module)].concat() {
            let mut import = |kind| module.imports.add(FIRST, &name, kind);
            match item {
                ExportItem::Function(id) if present.has_function(id) && !own.contains(&id) => {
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

fn members(module: &Module, parts: &[Vec<&str>]) -> Vec<Vec<FunctionId>> {
    let mut members = vec![Vec::new(); parts.len()];
    for (id, body) in module.funcs.iter_local() {
        let name = readable(label(module, id).1);
        let has_it = |patterns: &Vec<&str>| patterns.iter().any(|it| name.contains(it));
        // The compiler merges equal functions under one of their names, and most of those are leaves.
        if let Some(part) = parts.iter().position(has_it)
            && !callees(body).is_empty()
        {
            members[part].push(id);
        }
    }
    members
}

/// Without generic arguments, and with a space at the end: `Vec as Clone::clone `.
fn readable(mangled: &str) -> String {
    let name = format!("{:#} ", rustc_demangle::demangle(mangled)).replace("->", "");
    // The brackets of `<Type as Trait>::method` hold no arguments.
    let mut most = usize::from(name.starts_with('<'));
    let (mut kept, mut depth) = (String::new(), 0);
    for character in name.chars() {
        match character {
            '<' => depth += 1,
            '>' => (depth, most) = (depth - 1, most.min(depth - 1)),
            _ if depth <= most => kept.push(character),
            _ => {}
        }
    }
    kept.replace(":: ", " ")
}

/// The exports, the imports and the start function.
fn entries(module: &Module) -> Vec<FunctionId> {
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(function) => Some(function),
        _ => None,
    });
    let imported = module.funcs.iter().filter(|it| matches!(it.kind, FunctionKind::Import(_)));
    exported.chain(imported.map(|function| function.id())).chain(module.start).collect()
}

/// With their place in the memory.
fn constants(module: &Module) -> Result<(&Data, Range<usize>)> {
    match module.data.iter().find(|data| data.name.as_deref() == Some(CONSTANTS)) {
        Some(data @ Data { kind: DataKind::Active { offset, .. }, value, .. }) => {
            let start = number(offset)?;
            Ok((data, start..start + value.len()))
        }
        _ => Err("the module has no segment of constants".into()),
    }
}

/// For each byte of a `place`, whether it belongs to an object that is taken.
fn covered(
    place: &Range<usize>,
    addresses: &Addresses,
    is_taken: &dyn Fn(&Range<usize>) -> bool,
) -> Vec<bool> {
    let mut covered = vec![false; place.len()];
    for object in addresses.objects.iter().filter(|it| place.contains(&it.start) && is_taken(it)) {
        covered[object.start - place.start..object.end - place.start].fill(true);
    }
    covered
}

/// Those that are true.
fn runs(flags: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    flags.chunk_by(PartialEq::eq).filter_map(move |run| {
        end += run.len();
        run[0].then_some(end - run.len()..end)
    })
}

fn constant(number: usize) -> ConstExpr {
    ConstExpr::Value(Value::I32(number as i32))
}

fn number(constant: &ConstExpr) -> Result<usize> {
    match constant {
        ConstExpr::Value(Value::I32(number)) => Ok(*number as usize),
        _ => Err("a segment has no fixed offset".into()),
    }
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
