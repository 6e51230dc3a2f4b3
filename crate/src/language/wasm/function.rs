//! Lists a function: its signature, its locals, and the instructions that do not branch.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::control::Frame;
use super::immediates::{integer, opcode_text, push_literal};
use super::instructions::{Instruction, Instructions};
use super::module::{Field, Module, Space, name_of, naming};
use super::operators::Arity;
use super::stack::Stack;
use super::tree::{Item, Items, Tree};
use super::types::{Signature, declared, push_list, push_types};
use crate::diagnostic::Diagnostic;
use crate::digest;
use crate::language::comments;
use crate::listing::{Line, LineKind, Meaning, Naming, Position, Text, TokenKind};
use crate::reader::Listed;

pub(super) struct Lister<'m> {
    pub module: &'m Module,
    pub blocks: Blocks,
    pub stack: Stack,
    /// The constructs around the next instruction, of which the first is the function.
    pub frames: Vec<Frame>,
    /// The frames that each label's id stands for, the innermost last.
    pub labels: FxHashMap<String, Vec<usize>>,
    /// A digest of the type of each. Their indices are those of their values.
    local_types: Vec<u64>,
    local_ids: FxHashMap<String, usize>,
}

pub(super) fn list(module: &Module, text: &str, field: &Field) -> Listed {
    let tree = Tree::parse(text, field.span.range().start);
    let name = module.entity(field).map_or("", |entity| &entity.name);
    let mut lister = Lister {
        module,
        blocks: Blocks::new(name),
        stack: Stack::default(),
        frames: Vec::new(),
        labels: FxHashMap::default(),
        local_types: Vec::new(),
        local_ids: FxHashMap::default(),
    };
    let (root, mut items) = (tree.root(), tree.root().tail());
    let mut place = root.members().next().unwrap_or(root);
    let entry = lister.blocks.target("entry");
    lister.blocks.place(entry);
    lister.blocks.current(place.span());
    items.split_while(|item| item.is_id() || item.head() == "export");
    let signature = lister.signature(name, &mut items);
    lister.locals(&mut items);
    lister.enter_function(signature);
    for instruction in Instructions::new(items, &module.operators) {
        place = instruction.place;
        if !lister.control(instruction) {
            lister.plain(instruction);
        }
    }
    if !tree.is_closed {
        lister.blocks.builder.cut_off(place.span());
    }
    lister.leave_function(place, tree.is_closed);
    lister.blocks.finish()
}

