//! Lists a function.

use super::data;
use super::flow::Cfg;
use super::instruction_set::{Flow, Writes, starts_among};
use super::operands::{Word, operands, push_operand, push_separator, written};
use super::program::{Function, Program, symbol_of};
use super::statement::{Instruction, is_number, is_private, names};
use crate::listing::{Exit, Line, LineKind, Meaning, Naming, Noise, Text, TokenKind};
use crate::reader::{Builder, Label, Listed};

struct Lister<'a> {
    cfg: &'a Cfg<'a>,
    builder: Builder,
    /// For each block.
    labels: Vec<Label>,
}

pub(super) fn list(program: &Program, text: &str, function: &Function) -> Listed {
    let (cfg, mut builder) = (Cfg::new(program, text, function), Builder::new(&function.name));
    let signature = &mut builder.listing.signature;
    signature.push(TokenKind::Global, Meaning::ANY, &function.symbol);
    program.push_linkage(signature, &function.symbol);
    let section = data::section_kind(&function.section, &function.symbol);
    if !["", ".text"].contains(&section) && !section.contains("__text") {
        signature.push_word(TokenKind::Keyword, Meaning::Spelling, section);
        signature.mark_noise(signature.tokens.len() - 1, Noise::ATTRIBUTES);
    }
    let mut own_labels = vec![None; cfg.starts.len()];
    for label in (0..function.labels.len()).filter(|label| cfg.is_target[*label]) {
        own_labels[cfg.block_at(label)].get_or_insert(&function.labels[label]);
    }
    let labels = own_labels.iter().enumerate().map(|(block, own)| match own {
        Some((name, ..)) if is_number(name) => builder.new_label(&format!("{name} ({block})")),
        Some((name, ..)) => builder.new_label(name),
        None if block == 0 => builder.new_label("entry"),
        None => builder.new_label(&format!("next{block}")),
    });
    let mut lister = Lister { cfg: &cfg, labels: labels.collect(), builder };
    for (block, own) in own_labels.into_iter().enumerate() {
        let first = function.code.get(cfg.starts[block]).map_or(function.span, |code| code.span);
        let started =
            lister.builder.start_block(lister.labels[block], own.map_or(first, |it| it.2));
        started.given_name = own.map(|it| it.0.clone()).filter(|name| !is_private(name));
        lister.fill(block);
    }
    if function.is_cut_off {
        lister.builder.cut_off(function.code.last().map_or(function.span, |last| last.span));
    }
    lister.builder.diagnostics.extend(cfg.notes.iter().cloned());
    lister.builder.finish()
}

