//! S-expressions in one flat array, so that no depth of nesting needs a stack.

use crate::diagnostic::Span;

/// Gives each parenthesis, word and string, and skips comments.
#[derive(Clone)]
pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    /// The text of the last comment such as `;;@ a.c:3:5`, which is how Binaryen prints a source map.
    position: Span,
}

/// One field of a module. Each list comes before its members.
pub(super) struct Tree<'t> {
    text: &'t str,
    nodes: Vec<Node>,
    pub is_closed: bool,
}

struct Node {
    span: Span,
    position: Span,
    /// The index after those of its members.
    end: u32,
}

/// A word, a string or a list.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

/// Neighbours in a list.
#[derive(Clone, Copy)]
pub(super) struct Items<'a> {
    tree: &'a Tree<'a>,
    next: usize,
    end: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, at: usize) -> Lexer<'t> {
        Lexer { text, at, position: Span::default() }
    }

    /// The next token, which is not taken.
    pub fn peek(&self) -> &'t str {
        self.clone().next().map_or("", |span| &self.text[span.range()])
    }
}

impl Iterator for Lexer<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        loop {
            let is_blank = |next: char| next.is_whitespace() || next == '\u{feff}';
            let rest = self.text[self.at..].trim_start_matches(is_blank);
            let start = self.text.len() - rest.len();
            let (length, is_comment) = match rest.as_bytes() {
                [] => return None,
                [b'(', b';', ..] => (block_comment_length(rest.as_bytes()), true),
                [b';', ..] => (rest.find('\n').unwrap_or(rest.len()), true),
                [b'(' | b')', ..] => (1, false),
                bytes => (word_length(bytes), false),
            };
            self.at = start + length;
            if !is_comment {
                return Some(Span::new(start, self.at));
            } else if rest.starts_with(";;@") {
                self.position = Span::new(start + ";;@".len(), self.at);
            }
        }
    }
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match &text[at..] {
            [b'(', b';', ..] => (depth + 1, at + 2),
            [b';', b')', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A string ends with its line at the latest.
fn word_length(text: &[u8]) -> usize {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = text.iter().position(|byte| {
        is_quoted ^= *byte == b'"' && !is_escaped;
        is_escaped = is_quoted && *byte == b'\\' && !is_escaped;
        *byte == b'\n' || !is_quoted && (byte.is_ascii_whitespace() || b"();".contains(byte))
    });
    end.unwrap_or(text.len())
}

impl<'t> Tree<'t> {
    /// The list that opens at this offset. A function that lacks a parenthesis ends at the next one.
    pub fn parse(text: &'t str, start: usize) -> Tree<'t> {
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::new());
        let (mut lexer, mut end) = (Lexer::new(text, start), start as u32);
        while let Some(span) = lexer.next() {
            let token = &text[span.range()];
            let is_in_function = || nodes.get(1).is_some_and(|it| &text[it.span.range()] == "func");
            if token == "(" && is_in_function() && lexer.peek() == "func" {
                break;
            }
            end = span.end;
            if token != ")" {
                open.extend((token == "(").then_some(nodes.len()));
                nodes.push(Node { span, position: lexer.position, end: nodes.len() as u32 + 1 });
            } else if let Some(list) = open.pop() {
                (nodes[list].span.end, nodes[list].end) = (end, nodes.len() as u32);
                if open.is_empty() {
                    break;
                } else if text[nodes[list].span.range()].starts_with("(@") {
                    nodes.truncate(list);
                }
            }
        }
        for list in &open {
            (nodes[*list].span.end, nodes[*list].end) = (end, nodes.len() as u32);
        }
        Tree { text, nodes, is_closed: open.is_empty() }
    }

    pub fn root(&self) -> Item<'_> {
        Item { tree: self, index: 0 }
    }

    pub fn words(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.nodes.len()).map(|index| Item { tree: self, index }).filter(|it| !it.is_list())
    }
}

impl<'a> Item<'a> {
    pub fn span(self) -> Span {
        self.tree.nodes[self.index].span
    }

    /// As it is written.
    pub fn text(self) -> &'a str {
        &self.tree.text[self.span().range()]
    }

    /// Such as "a.c:3:5", or empty.
    pub fn position(self) -> &'a str {
        self.tree.text[self.tree.nodes[self.index].position.range()].trim()
    }

    pub fn is_list(self) -> bool {
        self.text().starts_with('(')
    }

    pub fn is_id(self) -> bool {
        self.text().starts_with('$')
    }

    pub fn is_index(self) -> bool {
        self.text().starts_with(|first: char| first == '$' || first.is_ascii_digit())
    }

    pub fn is_string(self) -> bool {
        self.text().starts_with('"')
    }

    /// A word has none.
    pub fn members(self) -> Items<'a> {
        let end = self.tree.nodes[self.index].end as usize;
        Items { tree: self.tree, next: self.index + 1, end }
    }

    /// The word that a list starts with, or else nothing.
    pub fn head(self) -> &'a str {
        self.members().next().filter(|first| !first.is_list()).map_or("", Item::text)
    }

    /// The members after the first.
    pub fn tail(self) -> Items<'a> {
        let mut members = self.members();
        members.next();
        members
    }

    pub fn alone(self) -> Items<'a> {
        Items { next: self.index, ..self.members() }
    }
}

impl<'a> Items<'a> {
    pub fn first(mut self) -> Option<Item<'a>> {
        self.next()
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(Item<'a>) -> bool) -> Option<Item<'a>> {
        self.first().filter(|first| is_wanted(*first)).and_then(|_| self.next())
    }

    /// Takes the next if it is a list with this head.
    pub fn list(&mut self, head: &str) -> Option<Item<'a>> {
        self.next_if(|item| item.head() == head)
    }

    /// Takes all up to the first that is not wanted.
    pub fn split_while(&mut self, is_wanted: impl Fn(Item<'a>) -> bool) -> Items<'a> {
        let start = *self;
        while self.next_if(&is_wanted).is_some() {}
        Items { end: self.next, ..start }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let item = (self.next < self.end).then_some(Item { tree: self.tree, index: self.next })?;
        self.next = self.tree.nodes[self.next].end as usize;
        Some(item)
    }
}
