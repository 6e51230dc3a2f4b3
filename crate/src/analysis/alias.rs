//! Basic alias analysis: distinct objects, constant offsets from one base, and stack slots whose
//! address never escapes. It does not read type-based or scoped alias metadata.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Analyses, Analysis, Subject};
use crate::eval::address;
use crate::ir::{
    CastOp, Changes, ConstantKind, Effects, Function, Global, GlobalId, InstId, Instruction,
    Intrinsic, MemoryAccess, Module, Opcode, Value, VariableKind,
};

/// How many casts and `getelementptr`s are looked through. Unreachable code can have cycles of
/// them.
const DEEPEST_CHAIN: usize = 24;

/// What a pointer was derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// A global.
    Global(GlobalId),
    /// An argument, or the result of an instruction.
    Value(Value),
}

/// Some bytes of memory: a base, plus an offset, plus indices times their strides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The object that the bytes lie in.
    pub base: Base,
    /// `None` if it cannot be worked out.
    pub offset: Option<i64>,
    /// Each variable index, with its stride in bytes.
    pub indices: SmallVec<[(Value, u64); 2]>,
    /// `None` for any part of the object.
    pub size: Option<u64>,
    is_whole_chain: bool,
}

/// Whether two locations overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// They never overlap.
    No,
    /// They may overlap.
    May,
    /// The same start and the same size.
    Must,
}

impl Location {
    /// The `size` bytes at `pointer`, traced back through casts and address arithmetic.
    pub fn new(
        module: &Module,
        function: &Function,
        mut pointer: Value,
        size: Option<u64>,
    ) -> Location {
        let (mut offset, mut indices, mut depth) = (Some(0i64), SmallVec::new(), 0);
        while let Some(step) = function
            .definition(pointer)
            .filter(|step| derives_pointer(step) && depth < DEEPEST_CHAIN)
        {
            if let Some(element) = step.element_type() {
                let added = address::element_offset(
                    module,
                    element,
                    step.operands[1..].iter().copied(),
                    |index, stride| indices.push((index, stride)),
                );
                offset = offset.zip(added).and_then(|(a, b)| a.checked_add(b));
            }
            (pointer, depth) = (step.operands[0], depth + 1);
        }
        let global =
            pointer.as_constant().and_then(|constant| address::global_and_offset(module, constant));
        let base = global.map_or(Base::Value(pointer), |(id, _)| Base::Global(id));
        // Offsets that could wrap in a narrow address space are not trusted.
        let space = module.context().address_space(function.type_of(pointer, module.context()));
        let limit = space
            .map_or(0, |space| 1u64 << (module.data_layout().index_bits(space).clamp(2, 64) - 2));
        let offset = offset
            .and_then(|offset| offset.checked_add(global.map_or(0, |(_, more)| more)))
            .filter(|offset| offset.unsigned_abs() < limit);
        Location { base, offset, indices, size, is_whole_chain: depth < DEEPEST_CHAIN }
    }

    /// What a load, a store or an atomic operation touches.
    pub fn of_access(
        module: &Module,
        function: &Function,
        access: &Instruction,
    ) -> Option<Location> {
        let pointer = access.pointer()?;
        let value = match access.opcode {
            Opcode::Load => access.ty,
            Opcode::Store => function.type_of(access.operands[0], module.context()),
            _ => function.type_of(access.operands[1], module.context()),
        };
        Some(Location::new(module, function, pointer, module.store_size(value)))
    }

    /// What a call can reach through one of its arguments.
    pub fn of_argument(
        module: &Module,
        function: &Function,
        call: &Instruction,
        index: usize,
    ) -> Location {
        let is_block_operation = matches!(
            module.intrinsic(call),
            Some(Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset)
        );
        let length = is_block_operation
            .then(|| module.context().as_integer(call.arguments()[2].as_constant()?))
            .flatten();
        Location::new(
            module,
            function,
            call.arguments()[index],
            length.and_then(|length| length.try_into().ok()),
        )
    }

    /// How many bytes after the start of `other` this starts, if that is known.
    pub fn distance_from(&self, other: &Location) -> Option<i64> {
        (self.base == other.base && self.indices == other.indices)
            .then(|| self.offset?.checked_sub(other.offset?))?
    }

    /// Whether all of `inner` lies within this.
    pub fn covers(&self, inner: &Location) -> bool {
        let end = || u64::try_from(inner.distance_from(self)?).ok()?.checked_add(inner.size?);
        end().zip(self.size).is_some_and(|(end, size)| end <= size)
    }

