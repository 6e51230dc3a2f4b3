//! Finds the fields of a module, and names what its indices stand for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::{COMPONENT, DAMAGE};
use super::immediates::{integer, string_bytes};
use super::operators::Operators;
use super::tree::{Item, Items, Lexer, Tree};
use super::types::Signature;
use crate::diagnostic::{Diagnostic, Span};
use crate::listing::{Meaning, Naming, Text, TokenKind};

/// In bytes. A name is spelled out wherever its index stands.
const LONGEST_NAME: usize = 4096;

/// An index space.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Space {
    Func,
    Global,
    Memory,
    Table,
    Tag,
    Type,
    Elem,
    Data,
}

#[derive(Default)]
pub(super) struct Module {
    pub fields: Vec<Field>,
    /// The fields that define a function.
    pub bodies: Vec<usize>,
    pub operators: Operators,
    pub spaces: [Vec<Entity>; 8],
    ids: [FxHashMap<String, usize>; 8],
}

pub(super) struct Field {
    pub span: Span,
    /// All of it but the code of a function.
    pub declaration: Span,
    /// What it defines or imports. A `rec` defines several in a row.
    pub entity: Option<(Space, usize)>,
}

/// What an index stands for.
#[derive(Default)]
pub(super) struct Entity {
    /// Unique in its space.
    pub name: String,
    pub naming: Naming,
    /// Of a function, a tag or a function type.
    pub signature: Option<Rc<Signature>>,
    /// Of a type: it is named other than as a signature, which is spelled out where it is used.
    pub is_referenced: bool,
    /// Of a struct type, how many fields it has and the indices of those with an id.
    pub field_count: usize,
    pub field_ids: FxHashMap<String, usize>,
}

impl Module {
    pub fn new(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Module {
        let (mut module, trees) = (Module::default(), fields(text, diagnostics));
        let mut definitions = Vec::new();
        for tree in &trees {
            let root = tree.root();
            let first = definitions.len();
            for item in defined_in(root) {
                let Ok(space) = item.head().parse::<Space>() else { continue };
                definitions.push((space, module.add(space, item), item));
            }
            let mut declaration = root.span();
            if root.head() == "func" && imported_as(root).is_none() {
                let code = root.tail().find(|it| !it.is_id() && it.head() != "export");
                declaration.end = code.map_or(declaration.end, |code| code.span().start);
                module.bodies.push(module.fields.len());
            }
            let entity = definitions.get(first).map(|(space, index, _)| (*space, *index));
            module.fields.push(Field { span: root.span(), declaration, entity });
        }
        for word in trees.iter().flat_map(referenced_types) {
            let index = module.index(Space::Type, word).unwrap_or(usize::MAX);
            if let Some(entity) = module.spaces[Space::Type as usize].get_mut(index) {
                entity.is_referenced = true;
            }
        }
        module.name_after_interface(&trees);
        // A function may come before its type.
        for wants_types in [true, false] {
            for &(space, index, item) in &definitions {
                if (space == Space::Type) == wants_types {
                    module.describe(space, index, item);
                }
            }
        }
        module
    }

    pub fn entity(&self, field: &Field) -> Option<&Entity> {
        field.entity.map(|(space, index)| &self.spaces[space as usize][index])
    }

    pub fn index(&self, space: Space, word: Item) -> Option<usize> {
        match word.is_id() {
            true => self.ids[space as usize].get(&name_of(word)).copied(),
            false => integer(word.text())?.try_into().ok(),
        }
    }

    pub fn find(&self, space: Space, word: Item) -> Option<&Entity> {
        self.spaces[space as usize].get(self.index(space, word)?)
    }

    /// What the text does not define goes by its spelling, since a function may be pasted alone.
    pub fn push_reference(&self, text: &mut Text, space: Space, word: Item) {
        let name = self.find(space, word).map_or_else(|| name_of(word), |it| it.name.clone());
        space.push_name(text, &name);
    }

    fn add(&mut self, space: Space, item: Item) -> usize {
        let index = self.spaces[space as usize].len();
        let mut entity = Entity { name: index.to_string(), ..Entity::default() };
        if let Some(id) = item.tail().next_if(Item::is_id) {
            entity.name = name_of(id);
            entity.naming = naming(&entity.name);
            self.ids[space as usize].entry(entity.name.clone()).or_insert(index);
        }
        self.spaces[space as usize].push(entity);
        index
    }

    /// What has only a number takes the name under which it is imported or exported.
    fn name_after_interface(&mut self, trees: &[Tree]) {
        for (at, tree) in trees.iter().enumerate() {
            let root = tree.root();
            let (outer_name, entity) = if root.head() == "export" {
                let target = root.tail().nth(1).and_then(|target| {
                    let space = target.head().parse().ok()?;
                    Some((space, self.index(space, target.tail().next()?)?))
                });
                (root.tail().next(), target)
            } else {
                let export = root.tail().find(|item| item.head() == "export");
                let name = imported_as(root).or(export.map(Item::tail));
                (name.and_then(|strings| strings.last()), self.fields[at].entity)
            };
            if let Some((name, (space, index))) = outer_name.zip(entity)
                && let Some(entity) = self.spaces[space as usize].get_mut(index)
                && entity.naming == Naming::Arbitrary
                && !self.ids[space as usize].contains_key(&name_of(name))
            {
                (entity.name, entity.naming) = (name_of(name), Naming::Given);
            }
        }
        for space in &mut self.spaces {
            let mut taken = FxHashSet::default();
            for (index, entity) in space.iter_mut().enumerate() {
                entity.name.truncate(entity.name.floor_char_boundary(LONGEST_NAME));
                if !taken.insert(entity.name.clone()) {
                    entity.name = format!("{}#{index}", entity.name);
                }
            }
        }
    }
}

impl Space {
    /// The name that is unique among all spaces.
    pub fn qualified(self, name: &str) -> String {
        if self == Space::Func { name.into() } else { format!("{} {name}", <&str>::from(self)) }
    }

