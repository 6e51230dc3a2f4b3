//! `passlens diff` on two folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use passlens::diff::Status;
use passlens::workbench::{Chapter, Error, Input, Report};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::arguments::{Diff, DiffFormat};
use crate::input::Source;
use crate::problem::{Problem, exit_code};
use crate::{diff, json, output};

/// A file whose two versions are not the same bytes.
struct File {
    /// Within either folder.
    name: PathBuf,
    /// `None` where a folder lacks it.
    paths: [Option<PathBuf>; 2],
    report: Report,
}

/// A file that cannot be read is reported, and the others are still compared.
pub fn run(folders: [&Path; 2], arguments: &Diff) -> Result<ExitCode, Problem> {
    let (format, output) = (&arguments.report, arguments.files.output.as_deref());
    if !matches!(format.format, DiffFormat::Text | DiffFormat::Json | DiffFormat::Html) {
        return Err(Problem::usage("two folders are compared as text, json or html"));
    }
    let (mut files, mut failure) = (Vec::new(), None);
    let names = names(folders)?;
    let inputs: Vec<PathBuf> =
        names.iter().flat_map(|name| folders.map(|it| it.join(name))).collect();
    output::spare(output, inputs.iter().map(PathBuf::as_path))?;
    for name in names {
        let paths = folders.map(|folder| Some(folder.join(&name)).filter(|path| path.is_file()));
        match compare(&paths, arguments) {
            Ok(Some(report)) => files.push(File { name, paths, report }),
            Ok(None) => {}
            Err(problem) => failure = Some(problem.report()),
        }
    }
    let has_difference = files.iter().any(|file| file.report.has_difference());
    let text = match format.format {
        DiffFormat::Json => {
            let files = files.iter().map(|file| file.json(format.layout));
            format!("{}\n", json!({"files": files.collect::<Result<Value, Error>>()?}))
        }
        DiffFormat::Html => {
            let files = files.into_iter().filter(File::is_notable);
            let chapters = files.map(|file| Chapter::of(&file.name.to_string_lossy(), file.report));
            format.html(&diff::title(arguments), &chapters.collect::<Vec<_>>())
        }
        _ => {
            match files.iter().filter(|file| file.is_notable()).map(File::text).collect::<Vec<_>>()
            {
                texts if texts.is_empty() && failure.is_none() => Report::default().text(),
                texts => texts.join("\n"),
            }
        }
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

/// `None` if the two are the same, or lack the function that is asked for.
fn compare(paths: &[Option<PathBuf>; 2], arguments: &Diff) -> Result<Option<Report>, Problem> {
    let open = |path: &Option<PathBuf>| path.as_deref().map_or(Ok(Source::default()), Source::open);
    let (before, after) = (open(&paths[0])?, open(&paths[1])?);
    if before.bytes == after.bytes {
        return Ok(None);
    }
    let (workbench, query) = diff::of_sources(&before, Some(&after), arguments)?;
    match workbench.report(&query) {
        Err(Error::NoSuchFunction(_)) => Ok(None),
        report => Ok(Some(report?)),
    }
}

impl File {
    fn is_notable(&self) -> bool {
        !self.report.is_empty() || self.report.only_in_comments
    }

    fn text(&self) -> String {
        let paths =
            self.paths.each_ref().map(|path| path.as_deref().unwrap_or(Path::new("/dev/null")));
        diff::heading(paths) + &self.report.text()
    }

    fn json(&self, has_layout: bool) -> Result<Value, Error> {
        let mut entry = json::report(&self.report, has_layout)?;
        entry["path"] = json!(self.name.to_string_lossy());
        let sides = self.paths.each_ref().map(Option::is_some);
        entry["status"] = json!(Status::of(sides, || !self.report.has_changes()).as_str());
        Ok(entry)
    }
}
