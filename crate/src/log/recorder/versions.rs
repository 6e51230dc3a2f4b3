//! Adds a version to a track, at the step that made it.

use super::{Place, Recorder, Shown};
use crate::language::log::{Fingerprint, Moment};
use crate::log::track::{Content, Track, Version};
use crate::timeline::ChangeKind;

const UNPRINTED: &str = "(passes that the log leaves out)";

impl Recorder {
    pub(super) fn version(&self, content: Content, place: Place) -> Version {
        let fingerprint = match &content {
            Content::Alone(code, _) => place.language.log.fingerprint(code),
            _ => Fingerprint::default(),
        };
        Version {
            position: 0,
            content,
            language: place.language,
            module: self.modules.current,
            fingerprint,
            change: None,
            is_uncertain: false,
            is_partial: false,
        }
    }

    /// With `is_new_work`, a function that was not seen before has just been made. Gives the version
    /// if it is a change.
    pub(super) fn update(
        &mut self,
        index: usize,
        version: Version,
        is_new_work: bool,
        place: Place,
    ) -> Option<&mut Version> {
        let (track, now) = (&mut self.log.functions[index], self.log.steps.len());
        let version = Version { module: track.module, ..version };
        if track.versions.is_empty() && !is_new_work {
            track.versions.push(version);
            return None;
        }
        let Some(kind) = track.change_to(&version) else {
            track.keep_unchanged(version, place.after.map_or(now, |step| step + 1));
            return None;
        };
        let step = self.blamed(index, place);
        if kind == ChangeKind::Body && self.log.steps[step].pass.contains("Inlin") {
            self.last_inlining = Some(step);
        }
        let state = &self.states[index];
        let is_uncertain = match kind {
            ChangeKind::Removed => !self.modules.is_fresh,
            ChangeKind::Added => false,
            ChangeKind::Body | ChangeKind::Signature => {
                state.is_uncertain || state.was_passed_over && !place.banner.misses_no_change
            }
        };
        let version = Version { position: step + 1, change: Some(kind), is_uncertain, ..version };
        self.log.functions[index].push_change(version)
    }

    /// Function passes declare intrinsics and make constants, which only a later dump of the whole
    /// module shows.
    pub(super) fn update_declarations(&mut self, version: Version, place: Place) {
        let (track, now) = (&mut self.log.declarations, self.log.steps.len());
        if track.versions.is_empty() {
            return track.versions.push(version);
        }
        let step = place.after.or(now.checked_sub(1));
        match track.change_to(&version).zip(step) {
            Some((kind, step)) => {
                let is_uncertain = !self.modules.is_fresh;
                track.push_change(Version {
                    position: step + 1,
                    change: Some(kind),
                    is_uncertain,
                    ..version
                });
            }
            None => track.keep_unchanged(version, place.after.map_or(now, |step| step + 1)),
        }
    }

    /// The step that made a change which shows at this place.
    fn blamed(&mut self, index: usize, place: Place) -> usize {
        let last = self.log.functions[index].versions.last();
        let partial_step =
            last.filter(|last| last.is_partial).and_then(|last| last.position.checked_sub(1));
        let last_step = self.log.steps.len().checked_sub(1);
        match (place.after, self.states[index].last_step, last_step) {
            (Some(step), ..) => step,
            // This is the rest of what a loop pass did.
            (None, Some((step, Shown::Fragment)), _) => partial_step.unwrap_or(step),
            (None, Some((step, Shown::Nothing)), _) => step,
            (None, None, Some(step)) if self.open == Some(Moment::Before) => step,
            (None, _, Some(step)) if self.log.steps[step].line == place.line => step,
            _ => self.add_step(UNPRINTED, place.line),
        }
    }
}

impl Track {
    /// What the diff of the last version with this one would show.
    fn change_to(&mut self, version: &Version) -> Option<ChangeKind> {
        self.versions.push(version.clone());
        let change = self.latest_change();
        self.versions.pop();
        change
    }

    /// A later look at the result of the same step takes the place of the earlier one.
    fn push_change(&mut self, mut version: Version) -> Option<&mut Version> {
        if let Some(last) = self.versions.pop_if(|last| last.position >= version.position) {
            version.position = last.position;
            version.is_uncertain = if last.change.is_some() { last.is_uncertain } else { true };
            version.change = if version.position > 0 { self.change_to(&version) } else { None };
        }
        self.versions.push(version);
        self.versions.last_mut().filter(|version| version.change.is_some())
    }

    /// Keeps a version that is no change, if its names or its definitions will matter to the next.
    fn keep_unchanged(&mut self, mut version: Version, position: usize) {
        if !version.exists() {
            return;
        }
        let Some(last) = self.versions.last_mut() else { return };
        let is_alike = last.fingerprint == version.fingerprint && last.module == version.module;
        match (&last.content, &version.content) {
            (Content::Alone(_, old), Content::Alone(_, new))
                if is_alike
                    && old.is_some() == new.is_some()
                    && last.is_partial == version.is_partial =>
            {
                return;
            }
            // The code is unchanged, so the old text is reused.
            (Content::Alone(code, Some(_)), Content::Alone(_, None)) if is_alike => {
                version.content = Content::Alone(code.clone(), None);
            }
            _ => {}
        }
        if last.position < position {
            self.versions.push(Version { position, ..version });
        } else if !matches!(version.content, Content::Fragment(_)) && last.module == version.module
        {
            let Version { position, change, is_uncertain, .. } = *last;
            *last = Version { position, change, is_uncertain, ..version };
        }
    }
}
