//! How processor time and peak memory grow in each stage when one dimension of the input grows
//! tenfold.

use cpu_time::ThreadTime;

use passlens::manager::{Pipeline, RunOptions, Runner};
use passlens::render::{Picture, Theme, View};
use passlens::sources::Texts;
use passlens_tests::function_diffs;
use passlens_tests::shapes::SHAPES;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SIZE: usize = 500;
const REPEATS: usize = 3;

#[derive(Clone, Copy)]
struct Cost {
    stage: &'static str,
    milliseconds: f64,
    bytes: usize,
}

fn main() {
    println!("{SIZE} to {} of         stage      ms   time  memory", 10 * SIZE);
    for (name, shape) in SHAPES {
        let [small, large] = least_costs([SIZE, 10 * SIZE].map(shape));
        for (small, large) in small.iter().zip(large) {
            println!(
                "{name:16} {:>12} {:7.1} {:5.1}x {:6.1}x",
                large.stage,
                large.milliseconds,
                large.milliseconds / small.milliseconds,
                large.bytes as f64 / small.bytes as f64,
            );
        }
    }
}

/// The texts take turns, so that a slow period of the machine affects both.
fn least_costs(texts: [String; 2]) -> [Vec<Cost>; 2] {
    let mut least = texts.each_ref().map(|text| costs(text));
    for _ in 1..REPEATS {
        for (least, text) in least.iter_mut().zip(&texts) {
            for (least, next) in least.iter_mut().zip(costs(text)) {
                least.milliseconds = least.milliseconds.min(next.milliseconds);
            }
        }
    }
    least
}

fn costs(text: &str) -> Vec<Cost> {
    let costs = &mut Vec::new();
    let module = measured(costs, "read", || passlens::read(text).into_result().unwrap());
    // The other stages take the result of the last preset.
    let mut run = |preset| {
        let pipeline = Pipeline::parse(preset, &passlens::passes::registry()).unwrap();
        let runner = Runner::new(module.clone(), &pipeline, RunOptions::default()).unwrap();
        let mut timeline = runner.timeline();
        let result = measured(costs, preset, || runner.run(&mut timeline).unwrap());
        (timeline, result)
    };
    for preset in ["loop-passes", "whole-module", "gpu-lowering"] {
        run(preset);
    }
    let (timeline, result) = run("default");
    let printed = measured(costs, "print", || passlens::print(&result));
    let diffs = measured(costs, "diff", || function_diffs(&timeline, 0..timeline.row_count()));
    let pictures: Vec<_> =
        measured(costs, "layout", || diffs.into_iter().map(Picture::from).collect());
    let _: Vec<_> = measured(costs, "svg", || {
        pictures.iter().map(|picture| picture.svg(View::Unified, Theme::Light)).collect()
    });
    let other = passlens::read(&printed).into_result().unwrap();
    measured(costs, "match", || function_diffs(&Texts::of_modules(module, other), 0..1));
    std::mem::take(costs)
}

fn measured<T>(costs: &mut Vec<Cost>, stage: &'static str, work: impl FnOnce() -> T) -> T {
    MEMORY.reset_peak_usage();
    let (held, start) = (MEMORY.current_usage(), ThreadTime::now());
    let result = std::hint::black_box(work());
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    costs.push(Cost { stage, milliseconds, bytes: MEMORY.peak_usage() - held });
    result
}
