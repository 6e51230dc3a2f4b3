//! What holds for any input at all. The fuzz targets and the mutation tests both call these.
//!
//! Each panics on a fault, and says whether the input was valid, so that a test can tell that it
//! got past the reader.

use passlens::Reading;
use passlens::diagnostic::Diagnostic;
use passlens::diff::{Comparison, DiffOptions, GraphDiff, Side, Status};
use passlens::interpreter::{Checker, Options, Scope};
use passlens::ir::Module;
use passlens::log::{Log, LogError, LogReader};
use passlens::manager::{Pipeline, Recording, Runner};
use passlens::render::{self, Picture, Theme, View};
use passlens::sources::Texts;
use passlens::spirv;
use passlens::timeline::{Subject, Timeline};
use passlens::verdict::{TestInput, Verdict};
use passlens::workbench::{Folding, Input, MapOptions, OverlayKind, Workbench};

use crate::checked;

/// Of one input, so many functions or steps are drawn and run.
const MAX_DRAWN: usize = 3;

/// A text in any language is read and drawn, and does not differ from itself. If it is valid LLVM
/// IR or SPIR-V, so is what is printed.
pub fn text(text: &str) -> bool {
    let (input, reading) = (Input::read(text), passlens::read(text));
    for diagnostic in input.diagnostics().iter() {
        assert_located(diagnostic, text);
    }
    let is_sound = input.diagnostics().is_empty();
    let workbench = Workbench::of_texts([input.clone(), input]);
    for entry in workbench.entries(0..1).into_iter().take(MAX_DRAWN) {
        assert!(entry.status == Status::Same || !is_sound, "{} differs from itself", entry.name);
        let drawing = workbench.draw(entry.subject, 0..1, Folding::OFF).expect("it is small");
        for kind in [OverlayKind::Frontier, OverlayKind::Liveness] {
            drawing.overlay(View::Unified, kind, None);
        }
        let every_other = drawing.whole().blocks.iter().step_by(2);
        let folded_loops = every_other.map(|block| block.anchor).collect();
        if let Some(map) = drawing.map(MapOptions { window: [400, 300], folded_loops }) {
            map.picture().svg(View::Unified, Theme::Auto);
        }
    }
    usable(&reading)
}

/// The reader of a language that is only drawn takes any text, whatever that looks like. What it
/// lists can be drawn with any options. [`text`] and [`log`] hold too.
pub fn drawn(language: &str, text: &str) {
    let (document, diagnostics) = passlens::readers::read_here(language, text);
    diagnostics.iter().for_each(|diagnostic| assert_located(diagnostic, text));
    let texts = Texts::new([document.clone(), document]);
    let mut options = DiffOptions::default();
    (options.debug_info, options.dataflow) = (true, true);
    for function in texts.functions().iter().take(MAX_DRAWN) {
        draw(&Comparison::new(&texts, 0..1).function(function.id, options).expect("it has a body"));
    }
    self::text(text);
    log(text);
}

/// As [`text`], and a valid binary is written as a valid binary.
pub fn binary(bytes: &[u8]) -> bool {
    let reading = spirv::read_binary(bytes);
    let was_valid = usable(&reading);
    if was_valid {
        let written = spirv::write_binary(&reading.module).expect("what was read can be written");
        assert_eq!(spirv::read_binary(&written).first_error(), None);
    }
    was_valid
}

/// A log means the same however it is cut into pieces, and its steps can be drawn.
pub fn log(text: &str) -> bool {
    let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 3));
    let [whole, pieces] = [read_log(&[text]), read_log(&[first, "", second])];
    let outline = |log: &Result<Log, LogError>| {
        let log = log.as_ref().map_err(Clone::clone)?;
        let changes: Vec<_> = subjects(log).map(|subject| log.changes(subject)).collect();
        Ok::<_, LogError>((log.step_count(), changes, log.notes().to_vec()))
    };
    assert_eq!(outline(&whole), outline(&pieces));
    let Ok(log) = whole else { return false };
    for subject in subjects(&log).take(MAX_DRAWN) {
        assert!(log.steps_of(subject).iter().all(|step| *step < log.step_count()));
        for change in log.changes(subject).iter().rev().take(MAX_DRAWN) {
            let steps = change.step..change.step + 1;
            log.text(subject, steps.end);
            let comparison = Comparison::new(&log, steps.clone());
            let Some(pair) = comparison.pair(subject, DiffOptions::default()) else { continue };
            draw(&pair.diff());
            if let Some(block) = pair.listing(Side::After).and_then(|listing| listing.blocks.last())
            {
                log.history(subject, steps.end, block.anchor);
            }
        }
    }
    true
}

/// A pipeline is refused at a place in its text, or it runs.
pub fn pipeline(text: &str) -> bool {
    let pipeline = match Pipeline::parse(text, &passlens::passes::registry()) {
        Ok(pipeline) => pipeline,
        Err(error) => {
            assert_located(&error, text);
            return false;
        }
    };
    passlens::passes::nearest_opt_passes(&pipeline);
    run(crate::module(include_str!("../files/inlining-decisions.ll")), &pipeline);
    true
}

