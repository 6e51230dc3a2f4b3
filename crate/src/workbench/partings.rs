//! The answer to a query about two runs, for a command or a script to print.

use std::rc::Rc;

use super::{Chapter, Error, Parting, Query, Result, Workbench};
use crate::diff::GraphDiff;

/// Where two runs part.
pub struct Partings<'w> {
    runs: [&'w Workbench; 2],
    query: Query,
    /// Of all that the query names.
    pub list: Vec<Parting>,
}

impl<'w> Partings<'w> {
    /// The steps of the query do not count.
    pub fn new(runs: [&'w Workbench; 2], query: &Query) -> Result<Partings<'w>> {
        runs[0].set_options(query.options);
        let list = runs[0].partings(runs[1], query.function.as_deref())?;
        Ok(Partings { runs, query: Query { steps: 0..1, ..query.clone() }, list })
    }

    /// What a script is to stop at.
    pub fn has_difference(&self) -> bool {
        self.list.iter().any(Parting::differs)
    }

    /// A line for each, with those that part first, and the diff of one that was named.
    pub fn text(&self) -> Result<String> {
        let (parted, same): (Vec<_>, Vec<_>) = self.list.iter().partition(|it| it.differs());
        let mut text = String::new();
        for parting in parted.into_iter().chain(same) {
            text += &format!("{parting}\n");
            if self.query.function.is_some() && parting.divergence.is_some() {
                text += &parting.chapter(self.runs, self.query.options)?.report.text();
            }
        }
        Ok(text)
    }

    /// One for each that parts.
    pub fn chapters(&self) -> Result<Vec<Chapter>> {
        let parted = self.list.iter().filter(|parting| parting.differs());
        parted.map(|parting| parting.chapter(self.runs, self.query.options)).collect()
    }

    /// The diff for a picture: of the first that parts, where it does.
    pub fn featured(&self) -> Result<Rc<GraphDiff>> {
        let between = self.list.iter().find_map(|parting| parting.workbench(self.runs));
        between.ok_or(Error::NoParting)?.featured(&self.query)
    }
}
