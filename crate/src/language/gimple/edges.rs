//! The successors of each block: those that the dump lists, or else those that its text implies.
//!
//! GCC prints no jump to the next block, so without `-blocks` a call that falls through looks like
//! one that never returns. Nor does it print where exceptions and abnormal edges go.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{self, Block, Body};
use super::sections::without_uid;
use super::statement;
use crate::limits;

#[rustfmt::skip]
const DIVERGING: [&str; 36] = [
    "abort", "exit", "_exit", "_Exit", "quick_exit", "pthread_exit", "thrd_exit", "longjmp", "_longjmp",
    "siglongjmp", "__longjmp_chk", "err", "errx", "verr", "verrx", "trap", "unreachable", "unwind_resume",
    "nonlocal_goto", "eh_return", "__assert_fail", "__assert_perror_fail", "__assert", "__stack_chk_fail",
    "__cxa_throw", "__cxa_rethrow", "__cxa_bad_cast", "__cxa_bad_typeid", "__cxa_call_unexpected",
    "__cxa_call_terminate", "__cxa_end_cleanup", "__cxa_throw_bad_array_new_length", "std::terminate",
    "std::rethrow_exception", "std::__glibcxx_assert_fail", DISPATCHER,
];

/// Each abnormal edge of a function goes to or from the block that calls it.
const DISPATCHER: &str = ".ABNORMAL_DISPATCHER";

#[derive(Default)]
pub(super) struct Successors {
    /// The number of each block, and the caption of the edge.
    pub edges: Vec<(String, String)>,
    /// It ends in no statement that names a block, and goes on in the first of its successors.
    pub falls_through: bool,
}

/// What the text of one function tells about its blocks.
pub(super) struct Graph<'b> {
    blocks: &'b [Block<'b>],
    indices: FxHashMap<&'b str, usize>,
    /// The index of the block that has each label.
    labelled: FxHashMap<&'b str, usize>,
    landing_pads: FxHashMap<&'b str, usize>,
    /// For each block, those whose PHIs name it.
    merges: Vec<Vec<usize>>,
    has_phi: Vec<bool>,
    /// The blocks whose labels have their addresses taken.
    addressed: Vec<usize>,
    /// Whether a callee returns, where one of its calls shows that.
    returns: FxHashMap<&'b str, bool>,
}

