//! Reading files, and saying what is wrong with them.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use passlens::diagnostic::Diagnostic;
use passlens::ir::Module;
use passlens::readers::{is_wasm, wasm_text};
use passlens::workbench::{Input, Tolerance};
use passlens::{limits, spirv};

use crate::arguments::Files;
use crate::problem::{Problem, located, say};

/// So many messages are enough to go on with.
const SHOWN_DIAGNOSTICS: usize = 10;

/// The bytes of an input, and what messages call it.
#[derive(Default)]
pub struct Source {
    name: String,
    pub bytes: Vec<u8>,
}

/// Prints warnings, and fails on errors.
pub fn read_module(files: &Files) -> Result<Module, Problem> {
    let input = Source::open(&files.file)?.for_passes(files.strict)?;
    let mut module = input.module().cloned().unwrap_or_default();
    if let Some(version) = files.target_env {
        spirv::assume_version(&mut module, version);
    }
    Ok(module)
}

impl Source {
    pub fn open(path: &Path) -> Result<Source, Problem> {
        let bytes = read_bytes(path).map_err(|error| unreadable(path, &error))?;
        let bytes = if is_wasm(&bytes) { text_of_wasm(path, &bytes)?.into() } else { bytes };
        Ok(Source { name: display_name(path), bytes })
    }

    /// Prints warnings, and fails on errors.
    pub fn for_passes(&self, is_strict: bool) -> Result<Input, Problem> {
        self.read(
            Input::read_for_passes,
            if is_strict { Tolerance::Strict } else { Tolerance::Valid },
        )
    }

    /// Also takes the errors that a picture marks on their blocks.
    pub fn for_drawing(&self, is_strict: bool) -> Result<Input, Problem> {
        self.read(Input::read, if is_strict { Tolerance::Strict } else { Tolerance::Drawable })
    }

    /// A message about a binary names its word instead of a line.
    pub fn locate(&self, diagnostic: &Diagnostic) -> String {
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        match self.text() {
            Some(text) => located(diagnostic, &self.name, &text),
            None => format!("{level}: {}: {diagnostic}", self.name),
        }
    }

    fn read(&self, read: fn(&str) -> Input, tolerance: Tolerance) -> Result<Input, Problem> {
        let input = self.text().map_or_else(|| Input::read_binary(&self.bytes), |text| read(&text));
        let messages = |diagnostics: Vec<Diagnostic>| {
            let shown = diagnostics.iter().take(SHOWN_DIAGNOSTICS);
            shown.map(|diagnostic| self.locate(diagnostic)).collect::<Vec<_>>()
        };
        let notes =
            input.judge(tolerance).map_err(|errors| Problem::Input(messages(errors).join("\n")))?;
        for message in messages(notes) {
            say!("{message}");
        }
        Ok(input)
    }

    /// `None` for a SPIR-V binary.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        (!spirv::is_binary(&self.bytes)).then(|| encoding_rs::UTF_8.decode(&self.bytes).0)
    }
}

/// Messages about a WebAssembly binary count the lines of this text.
pub fn text_of_wasm(path: &Path, bytes: &[u8]) -> Result<String, Problem> {
    wasm_text(bytes).map_err(|error| Problem::input(format!("{}: {error}", display_name(path))))
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn display_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::input(format!("cannot read {}: {error}", display_name(path)))
}

pub fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if is_standard(path) {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    })
}

pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let source = open(path)?;
    let size = path.metadata().map_or(0, |file| file.len()).min(limits::INPUT_BYTES as u64);
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::INPUT_BYTES {
        let limit = limits::INPUT_BYTES >> 20;
        return Err(std::io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}
