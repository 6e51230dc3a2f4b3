//! Two texts that are compared.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use passlens::diff::{DiffOptions, FunctionPair, Matching};
use passlens::interpreter::{Checker, Scope};
use passlens::ir::GlobalId;

use crate::execution::SIDES;
use crate::input::Input;
use crate::inspect::plural;
use crate::types::{FunctionEntry, Location, Verdict, anchor_text};

pub(crate) struct Texts {
    /// Before and after.
    pub inputs: [Input; 2],
    pub matching: Matching,
    /// In the order of the matching. A function goes by its name after, if it is still there.
    names: Vec<String>,
    indices: BTreeMap<String, usize>,
    checker: OnceCell<Checker>,
}

impl Texts {
    pub fn new(inputs: [Input; 2]) -> Texts {
        let matching = Matching::new(inputs[0].module.clone(), inputs[1].module.clone());
        let (mut names, mut indices) = (Vec::new(), BTreeMap::new());
        for ids in matching.functions() {
            let sides = ids.iter().zip(&inputs).rev();
            let mut name: String = (sides.filter_map(|(id, Input { module, .. })| {
                Some(module.context().bare_name(module.global_name((*id)?)))
            }))
            .take(1)
            .collect();
            // A number can mean one function before and another after.
            while indices.contains_key(&name) {
                name.push('′');
            }
            indices.insert(name.clone(), names.len());
            names.push(name);
        }
        Texts { inputs, matching, names, indices, checker: OnceCell::new() }
    }

    pub fn functions(&self) -> Vec<FunctionEntry> {
        let entry = |name: &String| {
            let diff = self.pair(name)?.diff(DiffOptions::default());
            Some(FunctionEntry::new(
                name.clone(),
                diff.status.into(),
                plural(diff.blocks.len(), "block"),
            ))
        };
        self.names.iter().filter_map(entry).collect()
    }

    pub fn pair(&self, name: &str) -> Option<FunctionPair> {
        self.matching.pair(self.ids(name)?)
    }

    pub fn check(&self, name: &str) -> Option<Verdict> {
        let [Some(id), Some(_)] = self.ids(name)? else { return None };
        let new = || Checker::new(self.matching.before(), self.matching.after(), Scope::Module);
        Some(self.checker.get_or_init(new).check(id).into())
    }

    /// The version after.
    pub fn print(&self, name: Option<&str>) -> Option<String> {
        let module = self.matching.after();
        let Some(name) = name else { return Some(passlens::print(module)) };
        Some(passlens::print_function(module, module.function(self.ids(name)?[1]?)?))
    }

    pub fn locate(&self, side: usize, offset: u32) -> Option<Location> {
        let (id, entity) = self.inputs.get(side)?.find(offset)?;
        let name =
            &self.names[self.matching.functions().iter().position(|ids| ids[side] == Some(id))?];
        let anchor = entity.and_then(|entity| Some(self.pair(name)?.anchor(SIDES[side], entity)));
        Some(Location { function: name.clone(), anchor: anchor.map(anchor_text) })
    }

    fn ids(&self, name: &str) -> Option<[Option<GlobalId>; 2]> {
        Some(self.matching.functions()[*self.indices.get(name)?])
    }
}
