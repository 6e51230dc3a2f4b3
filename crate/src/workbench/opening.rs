//! Where a log opens: on the first real change of a function that the user wrote.

use super::Workbench;
use crate::diff::{Comparison, Noise, Status};
use crate::names::demangle;
use crate::timeline::{ChangeKind, Subject};

/// How the names of the standard libraries and of what compilers generate start.
const FOREIGN: [&str; 5] = ["std::", "core::", "alloc::", "__", "_GLOBAL__"];

impl Workbench {
    /// The function and the step, or `None` if no step changes the code of any function.
    ///
    /// A function that is still there at the end comes before one that is inlined away.
    pub fn opening(&self) -> Option<(Subject, usize)> {
        let (timeline, catalog) = (self.timeline(), &self.source.catalog);
        let rank = |subject| {
            let is_gone = !timeline.has(subject, timeline.step_count());
            (is_foreign(catalog.symbol(subject)), is_gone)
        };
        let ranked: Vec<_> = catalog.functions().map(|subject| (rank(subject), subject)).collect();
        let ranks = [(false, false), (false, true), (true, false), (true, true)];
        let mut in_order =
            ranks.iter().flat_map(|rank| ranked.iter().filter(move |it| it.0 == *rank));
        in_order.find_map(|(_, subject)| Some((*subject, self.first_real_change(*subject)?)))
    }

    /// One that is more than attributes, alignment and metadata.
    fn first_real_change(&self, subject: Subject) -> Option<usize> {
        let changes = self.timeline().changes(subject).into_iter();
        let mut steps = changes.filter(|change| change.kind == ChangeKind::Body).map(|it| it.step);
        steps.find(|&step| {
            let comparison = Comparison::new(self.timeline(), step..step + 1);
            comparison.ignoring(Noise::all()).status(subject) == Some(Status::Changed)
        })
    }
}

/// Whether a function is of a standard library, or made by the compiler.
pub(super) fn is_foreign(symbol: &str) -> bool {
    let name = demangle(symbol).unwrap_or_else(|| symbol.into());
    // A template's name follows its result type, and a trait's method starts with its `Self`.
    let path = name.split('(').next().unwrap_or_default().trim_start_matches(['<', '&']);
    let mut depth = 0;
    let mut words = path.split(|sign| {
        depth += i32::from(sign == '<') - i32::from(sign == '>');
        sign == ' ' && depth == 0
    });
    let qualified = match name.starts_with('<') {
        true => words.next(),
        false => words.last(),
    };
    qualified.is_some_and(|name| FOREIGN.iter().any(|start| name.starts_with(start)))
}