impl Lister<'_> {
    /// Any instruction after which control goes on to the next, or leaves the function.
    fn plain(&mut self, instruction: Instruction) {
        let Instruction { opcode, place, immediates, .. } = instruction;
        if !self.module.operators.knows(opcode) {
            let message = format!("'{opcode}' is not known; it is taken to go on to the next line");
            self.blocks.builder.diagnostics.push(Diagnostic::warning(place.span(), message));
        }
        let text = match immediates.first().filter(|_| opcode.starts_with("local.")) {
            Some(local) => self.local_text(opcode, local, immediates),
            None => self.module.instruction_text(instruction),
        };
        let is_leaf = matches!(opcode, "local.get" | "i32.const") && text.tokens.len() > 1;
        let short = is_leaf.then(|| without_opcode(&text));
        let (pops, pushes) = self.arity(instruction).or(instruction.folded_arity).unwrap_or((0, 0));
        let is_return = opcode.starts_with("return");
        let has_effect = ["call", "atomic", "grow"].iter().any(|part| opcode.contains(part));
        let kind = match opcode {
            "unreachable" | "throw" | "throw_ref" => LineKind::Terminator,
            _ if is_return => LineKind::Terminator,
            _ if has_effect || pushes == 0 && opcode != "local.set" => LineKind::Effect,
            _ => LineKind::Pure,
        };
        let is_call = matches!(opcode, "call" | "return_call");
        let line = Line { is_call, ..line(text, kind, place) };
        let pushes = if kind.is_terminator() { 0 } else { pushes };
        self.stack.apply(&mut self.blocks, line, (pops, pushes), short);
        if kind.is_terminator() {
            self.stack.unwind();
        }
        if is_return {
            self.blocks.mark_return();
        }
    }

    fn arity(&self, Instruction { opcode, mut immediates, .. }: Instruction) -> Option<Arity> {
        let module = self.module;
        let entity = |space| module.find(space, immediates.first()?);
        let of = |signature: &Signature, callee| {
            (signature.parameters.len() + callee, signature.results.len())
        };
        Some(match opcode {
            "call" | "return_call" => of(entity(Space::Func)?.signature.as_ref()?, 0),
            "call_ref" | "return_call_ref" => of(entity(Space::Type)?.signature.as_ref()?, 1),
            "throw" => of(entity(Space::Tag)?.signature.as_ref()?, 0),
            "call_indirect" | "return_call_indirect" => {
                immediates.next_if(Item::is_index);
                of(&*module.type_use(&mut immediates)?, 1)
            }
            "return" => (self.frames[0].signature.results.len(), 0),
            "struct.new" => (entity(Space::Type)?.field_count, 1),
            "array.new_fixed" => (integer(immediates.nth(1)?.text())?.try_into().ok()?, 1),
            _ => module.operators.arity(opcode)?,
        })
    }

    fn local_text(&mut self, opcode: &str, local: Item, immediates: Items) -> Text {
        let index = match local.is_id() {
            true => self.local_ids.get(&name_of(local)).copied(),
            false => integer(local.text()).and_then(|index| index.try_into().ok()),
        };
        let mut text = opcode_text(opcode);
        if let Some(index) = index.filter(|index| *index < self.local_types.len()) {
            let meaning = if opcode == "local.get" { Meaning::Uses } else { Meaning::Defines };
            let name = &self.blocks.builder.listing.values[index].name;
            text.push_word(TokenKind::Local, meaning(index), name);
            text.push(TokenKind::Type, Meaning::Digest(self.local_types[index]), "");
        } else {
            self.blocks.fault(local.span(), format!("local {} is not defined", local.text()));
            text.push_word(TokenKind::Local, Meaning::Spelling, local.text());
        }
        for extra in immediates.skip(1) {
            self.module.push_immediate(&mut text, opcode, extra);
        }
        text
    }

    fn signature(&mut self, name: &str, items: &mut Items) -> Rc<Signature> {
        let mut after_type = *items;
        after_type.list("type");
        let ids = declared(&mut after_type, "param");
        let (signature, mut text) =
            (self.module.type_use(items).unwrap_or_default(), Text::default());
        text.push(TokenKind::Keyword, Meaning::Spelling, "func");
        text.push_word(TokenKind::Global, Meaning::ANY, &format!("${name}"));
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let name = self.add_local(ids.get(index).and_then(|(id, _)| *id), parameter);
            let mut inside = Text::default();
            inside.push(TokenKind::Local, Meaning::Defines(index), &name);
            inside.append(parameter);
            push_list(&mut text, "param", &inside);
        }
        push_types(&mut text, "result", &signature.results);
        self.blocks.builder.listing.signature = text;
        signature
    }

    /// Their order is only numbering, so one line says how many there are of each type.
    fn locals(&mut self, items: &mut Items) {
        let (locals, mut counts) = (declared(items, "local"), BTreeMap::new());
        for (id, item) in &locals {
            let local_type = self.module.type_text(*item);
            self.add_local(*id, &local_type);
            counts.entry(local_type.string.clone()).or_insert((0, local_type)).0 += 1;
        }
        let mut text = opcode_text("local");
        for (count, local_type) in counts.values() {
            push_literal(&mut text, &count.to_string());
            text.push_word(TokenKind::Punctuation, Meaning::Spelling, "×");
            text.append(local_type);
        }
        if let Some((_, first)) = locals.first() {
            self.blocks.line(line(text, LineKind::Annotation, *first));
        }
    }

    /// Gives its name.
    fn add_local(&mut self, id: Option<Item>, local_type: &Text) -> String {
        let (index, id) = (self.local_types.len(), id.map(name_of));
        let name = format!("${}", id.clone().unwrap_or_else(|| index.to_string()));
        self.blocks.builder.new_value(&name, id.as_deref().map_or(Naming::Arbitrary, naming));
        self.local_ids.extend(id.map(|id| (id, index)));
        // The name of a defined type may be only a number.
        let words = local_type.tokens.iter().filter(|token| token.kind != TokenKind::Global);
        let digests = words.map(|token| digest::of_text(local_type.spelling(token)));
        self.local_types.push(digests.fold(1, digest::mix));
        name
    }
}

pub(super) fn line(text: Text, kind: LineKind, place: Item) -> Line {
    let position = comments::frame(place.position()).and_then(|it| Position::linked(vec![it]));
    Line { text, kind, span: place.span(), position, ..Line::default() }
}

fn without_opcode(text: &Text) -> Text {
    let mut short = Text::default();
    for token in &text.tokens[1..] {
        short.push_word(token.kind, token.meaning.clone(), text.spelling(token));
    }
    short
}
