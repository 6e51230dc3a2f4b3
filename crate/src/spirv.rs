//! What only SPIR-V has: its binary form, its versions, and graphs as lists of instructions.
//!
//! [`crate::read`] and [`crate::print`] take and give assembly.

use crate::diagnostic::Diagnostic;
use crate::ir::{Dialect, Module};
pub use crate::language::spirv::{Assembly, Graph, Version, Visit, is_binary};
use crate::language::{self, Reading};

/// Like [`crate::read`], for a binary. Spans are byte offsets, and each message names its word.
pub fn read_binary(bytes: &[u8]) -> Reading {
    let mut reading = match Assembly::decode(bytes) {
        Ok(assembly) => read_assembly(assembly),
        Err(error) => return Reading { module: Module::default(), diagnostics: vec![error] },
    };
    for diagnostic in &mut reading.diagnostics {
        language::spirv::locate(diagnostic);
    }
    reading
}

/// Makes a module of instructions, and verifies it.
pub fn read_assembly(assembly: Assembly) -> Reading {
    let (module, diagnostics) = assembly.lift();
    Reading::verified(module, diagnostics)
}

/// The binary form of a module.
pub fn write_binary(module: &Module) -> Result<Vec<u8>, Diagnostic> {
    let refusal =
        || Diagnostic::error(Default::default(), "only SPIR-V can be written as a .spv file");
    Assembly::of(module).ok_or_else(refusal)?.encode()
}

/// Gives a version to a SPIR-V module that states none.
pub fn assume_version(module: &mut Module, version: Version) {
    match module.dialect() {
        Dialect::Llvm => {}
        Dialect::Spirv => {
            module.flavour.version.get_or_insert((1, version.minor()));
        }
    }
}
