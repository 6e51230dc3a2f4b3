//! Compares what each kind of dump shows with what is known.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Contents, Place, Recorder};
use crate::diff;
use crate::digest::of_text;
use crate::language::log::{Clue, Dump, Functions, Lack, Piece, Spliced, Standalone, Unit};
use crate::listing::Side;
use crate::log::track::{Content, Version};

/// A spliced function is kept whole if it is this small, or after so many fragments in a row.
const SMALL_BYTES: usize = 4096;
const MOST_FRAGMENTS: usize = 16;

const CUT_OFF: &str = "the log is cut off within this dump, whose last function is left out";
const UNNAMED_LOOP: &str = "this loop is of a function that the log does not name, and is left out; \
    -print-module-scope prints it all";
const UNNAMED_PATCH: &str = "this diff is of a function that the log has not named yet, and is left \
    out; -print-changed names them all";
const NO_HEADER: &str = "-print-changed=diff-quiet prints no signatures, so they are made up from the \
    uses of the parameters; -print-changed=diff starts with the real ones";

impl Recorder {
    pub(super) fn take(&mut self, dump: Dump, text: &str, place: Place) -> Contents {
        match dump {
            Dump::Module => Contents {
                functions: self.take_module(text, place),
                is_module: true,
                ..Contents::default()
            },
            Dump::Functions(functions) => self.take_functions(functions, place),
            Dump::Scoped(dump, _) => {
                let is_bodiless =
                    dump.pieces.is_empty() && dump.module.is_none() && !dump.is_cut_off;
                Contents { is_bodiless, ..self.take_functions(dump, place) }
            }
            Dump::Fragment(fragment) => {
                let functions = self.take_fragment(fragment, place).into_iter().collect();
                Contents { functions, is_fragment: true, ..Contents::default() }
            }
            Dump::Patches(patches) => {
                Contents { functions: self.take_patches(&patches, place), ..Contents::default() }
            }
        }
    }

    /// Its functions are paired with those of the last one as in any two texts, since ids drift.
    fn take_module(&mut self, text: &str, place: Place) -> Vec<usize> {
        let digest = of_text(text);
        let is_known = self.enter_module("", place.line);
        if std::mem::replace(&mut self.printed_declarations, digest) == digest {
            return self.document.as_ref().map_or(Vec::new(), |(_, functions)| functions.clone());
        }
        let text = Rc::<str>::from(text);
        let document = self.log.declarations.documents.read(place.language, text.clone());
        let mut fingerprints = place.language.log.function_fingerprints(&text);
        if fingerprints.len() != document.functions().len() {
            fingerprints.clear();
        }
        let last = self.document.take();
        let links =
            last.as_ref().map(|(last, _)| diff::correspond([&**last, &*document]).functions);
        let mut functions = Vec::new();
        for (at, function) in document.functions().iter().enumerate() {
            let partner = links.as_ref().and_then(|links| links.partner(Side::After, at));
            let known = last.as_ref().zip(partner).map(|((_, indices), partner)| indices[partner]);
            let index = known.unwrap_or_else(|| self.add_function(&function.name));
            let version = self.version(Content::InModule(text.clone(), at), place);
            let fingerprint = fingerprints.get(at).copied().unwrap_or_default();
            self.update(index, Version { fingerprint, ..version }, is_known, place);
            functions.push(index);
        }
        self.remove_all_but(&functions, place);
        self.update_declarations(self.version(Content::InModule(text, 0), place), place);
        self.document = Some((document, functions.clone()));
        functions
    }

    fn take_functions(&mut self, dump: Functions, place: Place) -> Contents {
        // No other dump can get into a file of its own.
        if dump.is_cut_off && (place.is_last || matches!(place.banner.unit, Unit::Within(_))) {
            self.note(place.line, CUT_OFF);
        } else if dump.is_cut_off {
            self.note_lack(place.line, Lack::Order);
        }
        let Some(module) = dump.module else {
            let functions =
                dump.pieces.iter().map(|piece| self.take_alone(piece, &dump.pieces, place));
            return Contents { functions: functions.collect(), ..Contents::default() };
        };
        let (is_known, mut functions) = (self.enter_module(&module.name, place.line), Vec::new());
        for piece in &dump.pieces {
            let index = self.place_in_module(&piece.name);
            functions.push(index);
            // The IR of a function is still printed with its module once that has become machine code.
            let last = self.log.functions[index].versions.last();
            if last.is_none_or(|last| last.language == place.language) && self.is_news(index, piece)
            {
                let version = self.standalone((piece.extract)(), place);
                self.take_whole(index, version, is_known, true, place);
            }
            self.settle(index);
        }
        self.remove_all_but(&functions, place);
        if std::mem::replace(&mut self.printed_declarations, module.digest) != module.digest {
            self.update_declarations(self.standalone((module.extract)(), place), place);
        }
        Contents { functions, is_module: true, ..Contents::default() }
    }

