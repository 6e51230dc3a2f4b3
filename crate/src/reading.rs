//! From text to a verified module.

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Module;
use crate::sorting::Order;
use crate::{analysis, limits, syntax};

/// What could be read, and what there is to say about the text.
#[derive(Clone)]
#[non_exhaustive]
pub struct Reading {
    pub module: Module,
    /// In text order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and verifies IR. It never fails: a module with errors can still be drawn, and passes skip
/// the functions that have them.
pub fn read(text: &str) -> Reading {
    if let Some(limit) = passed_limit(text) {
        let message = format!("the text is larger than the limit of {limit}");
        return Reading {
            module: Module::default(),
            diagnostics: vec![Diagnostic::error(Span::default(), message)],
        };
    }
    let (module, diagnostics) = syntax::read_module(text);
    Reading::verified(module, diagnostics)
}

fn passed_limit(text: &str) -> Option<String> {
    if text.len() > limits::INPUT_BYTES {
        return Some(format!("{} MiB", limits::INPUT_BYTES >> 20));
    }
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    (lines > limits::INPUT_LINES).then(|| format!("{} lines", limits::INPUT_LINES))
}

impl Reading {
    pub(crate) fn verified(mut module: Module, mut diagnostics: Vec<Diagnostic>) -> Reading {
        analysis::mark_faults(&mut module, &mut diagnostics);
        diagnostics.order_by(|diagnostic| diagnostic.span.start);
        Reading { module, diagnostics }
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    /// The module, unless the text has an error.
    pub fn into_result(self) -> Result<Module, Diagnostic> {
        self.first_error().cloned().map_or(Ok(self.module), Err)
    }
}
