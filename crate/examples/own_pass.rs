//! A pass of your own: `cargo run --example own_pass` prints its diff.

use passlens::diff::{Comparison, DiffOptions};
use passlens::ir::{BinaryOp, Editor, Instruction, Opcode};
use passlens::manager::{PassContext, PassInfo, Pipeline, Preserves, RunOptions, Runner};

const IR: &str = "define i32 @f(i32 %x) {
  %four = add i32 2, 2
  %scaled = mul nsw i32 %x, %four
  ret i32 %scaled
}";

fn multiply_to_shift(editor: &mut Editor, _: &mut PassContext) {
    for id in editor.instructions().collect::<Vec<_>>() {
        let old = editor.shared(id);
        if old.opcode == Opcode::Binary(BinaryOp::Mul)
            && let Some(factor) = editor.as_integer(old.operands[1])
            && factor.is_power_of_two()
        {
            editor.remark(id, |say| format!("{} multiplies by {factor}", say.value(id)));
            let amount = editor.context().integer(old.ty, factor.trailing_zeros().into());
            let shift = Instruction::binary(BinaryOp::Shl, old.ty, old.operands[0], amount.into());
            editor.rewrite(id, shift);
        }
    }
}

fn diff() -> Result<String, Box<dyn std::error::Error>> {
    let mut registry = passlens::passes::registry();
    let info =
        PassInfo::function("mul-to-shl", "Turns products into shifts", |_| multiply_to_shift);
    registry.register(info.preserves(Preserves::Cfg))?;

    let module = passlens::read(IR).into_result()?;
    let f = module.find("f").ok_or("there is no @f")?;
    let pipeline = Pipeline::parse("sccp,mul-to-shl", &registry)?;
    let runner = Runner::new(module, &pipeline, RunOptions::default())?;
    let mut timeline = runner.timeline();
    runner.run(&mut timeline)?;

    let diff = Comparison::new(&timeline, 1..2).function(f, DiffOptions::default());
    Ok(passlens::render::text(&diff.ok_or("@f has no body")?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    print!("{}", diff()?);
    Ok(())
}

#[test]
fn the_product_becomes_a_shift() {
    let diff = diff().unwrap();
    let changed: Vec<&str> = diff.lines().filter(|line| line.contains("%scaled =")).collect();
    assert_eq!(changed, ["-   %scaled = mul nsw i32 %x, 4", "+   %scaled = shl i32 %x, 2"]);
}
