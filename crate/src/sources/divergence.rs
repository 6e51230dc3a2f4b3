//! Finds the first step after which a function is not the same in two timelines.
//!
//! The two are walked side by side from change to change. While the function is the same in both, the
//! same passes run on it, but for those that one pipeline lacks. So counting tells which is next.

use std::rc::Rc;

use crate::diff::{self, GraphDiff, Line, LineDiff, LineStatus, Noise, Pair, Status, TokenKind};
use crate::listing::Side;
use crate::timeline::{Change, Step, Subject, Timeline};

/// Where a function stops being the same in two timelines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// `None` if it differs from the start.
    pub pass: Option<String>,
    /// The position of either timeline just after that. One that lacks the pass is where it would be.
    pub positions: [usize; 2],
    /// The first positions whose diff shows it. They are later if a log does not print that step.
    pub shown_at: [usize; 2],
    /// It may be the work of an earlier step, whose result a log does not print.
    pub is_uncertain: bool,
    /// The function is the same again at the end of both.
    pub ends_alike: bool,
    /// The log that has no step on it from there on, as one that was cut off.
    pub ended: Option<Side>,
}

/// What two versions may differ in while their code is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotations {
    /// Such as `!tbaa` on a load, or `optsize` on a call.
    pub metadata: bool,
    /// The function's attributes and linkage.
    pub signature: bool,
}

/// One function in one timeline, as far as it has been followed.
struct Walk<'t> {
    timeline: &'t dyn Timeline,
    subject: Subject,
    /// Those that ran on it, of which `done` are behind.
    steps: Vec<usize>,
    done: usize,
    changes: Vec<Change>,
    /// What the user does not want compared.
    left_out: Noise,
}

/// Also gives the annotations that differ from the start. Those are what a flag such as
/// `-fno-strict-aliasing` sets, and so they do not count: the question is what comes of them.
pub(crate) fn diverge(
    timelines: [&dyn Timeline; 2],
    subjects: [Subject; 2],
    left_out: Noise,
) -> (Option<Divergence>, Annotations) {
    let mut walks = Side::BOTH.map(|side| Walk::new(timelines[side], subjects[side], left_out));
    let at_start = differences(&walks, [0, 0]);
    let ignored = at_start.unwrap_or_default();
    let is_same = |walks: &[Walk; 2], positions| {
        differences(walks, positions).is_some_and(|found| {
            (ignored.metadata || !found.metadata) && (ignored.signature || !found.signature)
        })
    };
    let (mut pass, mut positions, mut is_uncertain, mut ended) = (None, [0, 0], false, None);
    while at_start.is_some() && pass.is_none() {
        let Some((leader, counts)) = next_change(&walks, &is_same) else { return (None, ignored) };
        let after =
            |counts: [usize; 2]| Side::BOTH.map(|side| walks[side].position_after(counts[side]));
        if !is_same(&walks, after(counts)) {
            let hidden = hidden_change(&walks, counts);
            let (side, culprit) = hidden.unwrap_or((leader, counts));
            (pass, positions) = (Some(walks[side].pass(culprit[side]).to_owned()), after(culprit));
            is_uncertain = Side::BOTH.iter().any(|&side| walks[side].is_uncertain(positions[side]));
            let is_log = walks[side].step(culprit[side]).line.is_some();
            let other = side.other();
            ended = Some(other)
                .filter(|_| is_log && walks[other].ends_before(&walks[side], culprit[side]));
        }
        for side in Side::BOTH {
            walks[side].done += counts[side];
        }
    }
    let shown_at = walks.each_ref().map(Walk::position);
    let ends_alike = is_same(&walks, timelines.map(Timeline::step_count));
    (Some(Divergence { pass, positions, shown_at, is_uncertain, ends_alike, ended }), ignored)
}

