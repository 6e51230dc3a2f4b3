//! Sends every return to one new block, with a phi for the result.

use super::utils::cfg;
use crate::ir::{Editor, InstId, Type};
use crate::manager::PassContext;

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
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
