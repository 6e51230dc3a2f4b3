//! Writing down what a function or a call may do to memory.

use crate::ir::{Attribute, Attributes, MemoryAccess, MemoryEffects, Module};

/// In every version of LLVM.
pub(crate) const MEMORY_KEYS: &[&str] = &[
    "memory",
    "readnone",
    "readonly",
    "writeonly",
    "argmemonly",
    "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
];

/// `attributes`, allowing for any memory what they allowed for that of the arguments.
pub(crate) fn beyond_arguments(module: &Module, attributes: Attributes) -> Attributes {
    let (context, declared) = (module.context(), module.declared_memory_effects(attributes));
    if declared.other.contains(declared.arguments) {
        return attributes;
    }
    if !context.has_attribute(attributes, "memory") {
        let limits = ["argmemonly", "inaccessiblemem_or_argmemonly"];
        return context.edited_attributes(attributes, &limits, &[]);
    }
    let widened = MemoryEffects { other: declared.other | declared.arguments, ..declared };
    let (spellings, _) = spell_memory(module, widened);
    let added: Vec<Attribute> =
        spellings.iter().map(|spelling| context.spelled_attribute(spelling)).collect();
    context.edited_attributes(attributes, MEMORY_KEYS, &added)
}

/// The attributes that come nearest to `memory` in the module's flavour, and what they say.
pub(crate) fn spell_memory(module: &Module, memory: MemoryEffects) -> (Vec<String>, MemoryEffects) {
    let word =
        |access: MemoryAccess| ["none", "read", "write", "readwrite"][usize::from(access.bits())];
    if !module.flavour().old_memory_attributes {
        let special = [("argmem", memory.arguments), ("inaccessiblemem", memory.inaccessible)];
        let special = special
            .into_iter()
            .filter(|(_, access)| *access != memory.other)
            .map(|(place, access)| format!("{place}: {}", word(access)));
        let default = (!memory.other.is_empty() || memory == MemoryEffects::NONE)
            .then(|| word(memory.other).to_owned());
        return (
            vec![format!(
                "memory({})",
                default.into_iter().chain(special).collect::<Vec<_>>().join(", ")
            )],
            memory,
        );
    }
    let overall = memory.overall();
    let mut words: Vec<String> = ["readnone", "readonly", "writeonly"]
        .get(usize::from(overall.bits()))
        .map(|word| word.to_string())
        .into_iter()
        .collect();
    let only_arguments = MemoryEffects { arguments: overall, ..MemoryEffects::NONE };
    if memory != only_arguments || overall.is_empty() {
        return (words, MemoryEffects::everywhere(overall));
    }
    words.push("argmemonly".into());
    (words, only_arguments)
}
