//! The steps that a compiler writes as files while it is recorded.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use passlens::log::{Compiler, Destination, Transcript, assembly_step, dump_heading};

use crate::input::Source;
use crate::log_input;
use crate::problem::Problem;

pub struct DumpFiles {
    /// It starts empty, and ends up with all dumps.
    pub folder: PathBuf,
    destination: Destination,
    /// Where the compiler may write assembly, and when that file was written before.
    assembly: Option<(PathBuf, Option<SystemTime>)>,
}

impl DumpFiles {
    /// Before the compiler runs. It refuses if that would overwrite the dumps of an earlier run.
    pub fn expect(
        compiler: Compiler,
        arguments: &[&str],
        folder: PathBuf,
    ) -> Result<Self, Problem> {
        let destination = compiler.destination();
        if let Some(old) = in_working_folder(destination).map_err(lost)?.first() {
            return Err(Problem::usage(format!(
                "the compiler would overwrite {}, a dump of an earlier run; move those away first",
                old.display()
            )));
        }
        fs::create_dir(&folder).map_err(lost)?;
        let assembly = compiler.assembly_file(arguments).map(PathBuf::from);
        let assembly = assembly.map(|path| (path.clone(), modified(&path)));
        Ok(DumpFiles { folder, destination, assembly })
    }

    /// Gives the number of dumps.
    pub fn append_to(self, log: &mut File, transcript: &mut Transcript) -> Result<usize, Problem> {
        for name in in_working_folder(self.destination).map_err(lost)? {
            // The two folders may be on different disks.
            fs::copy(&name, self.folder.join(&name)).map_err(lost)?;
            fs::remove_file(name).map_err(lost)?;
        }
        let dumps = log_input::dump_files(&self.folder).map_err(lost)?.unwrap_or_default();
        for (name, path) in &dumps {
            let text = Source::open(path)?.text().unwrap_or_default().into_owned();
            transcript.note_source_files(&text);
            writeln!(log, "{}{text}", dump_heading(name)).map_err(lost)?;
        }
        let written =
            self.assembly.filter(|(path, before)| path.is_file() && modified(path) != *before);
        let output = written.and_then(|(path, _)| fs::read_to_string(path).ok());
        if let Some(step) = output.as_deref().and_then(assembly_step) {
            log.write_all(step.as_bytes()).map_err(lost)?;
        }
        Ok(dumps.len())
    }
}

fn in_working_folder(destination: Destination) -> io::Result<Vec<PathBuf>> {
    let Destination::WorkingFolder(start) = destination else { return Ok(Vec::new()) };
    let names = fs::read_dir(".")?.map(|entry| Ok(PathBuf::from(entry?.file_name())));
    let mut names: Vec<PathBuf> = names.collect::<io::Result<_>>()?;
    names.retain(|name| name.to_string_lossy().starts_with(start));
    Ok(names)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn lost(error: io::Error) -> Problem {
    Problem::input(format!("cannot collect the compiler's dumps: {error}"))
}
