//! The answer to a query about many files, each in two versions.

use super::{Chapter, Error, Query, Report, Result, Workbench};
use crate::diff::Status;

/// What became of the files of two folders.
#[derive(Debug, Default)]
pub struct FileReports {
    /// Those that were compared, and have what the query names.
    pub files: Vec<FileReport>,
    /// The name of each that could not be compared.
    unread: Vec<String>,
    /// Why a file was passed over.
    lack: Option<Error>,
}

/// What became of one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileReport {
    /// Within either folder.
    pub name: String,
    /// Whether either folder has it.
    pub sides: [bool; 2],
    /// Its diffs.
    pub report: Report,
}

impl FileReports {
    /// Compares the two versions of a file.
    pub fn add(
        &mut self,
        name: String,
        sides: [bool; 2],
        of: &Workbench,
        query: &Query,
    ) -> Result<()> {
        match of.report(query) {
            Err(error @ Error::NoSuchFunction(_)) => self.lack = Some(error),
            report => self.files.push(FileReport { name, sides, report: report? }),
        }
        Ok(())
    }

    /// Keeps the answer from claiming that nothing changed.
    pub fn add_unread(&mut self, name: String) {
        self.unread.push(name);
    }

    /// An error if no file has the function that the query names.
    pub fn finish(mut self) -> Result<FileReports> {
        let is_lacking = self.files.is_empty() && self.unread.is_empty();
        self.lack.take().filter(|_| is_lacking).map_or(Ok(self), Err)
    }

    /// What a script is to stop at.
    pub fn has_difference(&self) -> bool {
        self.files.iter().any(|file| file.report.has_difference())
    }

    /// The diffs of each file that has any, under its heading.
    pub fn text(&self, heading: &dyn Fn(&FileReport) -> String) -> String {
        let notable = self.files.iter().filter(|file| file.is_notable());
        match notable.map(|file| heading(file) + &file.report.text()).collect::<Vec<_>>() {
            texts if texts.is_empty() && self.unread.is_empty() => Report::default().text(),
            texts => texts.join("\n"),
        }
    }

    /// One for each file that has a diff, or could not be compared.
    pub fn chapters(self) -> Vec<Chapter> {
        let notable = self.files.into_iter().filter(FileReport::is_notable);
        let unread = self.unread.into_iter().map(|heading| {
            let notes = vec!["It could not be read, and was not compared.".into()];
            Chapter { heading, notes, ..Chapter::default() }
        });
        unread.chain(notable.map(|file| Chapter::of(&file.name, file.report))).collect()
    }
}

impl FileReport {
    /// One that differs only in what is not compared is the same.
    pub fn status(&self) -> Status {
        Status::of(self.sides, || !self.report.has_changes())
    }

    fn is_notable(&self) -> bool {
        !self.report.is_empty() || self.report.only_in_comments
    }
}
