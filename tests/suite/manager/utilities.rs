//! The SSA updater, cloning and the constant folder, as a pass in another crate uses them.

use passlens::interpreter::{Checker, Scope};
use passlens::ir::{Editor, Opcode};
use passlens::manager::{PassContext, PassInfo, Pipeline, Runner};
use passlens::passes::utils::{clone, fold, ssa};
use passlens::verdict::Verdict;

const DIAMOND: &str = "
define i32 @f(i1 %c) {
entry:
  %slot = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %slot
  br label %join
right:
  store i32 2, ptr %slot
  br label %join
join:
  %loaded = load i32, ptr %slot
  %six = mul i32 2, 3
  %sum = add i32 %loaded, %six
  br label %exit
exit:
  ret i32 %sum
}";

#[test]
fn the_updater_inserts_a_phi_where_definitions_meet() {
    let result = transformed(|editor, _| {
        let ids: Vec<_> = editor.instructions().collect();
        let load = *ids.iter().find(|id| editor[**id].opcode == Opcode::Load).unwrap();
        let mut updater = ssa::Updater::new(load, editor[load].ty);
        for &store in ids.iter().filter(|id| editor[**id].opcode == Opcode::Store) {
            updater.define(editor.block_of(store), editor[store].operands[0]);
        }
        let value = updater.value_at_start(editor, editor.block_of(load));
        editor.replace(load, value);
    });
    assert!(result.contains("phi i32 [ 1, %left ], [ 2, %right ]"), "{result}");
    assert!(!result.contains("load i32"), "{result}");
}

#[test]
fn a_duplicated_block_is_merged_with_its_original_and_folded() {
    let result = transformed(|editor, _| {
        let source = editor.successors(editor.entry())[0];
        let block = editor.successors(source)[0];
        if clone::obstacle(editor, &[block]).is_none() {
            clone::duplicate_for(editor, block, &[source], (source, ".copy"), None);
        }
        for id in editor.instructions().collect::<Vec<_>>() {
            if let Some(constant) = fold::constant_instruction(editor.module(), &editor[id]) {
                editor.replace(id, constant);
            }
        }
    });
    for wanted in
        ["br label %join.copy", "add i32 %loaded, 6", "add i32 %loaded.copy, 6", "phi i32"]
    {
        assert!(result.contains(wanted), "no {wanted} in {result}");
    }
}

/// The text of [`DIAMOND`] after a pass, which must leave it valid and keep its behaviour.
fn transformed(pass: fn(&mut Editor, &mut PassContext)) -> String {
    let registry = super::with([PassInfo::function("tested", "", move |_| pass)]);
    let pipeline = Pipeline::parse("tested", &registry).unwrap();
    let before = passlens_tests::module(DIAMOND);
    let runner = Runner::new(before.clone(), &pipeline, passlens_tests::checked()).unwrap();
    let after = runner.run(&mut ()).unwrap();
    let verdict = Checker::new(&before, &after, Scope::Function).check(before.find("f").unwrap());
    assert!(matches!(verdict, Verdict::Agrees(_)), "{verdict}");
    passlens::print(&after)
}
