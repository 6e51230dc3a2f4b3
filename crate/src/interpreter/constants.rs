//! The constants that functions name, near which their behaviour is likeliest to change.

use super::program::Program;
use crate::eval::Scalar;
use crate::ir::{Constant, ConstantKind, Context, GlobalId, Opcode};

const MOST: usize = 256;

#[derive(Default)]
pub(crate) struct Constants {
    /// The integers that are compared with, which are the edges of cases.
    pub thresholds: Vec<i128>,
    /// Those, and the operands of arithmetic.
    pub integers: Vec<i128>,
    pub floats: Vec<(Scalar, u128)>,
}

impl Constants {
    pub(crate) fn of(functions: &[(&Program, GlobalId)]) -> Constants {
        let mut all = Constants::default();
        for (program, id) in functions {
            let Some(function) = program.module.function(*id) else { continue };
            let context = program.module.context();
            for instruction in function.instructions().map(|id| &function[id]) {
                let is_test = matches!(instruction.opcode, Opcode::ICmp(_) | Opcode::Switch);
                if matches!(instruction.opcode, Opcode::GetElementPtr | Opcode::ShuffleVector) {
                    continue;
                }
                for constant in
                    instruction.operands.iter().filter_map(|operand| operand.as_constant())
                {
                    match context.constant_kind(constant) {
                        ConstantKind::Splat(element) => all.add(context, *element, is_test),
                        ConstantKind::Aggregate(members) => {
                            for member in members.iter().take(16) {
                                all.add(context, *member, is_test);
                            }
                        }
                        _ => all.add(context, constant, is_test),
                    }
                }
            }
        }
        all
    }

    fn add(&mut self, context: &Context, constant: Constant, is_test: bool) {
        fn insert<T: PartialEq>(list: &mut Vec<T>, value: T) {
            if list.len() < MOST && !list.contains(&value) {
                list.push(value);
            }
        }
        if let Some(number) = context.as_signed(constant) {
            insert(&mut self.integers, number);
            if is_test {
                insert(&mut self.thresholds, number);
            }
        } else if let ConstantKind::Float(bits) = context.constant_kind(constant)
            && let Some(scalar) = Scalar::of(context, context.constant_type(constant))
        {
            insert(&mut self.floats, (scalar, *bits));
        }
    }
}
