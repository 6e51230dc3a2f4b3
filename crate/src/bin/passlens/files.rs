//! Reading the input and writing the output.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use passlens::diagnostic::{Diagnostic, Severity};
use passlens::ir::{GlobalId, Module};
use passlens::{limits, spirv};

use crate::arguments::Files;
use crate::problem::{Problem, located};

/// So many messages are enough to go on with.
const SHOWN_DIAGNOSTICS: usize = 10;

/// An input, and what messages call it.
pub struct Source {
    pub name: String,
    bytes: Vec<u8>,
}

/// Prints warnings, and fails on errors.
pub fn read_module(files: &Files) -> Result<Module, Problem> {
    let mut module = Source::open(&files.file)?.module(files.strict)?;
    files.target_env.inspect(|version| spirv::assume_version(&mut module, *version));
    Ok(module)
}

pub fn find_function(module: &Module, name: &str) -> Result<GlobalId, Problem> {
    let id =
        [name, name.trim_start_matches(['@', '%'])].into_iter().find_map(|name| module.find(name));
    id.filter(|id| module.function(*id).is_some_and(|function| function.has_body()))
        .ok_or_else(|| Problem::usage(format!("there is no function '{name}' with a body")))
}

impl Source {
    pub fn open(path: &Path) -> Result<Source, Problem> {
        let name = display_name(path);
        let bytes = read_bytes(path)
            .map_err(|error| Problem::input(format!("cannot read {name}: {error}")))?;
        Ok(Source { name, bytes })
    }

    /// `None` for a SPIR-V binary.
    fn text(&self) -> Option<Cow<'_, str>> {
        (!spirv::is_binary(&self.bytes)).then(|| encoding_rs::UTF_8.decode(&self.bytes).0)
    }

    /// A message about a binary names its word instead of a line.
    pub fn locate(&self, diagnostic: &Diagnostic) -> String {
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        match self.text() {
            Some(text) => located(diagnostic, &self.name, &text),
            None => format!("{level}: {}: {diagnostic}", self.name),
        }
    }

    /// Prints warnings, and fails on errors.
    pub fn module(&self, is_strict: bool) -> Result<Module, Problem> {
        self.read(is_strict, false)
    }

    /// Also takes the errors that a picture marks on their blocks.
    pub fn drawable_module(&self, is_strict: bool) -> Result<Module, Problem> {
        self.read(is_strict, !is_strict)
    }

    fn read(&self, is_strict: bool, takes_faults: bool) -> Result<Module, Problem> {
        let mut reading = self
            .text()
            .map_or_else(|| spirv::read_binary(&self.bytes), |text| passlens::read(&text));
        for diagnostic in reading
            .diagnostics
            .iter_mut()
            .filter(|own| is_strict && own.severity == Severity::Warning)
        {
            diagnostic.severity = Severity::Error;
            // What follows the semicolon is the repair, which is not made.
            diagnostic.message.truncate(diagnostic.message.find("; ").unwrap_or(usize::MAX));
        }
        let faults = reading.module.functions().flat_map(|(_, function)| function.faults());
        let marked: BTreeSet<&str> =
            faults.filter(|_| takes_faults).map(|own| &*own.message).collect();
        let has_error =
            reading.diagnostics.iter().any(|own| own.is_error() && !marked.contains(&*own.message));
        let shown =
            reading.diagnostics.iter().filter(|diagnostic| diagnostic.is_error() || !has_error);
        let messages: Vec<String> =
            shown.take(SHOWN_DIAGNOSTICS).map(|diagnostic| self.locate(diagnostic)).collect();
        if has_error {
            return Err(Problem::Input(messages.join("\n")));
        }
        messages.iter().for_each(|message| eprintln!("{message}"));
        Ok(reading.module)
    }
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy().into() }
}

pub fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    })
}

fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let source = open(path)?;
    let size = path.metadata().map_or(0, |file| file.len()).min(limits::INPUT_BYTES as u64);
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::INPUT_BYTES {
        return Err(std::io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limits::INPUT_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// As text, unless the name of the output ends in `.spv`.
pub fn write_module(output: Option<&Path>, module: &Module) -> Result<(), Problem> {
    match output.and_then(Path::extension).is_some_and(|extension| extension == "spv") {
        true => write(output, spirv::write_binary(module).map_err(Problem::input)?),
        false => write(output, passlens::print(module)),
    }
}

pub fn write(output: Option<&Path>, text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let (name, result) = match output.filter(|path| *path != Path::new("-")) {
        Some(path) => (path.to_string_lossy(), std::fs::write(path, text)),
        None => ("standard output".into(), std::io::stdout().write_all(text.as_ref())),
    };
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::input(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}
