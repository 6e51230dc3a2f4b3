//! Which function calls which directly, and the strongly connected components of that graph.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Analyses, Analysis, Level, Subject};
use crate::graph::{self, Graph};
use crate::ir::{Changes, GlobalId};
use crate::sorting::Order;

/// Its nodes are all functions but intrinsics.
#[derive(Debug, PartialEq)]
pub struct CallGraph {
    functions: IndexSet<GlobalId, FxBuildHasher>,
    graph: Graph,
    components: Vec<Rc<[GlobalId]>>,
    component_numbers: Vec<usize>,
}

impl Analysis for CallGraph {
    const NAME: &'static str = "call-graph";
    const LEVEL: Level = Level::Module;
    const READS: Changes = Changes::CALLS.union(Changes::SIGNATURE).union(Changes::CONTROL_FLOW);

    fn compute(subject: Subject, _: &mut Analyses) -> CallGraph {
        let module = subject.module();
        let is_intrinsic =
            |id: GlobalId| module.context().bare_name(module.global_name(id)).starts_with("llvm.");
        let nodes = || module.functions().filter(|(id, _)| !is_intrinsic(*id));
        let functions: IndexSet<GlobalId, FxBuildHasher> = nodes().map(|(id, _)| id).collect();
        let mut edges = Vec::new();
        for ((_, function), caller) in nodes().zip(0..) {
            let callees =
                function.instructions().filter_map(|id| module.as_global(function[id].callee()?));
            let mut numbers: Vec<usize> =
                callees.filter_map(|callee| functions.get_index_of(&callee)).collect();
            numbers.order();
            numbers.dedup();
            edges.extend(numbers.into_iter().map(|callee| (caller, callee as u32)));
        }
        let graph = Graph::new(functions.len(), edges);
        let (mut components, mut component_numbers) = (Vec::new(), vec![0; functions.len()]);
        for mut members in graph::strongly_connected_components(&graph) {
            members.order();
            for member in members.iter() {
                component_numbers[*member as usize] = components.len();
            }
            components.push(members.iter().map(|member| functions[*member as usize]).collect());
        }
        CallGraph { functions, graph, components, component_numbers }
    }
}

impl CallGraph {
    /// In text order.
    pub fn functions(&self) -> impl Iterator<Item = GlobalId> + '_ {
        self.functions.iter().copied()
    }

    /// The functions that `caller` calls directly.
    pub fn callees(&self, caller: GlobalId) -> impl Iterator<Item = GlobalId> + '_ {
        self.neighbours(caller, Graph::successors)
    }

    /// The functions that call `callee` directly.
    pub fn callers(&self, callee: GlobalId) -> impl Iterator<Item = GlobalId> + '_ {
        self.neighbours(callee, Graph::predecessors)
    }

    /// Callees before their callers.
    pub fn components(&self) -> &[Rc<[GlobalId]>] {
        &self.components
    }

    /// The index of the function's component.
    pub fn component_of(&self, function: GlobalId) -> Option<usize> {
        Some(self.component_numbers[self.functions.get_index_of(&function)?])
    }

    /// Whether the function can reach itself by direct calls.
    pub fn is_recursive(&self, function: GlobalId) -> bool {
        self.callees(function)
            .any(|callee| self.component_of(callee) == self.component_of(function))
    }

    fn neighbours(
        &self,
        of: GlobalId,
        side: fn(&Graph, u32) -> &[u32],
    ) -> impl Iterator<Item = GlobalId> + '_ {
        let nodes =
            self.functions.get_index_of(&of).map_or(&[][..], |node| side(&self.graph, node as u32));
        nodes.iter().map(|node| self.functions[*node as usize])
    }
}
