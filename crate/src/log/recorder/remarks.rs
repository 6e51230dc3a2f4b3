//! Takes the remarks out of the text between banners, and notes which step they stand next to.

use std::borrow::Cow;

use super::{LEAST_PASSES_OF_A_PIPELINE, Recorder};
use crate::language::LANGUAGES;
use crate::language::log::{Banner, Moment};
use crate::log::remarks::{Coverage, Place};

impl Recorder {
    /// Keeps the remarks of a text, and gives the rest of it.
    pub fn without_remarks<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let (mut rest, mut done) = (String::new(), 0);
        let mut found = LANGUAGES.iter().map(|language| language.log.remarks(text));
        for (place, remark) in found.find(|remarks| !remarks.is_empty()).unwrap_or_default() {
            self.log.remarks.add(&remark);
            rest.push_str(&text[done..place.start]);
            done = place.end;
        }
        if done == 0 { text.into() } else { (rest + &text[done..]).into() }
    }

    /// Gives a place to the remarks since the last banner, once the next is known.
    pub(super) fn locate_remarks(&mut self, next: Option<&Banner>) {
        let first = std::mem::replace(&mut self.older_remarks, self.log.remarks.count());
        let result = next.filter(|banner| banner.moment.is_result());
        let count = self.log.steps.len() as u32;
        let place = match (self.open.zip(self.log.steps.last()), result) {
            (Some((_, open)), Some(result)) if *open.pass == result.pass => {
                Place::Certain(count - 1)
            }
            (Some((Moment::Announced, _)), _) => Place::Certain(count - 1),
            (Some(_), None) => Place::After(count - 1),
            (None, Some(_)) => Place::Before(count),
            _ => Place::Unknown,
        };
        self.log.remarks.put(first, place, count);
    }

    /// Most passes change nothing, so a log in which most steps do has left some out.
    pub(super) fn coverage(&self) -> Coverage {
        let mut has_changed = vec![false; self.log.steps.len()];
        for change in self.log.functions.iter().flat_map(|track| track.changes()) {
            has_changed[change.step] = true;
        }
        let quiet = has_changed.iter().filter(|has_changed| !**has_changed).count();
        if self.evidence.names_every_pass {
            Coverage::All
        } else if self.passes.len() >= LEAST_PASSES_OF_A_PIPELINE && 2 * quiet > has_changed.len() {
            Coverage::SomeFunctions
        } else {
            Coverage::SomePasses
        }
    }
}