    pub fn push_name(self, text: &mut Text, name: &str) {
        let meaning = Meaning::named(&self.qualified(name));
        text.push_word(TokenKind::Global, meaning, &format!("${name}"));
    }
}

/// The lists in a field that may each take an index.
pub(super) fn defined_in(field: Item<'_>) -> Items<'_> {
    if matches!(field.head(), "import" | "rec") { field.tail() } else { field.alone() }
}

fn referenced_types<'a>(field: &'a Tree) -> impl Iterator<Item = Item<'a>> {
    const LEADS: [&str; 6] = ["ref", "null", "ref.null", "call_ref", "return_call_ref", "cont"];
    let pairs = field.words().zip(field.words().skip(1));
    pairs.filter(|(word, _)| LEADS.contains(&word.text())).map(|(_, next)| next)
}

/// The two strings of an import in either form.
pub(super) fn imported_as(field: Item<'_>) -> Option<Items<'_>> {
    let import = field.alone().chain(field.tail()).find(|item| item.head() == "import")?;
    Some(import.tail().split_while(Item::is_string))
}

/// An id or a string, without its sigil, quotes and escapes.
pub(super) fn name_of(word: Item) -> String {
    let name = word.text().strip_prefix('$').unwrap_or(word.text());
    if !name.contains(['"', '\\']) {
        return name.into();
    }
    String::from_utf8_lossy(&string_bytes(name)).replace(char::is_control, " ")
}

/// Disassemblers make up names such as `$3`, `$global$3`, `$label1` and `$f3`.
pub(super) fn naming(name: &str) -> Naming {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_numbered = stem.len() < name.len() && (stem.len() <= 1 || stem.ends_with('$'));
    let is_made_up = is_numbered || matches!(stem, "label" | "block" | "var" | "func");
    if is_made_up { Naming::Arbitrary } else { Naming::Given }
}

/// `(module` and its parenthesis are passed over, so a text without them is read alike.
fn fields<'t>(text: &'t str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Tree<'t>> {
    let (mut trees, mut lexer) = (Vec::new(), Lexer::new(text, 0));
    let (mut open_module, mut is_astray) = (None, false);
    while let Some(span) = lexer.next() {
        let token = &text[span.range()];
        match if token == "(" { lexer.peek() } else { "" } {
            "component" => {
                diagnostics.push(Diagnostic::error(span, COMPONENT));
                return Vec::new();
            }
            "module" if !trees.is_empty() => {
                let message = "a second module starts here; it and the rest are left out";
                diagnostics.push(Diagnostic::warning(span, message));
                break;
            }
            "module" => {
                open_module = lexer.next();
                if lexer.peek().starts_with('$') {
                    lexer.next();
                }
            }
            "" if token == ")" && open_module.is_some() => open_module = None,
            head => {
                let is_field = super::FIELDS.contains(&head);
                if !is_field && !head.starts_with('@') && !is_astray {
                    let message = "this is no field of a module; all up to the next is left out";
                    diagnostics.push(Diagnostic::warning(span, message));
                }
                is_astray = !is_field && !head.starts_with('@');
                if token == "(" {
                    let tree = Tree::parse(text, span.range().start);
                    lexer = Lexer::new(text, tree.root().span().range().end);
                    trees.extend(is_field.then_some(tree));
                }
            }
        }
    }
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let last = Span::new(text.trim_end().len() - last_line.len(), text.trim_end().len());
    let is_unclosed = |tree: &Tree| !tree.is_closed && tree.root().head() != "func";
    if last_line.starts_with(DAMAGE) {
        let message = format!("{}; the rest is missing", last_line.trim_start_matches([';', ' ']));
        diagnostics.push(Diagnostic::warning(last, message));
    } else if let Some(tree) = trees.last().filter(|tree| is_unclosed(tree)) {
        let span = tree.root().members().next().map_or(last, Item::span);
        diagnostics.push(Diagnostic::warning(span, "this field lacks a ')'; it takes the rest"));
    } else if open_module.is_some() && trees.last().is_none_or(|tree| tree.is_closed) {
        let message = "the text ends before the module does; the rest is missing";
        diagnostics.push(Diagnostic::warning(last, message));
    }
    trees
}
