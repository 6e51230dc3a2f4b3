//! Pairs the globals of two modules that were read apart, and the listings that are made of them.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Keys, matched_tokens};
use crate::digest::{mix, of_text};
use crate::listing::{Form, Links, Listing, Meaning, Naming, Pairing, Renames, Side, TokenKind};
use crate::timeline::Document;

/// Which function of one text is which of another, and what their globals are compared by.
pub(crate) struct Correspondence {
    pub functions: Links,
    pub renames: Rc<Renames>,
    /// The same in full: for the globals after that go by another name, that name.
    pub names: FxHashMap<String, String>,
}

/// The functions of a text come first, then the values of its declarations.
struct Pairer<'a> {
    documents: [&'a dyn Document; 2],
    declarations: [&'a Listing; 2],
    links: Links,
    renames: Renames,
    names: FxHashMap<String, String>,
}

/// What is known of one global.
struct Global<'a> {
    name: &'a str,
    naming: Naming,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    /// An index among the document's functions.
    Function(usize),
    /// An index among the lines of its declarations.
    Line(usize),
}

/// Goes by names where those tell, and else by content.
pub(crate) fn correspond(documents: [&dyn Document; 2]) -> Correspondence {
    let declarations = documents.map(|document| document.declarations(Default::default()));
    let declarations = declarations.each_ref();
    let globals = Side::BOTH.map(|side| globals(documents[side], declarations[side]));
    let links = Links::new(globals.each_ref().map(Vec::len));
    let (renames, names) = Default::default();
    let mut pairer = Pairer { documents, declarations, links, renames, names };
    pairer.pair_all(&globals);

    let counts = documents.map(|document| document.functions().len());
    let mut functions = Links::new(counts);
    for [before, after] in pairer.links.pairs() {
        if before < counts[0] && after < counts[1] {
            functions.join([before, after]);
        }
    }
    // A name that the texts give to different things is a change at each use. Settings share theirs.
    let named = globals[Side::Before].iter().filter(|global| global.naming != Naming::Fixed);
    let taken: FxHashSet<&str> = named.map(|global| global.name).collect();
    for after in pairer.links.unpaired(Side::After) {
        let name = globals[Side::After][after].name;
        if taken.contains(name) {
            pairer.rename(name, &format!("{name}′"));
        }
    }
    Correspondence { functions, renames: Rc::new(pairer.renames), names: pairer.names }
}

/// Pairs two listings of declarations, or two call graphs, by names.
pub(super) fn pair(listings: [&Listing; 2], renames: Rc<Renames>) -> Pairing {
    let mut pairing = Pairing::new(listings);
    let name = |side: Side, name: &str| match side {
        Side::Before => of_text(name),
        Side::After => renames.get(&of_text(name)).copied().unwrap_or(of_text(name)),
    };
    let is_call_graph = listings[Side::After].form == Form::CallGraph;
    join_equal(&mut pairing.blocks, &mut |side, block| {
        let label = &listings[side].blocks[block].printed_name;
        Some(if is_call_graph { name(side, label) } else { of_text(label) })
    });
    if is_call_graph {
        for blocks in pairing.blocks.pairs() {
            pairing
                .lines
                .join(Side::BOTH.map(|side| listings[side].blocks[blocks[side]].lines.start));
        }
        return Pairing { renames, ..pairing };
    }
    let declared = |side: Side, line: usize| listings[side].lines[line].text.defined().next();
    let line_name =
        |side, line| Some(name(side, &listings[side].values[declared(side, line)?].name));
    // Several lines may have one name, as the execution modes of a shader do.
    let mut keys = Keys::new(listings, &renames);
    join_equal(&mut pairing.lines, &mut |side, line| {
        Some(mix(line_name(side, line)?, keys.text(side, &listings[side].lines[line].text)))
    });
    join_equal(&mut pairing.lines, &mut |side, line| line_name(side, line));
    for lines in pairing.lines.pairs() {
        if let [Some(old), Some(new)] = Side::BOTH.map(|side| declared(side, lines[side])) {
            pairing.values.join([old, new]);
        }
    }
    Pairing { renames: renames.clone(), ..pairing }
}

fn globals<'a>(document: &'a dyn Document, declarations: &'a Listing) -> Vec<Global<'a>> {
    let functions = document.functions().iter().enumerate().map(|(index, function)| Global {
        name: &function.name,
        naming: function.naming,
        place: Place::Function(index),
    });
    let declared = declarations.lines.iter().enumerate().filter_map(|(index, line)| {
        let value = &declarations.values[line.text.defined().next()?];
        Some(Global { name: &value.name, naming: value.naming, place: Place::Line(index) })
    });
    functions.chain(declared).collect()
}

