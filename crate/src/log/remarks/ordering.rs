//! Finds the steps of remarks that name their pass, and do not stand next to its banner.
//!
//! Remarks come in the order of their steps. So each has an earliest step that the remarks before it
//! allow, and a latest that those after it allow. Where the two are one, it is certain.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Coverage, Place, Record, Remarks};
use crate::language::log::RemarkKind;
use crate::log::Log;
use crate::log::pass_names::signs_as;

impl Remarks {
    /// Places the records of these indices, which are in the order in which they were made.
    pub(super) fn place_in_order(&mut self, records: &[usize], log: &Log, coverage: Coverage) {
        let mut known = FxHashMap::<(u32, Option<u32>, bool), Rc<[u32]>>::default();
        let lists = records.iter().map(|index| match self.records[*index] {
            Record { place: Place::Certain(step), .. } => Rc::from([step]),
            Record { pass, kind, function, .. } => {
                let has_changed = kind == RemarkKind::Passed;
                let find = || log.runs_of(self.text(pass), function, has_changed, coverage);
                known.entry((pass, function, has_changed)).or_insert_with(find).clone()
            }
        });
        let lists: Vec<Rc<[u32]>> = lists.collect();
        let (mut placed, mut candidates) = (Vec::new(), Vec::new());
        for (&index, steps) in records.iter().zip(&lists) {
            let count = match self.records[index].place {
                Place::Late(last) => steps.partition_point(|step| *step <= last),
                _ => steps.len(),
            };
            if count > 0 {
                placed.push(index);
                candidates.push(&steps[..count]);
            }
        }
        // If no order fits, some remark is not of the pass that it seems to be, and order tells nothing.
        let bounds = bounds_in_order(&candidates).unwrap_or_else(|| {
            candidates.iter().map(|steps| [steps[0], steps[steps.len() - 1]]).collect()
        });
        for (index, [first, last]) in placed.into_iter().zip(bounds) {
            self.records[index].place =
                if first == last { Place::Certain(first) } else { Place::Perhaps([first, last]) };
        }
    }
}

impl Log {
    /// The steps that could have made a remark, in order. `has_changed` is for one that tells of a change.
    fn runs_of(
        &self,
        signature: &str,
        function: Option<u32>,
        has_changed: bool,
        coverage: Coverage,
    ) -> Rc<[u32]> {
        // The run that changed nothing may have no banner.
        if coverage == Coverage::SomePasses && !has_changed {
            return Rc::new([]);
        }
        let may_have_changed = |index: usize| match (coverage, function) {
            (Coverage::SomeFunctions, Some(function)) => {
                let track = &self.functions[function as usize];
                let version = track.index_at(index + 1).map(|version| &track.versions[version]);
                self.steps[index].is_unprinted
                    || version.is_some_and(|it| it.position == index + 1 && it.change.is_some())
            }
            _ => !self.steps[index].is_unchanged,
        };
        let steps = match function {
            Some(function) => self.steps_on(function as usize),
            None => (0..self.steps.len()).collect(),
        };
        let mut verdicts = FxHashMap::<&str, bool>::default();
        let steps = steps.into_iter().filter(|index| {
            let pass = &*self.steps[*index].pass;
            *verdicts.entry(pass).or_insert_with(|| signs_as(pass, signature))
                && (!has_changed || may_have_changed(*index))
        });
        steps.map(|index| index as u32).collect()
    }
}

/// The least and the greatest that each list can give to a sequence which never falls.
fn bounds_in_order(candidates: &[&[u32]]) -> Option<Vec<[u32; 2]>> {
    let (mut bounds, mut least, mut greatest) = (Vec::new(), 0, u32::MAX);
    for steps in candidates {
        least = *steps.get(steps.partition_point(|step| *step < least))?;
        bounds.push([least; 2]);
    }
    for (steps, bound) in candidates.iter().zip(&mut bounds).rev() {
        greatest = steps[steps.partition_point(|step| *step <= greatest).checked_sub(1)?];
        bound[1] = greatest;
    }
    Some(bounds)
}