/// The first of some steps ahead that one side does not print and the other does. A pass that replaces
/// its loop prints nothing, and what it did shows only later.
fn hidden_change(walks: &[Walk; 2], counts: [usize; 2]) -> Option<(Side, [usize; 2])> {
    let first_of = |side: Side| {
        let (walk, other) = (&walks[side], &walks[side.other()]);
        (1..counts[side]).filter(|distance| walk.step(*distance).is_unprinted).find_map(
            |distance| {
                let echo = other.distance_to(walk, distance)?;
                let mut found = [echo; 2];
                found[side] = distance;
                (echo <= counts[side.other()] && !other.step(echo).is_unprinted)
                    .then_some((side, found))
            },
        )
    };
    Side::BOTH.into_iter().filter_map(first_of).min_by_key(|(_, found)| found[0])
}

/// Which side changes first, and how many steps either takes up to there.
fn next_change(
    walks: &[Walk; 2],
    is_same: &dyn Fn(&[Walk; 2], [usize; 2]) -> bool,
) -> Option<(Side, [usize; 2])> {
    let distances = walks.each_ref().map(Walk::distance_to_change);
    // How far the other side is from the same run of the same pass.
    let echoes =
        Side::BOTH.map(|side| walks[side.other()].distance_to(&walks[side], distances[side]?));
    let leader = match distances {
        [None, None] => return None,
        [Some(_), None] => Side::Before,
        [None, Some(_)] => Side::After,
        [Some(old), Some(new)] => {
            // A log of only the changes does not tell which run of its pass each is.
            let is_one_pass = walks[0].pass(old) == walks[1].pass(new);
            let positions = [walks[0].position_after(old), walks[1].position_after(new)];
            if is_one_pass
                && walks.iter().any(Walk::is_sparse)
                && echoes[0] != Some(new)
                && is_same(walks, positions)
            {
                return Some((Side::Before, [old, new]));
            }
            // A change is first if the other side passes it unchanged, or else if it lacks the pass.
            let rank = |echo: Option<usize>, limit| match echo {
                Some(echo) if echo <= limit => (0, echo),
                _ => (1, usize::MAX - echo.unwrap_or(usize::MAX)),
            };
            let is_first = (rank(echoes[0], new), old) <= (rank(echoes[1], old), new);
            if is_first { Side::Before } else { Side::After }
        }
    };
    let (distance, other) = (distances[leader]?, leader.other());
    let limit = distances[other].unwrap_or(usize::MAX);
    let mut counts = [distance; 2];
    counts[other] = match echoes[leader] {
        Some(echo) if echo <= limit => echo,
        _ => (distance - 1).min(limit - 1).min(walks[other].ahead().len()),
    };
    Some((leader, counts))
}

/// `None` if the code differs.
fn differences(walks: &[Walk; 2], positions: [usize; 2]) -> Option<Annotations> {
    let [old, new] = Side::BOTH.map(|side| {
        let Walk { timeline, subject, .. } = walks[side];
        timeline.has(subject, positions[side]).then(|| timeline.text(subject, positions[side]))
    });
    if old == new {
        return Some(Annotations::default());
    }
    let listings = Side::BOTH.map(|side| {
        let Walk { timeline, subject, left_out, .. } = walks[side];
        let listing = timeline.listing(subject, positions[side], Default::default())?;
        let mut listing = listing.ignoring(left_out);
        // A loop's dump and machine IR name values that they do not show.
        if listing.incomplete
            || positions[side] > 0 && timeline.step(positions[side] - 1).is_machine
        {
            listing.ignore_undefined_locals();
        }
        Some(Rc::new(listing))
    });
    let diff = Pair::new(listings, |both| diff::pair_by_structure(both, Rc::default()))?.diff();
    // Other languages have no annotations, and may spell an operation with a sign.
    let is_plain = walks.iter().any(Walk::is_only_drawn);
    let is_same = if is_plain { diff.status == Status::Same } else { has_same_code(&diff) };
    is_same.then(|| Annotations {
        metadata: diff.has_changed_body(),
        signature: diff.signature.status != LineStatus::Same,
    })
}