    /// A function that is printed without its module.
    fn take_alone(&mut self, piece: &Piece, all: &[Piece], place: Place) -> usize {
        let known = self.find(&piece.name);
        if let Some(index) = known.filter(|index| !self.is_news(*index, piece)) {
            self.evidence.prints_unchanged |= all.len() == 1;
            self.settle(index);
            return index;
        }
        let (format, function) = (place.language.log, (piece.extract)());
        if let Some(caveat) = format.caveat(&function.code) {
            self.note(place.line, caveat);
        }
        let known =
            known.or_else(|| self.rename(&format.former_names(&function.code), &piece.name));
        let version = self.standalone(function, place);
        let index = match known {
            Some(index) if self.repeats_earlier_stage(index, &version) => return index,
            Some(index) if !self.starts_over(index, &version) => index,
            Some(index) => {
                self.states[index].printed = [0; 2];
                self.start_module();
                self.add_function(&piece.name)
            }
            None => self.add_function(&piece.name),
        };
        self.states[index].printed = [piece.digest, 0];
        self.take_whole(index, version, self.modules.is_complete(), false, place);
        self.settle(index);
        index
    }

    fn take_whole(
        &mut self,
        index: usize,
        version: Version,
        is_new_work: bool,
        is_in_module: bool,
        place: Place,
    ) {
        let is_bystander = match &place.banner.unit {
            Unit::Functions(names) => {
                is_in_module && !names.contains(&self.log.functions[index].name)
            }
            Unit::Loop(name) => self.owner(name.as_deref()) != Some(index),
            Unit::Module | Unit::Unnamed | Unit::Within(_) => false,
        };
        let is_overdue = is_bystander && !self.modules.is_fresh;
        let may_hide_loop_pass =
            !self.evidence.prints_unchanged && self.has_clue(index, &version, Clue::LostLoop);
        self.states[index].is_uncertain |= is_overdue || may_hide_loop_pass;
        // The inliner empties a function that it has used up, and does not print it.
        let last_step = self.states[index].last_step.map(|(step, _)| step);
        let inliner = self.last_inlining.filter(|step| {
            is_overdue && last_step < Some(*step) && self.has_clue(index, &version, Clue::Emptied)
        });
        self.update(index, version, is_new_work, Place { after: inliner.or(place.after), ..place });
    }

    fn take_fragment(&mut self, fragment: &str, place: Place) -> Option<usize> {
        let name = if let Unit::Loop(name) = &place.banner.unit { name.as_deref() } else { None };
        let index =
            self.owner(name).unwrap_or_else(|| self.add_function(name.unwrap_or("unknown")));
        let digest = of_text(fragment.trim_end());
        if std::mem::replace(&mut self.states[index].printed[1], digest) == digest {
            self.evidence.prints_unchanged = true;
            return Some(index);
        }
        let mut splicer = match self.spliced.take() {
            Some((spliced, splicer)) if spliced == index => splicer,
            _ => place
                .language
                .log
                .splicer(&self.log.functions[index].name, self.last_code(index).as_deref())?,
        };
        if name.is_none() && !splicer.may_own(fragment) {
            self.note(place.line, UNNAMED_LOOP);
            return None;
        }
        let news = splicer.splice(fragment);
        if news != Spliced::Nothing {
            let code = splicer.text();
            let is_light = code.len() > SMALL_BYTES && self.has_lasting_base(index, place);
            let mut version = self.version(Content::Alone(code.into(), None), place);
            version.is_partial = true;
            if let Some(version) = self.update(index, version, false, place) {
                version.is_uncertain &= news == Spliced::ChangeOutOfSight;
                if is_light {
                    version.content = Content::Fragment(fragment.into());
                }
                self.states[index].is_uncertain = true;
            }
            self.states[index].printed[0] = 0;
        }
        self.spliced = Some((index, splicer));
        Some(index)
    }