impl Lister<'_> {
    fn fill(&mut self, block: usize) {
        let cfg = self.cfg;
        for index in cfg.range(block) {
            let line = self.line(index);
            self.builder.line(line);
        }
        for (to, caption) in &cfg.edges[block] {
            self.builder.edge(self.labels[*to], caption);
        }
        let last = cfg.last_flow(block);
        let may_leave = matches!(last, Some(Flow::Return | Flow::Jump(_) | Flow::Indirect));
        if let Some(listed) = self.builder.block().filter(|it| may_leave && it.edges.is_empty()) {
            listed.exit = Some(Exit::Return);
        }
    }

    fn line(&mut self, index: usize) -> Line {
        let Cfg { function, program, text: source, .. } = self.cfg;
        let (instruction, code) = (function.instruction(source, index), &function.code[index]);
        let (flow, writes) = (self.cfg.flows[index], written(program.set, instruction));
        if !instruction.is_well_formed() {
            self.builder.fault(code.span, "this is no instruction");
        }
        let mut text = Text::default();
        for prefix in instruction.prefixes.split_whitespace() {
            text.push_word(TokenKind::Keyword, Meaning::Spelling, prefix);
        }
        text.push_word(TokenKind::Opcode, Meaning::Spelling, instruction.mnemonic);
        match flow {
            Flow::Jump(target) | Flow::Branch(target) | Flow::Call(target)
                if let Some(front) = instruction.operands.strip_suffix(target)
                    && !target.is_empty() =>
            {
                let count = self.push_operands(
                    &mut text,
                    front.trim_end_matches([',', ' ', '\t']),
                    writes,
                    index,
                );
                push_separator(&mut text, usize::from(count > 0 && front.contains(',')));
                self.push_target(&mut text, target, index);
            }
            _ => _ = self.push_operands(&mut text, instruction.operands, writes, index),
        }
        data::show_constant(&mut text);
        let kind = match flow {
            Flow::Jump(_) if self.cfg.target(index).is_some() => LineKind::Jump,
            Flow::Next if text.defined().next().is_some() && !has_effect(instruction) => {
                LineKind::Pure
            }
            Flow::Next | Flow::Call(_) | Flow::Breakpoint => LineKind::Effect,
            _ => LineKind::Terminator,
        };
        let is_call = matches!(flow, Flow::Call(name) | Flow::Jump(name) if !name.is_empty())
            && kind != LineKind::Jump;
        Line {
            text,
            kind,
            is_call,
            span: code.span,
            position: code.position.clone(),
            ..Line::default()
        }
    }

    /// Gives how many there are.
    fn push_operands(&mut self, text: &mut Text, all: &str, writes: Writes, index: usize) -> usize {
        let operands = operands(all);
        for (at, operand) in operands.iter().enumerate() {
            let is_written = match writes {
                Writes::Nothing => false,
                Writes::First(count) => at < count,
                Writes::UpdatesFirst => at == 0,
                Writes::Last | Writes::UpdatesLast => at + 1 == operands.len(),
            };
            // The registers in an address are only read.
            let is_written = is_written && !operand.contains(['(', '[', ':']);
            let is_updated = matches!(writes, Writes::UpdatesFirst | Writes::UpdatesLast);
            push_separator(text, at);
            push_operand(text, self.cfg.program.set, operand, &mut |text, word| match word {
                Word::Symbol(name) => self.push_symbol(text, name, index),
                Word::Register(name) => {
                    let value = self.builder.value(name, Naming::Fixed);
                    if is_written && is_updated {
                        text.push(TokenKind::Local, Meaning::Uses(value), "");
                    }
                    let meaning = if is_written { Meaning::Defines } else { Meaning::Uses };
                    text.push(TokenKind::Local, meaning(value), name);
                }
            });
        }
        operands.len()
    }

    fn push_target(&mut self, text: &mut Text, target: &str, index: usize) {
        let Cfg { function, program, .. } = self.cfg;
        let symbol = symbol_of(target);
        let is_local = is_private(symbol) || symbol.strip_suffix(['f', 'b']).is_some_and(is_number);
        let is_call = matches!(self.cfg.flows[index], Flow::Call(_));
        let is_defined =
            function.label(symbol, index).is_some() || program.code_labels.contains(symbol);
        if is_local && !is_defined && !is_call {
            // The builder reports it, unless the text is cut off.
            return text.push(TokenKind::Label, self.builder.label(symbol).meaning(), target);
        }
        self.push_symbol(text, symbol, index);
        if let Some((_, modifier)) = target.rsplit_once('@').filter(|_| symbol.len() < target.len())
        {
            text.push(TokenKind::Keyword, Meaning::Spelling, &format!("@{modifier}"));
        }
    }

    fn push_symbol(&mut self, text: &mut Text, name: &str, index: usize) {
        let Cfg { function, program, .. } = self.cfg;
        let (kind, meaning) = match function.label(name, index) {
            Some(label) if self.cfg.is_target[label] => {
                (TokenKind::Label, self.labels[self.cfg.block_at(label)].meaning())
            }
            Some(label) => {
                // It starts no block, so it goes by how far it is from here.
                let at = function.labels[label].1;
                let distance = Meaning::Digest((at as u64).wrapping_sub(index as u64));
                (TokenKind::Label, self.high_part(at).map_or(distance, |it| program.meaning(it)))
            }
            None => (TokenKind::Global, program.meaning(name)),
        };
        text.push(kind, meaning, name);
    }

    /// In RISC-V, `%pcrel_lo(.Lpcrel_hi0)` stands for the symbol of the instruction at that label.
    fn high_part(&self, index: usize) -> Option<&str> {
        let Cfg { function, text, .. } = self.cfg;
        let instruction =
            (index < function.code.len()).then(|| function.instruction(text, index))?;
        names(instruction.operands).nth(2).filter(|_| instruction.mnemonic == "auipc")
    }
}

fn has_effect(instruction: Instruction) -> bool {
    !instruction.prefixes.is_empty() || starts_among(instruction.mnemonic, "pop xchg amo st cas")
}