    /// The `alloca` that this lies in.
    pub fn slot(&self, function: &Function) -> Option<InstId> {
        match self.base {
            Base::Value(Value::Instruction(id)) if function[id].opcode == Opcode::Alloca => {
                Some(id)
            }
            _ => None,
        }
    }

    /// Whether it lies in a global that is never written.
    pub fn is_constant(&self, module: &Module) -> bool {
        let Base::Global(id) = self.base else { return false };
        module.variable(id).is_some_and(|variable| variable.kind == VariableKind::Constant)
    }
}

/// A result stays safe to use while a pass edits, as long as the pass makes no address escape.
#[derive(Debug, PartialEq)]
pub struct AliasAnalysis {
    private_slots: FxHashSet<InstId>,
}

impl Analysis for AliasAnalysis {
    const NAME: &'static str = "alias";
    const READS: Changes = Changes::INSTRUCTIONS.union(Changes::SIGNATURE);

    fn compute(subject: Subject, _: &mut Analyses) -> AliasAnalysis {
        let (module, function) = (subject.module(), subject.function());
        let mut private_slots: FxHashSet<InstId> =
            function.instructions().filter(|id| function[*id].opcode == Opcode::Alloca).collect();
        for id in function.instructions() {
            if private_slots.is_empty() {
                break;
            }
            let user = &function[id];
            for (index, operand) in user.operands.iter().enumerate() {
                let Some((slot, depth)) = slot_behind(function, *operand) else { continue };
                if depth + 1 >= DEEPEST_CHAIN || may_capture(module, user, index) {
                    private_slots.remove(&slot);
                }
            }
        }
        AliasAnalysis { private_slots }
    }
}

impl AliasAnalysis {
    /// Both locations are taken with the values that their bases and indices have at one moment.
    pub fn alias(&self, module: &Module, function: &Function, a: &Location, b: &Location) -> Alias {
        if a.base != b.base {
            let are_apart =
                self.excludes(module, function, a, b) || self.excludes(module, function, b, a);
            return if are_apart { Alias::No } else { Alias::May };
        }
        match (b.distance_from(a), a.size, b.size) {
            (Some(0), Some(first), Some(second)) if first == second => Alias::Must,
            (Some(distance), Some(first), Some(second))
                if distance.unsigned_abs() >= if distance < 0 { second } else { first } =>
            {
                Alias::No
            }
            _ => Alias::May,
        }
    }

    /// What the instruction may do to the location.
    pub fn access(
        &self,
        module: &Module,
        function: &Function,
        instruction: &Instruction,
        location: &Location,
    ) -> MemoryAccess {
        let effects = module.effects(instruction) & (Effects::READS | Effects::WRITES);
        let mut possible = MemoryAccess::from_bits_retain(effects.bits());
        if possible.is_empty() {
            return possible;
        }
        if location.is_constant(module) {
            possible -= MemoryAccess::WRITE;
        }
        let touches = |other: &Location| self.alias(module, function, location, other) != Alias::No;
        let is_private = self.is_private(function, location);
        if let Some(accessed) = Location::of_access(module, function, instruction) {
            // An ordered access can make the writes of other threads visible.
            let orders = instruction.access().ordering.is_some() && !is_private;
            return if orders || touches(&accessed) { possible } else { MemoryAccess::empty() };
        }
        // A SPIR-V instruction reaches a variable only through a pointer, and taking one makes the
        // variable escape.
        if is_private && instruction.operation().is_some() {
            return MemoryAccess::empty();
        }
        let Some(site) = instruction.call_site().filter(|site| site.bundles.is_empty()) else {
            return possible;
        };
        let intrinsic = module.intrinsic(instruction);
        // Code can come back from `setjmp` a second time, and restoring the stack frees slots.
        if intrinsic == Some(Intrinsic::StackRestore)
            || is_private && module.call_has_attribute(instruction, "returns_twice")
        {
            return possible;
        }
        let allowed = module.call_memory_effects(instruction);
        let mut found = if is_private { MemoryAccess::empty() } else { allowed.other };
        for index in 0..site.arguments.len() {
            let through = match (intrinsic, index) {
                (Some(Intrinsic::Memcpy | Intrinsic::Memmove), 1) => MemoryAccess::READ,
                (
                    Some(
                        Intrinsic::Memcpy
                        | Intrinsic::Memmove
                        | Intrinsic::Memset
                        | Intrinsic::LifetimeStart
                        | Intrinsic::LifetimeEnd,
                    ),
                    _,
                ) => MemoryAccess::WRITE,
                _ => allowed.arguments | allowed.other,
            };
            let ty = module
                .context()
                .scalar_type(function.type_of(instruction.arguments()[index], module.context()));
            if !found.is_all()
                && module.context().is_pointer(ty)
                && touches(&Location::of_argument(module, function, instruction, index))
            {
                found |= through;
                if module.argument_attribute(instruction, index, "byval").is_some() {
                    found |= MemoryAccess::READ;
                }
            }
        }
        found & possible
    }

