//! The one table of what instructions can do beside computing a result.

use super::intrinsic_table::Listing;
use super::{
    AttributeValue, Attributes, BinaryOp, Context, Flags, Instruction, Module, Name, Opcode,
    Ordering, Value,
};

bitflags::bitflags! {
    /// What an instruction can do beside computing a result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        /// It may read memory.
        const READS = 1;
        /// It may write memory.
        const WRITES = 1 << 1;
        /// It may be undefined behaviour, so it must not run where it did not run before.
        const MAY_TRAP = 1 << 2;
        /// It may loop for ever or end the program.
        const MAY_NOT_RETURN = 1 << 3;
        /// It may throw an exception.
        const MAY_UNWIND = 1 << 4;
        /// The set of threads that run it together must not change.
        const CONVERGENT = 1 << 5;
        /// Its place is part of the function's structure: a terminator or a pad.
        const PINNED = 1 << 6;
    }
}

impl Effects {
    /// Whether the instruction can go when nothing uses its result.
    pub fn is_removable(self) -> bool {
        !self.intersects(
            Effects::WRITES | Effects::MAY_NOT_RETURN | Effects::MAY_UNWIND | Effects::PINNED,
        )
    }

    /// Whether the instruction may run on paths where it did not.
    pub fn is_speculatable(self) -> bool {
        self.is_empty()
    }

    /// Whether the next instruction is sure to run after this one.
    pub fn always_continues(self) -> bool {
        !self.intersects(Effects::MAY_NOT_RETURN | Effects::MAY_UNWIND)
    }
}

bitflags::bitflags! {
    /// What may be done to one kind of memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MemoryAccess: u8 {
        /// It may be read.
        const READ = Effects::READS.bits();
        /// It may be written.
        const WRITE = Effects::WRITES.bits();
    }
}

/// What a call may do to each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    /// Memory reached through pointer arguments.
    pub arguments: MemoryAccess,
    /// Memory that no code in this module can reach.
    pub inaccessible: MemoryAccess,
    /// All other memory.
    pub other: MemoryAccess,
}

impl MemoryEffects {
    /// No access to any memory.
    pub const NONE: MemoryEffects = MemoryEffects::everywhere(MemoryAccess::empty());
    /// Any access to any memory.
    pub const ANY: MemoryEffects = MemoryEffects::everywhere(MemoryAccess::all());

    /// The same access to every kind of memory.
    pub const fn everywhere(access: MemoryAccess) -> MemoryEffects {
        MemoryEffects { arguments: access, inaccessible: access, other: access }
    }

    /// What may be done to any kind of memory.
    pub fn overall(self) -> MemoryAccess {
        self.arguments | self.inaccessible | self.other
    }

    /// The accesses that both allow.
    pub fn intersection(self, limit: MemoryEffects) -> MemoryEffects {
        MemoryEffects {
            arguments: self.arguments & limit.arguments,
            inaccessible: self.inaccessible & limit.inaccessible,
            other: self.other & limit.other,
        }
    }

    /// The accesses that either allows.
    pub fn union(self, more: MemoryEffects) -> MemoryEffects {
        MemoryEffects {
            arguments: self.arguments | more.arguments,
            inaccessible: self.inaccessible | more.inaccessible,
            other: self.other | more.other,
        }
    }

    /// Reads the inside of `memory(read, argmem: readwrite)`.
    fn parse(text: &str) -> MemoryEffects {
        let mut effects = MemoryEffects::NONE;
        for entry in text.split(',') {
            let (place, access) = entry.split_once(':').unwrap_or(("", entry));
            let access = match access.trim() {
                "none" => MemoryAccess::empty(),
                "read" => MemoryAccess::READ,
                "write" => MemoryAccess::WRITE,
                _ => MemoryAccess::all(),
            };
            match place.trim() {
                "" => effects = MemoryEffects::everywhere(access),
                "argmem" => effects.arguments = access,
                "inaccessiblemem" => effects.inaccessible = access,
                _ => effects.other |= access,
            }
        }
        effects
    }
}

/// What a list of function attributes says about a call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Promises {
    memory: MemoryEffects,
    ruled_out: Effects,
    convergent: bool,
    noreturn: bool,
}

