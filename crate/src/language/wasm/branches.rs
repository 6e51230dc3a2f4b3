//! The instructions that name a label.

use super::function::{Lister, line};
use super::immediates::{integer, opcode_text, push_literal};
use super::instructions::Instruction;
use super::module::name_of;
use super::tree::Item;
use crate::listing::{LineKind, Meaning, Text, TokenKind};

impl Lister<'_> {
    pub fn branch(&mut self, Instruction { opcode, place, mut immediates, .. }: Instruction) {
        let mut text = opcode_text(opcode);
        let labels = immediates.split_while(Item::is_index);
        let frames: Vec<_> = labels.map(|label| self.push_label(&mut text, label)).collect();
        for item in immediates {
            text.append(&self.module.type_text(item));
        }
        if frames.is_empty() {
            self.blocks.fault(place.span(), format!("this '{opcode}' lacks its label"));
        }
        let carried = frames.iter().flatten().next().map_or(0, |it| self.frames[*it].arity());
        // The captions of the edges, and what is left on the stack if the branch is not taken.
        let (captions, pops, pushes) = match opcode {
            "br" => (None, carried, 0),
            "br_table" => (None, carried + 1, 0),
            "br_if" => (Some(["T", "F"]), carried + 1, carried),
            "br_on_null" => (Some(["null", "not null"]), carried + 1, carried + 1),
            "br_on_non_null" => (Some(["not null", "null"]), carried, carried.saturating_sub(1)),
            _ if opcode.ends_with("_fail") => (Some(["fails", "cast"]), carried, carried),
            _ => (Some(["cast", "fails"]), carried, carried),
        };
        let kind = if opcode == "br" { LineKind::Jump } else { LineKind::Terminator };
        self.stack.apply(&mut self.blocks, line(text, kind, place), (pops, pushes), None);
        for (index, frame) in frames.iter().enumerate() {
            let caption = match captions {
                Some([taken, _]) => taken.into(),
                None if opcode == "br" => String::new(),
                None if index + 1 == frames.len() => "default".into(),
                None => index.to_string(),
            };
            if let Some(frame) = frame {
                self.blocks.builder.edge(self.frames[*frame].target.label, caption);
            }
        }
        if let Some([_, not_taken]) = captions {
            let next = self.blocks.target("next");
            self.blocks.builder.edge(next.label, not_taken);
            self.blocks.place(next);
        } else {
            self.stack.unwind();
        }
    }

    /// `rethrow` and `delegate` name a handler and no block, so the line counts only the `try`
    /// constructs that they pass. Their label is counted from so many constructs further out.
    pub fn name_try(&mut self, instruction: Instruction, skipped: usize) {
        let Instruction { opcode, place, immediates, .. } = instruction;
        let (mut text, innermost) = (opcode_text(opcode), self.frames.len() - 1 - skipped);
        if let Some(frame) = immediates.first().and_then(|it| self.find_frame(it, innermost)) {
            let [inner, outer] = [innermost, frame].map(|index| self.frames[index].try_depth);
            push_literal(&mut text, &inner.saturating_sub(outer).to_string());
        }
        if opcode == "rethrow" {
            self.stack.define(&mut self.blocks, line(text, LineKind::Terminator, place), 0);
            self.stack.unwind();
        } else {
            self.stack.define(&mut self.blocks, line(text, LineKind::Effect, place), 0);
        }
    }

    /// Gives the frame that the label names.
    pub fn push_label(&mut self, text: &mut Text, label: Item) -> Option<usize> {
        let frame = self.find_frame(label, self.frames.len() - 1);
        let meaning = frame.map_or(Meaning::Spelling, |it| self.frames[it].target.label.meaning());
        text.push_word(TokenKind::Label, meaning, label.text());
        self.frames[frame?].is_targeted = true;
        frame
    }

    fn find_frame(&mut self, label: Item, innermost: usize) -> Option<usize> {
        let frame = match label.is_id() {
            true => self.labels.get(&name_of(label)).and_then(|frames| frames.last().copied()),
            false => {
                integer(label.text()).and_then(|it| innermost.checked_sub(it.try_into().ok()?))
            }
        };
        if frame.is_none() {
            self.blocks.fault(label.span(), format!("label {} is not defined", label.text()));
        }
        frame
    }
}
