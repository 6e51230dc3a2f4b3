//! Types, each in one spelling.

use std::rc::Rc;

use super::module::{Module, Space, name_of};
use super::tree::{Item, Items};
use crate::listing::{Meaning, Text, TokenKind};

/// No type has more lists within one another.
const DEEPEST_TYPE: usize = 8;

/// Engines refuse a type with more parameters or results.
const MOST_VALUES: usize = 1000;

#[derive(Default)]
pub(super) struct Signature {
    pub parameters: Vec<Text>,
    pub results: Vec<Text>,
}

impl Module {
    /// Takes `(type $t)`, `(param ...)` and `(result ...)`. `None` if the type is not defined.
    pub fn type_use(&self, items: &mut Items) -> Option<Rc<Signature>> {
        let index = items.list("type").and_then(|list| list.tail().next());
        let [parameters, results] = ["param", "result"].map(|head| {
            let types = declared(items, head).into_iter().take(MOST_VALUES);
            types.map(|(_, item)| self.type_text(item)).collect::<Vec<_>>()
        });
        match index.filter(|_| parameters.is_empty() && results.is_empty()) {
            Some(index) => self.find(Space::Type, index)?.signature.clone(),
            None => Some(Rc::new(Signature { parameters, results })),
        }
    }

    pub fn type_text(&self, item: Item) -> Text {
        self.nested_type(item, DEEPEST_TYPE)
    }

    /// Notes what instructions need to know of an entity.
    pub(super) fn describe(&mut self, space: Space, index: usize, mut definition: Item) {
        while let Some(inner) = definition.tail().last().filter(|_| is_wrapper(definition)) {
            definition = inner;
        }
        let mut items = definition.tail();
        items.split_while(|item| item.is_id() || matches!(item.head(), "export" | "import"));
        let has_signature = matches!(definition.head(), "func" | "tag");
        let signature = if has_signature { self.type_use(&mut items) } else { None };
        let (entity, fields) =
            (&mut self.spaces[space as usize][index], declared(&mut items, "field"));
        (entity.signature, entity.field_count) = (signature, fields.len());
        let ids = fields.into_iter().enumerate();
        entity.field_ids = ids.filter_map(|(at, (id, _))| Some((name_of(id?), at))).collect();
    }

    fn nested_type(&self, item: Item, depth: usize) -> Text {
        let mut text = Text::default();
        if item.is_index() {
            self.push_reference(&mut text, Space::Type, item);
        } else if let Some(short) = abbreviation(item) {
            text.push(TokenKind::Type, Meaning::Spelling, &short);
        } else if !item.is_list() || depth == 0 {
            text.push(TokenKind::Type, Meaning::Spelling, &item.text().replace(['\n', '\r'], " "));
        } else {
            let (mut items, mut inside) = (item.tail(), Text::default());
            for head in ["param", "result", "field"] {
                let types = declared(&mut items, head).into_iter();
                let types: Vec<_> = types.map(|(_, it)| self.nested_type(it, depth - 1)).collect();
                push_types(&mut inside, head, &types);
            }
            for member in items {
                inside.append(&self.nested_type(member, depth - 1));
            }
            push_list(&mut text, item.head(), &inside);
        }
        text
    }
}

impl Signature {
    pub fn push_to(&self, text: &mut Text) {
        push_types(text, "param", &self.parameters);
        push_types(text, "result", &self.results);
    }
}

/// Takes lists such as `(local $x i32)` and `(local i32 i64)`, and gives each type with its id.
pub(super) fn declared<'a>(items: &mut Items<'a>, head: &str) -> Vec<(Option<Item<'a>>, Item<'a>)> {
    let mut found = Vec::new();
    while let Some(list) = items.list(head) {
        let mut members = list.tail();
        let id = members.next_if(Item::is_id);
        found.extend(members.map(|member| (id, member)));
    }
    found
}

/// Adds `(result i32 i64)` or the like, unless there are no types.
pub(super) fn push_types(text: &mut Text, head: &str, types: &[Text]) {
    let mut inside = Text::default();
    for member in types {
        inside.append(member);
    }
    if !types.is_empty() {
        push_list(text, head, &inside);
    }
}

pub(super) fn push_list(text: &mut Text, head: &str, inside: &Text) {
    let mut list = Text::default();
    list.push(TokenKind::Keyword, Meaning::Spelling, head);
    list.append(inside);
    text.append(&parenthesised(&list));
}

pub(super) fn parenthesised(inside: &Text) -> Text {
    let mut text = Text::default();
    text.push(TokenKind::Punctuation, Meaning::Spelling, "(");
    text.string.push_str(&inside.string);
    text.tokens.extend(inside.tokens.iter().cloned().map(|mut token| {
        token.range = token.range.start + 1..token.range.end + 1;
        token
    }));
    text.push(TokenKind::Punctuation, Meaning::Spelling, ")");
    text
}

fn is_wrapper(item: Item) -> bool {
    matches!(item.head(), "type" | "sub" | "shared")
}

/// `funcref` for `(ref null func)`, and so on.
fn abbreviation(item: Item) -> Option<String> {
    let mut members = item.tail();
    members.next_if(|first| item.head() == "ref" && first.text() == "null")?;
    let heap = members.next_if(|heap| !heap.is_index() && !heap.is_list())?.text();
    Some(match heap.strip_prefix("no") {
        Some("ne") => "nullref".into(),
        Some(rest) => format!("null{rest}ref"),
        None => format!("{heap}ref"),
    })
}
