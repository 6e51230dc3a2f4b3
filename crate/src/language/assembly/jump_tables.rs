//! Finds the tables of labels that a function names, and the indirect jump that uses each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Cfg;
use super::instruction_set::{Flow, Writes};
use super::operands::{operands, written};
use super::program::{Datum, Function, Program};
use super::statement::names;
use crate::diagnostic::Diagnostic;
use crate::limits;

/// So many registers and stack slots are followed at once.
const MOST_HOLDERS: usize = 48;

const UNKNOWN_TABLE: &str = "the text does not show where this jump gets its address, so it is drawn \
    with an edge to each label whose address is taken";
const TOO_MANY: &str = "the jump tables make too many edges; those from here on are left out";

pub(super) struct Table<'a> {
    /// Empty for the labels whose addresses are taken in other ways.
    name: &'a str,
    /// Indices of labels.
    pub targets: Vec<usize>,
}

/// The registers and stack slots whose contents come from a table, the latest last.
type Holders = Vec<(String, usize)>;

pub(super) fn find<'a>(cfg: &Cfg<'a>) -> Vec<Table<'a>> {
    let (mut tables, mut seen, mut taken) = (Vec::new(), FxHashSet::default(), Vec::new());
    if !cfg.flows.contains(&Flow::Indirect) {
        return tables;
    }
    for index in (0..cfg.flows.len()).filter(|index| cfg.target(*index).is_none()) {
        let operands = cfg.function.instruction(cfg.text, index).operands;
        for name in names(operands).filter(|name| seen.insert(*name)) {
            if let Some(datum) = cfg.program.datum(name) {
                let targets = targets(cfg.program, cfg.text, cfg.function, datum);
                tables.extend((!targets.is_empty()).then_some(Table { name, targets }));
            } else if !operands.contains("pcrel_lo") {
                taken.extend(cfg.function.label(name, index));
            }
        }
    }
    // AArch64 counts the entries of a table from a label, which is then no target of its own.
    let tables_text = tables.iter().filter_map(|table| cfg.program.datum(table.name));
    let bases = tables_text.flat_map(|datum| names(&cfg.text[datum.span.range()]));
    let bases: FxHashSet<&str> = bases.collect();
    taken.retain(|label| !bases.contains(&*cfg.function.labels[*label].0));
    tables.extend((!taken.is_empty()).then_some(Table { name: "", targets: taken }));
    tables
}

/// The label that each entry starts with, as in `.long .L3-.L2` or `.byte (.LBB0_3-.LBB0_2)>>2`.
/// Empty unless the first is a label of this function.
fn targets(program: &Program, text: &str, function: &Function, datum: &Datum) -> Vec<usize> {
    let entries =
        datum.entries.iter().flat_map(|[_, arguments]| text[arguments.range()].split(','));
    let mut labels = entries.map(|entry| {
        let name = names(entry).next()?;
        // Mach-O gives each difference a name first.
        let alias = || names(&text[program.datum(name)?.entries.first()?[1].range()]).next();
        function.label(name, 0).or_else(|| function.label(alias()?, 0))
    });
    let first = labels.next().flatten();
    first.map_or(Vec::new(), |first| [first].into_iter().chain(labels.flatten()).collect())
}