impl Module {
    /// What the instruction can do beside computing its result.
    pub fn effects(&self, instruction: &Instruction) -> Effects {
        use Opcode::*;
        let everything_in_memory = Effects::READS | Effects::WRITES | Effects::MAY_TRAP;
        let effects = match instruction.opcode {
            Binary(operation) if self.division_may_trap(operation, instruction.operands[1]) => {
                Effects::MAY_TRAP
            }
            Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Freeze | Phi
            | GetElementPtr | ExtractElement | InsertElement | ShuffleVector | ExtractValue
            | InsertValue | Debug => Effects::empty(),
            Alloca => Effects::MAY_TRAP,
            Store | CmpXchg | AtomicRmw if instruction.flags.contains(Flags::VOLATILE) => {
                everything_in_memory | Effects::MAY_NOT_RETURN
            }
            Load | Store if is_ordered(instruction) => everything_in_memory,
            Load => Effects::READS | Effects::MAY_TRAP,
            Store => Effects::WRITES | Effects::MAY_TRAP,
            Fence | CmpXchg | AtomicRmw | VaArg | CatchPad | CatchRet => everything_in_memory,
            Call | Invoke | CallBr => self.call_effects(instruction),
            Resume | CatchSwitch | CleanupRet => Effects::MAY_UNWIND,
            LandingPad | CleanupPad | Ret | Jump | Branch | Switch | IndirectBr | Unreachable => {
                Effects::empty()
            }
            Opaque => instruction.operation().map_or(Effects::all(), |operation| operation.effects),
        };
        if instruction.opcode.is_terminator() || instruction.opcode.is_pad() {
            effects | Effects::PINNED
        } else {
            effects
        }
    }

    /// What a call may do to memory, by the attributes of the call and of its callee.
    pub fn call_memory_effects(&self, call: &Instruction) -> MemoryEffects {
        self.call_promises(call).memory
    }

    /// What the attributes of a function allow it to do to memory.
    pub fn declared_memory_effects(&self, attributes: Attributes) -> MemoryEffects {
        promises(self.context(), attributes).memory
    }

    /// Whether the call or its callee has the function attribute `key`.
    pub fn call_has_attribute(&self, call: &Instruction, key: &str) -> bool {
        let at_site = call.call_site().map(|site| site.attributes);
        at_site
            .into_iter()
            .chain(self.callee_attributes(call))
            .any(|attributes| self.context.has_attribute(attributes, key))
    }

    /// Whether the call or its callee says `noreturn`.
    pub(crate) fn never_returns(&self, call: &Instruction) -> bool {
        let says = |attributes| promises(self.context(), attributes).noreturn;
        call.call_site().is_some_and(|site| says(site.attributes))
            || self.callee_attributes(call).is_some_and(says)
    }

    /// Whether this is a volatile access, or a call of a memory intrinsic that makes one.
    pub fn is_volatile(&self, instruction: &Instruction) -> bool {
        let flag = self.listing(instruction).and_then(|listing| listing.volatile_flag);
        let is_false =
            |value: &Value| value.as_constant().is_some_and(|bit| self.context.is_zero(bit));
        let arguments = instruction.arguments();
        instruction.flags.contains(Flags::VOLATILE)
            || flag.is_some_and(|index| match arguments.len() {
                // Up to LLVM 6, the alignment of a copy or a fill came before its flag.
                5 if index == 3 => !is_false(&arguments[4]),
                _ => !arguments.get(index).is_some_and(is_false),
            })
    }

    /// The attribute `key` of an argument, from the call or from its callee.
    pub fn argument_attribute(
        &self,
        call: &Instruction,
        index: usize,
        key: &str,
    ) -> Option<AttributeValue> {
        let at_site = self.context.attribute(*call.call_site()?.arguments.get(index)?, key);
        at_site.or_else(|| {
            let parameter = self.callee(call)?.parameters.get(index)?;
            // LLVM drops what the declaration of an intrinsic promises. `immarg` only restricts us.
            let declared = self.context.attribute(parameter.attributes, key);
            if declared.is_some() && key != "immarg" && self.listing(call).is_some() {
                return None;
            }
            declared
        })
    }

    fn listing(&self, call: &Instruction) -> Option<Listing> {
        let Name::Text(name) = self.context.first_name(self.callee_id(call)?) else { return None };
        self.context.intrinsic_listing(name)
    }

    fn callee_attributes(&self, call: &Instruction) -> Option<Attributes> {
        let listed = self.listing(call).map(|listing| listing.attributes);
        listed.or_else(|| Some(self.callee(call)?.attributes))
    }

    fn call_effects(&self, call: &Instruction) -> Effects {
        let promises = self.call_promises(call);
        let mut effects = (Effects::MAY_TRAP | Effects::MAY_NOT_RETURN | Effects::MAY_UNWIND)
            - promises.ruled_out;
        effects |= Effects::from_bits_retain(promises.memory.overall().bits());
        effects.set(Effects::CONVERGENT, promises.convergent);
        effects.set(Effects::PINNED, call.flags.contains(Flags::MUSTTAIL));
        effects
    }

