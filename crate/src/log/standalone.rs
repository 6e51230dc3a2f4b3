//! What a log knows of a function before and after some steps, for the check.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Log;
use super::track::{Content, Track, Version};
use crate::language::log::{CallPromise, LinkRequest, Printed};
use crate::sorting::Order;
use crate::timeline::{Gap, Standalone, Timeline};

const ONLY_A_LOOP: &str = "the log prints only the loop; -print-module-scope prints the function";
const AFTER_A_LOOP: &str = "that may be the work of a loop pass before this one, of which the log \
    prints only the loop; -print-module-scope tells which";
const WITH_A_LOOP: &str = "It is of this pass together with the loop passes just before it.";
const NO_SIGNATURES: &str = "-print-changed=diff does not print what passes do to signatures; \
    -print-changed does";

/// What is worked out once for all checks of a log.
#[derive(Default)]
pub(super) struct Index {
    /// The functions of each name.
    functions: OnceCell<FxHashMap<String, Vec<usize>>>,
    call_promises: OnceCell<Vec<CallPromise>>,
}

impl Log {
    pub(super) fn put_together(&self, track: &Track, steps: Range<usize>) -> Option<Standalone> {
        let positions = track.ends(steps.clone());
        let indices = [track.index_at(positions[0])?, track.index_at(positions[1])?];
        let [old, new] = indices.map(|index| &track.versions[index]);
        match [&old.content, &new.content] {
            [Content::Absent, _] | [_, Content::Absent] => return None,
            [Content::InModule(before, old), Content::InModule(after, new)] => {
                let texts = [before, after].map(|text| text.to_string());
                return Some(Standalone { texts, functions: [*old, *new], gaps: Vec::new() });
            }
            _ => {}
        }
        if let Some(drawn) = [old, new].iter().find(|it| it.language.dialect.is_none()) {
            return Some(Standalone::hindered(format!("{} cannot be run", drawn.language.title)));
        }
        let before = track.printed_whole(indices[0]);
        let after = track.printed_whole(indices[1]).filter(|after| !after.is_outdated);
        let Some((before, after)) = before.zip(after) else {
            return Some(Standalone::hindered(if self.has_patches {
                NO_SIGNATURES
            } else {
                ONLY_A_LOOP
            }));
        };
        let follows_loop = before.is_outdated;
        let is_interprocedural = self.is_interprocedural(steps.clone());
        let inlines = |step: usize| self.steps[step].pass.contains("Inlin");
        let mut linked = new.language.log.link(&LinkRequest {
            name: &track.name,
            versions: [before, after],
            declarations: positions.map(|position| self.declarations_at(track.module, position)),
            function: &|side, name| self.function_at(track.module, name, positions[side]),
            call_promises: self.index.call_promises.get_or_init(|| self.call_promises()),
            is_interprocedural: is_interprocedural || new.is_uncertain,
            reads_callees: is_interprocedural || steps.into_iter().any(inlines),
        })?;
        if follows_loop {
            linked
                .gaps
                .extend([Gap::Excuse(AFTER_A_LOOP.into()), Gap::Premise(WITH_A_LOOP.into())]);
        }
        if self.has_patches {
            linked.gaps.push(Gap::Doubt(NO_SIGNATURES.into()));
        }
        Some(linked)
    }

    fn declarations_at(&self, module: usize, position: usize) -> Option<Printed> {
        let versions = &self.declarations.versions;
        let is_known = |version: &Version| version.module == module && version.position <= position;
        self.declarations.printed_whole(versions.iter().rposition(is_known)?)
    }

    fn function_at(&self, module: usize, name: &str, position: usize) -> Option<Printed> {
        let by_name = self.index.functions.get_or_init(|| {
            let mut by_name = FxHashMap::<String, Vec<usize>>::default();
            for (index, track) in self.functions.iter().enumerate() {
                by_name.entry(track.name.clone()).or_default().push(index);
            }
            by_name
        });
        let mut namesakes = by_name.get(name)?.iter().map(|index| &self.functions[*index]);
        let track = namesakes.find(|track| track.module == module)?;
        track.printed_whole(track.index_at(position)?)
    }

    /// The front end gives calls their attributes, so the first version with definitions has them all.
    fn call_promises(&self) -> Vec<CallPromise> {
        let of_track = |track: &Track| {
            track.versions.iter().find_map(|version| match &version.content {
                Content::Alone(code, Some((definitions, _))) => {
                    Some(version.language.log.call_promises(code, definitions))
                }
                _ => None,
            })
        };
        let mut promises: Vec<_> = self.functions.iter().filter_map(of_track).flatten().collect();
        promises.order();
        promises.dedup();
        promises
    }
}

impl Track {
    /// The last version up to an index that was printed whole, in a language that can be run.
    fn printed_whole(&self, index: usize) -> Option<Printed> {
        let versions = &self.versions[..=index];
        let is_whole =
            |version: &Version| !version.is_partial && version.language.dialect.is_some();
        let whole = versions.iter().rposition(is_whole)?;
        let definitions = |version: &Version| match &version.content {
            Content::Alone(_, Some((definitions, _))) => Some(definitions.clone()),
            _ => None,
        };
        let Content::Alone(code, _) = &versions[whole].content else { return None };
        Some(Printed {
            code: code.clone(),
            definitions: definitions(&versions[whole]),
            last_definitions: versions[..=whole].iter().rev().find_map(definitions),
            is_outdated: whole < index,
        })
    }
}
