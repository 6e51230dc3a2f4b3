//! Sparse conditional constant propagation across calls: into the arguments of functions whose
//! every caller is known, and out of the results of functions that cannot be replaced.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::utils::propagate::{self, Fact, Solution};
use super::utils::{attributes, cfg};
use crate::analysis::{CallGraph, Cfg, Subject};
use crate::ir::{
    Detail, Editor, Function, Global, GlobalId, Instruction, Module, ModuleEditor, Opcode, Value,
};
use crate::manager::PassContext;

/// How often a function is solved before it stops waiting for its callees' results. Where each call
/// needs the result of the one before, it would be solved once for each.
const PATIENT_ROUNDS: u32 = 16;

struct Summary {
    arguments: Vec<Fact>,
    /// `None` if callers may not rely on this body.
    result: Option<Fact>,
    /// Whether anything that runs calls it.
    is_reached: bool,
    solution: Option<Solution>,
    times_solved: u32,
}

type Summaries = IndexMap<GlobalId, Summary, FxBuildHasher>;

/// By function, the indices of its pointer parameters that constants have replaced.
type Bypassed = IndexMap<GlobalId, Vec<usize>, FxBuildHasher>;

pub(super) fn run(module: &mut ModuleEditor, context: &mut PassContext) {
    let graph = context.get_for::<CallGraph>(Subject::of_module(module));
    let exposed = exposed_functions(module, context);
    let open = module.functions().filter(|(id, _)| context.may_change(module, *id));
    let mut summaries: Summaries = open
        .map(|(id, function)| (id, first_summary(module, function, exposed.contains(&id))))
        .collect();
    // Callees come first, so that most results are known by the time they are needed.
    let callees_first = graph.components().iter().flat_map(|members| members.iter().copied());
    let mut pending: VecDeque<GlobalId> = callees_first
        .filter(|id| summaries.get(id).is_some_and(|summary| summary.is_reached))
        .collect();
    let mut queued: FxHashSet<GlobalId> = pending.iter().copied().collect();
    while let Some(id) = pending.pop_front() {
        queued.remove(&id);
        let old_result = summaries[&id].result;
        let mut affected = module.edit_function(id, |editor| solve(editor, &mut summaries));
        if summaries[&id].result != old_result {
            affected.extend(
                graph.callers(id).filter(|caller| {
                    summaries.get(caller).is_some_and(|summary| summary.is_reached)
                }),
            );
        }
        pending.extend(affected.into_iter().filter(|id| queued.insert(*id)));
    }
    let mut bypassed = Bypassed::default();
    for (id, summary) in summaries {
        let Some(solution) = summary.solution else { continue };
        module.edit_function(id, |editor| {
            let replaced = replaced_pointers(editor, &solution);
            solution.apply(editor);
            cfg::remove_unreachable(editor, &Cfg::new(editor));
            if !replaced.is_empty() {
                bypassed.insert(id, replaced);
            }
        });
    }
    let callers = bypassed.keys().flat_map(|id| graph.callers(*id).chain([*id]));
    for id in callers.collect::<IndexSet<GlobalId, FxBuildHasher>>() {
        module.edit_function(id, |editor| withdraw_promises(editor, &bypassed));
    }
}

/// The parameters that give way to a constant through which the function can reach memory.
fn replaced_pointers(editor: &Editor, solution: &Solution) -> Vec<usize> {
    let context = editor.context();
    let is_replaced = |index: &usize| {
        let argument = Value::Argument(*index as u32);
        context.is_pointer(context.scalar_type(editor.ty(argument)))
            && editor.is_used(argument)
            && matches!(solution.fact(argument), Fact::Constant(_))
    };
    (0..editor.parameters().len()).filter(is_replaced).collect()
}

/// What a function did through a parameter it now does directly, so its attributes and those of its
/// calls must allow for that.
fn withdraw_promises(editor: &mut Editor, bypassed: &Bypassed) {
    let (module, context) = (editor.module(), editor.context());
    let of_parameter = |list| context.edited_attributes(list, &["noalias", "initializes"], &[]);
    if let Some(indices) = bypassed.get(&editor.id()) {
        let widened = attributes::beyond_arguments(module, editor.attributes());
        if widened != editor.attributes() {
            editor.remark_on_function(|_| {
                "it no longer reaches memory through its arguments alone".into()
            });
            editor.set_attributes(widened);
        }
        for &index in indices {
            let weakened = of_parameter(editor.parameters()[index].attributes);
            editor.set_parameter_attributes(index, weakened);
        }
    }
    for id in editor.instructions().collect::<Vec<_>>() {
        let callee = module.callee_id(&editor[id]);
        let Some(indices) = callee.and_then(|callee| bypassed.get(&callee)) else { continue };
        let Some(mut site) = editor[id].call_site().cloned() else { continue };
        site.attributes = attributes::beyond_arguments(module, site.attributes);
        for &index in indices {
            site.arguments[index] = of_parameter(site.arguments[index]);
        }
        if editor[id].call_site() != Some(&site) {
            editor.remark(id, |_| "the callee no longer goes through this call's pointers".into());
            editor.modify(id, |call| call.detail = Detail::Call(Rc::new(site)));
        }
    }
}