impl<'b> Graph<'b> {
    pub fn new(body: &'b Body<'b>) -> Graph<'b> {
        let blocks = &body.blocks[..];
        let mut graph = Graph {
            blocks,
            indices: blocks.iter().map(|block| block.number).zip(0..).collect(),
            labelled: FxHashMap::default(),
            landing_pads: FxHashMap::default(),
            merges: vec![Vec::new(); blocks.len()],
            has_phi: vec![false; blocks.len()],
            addressed: Vec::new(),
            returns: FxHashMap::default(),
        };
        for (index, block) in blocks.iter().enumerate() {
            graph.labelled.extend(block.labels.iter().map(|label| (without_uid(label), index)));
            graph.landing_pads.extend(block.landing_pad.as_deref().map(|pad| (pad, index)));
            if let Some(phi) = block.statements.first().filter(|first| body::is_phi(&first.code)) {
                graph.has_phi[index] = true;
                for source in
                    statement::phi_sources(&phi.code).filter_map(|it| graph.indices.get(it))
                {
                    graph.merges[*source].push(index);
                }
            }
        }
        graph.study_calls();
        graph.find_addressed(body);
        graph
    }

    /// The number of the block that has a label.
    pub fn block_of(&self, label: &str) -> Option<&'b str> {
        Some(self.blocks[*self.labelled.get(without_uid(label))?].number)
    }

    /// Those of each block, and the index of the first block for which they may be wrong.
    pub fn successors(&self) -> (Vec<Successors>, Option<usize>) {
        let all: Vec<Successors> =
            (0..self.blocks.len()).map(|index| self.leaving(index)).collect();
        let mut entries = vec![0; all.len()];
        for (target, _) in all.iter().flat_map(|successors| &successors.edges) {
            if let Some(index) = self.indices.get(&**target) {
                entries[*index] += 1;
            }
        }
        let is_untold = |index: &usize| {
            let (block, next) = (&self.blocks[*index], index + 1);
            let has_other_way_in = || entries[next] > 1 || !self.blocks[next].labels.is_empty();
            let is_assumed = all[*index].falls_through
                && block.jumps.is_empty()
                && self.goes_on(*index).is_none()
                && has_other_way_in();
            let is_dispatch =
                block.last().starts_with("eh_dispatch") || block.last().starts_with(DISPATCHER);
            let is_unreached = *index > 0 && entries[*index] == 0;
            block.listed.is_none() && (is_assumed || is_dispatch || is_unreached)
        };
        let untold = (0..all.len()).find(is_untold);
        (all, untold)
    }

    fn leaving(&self, index: usize) -> Successors {
        let (block, last) = (&self.blocks[index], self.blocks[index].last());
        let mut edges = self.branches(block);
        let mut falls_through = false;
        if let [jump] = &block.jumps[..] {
            edges.insert(0, (jump.target.clone(), String::new()));
            falls_through = !last.starts_with("if (");
        } else if block.jumps.is_empty() && self.goes_on(index) != Some(false) {
            edges.insert(0, (self.blocks[index + 1].number.into(), String::new()));
            falls_through = true;
        }
        let mut known: FxHashSet<String> = edges.iter().map(|(target, _)| target.clone()).collect();
        let mut others = match &block.listed {
            Some(listed) => listed.clone(),
            None => self.implied(index).map(|target| self.blocks[target].number).collect(),
        };
        let first = last.split(' ').next().unwrap_or_default();
        others.retain(|target| known.insert((*target).into()));
        edges.extend(
            others.into_iter().map(|target| (target.into(), self.caption(first, target).into())),
        );
        Successors { edges, falls_through }
    }

    /// The edges that its last statement names.
    fn branches(&self, block: &Block) -> Vec<(String, String)> {
        let caption = |case: &str, share: &str| format!("{case} {share}").trim_end().to_owned();
        if block.jumps.len() > 1 {
            let jumps = block.jumps.iter().zip(["T", "F"]);
            return jumps
                .map(|(jump, case)| (jump.target.clone(), caption(case, &jump.probability)))
                .collect();
        }
        let cases = statement::cases(block.last()).into_iter();
        let edges = cases.filter_map(|case| {
            Some((self.block_of(case.label)?.into(), caption(case.value, &case.probability)))
        });
        edges.collect()
    }

    /// Whether control runs into the next block, if that is known.
    fn goes_on(&self, index: usize) -> Option<bool> {
        const ENDINGS: [&str; 6] = ["if (", "switch (", "goto ", "return ", "return;", "resx "];
        let (block, last) = (&self.blocks[index], self.blocks[index].last());
        let Some(next) = self.blocks.get(index + 1) else { return Some(false) };
        let callee = statement::lone_callee(last);
        if ENDINGS.iter().any(|start| last.starts_with(start)) || callee.is_some_and(diverges) {
            return Some(false);
        }
        let pad = block.statements.last().and_then(|last| last.landing_pad.as_ref());
        if pad.is_some() && pad == next.landing_pad.as_ref() {
            Some(false)
        } else if let Some(listed) = &block.listed {
            let is_handler = last.starts_with("eh_dispatch") && !next.labels.is_empty();
            Some(listed.contains(&next.number) && !is_handler)
        } else if self.has_phi[index + 1] {
            Some(self.merges[index].contains(&(index + 1)))
        } else if let Some(callee) = callee.filter(|callee| !callee.starts_with("__builtin_")) {
            self.returns.get(callee).copied()
        } else {
            Some(true)
        }
    }

    /// The blocks that it leads to though it does not name them.
    fn implied(&self, index: usize) -> impl Iterator<Item = usize> {
        let block = &self.blocks[index];
        let pad =
            block.statements.iter().rev().find_map(|statement| statement.landing_pad.as_deref());
        let pad = pad.and_then(|pad| self.landing_pads.get(pad));
        let computed = if block.last().starts_with("goto ") { &self.addressed[..] } else { &[] };
        pad.into_iter().chain(computed).chain(&self.merges[index]).copied()
    }

    /// That of an edge which no statement names, by the first word of the last statement.
    fn caption(&self, first: &str, target: &str) -> &'static str {
        let target = self.indices.get(target).map_or("", |index| self.blocks[*index].last());
        match first {
            "goto" | "#pragma" | "GIMPLE_SECTIONS_SWITCH" | "" => "",
            "eh_dispatch" => "catch",
            _ if first == DISPATCHER || target.starts_with(DISPATCHER) => "abnormal",
            _ => "EH",
        }
    }

    fn study_calls(&mut self) {
        for (index, block) in self.blocks.iter().enumerate() {
            let code = block.statements.iter().rev().filter(|statement| !statement.is_debug());
            for (from_end, statement) in code.enumerate() {
                let Some((callee, has_result)) = statement::call(&statement.code) else { continue };
                let is_followed = has_result || from_end > 0 || !block.jumps.is_empty();
                if let Some(returns) = if is_followed { Some(true) } else { self.goes_on(index) } {
                    self.returns.insert(callee, returns);
                }
            }
        }
    }

    fn find_addressed(&mut self, body: &'b Body) {
        let mut is_addressed = vec![false; self.blocks.len()];
        let statements =
            body.head.iter().chain(self.blocks.iter().flat_map(|block| &block.statements));
        for operand in statements.flat_map(|statement| statement.code.split('&').skip(1)) {
            let name = operand.split([',', ';', ' ', ')', '(', '}']).next().unwrap_or_default();
            if let Some(index) = self.labelled.get(without_uid(name)) {
                is_addressed[*index] = true;
            }
        }
        self.addressed = (0..is_addressed.len()).filter(|index| is_addressed[*index]).collect();
        // GCC makes one computed jump of all in a function, so this holds back only what it never prints.
        let jumps = self.blocks.iter().filter(|block| block.last().starts_with("goto ")).count();
        self.addressed.truncate(limits::DRAWN_EDGES / jumps.max(1));
    }
}

fn diverges(callee: &str) -> bool {
    let name = without_uid(callee).trim_start_matches("__builtin_");
    DIVERGING.contains(&name) || name.starts_with("std::__throw_")
}
