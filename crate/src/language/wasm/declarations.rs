//! Lists the fields of a module other than the bodies of its functions.

use super::immediates::string_bytes;
use super::instructions::Instructions;
use super::module::{Field, Module, Space, defined_in, imported_as, name_of};
use super::tree::{Item, Items, Tree};
use super::types::{parenthesised, push_list};
use crate::diagnostic::Span;
use crate::listing::{Line, Listing, Meaning, Naming, Text, TokenKind};
use crate::reader::Builder;

/// The headings, in the order in which they are listed.
const SECTIONS: [&str; 9] =
    ["types", "imports", "globals", "memories", "tables", "tags", "exports", "elements", "data"];

struct Lister<'m> {
    module: &'m Module,
    builder: Builder,
    /// Each with its section.
    lines: Vec<(&'static str, Line)>,
}

pub(super) fn list(module: &Module, text: &str) -> Listing {
    let mut lister = Lister { module, builder: Builder::default(), lines: Vec::new() };
    lister.builder.listing = Listing::of_declarations();
    for field in &module.fields {
        let place = field.declaration.range();
        lister.field(field, Tree::parse(&text[..place.end], place.start).root());
    }
    let Lister { mut builder, mut lines, .. } = lister;
    for section in SECTIONS {
        for (index, (_, line)) in lines.extract_if(.., |(it, _)| *it == section).enumerate() {
            if index == 0 {
                let label = builder.label(section);
                builder.start_block(label, Span::default());
            }
            builder.line(line);
        }
    }
    builder.finish().0
}

impl Lister<'_> {
    fn field(&mut self, field: &Field, root: Item) {
        let (module, mut rest, mut target) = (self.module, root.tail(), Text::default());
        if let Some((space, first)) = field.entity {
            let items = defined_in(root).filter(|item| item.head().parse() == Ok(space));
            for (index, item) in (first..).zip(items) {
                self.entity(space, index, item, root);
            }
        } else if root.head() == "start" {
            for function in rest {
                module.push_reference(&mut target, Space::Func, function);
            }
            let mut text = self.start("", "start", "start", Naming::Fixed);
            text.append(&target);
            self.add("exports", text, root);
        } else if let Some((name, exported)) = rest.next().zip(rest.next())
            && let Some((space, index)) = exported.head().parse().ok().zip(exported.tail().next())
        {
            module.push_reference(&mut target, space, index);
            self.export(name, space, &target);
        }
    }

    fn entity(&mut self, space: Space, index: usize, item: Item, root: Item) {
        let (module, mut rest) = (self.module, item.tail());
        let entity = &module.spaces[space as usize][index];
        rest.next_if(Item::is_id);
        let interface = rest.split_while(|it| matches!(it.head(), "export" | "import"));
        for name in interface.filter(|it| it.head() == "export").flat_map(Item::tail) {
            let mut target = Text::default();
            space.push_name(&mut target, &entity.name);
            self.export(name, space, &target);
        }
        let import = imported_as(root);
        let is_recursive = root.head() == "rec" && root.tail().nth(1).is_some();
        let is_signature = rest.first().is_some_and(|definition| definition.head() == "func");
        let section = match space {
            _ if import.is_some() => "imports",
            Space::Type if entity.is_referenced || is_recursive || !is_signature => "types",
            Space::Func | Space::Type => return,
            Space::Global => "globals",
            Space::Memory => "memories",
            Space::Table => "tables",
            Space::Tag => "tags",
            Space::Elem => "elements",
            Space::Data => "data",
        };
        let (name, spelling) = (space.qualified(&entity.name), format!("${}", entity.name));
        let mut text = self.start(space.into(), &name, &spelling, entity.naming);
        if let Some(strings) = import {
            let mut inside = Text::default();
            for string in strings {
                push_string(&mut inside, string.alone());
            }
            push_list(&mut text, "import", &inside);
        }
        match (space, &entity.signature) {
            (Space::Func | Space::Tag, Some(signature)) => signature.push_to(&mut text),
            (Space::Type, _) => {
                if is_recursive {
                    text.push_word(TokenKind::Keyword, Meaning::Spelling, "rec");
                }
                for member in rest {
                    text.append(&module.type_text(member));
                }
            }
            _ => self.push_contents(&mut text, space, rest),
        }
        self.add(section, text, item);
    }

    /// Types, limits, offsets and initial values, without what is the default.
    fn push_contents(&self, text: &mut Text, space: Space, mut rest: Items) {
        let module = self.module;
        if space == Space::Global {
            text.append(&rest.next().map(|item| module.type_text(item)).unwrap_or_default());
            return self.push_expression(text, rest);
        }
        while let Some(item) = rest.first() {
            if item.is_string() {
                push_string(text, rest.split_while(Item::is_string));
                continue;
            }
            rest.next();
            match item.head() {
                "memory" | "table" => {
                    let owner = if space == Space::Data { Space::Memory } else { Space::Table };
                    for index in item.tail().filter(|it| module.index(owner, *it) != Some(0)) {
                        module.push_reference(text, owner, index);
                    }
                }
                "offset" | "item" => self.push_expression(text, item.tail()),
                "data" => push_string(text, item.tail()),
                "elem" => {
                    for function in item.tail() {
                        self.push_element(text, function);
                    }
                }
                head if head.contains('.') => self.push_expression(text, item.alone()),
                _ if space == Space::Elem => self.push_element(text, item),
                _ if item.text() == "i32" => {}
                _ => module.push_immediate(text, "", item),
            }
        }
    }

    fn push_element(&self, text: &mut Text, item: Item) {
        if item.is_index() {
            self.module.push_reference(text, Space::Func, item);
        } else if item.head().contains('.') {
            self.push_expression(text, item.alone());
        } else if !matches!(&*self.module.type_text(item).string, "func" | "funcref") {
            text.append(&self.module.type_text(item));
        }
    }

    fn push_expression(&self, text: &mut Text, items: Items) {
        for instruction in Instructions::new(items, &self.module.operators) {
            match instruction.immediates.first().filter(|_| instruction.opcode == "ref.func") {
                Some(function) => self.module.push_reference(text, Space::Func, function),
                None => text.append(&parenthesised(&self.module.instruction_text(instruction))),
            }
        }
    }

    fn export(&mut self, name: Item, space: Space, target: &Text) {
        let spelling = format!("\"{}\"", name_of(name));
        let mut text =
            self.start("export", &format!("export {spelling}"), &spelling, Naming::Fixed);
        push_list(&mut text, space.into(), target);
        self.add("exports", text, name);
    }

    fn start(&mut self, keyword: &str, name: &str, spelling: &str, naming: Naming) -> Text {
        let (mut text, value) = (Text::default(), self.builder.new_value(name, naming));
        text.push(TokenKind::Keyword, Meaning::Spelling, keyword);
        text.push_word(TokenKind::Global, Meaning::Defines(value), spelling);
        text
    }

    fn add(&mut self, section: &'static str, text: Text, place: Item) {
        self.lines.push((section, Line { text, span: place.span(), ..Line::default() }));
    }
}

/// Strings in a row are one.
fn push_string(text: &mut Text, strings: Items) {
    let mut spelling = String::from('"');
    for byte in strings.flat_map(|string| string_bytes(string.text())) {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => spelling.push(byte.into()),
            _ => spelling.push_str(&format!("\\{byte:02x}")),
        }
    }
    text.push_word(TokenKind::String, Meaning::Spelling, &(spelling + "\""));
}
