//! Sends every return to one new block, with a phi for the result.
//!
//! The structured form tidies the CFG first, and afterwards makes each return leave one loop at a
//! time. SPIR-V has only that form, in which the body becomes a loop of one iteration that each
//! return breaks out of.

use super::eliminate_multilevel_break;
use super::simplifycfg::SimplifyCfg;
use super::utils::cfg;
use super::utils::structured::exits;
use crate::ir::{Editor, InstId, Type};
use crate::manager::{FunctionPass, PassContext};

pub(super) struct SingleReturn {
    pub structured: bool,
}

impl FunctionPass for SingleReturn {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        if editor.module().is_structured(editor) {
            return merge_in_spirv(editor, context);
        }
        if self.structured {
            SimplifyCfg { fast: true }.run(editor, context);
        }
        merge(editor);
        if self.structured {
            eliminate_multilevel_break::run(editor, context);
        }
    }
}

fn merge_in_spirv(editor: &mut Editor, context: &mut PassContext) {
    if exits::has_early_return(editor) {
        SimplifyCfg { fast: true }.run(editor, context);
    }
    if exits::has_early_return(editor) {
        exits::unify_returns(editor);
    }
}

fn merge(editor: &mut Editor) {
    if editor.return_count() < 2 {
        return;
    }
    let (bound, free): (Vec<InstId>, Vec<InstId>) =
        editor.returns().partition(|ret| cfg::is_bound_to_call(editor, *ret));
    for ret in bound {
        editor.decline(ret, |_| {
            "this return stays, since it must directly follow its musttail or deoptimize call"
                .into()
        });
    }
    if editor.result_type() == Type::TOKEN {
        editor.note(|_| "the returns stay, since a token cannot go through a phi".into());
    } else if free.len() > 1 {
        editor.remark(free[0], |_| format!("{} returns now share one block", free.len()));
        cfg::merge_returns(editor, &free, "return");
    }
}
