//! Reading the input and writing the output.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use passlens::diagnostic::Severity;
use passlens::ir::Module;
use passlens::limits;

use crate::arguments::Files;
use crate::problem::{Problem, located};

/// So many messages are enough to go on with.
const SHOWN_DIAGNOSTICS: usize = 10;

/// Prints warnings, and fails on errors.
pub fn read_module(files: &Files) -> Result<Module, Problem> {
    let name =
        if files.file == Path::new("-") { "<stdin>".into() } else { files.file.to_string_lossy() };
    let bytes = read_bytes(&files.file)
        .map_err(|error| Problem::input(format!("cannot read {name}: {error}")))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut reading = passlens::read(&text);
    for diagnostic in reading
        .diagnostics
        .iter_mut()
        .filter(|own| files.strict && own.severity == Severity::Warning)
    {
        diagnostic.severity = Severity::Error;
        // What follows the semicolon is the repair, which is not made.
        diagnostic.message.truncate(diagnostic.message.find("; ").unwrap_or(usize::MAX));
    }
    let has_error = reading.first_error().is_some();
    let shown = reading.diagnostics.iter().filter(|diagnostic| diagnostic.is_error() || !has_error);
    let messages: Vec<String> =
        shown.take(SHOWN_DIAGNOSTICS).map(|diagnostic| located(diagnostic, &name, &text)).collect();
    if has_error {
        return Err(Problem::Input(messages.join("\n")));
    }
    messages.iter().for_each(|message| eprintln!("{message}"));
    Ok(reading.module)
}

fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::new();
    if source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::INPUT_BYTES {
        return Err(std::io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limits::INPUT_BYTES >> 20
        )));
    }
    Ok(bytes)
}

pub fn write(output: Option<&Path>, text: &str) -> Result<(), Problem> {
    let (name, result) = match output.filter(|path| *path != Path::new("-")) {
        Some(path) => (path.to_string_lossy(), std::fs::write(path, text)),
        None => ("standard output".into(), std::io::stdout().write_all(text.as_bytes())),
    };
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::input(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}
