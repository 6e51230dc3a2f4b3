//! Generated code: passes keep its meaning at any width, and their output stays in proportion.

use passlens::limits;
use passlens_tests::shapes::SHAPES;
use passlens_tests::{module, optimise, oracle, record, remarks, result};

/// Past the width at which the editor stops searching phis, switches and predecessors.
const WIDE: usize = 40;

fn shape(name: &str, count: usize) -> String {
    let (_, shape) = SHAPES.iter().find(|(other, _)| *other == name).unwrap();
    shape(count)
}

/// Makes `@next` a generator of random numbers, and prints a digest of 50 calls of `@f0`.
const DRIVER: &str = r#"
@state = global i32 1
@format = constant [4 x i8] c"%u\0A\00"
declare i32 @printf(ptr, ...)
define i32 @next(i32 %seen) {
  %old = load i32, ptr @state
  %product = mul i32 %old, 1664525
  %mixed = add i32 %product, %seen
  %new = add i32 %mixed, 1013904223
  store i32 %new, ptr @state
  %high = lshr i32 %new, 16
  ret i32 %high
}
define i32 @main() {
entry:
  %out = alloca i32
  store i32 0, ptr %out
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %following, %loop ]
  %result = call i32 @f0(i32 %x, ptr %out)
  %stored = load i32, ptr %out
  %both = xor i32 %result, %stored
  call i32 @next(i32 %both)
  %following = add i32 %x, 1
  %more = icmp ult i32 %following, 50
  br i1 %more, label %loop, label %done
done:
  %digest = load i32, ptr @state
  call i32 (ptr, ...) @printf(ptr @format, i32 %digest)
  ret i32 0
}
"#;

#[test]
fn every_preset_keeps_the_behaviour_of_every_shape() {
    let run = |text: &str| {
        let is_declaration = |line: &&str| line.starts_with("declare i32 @next");
        let lines: Vec<&str> = text.lines().filter(|line| !is_declaration(line)).collect();
        oracle::behaviour(&(lines.join("\n") + DRIVER))
    };
    for (name, shape) in SHAPES {
        let text = shape(WIDE);
        let expected = run(&text);
        assert_eq!(expected.0, Some(0), "{name}");
        for preset in ["default", "loop-passes", "whole-module", "gpu-lowering"] {
            assert_eq!(run(&optimise(&text, preset)), expected, "{name}, {preset}");
        }
    }
}

#[test]
fn a_wide_phi_keeps_the_order_of_its_entries() {
    let (lost, kept): (Vec<usize>, Vec<usize>) = (0..WIDE).partition(|n| n % 3 == 0);
    let mut text = shape("returns", WIDE);
    for n in lost {
        text = text.replace(&format!("br i1 %c{n},"), "br i1 false,");
    }
    let after = optimise(&text, "mem2reg,sccp");
    let phi = after.lines().find(|line| line.contains(" phi ")).unwrap();
    let sources = phi.split("%fail").skip(1);
    let numbers: Vec<usize> =
        sources.map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!(numbers, kept);
}

#[test]
fn a_chain_of_comparisons_becomes_one_switch_without_its_repeated_cases() {
    let text = shape("comparisons", WIDE);
    let after = optimise(&text, "mem2reg,simplifycfg");
    assert_eq!(after.matches("switch ").count(), 1);
    assert_eq!(after.matches(", label %then").count(), WIDE - 2);
}

#[test]
fn a_state_machine_gets_one_header() {
    let text = shape("states", 400);
    let after = optimise(&text, "gpu-lowering");
    assert_eq!(after.matches("switch i32 %header.target").count(), 1);
    assert!(after.len() < 2 * text.len(), "{} bytes become {}", text.len(), after.len());
}

#[test]
fn lowering_that_needs_too_many_phis_is_left_undone() {
    // Each state has a cycle with two entries, so its value must pass the shared header.
    let count = 400;
    let mut text = String::from("declare i1 @next(i32)\ndefine void @f0(i32 %x) {\nbr label %s0\n");
    for n in 0..count {
        text += &format!(
            "s{n}:\n%v{n} = add i32 %x, {n}\n%c{n} = call i1 @next(i32 0)\n\
             br i1 %c{n}, label %a{n}, label %b{n}\n\
             a{n}:\n%d{n} = call i1 @next(i32 %v{n})\nbr i1 %d{n}, label %b{n}, label %s{}\n\
             b{n}:\n%e{n} = call i1 @next(i32 %v{n})\nbr i1 %e{n}, label %a{n}, label %s{}\n",
            (n + 1) % count,
            (7 * n + 3) % count
        );
    }
    text += "}\n";
    let timeline = record(&text, "fix-irreducible");
    assert_eq!(result(&timeline), passlens::print(&module(&text)));
    let limit = 8 * (7 * count + 1) + limits::ADDED_PHI_ENTRIES;
    assert_eq!(
        remarks(&timeline),
        [format!(
            "fix-irreducible: declined: the function stays as it is: \
             its new phis would pass the limit of {limit} entries"
        )]
    );
}

#[test]
fn the_outer_loops_of_a_deep_nest_are_left_alone() {
    let levels = limits::LOOP_LEVELS as usize;
    let said = remarks(&record(&shape("nested loops", 5 * (levels + 3)), "mem2reg,loop-rotate"));
    let rotated = said.iter().filter(|remark| remark.contains("moves to the end of its loop"));
    assert_eq!(rotated.count(), levels);
    let declined = format!(
        "loop-rotate: declined: the loop at %head2 and those around it are past the limit of \
         {levels} levels of loops"
    );
    assert!(said.contains(&declined));
}

#[test]
fn inlining_a_chain_of_calls_grows_it_in_proportion() {
    let [short, long] =
        [100, 300].map(|count| optimise(&shape("call depth", count), "inline").len());
    assert!(long < 4 * short, "{short} bytes, and {long}");
}

#[test]
fn a_cycle_that_cannot_get_a_header_holds_back_no_cycle_within_it() {
    let text = "define void @f(i1 %c, ptr %to) {
        entry: indirectbr ptr %to, [label %a, label %b]
        a: br label %b
        b: br i1 %c, label %x, label %y
        x: br i1 %c, label %y, label %latch
        y: br i1 %c, label %x, label %latch
        latch: br label %a
    }";
    let lowered = optimise(text, "fix-irreducible");
    assert!(lowered.contains("header"), "{lowered}");
}
