//! Compares two functions that have different names, in two texts or in one.

use std::rc::Rc;

use super::{Error, Input, Origin, Result, Workbench};
use crate::names::is_called;
use crate::sources::Texts;

impl Workbench {
    /// Of what a user means by one or two texts and a name, which may be `OLD=NEW`. One text
    /// without such a name holds `@src` and `@tgt`. It also gives the name to ask for.
    pub fn of_versions(
        before: Input,
        after: Option<Input>,
        name: Option<&str>,
    ) -> Result<(Workbench, Option<&str>)> {
        let is_alone = after.is_none();
        let inputs = [before.clone(), after.unwrap_or(before)];
        match name.and_then(|name| Workbench::split_names(&inputs, name)) {
            Some(names) => Ok((Workbench::of_functions(inputs, names)?, Some(names[1]))),
            None if is_alone => {
                let found = Workbench::of_functions(inputs, Input::PAIR_NAMES);
                Ok((found.map_err(|_| Error::NoSecondVersion)?, Some(Input::PAIR_NAMES[1])))
            }
            None => Ok((Workbench::of_texts(inputs), name)),
        }
    }

    /// Of one function of the text before and one of the text after, which may be the same text.
    /// For [`Workbench::locate`] to find its way in both, read that text twice.
    pub fn of_functions(mut inputs: [Input; 2], names: [&str; 2]) -> Result<Workbench> {
        // Within one reading, the checker would take each function for its own partner.
        if inputs[1].module().is_some() && Rc::ptr_eq(&inputs[0].document(), &inputs[1].document())
        {
            inputs[1] = Input::read(&inputs[1].document().text(None));
        }
        let index = |side: usize| {
            let found = inputs[side].function_index(names[side]);
            found.ok_or_else(|| Error::NoSuchFunction(names[side].into()))
        };
        let documents = inputs.each_ref().map(Input::document);
        let texts = Rc::new(Texts::of_functions(documents, [index(0)?, index(1)?]));
        Ok(Workbench::with_origin(texts.clone(), Origin::Texts(texts, inputs)))
    }

    /// The two names in `OLD=NEW`. `None` for the name of one function, as `operator=` is.
    fn split_names<'n>(inputs: &[Input; 2], name: &'n str) -> Option<[&'n str; 2]> {
        let has = |side: usize, name: &str| inputs[side].function_index(name).is_some();
        if has(0, name) || has(1, name) {
            return None;
        }
        let splits = || name.match_indices('=').map(|(at, _)| [&name[..at], &name[at + 1..]]);
        splits().find(|[old, new]| has(0, old) && has(1, new)).or_else(|| splits().next())
    }
}

impl Input {
    /// The names under which a text holds both versions of one function, as Alive2's tests do.
    pub const PAIR_NAMES: [&str; 2] = ["src", "tgt"];

    /// Whether it defines both `@src` and `@tgt`.
    pub fn is_pair(&self) -> bool {
        let document = self.document();
        Input::PAIR_NAMES.iter().all(|name| document.functions().iter().any(|it| it.name == *name))
    }

    fn function_index(&self, name: &str) -> Option<usize> {
        self.document().functions().iter().position(|function| is_called(&function.name, name))
    }
}
