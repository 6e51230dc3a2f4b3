//! The typing rules that the readers, the verifier and the passes share.

use super::{CastOp, Context, Detail, Module, Opcode, Type, TypeKind, Value};

impl Context {
    /// Whether a value of one type may stand where the other is wanted.
    ///
    /// Pointees are ignored, as they are by every LLVM that has opaque pointers.
    pub(crate) fn types_agree(&self, a: Type, b: Type) -> bool {
        use TypeKind::*;
        let all = |a: &[Type], b: &[Type]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.types_agree(*a, *b))
        };
        a == b
            || match (self.type_kind(a), self.type_kind(b)) {
                (Unknown, _) | (_, Unknown) => true,
                (Pointer { space: a, .. }, Pointer { space: b, .. }) => a == b,
                (Vector { element: x, .. }, Vector { element: y, .. }) => {
                    self.vector_shape(a) == self.vector_shape(b) && self.types_agree(*x, *y)
                }
                (Array { element: x, length: n }, Array { element: y, length: m }) => {
                    n == m && self.types_agree(*x, *y)
                }
                (Struct { fields: x, packed: p }, Struct { fields: y, packed: q }) => {
                    p == q && all(x, y)
                }
                _ => false,
            }
    }

    /// Whether an instruction can produce a value of this type.
    pub(crate) fn is_value_type(&self, ty: Type) -> bool {
        use TypeKind::*;
        !matches!(self.type_kind(ty), Void | Label | Metadata | Function { .. })
    }

    /// The member that `extractvalue` reaches. [`Type::UNKNOWN`] if a struct's body is missing.
    pub fn indexed_type(&self, aggregate: Type, indices: &[u32]) -> Option<Type> {
        indices.iter().try_fold(aggregate, |ty, &index| match self.resolved(ty) {
            TypeKind::Named(_) | TypeKind::Unknown => Some(Type::UNKNOWN),
            TypeKind::Vector { .. } => None,
            _ if u64::from(index) >= self.member_count(ty)? => None,
            _ => self.member_type(ty, u64::from(index)),
        })
    }

    /// Whether `operation` can turn a `from` into a `to`.
    pub fn is_valid_cast(&self, operation: CastOp, from: Type, to: Type) -> bool {
        use CastOp::*;
        if from == Type::UNKNOWN {
            return true;
        }
        let same_shape = self.vector_shape(from) == self.vector_shape(to);
        let sides = [from, to].map(|ty| self.scalar_type(ty));
        let integer = sides.map(|ty| self.integer_bits(ty));
        let float = sides.map(|ty| self.float_kind(ty).map(|kind| kind.bits()));
        let space = sides.map(|ty| self.address_space(ty));
        match operation {
            BitCast if space == [None, None] => {
                match [from, to].map(|ty| self.primitive_bits(ty)) {
                    [Some(a), Some(b)] => a == b,
                    _ => {
                        from == to && !self.is_aggregate(from)
                            || sides
                                .iter()
                                .any(|ty| matches!(self.type_kind(*ty), TypeKind::Other(_)))
                    }
                }
            }
            BitCast => {
                let [a, b] = [from, to].map(|ty| self.vector_shape(ty).unwrap_or((1, false)));
                space[0] == space[1] && a == b
            }
            _ if !same_shape => false,
            Trunc => matches!(integer, [Some(a), Some(b)] if a > b),
            ZExt | SExt => matches!(integer, [Some(a), Some(b)] if a < b),
            FPTrunc => matches!(float, [Some(a), Some(b)] if a > b),
            FPExt => matches!(float, [Some(a), Some(b)] if a < b),
            FPToUI | FPToSI => float[0].is_some() && integer[1].is_some(),
            UIToFP | SIToFP => integer[0].is_some() && float[1].is_some(),
            PtrToInt | PtrToAddr => space[0].is_some() && integer[1].is_some(),
            IntToPtr => integer[0].is_some() && space[1].is_some(),
            AddrSpaceCast => matches!(space, [Some(a), Some(b)] if a != b),
        }
    }

    /// The width of an integer, a float or a vector of them, and whether it is scalable.
    pub(crate) fn primitive_bits(&self, ty: Type) -> Option<(u64, bool)> {
        let scalar = self.scalar_type(ty);
        let bits = self.integer_bits(scalar).or_else(|| Some(self.float_kind(scalar)?.bits()))?;
        let (length, scalable) = self.vector_shape(ty).unwrap_or((1, false));
        Some((u64::from(bits) * u64::from(length), scalable))
    }
}

impl Module {
    /// The type of a pointer to `pointee`, in the way this module writes pointers.
    pub fn pointer_to(&self, pointee: Type, space: u32) -> Type {
        let pointee = self.flavour().typed_pointers.then_some(pointee);
        if pointee.is_none() && space == 0 {
            return Type::PTR;
        }
        self.context().intern_type(TypeKind::Pointer { space, pointee })
    }

