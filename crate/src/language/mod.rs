//! Text in and out. A language is one folder here, and one row of [`LANGUAGES`].

mod comments;
mod foreign;
mod llvm;
pub(crate) mod log;
mod machine;
mod printed;
mod reading;
pub(crate) mod spirv;
pub(crate) mod ssa;
mod surroundings;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use foreign::binary_advice;
pub use foreign::is_log;
pub(crate) use llvm::{code as without_comment, print_excerpt};
use log::LogFormat;
pub(crate) use reading::{ReadText, read_text};
pub use reading::{Reading, read};

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Dialect, Function, Module, Type};
use crate::timeline::Document;

/// What could be read of a text, and what is wrong with it.
type Parsed = (Rc<dyn Document>, Vec<Diagnostic>);

/// A language that Passlens draws.
pub(crate) struct Language {
    /// As people write it.
    pub title: &'static str,
    /// What stands before the name of a function.
    pub sigil: char,
    /// What the optimiser calls it, if it has passes for it.
    pub dialect: Option<Dialect>,
    recognises: fn(&str) -> bool,
    /// It never fails: what is wrong is said, and the rest is kept.
    pub read: fn(&str) -> Parsed,
    /// The lines of a text with errors that are no code at all.
    chatter: fn(&str) -> Vec<Range<usize>>,
    /// How bad it is if a string has bytes that could not be decoded.
    lost_bytes: Severity,
    pub log: &'static dyn LogFormat,
}

/// The first that recognises a text reads it.
pub(crate) static LANGUAGES: [Language; 3] = [
    Language {
        title: "machine IR",
        sigil: '@',
        dialect: None,
        recognises: machine::is_machine_ir,
        read: machine::read,
        chatter: |_| Vec::new(),
        lost_bytes: Severity::Warning,
        log: &machine::MachineLog,
    },
    Language {
        title: Dialect::Spirv.title(),
        sigil: '%',
        dialect: Some(Dialect::Spirv),
        recognises: spirv::is_assembly,
        read: |text| reading::verified(text, spirv::read_module(text)),
        chatter: spirv::chatter,
        // Its strings are names and source code, which no program depends on.
        lost_bytes: Severity::Warning,
        log: &spirv::SpirvLog,
    },
    Language {
        title: Dialect::Llvm.title(),
        sigil: '@',
        dialect: Some(Dialect::Llvm),
        recognises: |_| true,
        read: |text| reading::verified(text, llvm::read_module(text)),
        chatter: llvm::chatter,
        lost_bytes: Severity::Error,
        log: &llvm::LlvmLog,
    },
];

impl Language {
    pub fn of(module: &Module) -> &'static Language {
        let is_it = |language: &&Language| language.dialect == Some(module.flavour().dialect);
        LANGUAGES.iter().find(is_it).expect("every dialect is a language")
    }

    fn of_text(text: &str) -> &'static Language {
        let found = LANGUAGES.iter().find(|language| (language.recognises)(text));
        found.expect("the last language takes any text")
    }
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
