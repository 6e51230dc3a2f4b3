//! Which callees return. Assembly does not say, but it often shows.

use rustc_hash::FxHashMap;

use super::instruction_set::{Flow, is_among, starts_among};
use super::program::{Function, Program, symbol_of};

const NEVER_RETURNING: &str = "abort exit _exit _Exit quick_exit errx verrx longjmp _longjmp \
    siglongjmp __longjmp_chk pthread_exit thrd_exit __assert_fail __assert_rtn __assert_func \
    __stack_chk_fail __chk_fail __cxa_throw __cxa_rethrow __cxa_bad_cast __cxa_bad_typeid \
    __cxa_call_unexpected __cxa_throw_bad_array_new_length __clang_call_terminate _Unwind_Resume \
    _ZSt9terminatev std::terminate()";

/// Parts of the names, mangled or not, with which C++ throws and Rust panics.
const NEVER_RETURNING_PARTS: [&str; 9] = [
    "__throw_",
    "4core9panicking",
    "core::panicking::",
    "unwrap_failed",
    "expect_failed",
    "handle_alloc_error",
    "capacity_overflow",
    "slice_index_fail",
    "_index_len_fail",
];

/// For each callee of which the text tells it.
pub(super) fn returning(program: &Program, text: &str) -> FxHashMap<String, bool> {
    let mut returns = FxHashMap::default();
    // Compiler Explorer drops the label of a landing pad, which may then follow a call that throws.
    let has_all_labels = text.contains(".cfi_") || text.contains(".size");
    for function in &program.functions {
        let flows = flows(program, text, function);
        let mut is_labelled = vec![false; flows.len() + 1];
        for (_, place, _) in function.labels.iter().filter(|(name, ..)| !is_marker(name)) {
            is_labelled[*place] = true;
        }
        for (index, flow) in flows.iter().enumerate() {
            let Flow::Call(target) = flow else { continue };
            let callee = symbol_of(target).to_owned();
            match flows.get(index + 1) {
                None if !function.is_cut_off => _ = returns.entry(callee).or_insert(false),
                None | Some(Flow::Trap | Flow::Breakpoint) => {}
                Some(_) if function.code[index + 1].is_apart => {}
                Some(_) if !has_all_labels && is_known_not_to_return(program, &callee) => {}
                Some(_) if !is_labelled[index + 1] => _ = returns.insert(callee, true),
                Some(_) => {}
            }
        }
        let leaves = |(index, flow): (usize, &Flow)| match flow {
            Flow::Jump(target) | Flow::Branch(target) => function.place(target, index).is_none(),
            _ => matches!(flow, Flow::Return | Flow::Indirect),
        };
        if flows.contains(&Flow::Return) {
            returns.insert(function.symbol.clone(), true);
        } else if !function.is_cut_off && !flows.iter().enumerate().any(leaves) {
            returns.entry(function.symbol.clone()).or_insert(false);
        }
    }
    returns
}

pub(super) fn flows<'t>(program: &Program, text: &'t str, function: &Function) -> Vec<Flow<'t>> {
    let instructions = (0..function.code.len()).map(|index| function.instruction(text, index));
    instructions.map(|instruction| program.set.flow_of(instruction)).collect()
}

/// `None` if the text cannot tell.
pub(super) fn returns(program: &Program, target: &str) -> Option<bool> {
    match program.returns.get(symbol_of(target)) {
        _ if target.is_empty() => None,
        None if is_known_not_to_return(program, symbol_of(target)) => Some(false),
        shown => shown.copied(),
    }
}

fn is_known_not_to_return(program: &Program, symbol: &str) -> bool {
    let name = program.name_of(symbol);
    is_among(name, NEVER_RETURNING) || NEVER_RETURNING_PARTS.iter().any(|part| name.contains(part))
}

/// Whether a label only marks an address for debug information, an exception table or a relocation.
fn is_marker(label: &str) -> bool {
    let name = label.trim_start_matches('.');
    // LLVM's blocks are `.LBB0_3`, and GCC's lexical scopes `.LBB3`.
    starts_among(name, "Ltmp LVL LVU LBE LBI LEH LCFI Lpcrel Lloh")
        || name.starts_with("LBB") && !name.contains('_')
}
