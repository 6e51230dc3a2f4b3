//! Compares the instructions of two blocks, down to their tokens.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

use super::content::Digester;
use super::pairing::{Pairing, Version};
use super::{Anchor, DiffOptions, Line, LineDiff, LineStatus, Token};
use crate::ir::{BlockId, Entity, InstId};
use crate::syntax::{Identity, Listing, Printer};

pub(super) struct LineComparer<'a> {
    /// Before and after.
    sides: [Option<(Version<'a>, Printer<'a>)>; 2],
    pairing: &'a Pairing,
    options: DiffOptions,
    /// For versions that were read apart.
    digesters: Option<[Digester<'a>; 2]>,
}

/// What makes two tokens the same.
#[derive(PartialEq, Eq, Hash)]
enum Key<'t> {
    Text(&'t str),
    Shared(Identity),
    Content(u64),
    /// Something that only this side has.
    Unpaired(usize, Entity),
}

const BEFORE: usize = 0;
const AFTER: usize = 1;

impl<'a> LineComparer<'a> {
    pub fn new(
        before: Option<Version<'a>>,
        after: Option<Version<'a>>,
        pairing: &'a Pairing,
        options: DiffOptions,
    ) -> Self {
        let with_printer = |version: Version<'a>| {
            (version, Printer::for_picture(version.module, options.debug_info))
        };
        let digesters =
            pairing.likeness.as_ref().zip(before.zip(after)).map(|(likeness, (before, after))| {
                [(before, BEFORE), (after, AFTER)]
                    .map(|(own, side)| Digester::new(own.module, likeness, side, options))
            });
        LineComparer {
            digesters,
            sides: [before.map(with_printer), after.map(with_printer)],
            pairing,
            options,
        }
    }

    pub fn signature(&mut self) -> LineDiff {
        let listings = self.sides.each_mut().map(|side| {
            let (version, printer) = side.as_mut()?;
            printer.signature(version.function);
            Some(printer.take())
        });
        self.line(Anchor(u64::MAX), listings, usize::MAX)
    }

    /// The lines of a block that either side may lack.
    pub fn block(&mut self, old: Option<BlockId>, new: Option<BlockId>) -> Vec<LineDiff> {
        let merge = self.merge([old, new]);
        let (old, new) = (self.instructions(BEFORE, old), self.instructions(AFTER, new));
        // Instructions that kept their order are the common subsequence; other pairs have moved.
        let [old_keys, new_keys] = [(BEFORE, &old), (AFTER, &new)].map(|(side, ids)| {
            ids.iter().map(|id| self.key(side, (*id).into())).collect::<Vec<_>>()
        });
        let kept = crate::align::common_of_distinct(&old_keys, &new_keys);
        let (mut lines, mut i, mut j) = (Vec::with_capacity(old.len().max(new.len())), 0, 0);
        for [old_at, new_at] in kept.into_iter().chain([[old.len(), new.len()]]) {
            lines.extend(old[i..old_at].iter().map(|id| self.one_sided(BEFORE, *id)));
            lines.extend(new[j..new_at].iter().map(|id| self.one_sided(AFTER, *id)));
            if old_at < old.len() {
                lines.push(self.instruction(Some(old[old_at]), Some(new[new_at])));
            }
            (i, j) = (old_at + 1, new_at + 1);
        }
        let is_branch = |line: &LineDiff| {
            line.after
                .iter()
                .chain(&line.before)
                .any(|own| own.text.starts_with("OpBranch") || own.text.starts_with("OpSwitch"))
        };
        if let Some(merge) = merge {
            lines.insert(lines.iter().rposition(is_branch).unwrap_or(lines.len()), merge);
        }
        lines
    }

    /// A SPIR-V header's merge, which is no instruction but a part of the block.
    fn merge(&mut self, blocks: [Option<BlockId>; 2]) -> Option<LineDiff> {
        let listings = [BEFORE, AFTER].map(|side| {
            let ((version, printer), block) = self.sides[side].as_mut().zip(blocks[side])?;
            printer.merge(version.function, version.function[block].merge.as_ref()?);
            Some(printer.take())
        });
        let anchor: Anchor = match blocks[AFTER] {
            Some(new) => Entity::from(new).into(),
            None => self.pairing.anchor_before(blocks[BEFORE]?.into()),
        };
        listings.iter().any(Option::is_some).then(|| self.line(anchor.of_merge(), listings, 0))
    }

    fn instructions(&self, side: usize, block: Option<BlockId>) -> Vec<InstId> {
        let Some(((Version { function, .. }, _), block)) = self.sides[side].as_ref().zip(block)
        else {
            return Vec::new();
        };
        function
            .instructions_in(block)
            .filter(|id| self.options.debug_info || !function[*id].is_debug())
            .collect()
    }

    fn one_sided(&mut self, side: usize, id: InstId) -> LineDiff {
        let partner = if side == BEFORE { self.pairing.after(id) } else { self.pairing.before(id) };
        match (partner, side) {
            (Some(Entity::Instruction(new)), BEFORE) => LineDiff {
                status: LineStatus::MovedOut,
                after: None,
                ..self.instruction(Some(id), Some(new))
            },
            (Some(Entity::Instruction(old)), _) => LineDiff {
                status: LineStatus::MovedIn,
                before: None,
                ..self.instruction(Some(old), Some(id))
            },
            (_, BEFORE) => self.instruction(Some(id), None),
            _ => self.instruction(None, Some(id)),
        }
    }

    pub fn instruction(&mut self, old: Option<InstId>, new: Option<InstId>) -> LineDiff {
        let mut print = |side: usize, id: Option<InstId>| {
            let ((version, printer), id) = self.sides[side].as_mut().zip(id)?;
            printer.instruction(version.function, id);
            Some(printer.take())
        };
        let listings = [print(BEFORE, old), print(AFTER, new)];
        // A new name for the very same instruction shows where it is defined, and not at its uses.
        let anchor = match new {
            Some(new) => Entity::from(new).into(),
            None => self.pairing.anchor_before(old.expect("a line has a side").into()),
        };
        self.line(anchor, listings, usize::from(old == new))
    }

    /// The first `spelled` tokens are compared by their text.
    fn line(&mut self, anchor: Anchor, listings: [Option<Listing>; 2], spelled: usize) -> LineDiff {
        let (status, marks) = match &listings {
            [Some(old), Some(new)] => match self.token_diff([old, new], spelled) {
                None => (LineStatus::Same, None),
                marks => (LineStatus::Changed, marks),
            },
            [Some(_), None] => (LineStatus::Removed, None),
            _ => (LineStatus::Added, None),
        };
        let [old, new] = listings;
        let before = old.map(|old| {
            self.finish(BEFORE, old, |index| {
                marks.as_ref().is_some_and(|marks| marks.is_removed(index))
            })
        });
        let after = new.map(|new| {
            self.finish(AFTER, new, |index| {
                marks.as_ref().is_some_and(|marks| marks.is_added(index))
            })
        });
        LineDiff { anchor, status, before, after }
    }

    /// `None` if no token differs.
    fn token_diff(&mut self, listings: [&Listing; 2], spelled: usize) -> Option<Diff> {
        let [old, new] = [BEFORE, AFTER].map(|side| {
            let listing = listings[side];
            let keys = listing.tokens.iter().enumerate().map(|(index, token)| {
                match (token.identity, &mut self.digesters) {
                    (Identity::Local(entity), Some(_)) => self.key(side, entity),
                    (_, Some(digesters)) => Key::Content(digesters[side].token(listing, token)),
                    (Identity::Local(entity), _) if index >= spelled => self.key(side, entity),
                    (Identity::Global(_), _) if index >= spelled => Key::Shared(token.identity),
                    (Identity::Metadata(_) | Identity::Group(_), _) => Key::Shared(token.identity),
                    _ => Key::Text(&listing.text[token.range.clone()]),
                }
            });
            keys.collect::<Vec<_>>()
        });
        if old == new {
            return None;
        }
        let mut input = empty_input();
        input.update_before(old.into_iter());
        input.update_after(new.into_iter());
        Some(Diff::compute(Algorithm::Myers, &input))
    }

    fn key<'t>(&self, side: usize, entity: Entity) -> Key<'t> {
        let shared = if side == BEFORE {
            self.pairing.after(entity)
        } else {
            self.pairing.before(entity).map(|_| entity)
        };
        shared.map_or(Key::Unpaired(side, entity), |entity| Key::Shared(Identity::Local(entity)))
    }

    fn finish(&self, side: usize, listing: Listing, is_changed: impl Fn(u32) -> bool) -> Line {
        let tokens = listing.tokens.into_iter().zip(0..).map(|(token, index)| {
            let target = match token.identity {
                Identity::Local(entity) if side == BEFORE => {
                    Some(self.pairing.anchor_before(entity))
                }
                Identity::Local(entity) => Some(entity.into()),
                _ => None,
            };
            Token { range: token.range, kind: token.kind, changed: is_changed(index), target }
        });
        Line { tokens: tokens.collect(), text: listing.text }
    }
}

fn empty_input<'t>() -> InternedInput<Key<'t>> {
    InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) }
}
