//! Follows one instruction or block through a log, by matching each version with the next.

use super::function::{LogFunction, index_at, pair};
use crate::diff::{Anchor, DiffOptions, FunctionPair, LineStatus, Side, Status};
use crate::ir::Entity;

/// The instructions that are matched in each direction, which is a few seconds' work.
const MOST_INSTRUCTIONS: usize = 400_000;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogHistory {
    pub events: Vec<LogEvent>,
    /// The function is so large that only the nearer steps were followed.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogEvent {
    pub step: usize,
    /// "created", "moved to %entry"
    pub what: String,
    /// The instruction as the step left it.
    pub text: Option<String>,
    /// What the diff of that step alone calls it.
    pub anchor: Anchor,
}

impl LogFunction {
    /// The life of a part of the version at `position`.
    pub fn history(&self, position: usize, entity: Entity) -> LogHistory {
        let mut history = LogHistory::default();
        let Some(start) = index_at(&self.versions, position) else { return history };
        self.follow(start, entity, Side::Before, &mut history);
        history.events.reverse();
        self.follow(start, entity, Side::After, &mut history);
        history
    }

    /// Goes from version to version towards one side, until the entity is no more.
    fn follow(
        &self,
        mut index: usize,
        mut entity: Entity,
        towards: Side,
        history: &mut LogHistory,
    ) {
        let (step, back) =
            if towards == Side::Before { (-1, Side::After) } else { (1, Side::Before) };
        let (mut here, mut work) = (self.read(index), 0);
        while let Some(next) =
            index.checked_add_signed(step).filter(|next| *next < self.versions.len())
        {
            if work > MOST_INSTRUCTIONS {
                history.is_cut_short = true;
                return;
            }
            let there = self.read(next);
            let mut versions = [here, there.clone()];
            versions.rotate_left(back as usize);
            let Some(pair) = pair(versions) else { return };
            let anchor = pair.anchor(back, entity);
            let position = self.versions[index.max(next)].position;
            history.events.extend(event(&pair, anchor).map(|(what, text)| LogEvent {
                step: position - 1,
                what,
                text,
                anchor,
            }));
            let (Some(partner), Some((_, function))) =
                (pair.entity(towards, anchor), pair.function(towards))
            else {
                return;
            };
            (index, entity, here, work) =
                (next, partner, there, work + function.instruction_count());
        }
    }
}

fn event(pair: &FunctionPair, anchor: Anchor) -> Option<(String, Option<String>)> {
    pair.diff(DiffOptions::default()).blocks.into_iter().find_map(|block| {
        if block.anchor == anchor {
            let what = match block.status {
                Status::Same => return None,
                Status::Changed => "changed",
                Status::Added => "created",
                Status::Removed => "removed",
            };
            return Some((block.note.unwrap_or(what.into()), None));
        }
        let line = block
            .lines
            .into_iter()
            .find(|line| line.anchor == anchor && line.status != LineStatus::MovedOut)?;
        let what = match line.status {
            LineStatus::Changed => "changed".into(),
            LineStatus::Added => "created".into(),
            LineStatus::Removed => "removed".into(),
            LineStatus::MovedIn => format!("moved to %{}", block.label),
            _ => return None,
        };
        Some((what, line.after.map(|line| line.text)))
    })
}
