//! Walks the dominator tree once, and replaces each instruction that repeats one above it.
//!
//! It asks no alias analysis: any write, and any block with several predecessors, starts a new
//! generation of memory, and a load repeats only a load or a store of its own generation.

use super::utils::numbering::{self, Dependence, Expression, Scoped};
use super::utils::{dead, implied, simplify};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Editor, Effects, InstId, Opcode, Type, Value};
use crate::manager::PassContext;

#[derive(Default)]
struct Walk {
    /// With the generation that they were computed in, if they read memory.
    expressions: Scoped<Expression, (Value, Option<u32>)>,
    /// What each address holds: the load or store that shows it, and its generation.
    contents: Scoped<(Value, Type), (InstId, u32)>,
    generation: u32,
    /// The block's latest store, while nothing can have seen it.
    unread_store: Option<InstId>,
}

pub(super) fn run(editor: &mut Editor, context: &mut PassContext) {
    let dominators = context.get::<Dominators>(editor);
    let (mut walk, mut generation_at_end) = (Walk::default(), editor.block_table());
    // Nothing is deleted that a table may still hold.
    let mut maybe_dead = Vec::new();
    for block in dominators.preorder() {
        walk.expressions.enter(dominators.depth(block));
        walk.contents.enter(dominators.depth(block));
        walk.unread_store = None;
        // Generations count along one path of the tree, so those of siblings never meet.
        walk.generation = dominators.parent(block).map_or(0, |parent| generation_at_end[parent]);
        match *editor.predecessors(block) {
            [source] => walk.learn_conditions(editor, source, block),
            _ => walk.generation += 1,
        }
        let mut next = editor.first(block);
        while let Some(id) = next {
            next = editor.next(id);
            let instruction = editor.shared(id);
            walk.visit(editor, id);
            if !editor.contains(id) {
                maybe_dead.extend(instruction.operands.iter().copied());
            }
        }
        generation_at_end.insert(block, walk.generation);
    }
    dead::sweep(editor, maybe_dead);
}

impl Walk {
    fn learn_conditions(&mut self, editor: &Editor, source: BlockId, block: BlockId) {
        for (value, bits) in implied::facts_on_edge(editor, source, block) {
            if let Some(test) = editor.definition(value).filter(|test| is_comparison(test.opcode)) {
                let known = editor.context().integer(test.ty, bits);
                self.expressions.insert(Expression::of(test), (known.into(), None));
            }
        }
    }

    fn visit(&mut self, editor: &mut Editor, id: InstId) {
        if editor[id].has_result() && dead::is_dead(editor, id) {
            editor.remark(id, |say| format!("{} is never used", say.value(id)));
            return editor.remove(id);
        }
        if simplify::replace(editor, id) {
            return;
        }
        match editor[id].opcode {
            Opcode::Load if editor[id].is_simple_access() => self.load(editor, id),
            Opcode::Store if editor[id].is_simple_access() => self.store(editor, id),
            _ => self.other(editor, id),
        }
    }

    fn load(&mut self, editor: &mut Editor, id: InstId) {
        let place = (editor[id].operands[0], editor[id].ty);
        match self.source_of(place) {
            Some(store) if editor[store].opcode == Opcode::Store => {
                let stored = editor[store].operands[0];
                editor.remark(id, |say| {
                    format!("{} loads {}, which was just stored", say.value(id), say.value(stored))
                });
                editor.replace(id, stored);
            }
            Some(load) if editor[load].decorations == editor[id].decorations => {
                numbering::replace_repeated(editor, id, load.into())
            }
            _ => {
                self.contents.insert(place, (id, self.generation));
                self.unread_store = None;
            }
        }
    }

    fn store(&mut self, editor: &mut Editor, id: InstId) {
        let (value, pointer) = (editor[id].operands[0], editor[id].operands[1]);
        let place = (pointer, editor.ty(value));
        let source = self.source_of(place);
        let is_held = |source: InstId| match editor[source].opcode {
            Opcode::Store => editor[source].operands[0] == value,
            _ => value == source.into(),
        };
        if source.is_some_and(is_held) {
            editor.remark(id, |say| {
                format!("{} holds {} already", say.value(pointer), say.value(value))
            });
            return editor.remove(id);
        }
        if let Some(earlier) = self.unread_store.filter(|earlier| source == Some(*earlier)) {
            editor.remark(earlier, |say| {
                format!("{} is overwritten before anything reads it", say.value(pointer))
            });
            editor.remove(earlier);
        }
        self.generation += 1;
        self.contents.insert(place, (id, self.generation));
        self.unread_store = Some(id);
    }

    fn other(&mut self, editor: &mut Editor, id: InstId) {
        if let Some(dependence) = numbering::dependence(editor, id) {
            let generation = (dependence == Dependence::Memory).then_some(self.generation);
            let expression = Expression::of(&editor[id]);
            match self.expressions.get(&expression) {
                Some((leader, recorded)) if recorded == generation => {
                    return numbering::replace_repeated(editor, id, leader);
                }
                _ => self.expressions.insert(expression, (id.into(), generation)),
            }
        }
        let effects = editor.effects(id);
        self.generation += u32::from(effects.contains(Effects::WRITES));
        if effects.contains(Effects::READS) || !effects.always_continues() {
            self.unread_store = None;
        }
    }

    fn source_of(&self, place: (Value, Type)) -> Option<InstId> {
        let (source, generation) = self.contents.get(&place)?;
        (generation == self.generation).then_some(source)
    }
}

fn is_comparison(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::ICmp(_) | Opcode::FCmp(_))
}
