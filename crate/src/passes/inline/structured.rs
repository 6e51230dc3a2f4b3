//! What inlining into SPIR-V's structured control flow needs.

use std::rc::Rc;

use crate::analysis::Cfg;
use crate::ir::{Editor, Function, GlobalId, InstId, Instruction, Merge, Module, Opcode, Place};
use crate::passes::utils::cfg;
use crate::passes::utils::structured::exits;

/// How far above a call its debug line and scope are looked for.
const DEBUG_REACH: usize = 256;

/// The callee as `single-return` would leave it. The module keeps the callee as it is.
pub(super) fn with_one_return(module: &Module, id: GlobalId) -> Option<Rc<Function>> {
    module.edited_copy(id, |editor| {
        cfg::remove_unreachable(editor, &Cfg::new(editor));
        if module.is_structured(editor) && exits::has_early_return(editor) {
            exits::unify_returns(editor);
        }
    })
}

pub(super) fn obstacle(
    editor: &Editor,
    call: InstId,
    callee: &Function,
    is_in_continue: bool,
) -> Option<&'static str> {
    let graph = Cfg::new(callee);
    let ends =
        graph.reverse_postorder().iter().filter(|block| callee.successors(**block).is_empty());
    let is_return =
        |block: &crate::ir::BlockId| callee[callee.terminator(*block)].opcode == Opcode::Ret;
    if is_in_continue && (!ends.clone().all(is_return) || ends.count() == 0) {
        return Some("it may end the invocation, which a continue construct must not do");
    }
    let block = editor.block_of(call);
    let merge =
        editor[block].merge.as_ref().filter(|merge| merge.is_loop() && callee.block_count() > 1)?;
    let ways = editor.successors(block);
    let can_move = match merge.continue_target == Some(block) {
        true => ways.contains(&block),
        false => ways.iter().any(|way| merge.targets().any(|target| target == *way)),
    };
    (ways.len() > 1 && !can_move)
        .then_some("the branch of the loop header that calls it cannot leave that header")
}

/// Moves the call out of a loop's header, which has to stay one block.
pub(super) fn clear_header(editor: &mut Editor, call: InstId) {
    let (context, header) = (editor.context(), editor.block_of(call));
    let Some(merge) = editor[header].merge.clone().filter(Merge::is_loop) else { return };
    if editor.has_edge(header, header) {
        let name = context.derived_name(editor[header].name, ".continue");
        let continue_target = Some(editor.split_block(editor.terminator(header), name));
        editor.set_merge(header, Some(Merge { continue_target, ..merge }));
    }
    editor.split_block(call, context.derived_name(editor[header].name, ".body"));
}

/// A line or a scope holds until the next one, so the caller's are repeated after the inlined body.
pub(super) fn resume_debug_state(editor: &mut Editor, call: InstId) {
    for kinds in
        [["OpLine", "OpNoLine"], ["DebugLine", "DebugNoLine"], ["DebugScope", "DebugNoScope"]]
    {
        let is_of_kind = |id: &InstId| kinds.iter().any(|kind| editor[*id].is_operation(kind));
        let latest = editor.preceding(call).take(DEBUG_REACH).find(is_of_kind);
        if let Some(latest) = latest {
            editor.insert(Place::After(call), Instruction::clone(&editor[latest]), latest);
        }
    }
}
