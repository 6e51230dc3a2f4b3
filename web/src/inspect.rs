//! All that a drawing and its run know about one value, block or function.

use std::collections::BTreeSet;

use passlens::analysis::{Analyses, CallGraph, Subject};
use passlens::diff::{Anchor, Side, Status};
use passlens::ir::{BlockId, Entity, GlobalId};

use crate::drawing::Drawing;
use crate::execution::SIDES;
use crate::run::Run;
use crate::story::Story;
use crate::types::{Details, Event, anchor_text};

impl Drawing {
    /// None if no version of the function has it.
    pub fn inspect(&self, anchor: Anchor) -> Option<Details> {
        let Story::Passes(run) = &self.story else { return self.inspect_matched(anchor) };
        match (&self.function, anchor.entity(), anchor.global()) {
            (Some(function), Some(entity), _) => {
                self.inspect_entity(run, run.id(function)?, entity)
            }
            (None, _, Some(function)) => self.inspect_function(run, function),
            _ => None,
        }
    }

    /// The block or line after this one in the order of the text, or before it. Without one, the first or the last.
    pub fn neighbour(&self, anchor: Option<Anchor>, forward: bool) -> Option<Anchor> {
        let blocks = self.whole.blocks.iter().filter(|block| self.view.shows(block.status));
        let mut all: Vec<Anchor> = blocks
            .flat_map(|block| {
                let lines = block.lines.iter().filter(|line| self.counts_line(line));
                std::iter::once(block.anchor).chain(lines.map(|line| line.anchor))
            })
            .collect();
        if !forward {
            all.reverse();
        }
        let next = all.iter().position(|own| Some(*own) == anchor).map_or(0, |at| at + 1);
        all.get(next).copied().or(anchor)
    }

    /// Of versions that were read apart, where an anchor means something in this picture only.
    fn inspect_matched(&self, anchor: Anchor) -> Option<Details> {
        let found = self.find(anchor);
        let mut details =
            Details { scene: self.id, anchor: anchor_text(anchor), ..Details::default() };
        let Some(pair) = &self.pair else {
            let block = found?.block;
            let function = block.after.clone().or(block.before.clone());
            let is_listed = |name: &String| self.story.pair(name, self.range).is_some();
            return Some(Details {
                title: block.label.clone(),
                function: function.filter(is_listed),
                ..details
            });
        };
        let entities = SIDES.map(|side| {
            pair.entity(side, anchor)
                .zip(pair.function(side))
                .map(|(entity, (_, function))| (side, entity, function))
        });
        let (side, entity, function) = entities[1].or(entities[0])?;
        let name = pair.module(side).context().bare_name(function.name_of(entity));
        let line = found
            .as_ref()
            .and_then(|found| found.line)
            .and_then(|line| line.after.as_ref().or(line.before.as_ref()));
        (details.title, details.facts) = match (line, entity) {
            (_, Entity::Block(_)) => (format!("{name}:"), self.edge_facts(anchor)),
            (Some(line), _) if name.is_empty() => (line.text.trim().into(), Vec::new()),
            _ => (
                line.map_or(format!("%{name}"), |line| line.text.trim().into()),
                vec![self.uses(anchor)],
            ),
        };
        details.place = found.map(|found| found.place);
        match (&self.story, &self.function) {
            (Story::Texts(texts), _) => {
                for ((input, own), word) in
                    texts.inputs.iter().zip(entities).zip(["Before", "After"])
                {
                    let span = own.map(|(_, entity, function)| function.span_of(entity));
                    details.spans.push(span.map(|span| input.text.span(span)));
                    details.facts.extend(span.map(|span| {
                        format!("{word}: line {}", input.text.line_number(span.start))
                    }));
                }
            }
            (Story::Log(log), Some(name)) => {
                let position = if side == Side::Before { self.range.from } else { self.range.to };
                log.add_history(name, position, entity, &mut details);
            }
            _ => {}
        }
        Some(details)
    }

    fn inspect_entity(&self, run: &Run, id: GlobalId, entity: Entity) -> Option<Details> {
        let (timeline, input) = (&run.timeline, &run.input);
        let (position, first) = (0..=timeline.row_count()).find_map(|position| {
            Some((position, timeline.function_at(id, position).filter(|own| own.contains(entity))?))
        })?;
        let anchor = Anchor::from(entity);
        let found = self.find(anchor);
        let line = found.as_ref().and_then(|found| found.line);
        let text = line.and_then(|line| line.after.as_ref().or(line.before.as_ref()));
        let name = input.module.context().bare_name(first.name_of(entity));
        let title = match (text, entity) {
            (Some(line), _) => line.text.trim().into(),
            (None, Entity::Block(_)) => format!("{name}:"),
            (None, Entity::Instruction(own)) if name.is_empty() => first[own].opcode.name().into(),
            (None, _) => format!("%{name}"),
        };
        let facts = match entity {
            Entity::Instruction(_) | Entity::Block(_) if found.is_none() => {
                vec!["Neither version in this picture has it.".into()]
            }
            Entity::Block(_) => self.edge_facts(anchor),
            _ if name.is_empty() => Vec::new(),
            _ => vec![self.uses(anchor)],
        };
        let span = Some(first.span_of(entity)).filter(|span| position == 0 && !span.is_empty());
        let events = timeline.history(id, entity).into_iter().map(|entry| Event {
            row: entry.row,
            pass: entry.pass.to_string(),
            what: entry.what,
            why: entry.why,
            anchor: None,
        });
        let mut events: Vec<_> = events.collect();
        if let Entity::Block(block) = entity {
            events.extend(Self::edits_within(run, id, block));
            events.sort_by_key(|event| event.row);
        }
        Some(Details {
            scene: self.id,
            anchor: anchor_text(anchor),
            title,
            facts,
            place: found.map(|found| found.place),
            span: span.map(|span| input.text.span(span)),
            line: span.map(|span| input.text.line_number(span.start)),
            events,
            ..Details::default()
        })
    }

