//! Replaces a call with the body of its callee, where that is legal and the cost model finds it
//! worthwhile.
//!
//! Callees come first, so a body is copied with its own calls already inlined. Calls within an SCC
//! stay. A callee that is no longer needed is left for `globaldce`.

mod attributes;
mod cost;
mod legality;
mod locations;
mod splice;
mod structured;
mod unwinding;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::utils::{cfg, handles};
use crate::analysis::{Cfg, Constructs};
use crate::ir::{Editor, Function, GlobalId, InstId, Module, ModuleEditor};
use crate::limits;
use crate::manager::{PassContext, SccPass};

pub(super) struct Inline {
    threshold: usize,
    ignores_noinline: bool,
    /// How many more instructions the module may get.
    room: usize,
    /// How often each global is mentioned.
    mentions: FxHashMap<GlobalId, usize>,
    /// How many levels of calls have been inlined into each function.
    levels: FxHashMap<GlobalId, usize>,
    /// By callee. A callee is finished before it is first inlined, so these stay true.
    profiles: FxHashMap<GlobalId, cost::Profile>,
    /// SPIR-V callees as they are copied: with one return.
    prepared: FxHashMap<GlobalId, Option<Rc<Function>>>,
}

impl Inline {
    pub(crate) fn new(threshold: u64, ignores_noinline: bool) -> Inline {
        let threshold = threshold.min(limits::GROWN_FUNCTION_SIZE as u64) as usize;
        Inline {
            threshold,
            ignores_noinline,
            room: 0,
            mentions: FxHashMap::default(),
            levels: FxHashMap::default(),
            profiles: FxHashMap::default(),
            prepared: FxHashMap::default(),
        }
    }

    fn count_mentions(&mut self, module: &Module, id: GlobalId) {
        let context = module.context();
        let mut count = |constant| {
            context.visit_globals(constant, &mut |id| *self.mentions.entry(id).or_default() += 1)
        };
        if let Some(global) = module.global(id) {
            global.visit_constants(context, &mut count);
        }
    }

    fn consider(
        &mut self,
        editor: &mut Editor,
        (call, is_in_continue): (InstId, bool),
        members: &[GlobalId],
        context: &PassContext,
    ) {
        let module = editor.module();
        let Some(id) = module.callee_id(&editor[call]) else { return };
        let Some(callee) = module.function(id).filter(|callee| callee.has_body()) else { return };
        let needs_one_return = module.dialect().has_merge_blocks()
            && callee.has_valid_body()
            && !members.contains(&id);
        let prepared = if needs_one_return {
            self.prepared
                .entry(id)
                .or_insert_with(|| structured::with_one_return(module, id))
                .clone()
        } else {
            None
        };
        let callee = prepared.as_ref().unwrap_or(callee);
        let levels = self.levels.get(&id).map_or(1, |levels| levels + 1);
        let verdict = if members.contains(&id) {
            Err("it is in the same SCC as its caller, so inlining would never end".to_owned())
        } else {
            let profile =
                self.profiles.entry(id).or_insert_with(|| cost::Profile::new(module, id, callee));
            // `clang -O0` marks every function both `optnone` and `noinline`.
            let is_unoptimised = module.context().has_attribute(callee.attributes(), "optnone")
                && context.may_change(module, id);
            match legality::obstacle(editor, call, callee, self.ignores_noinline || is_unoptimised)
                .or(profile.obstacle)
                .or_else(|| structured::obstacle(editor, call, prepared.as_ref()?, is_in_continue))
                .map(str::to_owned)
                .or_else(|| attributes::obstacle(editor, call, callee))
            {
                Some(obstacle) => Err(obstacle),
                None if callee.instruction_count() > self.room => Err(format!(
                    "the module would grow past the limit of four times its size and {} instructions",
                    limits::INLINED_INSTRUCTIONS
                )),
                // Each function of a long chain of calls would get a copy of all the rest.
                None if levels > limits::INLINED_LEVELS
                    && callee.instruction_count() > self.threshold
                    && !module.is_structured(editor)
                    && !module.call_has_attribute(&editor[call], "alwaysinline") =>
                {
                    Err(format!(
                        "it is at the limit of {} levels of inlined calls",
                        limits::INLINED_LEVELS
                    ))
                }
                None => profile.judge(
                    editor,
                    call,
                    callee,
                    self.threshold,
                    self.mentions.get(&id) == Some(&1),
                ),
            }
        };
        match verdict {
            Err(reason) => {
                editor.decline(call, |say| format!("{} is not inlined: {reason}", say.global(id)))
            }
            Ok(reason) => {
                editor.remark(call, |say| format!("{} is inlined: {reason}", say.global(id)));
                let deepest = self.levels.entry(editor.id()).or_default();
                *deepest = levels.max(*deepest);
                self.room -= callee.instruction_count();
                splice::inline(editor, call, id, callee);
                self.count_mentions(module, id);
                self.mentions.entry(id).and_modify(|count| *count = count.saturating_sub(1));
            }
        }
    }
}

impl SccPass for Inline {
    fn prepare(&mut self, module: &Module) {
        for (id, _) in module.globals() {
            self.count_mentions(module, id);
        }
        let size: usize =
            module.functions().map(|(_, function)| function.instruction_count()).sum();
        self.room = 3 * size + limits::INLINED_INSTRUCTIONS;
    }

    fn run(&mut self, module: &mut ModuleEditor, members: &[GlobalId], context: &mut PassContext) {
        for &caller in members {
            if !context.may_change(module, caller) {
                continue;
            }
            module.edit_function(caller, |editor| {
                // From the last call up, so that splitting a block moves little.
                let graph = Cfg::new(editor);
                let running = editor
                    .blocks()
                    .filter(|block| graph.is_reachable(*block))
                    .flat_map(|block| editor.instructions_in(block));
                let constructs =
                    editor.module().dialect().has_merge_blocks().then(|| Constructs::new(editor));
                let is_in_continue = |id| {
                    constructs
                        .as_ref()
                        .is_some_and(|constructs| constructs.is_in_continue(editor.block_of(id)))
                };
                let calls: Vec<(InstId, bool)> = running
                    .filter(|id| editor[*id].opcode.is_call())
                    .map(|id| (id, is_in_continue(id)))
                    .collect();
                for call in calls.into_iter().rev() {
                    self.consider(editor, call, members, context);
                }
                if constructs.is_some() && !editor.changes().is_empty() {
                    cfg::remove_unreachable(editor, &Cfg::new(editor));
                    handles::keep_in_block(editor);
                }
            });
        }
    }
}