/// A register holds the same table on every path to a jump, so each block is visited once.
pub(super) fn add_edges(cfg: &mut Cfg, tables: &[Table]) {
    if tables.is_empty() {
        return;
    }
    let by_name: FxHashMap<&str, usize> = tables.iter().map(|table| table.name).zip(0..).collect();
    let (mut is_used, mut is_seen) = (vec![false; tables.len()], vec![false; cfg.starts.len()]);
    let (mut unresolved, mut room) = (Vec::new(), limits::DRAWN_EDGES);
    let mut work: Vec<_> =
        (0..cfg.starts.len()).rev().map(|block| (block, Holders::new())).collect();
    while let Some((block, mut holders)) = work.pop() {
        if std::mem::replace(&mut is_seen[block], true) {
            continue;
        }
        for index in cfg.range(block) {
            match (follow(cfg, index, &by_name, &mut holders), cfg.flows[index]) {
                (Some(table), Flow::Indirect) => {
                    is_used[table] = true;
                    connect(cfg, block, &tables[table], &mut room);
                }
                (None, Flow::Indirect) => unresolved.push(block),
                _ => {}
            }
        }
        let next = cfg.edges[block].iter().rev().filter(|(to, _)| !is_seen[*to]);
        work.extend(next.map(|(to, _)| (*to, holders.clone())));
    }
    // Without a table that is left over, such a jump is a tail call.
    for (table, _) in tables.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        for block in unresolved.iter().take(room) {
            let span = cfg.function.code[cfg.range(*block).end - 1].span;
            cfg.notes.push(Diagnostic::note(span, UNKNOWN_TABLE));
            connect(cfg, *block, table, &mut room);
        }
    }
}

/// Gives the table that the operands of an instruction come from, and notes where that goes.
fn follow(
    cfg: &Cfg,
    index: usize,
    tables: &FxHashMap<&str, usize>,
    holders: &mut Holders,
) -> Option<usize> {
    let (set, instruction) = (cfg.program.set, cfg.function.instruction(cfg.text, index));
    let (operands, writes) = (operands(instruction.operands), written(set, instruction));
    let holder = |operand: &str| set.register_of(operand.trim_start_matches(['*', '%']));
    let is_slot =
        |operand: &str| names(operand).any(|it| matches!(it, "sp" | "rsp" | "rbp" | "x29" | "s0"));
    let destination = match writes {
        Writes::First(_) | Writes::UpdatesFirst => operands.first(),
        Writes::Last | Writes::UpdatesLast => operands.last(),
        // A store, which may be a spill.
        Writes::Nothing => operands.last().filter(|_| instruction.mnemonic.starts_with('s')),
    };
    let destination = destination.filter(|_| cfg.flows[index] == Flow::Next);
    let is_updated = matches!(writes, Writes::UpdatesFirst | Writes::UpdatesLast);
    let is_source = |it: &&&str| is_updated || destination.is_none_or(|to| !std::ptr::eq(*it, to));
    let mut read: Vec<String> = Vec::new();
    for source in operands.iter().filter(is_source) {
        read.extend(names(source).filter_map(|name| set.register_of(name)));
        read.push(source.trim_start_matches('*').to_string());
    }
    let named = names(instruction.operands).find_map(|name| tables.get(name).copied());
    let table = named.or_else(|| holders.iter().rfind(|(it, _)| read.contains(it)).map(|it| it.1));
    let overwritten = match cfg.flows[index] {
        Flow::Call(_) => Some(set.result.to_owned()),
        Flow::Indirect => operands.first().and_then(|operand| holder(operand)),
        _ => destination.and_then(|to| holder(to).or(is_slot(to).then(|| to.to_string()))),
    };
    if let Some(overwritten) = overwritten {
        holders.retain(|(it, _)| *it != overwritten);
        holders.extend(table.filter(|_| destination.is_some()).map(|table| (overwritten, table)));
        holders.drain(..holders.len().saturating_sub(MOST_HOLDERS));
    }
    table
}

fn connect(cfg: &mut Cfg, block: usize, table: &Table, room: &mut usize) {
    if table.targets.len() > *room {
        let span = cfg.function.code[cfg.range(block).end - 1].span;
        cfg.notes.extend((std::mem::take(room) > 0).then(|| Diagnostic::warning(span, TOO_MANY)));
        return;
    }
    *room -= table.targets.len();
    for (case, label) in table.targets.iter().enumerate() {
        let caption = if table.name.is_empty() { String::new() } else { case.to_string() };
        let to = cfg.block_at(*label);
        cfg.edges[block].push((to, caption));
    }
}
