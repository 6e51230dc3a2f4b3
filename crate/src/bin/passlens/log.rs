//! `passlens log`

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use passlens::log::{LogError, LogReader, dump_order};
use passlens::workbench::{Query, StepRow, Workbench};

use crate::arguments::{self, DiffFormat};
use crate::problem::{Problem, say};
use crate::{input, json, output};

const PIECE_BYTES: usize = 1 << 20;

pub fn run(arguments: &arguments::Log) -> Result<(), Problem> {
    let (report, output) = (&arguments.report, arguments.output.as_deref());
    let dumps =
        dump_files(&arguments.file).map_err(|error| input::unreadable(&arguments.file, &error))?;
    output::spare(output, dumps.iter().flatten().chain([&arguments.file]).map(PathBuf::as_path))?;
    let workbench = read(&arguments.file, dumps)?;
    let rows = || workbench.rows(report.function.as_deref());
    let text = match (arguments.step, report.format) {
        (Some(number), _) => {
            let query =
                Query { only_changes: true, ..report.query(workbench.numbered_step(number)?) };
            report.answer(&workbench, &query)?
        }
        (None, DiffFormat::Json) => format!("{}\n", json::steps(&rows()?)),
        (None, DiffFormat::Text) => listing(&rows()?, arguments.all),
        (None, _) => report.answer(&workbench, &report.query(workbench.all_steps()))?,
    };
    output::write(output, text)
}

/// The dumps in a folder, in their order. `None` for anything but a folder.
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

fn read(path: &Path, dumps: Option<Vec<PathBuf>>) -> Result<Workbench, Problem> {
    let name = input::display_name(path);
    let refused = |error| Problem::input(format!("{name}:1:1: {error}"));
    let mut reader = LogReader::default();
    match dumps {
        None => feed(&mut reader, path, &refused)?,
        Some(dumps) => {
            for dump in dumps {
                reader
                    .start_file(&dump.file_name().unwrap_or_default().to_string_lossy())
                    .map_err(refused)?;
                feed(&mut reader, &dump, &refused)?;
            }
        }
    }
    let log = reader.finish().map_err(refused)?;
    for note in log.notes() {
        say!("note: {name}:{}: {}", note.line, note.message);
    }
    Ok(Workbench::new(log))
}

fn feed(
    reader: &mut LogReader,
    path: &Path,
    refused: &dyn Fn(LogError) -> Problem,
) -> Result<(), Problem> {
    let unreadable = |error| input::unreadable(path, &error);
    LogReader::check_size(path.metadata().map_or(0, |file| file.len())).map_err(refused)?;
    let mut source = input::open(path).map_err(unreadable)?;
    let (mut decoder, mut bytes) = (encoding_rs::UTF_8.new_decoder(), vec![0; PIECE_BYTES]);
    // No byte grows to more than three, and the decoder holds back only a few.
    let mut text = String::with_capacity(4 * bytes.len());
    loop {
        let count = source.read(&mut bytes).map_err(unreadable)?;
        text.clear();
        _ = decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
        reader.push(&text).map_err(refused)?;
        if count == 0 {
            return Ok(());
        }
    }
}

fn listing(rows: &[StepRow], shows_all: bool) -> String {
    let rows: Vec<&StepRow> = rows.iter().filter(|row| row.ran).collect();
    let mut text = String::new();
    for run in
        rows.chunk_by(|a, b| !shows_all && a.changes.is_empty() && a.outcome() == b.outcome())
    {
        let (row, count) = (run[0], run.len());
        let is_named = shows_all || !row.changes.is_empty() || row.step.is_unprinted && count == 1;
        let steps = if count == 1 { "step" } else { "steps" };
        _ = match is_named {
            true => writeln!(text, "{:>6}  {}: {}", row.index + 1, row.step.pass, row.outcome()),
            false if row.step.is_unprinted => {
                writeln!(text, "{:>6}  {count} steps not printed", "…")
            }
            false => writeln!(text, "{:>6}  {count} {steps} without change", "…"),
        };
    }
    text
}
