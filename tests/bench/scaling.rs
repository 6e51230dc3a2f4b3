//! How processor time and peak memory grow in each stage when one dimension of the input grows
//! tenfold.

use std::fmt::Write;

use cpu_time::ThreadTime;

use passlens::manager::{Pipeline, RunOptions, Runner};
use passlens::render::{Picture, Theme, View};
use passlens::sources::Texts;
use passlens_tests::function_diffs;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SIZE: usize = 500;
const REPEATS: usize = 11;

/// A module of the given size in one dimension.
type Shape = fn(usize) -> String;

#[derive(Clone, Copy)]
struct Cost {
    stage: &'static str,
    milliseconds: f64,
    bytes: usize,
}

fn main() {
    let shapes: [(&str, Shape); 4] = [
        ("functions", |count| module((0..count).map(|index| function(index, &diamonds(1))))),
        ("blocks", |count| module([function(0, &diamonds(count / 3))])),
        ("instructions", |count| module([function(0, &straight_line(count))])),
        ("cases", |count| module([function(0, &switch(count))])),
    ];
    println!("{SIZE} to {} of     stage      ms   time  memory", 10 * SIZE);
    for (name, shape) in shapes {
        let [small, large] = least_costs([SIZE, 10 * SIZE].map(shape));
        for (small, large) in small.iter().zip(large) {
            println!(
                "{name:16} {:>8} {:7.1} {:5.1}x {:6.1}x",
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
    let pipeline = Pipeline::parse("default", &passlens::passes::registry()).unwrap();
    let runner = Runner::new(module.clone(), &pipeline, RunOptions::default()).unwrap();
    let mut timeline = runner.timeline();
    let result = measured(costs, "passes", || runner.run(&mut timeline).unwrap());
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

fn module(functions: impl IntoIterator<Item = String>) -> String {
    functions.into_iter().chain(["declare i32 @next(i32)\n".into()]).collect()
}

/// As a front end writes it, with its one variable in memory.
fn function(index: usize, body: &str) -> String {
    format!(
        "define i32 @f{index}(i32 %x, ptr %out) {{\n%v = alloca i32\nstore i32 %x, ptr %v\n\
         {body}%r = load i32, ptr %v\nret i32 %r\n}}\n"
    )
}

fn update(n: usize) -> String {
    format!(
        "%old{n} = load i32, ptr %v\n%sum{n} = add i32 %old{n}, {n}\n\
         %new{n} = call i32 @next(i32 %sum{n})\nstore i32 %new{n}, ptr %v\n\
         store i32 %sum{n}, ptr %out\n"
    )
}

fn straight_line(instructions: usize) -> String {
    (0..instructions / 5).map(update).collect()
}

fn diamonds(count: usize) -> String {
    let diamond = |n| {
        format!(
            "%now{n} = load i32, ptr %v\n%c{n} = icmp slt i32 %now{n}, {n}\n\
             br i1 %c{n}, label %then{n}, label %else{n}\nthen{n}:\n{}br label %join{n}\n\
             else{n}:\nbr label %join{n}\njoin{n}:\n",
            update(n)
        )
    };
    (0..count).map(diamond).collect()
}

fn switch(count: usize) -> String {
    let (mut cases, mut blocks) = (String::new(), String::new());
    for n in 0..count {
        writeln!(cases, "i32 {n}, label %case{n}").unwrap();
        let work = if n % 4 == 0 { format!("store i32 {n}, ptr %v\n") } else { update(n) };
        writeln!(blocks, "case{n}:\n{work}br label %end").unwrap();
    }
    format!("switch i32 %x, label %end [\n{cases}]\n{blocks}end:\n")
}