    /// Whether it lies in a stack slot that no other code can know of.
    pub fn is_private(&self, function: &Function, location: &Location) -> bool {
        location.slot(function).is_some_and(|slot| self.private_slots.contains(&slot))
    }

    /// Whether two locations with different bases are known to be in different objects.
    fn excludes(
        &self,
        module: &Module,
        function: &Function,
        location: &Location,
        other: &Location,
    ) -> bool {
        let is_argument = matches!(other.base, Base::Value(Value::Argument(_)));
        match (object(module, function, location.base), object(module, function, other.base)) {
            (Some(_), Some(_)) => true,
            (Some(Object::Local), None) => {
                is_argument || other.is_whole_chain && self.is_private(function, location)
            }
            _ => false,
        }
    }
}

enum Object {
    Global,
    /// A stack slot or an allocation of this call, or a `noalias` or `byval` argument.
    Local,
}

fn object(module: &Module, function: &Function, base: Base) -> Option<Object> {
    let context = module.context();
    let is_local = match base {
        Base::Global(id) => {
            let Global::Variable(variable) = module.global(id)? else { return None };
            let is_storage = matches!(variable.kind, VariableKind::Global | VariableKind::Constant);
            return is_storage.then_some(Object::Global);
        }
        // Once a coroutine has returned to its caller, `noalias` no longer restricts the caller.
        Base::Value(Value::Argument(_)) if function.is_coroutine => false,
        Base::Value(Value::Argument(index)) => ["noalias", "byval"].iter().any(|key| {
            context.has_attribute(function.parameters()[index as usize].attributes, key)
        }),
        Base::Value(Value::Instruction(id)) => {
            function[id].opcode == Opcode::Alloca
                || function[id]
                    .call_site()
                    .is_some_and(|site| context.has_attribute(site.result, "noalias"))
        }
        Base::Value(Value::Constant(_)) => false,
    };
    is_local.then_some(Object::Local)
}

fn derives_pointer(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::GetElementPtr | Opcode::Cast(CastOp::BitCast))
}

fn slot_behind(function: &Function, pointer: Value) -> Option<(InstId, usize)> {
    let step = |id: &InstId| {
        derives_pointer(&function[*id]).then(|| function[*id].operands[0].as_instruction())?
    };
    let chain = std::iter::successors(pointer.as_instruction(), step).take(DEEPEST_CHAIN + 1);
    chain.zip(0..).last().filter(|(id, _)| function[*id].opcode == Opcode::Alloca)
}

/// Whether using a pointer as that operand may capture it.
pub(crate) fn may_capture(module: &Module, user: &Instruction, index: usize) -> bool {
    let context = module.context();
    match user.opcode {
        _ if module.is_volatile(user) => true,
        Opcode::Load | Opcode::Debug => false,
        Opcode::Store => index == 0,
        Opcode::GetElementPtr | Opcode::Cast(CastOp::BitCast) => !context.is_pointer(user.ty),
        Opcode::ICmp(_) => !user.operands[1 - index]
            .as_constant()
            .is_some_and(|other| *context.constant_kind(other) == ConstantKind::Zero),
        Opcode::Call | Opcode::Invoke if (1..=user.arguments().len()).contains(&index) => {
            use Intrinsic::*;
            let attribute = |key| module.argument_attribute(user, index - 1, key);
            let captures_none = match attribute("captures") {
                Some(crate::ir::AttributeValue::Parenthesised(text)) => {
                    context.text(text) == "none"
                }
                _ => false,
            };
            let is_known = matches!(
                module.intrinsic(user),
                Some(LifetimeStart | LifetimeEnd | Memcpy | Memmove | Memset)
            );
            !(is_known
                || captures_none
                || attribute("nocapture").is_some()
                || attribute("byval").is_some())
        }
        _ => true,
    }
}
