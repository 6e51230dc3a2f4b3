//! The code and the data that some functions can get at, by calls and by addresses.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use walrus::ir::{Visitor, dfs_in_order};
use walrus::{FunctionId, FunctionKind, LocalFunction, Module};

use crate::addresses::{Addresses, Target};

/// Functions go by their indices, which are the same in every copy of the module.
#[derive(Clone, Default)]
pub struct Reach {
    functions: HashSet<usize>,
    data: HashSet<Range<usize>>,
}

impl Reach {
    /// Adds what the `roots` lead to. The relocations of `stubs` are of the bodies that they replaced.
    pub fn extend(
        &mut self,
        module: &Module,
        addresses: &Addresses,
        roots: Vec<FunctionId>,
        stubs: &HashSet<FunctionId>,
    ) {
        let ids = module.funcs.iter().map(|function| function.id());
        let linked: HashMap<usize, FunctionId> = ids.map(|id| (label(module, id).0, id)).collect();
        // A root may be here already, as a stub.
        for root in &roots {
            self.functions.remove(&root.index());
        }
        let (mut functions, mut targets) = (roots, Vec::new());
        loop {
            if let Some(id) = functions.pop() {
                if !self.functions.insert(id.index()) {
                    continue;
                }
                if let FunctionKind::Local(body) = &module.funcs.get(id).kind {
                    functions.extend(callees(body));
                }
                if !stubs.contains(&id) {
                    targets.extend(addresses.in_function(label(module, id).0));
                }
                continue;
            }
            match targets.pop() {
                Some(Target::Function(index)) => functions.extend(linked.get(index)),
                Some(Target::Data(bytes)) if self.data.insert(bytes.clone()) => {
                    targets.extend(addresses.in_data(bytes));
                }
                Some(Target::Data(_)) => {}
                None => return,
            }
        }
    }

    pub fn has_function(&self, function: FunctionId) -> bool {
        self.functions.contains(&function.index())
    }

    pub fn has_data(&self, bytes: &Range<usize>) -> bool {
        self.data.contains(bytes)
    }
}

/// Puts each function's index in the linked module before its name. wasm-bindgen changes both the
/// names and the order, but until it writes the module the ids are still those indices.
pub fn label_functions(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        function.name = Some(format!("{} {name}", function.id().index()));
    }
}

/// The index in the linked module, and the mangled name.
pub fn label(module: &Module, function: FunctionId) -> (usize, &str) {
    let label = module.funcs.get(function).name.as_deref().and_then(|it| it.split_once(' '));
    label.and_then(|(index, name)| Some((index.parse().ok()?, name))).expect("all have a label")
}

pub fn callees(body: &LocalFunction) -> Vec<FunctionId> {
    struct Callees(Vec<FunctionId>);
    impl Visitor<'_> for Callees {
        fn visit_function_id(&mut self, function: &FunctionId) {
            self.0.push(*function);
        }
    }
    let mut callees = Callees(Vec::new());
    dfs_in_order(&mut callees, body, body.entry_block());
    callees.0
}
