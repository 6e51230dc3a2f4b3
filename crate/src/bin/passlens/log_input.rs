//! Reading logs, and the remarks that are given beside them.

use std::io::Read;
use std::path::{Path, PathBuf};

use passlens::log::{LogError, LogReader, RemarkFile, dump_order};
use passlens::workbench::Workbench;

use crate::input;
use crate::problem::{Problem, say};

const PIECE_BYTES: usize = 1 << 20;

/// The files of one run of a compiler.
pub struct LogFiles<'p> {
    pub path: &'p Path,
    /// If the path is a folder, its dumps in their order.
    dumps: Option<Vec<PathBuf>>,
    remarks: Vec<&'p Path>,
}

/// Each file of remarks belongs to the log before it.
pub fn grouped(paths: &[PathBuf]) -> Result<Vec<LogFiles<'_>>, Problem> {
    if paths.iter().filter(|path| input::is_standard(path)).count() > 1 {
        return Err(Problem::usage("only one of the files can be standard input"));
    }
    let mut logs: Vec<LogFiles> = Vec::new();
    for path in paths {
        if !is_yaml(path) {
            let dumps = dump_files(path).map_err(|error| input::unreadable(path, &error))?;
            logs.push(LogFiles { path, dumps, remarks: Vec::new() });
        } else if let Some(log) = logs.last_mut() {
            log.remarks.push(path);
        } else {
            return Err(Problem::usage(
                "remarks come after the log of their run, as in passlens log a.log a.opt.yaml",
            ));
        }
    }
    Ok(logs)
}

impl LogFiles<'_> {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let dumps = self.dumps.iter().flatten().map(PathBuf::as_path);
        dumps.chain([self.path]).chain(self.remarks.iter().copied())
    }

    pub fn read(&self) -> Result<Workbench, Problem> {
        let mut reader = LogReader::default();
        for path in &self.remarks {
            let mut file = RemarkFile::default();
            feed(path, &mut |text| file.push(text))?;
            reader.add_remarks(file).map_err(|error| refused(path, &error))?;
        }
        match &self.dumps {
            None => feed(self.path, &mut |text| reader.push(text))?,
            Some(dumps) => {
                for dump in dumps {
                    let name = dump.file_name().unwrap_or_default().to_string_lossy();
                    reader.start_file(&name).map_err(|error| refused(self.path, &error))?;
                    feed(dump, &mut |text| reader.push(text))?;
                }
            }
        }
        let log = reader.finish().map_err(|error| refused(self.path, &error))?;
        for note in log.notes() {
            say!("note: {}:{}: {}", input::display_name(self.path), note.line, note.message);
        }
        Ok(Workbench::new(log))
    }
}

fn is_yaml(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.ends_with(".yaml") || name.ends_with(".yml")
}

/// `None` for anything but a folder.
fn dump_files(path: &Path) -> std::io::Result<Option<Vec<PathBuf>>> {
    if !path.is_dir() {
        return Ok(None);
    }
    let entries =
        path.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let names: Vec<String> = entries.collect::<std::io::Result<_>>()?;
    let order = dump_order(&names.iter().map(String::as_str).collect::<Vec<_>>());
    Ok(Some(order.into_iter().map(|index| path.join(&names[index])).collect()))
}

fn feed(path: &Path, push: &mut dyn FnMut(&str) -> Result<(), LogError>) -> Result<(), Problem> {
    let unreadable = |error| input::unreadable(path, &error);
    LogReader::check_size(path.metadata().map_or(0, |file| file.len()))
        .map_err(|error| refused(path, &error))?;
    let mut source = unpacked(path).map_err(unreadable)?;
    let (mut decoder, mut bytes) = (encoding_rs::UTF_8.new_decoder(), vec![0; PIECE_BYTES]);
    // No byte grows to more than three, and the decoder holds back only a few.
    let mut text = String::with_capacity(4 * bytes.len());
    loop {
        let count = source.read(&mut bytes).map_err(unreadable)?;
        text.clear();
        _ = decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
        push(&text).map_err(|error| refused(path, &error))?;
        if count == 0 {
            return Ok(());
        }
    }
}

/// gzip is known by its first bytes, so that it may come through a pipe.
fn unpacked(path: &Path) -> std::io::Result<Box<dyn Read>> {
    const GZIP: [u8; 2] = [0x1f, 0x8b];
    let (mut source, mut start) = (input::open(path)?, Vec::new());
    source.by_ref().take(GZIP.len() as u64).read_to_end(&mut start)?;
    let is_packed = start == GZIP;
    let whole = std::io::Cursor::new(start).chain(source);
    Ok(if is_packed { Box::new(flate2::read::MultiGzDecoder::new(whole)) } else { Box::new(whole) })
}

fn refused(path: &Path, error: &LogError) -> Problem {
    let (line, column) = error.line_and_column();
    Problem::input(format!("{}:{line}:{column}: {error}", input::display_name(path)))
}
