//! One function before and after some steps, ready to be run, from any timeline.

use std::ops::Range;
use std::rc::Rc;

use super::obligation::with_premise;
use super::{Error, Input, Result, Source};
use crate::interpreter::Scope;
use crate::ir::{GlobalId, Module};
use crate::sources::Texts;
use crate::timeline::{FunctionId, Gap, Standalone, Timeline};
use crate::verdict::Verdict;

pub(super) struct Rewrite {
    pub modules: [Rc<Module>; 2],
    pub functions: [GlobalId; 2],
    pub scope: Scope,
    /// The modules are the timeline's own, and so serve for its other functions too.
    pub is_whole: bool,
    gaps: Vec<Gap>,
}

impl Source {
    /// The inner error says why the function cannot be run.
    pub(super) fn rewrite(
        &self,
        function: FunctionId,
        steps: Range<usize>,
    ) -> Result<std::result::Result<Rewrite, String>> {
        let timeline = &*self.timeline;
        let is_wide = timeline.is_interprocedural(steps.clone());
        let scope = if is_wide { Scope::Module } else { Scope::Function };
        if let Some(standalone) = timeline.standalone(function, steps.clone()) {
            return Ok(Rewrite::of_standalone(standalone, scope));
        }
        let [Some(before), Some(after)] = [steps.start, steps.end].map(|at| timeline.module(at))
        else {
            return Err(Error::NoModule);
        };
        Ok(match [steps.start, steps.end].map(|position| timeline.global(function, position)) {
            [Some(old), Some(new)] => Ok(Rewrite {
                modules: [before, after],
                functions: [old, new],
                scope,
                is_whole: true,
                gaps: Vec::new(),
            }),
            _ => Err("only one version has it".into()),
        })
    }
}

impl Rewrite {
    /// The two are compared as any two texts are, since a pass may have renamed their constants.
    fn of_standalone(
        Standalone { texts, functions, gaps }: Standalone,
        scope: Scope,
    ) -> std::result::Result<Rewrite, String> {
        if let Some(Gap::Obstacle(reason)) = gaps.iter().find(|gap| matches!(gap, Gap::Obstacle(_)))
        {
            return Err(reason.clone());
        }
        let documents = texts.map(|text| Input::read(&text).document());
        let id = |side: usize| documents[side].functions().get(functions[side])?.global;
        let unread = || "its dump cannot be read".to_owned();
        let (old, new) = id(0).zip(id(1)).ok_or_else(unread)?;
        let texts = Texts::of_functions(documents, functions);
        let modules = texts.module(0).zip(texts.module(1)).ok_or_else(unread)?.into();
        Ok(Rewrite { modules, functions: [old, new], scope, is_whole: false, gaps })
    }

    /// Why no proof would count.
    pub fn doubt(&self) -> Option<&str> {
        self.gaps.iter().find_map(|gap| if let Gap::Doubt(why) = gap { Some(&**why) } else { None })
    }

    /// What is left of a verdict on the two modules, given what they lack.
    pub fn qualified(&self, mut verdict: Verdict) -> Verdict {
        for gap in &self.gaps {
            verdict = match (verdict, gap) {
                (Verdict::Differs(found), Gap::Doubt(reason) | Gap::Excuse(reason)) => {
                    let call = format!("@{}({})", found.function, found.input.arguments.join(", "));
                    Verdict::NotChecked(format!("the two part on {call}, but {reason}"))
                }
                (Verdict::Proved(premises), Gap::Premise(premise)) => {
                    Verdict::Proved(with_premise(premises, premise))
                }
                (verdict, _) => verdict,
            };
        }
        verdict
    }
}
