//! Text that is wrong, cut off, or of another language.

use fastrand::Rng;
use passlens::workbench::{Input, Workbench};
use passlens_tests::{mutation, properties};

use super::{ANNOTATIONS, DIALECTS, LOCATIONS, MODULES, REGIONS};

const LOG: &str = include_str!("../../../www/src/examples/mlir.log");

/// Each message with the line that it is about, and the number of functions that are drawn.
fn read(text: &str) -> (Vec<(&str, String)>, usize) {
    let input = Input::read(text);
    assert_eq!(input.language(), "MLIR");
    let messages = input.diagnostics().iter().map(|diagnostic| {
        let line = text.lines().nth(diagnostic.line_and_column(text).0 - 1).unwrap();
        (line.trim(), diagnostic.message.clone())
    });
    let messages = messages.collect();
    (messages, Workbench::of_texts([input.clone(), input]).timeline().functions().len())
}

#[test]
fn one_mistake_gets_one_message_and_the_rest_is_drawn() {
    for (old, new, place, message) in [
        ("remui %x, %y", "remui %x, %z", "%rest =", "%z is not defined"),
        (
            "%same = arith.addf %product, %a : tensor<8xf32>",
            "%same = acme.a\n%same = acme.b",
            "%same = acme.b",
            "defined twice",
        ),
        ("%flag, ^early,", "%flag, ^never,", "cf.cond_br", "^never is not defined"),
        ("%x = memref.load %row[%i]", "%x = memref.load %row[%i", "%x =", "lacks a closing ']'"),
        ("tensor.empty()", "tensor.empty())", "%empty =", "closes nothing"),
        (
            "  return %total : f32\n}",
            "  return %total : f32",
            "func.func @positives",
            "lacks a closing '}'",
        ),
        ("func.func @gcd", "}\nfunc.func @gcd", "}", "no MLIR"),
        ("#next =", "a.mlir:3:4: warning: so it is\n#next =", "a.mlir", "no MLIR"),
    ] {
        let text = REGIONS.replacen(old, new, 1);
        let (messages, count) = read(&text);
        let is_right = matches!(&messages[..], [(line, said)] if line.starts_with(place) && said.contains(message));
        assert!(is_right && count == 6, "{new}: {count} {messages:?}");
    }
}

#[test]
fn a_function_that_is_cut_off_anywhere_is_drawn_with_a_warning() {
    let (start, end) = (REGIONS.find("%c0 =").unwrap(), REGIONS.find("return %total").unwrap());
    for length in (start + 1..end).step_by(3) {
        let (messages, count) = read(&REGIONS[..length]);
        let is_right = matches!(&messages[..], [(_, said)] if said.contains("the text ends"));
        assert!(is_right && count == 1, "{}\n{messages:?}", &REGIONS[..length]);
    }
}

#[test]
fn deep_nesting_is_bounded() {
    let nested = |open: &str, close: &str| open.repeat(3000) + &close.repeat(3000);
    let branches = format!("func.func @f(%c: i1) {{\n{}}}", nested("scf.if %c {\n", "}\n"));
    let (messages, _) = read(&branches);
    assert!(matches!(&messages[..], [(_, said)] if said.contains("limit of 200")), "{messages:?}");
    assert!(read(&nested("module {\n", "}\n")).0[0].1.contains("limit of 200"));

    // Each alias is twice as large as the one before.
    let aliases = (1..3000).map(|at| format!("#a{at} = [#a{0}, #a{0}]\n", at - 1));
    let aliases: String = aliases.collect();
    let text = |first: u8| {
        let (ty, location) = (nested("tuple<", ">"), nested("callsite(", ")"));
        format!(
            "func.func @g() {{\nacme.op #a2999 : {ty} loc({location})\n}}\n#a0 = {first}\n{aliases}"
        )
    };
    let diff = passlens_tests::drawn::diff("MLIR", [&text(1), &text(2)], "g");
    assert_eq!(diff.status, passlens::diff::Status::Changed);
}

#[test]
fn other_languages_are_not_taken() {
    for text in [
        "for.body:\n  %x = add i32 %a, 1\n  br label %for.body\n!0 = !{}\n",
        "#include <a.h>\nint f(void) { a.b(); return \"a.b\"(1); }\n",
        "pub fn f(a: A) {\n    a.b\n}\n",
        "f:\n\tfcvt.s.w fa0, a0\n\tb.ne .L1\n\tvadd.f32 s0, s1 @ sum\n\tld.param.u32 %r1, [a];\n",
    ] {
        assert_ne!(Input::read(text).language(), "MLIR", "{text}");
    }
}

#[test]
fn mutants_are_read_and_drawn() {
    let random = &mut Rng::with_seed(1);
    for seed in [REGIONS, MODULES, DIALECTS, LOCATIONS, ANNOTATIONS] {
        for _ in 0..30 {
            properties::text(&mutation::text(seed, random));
        }
        for length in (0..seed.len()).step_by(211) {
            properties::text(&seed[..length]);
        }
    }
    let mutants = (0..20).map(|_| mutation::text(LOG, random));
    let cut = (0..LOG.len()).step_by(601).map(|length| LOG[..length].to_owned());
    assert!(mutants.chain(cut).filter(|text| properties::log(text)).count() > 15);
}
