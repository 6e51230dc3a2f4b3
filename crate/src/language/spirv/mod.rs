//! SPIR-V in and out.
//!
//! Assembly and binaries both become a list of records. `lift` makes a module of that list, and
//! `lower` a list of a module. An untouched module gives the list that it came from.

mod binary;
mod chatter;
mod grammar;
mod graph;
mod lift;
mod lister;
mod log;
mod lower;
mod names;
mod numbers;
mod opcodes;
mod operands;
mod text;

use std::fmt;

pub use binary::is_binary;
pub(crate) use binary::locate;
pub(crate) use chatter::chatter;
pub use graph::{Graph, Visit};
pub(crate) use lister::Lister;
pub(crate) use log::SpirvLog;
pub(crate) use opcodes::shared_opcode;
pub(crate) use text::is_assembly;

use crate::diagnostic::Diagnostic;
use crate::ir::{Dialect, Function, Id, Module, Numbering, Record, Term};

/// The name of a record that stands in for text with an error. Its terms are the words as written.
const UNREADABLE: &str = "";

/// A SPIR-V module as the list of its instructions. It need not be valid.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// The version of SPIR-V, if the module states one.
    pub version: Option<Version>,
    /// Its instructions, in order.
    pub records: Vec<Record>,
    numbering: Numbering,
}

/// From 1.0 to 1.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u8);

impl Assembly {
    /// Checks each instruction against the grammar, and nothing more.
    pub fn parse(text: &str) -> Result<Assembly, Diagnostic> {
        let (assembly, diagnostics) = text::parse(text);
        diagnostics.into_iter().find(Diagnostic::is_error).map_or(Ok(assembly), Err)
    }

    /// Ids get friendly names. An error names its word offset.
    pub fn decode(bytes: &[u8]) -> Result<Assembly, Diagnostic> {
        binary::decode(bytes).map_err(|mut error| {
            locate(&mut error);
            error
        })
    }

    /// `None` for a module of another dialect.
    pub fn of(module: &Module) -> Option<Assembly> {
        match module.dialect() {
            Dialect::Llvm => None,
            Dialect::Spirv => Some(lower::lower(module)),
        }
    }

    /// A module that states no version gets 1.6. Ids that came from a binary keep their numbers.
    pub fn encode(&self) -> Result<Vec<u8>, Diagnostic> {
        binary::encode(self)
    }

    pub(crate) fn lift(self) -> (Module, Vec<Diagnostic>) {
        lift::lift(self, Vec::new())
    }
}

/// As assembly.
impl fmt::Display for Assembly {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&text::print(self))
    }
}

impl Version {
    const LATEST: Version = Version(6);

    /// `None` unless it is from 1.0 to 1.6.
    pub fn new(major: u8, minor: u8) -> Option<Version> {
        (major == 1 && minor <= Version::LATEST.0).then_some(Version(minor))
    }

    /// The version of an environment as SPIRV-Tools names it: `spv1.3`, `vulkan1.2`, `opencl2.2`.
    pub fn of_environment(name: &str) -> Option<Version> {
        match name.strip_suffix("embedded").unwrap_or(name) {
            "vulkan1.0" | "opencl1.2" | "opencl2.0" | "opencl2.1" => Some(Version(0)),
            "opengl4.0" | "opengl4.1" | "opengl4.2" | "opengl4.3" | "opengl4.5" => Some(Version(0)),
            "opencl2.2" => Some(Version(2)),
            "vulkan1.1" => Some(Version(3)),
            "vulkan1.1spv1.4" => Some(Version(4)),
            "vulkan1.2" => Some(Version(5)),
            "vulkan1.3" | "vulkan1.4" => Some(Version(6)),
            _ => Version::parse(name.strip_prefix("spv")?),
        }
    }

    /// The number after the point.
    pub fn minor(self) -> u8 {
        self.0
    }

    fn parse(text: &str) -> Option<Version> {
        let (major, minor) = text.split_once('.')?;
        Version::new(major.parse().ok()?, minor.parse().ok()?)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}

pub(super) fn read(text: &str) -> crate::reader::Parsed {
    super::reading::verified(text, read_module(text))
}

pub(crate) fn read_module(text: &str) -> (Module, Vec<Diagnostic>) {
    let (assembly, diagnostics) = text::parse(text);
    lift::lift(assembly, diagnostics)
}

pub(crate) fn print_module(module: &Module) -> String {
    lower::lower(module).to_string()
}

pub(crate) fn print_function(module: &Module, function: &Function) -> String {
    let mut out = String::new();
    for record in lower::lower_function(module, function).iter() {
        text::print_record(&mut out, record);
    }
    out
}

/// Every id that the record defines or uses.
fn ids_mut(record: &mut Record) -> impl Iterator<Item = &mut Id> {
    let operands = record.terms.iter_mut().filter_map(|term| match term {
        Term::Id(id) => Some(id),
        _ => None,
    });
    record.ty.iter_mut().chain(&mut record.result).chain(operands)
}

/// Whether the record only names or decorates its first operand, which it does not keep alive.
fn is_annotation(record: &Record) -> bool {
    matches!(record.name, "OpName" | "OpMemberName")
        || record.name.starts_with("OpDecorate")
        || record.name.starts_with("OpMemberDecorate")
}
