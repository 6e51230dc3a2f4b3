//! Turns each switch into a balanced tree of comparisons, with one leaf for each run of cases.

use rustc_hash::FxHashMap;

use crate::ir::{
    BinaryOp, BlockId, Editor, InstId, Instruction, IntPredicate, Opcode, Place, Type, Value,
};
use crate::manager::PassContext;
use crate::sorting::Order;

/// Neighbouring values with one target.
struct Run {
    low: i128,
    high: i128,
    target: BlockId,
}

struct Tree {
    switch: InstId,
    value: Value,
    default: BlockId,
    /// The block that the next one is put after.
    latest: BlockId,
    /// For each target, the new blocks that lead to it.
    sources: FxHashMap<BlockId, Vec<BlockId>>,
}

pub(super) fn run(editor: &mut Editor, _: &mut PassContext) {
    for block in editor.blocks().collect::<Vec<_>>() {
        let id = editor.terminator(block);
        if editor[id].opcode != Opcode::Switch {
            continue;
        }
        match runs(editor, &editor[id]) {
            Some(runs) => lower(editor, block, &runs),
            None => {
                editor.decline(id, |_| "the switch stays: its cases are wider than 128 bits".into())
            }
        }
    }
}

fn runs(editor: &Editor, switch: &Instruction) -> Option<Vec<Run>> {
    let cases =
        switch.cases().map(|(case, target)| Some((editor.context().as_signed(case)?, target)));
    let mut cases: Vec<(i128, BlockId)> = cases.collect::<Option<_>>()?;
    cases.order_by(|(case, _)| *case);
    let mut runs = Vec::<Run>::new();
    for (case, target) in cases.into_iter().filter(|(_, target)| *target != switch.blocks[0]) {
        match runs.last_mut() {
            Some(run) if run.target == target && run.high + 1 == case => run.high = case,
            _ => runs.push(Run { low: case, high: case, target }),
        }
    }
    Some(runs)
}

fn lower(editor: &mut Editor, block: BlockId, runs: &[Run]) {
    let switch = editor.terminator(block);
    editor.remark(switch, |_| {
        format!("a search among {} runs of cases replaces the switch", runs.len())
    });
    let (old, targets) = (editor.shared(switch), editor.distinct_successors(block));
    let (value, default) = (old.operands[0], old.blocks[0]);
    let mut tree = Tree { switch, value, default, latest: block, sources: FxHashMap::default() };
    let root = tree.test(editor, Place::Before(switch), block, runs);
    editor.rewrite(switch, root);
    for target in targets {
        let sources = tree.sources.get(&target).map_or(&[][..], |sources| sources);
        for phi in editor.phi_list(target) {
            let value =
                editor.incoming_from(phi, block).expect("a phi has an entry for each predecessor");
            let entries: Vec<_> = sources.iter().map(|source| (*source, value)).collect();
            editor.splice_incoming(phi, block, &entries);
        }
    }
}

impl Tree {
    /// Puts the test for these runs at `place` in `block`, and gives the branch on it.
    fn test(
        &mut self,
        editor: &mut Editor,
        place: Place,
        block: BlockId,
        runs: &[Run],
    ) -> Instruction {
        let (context, ty) = (editor.context(), editor.ty(self.value));
        let number = |value: i128| Value::from(context.integer(ty, value as u128));
        let (predicate, left, right, name, targets) = match runs {
            [] => return Instruction::jump(self.edge(block, self.default)),
            [Run { low, high, target }] => {
                let targets = [self.edge(block, *target), self.edge(block, self.default)];
                if low == high {
                    (IntPredicate::Eq, self.value, number(*low), "case", targets)
                } else {
                    let shifted = Instruction::binary(BinaryOp::Sub, ty, self.value, number(*low));
                    let shifted =
                        editor.insert(place, shifted.named(context.name("offset")), self.switch);
                    (
                        IntPredicate::Ule,
                        shifted.into(),
                        number(high.wrapping_sub(*low)),
                        "case",
                        targets,
                    )
                }
            }
            _ => {
                let (below, above) = runs.split_at(runs.len() / 2);
                let targets = [self.node(editor, below), self.node(editor, above)];
                (IntPredicate::Slt, self.value, number(above[0].low), "below", targets)
            }
        };
        let test = Instruction::new(Opcode::ICmp(predicate), Type::I1, [left, right]);
        let test = editor.insert(place, test.named(context.name(name)), self.switch);
        Instruction::branch(test.into(), targets[0], targets[1])
    }

    fn node(&mut self, editor: &mut Editor, runs: &[Run]) -> BlockId {
        let name =
            editor.context().name(if runs.len() == 1 { "switch.leaf" } else { "switch.node" });
        let block = editor.create_block(Some(self.latest), name, self.switch);
        self.latest = block;
        let branch = self.test(editor, Place::End(block), block, runs);
        editor.insert(Place::End(block), branch, self.switch);
        block
    }

    fn edge(&mut self, source: BlockId, target: BlockId) -> BlockId {
        self.sources.entry(target).or_default().push(source);
        target
    }
}
