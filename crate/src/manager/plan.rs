//! Turns a pipeline and the options of a run into pass instances.

use std::ops::Range;
use std::rc::Rc;

use super::pass::Instance;
use super::registry::{nearest, suggestion};
use super::{PassInfo, Pipeline, RunOptions};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Module;

/// One instance of a pass.
pub(super) struct Slot {
    pub info: Rc<PassInfo>,
    pub name: Rc<str>,
    pub instance: Instance,
    pub row: usize,
    pub triggered_by: Option<Rc<str>>,
    pub invalidates: bool,
    pub has_run: bool,
}

pub(super) struct PlannedRow {
    /// The passes that it requires, and last itself.
    pub slots: Range<usize>,
    pub skipped: Option<String>,
}

pub(super) fn plan(
    module: &Module,
    pipeline: &Pipeline,
    options: &RunOptions,
) -> Result<(Vec<Slot>, Vec<PlannedRow>), Diagnostic> {
    check_functions(module, options)?;
    let (mut slots, mut rows) = (Vec::new(), Vec::new());
    for ((index, row), mut skipped) in
        pipeline.rows().iter().enumerate().zip(skipped_rows(pipeline, options)?)
    {
        let dialect = module.flavour().dialect;
        skipped = row.info.skip_reason(dialect).or(skipped);
        let slot = |info: &Rc<PassInfo>, instance, by: Option<&str>| Slot {
            info: info.clone(),
            name: info.name.into(),
            instance,
            row: index,
            triggered_by: by.map(Rc::from),
            invalidates: row.invalidates && by.is_none(),
            has_run: false,
        };
        let first = slots.len();
        let required = row
            .required
            .iter()
            .filter(|(info, _)| !row.invalidates && info.dialects.contains(&dialect));
        slots.extend(
            required
                .map(|(info, by)| slot(info, (info.factory)(&info.default_options()), Some(by))),
        );
        slots.push(slot(&row.info, (row.info.factory)(&row.options), None));
        rows.push(PlannedRow { slots: first..slots.len(), skipped });
    }
    Ok((slots, rows))
}

/// For each row, why it is left out.
fn skipped_rows(
    pipeline: &Pipeline,
    options: &RunOptions,
) -> Result<Vec<Option<String>>, Diagnostic> {
    let rows = pipeline.rows();
    let find = |name: &String| {
        rows.iter().position(|row| row.info.name == name).ok_or_else(|| {
            let hint = suggestion(&nearest(name, rows.iter().map(|row| row.info.name)));
            Diagnostic::error(
                Span::default(),
                format!("'{name}' is not in the pipeline, so it cannot be skipped{hint}"),
            )
        })
    };
    options.skip.iter().try_for_each(|name| find(name).map(drop))?;
    let from = options.skip_from.as_ref().map(find).transpose()?;
    let after = options.skip_after.as_ref().map(find).transpose()?;
    let reason = |(index, row): (usize, &super::Row)| {
        let is_named = options.skip_rows.contains(&index)
            || options.skip.iter().any(|name| name == row.info.name);
        match (from, after) {
            _ if is_named && !row.info.skippable => {
                Err(Diagnostic::error(row.span, format!("'{}' cannot be skipped", row.info.name)))
            }
            _ if is_named => Ok(Some("it is switched off".to_owned())),
            _ if !row.info.skippable => Ok(None),
            (Some(from), _) if index >= from => {
                Ok(Some(format!("passes from {} on are skipped", rows[from].info.name)))
            }
            (_, Some(after)) if index > after => {
                Ok(Some(format!("passes after {} are skipped", rows[after].info.name)))
            }
            _ => Ok(None),
        }
    };
    rows.iter().enumerate().map(reason).collect()
}

fn check_functions(module: &Module, options: &RunOptions) -> Result<(), Diagnostic> {
    let known = || {
        module.functions().map(|(_, function)| module.context().bare_name(function.header().name))
    };
    let is_known = |wanted: &&String| known().any(|name| crate::names::is_called(&name, wanted));
    let Some(name) = options.only_functions.iter().find(|wanted| !is_known(wanted)) else {
        return Ok(());
    };
    Err(Diagnostic::error(
        Span::default(),
        format!("there is no function '{name}'{}", suggestion(&nearest(name, known()))),
    ))
}