    /// The steps that left a block in place but edited its instructions.
    fn edits_within(run: &Run, id: GlobalId, block: BlockId) -> Vec<Event> {
        let timeline = &run.timeline;
        let (mut latest, mut events) = (timeline.start().function(id), Vec::new());
        for (step, edit) in timeline.edits_of(id, 0..timeline.row_count()) {
            let Some(after) = edit.after.as_ref().and_then(|global| global.as_function()) else {
                continue;
            };
            let before = latest.replace(after);
            let Some(before) = before.filter(|own| own.contains(block) && after.contains(block))
            else {
                continue;
            };
            let members: BTreeSet<_> =
                before.instructions_in(block).chain(after.instructions_in(block)).collect();
            let (mut edited, mut remark) = (BTreeSet::new(), None);
            for event in &edit.journal.events {
                if let Entity::Instruction(own) = event.subject
                    && members.contains(&own)
                {
                    edited.insert(own);
                    remark = remark.or(event.remark);
                }
            }
            events.extend((!edited.is_empty()).then(|| Event {
                row: step.row,
                pass: step.pass.to_string(),
                what: format!("edited {}", plural(edited.len(), "instruction")),
                why: remark.map(|index| edit.journal.remarks[index as usize].message.clone()),
                anchor: None,
            }));
        }
        events
    }

    fn inspect_function(&self, run: &Run, id: GlobalId) -> Option<Details> {
        let anchor = Anchor::from(id);
        let place = self.find(anchor)?.place;
        let graph = Analyses::default().get::<CallGraph>(Subject::of_module(&run.input.module));
        let (callers, callees) = (graph.callers(id).count(), graph.callees(id).count());
        let span = run.input.module.global(id).map(|global| global.header().span);
        let edits = run.timeline.edits_of(id, 0..run.timeline.row_count());
        let events = edits.filter(|(_, edit)| !edit.changes.is_empty()).map(|(step, edit)| Event {
            row: step.row,
            pass: step.pass.to_string(),
            what: if edit.after.is_some() { "changed it" } else { "removed it" }.into(),
            why: edit.journal.remarks.first().map(|remark| remark.message.clone()),
            anchor: None,
        });
        Some(Details {
            scene: self.id,
            anchor: anchor_text(anchor),
            title: format!("@{}", run.name(id)),
            facts: vec![format!(
                "{} and {} in the input",
                plural(callers, "caller"),
                plural(callees, "callee")
            )],
            place: Some(place),
            span: span.map(|span| run.input.text.span(span)),
            line: span.map(|span| run.input.text.line_number(span.start)),
            events: events.collect(),
            function: Some(run.name(id)).filter(|name| run.id(name).is_some()),
            spans: Vec::new(),
        })
    }

    fn uses(&self, anchor: Anchor) -> String {
        let mut counts = [0; 2];
        for line in self.whole.blocks.iter().flat_map(|block| &block.lines) {
            for (count, side) in counts.iter_mut().zip([&line.before, &line.after]) {
                let tokens = side.iter().flat_map(|side| &side.tokens);
                let mentions = tokens.filter(|token| token.target == Some(anchor)).count();
                // On its own line, the first mention is the definition.
                *count += mentions.saturating_sub(usize::from(line.anchor == anchor));
            }
        }
        before_and_after(counts, "use")
    }

    fn edge_facts(&self, anchor: Anchor) -> Vec<String> {
        let diff = &self.whole;
        let counts = [Status::Added, Status::Removed].map(|absent| {
            let present = diff.edges.iter().filter(|edge| edge.status != absent);
            present.filter(|edge| diff.blocks[edge.to].anchor == anchor).count()
        });
        let block = diff.blocks.iter().find(|block| block.anchor == anchor);
        let faults = block.into_iter().flat_map(|block| block.faults.iter().cloned());
        [before_and_after(counts, "predecessor")].into_iter().chain(faults).collect()
    }
}

fn before_and_after([before, after]: [usize; 2], noun: &str) -> String {
    if before == after {
        plural(after, noun)
    } else {
        format!("{} before, {after} after", plural(before, noun))
    }
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
