//! What a run does where the language allows more than one result.
//!
//! The version before must stand for all that it may do, and the version after for one thing that
//! it can do. Then a difference between the two runs is a difference between the versions.

use fastrand::Rng;

use super::datum::{Datum, GARBAGE, Word};
use crate::eval::Width;

/// What makes a run nondeterministic, if anything: another result may then be just as correct.
pub(crate) type Nondeterminism = Option<&'static str>;

pub(crate) const PLACEMENT: &str = "where objects lie in memory";
pub(crate) const FROZEN: &str = "a freeze of poison or undef";
pub(crate) const FAST_MATH: &str = "fast-math flags";

/// A `freeze` of at most this many bits is run with each of its values.
const ENUMERATED_BITS: u32 = 4;
const REMEMBERED_FREEZES: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is compared with no other run.
    #[default]
    Alone,
    /// [`Word::undefined`] and [`Word::free`] have at least the bits that can vary.
    Before,
    /// [`Word::undefined`] has only bits that do vary: the value can be both `bits` and
    /// `bits ^ undefined`. No bit is free.
    After,
}

#[derive(Clone, Default)]
pub(crate) enum Strategy {
    /// The seed decides.
    #[default]
    Seeded,
    /// Each `freeze` gives the next of these values, and the last one repeats.
    Replay(Vec<u128>),
    /// One leaf of the tree of all choices: the option to take at each, and how many there are.
    Exhaustive(Vec<(u32, u32)>),
}

pub(crate) struct Choices {
    pub role: Role,
    pub strategy: Strategy,
    pub nondeterminism: Nondeterminism,
    /// Why bits were last made free.
    pub freedom: Nondeterminism,
    pub flushes_denormals: bool,
    /// It met a choice that another strategy or seed may make otherwise.
    pub has_chosen: bool,
    /// It took a branch against the bits of its condition, so perhaps no real run is like it.
    pub is_forced: bool,
    /// The first values that `freeze` chose.
    pub frozen: Vec<u128>,
    /// How many choices the strategy has made.
    position: usize,
    seed: u64,
    random: Rng,
}

impl Choices {
    pub(crate) fn new(role: Role, strategy: Strategy, seed: u64) -> Choices {
        Choices {
            role,
            strategy,
            nondeterminism: None,
            freedom: None,
            flushes_denormals: false,
            has_chosen: false,
            is_forced: false,
            frozen: Vec::new(),
            position: 0,
            seed,
            random: Rng::with_seed(seed),
        }
    }

    pub(crate) fn alone() -> Choices {
        Choices::new(Role::Alone, Strategy::Seeded, 0)
    }

    pub(crate) fn freeze(&mut self, value: &Datum, width: Width) -> Datum {
        let word = match value {
            Datum::Word(word) if word.undefined == 0 => return value.clone(),
            Datum::Word(word) => *word,
            _ => Word { bits: 0, ..Word::undef(width) },
        };
        self.has_chosen = true;
        let (mask, mut free) = (word.undefined, word.free);
        let chosen = match &self.strategy {
            _ if self.role == Role::Alone => word.bits,
            Strategy::Seeded if self.role == Role::After && !word.is_arbitrary() => {
                word.bits ^ if self.random.bool() { mask } else { 0 }
            }
            Strategy::Seeded => self.seeded(width),
            Strategy::Replay(values) => {
                self.position += 1;
                values.get(self.position - 1).or(values.last()).copied().unwrap_or(0)
            }
            Strategy::Exhaustive(_) if mask.count_ones() <= ENUMERATED_BITS => {
                scattered(self.option(1 << mask.count_ones()), mask)
            }
            Strategy::Exhaustive(_) => {
                (free, self.freedom) = (free | mask, Some(FROZEN));
                0
            }
        };
        let bits = word.bits & !mask | chosen & mask;
        if self.frozen.len() < REMEMBERED_FREEZES {
            self.frozen.push(bits);
        }
        Datum::Word(Word { free, origin: word.origin, ..Word::of(bits) })
    }

    /// Which way a branch goes whose condition is free, and holds `bit`.
    pub(crate) fn free_branch(&mut self, bit: u128) -> u128 {
        self.has_chosen = true;
        let is_flipped = matches!(self.strategy, Strategy::Exhaustive(_)) && self.option(2) == 1;
        self.is_forced |= is_flipped;
        bit ^ u128::from(is_flipped)
    }

    /// Whether `nsz` gives a zero the other sign. Both versions do so on the same seeds.
    pub(crate) fn flips_zero(&mut self) -> bool {
        self.has_chosen |= self.role == Role::After;
        self.role != Role::Alone && self.seed % 3 == 1
    }

    /// An index below `count`.
    pub(crate) fn any(&mut self, count: usize) -> usize {
        self.has_chosen = true;
        self.random.u32(..count as u32) as usize
    }

    /// The path to the next leaf of an exhaustive search, if one is left.
    pub(crate) fn next_path(&self) -> Option<Vec<(u32, u32)>> {
        let Strategy::Exhaustive(path) = &self.strategy else { return None };
        let last = path.iter().rposition(|(taken, count)| taken + 1 < *count)?;
        let mut path = path[..=last].to_vec();
        path[last].0 += 1;
        Some(path)
    }

    fn option(&mut self, count: u32) -> u32 {
        let Strategy::Exhaustive(path) = &mut self.strategy else { return 0 };
        if self.position == path.len() {
            path.push((0, count));
        }
        self.position += 1;
        path[self.position - 1].0
    }

    fn seeded(&mut self, width: Width) -> u128 {
        match self.seed % 7 {
            0 => 0,
            1 => u128::MAX,
            2 => width.sign_bit(),
            3 => GARBAGE,
            4 => self.random.u8(..4).into(),
            _ => self.random.u128(..),
        }
    }
}

/// Puts the low bits of `number` in the places that `mask` has.
fn scattered(number: u32, mask: u128) -> u128 {
    let places = (0..128).filter(|place| mask >> place & 1 == 1);
    places.zip(0..).map(|(place, index)| u128::from(number >> index & 1) << place).sum()
}