    /// A patch of a larger unit has no name, so its function is the one that it starts from.
    fn take_patches(&mut self, patches: &[[String; 2]], place: Place) -> Vec<usize> {
        self.log.has_patches = true;
        let format = place.language.log;
        let mut named = match &place.banner.unit {
            Unit::Functions(names) if names.len() == 1 => Some(&*names[0]),
            Unit::Loop(name) => name.as_deref(),
            _ => None,
        };
        let mut functions = Vec::new();
        for [before, after] in patches {
            let index = match named.take() {
                Some(name) => Some(self.find(name).unwrap_or_else(|| self.add_function(name))),
                None => self.patched(&format.with_header("", None, before), &functions, place),
            };
            let Some(index) = index else {
                if before != after {
                    self.note(place.line, UNNAMED_PATCH);
                }
                continue;
            };
            let name = self.log.functions[index].name.clone();
            if self.log.functions[index].versions.is_empty() {
                let start = Content::Alone(format.with_header(&name, None, before).into(), None);
                self.update(
                    index,
                    Version { is_partial: true, ..self.version(start, place) },
                    false,
                    place,
                );
                self.evidence.shows_gaps = true;
                self.note(place.line, NO_HEADER);
            }
            let code = format.with_header(&name, self.last_code(index).as_deref(), after);
            let content = if after.trim().is_empty() {
                Content::Absent
            } else {
                Content::Alone(code.into(), None)
            };
            let is_partial = self.log.functions[index].versions[0].is_partial;
            self.update(index, Version { is_partial, ..self.version(content, place) }, true, place);
            self.settle(index);
            functions.push(index);
        }
        functions
    }

    /// The first function, but for those that are taken, whose last version is this text.
    fn patched(&self, text: &str, taken: &[usize], place: Place) -> Option<usize> {
        let loose = place.language.log.fingerprint(text).loose;
        let is_it = |index: &usize| {
            let last = self.log.functions[*index].versions.last();
            last.is_some_and(|last| last.fingerprint.loose == loose) && !taken.contains(index)
        };
        let names = if let Unit::Functions(names) = &place.banner.unit { &names[..] } else { &[] };
        names.iter().filter_map(|name| self.find(name)).chain(self.members()).find(is_it)
    }

    fn remove_all_but(&mut self, shown: &[usize], place: Place) {
        let shown: FxHashSet<usize> = shown.iter().copied().collect();
        for index in self.members().filter(|index| !shown.contains(index)).collect::<Vec<_>>() {
            if self.log.functions[index].versions.last().is_some_and(Version::exists) {
                self.update(index, self.version(Content::Absent, place), true, place);
                self.states[index].printed = [0; 2];
            }
        }
    }

    fn standalone(&self, Standalone { code, definitions }: Standalone, place: Place) -> Version {
        let definitions = definitions.map(|(text, digest)| (text.into(), digest));
        self.version(Content::Alone(code.into(), definitions), place)
    }

    /// Whether a function is printed otherwise than it last was.
    fn is_news(&mut self, index: usize, piece: &Piece) -> bool {
        std::mem::replace(&mut self.states[index].printed, [piece.digest, 0])[0] != piece.digest
    }

    /// All of the function has just been seen.
    fn settle(&mut self, index: usize) {
        (self.states[index].is_uncertain, self.states[index].was_passed_over) = (false, false);
        self.spliced.take_if(|(spliced, _)| *spliced == index);
    }

    /// Whether this is the last IR of a function that has become machine code since.
    fn repeats_earlier_stage(&self, index: usize, version: &Version) -> bool {
        let versions = &self.log.functions[index].versions;
        let earlier = versions.iter().rposition(|earlier| earlier.language == version.language);
        earlier.is_some_and(|at| {
            at + 1 < versions.len() && versions[at].fingerprint.loose == version.fingerprint.loose
        })
    }

    /// Whether a version cannot follow the last, and so is of a namesake in the next module. No pass
    /// brings a function back, or turns machine code into IR.
    fn starts_over(&self, index: usize, version: &Version) -> bool {
        let Some(last) = self.log.functions[index].versions.last() else { return false };
        let goes_back = last.language.is_back_end && !version.language.is_back_end;
        !last.exists() || goes_back || self.has_clue(index, version, Clue::StartsOver)
    }

    fn has_clue(&self, index: usize, version: &Version, clue: Clue) -> bool {
        let last =
            self.log.functions[index].versions.last().filter(|last| last.shares_stage(version));
        match (last.map(|last| &last.content), &version.content) {
            (Some(Content::Alone(old, _)), Content::Alone(new, _)) => {
                version.language.log.clue(old, new, clue)
            }
            _ => false,
        }
    }

    /// Whether a fragment could be kept as it is: it needs a whole version not long before it, and
    /// must take the place of none.
    fn has_lasting_base(&self, index: usize, place: Place) -> bool {
        let versions = &self.log.functions[index].versions;
        let recent =
            versions.iter().rev().take(MOST_FRAGMENTS).take_while(|version| version.exists());
        let has_base =
            recent.into_iter().any(|version| matches!(version.content, Content::Alone(..)));
        has_base && versions.last().is_some_and(|last| Some(last.position) <= place.after)
    }

    pub(super) fn last_code(&self, index: usize) -> Option<Rc<str>> {
        let track = &self.log.functions[index];
        track.code(track.versions.len().checked_sub(1)?)
    }
}
