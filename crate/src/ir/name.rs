//! Names of globals, values, blocks and types.

use std::borrow::Cow;

use super::{Context, Symbol};

/// The name of a global, a value, a block or a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    /// An instruction without a result, or one that is not yet in a function.
    #[default]
    None,
    /// Unnamed. The number stays with its owner through every pass; only printed IR renumbers.
    Number(u32),
    /// Without sigil or quotes. `"`, `\`, control characters and stray bytes are kept as escapes.
    Text(Symbol),
}

impl Context {
    /// The name with this text.
    pub fn name(&self, text: &str) -> Name {
        Name::Text(self.symbol(text))
    }

    /// The name without sigil. Only a text of digits has quotes, which tell it from a number.
    pub fn bare_name(&self, name: Name) -> Cow<'_, str> {
        match name {
            Name::None => "".into(),
            Name::Number(number) => number.to_string().into(),
            Name::Text(symbol) => match self.text(symbol) {
                text if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                    format!("\"{text}\"").into()
                }
                text => text.into(),
            },
        }
    }

    /// `name` with `suffix` added, for something derived from its owner. Unnamed stays unnamed.
    pub fn derived_name(&self, name: Name, suffix: &str) -> Name {
        match name {
            Name::Text(symbol) => self.name(&format!("{}{suffix}", self.text(symbol))),
            _ => Name::None,
        }
    }
}
