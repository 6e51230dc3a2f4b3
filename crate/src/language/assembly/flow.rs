//! Cuts a function into blocks, and finds the edges between them.

use super::instruction_set::Flow;
use super::program::{Function, Program};
use super::statement::names;
use super::{calls, jump_tables};
use crate::diagnostic::Diagnostic;
use crate::graph::{Graph, strongly_connected_components};

pub(super) struct Cfg<'a> {
    pub program: &'a Program,
    pub function: &'a Function,
    pub text: &'a str,
    /// For each instruction.
    pub flows: Vec<Flow<'a>>,
    /// The first instruction of each block. The last block may have none.
    pub starts: Vec<usize>,
    /// For each block, its successors with their captions.
    pub edges: Vec<Vec<(usize, String)>>,
    /// For each label, whether control goes to it.
    pub is_target: Vec<bool>,
    pub notes: Vec<Diagnostic>,
}

/// The calls among these instructions unwind to the label of this index.
type CallSite = (std::ops::Range<usize>, usize);

const DOUBT: &str = "the text does not tell whether this call returns, so whether it leads to \
    the label after it is a guess; the machine IR of llc -print-changed lists every edge";

impl<'a> Cfg<'a> {
    pub fn new(program: &'a Program, text: &'a str, function: &'a Function) -> Cfg<'a> {
        let mut cfg = Cfg {
            program,
            function,
            text,
            flows: calls::flows(program, text, function),
            starts: Vec::new(),
            edges: Vec::new(),
            is_target: vec![false; function.labels.len()],
            notes: Vec::new(),
        };
        let (tables, call_sites) = (jump_tables::find(&cfg), cfg.call_sites());
        let listed = tables.iter().flat_map(|table| &table.targets);
        for label in listed.chain(call_sites.iter().map(|(_, pad)| pad)) {
            cfg.is_target[*label] = true;
        }
        cfg.cut();
        let mut is_pad = vec![false; cfg.starts.len()];
        for (_, pad) in &call_sites {
            is_pad[cfg.block_at(*pad)] = true;
        }
        let doubtful = cfg.add_direct_edges(&is_pad);
        cfg.add_unwind_edges(&call_sites);
        jump_tables::add_edges(&mut cfg, &tables);
        cfg.settle(doubtful);
        cfg
    }

    /// The indices of the instructions in a block.
    pub fn range(&self, block: usize) -> std::ops::Range<usize> {
        self.starts[block]..self.starts.get(block + 1).copied().unwrap_or(self.flows.len())
    }

    /// The block that holds the label of an index.
    pub fn block_at(&self, label: usize) -> usize {
        self.block_of(self.function.labels[label].1)
    }

    /// The label in this function that an instruction jumps or branches to.
    pub fn target(&self, index: usize) -> Option<usize> {
        let (Flow::Jump(target) | Flow::Branch(target)) = self.flows[index] else { return None };
        self.function.label(target, index)
    }

    fn block_of(&self, instruction: usize) -> usize {
        self.starts.partition_point(|start| *start <= instruction) - 1
    }

    fn cut(&mut self) {
        let count = self.flows.len();
        let mut is_start = vec![false; count + 1];
        for (index, flow) in self.flows.iter().enumerate() {
            if let Some(label) = self.target(index) {
                self.is_target[label] = true;
            }
            // As in machine IR, a branch and the jump after it end one block.
            let has_jump = matches!(self.flows.get(index + 1), Some(Flow::Jump(_)))
                && self.target(index + 1).is_some();
            let is_branch = matches!(flow, Flow::Branch(_)) && !has_jump;
            is_start[index + 1] = index + 1 < count && (is_branch || !flow.falls_through());
        }
        is_start[0] = true;
        for ((_, place, _), is_target) in self.function.labels.iter().zip(&self.is_target) {
            is_start[*place] |= is_target;
        }
        self.starts = (0..=count).filter(|index| is_start[*index]).collect();
        self.edges = vec![Vec::new(); self.starts.len()];
    }

    /// Gives the blocks that go on to the next only if a call returns of which that is not known.
    fn add_direct_edges(&mut self, is_pad: &[bool]) -> Vec<usize> {
        let mut doubtful = Vec::new();
        for block in 0..self.starts.len() {
            let mut caption = "";
            for index in self.range(block) {
                let is_branch = matches!(self.flows[index], Flow::Branch(_));
                let target = match self.flows[index] {
                    // A jump to the function's own name is a tail call, and a branch to it a loop.
                    Flow::Branch(name) if name == self.function.symbol => Some(0),
                    _ => self.target(index).map(|label| self.block_at(label)),
                };
                let taken = if is_branch { "T" } else { caption };
                self.edges[block].extend(target.map(|target| (target, taken.into())));
                caption = if is_branch { "F" } else { "" };
            }
            let (Some(last), Some(is_pad)) = (self.range(block).last(), is_pad.get(block + 1))
            else {
                continue;
            };
            let goes_on = match self.flows[last] {
                Flow::Call(target) => match self.function.code.get(last + 1) {
                    Some(next) if !next.is_apart && !is_pad => calls::returns(self.program, target),
                    _ => Some(false),
                },
                Flow::Breakpoint => Some(false),
                flow => Some(flow.falls_through()),
            };
            if goes_on != Some(false) {
                self.edges[block].push((block + 1, caption.into()));
            }
            doubtful.extend(goes_on.is_none().then_some(block));
        }
        doubtful
    }

    /// Each is three entries of an exception table: its start, its length, and its landing pad.
    fn call_sites(&self) -> Vec<CallSite> {
        let tables = self.function.exception_tables.iter();
        let entries = tables.flat_map(|table| &self.program.data[*table].entries);
        let entries: Vec<[&str; 2]> = entries
            .map(|[_, arguments]| names(&self.text[arguments.range()]))
            .map(|mut names| [(); 2].map(|()| names.next().unwrap_or_default()))
            .collect();
        let sites = entries.windows(3).filter_map(|site| {
            let &[[start, base], [end, from], [pad, _]] = site else { return None };
            let calls = self.function.place(start, 0)?..self.function.place(end, 0)?;
            (from == start && !base.is_empty()).then_some((calls, self.function.label(pad, 0)?))
        });
        sites.collect()
    }

    fn add_unwind_edges(&mut self, call_sites: &[CallSite]) {
        let mut is_done = vec![false; self.flows.len()];
        for (calls, pad) in call_sites {
            let edge = (self.block_at(*pad), "unwind".to_owned());
            for index in calls.clone().take_while(|it| !std::mem::replace(&mut is_done[*it], true))
            {
                let block = self.block_of(index);
                if matches!(self.flows[index], Flow::Call(_))
                    && self.edges[block].last() != Some(&edge)
                {
                    self.edges[block].push(edge.clone());
                }
            }
        }
    }

    /// A call in doubt is taken to return, unless that alone would make a cycle with several entries.
    /// Source code has few such loops, and a misread call to `die` makes one easily.
    fn settle(&mut self, doubtful: Vec<usize>) {
        let Some(&first) = doubtful.first() else { return };
        let mut is_doubtful = vec![false; self.starts.len()];
        for block in &doubtful {
            is_doubtful[*block] = true;
        }
        let is_guess = |from: usize, (to, caption): &(usize, String)| {
            is_doubtful[from] && *to == from + 1 && caption.is_empty()
        };
        let [all, sure] = [true, false].map(|has_guesses| {
            let edges = self.edges.iter().enumerate().flat_map(|(from, edges)| {
                let kept = edges.iter().filter(move |edge| has_guesses || !is_guess(from, edge));
                kept.map(move |(to, _)| (from as u32, *to as u32))
            });
            Graph::new(self.starts.len(), edges)
        });
        let mut is_in_loop: Vec<bool> =
            sure.nodes().map(|it| sure.successors(it).contains(&it)).collect();
        for component in strongly_connected_components(&sure).iter().filter(|it| it.len() > 1) {
            for block in component {
                is_in_loop[*block as usize] = true;
            }
        }
        let (mut component_of, mut shown) = (vec![usize::MAX; self.starts.len()], first);
        for (number, component) in strongly_connected_components(&all).iter().enumerate() {
            let blocks = || component.iter().map(|block| *block as usize);
            for block in blocks() {
                component_of[block] = number;
            }
            let is_inside = |block: usize| component_of.get(block) == Some(&number);
            let is_entry = |block: &usize| {
                *block == 0
                    || all.predecessors(*block as u32).iter().any(|it| !is_inside(*it as usize))
            };
            if blocks().filter(is_entry).count() > 1 && !blocks().any(|block| is_in_loop[block]) {
                for block in blocks().filter(|block| is_doubtful[*block] && is_inside(block + 1)) {
                    self.edges[block].retain(|edge| !is_guess(block, edge));
                    shown = block;
                }
            }
        }
        let call = self.range(shown).end - 1;
        self.notes.push(Diagnostic::note(self.function.code[call].span, DOUBT));
    }
}