    /// The result type of an operation that only computes, or what is wrong with its operands.
    /// `cast_to` counts for casts alone.
    pub fn result_type(
        &self,
        opcode: Opcode,
        detail: &Detail,
        operands: &[(Type, Value)],
        cast_to: Type,
    ) -> Result<Type, &'static str> {
        let context = self.context();
        let scalar = |ty: Type| context.type_kind(context.scalar_type(ty));
        let is_integer = |ty| matches!(scalar(ty), TypeKind::Integer(_) | TypeKind::Unknown);
        let is_float = |ty| matches!(scalar(ty), TypeKind::Float(_) | TypeKind::Unknown);
        let is_vector = |ty| context.vector_shape(ty).is_some();
        let agree = |a, b| context.types_agree(a, b);
        let require = |holds: bool, ty: Type, problem| if holds { Ok(ty) } else { Err(problem) };
        let member = |aggregate| match detail {
            Detail::Indices(indices) => context
                .indexed_type(aggregate, indices)
                .ok_or("expected indices that name a member"),
            _ => Err("expected an index"),
        };
        match (opcode, operands) {
            (Opcode::Binary(_) | Opcode::ICmp(_) | Opcode::FCmp(_), &[(a, _), (b, _)])
                if !agree(a, b) =>
            {
                Err("expected two operands of one type")
            }
            (Opcode::Binary(operation), &[(ty, _), _]) if operation.is_float() => {
                require(is_float(ty), ty, "expected floating-point operands")
            }
            (Opcode::Binary(_), &[(ty, _), _]) => {
                require(is_integer(ty), ty, "expected integer operands")
            }
            (Opcode::FNeg, &[(ty, _)]) => {
                require(is_float(ty), ty, "expected a floating-point operand")
            }
            (Opcode::Freeze, &[(ty, _)]) => Ok(ty),
            (Opcode::ICmp(_), &[(ty, _), _]) => {
                let is_comparable =
                    is_integer(ty) || matches!(scalar(ty), TypeKind::Pointer { .. });
                require(
                    is_comparable,
                    context.shaped_like(ty, Type::I1),
                    "expected integers or pointers to compare",
                )
            }
            (Opcode::FCmp(_), &[(ty, _), _]) => require(
                is_float(ty),
                context.shaped_like(ty, Type::I1),
                "expected floating-point operands",
            ),
            (Opcode::Cast(operation), &[(from, _)]) => require(
                context.is_valid_cast(operation, from, cast_to),
                cast_to,
                "expected two types that this cast converts between",
            ),
            (Opcode::Select, &[(condition, _), (a, _), (b, _)]) => {
                let is_condition =
                    agree(condition, Type::I1) || condition == context.shaped_like(a, Type::I1);
                require(
                    is_condition && agree(a, b) && a != Type::TOKEN,
                    a,
                    "expected an i1 and two values of one type",
                )
            }
            (Opcode::GetElementPtr, [(base, _), indices @ ..])
                if let Detail::Element(element) = detail =>
            {
                self.element_pointer_type(*element, *base, indices.iter().copied())
            }
            (Opcode::ExtractElement, &[(vector, _), (index, _)]) => {
                let fits = is_vector(vector) && is_integer(index) && !is_vector(index);
                require(fits, context.scalar_type(vector), "expected a vector and an integer")
            }
            (Opcode::InsertElement, &[(vector, _), (element, _), (index, _)]) => {
                let fits = is_vector(vector)
                    && agree(context.scalar_type(vector), element)
                    && is_integer(index);
                require(
                    fits,
                    vector,
                    "expected a vector, a value of its element type and an integer",
                )
            }
            (Opcode::ShuffleVector, &[(a, _), (b, _), (mask, lanes)]) => {
                let is_mask = is_vector(mask)
                    && context.scalar_type(mask) == Type::I32
                    && lanes.as_constant().is_some();
                let ty = context.shaped_like(mask, context.scalar_type(a));
                require(
                    is_vector(a) && agree(a, b) && is_mask,
                    ty,
                    "expected two vectors of one type and a constant vector of i32",
                )
            }
            (Opcode::ExtractValue, &[(aggregate, _)]) => member(aggregate),
            (Opcode::InsertValue, &[(aggregate, _), (value, _)]) => require(
                agree(member(aggregate)?, value),
                aggregate,
                "expected a value of the member's type",
            ),
            _ => Err("expected a different number of operands"),
        }
    }

    /// The field of a struct that a `getelementptr` index selects. The index must be an `i32`
    /// constant.
    fn field_type(&self, structure: Type, index: Value, index_type: Type) -> Option<Type> {
        let context = self.context();
        if context.scalar_type(index_type) != Type::I32 {
            return None;
        }
        let index = index.as_constant()?;
        let field = context.as_integer(context.as_splat(index).unwrap_or(index))?;
        context.member_type(structure, field as u64)
    }

    /// The result type of a `getelementptr` over `element`, or what is wrong with its operands.
    pub fn element_pointer_type(
        &self,
        element: Type,
        base: Type,
        indices: impl IntoIterator<Item = (Type, Value)>,
    ) -> Result<Type, &'static str> {
        let context = self.context();
        if base == Type::UNKNOWN {
            return Ok(base);
        }
        let space = context
            .address_space(context.scalar_type(base))
            .ok_or("expected a pointer as the base of getelementptr")?;
        let (mut shape, mut reached) = (base, element);
        for (position, (ty, index)) in indices.into_iter().enumerate() {
            if ty != Type::UNKNOWN && context.integer_bits(context.scalar_type(ty)).is_none() {
                return Err("expected an integer as an index of getelementptr");
            }
            match (context.vector_shape(shape), context.vector_shape(ty)) {
                (Some(a), Some(b)) if a != b => {
                    return Err("expected vector indices of one length");
                }
                (None, Some(_)) => shape = ty,
                _ => {}
            }
            if position == 0 {
                continue;
            }
            reached = match context.resolved(reached) {
                TypeKind::Named(_) | TypeKind::Unknown => Type::UNKNOWN,
                TypeKind::Struct { .. } => self
                    .field_type(reached, index, ty)
                    .ok_or("expected an i32 constant that names a field of the struct")?,
                _ => context
                    .member_type(reached, 0)
                    .ok_or("expected fewer indices: this one goes into a type without members")?,
            };
        }
        Ok(context.shaped_like(shape, self.pointer_to(reached, space)))
    }
}
