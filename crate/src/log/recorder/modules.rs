//! Tells the modules of one log apart, and with them functions that share a name.

use super::{Recorder, State};
use crate::log::track::Track;

const CODEGEN_UNITS: &str = "the log has several codegen units, whose dumps can be mixed up; rustc \
    prints one with -C codegen-units=1";

pub(super) struct Modules {
    /// Each has its name once it has been printed whole.
    names: Vec<Option<String>>,
    /// The index and the name of each that banners name, and no dump has whole.
    titles: Vec<(usize, String)>,
    pub current: usize,
    /// The last dump was of a whole module. Only such a dump shows that a function is gone.
    pub is_fresh: bool,
}

impl Default for Modules {
    fn default() -> Modules {
        Modules { names: vec![None], titles: Vec::new(), current: 0, is_fresh: false }
    }
}

impl Modules {
    /// Whether all functions of the current module have been seen, so that a new one is a pass's work.
    pub fn is_complete(&self) -> bool {
        self.names[self.current].is_some()
    }

    pub fn into_names(mut self) -> Vec<Option<String>> {
        for (index, title) in self.titles {
            self.names[index] = Some(title);
        }
        self.names
    }
}

impl Recorder {
    /// The compiler has gone on to a module that has not been printed whole yet.
    pub(super) fn start_module(&mut self) {
        if self.members().next().is_some() {
            self.modules.names.push(None);
            self.modules.current = self.modules.names.len() - 1;
        }
        self.modules.is_fresh = false;
    }

    /// Starts a module, unless the last banner named the same.
    pub(super) fn go_on_in(&mut self, module: &str) {
        if self.modules.titles.last().is_none_or(|(_, title)| title != module) {
            self.start_module();
            self.modules.titles.push((self.modules.current, module.into()));
        }
    }

    /// Makes the module of this name the current one. True if it has been printed whole before.
    pub(super) fn enter_module(&mut self, name: &str, line: usize) -> bool {
        let modules = &mut self.modules;
        if !modules.is_complete() {
            modules.names[modules.current] = Some(name.into());
            return false;
        }
        if let Some(known) = modules.names.iter().rposition(|other| other.as_deref() == Some(name))
        {
            modules.current = known;
            return true;
        }
        modules.names.push(Some(name.into()));
        modules.current = modules.names.len() - 1;
        if name.contains("cgu") {
            self.note(line, CODEGEN_UNITS);
        }
        false
    }

    /// The functions of the current module.
    pub(super) fn members(&self) -> impl Iterator<Item = usize> {
        let tracks = &self.log.functions;
        (0..tracks.len()).filter(|index| tracks[*index].module == self.modules.current)
    }

    /// The function that a name means outside a dump of a whole module. If the current module is known
    /// to lack it, it is that of another thread.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        match self.member(name) {
            None if self.modules.is_complete() => self.namesakes.get(name)?.last().copied(),
            member => member,
        }
    }

    pub(super) fn owner(&self, name: Option<&str>) -> Option<usize> {
        name.map_or(self.current, |name| self.find(name))
    }

    /// The function that a name means in a dump of the current module. One that was printed alone
    /// before the first such dump was filed under the module before.
    pub(super) fn place_in_module(&mut self, name: &str) -> usize {
        let last = self.namesakes.get(name).and_then(|namesakes| namesakes.last().copied());
        let misfiled = last.filter(|index| {
            !self.states[*index].is_placed
                && self.modules.names[self.log.functions[*index].module].is_some()
        });
        let index = self.member(name).or(misfiled).unwrap_or_else(|| self.add_function(name));
        let track = &mut self.log.functions[index];
        if track.module != self.modules.current {
            track.module = self.modules.current;
            track.versions.iter_mut().for_each(|version| version.module = self.modules.current);
        }
        self.states[index].is_placed = true;
        index
    }

    pub(super) fn add_function(&mut self, name: &str) -> usize {
        let index = self.states.len();
        self.namesakes.entry(name.into()).or_default().push(index);
        self.states.push(State::default());
        self.log.functions.push(Track {
            name: name.into(),
            module: self.modules.current,
            documents: self.log.declarations.documents.clone(),
            ..Track::default()
        });
        index
    }

    /// Gives a new name to the first function of the current module that has one of the former.
    pub(super) fn rename(&mut self, former: &[String], name: &str) -> Option<usize> {
        let (old, index) = former.iter().find_map(|old| Some((old, self.member(old)?)))?;
        self.namesakes.get_mut(old)?.retain(|other| *other != index);
        self.namesakes.entry(name.into()).or_default().push(index);
        self.log.functions[index].name = name.into();
        Some(index)
    }

    fn member(&self, name: &str) -> Option<usize> {
        let mut namesakes = self.namesakes.get(name)?.iter().copied();
        namesakes.rfind(|index| self.log.functions[*index].module == self.modules.current)
    }
}
