//! What attributes and metadata forbid a function to do with memory and with its pointers.

use super::Executor;
use super::access::{Access, is_on_stack, overlaps};
use crate::ir::{Instruction, MemoryAccess};
use crate::prover::formula::Term;
use crate::prover::promises::metadata_digest;
use crate::prover::value::{GLOBAL, PRIVATE, Scalar, is_in_class};
use crate::prover::world::Place;
use crate::prover::{Attempt, unmodelled};

/// The nodes of one piece of type-based alias metadata.
const MOST_NODES: u32 = 2000;

impl<'t> Executor<'_, 't> {
    /// Others get hold of these pointers, and might break what the target newly promises of them.
    pub(super) fn escape(&mut self, value: &[Scalar<'t>]) {
        for origin in self.interface.into_iter().flat_map(|it| &it.newly_restricted) {
            let escapes = self.terms.any(value.iter().map(|it| it.origin.is((*origin).into())));
            self.unmodelled_if(escapes, "a new attribute on a pointer that escapes");
        }
    }

    /// The address of a pointer becomes a number.
    pub(super) fn expose(&mut self, pointer: Scalar<'t>) {
        self.escape(&[pointer]);
        for origin in self.interface.into_iter().flat_map(|it| &it.uncaptured) {
            self.unmodelled_if(
                pointer.origin.is((*origin).into()),
                "the address of a pointer that is not captured",
            );
        }
    }

    /// What the function promises of its memory as a whole, and of each parameter.
    pub(super) fn check_attributes(&mut self, access: Access<'t>) {
        let (context, Access { pointer, kind, .. }) = (self.module.context(), access);
        // What may be written may be read too, if that cannot be observed. The target gets no such
        // benefit of the doubt.
        let needed = if self.is_target() { kind } else { kind | MemoryAccess::WRITE };
        let forbids = |allowed: MemoryAccess| self.terms.truth(!allowed.intersects(needed));
        let effects = self.module.declared_memory_effects(self.function.attributes());
        let is_forbidden =
            pointer.origin.is_zero().select(forbids(effects.other), forbids(effects.arguments));
        let mut forbidden = vec![is_forbidden & self.is_the_callers(pointer)];
        let mut is_kept = false;
        for (parameter, origin) in self.function.parameters().iter().zip(1..) {
            let has = |key| context.has_attribute(parameter.attributes, key);
            let mut allowed = MemoryAccess::all();
            allowed.set(MemoryAccess::READ, !has("writeonly") && !has("readnone"));
            allowed.set(MemoryAccess::WRITE, !has("readonly") && !has("readnone"));
            forbidden.push(forbids(allowed) & pointer.origin.is(origin));
            if has("noalias") {
                forbidden.push(self.conflicts(access, origin));
                is_kept = !is_in_class(pointer.object, PRIVATE).is_true();
            }
        }
        self.undefined_if(self.terms.any(forbidden));
        self.accesses.extend(is_kept.then_some(access));
    }

    /// We do not know which accesses such metadata rules out, but it rules out the same ones in both
    /// versions. So the target may only make an access with it that the source makes too.
    pub(super) fn check_metadata(
        &mut self,
        instruction: &Instruction,
        access: Access<'t>,
    ) -> Attempt<()> {
        let Place { object, address } = Place::of(access.pointer);
        // Each version has private slots of its own, so those go by their names.
        let (place, key) = match (self.world.known(object), self.allocated.names.get(&object)) {
            (Some(slot), Some(name)) => {
                (name.clone(), vec![address - slot.pointer.bits, access.size])
            }
            _ => (String::new(), vec![object, address, access.size]),
        };
        for name in ["tbaa", "tbaa.struct", "invariant.load"] {
            let Some(node) = self.module.context().attachment(instruction.attachments, name) else {
                continue;
            };
            let digest = match metadata_digest(self.module, node, &mut { MOST_NODES }) {
                Some(digest) => digest,
                None if self.is_target() => return unmodelled(format!("this !{name}")),
                None => continue,
            };
            for kind in (access.kind | MemoryAccess::READ).iter() {
                let name = format!("{name} {digest} forbids {} of {place}", kind.bits());
                self.undefined_if(self.terms.apply(&name, &key, 1));
            }
        }
        Ok(())
    }

    /// Whether it points to what the caller could see change: not to a slot, to a constant, or to
    /// what a callee has allocated.
    fn is_the_callers(&self, pointer: Scalar<'t>) -> Term<'t> {
        let may_be_new = !self.state.count.is_zero() & !is_in_class(pointer.object, GLOBAL);
        let is_new = may_be_new & self.terms.apply("is allocated by a call", &[pointer.object], 1);
        !is_on_stack(pointer) & self.world.is_writable(pointer.object) & !is_new
    }

    /// Whether it meets an earlier access, one of the two writes, and just one is based on `origin`.
    fn conflicts(&self, access: Access<'t>, origin: u128) -> Term<'t> {
        let mut any = self.terms.truth(false);
        for other in &self.accesses {
            let are_unrelated = access.pointer.origin.is(origin) ^ other.pointer.origin.is(origin);
            if (other.kind | access.kind).contains(MemoryAccess::WRITE) && !are_unrelated.is_false()
            {
                let [a, b] = [access, *other].map(|it| (Place::of(it.pointer), it.size));
                any = any | other.guard & are_unrelated & overlaps(a, b);
            }
        }
        any
    }
}
