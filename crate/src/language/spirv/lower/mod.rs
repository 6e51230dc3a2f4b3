//! From a module to records.
//!
//! What was read outside the functions is written again in its order. Names and decorations follow
//! their targets: they are dropped with them, and repeated for each copy.

mod body;
mod declarations;
mod instructions;

pub(super) use declarations::Declarer;
pub(super) use instructions::{Part, Spelling, spell, spell_merge};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assembly, Version, ids_mut, is_annotation, names};
use crate::ir::{Function, Id, Item, Module, Record, Term};

pub(super) fn lower(module: &Module) -> Assembly {
    let (declared, mut lowerer) = (module.declarations(), Lowerer::new(module));
    let (mut records, mut first_function) = (Vec::new(), None);
    for item in &declared.items {
        match item {
            Item::Record(record) => {
                if record.name == "OpGraphEntryPointARM" {
                    first_function.get_or_insert(records.len());
                }
                records.push(record.clone());
            }
            Item::Function(id, frame) => {
                first_function.get_or_insert(records.len());
                if let Some(function) = module.function(*id) {
                    lowerer.function(*id, function, frame, &mut records);
                }
            }
        }
    }
    if module.edited {
        let place = first_function.unwrap_or(records.len());
        // An `OpLine` just before a function belongs to it.
        let place = place
            - records[..place].iter().rev().take_while(|record| record.name == "OpLine").count();
        records.splice(place..place, std::mem::take(&mut lowerer.declarer.added));
        records = lowerer.follow_targets(records);
    }
    let version = module.flavour().version.and_then(|(major, minor)| Version::new(major, minor));
    Assembly { version, records, numbering: declared.numbering.clone() }
}

pub(super) fn lower_function(module: &Module, function: &Function) -> Vec<Record> {
    let (mut records, id) = (Vec::new(), module.context().global_id(function.header().name));
    if let Some(frame) = module.declarations().frame(id) {
        Lowerer::new(module).function(id, function, frame, &mut records);
    }
    records
}

struct Lowerer<'m> {
    module: &'m Module,
    declarer: Declarer<'m>,
    /// For each local id of the input, the ids of what has it now: nothing, itself, or copies.
    holders: FxHashMap<Id, Vec<Id>>,
    /// The local ids that have been written.
    claimed: FxHashSet<Id>,
    led: FxHashSet<Id>,
    next_number: u32,
}

impl<'m> Lowerer<'m> {
    fn new(module: &'m Module) -> Lowerer<'m> {
        let mut declarer = Declarer::new(module);
        if module.edited {
            declarer.taken.ids = module.declarations().taken.clone();
            declarer
                .taken
                .ids
                .extend(module.globals().map(|(id, _)| Declarer::new(module).global(id)));
        }
        let next_number =
            module.functions().map(|(_, function)| function.next_number).max().unwrap_or(1);
        Lowerer {
            module,
            declarer,
            holders: FxHashMap::default(),
            claimed: FxHashSet::default(),
            led: FxHashSet::default(),
            next_number,
        }
    }

    /// `wanted` if the entity was read with that id or it is free, and otherwise a similar id.
    fn claim(&mut self, wanted: Id, source: Option<&str>) -> Id {
        let is_original = source == Some(&wanted) && self.claimed.insert(wanted.clone());
        if is_original
            || !wanted.is_empty()
                && !self.claimed.contains(&wanted)
                && self.declarer.taken.ids.insert(wanted.clone())
        {
            return wanted;
        } else if !names::is_number(&wanted) {
            return self.declarer.taken.claim(&wanted);
        }
        self.next_number += 1;
        (self.next_number - 1).to_string().into()
    }

    /// Brings what stands outside the functions up to date with them.
    fn follow_targets(&mut self, records: Vec<Record>) -> Vec<Record> {
        let (module, declared) = (self.module, self.module.declarations());
        let mut renamed = FxHashMap::default();
        let mut defined: FxHashSet<Id> =
            records.iter().filter_map(|record| record.result.clone()).collect();
        for (id, _) in module.globals() {
            let Some((source, _)) = declared.globals.get(&id) else { continue };
            renamed.insert(source.clone(), self.declarer.global(id));
        }
        for variable in declared
            .records()
            .filter(|record| record.name.contains("Variable"))
            .filter_map(|record| record.result.as_ref())
        {
            defined.remove(variable);
            defined.extend(renamed.get(variable).cloned());
        }
        let (mut out, mut is_inside) = (Vec::with_capacity(records.len()), false);
        for mut record in records {
            for id in ids_mut(&mut record) {
                *id = renamed.get(id).unwrap_or(id).clone();
            }
            is_inside = matches!(record.name, "OpFunction" | "OpGraphARM")
                || is_inside && !matches!(record.name, "OpFunctionEnd" | "OpGraphEndARM");
            let now = |id: &Id| -> Vec<Term> {
                let held = match self.holders.get(id) {
                    Some(holders) if !is_inside => holders.as_slice(),
                    _ => std::slice::from_ref(id),
                };
                held.iter().filter(|id| defined.contains(*id)).cloned().map(Term::Id).collect()
            };
            let is_extended = record.name.starts_with("OpExtInst");
            let lists_nodes =
                record.spelling(1) == "DebugOperation" && self.is_graph_debug(&record);
            // These end in a list of targets, which may get shorter.
            let list_start = match record.name {
                "OpGroupDecorate" => 1,
                _ if lists_nodes => record.terms.len().min(4),
                _ => record.terms.len(),
            };
            if list_start < record.terms.len() {
                let list = record.terms.split_off(list_start);
                record.terms.extend(
                    list.iter().flat_map(|term| term.as_id().map_or(vec![term.clone()], now)),
                );
            }
            if let Some(target) = record.id(0)
                && is_annotation(&record)
            {
                out.extend(now(target).into_iter().map(|holder| {
                    let mut copy = record.clone();
                    copy.terms[0] = holder;
                    copy
                }));
                continue;
            }
            if is_extended && !is_inside {
                for term in record.terms[..list_start].iter_mut() {
                    *term = term
                        .as_id()
                        .and_then(|id| now(id).into_iter().next())
                        .unwrap_or(term.clone());
                }
            }
            let is_lost = |id: &Id| !defined.contains(id) && declared.taken.contains(id);
            let is_empty = lists_nodes && list_start == record.terms.len();
            if record.result.as_ref().is_some_and(is_lost)
                || is_empty
                || is_extended && record.uses().any(is_lost)
            {
                if let Some(id) = &record.result {
                    defined.remove(id);
                }
            } else {
                out.push(record);
            }
        }
        // A name comes before the debug instruction that it names, which may have gone since.
        out.retain(|record| {
            !is_annotation(record) || record.id(0).is_some_and(|id| defined.contains(id))
        });
        out
    }

    fn is_graph_debug(&self, record: &Record) -> bool {
        let import = record.id(0).and_then(|set| self.module.declarations().definition(set));
        import.is_some_and(|import| import.text(0).starts_with("NonSemantic.Graph."))
    }
}
