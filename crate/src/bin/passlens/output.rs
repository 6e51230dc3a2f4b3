//! Writing the output, so that no file is ever left half written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use passlens::ir::Module;
use passlens::spirv;
use same_file::Handle;

use crate::input::{display_name, is_standard};
use crate::problem::Problem;

/// Refuses to overwrite an input with a report or a picture.
pub fn spare<'p>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<(), Problem> {
    let existing = output.filter(|path| !is_standard(path) && path.is_file());
    let Some(Ok(target)) = existing.map(Handle::from_path) else { return Ok(()) };
    // Opening a pipe would wait for its writer, or take its data.
    for input in inputs.into_iter().filter(|path| is_standard(path) || path.is_file()) {
        let handle = if is_standard(input) { Handle::stdin() } else { Handle::from_path(input) };
        if handle.is_ok_and(|handle| handle == target) {
            let name = display_name(input);
            return Err(Problem::usage(format!(
                "-o would overwrite the input {name}; name another file"
            )));
        }
    }
    Ok(())
}

/// As text, unless the name of the output ends in `.spv`.
pub fn write_module(output: Option<&Path>, module: &Module) -> Result<(), Problem> {
    match output.and_then(Path::extension).is_some_and(|extension| extension == "spv") {
        true => write(output, spirv::write_binary(module).map_err(Problem::input)?),
        false => write(output, passlens::print(module)),
    }
}

pub fn write(output: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<(), Problem> {
    write_from(output, &mut bytes.as_ref())
}

pub fn write_from(output: Option<&Path>, source: &mut impl Read) -> Result<(), Problem> {
    let (name, result) = match output.filter(|path| !is_standard(path)) {
        Some(path) => (path.to_string_lossy(), replace(path, source)),
        None => {
            let mut stream = io::stdout();
            ("standard output".into(), io::copy(source, &mut stream).and_then(|_| stream.flush()))
        }
    };
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::input(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a temporary file beside the real one, and renames it.
fn replace(path: &Path, source: &mut impl Read) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and neither can what /dev/stdout leads to.
    if path.exists() && (!path.is_file() || path.starts_with("/dev") || path.starts_with("/proc")) {
        return io::copy(source, &mut File::create(path)?).map(drop);
    }
    let target = if path.exists() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // A file that may not be written may not be replaced either.
    let old = path.exists().then(|| File::options().write(true).open(&target)).transpose()?;
    let folder = target.parent().unwrap_or(&target);
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".passlens-").make_in(folder, create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.metadata()?.permissions())?;
    }
    io::copy(source, temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(target)?;
    Ok(())
}