/// A valid module stays valid under the pipeline in its first line, `; passes: PIPELINE`, or else
/// under `default`. The change can be drawn, and the check finds no difference in behaviour.
pub fn optimise(text: &str) -> bool {
    let Some(Reading { module, .. }) = Some(passlens::read(text)).filter(is_valid) else {
        return false;
    };
    let passes = text.lines().next().and_then(|line| line.strip_prefix("; passes: "));
    let mut registry = passlens::passes::registry();
    registry.set_dialect(module.flavour().dialect);
    let Ok(pipeline) = Pipeline::parse(passes.unwrap_or("default"), &registry) else {
        return false;
    };
    let timeline = run(module, &pipeline);
    let rows = 0..timeline.row_count();
    let comparison = Comparison::new(&timeline, rows.clone());
    let [before, after] = [rows.start, rows.end].map(|position| timeline.module_at(position));
    let reread = printed_and_read(&after);
    let checker = Checker::new(&before, &after, Scope::Module);
    let mut options = Options::default();
    (options.steps, options.memory, options.stub_calls) = (2_000, 1 << 20, true);
    let edited = before.functions().filter(|(id, _)| timeline.is_edited(*id, rows.clone()));
    for (id, _) in edited.take(MAX_DRAWN) {
        comparison.function(id, DiffOptions::default()).iter().for_each(draw);
        if let Some((arguments, seed)) = checker.sample(id, 0) {
            // Tight limits must end a run cleanly. The verdict is left to `check`, which also knows
            // that an internal function may rely on its callers.
            _ = checker.run(id, &TestInput { arguments, seed, givens: Vec::new() }, &options);
        }
        let verdict = checker.check(id);
        assert!(!matches!(verdict, Verdict::Differs(_)), "it {verdict}");
    }
    for subject in [Subject::CallGraph, Subject::Module] {
        let pair = comparison.pair(subject, DiffOptions::default()).expect("a run has modules");
        draw(&comparison.diff(subject, &pair));
    }
    compare(&before, &reread);
    true
}

/// What stands outside the functions, then each function.
fn subjects(timeline: &dyn Timeline) -> impl Iterator<Item = Subject> + use<> {
    let functions = timeline.functions().into_iter().map(|function| Subject::Function(function.id));
    [Subject::Module].into_iter().chain(functions)
}

/// A function that is cut off gets only a warning, and is not valid.
fn is_valid(reading: &Reading) -> bool {
    let mut functions = reading.module.functions();
    reading.first_error().is_none() && functions.all(|(_, function)| function.faults().is_empty())
}

fn usable(reading: &Reading) -> bool {
    let module = &reading.module;
    compare(&Module::default(), module);
    if !is_valid(reading) {
        // The page draws a module with errors, and runs passes on its sound functions.
        passlens::print(module);
        let pipeline = Pipeline::parse("mem2reg,inline", &passlens::passes::registry()).unwrap();
        _ = Runner::new(module.clone(), &pipeline, checked()).unwrap().run(&mut ());
        return false;
    }
    let reread = printed_and_read(module);
    assert_eq!(passlens::print(&printed_and_read(&reread)), passlens::print(&reread));
    let statuses = compare(module, module);
    assert!(statuses.iter().all(|status| *status == Status::Same), "it differs from itself");
    true
}

fn printed_and_read(module: &Module) -> Module {
    crate::module(&passlens::print(module))
}

fn run(module: Module, pipeline: &Pipeline) -> Recording {
    let runner = Runner::new(module, pipeline, checked()).expect("the options are valid");
    let mut timeline = runner.timeline();
    runner.run(&mut timeline).unwrap_or_else(|failure| panic!("{failure}"));
    timeline
}

/// Pairs two modules by their content alone, and draws the first function.
fn compare(before: &Module, after: &Module) -> Vec<Status> {
    let texts = Texts::of_modules(before.clone(), after.clone());
    let mut options = DiffOptions::default();
    options.debug_info = true;
    let pairs =
        subjects(&texts).filter_map(|subject| Comparison::new(&texts, 0..1).pair(subject, options));
    let diffs: Vec<_> = pairs.take(1 + MAX_DRAWN).map(|pair| pair.diff()).collect();
    diffs.iter().filter(|diff| diff.status != Status::Same).take(2).for_each(draw);
    diffs.iter().map(|diff| diff.status).collect()
}

fn draw(diff: &GraphDiff) {
    render::text(diff);
    render::dot(diff);
    let svg = Picture::new(diff).svg(View::Unified, Theme::Light);
    roxmltree::Document::parse(&svg).expect("the picture is well-formed XML");
}

fn read_log(pieces: &[&str]) -> Result<Log, LogError> {
    let mut reader = LogReader::default();
    pieces.iter().try_for_each(|piece| reader.push(piece))?;
    reader.finish()
}

fn assert_located(diagnostic: &Diagnostic, text: &str) {
    let span = diagnostic.span;
    assert!(span.start <= span.end && span.end as usize <= text.len(), "{diagnostic:?}");
    assert!(!diagnostic.message.is_empty());
    diagnostic.line_and_column(text);
}
