//! Which loads may see what their invocation did not store.
//!
//! A pointer can be copied and passed through calls, so one decoration counts for its whole storage
//! class.

use rustc_hash::FxHashSet;

use super::{Lifter, storage_class};
use crate::ir::Record;

/// What an image or a pointer to a buffer that is kept in a variable may lead to.
const BUFFERS: [&str; 4] = ["Uniform", "StorageBuffer", "PhysicalStorageBuffer", "Image"];

/// What a `Generic` pointer may point into.
const GENERIC: [&str; 4] = ["Generic", "Workgroup", "CrossWorkgroup", "Function"];

impl Lifter<'_> {
    pub(super) fn volatile_classes(&self, records: &[Record]) -> FxHashSet<u32> {
        let mut marked = decorated(records);
        let mut classes = FxHashSet::default();
        let mut has_volatile_member = false;
        for record in records {
            let is_marked = record.result.as_deref().is_some_and(|id| marked.contains(id));
            let holds_marked = || record.uses().any(|id| marked.contains(&**id));
            match record.name {
                "OpTypeStruct" | "OpTypeArray" | "OpTypeRuntimeArray"
                    if is_marked || holds_marked() =>
                {
                    has_volatile_member = true;
                    marked.extend(record.result.as_deref());
                }
                "OpTypePointer" if holds_marked() => classes.extend(class_of(record)),
                _ if is_marked && let Some(ty) = &record.ty => {
                    let class = self.definitions.get(&**ty).and_then(|ty| class_of(ty));
                    classes.extend(class);
                    if record.name != "OpVariable" {
                        classes.extend(BUFFERS.map(storage_class));
                    }
                }
                // These built-ins can change when the invocation is demoted or repacked.
                "OpCapability"
                    if ["DemoteToHelper", "RayTracing"]
                        .iter()
                        .any(|name| record.spelling(0).starts_with(name)) =>
                {
                    classes.insert(storage_class("Input"));
                }
                _ => {}
            }
        }
        if has_volatile_member {
            let untyped = records.iter().filter(|record| record.name == "OpTypeUntypedPointerKHR");
            classes.extend(untyped.filter_map(class_of).chain(BUFFERS.map(storage_class)));
        }
        let generic = GENERIC.map(storage_class);
        if classes.contains(&generic[0]) {
            classes.extend(generic);
        } else if generic.iter().any(|class| classes.contains(class)) {
            classes.insert(generic[0]);
        }
        classes
    }
}

/// Whether the operands of an access make it volatile, or let it see the writes of other
/// invocations.
pub(super) fn has_volatile_operand(record: &Record) -> bool {
    let mut words = record.terms.iter().flat_map(|term| term.spelling().split('|'));
    words.any(|word| ["Volatile", "NonPrivate", "Make"].iter().any(|start| word.starts_with(start)))
}

/// The ids that are `Volatile` or `Coherent`, or have such a member, directly or through a group.
fn decorated(records: &[Record]) -> FxHashSet<&str> {
    let mut marked = FxHashSet::default();
    for record in records.iter().filter(|record| record.name.contains("Decorate")) {
        if record.terms.iter().any(|term| matches!(term.spelling(), "Volatile" | "Coherent")) {
            marked.extend(record.id(0).map(|id| &**id));
        }
    }
    for record in records {
        if matches!(record.name, "OpGroupDecorate" | "OpGroupMemberDecorate")
            && record.id(0).is_some_and(|group| marked.contains(&**group))
        {
            marked.extend(record.uses().map(|id| &**id));
        }
    }
    marked
}

/// The storage class, if the record declares a pointer type.
fn class_of(ty: &Record) -> Option<u32> {
    let is_pointer = matches!(ty.name, "OpTypePointer" | "OpTypeUntypedPointerKHR");
    if is_pointer { ty.bits(0).map(|class| class as u32) } else { None }
}
