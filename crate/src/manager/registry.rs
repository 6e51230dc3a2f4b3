//! The passes and presets that pipelines can name.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::PassInfo;
use crate::ir::Dialect;

/// A name for a whole pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    /// The name that pipelines use.
    pub name: &'static str,
    /// The name that menus show.
    pub title: &'static str,
    /// The pipeline that it stands for.
    pub pipeline: &'static str,
}

/// Why a name cannot be registered or found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// A pass or a preset has this name already.
    #[error("'{0}' is registered already")]
    Duplicate(String),
    /// No pass has this name.
    #[error("unknown pass '{name}'{}", suggestion(nearest))]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The most similar name that is registered.
        nearest: Option<String>,
    },
}

/// `Registry::default()` is empty; [`crate::passes::registry`] has ours.
#[derive(Clone, Default)]
pub struct Registry {
    passes: BTreeMap<&'static str, Rc<PassInfo>>,
    /// As they are for the current dialect.
    presets: Vec<Preset>,
    /// What each preset stands for, with the dialect where it is for one alone.
    pipelines: Vec<(&'static str, Option<Dialect>, &'static str)>,
}

impl Registry {
    /// Adds a pass. Fails if its name is taken.
    pub fn register(&mut self, info: PassInfo) -> Result<(), RegistryError> {
        self.check_free(info.name)?;
        self.passes.insert(info.name, Rc::new(info));
        Ok(())
    }

    /// Adds a name for a pipeline. Fails if the name is taken.
    pub fn register_preset(
        &mut self,
        name: &'static str,
        title: &'static str,
        pipeline: &'static str,
    ) -> Result<(), RegistryError> {
        self.check_free(name)?;
        self.presets.push(Preset { name, title, pipeline });
        self.pipelines.push((name, None, pipeline));
        Ok(())
    }

    /// Lets a preset stand for other passes once [`Registry::set_dialect`] has chosen `dialect`.
    pub(crate) fn vary_preset(
        &mut self,
        name: &'static str,
        dialect: Dialect,
        pipeline: &'static str,
    ) {
        self.pipelines.push((name, Some(dialect), pipeline));
    }

    /// Makes each preset stand for what it does in this dialect.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        for preset in &mut self.presets {
            let found = self.pipelines.iter().rfind(|(name, only_for, _)| {
                *name == preset.name && only_for.is_none_or(|only_for| only_for == dialect)
            });
            preset.pipeline = found.map_or(preset.pipeline, |(.., pipeline)| pipeline);
        }
    }

    /// Sorted by name.
    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.passes.values().map(|info| &**info)
    }

    /// The presets, in the order they were registered.
    pub fn presets(&self) -> &[Preset] {
        &self.presets
    }

    /// The pass of this name. The error suggests a similar one.
    pub fn pass(&self, name: &str) -> Result<&Rc<PassInfo>, RegistryError> {
        self.passes.get(name).ok_or_else(|| {
            let known =
                self.passes.keys().copied().chain(self.presets.iter().map(|preset| preset.name));
            RegistryError::Unknown { name: name.to_owned(), nearest: nearest(name, known) }
        })
    }

    pub(super) fn preset(&self, name: &str) -> Option<&Preset> {
        self.presets.iter().find(|preset| preset.name == name)
    }

    fn check_free(&self, name: &str) -> Result<(), RegistryError> {
        if self.passes.contains_key(name) || self.preset(name).is_some() {
            return Err(RegistryError::Duplicate(name.to_owned()));
        }
        Ok(())
    }
}

pub(super) fn nearest<T: AsRef<str>>(name: &str, known: impl Iterator<Item = T>) -> Option<String> {
    let name: String = name.to_lowercase().chars().take(64).collect();
    // A single typo ranks above any other similarity.
    let score = |candidate: &str| {
        let is_typo = strsim::osa_distance(&name, candidate) == 1;
        strsim::jaro_winkler(&name, candidate) + f64::from(u8::from(is_typo))
    };
    known
        .map(|candidate| (score(candidate.as_ref()), candidate))
        .filter(|(score, _)| *score > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate.as_ref().to_owned())
}

pub(super) fn suggestion(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or(String::new(), |nearest| format!("; did you mean '{nearest}'?"))
}