fn has_same_code(diff: &GraphDiff) -> bool {
    let is_kept = |status| matches!(status, Status::Same | Status::Changed);
    let is_same_line = |line: &LineDiff| {
        matches!(line.status, LineStatus::Same | LineStatus::Changed)
            && line.before.iter().chain(&line.after).all(changes_only_annotations)
    };
    is_kept(diff.status)
        && diff.blocks.iter().all(|it| is_kept(it.status) && it.lines.iter().all(is_same_line))
        && diff
            .edges
            .iter()
            .all(|it| it.status == Status::Same && it.label_before == it.label_after)
}

/// The attributes of a call are the words after its last parenthesis.
fn changes_only_annotations(line: &Line) -> bool {
    let close = line.tokens.iter().rposition(|token| &line.text[token.range.clone()] == ")");
    let mut changed = line.tokens.iter().enumerate().filter(|(_, token)| token.changed);
    changed.all(|(index, token)| match token.kind {
        TokenKind::Metadata | TokenKind::Punctuation | TokenKind::Comment => true,
        TokenKind::Keyword | TokenKind::String => close.is_some_and(|close| index > close),
        _ => false,
    })
}

impl<'t> Walk<'t> {
    fn new(timeline: &'t dyn Timeline, subject: Subject, left_out: Noise) -> Walk<'t> {
        let (steps, changes) = (timeline.steps_of(subject), timeline.changes(subject));
        Walk { timeline, subject, steps, done: 0, changes, left_out }
    }

    fn ahead(&self) -> &[usize] {
        &self.steps[self.done..]
    }

    fn position(&self) -> usize {
        self.position_after(0)
    }

    /// A distance is a number of steps, up to and with the one that is meant.
    fn position_after(&self, distance: usize) -> usize {
        self.steps[..self.done + distance].last().map_or(0, |step| step + 1)
    }

    fn pass(&self, distance: usize) -> &'t str {
        self.step(distance).pass
    }

    fn step(&self, distance: usize) -> Step<'t> {
        self.timeline.step(self.ahead()[distance - 1])
    }

    fn distance_to_change(&self) -> Option<usize> {
        let next = self.changes.partition_point(|change| change.step < self.position());
        Some(self.ahead().binary_search(&self.changes.get(next)?.step).ok()? + 1)
    }

    /// The distance to the step that is to this walk what a step ahead is to another.
    fn distance_to(&self, other: &Walk, distance: usize) -> Option<usize> {
        let pass = other.pass(distance);
        let earlier_runs = (1..distance).filter(|earlier| other.pass(*earlier) == pass).count();
        (1..=self.ahead().len()).filter(|ahead| self.pass(*ahead) == pass).nth(earlier_runs)
    }

    fn is_only_drawn(&self) -> bool {
        let first = self.steps.first().map(|step| self.timeline.step(*step));
        first.is_some_and(|step| step.only_drawn.is_some() && !step.is_machine)
    }

    /// Most passes change nothing, so if most steps do, others are left out.
    fn is_sparse(&self) -> bool {
        2 * self.changes.len() > self.steps.len()
    }

    /// Whether its steps run out before one that is ahead of another walk. A step whose dump is cut off
    /// does not count.
    fn ends_before(&self, other: &Walk, distance: usize) -> bool {
        let printed = (1..=self.ahead().len()).rfind(|ahead| !self.step(*ahead).is_unprinted);
        let printed = printed.unwrap_or(0);
        printed < distance && self.distance_to(other, distance).is_none_or(|echo| echo > printed)
    }

    /// A back end need not print its passes on IR, whose work then shows in its first machine step.
    fn is_uncertain(&self, position: usize) -> bool {
        let first_machine = self.steps.iter().find(|step| self.timeline.step(**step).is_machine);
        first_machine.is_some_and(|step| step + 1 == position)
            || self.changes.iter().any(|it| it.step + 1 == position && it.is_uncertain)
    }
}
