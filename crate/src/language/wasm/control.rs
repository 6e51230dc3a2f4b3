//! Turns structured control into blocks and edges.
//!
//! An exception is drawn as an edge from the `try` to each handler, not from each call in it.

use std::rc::Rc;

use super::blocks::Target;
use super::function::{Lister, line};
use super::immediates::opcode_text;
use super::instructions::Instruction;
use super::module::{Space, name_of, naming};
use super::stack::Operand;
use super::tree::Item;
use super::types::{Signature, push_list};
use crate::listing::{EdgeKind, LineKind, Naming, Text};
use crate::reader::Label;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Block,
    Loop,
    If,
    Try,
}

/// A construct that has not ended yet.
pub(super) struct Frame {
    kind: Kind,
    id: Option<String>,
    pub signature: Rc<Signature>,
    /// Where a branch to it goes.
    pub target: Target,
    pub is_targeted: bool,
    /// The places that turned out to lead straight to its end.
    forwarded: Vec<Target>,
    /// Of an `if` before its `else`: where that starts, and with which parameters.
    otherwise: Option<(Target, Vec<Operand>)>,
    /// The block that ends with its `if` or `try`.
    header: usize,
    region: Option<usize>,
    outer_floor: usize,
    /// How many `try` it is in, itself included.
    pub try_depth: usize,
}

impl Frame {
    /// How many values a branch to it takes along.
    pub fn arity(&self) -> usize {
        let Signature { parameters, results } = &*self.signature;
        if self.kind == Kind::Loop { parameters.len() } else { results.len() }
    }
}