    fn call_promises(&self, call: &Instruction) -> Promises {
        let context = self.context();
        let site = call.call_site();
        let mut found = promises(context, site.map(|site| site.attributes).unwrap_or_default());
        let declared = self.callee(call).map(|callee| callee.attributes);
        let listing = self.listing(call);
        let inherited = match listing {
            Some(listing) => intrinsic_promises(context, listing, declared.unwrap_or_default()),
            None => declared.map(|attributes| promises(context, attributes)),
        };
        match inherited {
            Some(inherited) => {
                found.memory = found.memory.intersection(inherited.memory);
                found.ruled_out |= inherited.ruled_out;
                found.convergent |= inherited.convergent;
            }
            None => found.convergent |= self.callee_id(call).is_some(),
        }
        if listing.is_some() && self.is_volatile(call) {
            found.memory = MemoryEffects::ANY;
            found.ruled_out &= Effects::MAY_UNWIND;
        }
        let passes_memory = |attributes: &Attributes| {
            context
                .attribute_list(*attributes)
                .iter()
                .any(|attribute| matches!(attribute.value, AttributeValue::Type(_)))
        };
        // A `byval` argument is copied, whatever the callee does.
        if found.memory.arguments.is_empty()
            && site.is_some_and(|site| site.arguments.iter().any(passes_memory))
        {
            found.memory.arguments = MemoryAccess::READ;
        }
        // A bundle can do anything, and so can assembly with side effects, whatever the attributes
        // say.
        if site.is_some_and(|site| !site.bundles.is_empty()) || self.is_volatile_assembly(call) {
            found.memory = MemoryEffects::ANY;
        }
        found
    }

    fn is_volatile_assembly(&self, call: &Instruction) -> bool {
        let callee = call
            .callee()
            .and_then(Value::as_constant)
            .map(|callee| self.context.constant_kind(callee));
        let Some(super::ConstantKind::Assembly(text)) = callee else { return false };
        self.context.text(*text).starts_with("sideeffect")
    }

    fn division_may_trap(&self, operation: BinaryOp, divisor: Value) -> bool {
        if !operation.is_integer_division() {
            return false;
        }
        let context = self.context();
        let known = divisor
            .as_constant()
            .and_then(|divisor| context.as_signed(context.as_splat(divisor).unwrap_or(divisor)));
        match known {
            None | Some(0) => true,
            Some(-1) => matches!(operation, BinaryOp::SDiv | BinaryOp::SRem),
            Some(_) => false,
        }
    }
}

fn is_ordered(access: &Instruction) -> bool {
    access.flags.contains(Flags::VOLATILE)
        || access.access().ordering.is_some_and(|ordering| ordering != Ordering::Unordered)
}

/// `None` if nothing is known of the intrinsic.
fn intrinsic_promises(
    context: &Context,
    listing: Listing,
    declared: Attributes,
) -> Option<Promises> {
    let listed = promises(context, listing.attributes);
    if listing.is_exact {
        return Some(listed);
    }
    let stated = promises(context, declared);
    (declared != Attributes::NONE).then(|| Promises {
        memory: listed.memory.union(stated.memory),
        ruled_out: listed.ruled_out & stated.ruled_out,
        convergent: listed.convergent || stated.convergent,
        noreturn: false,
    })
}

fn promises(context: &Context, attributes: Attributes) -> Promises {
    let mut cache = context.attributes.promises.borrow_mut();
    *cache.entry(attributes).or_insert_with(|| read_promises(context, attributes))
}

fn read_promises(context: &Context, attributes: Attributes) -> Promises {
    let (none, all) = (MemoryEffects::NONE, MemoryAccess::all());
    // A group that was filtered out of the text may have said `convergent`.
    let is_missing_group = |attribute: &super::Attribute| match attribute.value {
        AttributeValue::Group(number) => context.group(number).is_none(),
        _ => false,
    };
    let has_missing_group = context.attribute_list(attributes).iter().any(is_missing_group);
    let mut promises = Promises {
        memory: MemoryEffects::ANY,
        ruled_out: Effects::empty(),
        convergent: has_missing_group,
        noreturn: false,
    };
    for attribute in context.all_attributes(attributes) {
        let mut limit = MemoryEffects::ANY;
        match (context.text(attribute.key), attribute.value) {
            ("nounwind", _) => promises.ruled_out |= Effects::MAY_UNWIND,
            ("willreturn", _) => promises.ruled_out |= Effects::MAY_NOT_RETURN,
            ("speculatable", _) => promises.ruled_out |= Effects::MAY_TRAP,
            ("convergent", _) => promises.convergent = true,
            ("noreturn", _) => promises.noreturn = true,
            ("memory", AttributeValue::Parenthesised(text)) => {
                limit = MemoryEffects::parse(context.text(text))
            }
            ("readnone", _) => limit = none,
            ("readonly", _) => limit = MemoryEffects::everywhere(MemoryAccess::READ),
            ("writeonly", _) => limit = MemoryEffects::everywhere(MemoryAccess::WRITE),
            ("argmemonly", _) => limit = MemoryEffects { arguments: all, ..none },
            ("inaccessiblememonly", _) => limit = MemoryEffects { inaccessible: all, ..none },
            ("inaccessiblemem_or_argmemonly", _) => {
                limit = MemoryEffects { arguments: all, inaccessible: all, ..none }
            }
            _ => {}
        }
        promises.memory = promises.memory.intersection(limit);
    }
    promises
}