impl Pairer<'_> {
    fn pair_all(&mut self, globals: &[Vec<Global>; 2]) {
        let is_named = |global: &Global| global.naming != Naming::Arbitrary;
        self.pair_by(globals, &mut |_, global, _| is_named(global).then(|| of_text(global.name)));
        self.pair_by(globals, &mut |_, global, content| Some(mix(of_text(global.name), content())));
        // The second time, what refers to those of the first can be told.
        for _ in 0..2 {
            self.pair_by(globals, &mut |_, global, content| {
                (global.naming != Naming::Fixed).then(content)
            });
        }
        // The hash in a Rust name changes with the compiler and its flags.
        self.pair_by(globals, &mut |_, global, _| {
            Some(of_text(&crate::names::rust_path(global.name)?))
        });

        // A text that was stripped of its names may be the one that has them.
        let documents = self.documents;
        let is_stripped = documents.map(|document| {
            document.functions().iter().all(|function| function.naming == Naming::Arbitrary)
        });
        self.pair_by(globals, &mut |side, global, _| {
            let Place::Function(function) = global.place else { return None };
            let is_open =
                !is_named(global) || global.naming == Naming::Given && is_stripped[side.other()];
            is_open
                .then(|| signature_digest(&documents[side].listing(function, Default::default())))
        });
        self.pair_by(globals, &mut |_, global, _| {
            matches!(global.place, Place::Line(_)).then(|| of_text(global.name))
        });
    }

    /// `key` may ask for a digest of the global that no renaming changes.
    fn pair_by(&mut self, globals: &[Vec<Global>; 2], key: GlobalKey) {
        let (documents, declarations) = (self.documents, self.declarations);
        let mut keys = Keys::new(declarations, &self.renames);
        let joined = join_equal(&mut self.links, &mut |side, index| {
            let global = &globals[side][index];
            key(side, global, &mut || match global.place {
                Place::Function(function) => {
                    body_digest(&documents[side].listing(function, Default::default()))
                }
                Place::Line(line) => keys.text(side, &declarations[side].lines[line].text),
            })
        });
        for pair in joined {
            let [old, new] = Side::BOTH.map(|side| globals[side][pair[side]].name);
            if old != new {
                self.rename(new, old);
            }
        }
    }

    fn rename(&mut self, after: &str, shared: &str) {
        self.renames.insert(of_text(after), of_text(shared));
        self.names.insert(after.into(), shared.into());
    }
}

type GlobalKey<'a> = &'a mut dyn FnMut(Side, &Global, &mut dyn FnMut() -> u64) -> Option<u64>;

/// Of the items without a partner, pairs those with equal keys in their order. Gives the new pairs.
fn join_equal(
    links: &mut Links,
    key: &mut dyn FnMut(Side, usize) -> Option<u64>,
) -> Vec<[usize; 2]> {
    let [old, new] = Side::BOTH.map(|side| links.unpaired(side));
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut waiting = FxHashMap::<u64, VecDeque<usize>>::default();
    for before in old {
        if let Some(key) = key(Side::Before, before) {
            waiting.entry(key).or_default().push_back(before);
        }
    }
    let pairs = new.into_iter().filter_map(|after| {
        Some([waiting.get_mut(&key(Side::After, after)?)?.pop_front()?, after])
    });
    links.join_all(pairs.collect())
}

/// Blind to the globals that it mentions, which may not be paired yet.
fn body_digest(listing: &Listing) -> u64 {
    let renames = Renames::default();
    let mut keys = Keys::new([listing; 2], &renames);
    let mut sum = listing.signature.defined().count() as u64;
    for line in &listing.lines {
        for token in matched_tokens(&line.text).filter(|token| token.kind != TokenKind::Global) {
            sum = mix(sum, keys.token(Side::Before, &line.text, token));
        }
    }
    sum
}

fn signature_digest(listing: &Listing) -> u64 {
    let renames = Renames::default();
    let mut keys = Keys::new([listing; 2], &renames);
    let tokens = listing.signature.tokens.iter();
    tokens
        .filter(|token| {
            token.kind == TokenKind::Type || matches!(token.meaning, Meaning::Defines(_))
        })
        .fold(0, |sum, token| mix(sum, keys.token(Side::Before, &listing.signature, token)))
}
