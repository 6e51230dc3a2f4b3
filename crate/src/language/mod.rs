//! Text in and out. A language is one folder here, and one row of [`LANGUAGES`].

mod assembly;
mod comments;
mod dumped;
mod foreign;
mod gimple;
mod llvm;
pub(crate) mod log;
mod machine;
mod mlir;
mod printed;
pub mod readers;
mod reading;
mod rust_mir;
mod source_code;
pub(crate) mod spirv;
pub(crate) mod ssa;
mod surroundings;
mod wasm;

use std::ops::Range;

pub(crate) use foreign::binary_advice;
pub use foreign::is_log;
pub(crate) use llvm::print_excerpt;
use log::{Dump, LogFormat};
pub(crate) use reading::{ReadText, read_text};
pub use reading::{Reading, read};
pub use source_code::source_language;

use crate::diagnostic::Severity;
use crate::ir::{Dialect, Function, Module, Type};
use crate::reader::Parsed;

/// A language that Passlens draws.
pub(crate) struct Language {
    /// As people write it.
    pub title: &'static str,
    /// Of its files, without the dot.
    pub extension: &'static str,
    /// LLVM's back ends print it, under the banners of LLVM's logs.
    pub is_back_end: bool,
    /// What the optimiser calls it, if it has passes for it.
    pub dialect: Option<Dialect>,
    recognises: fn(&str) -> bool,
    /// A line without its comment.
    pub code: fn(&str) -> &str,
    /// It never fails: what is wrong is said, and the rest is kept.
    pub read: fn(&str) -> Parsed,
    /// The lines of a text with errors that are no code at all.
    chatter: fn(&str) -> Vec<Range<usize>>,
    /// How bad it is if a string has bytes that could not be decoded.
    lost_bytes: Severity,
    pub log: &'static dyn LogFormat,
}

/// The first that recognises a text reads it, and LLVM IR's reader takes the rest.
pub(crate) static LANGUAGES: &[&Language] = &[
    &MACHINE_IR,
    &SPIRV,
    &LLVM_IR,
    &mlir::LANGUAGE,
    &rust_mir::LANGUAGE,
    &gimple::LANGUAGE,
    &wasm::LANGUAGE,
    &assembly::LANGUAGE,
];

static MACHINE_IR: Language = Language {
    title: "machine IR",
    extension: "mir",
    is_back_end: true,
    dialect: None,
    recognises: machine::is_machine_ir,
    code: machine::code,
    read: machine::read,
    chatter: |_| Vec::new(),
    lost_bytes: Severity::Warning,
    log: &machine::MachineLog,
};

static SPIRV: Language = Language {
    title: Dialect::Spirv.title(),
    extension: "spvasm",
    is_back_end: false,
    dialect: Some(Dialect::Spirv),
    recognises: spirv::is_assembly,
    code: llvm::code,
    read: spirv::read,
    chatter: spirv::chatter,
    // Its strings are names and source code, which no program depends on.
    lost_bytes: Severity::Warning,
    log: &spirv::SpirvLog,
};

static LLVM_IR: Language = Language {
    title: Dialect::Llvm.title(),
    extension: "ll",
    is_back_end: false,
    dialect: Some(Dialect::Llvm),
    recognises: llvm::is_ir,
    code: llvm::code,
    read: |text| reading::verified(text, llvm::read_module(text)),
    chatter: llvm::chatter,
    lost_bytes: Severity::Error,
    log: &llvm::LlvmLog,
};

impl Language {
    pub fn of(module: &Module) -> &'static Language {
        match module.flavour().dialect {
            Dialect::Llvm => &LLVM_IR,
            Dialect::Spirv => &SPIRV,
        }
    }

    pub fn of_text(text: &str) -> &'static Language {
        LANGUAGES.iter().find(|language| (language.recognises)(text)).unwrap_or(&&LLVM_IR)
    }

    pub fn is_assembly(&self) -> bool {
        *self == assembly::LANGUAGE
    }

    /// Its title, unless we have passes and verdicts for it.
    pub fn only_drawn(&self) -> Option<&'static str> {
        self.dialect.is_none().then_some(self.title)
    }

    /// The language of a dump under this one's banners, and what that dump holds. Those of LLVM also
    /// stand over its back ends' dumps, and over an excerpt of any log.
    pub fn split<'t>(&'static self, text: &'t str) -> (&'static Language, Dump<'t>) {
        let split = |language: &'static Language| Some((language, language.log.split(text)?));
        if *self == LLVM_IR {
            let mut back_ends = LANGUAGES.iter().copied().filter(|it| it.is_back_end);
            if let Some(found) =
                back_ends.find_map(split).or_else(|| split(Language::of_text(text)))
            {
                return found;
            }
        }
        split(self).unwrap_or((self, Dump::Functions(Default::default())))
    }
}

/// As much of a text as tells its language.
fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(1 << 16)]
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.title == other.title
    }
}

/// The module as text, in the dialect it was read from.
pub fn print(module: &Module) -> String {
    match module.flavour().dialect {
        Dialect::Llvm => llvm::print_module(module),
        Dialect::Spirv => spirv::print_module(module),
    }
}

/// One function of `module` as text, without the declarations and metadata that it refers to.
pub fn print_function(module: &Module, function: &Function) -> String {
    match module.flavour().dialect {
        Dialect::Llvm => {
            let mut printer = llvm::Printer::new(module);
            printer.function(function);
            printer.take().text
        }
        Dialect::Spirv => spirv::print_function(module, function),
    }
}

/// A type as the module's dialect spells it.
pub fn type_text(module: &Module, ty: Type) -> String {
    ssa::notation(module, Default::default(), ssa::Peer::SameRun).type_text(ty).to_string()
}
