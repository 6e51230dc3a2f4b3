//! `passlens diff` on two folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use passlens::workbench::{Error, FileReport, FileReports, Input};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::arguments::{Diff, DiffFormat};
use crate::input::Source;
use crate::problem::{Problem, exit_code};
use crate::{diff, json, output};

/// A file that cannot be read is reported, and the others are still compared.
pub fn run(folders: [&Path; 2], arguments: &Diff) -> Result<ExitCode, Problem> {
    let (format, output) = (&arguments.report, arguments.files.output.as_deref());
    if !matches!(format.format, DiffFormat::Text | DiffFormat::Json | DiffFormat::Html) {
        return Err(Problem::usage("two folders are compared as text, json or html"));
    }
    let (mut reports, mut failure) = (FileReports::default(), None);
    let names = names(folders)?;
    if names.is_empty() {
        return Err(Problem::input("neither folder has a file of IR, such as a .ll or .mlir file"));
    }
    let inputs: Vec<PathBuf> =
        names.iter().flat_map(|name| folders.map(|it| it.join(name))).collect();
    output::spare(output, inputs.iter().map(PathBuf::as_path))?;
    for name in names {
        if let Err(problem) = compare(folders, &name, arguments, &mut reports) {
            failure = Some(problem.report());
            reports.add_unread(name.to_string_lossy().into());
        }
    }
    let reports = reports.finish()?;
    let has_difference = reports.has_difference();
    let text = match format.format {
        DiffFormat::Json => {
            let files = reports.files.iter().map(|file| file_json(file, format.layout));
            format!("{}\n", json!({"files": files.collect::<Result<Value, Error>>()?}))
        }
        DiffFormat::Html => format.html(&diff::title(arguments), &reports.chapters()),
        _ => reports.text(&|file| heading(folders, file)),
    };
    output::write(output, format.coloured(text, output))?;
    Ok(failure.unwrap_or(exit_code(arguments.exit_code && has_difference)))
}

/// The files of IR in either folder, at any depth. A link to a folder is not followed.
fn names(folders: [&Path; 2]) -> Result<BTreeSet<PathBuf>, Problem> {
    let mut names = BTreeSet::new();
    for folder in folders {
        for entry in WalkDir::new(folder) {
            let path = entry.map_err(Problem::input)?.into_path();
            if Input::is_file_name(&path.to_string_lossy()) && path.is_file() {
                names.extend(path.strip_prefix(folder).map(Path::to_owned));
            }
        }
    }
    Ok(names)
}

fn compare(
    folders: [&Path; 2],
    name: &Path,
    arguments: &Diff,
    reports: &mut FileReports,
) -> Result<(), Problem> {
    let paths = folders.map(|folder| Some(folder.join(name)).filter(|path| path.is_file()));
    let open = |path: &Option<PathBuf>| path.as_deref().map_or(Ok(Source::default()), Source::open);
    let (before, after) = (open(&paths[0])?, open(&paths[1])?);
    // A function that is asked for may be in a file that did not change.
    if before.bytes == after.bytes && arguments.report.function.is_none() {
        return Ok(());
    }
    let (workbench, query) = diff::of_sources(&before, Some(&after), arguments)?;
    let sides = paths.each_ref().map(Option::is_some);
    Ok(reports.add(name.to_string_lossy().into(), sides, &workbench, &query)?)
}

fn heading(folders: [&Path; 2], file: &FileReport) -> String {
    let paths = [0, 1].map(|side| {
        if file.sides[side] { folders[side].join(&file.name) } else { "/dev/null".into() }
    });
    diff::heading(paths.each_ref().map(PathBuf::as_path))
}

fn file_json(file: &FileReport, has_layout: bool) -> Result<Value, Error> {
    let mut entry = json::report(&file.report, has_layout)?;
    entry["path"] = json!(file.name);
    entry["status"] = json!(file.status().as_str());
    Ok(entry)
}