/// What another function may take for the value. A coroutine can go on in another thread, where a
/// thread-local variable has another address.
fn portable(module: &Module, fact: Fact) -> Fact {
    let Fact::Constant(constant) = fact else { return fact };
    let (context, mut is_thread_local) = (module.context(), false);
    context.visit_globals(constant, &mut |id| {
        is_thread_local |= module.global(id).is_some_and(|global| {
            context.has_attribute(global.header().qualifiers, "thread_local")
        });
    });
    if is_thread_local { Fact::Varies } else { fact }
}

fn first_summary(module: &Module, function: &Function, is_exposed: bool) -> Summary {
    let context = module.context();
    // Such a parameter is a copy or a place, not the value that the caller wrote.
    let is_special = |attributes| {
        ["byval", "inalloca", "preallocated", "swifterror"]
            .iter()
            .any(|key| context.has_attribute(attributes, key))
    };
    let is_naked = context.has_attribute(function.attributes(), "naked");
    let is_reached = is_exposed || is_naked || !function.header().linkage.is_local();
    let argument =
        |attributes| if is_reached || is_special(attributes) { Fact::Varies } else { Fact::Unseen };
    Summary {
        arguments: function
            .parameters()
            .iter()
            .map(|parameter| argument(parameter.attributes))
            .collect(),
        // Splitting gives a coroutine returns that it does not have yet.
        result: (module.is_exact(function) && !is_naked && !function.is_coroutine)
            .then_some(Fact::Unseen),
        is_reached,
        solution: None,
        times_solved: 0,
    }
}

/// Solves one function with what is known so far, and gives the callees that learned something.
fn solve(editor: &Editor, summaries: &mut Summaries) -> Vec<GlobalId> {
    let (module, context) = (editor.module(), editor.context());
    let callee = |call: &Instruction| module.callee(call).and(module.callee_id(call));
    let waits = summaries[&editor.id()].times_solved < PATIENT_ROUNDS;
    let solution = propagate::solve(editor, summaries[&editor.id()].arguments.clone(), &|call| {
        summaries.get(&callee(call)?)?.result.filter(|result| waits || *result != Fact::Unseen)
    });
    let (mut affected, mut result) = (Vec::new(), Fact::Unseen);
    for instruction in editor
        .blocks()
        .filter(|block| solution.runs(*block))
        .flat_map(|block| editor.instructions_in(block))
        .map(|id| &editor[id])
    {
        if let (Opcode::Ret, [value]) = (instruction.opcode, &instruction.operands[..]) {
            result = result.meet(portable(module, solution.fact(*value)), context).without_range();
        }
        let Some((id, summary)) =
            callee(instruction).and_then(|id| Some((id, summaries.get_mut(&id)?)))
        else {
            continue;
        };
        let mut learned = !std::mem::replace(&mut summary.is_reached, true);
        for (known, argument) in summary.arguments.iter_mut().zip(instruction.arguments()) {
            let new =
                known.meet(portable(module, solution.fact(*argument)), context).without_range();
            learned |= std::mem::replace(known, new) != new;
        }
        if learned {
            affected.push(id);
        }
    }
    let summary = &mut summaries[&editor.id()];
    summary.result = summary.result.map(|known| known.meet(result, context).without_range());
    summary.solution = Some(solution);
    summary.times_solved += 1;
    affected
}

/// The functions that are mentioned other than as the callee of a call that we follow.
fn exposed_functions(module: &Module, context: &PassContext) -> FxHashSet<GlobalId> {
    let mut exposed = FxHashSet::default();
    let mut expose =
        |constant| module.context().visit_globals(constant, &mut |id| _ = exposed.insert(id));
    for (id, global) in module.globals() {
        let (Global::Function(function), true) = (global, context.may_change(module, id)) else {
            global.visit_constants(module.context(), &mut expose);
            continue;
        };
        function.header().constants(module.context()).for_each(&mut expose);
        for instruction in function
            .instructions()
            .map(|id| &function[id])
            .filter(|instruction| !instruction.is_debug())
        {
            let others = &instruction.operands[usize::from(module.callee(instruction).is_some())..];
            others.iter().filter_map(|operand| operand.as_constant()).for_each(&mut expose);
        }
    }
    exposed
}