impl Lister<'_> {
    /// False if the instruction is none of structured control.
    pub fn control(&mut self, instruction: Instruction) -> bool {
        let Instruction { opcode, place, .. } = instruction;
        let innermost = self.frames.last().filter(|_| self.frames.len() > 1);
        let is_in_try = innermost.is_some_and(|frame| frame.kind == Kind::Try);
        match opcode {
            "block" => self.enter(Kind::Block, instruction),
            "loop" => self.enter(Kind::Loop, instruction),
            "if" => self.enter(Kind::If, instruction),
            "try" | "try_table" => self.enter(Kind::Try, instruction),
            "else" if innermost.is_some_and(|it| it.otherwise.is_some()) => self.start_else(place),
            "catch" | "catch_all" if is_in_try => self.start_catch(instruction),
            "end" if innermost.is_some() => self.leave(place),
            "delegate" if is_in_try => {
                self.name_try(instruction, 1);
                self.leave(place);
            }
            "else" | "catch" | "catch_all" | "end" | "delegate" => {
                self.blocks.fault(place.span(), format!("this '{opcode}' belongs to no construct"));
            }
            "rethrow" => self.name_try(instruction, 0),
            // Validation asks for one after an endless loop, and tools add or drop it freely.
            "unreachable" if !self.blocks.is_entered() => {}
            _ if opcode == "br" || opcode.starts_with("br_") => self.branch(instruction),
            _ => return false,
        }
        true
    }

    pub fn enter_function(&mut self, signature: Rc<Signature>) {
        let frame = self.frame(Kind::Block, None, signature);
        self.frames.push(frame);
    }

    pub fn leave_function(&mut self, place: Item, is_whole: bool) {
        if is_whole && self.frames.len() > 1 {
            self.blocks.fault(place.span(), "the function lacks an 'end'".into());
        }
        let results = self.frames[0].signature.results.len();
        while !self.frames.is_empty() {
            self.leave(place);
        }
        if !is_whole {
            self.stack.settle(&mut self.blocks);
        } else if self.blocks.is_entered() {
            let end = line(opcode_text("end"), LineKind::Terminator, place);
            self.stack.apply(&mut self.blocks, end, (results, 0), None);
            self.blocks.mark_return();
        }
    }

    fn frame(&mut self, kind: Kind, id: Option<String>, signature: Rc<Signature>) -> Frame {
        let mut target = self.blocks.target(if kind == Kind::Loop { "loop" } else { "end" });
        if let Some(id) = id.as_ref().filter(|id| naming(id) == Naming::Given) {
            (target.name, target.naming) = (id.clone(), Naming::Given);
        }
        let outer_tries = self.frames.last().map_or(0, |outer| outer.try_depth);
        Frame {
            kind,
            id,
            signature,
            target,
            is_targeted: false,
            forwarded: Vec::new(),
            otherwise: None,
            header: 0,
            region: None,
            outer_floor: self.stack.floor,
            try_depth: outer_tries + usize::from(kind == Kind::Try),
        }
    }

    fn enter(
        &mut self,
        kind: Kind,
        Instruction { opcode, place, mut immediates, .. }: Instruction,
    ) {
        let id = immediates.next_if(Item::is_id).map(name_of);
        let signature = self.module.type_use(&mut immediates).unwrap_or_default();
        let mut frame = self.frame(kind, id, signature.clone());
        let (parameters, mut text) = (signature.parameters.len(), opcode_text(opcode));
        match kind {
            Kind::Block => {}
            Kind::Loop => {
                self.pass_values("loop", parameters, place);
                self.blocks.place(frame.target.clone());
                frame.region = self.blocks.open_region(self.blocks.count(), true);
                self.take_values("param", &signature.parameters, place);
            }
            Kind::If | Kind::Try => {
                let handlers: Vec<_> =
                    immediates.filter_map(|it| self.handler(&mut text, it)).collect();
                let header = line(text, LineKind::Terminator, place);
                self.stack.apply(
                    &mut self.blocks,
                    header,
                    (usize::from(kind == Kind::If), 0),
                    None,
                );
                frame.header = self.blocks.count() - 1;
                frame.region = self.blocks.open_region(frame.header, false);
                let body = self.blocks.target(if kind == Kind::If { "then" } else { "try" });
                self.blocks.builder.edge(body.label, if kind == Kind::If { "T" } else { "" });
                self.blocks.place(body);
                if kind == Kind::If {
                    let otherwise = self.blocks.target("else");
                    self.blocks.builder.edge(otherwise.label, "F");
                    frame.otherwise = Some((otherwise, self.stack.copy(parameters)));
                }
                for label in handlers {
                    self.blocks.builder.edge(label, "catch");
                }
            }
        }
        self.stack.floor = self.stack.top(parameters);
        if let Some(id) = &frame.id {
            self.labels.entry(id.clone()).or_default().push(self.frames.len());
        }
        self.frames.push(frame);
    }

    /// A clause of `try_table`, such as `(catch $tag $label)`.
    fn handler(&mut self, text: &mut Text, clause: Item) -> Option<Label> {
        let (mut inside, mut members) = (Text::default(), clause.tail());
        if !clause.head().starts_with("catch_all") {
            self.module.push_reference(&mut inside, Space::Tag, members.next()?);
        }
        let frame = self.push_label(&mut inside, members.next()?);
        push_list(text, clause.head(), &inside);
        frame.map(|frame| self.frames[frame].target.label)
    }

    fn start_else(&mut self, place: Item) {
        self.end_arm(place);
        if let Some((target, parameters)) =
            self.frames.last_mut().and_then(|it| it.otherwise.take())
        {
            self.blocks.place(target);
            self.stack.restore(parameters);
        }
    }

    fn start_catch(&mut self, instruction: Instruction) {
        self.end_arm(instruction.place);
        let (target, header) =
            (self.blocks.target("catch"), self.frames[self.frames.len() - 1].header);
        self.blocks.builder.edge_from(header, target.label, EdgeKind::Flow, "catch");
        self.blocks.place(target);
        let tag = instruction.immediates.first().and_then(|it| self.module.find(Space::Tag, it));
        let count = tag.and_then(|tag| tag.signature.as_ref()).map_or(0, |it| it.parameters.len());
        let text = self.module.instruction_text(instruction);
        self.stack.define(&mut self.blocks, line(text, LineKind::Effect, instruction.place), count);
    }

    /// Control goes from here to the end of the innermost construct.
    fn end_arm(&mut self, place: Item) {
        let last = self.frames.len() - 1;
        self.frames[last].is_targeted |= self.blocks.is_entered();
        self.pass_values("end", self.frames[last].signature.results.len(), place);
        self.stack.unwind();
        let frame = &mut self.frames[last];
        let mut waiting = self.blocks.skip_to(frame.target.label);
        // The shorter list is the one that is copied, so that nested constructs take linear time.
        if waiting.len() > frame.forwarded.len() {
            std::mem::swap(&mut waiting, &mut frame.forwarded);
        }
        frame.forwarded.append(&mut waiting);
    }

    fn leave(&mut self, place: Item) {
        let last = self.frames.len() - 1;
        if self.frames[last].otherwise.is_some() {
            self.start_else(place);
        }
        let Frame { kind, is_targeted, .. } = self.frames[last];
        // A `block` that no branch names has no effect on the graph.
        let is_join = kind != Kind::Loop && (is_targeted || kind != Kind::Block);
        if is_join {
            self.end_arm(place);
        } else if kind == Kind::Loop && self.blocks.is_entered() {
            self.stack.settle(&mut self.blocks);
            let after = self.blocks.target("next");
            self.blocks.place(after);
        }
        let Some(frame) = self.frames.pop() else { return };
        self.stack.floor = frame.outer_floor;
        if let Some(frames) = frame.id.and_then(|id| self.labels.get_mut(&id)) {
            frames.pop();
        }
        if let Some(region) = frame.region {
            self.blocks.close_region(region, is_join || is_targeted);
        }
        if is_join && frame.is_targeted {
            self.blocks.resume(frame.forwarded);
            self.blocks.place(frame.target);
            self.take_values("result", &frame.signature.results, place);
        }
    }

    /// The line that hands values to the next block, where no branch does.
    fn pass_values(&mut self, opcode: &str, count: usize, place: Item) {
        if count > 0 && self.blocks.is_entered() {
            let line = line(opcode_text(opcode), LineKind::Effect, place);
            self.stack.apply(&mut self.blocks, line, (count, 0), None);
        }
        self.stack.settle(&mut self.blocks);
    }

    /// The line that names the values with which a block is entered.
    fn take_values(&mut self, opcode: &str, types: &[Text], place: Item) {
        let mut text = opcode_text(opcode);
        for value_type in types {
            text.append(value_type);
        }
        if !types.is_empty() {
            self.stack.define(&mut self.blocks, line(text, LineKind::Effect, place), types.len());
        }
    }
}
