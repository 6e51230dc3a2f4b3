//! Questions about how a value is computed.

use crate::eval::Width;
use crate::ir::{BinaryOp, CastOp, Editor, Flags, IntPredicate, Opcode, Type, Value};

/// Vectors match as their lanes do, so a constant is a scalar or a splat.
pub(crate) trait Patterns {
    fn integer(&self, value: Value) -> Option<u128>;
    /// The width of an integer value, or of its lanes.
    fn width(&self, value: Value) -> Option<Width>;
    fn constant(&self, ty: Type, bits: u128) -> Value;
    fn flags(&self, value: Value) -> Flags;
    fn binary(&self, value: Value, operation: BinaryOp) -> Option<[Value; 2]>;
    /// `value` as `operand OP constant`.
    fn with_integer(&self, value: Value, operation: BinaryOp) -> Option<(Value, u128)>;
    fn cast(&self, value: Value) -> Option<(CastOp, Value)>;
    fn comparison(&self, value: Value) -> Option<(IntPredicate, Value, Value)>;
    fn select(&self, value: Value) -> Option<[Value; 3]>;
    /// `x`, where `value` is `x ^ -1`.
    fn complemented(&self, value: Value) -> Option<Value>;
    /// `a && b` as `And`, or `a || b` as `Or`, whether it is written with a select or not.
    fn logical(&self, value: Value) -> Option<(BinaryOp, [Value; 2])>;
}

impl Patterns for Editor<'_> {
    fn integer(&self, value: Value) -> Option<u128> {
        let (context, constant) = (self.context(), value.as_constant()?);
        context.as_integer(constant).or_else(|| context.as_integer(context.as_splat(constant)?))
    }

    fn width(&self, value: Value) -> Option<Width> {
        Width::of(self.context(), self.context().scalar_type(self.ty(value)))
    }

    fn constant(&self, ty: Type, bits: u128) -> Value {
        self.context().integer(ty, bits).into()
    }

    fn flags(&self, value: Value) -> Flags {
        self.definition(value).map_or(Flags::empty(), |definition| definition.flags)
    }

    fn binary(&self, value: Value, operation: BinaryOp) -> Option<[Value; 2]> {
        let definition = self
            .definition(value)
            .filter(|definition| definition.opcode == Opcode::Binary(operation))?;
        Some([definition.operands[0], definition.operands[1]])
    }

    fn with_integer(&self, value: Value, operation: BinaryOp) -> Option<(Value, u128)> {
        let [left, right] = self.binary(value, operation)?;
        Some((left, self.integer(right)?))
    }

    fn cast(&self, value: Value) -> Option<(CastOp, Value)> {
        let definition = self.definition(value)?;
        let Opcode::Cast(operation) = definition.opcode else { return None };
        Some((operation, definition.operands[0]))
    }

    fn comparison(&self, value: Value) -> Option<(IntPredicate, Value, Value)> {
        let definition = self.definition(value)?;
        let Opcode::ICmp(predicate) = definition.opcode else { return None };
        Some((predicate, definition.operands[0], definition.operands[1]))
    }

    fn select(&self, value: Value) -> Option<[Value; 3]> {
        let definition =
            self.definition(value).filter(|definition| definition.opcode == Opcode::Select)?;
        definition.operands[..].try_into().ok()
    }

    fn complemented(&self, value: Value) -> Option<Value> {
        let (operand, mask) = self.with_integer(value, BinaryOp::Xor)?;
        (mask == self.width(value)?.all_ones()).then_some(operand)
    }

    fn logical(&self, value: Value) -> Option<(BinaryOp, [Value; 2])> {
        let definition = self.definition(value).filter(|definition| definition.ty == Type::I1)?;
        match (definition.opcode, &definition.operands[..]) {
            (Opcode::Binary(operation @ (BinaryOp::And | BinaryOp::Or)), &[a, b]) => {
                Some((operation, [a, b]))
            }
            (Opcode::Select, &[a, b, c]) if self.integer(c) == Some(0) => {
                Some((BinaryOp::And, [a, b]))
            }
            (Opcode::Select, &[a, b, c]) if self.integer(b) == Some(1) => {
                Some((BinaryOp::Or, [a, c]))
            }
            _ => None,
        }
    }
}
