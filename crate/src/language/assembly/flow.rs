//! Cuts a function into blocks, and finds the edges between them.

use super::instruction_set::Flow;
use super::program::{Function, Program};
use super::{calls, guesses, jump_tables, unwinding};
use crate::diagnostic::Diagnostic;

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
        let (tables, call_sites) = (jump_tables::find(&cfg), unwinding::call_sites(&cfg));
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
        unwinding::add_edges(&mut cfg, &call_sites);
        jump_tables::add_edges(&mut cfg, &tables);
        guesses::settle(&mut cfg, &doubtful);
        cfg
    }

    /// The indices of the instructions in a block.
    pub fn range(&self, block: usize) -> std::ops::Range<usize> {
        self.starts[block]..self.starts.get(block + 1).copied().unwrap_or(self.flows.len())
    }

    /// Where control goes after the last instruction of a block.
    pub fn last_flow(&self, block: usize) -> Option<Flow<'a>> {
        self.range(block).last().map(|index| self.flows[index])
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

    pub fn block_of(&self, instruction: usize) -> usize {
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
            let stops = match (flow, self.flows.get(index + 1)) {
                (Flow::Call(_), Some(Flow::Trap | Flow::Breakpoint)) => false,
                (Flow::Call(callee), _) => calls::returns(self.program, callee) == Some(false),
                _ => !flow.falls_through(),
            };
            is_start[index + 1] = index + 1 < count && (is_branch || stops);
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
}
