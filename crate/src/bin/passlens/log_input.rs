//! Reading logs, and the remarks that are given beside them.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use passlens::log::{LogError, LogReader, RemarkFile, dump_order};
use passlens::readers::is_wasm;
use passlens::workbench::Workbench;

use crate::input;
use crate::problem::{Problem, say};

const PIECE_BYTES: usize = 1 << 20;

type Push<'a> = &'a mut dyn FnMut(&str) -> Result<(), LogError>;

/// The files of one run of a compiler.
pub struct LogFiles<'p> {
    pub path: &'p Path,
    /// If the path is a folder, its dumps in their order, each with its path within it.
    dumps: Option<Vec<(String, PathBuf)>>,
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
        let dumps = self.dumps.iter().flatten().map(|(_, path)| &**path);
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
                for (name, dump) in dumps {
                    reader.start_file(name).map_err(|error| refused(self.path, &error))?;
                    feed_dump(dump, &mut |text| reader.push(text))?;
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
pub fn dump_files(path: &Path) -> std::io::Result<Option<Vec<(String, PathBuf)>>> {
    if !path.is_dir() {
        return Ok(None);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).min_depth(1) {
        let file = entry?.into_path();
        let parts = file.strip_prefix(path).unwrap_or(&file).iter().map(OsStr::to_string_lossy);
        let name = parts.collect::<Vec<_>>().join("/");
        files.extend(file.is_file().then_some((name, file)));
    }
    let order = dump_order(&files.iter().map(|(name, _)| &**name).collect::<Vec<_>>());
    Ok(Some(order.into_iter().map(|index| files[index].clone()).collect()))
}

/// A WebAssembly binary is fed as its text.
fn feed_dump(path: &Path, push: Push) -> Result<(), Problem> {
    if path.extension() == Some(OsStr::new("wasm")) {
        let bytes = input::read_bytes(path).map_err(|error| input::unreadable(path, &error))?;
        if is_wasm(&bytes) {
            let text = input::text_of_wasm(path, &bytes)?;
            return push(&text).map_err(|error| refused(path, &error));
        }
    }
    feed(path, push)
}

fn feed(path: &Path, push: Push) -> Result<(), Problem> {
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
