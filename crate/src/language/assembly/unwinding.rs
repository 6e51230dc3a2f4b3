//! The edges to landing pads, which only a function's exception table has.

use std::ops::Range;

use super::flow::Cfg;
use super::instruction_set::Flow;
use super::statement::names;

pub(super) const UNWIND: &str = "unwind";

/// The calls among these instructions unwind to the label of this index.
pub(super) type CallSite = (Range<usize>, usize);

/// Each is three differences of labels in a row: its start, its length, and its landing pad.
pub(super) fn call_sites(cfg: &Cfg) -> Vec<CallSite> {
    let Cfg { program, function, text, .. } = cfg;
    let entries = function.exception_tables.iter().flat_map(|table| &program.data[*table].entries);
    let differences: Vec<[&str; 2]> = entries
        .map(|[_, arguments]| names(&text[arguments.range()]))
        .map(|mut names| [(); 2].map(|()| names.next().unwrap_or_default()))
        .collect();
    let sites = differences.windows(3).filter_map(|site| {
        let &[[start, base], [end, from], [pad, _]] = site else { return None };
        let calls = function.place(start, 0)?..function.place(end, 0)?;
        (from == start && !base.is_empty()).then_some((calls, function.label(pad, 0)?))
    });
    sites.collect()
}

pub(super) fn add_edges(cfg: &mut Cfg, call_sites: &[CallSite]) {
    let mut is_done = vec![false; cfg.flows.len()];
    for (calls, pad) in call_sites {
        let edge = (cfg.block_at(*pad), UNWIND.to_owned());
        for index in calls.clone().take_while(|it| !std::mem::replace(&mut is_done[*it], true)) {
            let block = cfg.block_of(index);
            if matches!(cfg.flows[index], Flow::Call(_)) && cfg.edges[block].last() != Some(&edge) {
                cfg.edges[block].push(edge.clone());
            }
        }
    }
}
