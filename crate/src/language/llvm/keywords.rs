//! Words that the reader and the printer both know.

use crate::ir::{Flags, FloatKind, Opcode};

/// The flags that follow an opcode, in the order LLVM prints them.
pub(super) const FLAGS: &[(&str, Flags)] = &[
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
    ("inalloca", Flags::INALLOCA),
    ("swifterror", Flags::SWIFTERROR),
];

/// The flags that come before `call`.
pub(super) const TAIL_KINDS: &[(&str, Flags)] =
    &[("tail", Flags::TAIL), ("musttail", Flags::MUSTTAIL), ("notail", Flags::NOTAIL)];

pub(super) fn lookup(table: &[(&str, Flags)], word: &str) -> Option<Flags> {
    table.iter().find(|(keyword, _)| *keyword == word).map(|(_, flags)| *flags)
}

pub(super) fn integer_width(word: &str) -> Option<u32> {
    word.strip_prefix('i')?.parse().ok()
}

pub(super) fn starts_type(word: &str) -> bool {
    matches!(
        word,
        "ptr" | "void" | "label" | "metadata" | "token" | "target" | "x86_mmx" | "x86_amx"
    ) || integer_width(word).is_some()
        || word.parse::<FloatKind>().is_ok()
}

pub(super) fn starts_constant(word: &str) -> bool {
    matches!(
        word,
        "true"
            | "false"
            | "null"
            | "none"
            | "undef"
            | "poison"
            | "zeroinitializer"
            | "splat"
            | "asm"
            | "blockaddress"
            | "dso_local_equivalent"
            | "no_cfi"
            | "ptrauth"
    ) || Opcode::from_name(word).is_some()
}

pub(super) fn starts_instruction(word: &str) -> bool {
    Opcode::from_name(word).is_some()
        || lookup(TAIL_KINDS, word).is_some()
        || word == "uselistorder"
}

pub(super) fn starts_entity(word: &str) -> bool {
    matches!(
        word,
        "define"
            | "declare"
            | "attributes"
            | "target"
            | "source_filename"
            | "module"
            | "uselistorder"
            | "uselistorder_bb"
    )
}

/// Whether a word before a function's name describes the symbol, not the result.
pub(super) fn is_visibility(word: &str) -> bool {
    matches!(
        word,
        "dso_local"
            | "dso_preemptable"
            | "default"
            | "hidden"
            | "protected"
            | "dllimport"
            | "dllexport"
    )
}

pub(super) fn is_convention(word: &str) -> bool {
    word.ends_with("cc")
        || ["cc", "ptx_", "spir_", "amdgpu_", "aarch64_"]
            .iter()
            .any(|prefix| word.starts_with(prefix))
}

/// Whether a word after a function's parameters stands outside attribute groups, at the end.
pub(super) fn is_placement(word: &str) -> bool {
    matches!(
        word,
        "section" | "partition" | "comdat" | "align" | "gc" | "prefix" | "prologue" | "personality"
    )
}
