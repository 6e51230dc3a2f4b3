//! The syntax of arguments and givens, and what becomes of the inputs that the prover suspects.

use passlens::interpreter::{Checker, Options, Scope, run_input};
use passlens::verdict::{Proof, TestInput, Verdict};
use passlens_tests::module;

const GLOBALS: &str = "@g = global [2 x i32] [i32 1, i32 2]\n@fixed = constant i8 3\n\
    @outer = external global i32\ndeclare i32 @next()\ndeclare ptr @find()\ndeclare void @touch(ptr)\n";

fn input(arguments: &[&str], givens: &[&str]) -> TestInput {
    let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    TestInput { arguments: owned(arguments), givens: owned(givens), seed: 0 }
}

fn text(function: &str) -> String {
    format!("{GLOBALS}define {}", function.replace("; ", "\n"))
}

/// How `@f` ends, or why it cannot be called.
fn ending(function: &str, arguments: &[&str], givens: &[&str]) -> String {
    let module = module(&text(function));
    let id = module.find("f").unwrap();
    match run_input(&module, id, &input(arguments, givens), &Options::default()) {
        Ok(execution) => execution.ending.to_string(),
        Err(error) => error.message,
    }
}

#[test]
fn a_pointer_can_have_a_size_an_alignment_and_contents() {
    let load = "i16 @f(ptr %p, ptr %q) { %r = load i16, ptr %q, align 2; ret i16 %r }";
    for (first, second, want) in [
        ("null", "[i8 1, 1] of 2", "returns 257"),
        ("null", "[i8 1] of 1", "load of 2 bytes at offset 0 of an object of 1"),
        ("null", "buffer of 0", "of an object of 0"),
        ("null", "buffer at 1", "not aligned to 2 bytes"),
        ("null", "[i16 9] of 2 at 6", "returns 9"),
        ("null", "[i8 1, poison]", "returns poison"),
        ("null", "[i16 undef]", "returns undef"),
        ("[i16 ?, 5, 6]", "%p+4", "returns 6"),
        ("[i16 5] of 2", "%p-2", "outside any object"),
        ("null", "@g+4", "returns 2"),
        ("null", "[i8 1, 2] of 1", "is no ptr for %q"),
        ("null", "buffer at 256", "is no ptr for %q"),
        ("null", "buffer of 18446744073709551615", "is no ptr for %q"),
        ("%q", "null", "is no ptr for %p"),
        ("null", "@missing", "is no ptr for %q"),
    ] {
        let got = ending(load, &[first, second], &[]);
        assert!(got.contains(want), "{first}, {second}: {got}");
    }
}

#[test]
fn lists_of_pointers_nest_to_a_limit() {
    let follow = "i32 @f(ptr %p) { %q = load ptr, ptr %p; %r = load i32, ptr %q; ret i32 %r }";
    assert_eq!(ending(follow, &["[ptr [i32 8], null]"], &[]), "returns 8");
    let deep = format!("{}null{}", "[ptr ".repeat(5000), "]".repeat(5000));
    assert!(ending(follow, &[&deep], &[]).contains("is no ptr"));
}

#[test]
fn a_float_in_hexadecimal_keeps_its_bits() {
    let bits = "i32 @f(float %x) { %r = bitcast float %x to i32; ret i32 %r }";
    assert_eq!(ending(bits, &["0x7f800001"], &[]), "returns 2139095041");
    assert!(ending(bits, &["0x1ffffffff"], &[]).contains("is no float"));
    let same = "<2 x float> @f(<2 x float> %x) { ret <2 x float> %x }";
    assert_eq!(ending(same, &["<0x7fc00005, poison>"], &[]), "returns <0x7fc00005, poison>");
}

#[test]
fn givens_decide_variables_and_results() {
    let second =
        "i32 @f() { %p = getelementptr i32, ptr @g, i32 1; %r = load i32, ptr %p; ret i32 %r }";
    let outer = "i32 @f() { %r = load i32, ptr @outer; ret i32 %r }";
    let calls = "i32 @f() { %a = call i32 @next(); %b = call i32 @next(); %r = sub i32 %a, %b; ret i32 %r }";
    let found = "i32 @f() { %p = call ptr @find(); %r = load i32, ptr %p; ret i32 %r }";
    for (function, given, want) in [
        (second, "@g = [i32 7, 8]", "returns 8"),
        (second, "@g = [i32 7]", "returns 2"),
        (outer, "@outer = [i32 -4]", "returns -4"),
        (calls, "@next returns 10, 3", "returns 7"),
        (calls, "@next returns 10, poison", "returns poison"),
        (found, "@find returns @g+4", "returns 2"),
        (found, "@find returns [i32 6, 7], null", "returns 6"),
        (second, "@g = [i32 1, 2, 3]", "no list that fits in @g"),
        (second, "@fixed = [i8 1]", "neither a mutable nor an external variable"),
        (second, "@f returns 1", "@f is no unknown function"),
        (calls, "@next returns 1.5", "is no i32 for result 1 of @next"),
        (second, "@nothing = [1]", "there is no @nothing"),
        (second, "g is 1", "is no given"),
    ] {
        let got = ending(function, &[], &[given]);
        assert!(got.contains(want), "{given}: {got}");
    }
}

fn concluded(before: &str, after: &str, tested: Verdict, proof: Proof) -> Verdict {
    let [before, after] = [before, after].map(|function| module(&text(function)));
    Checker::new(&before, &after, Scope::Function).conclude(
        before.find("f").unwrap(),
        tested,
        proof,
    )
}

#[test]
fn a_suspect_input_is_replayed_and_made_small() {
    let before = "i1 @f(i32 %x, i32 %y, ptr %p) { %n = call i32 @next(); %r = icmp slt i32 %n, %x; ret i1 %r }";
    let suspect = input(
        &["90210", "poison", "[i8 1, 2] of 2 at 3"],
        &["@g = [i32 9]", "@next returns 90210"],
    );
    let proof = || Proof::Suspect(vec![suspect.clone()]);
    let agrees = || Verdict::Agrees(Default::default());
    let Verdict::Differs(found) =
        concluded(before, &before.replace("slt", "sle"), agrees(), proof())
    else {
        panic!("the difference is not seen");
    };
    assert_eq!(found.input, input(&["90210", "0", "buffer"], &["@next returns 90210"]));
    assert_eq!(concluded(before, before, agrees(), proof()).word(), "agrees");
}

#[test]
fn a_suspect_input_is_also_run_with_callees_that_write() {
    let before = "i32 @f(ptr %p) { call void @touch(ptr %p); %r = load i32, ptr %p; ret i32 %r }";
    let after = "i32 @f(ptr %p) { %r = load i32, ptr %p; call void @touch(ptr %p); ret i32 %r }";
    let proof = Proof::Suspect(vec![input(&["buffer"], &[])]);
    let verdict = concluded(before, after, Verdict::Agrees(Default::default()), proof);
    assert!(verdict.to_string().contains("Given: calls write memory"), "{verdict}");
}

#[test]
fn a_bounded_proof_does_not_turn_an_excused_difference_into_agreement() {
    let before = "float @f(float %x) { %r = fadd nsz float %x, 0.0; ret float %r }";
    let tested = Verdict::NotChecked("the result depends on the sign of a zero".into());
    let after = "float @f(float %x) { ret float %x }";
    assert_eq!(concluded(before, after, tested.clone(), Proof::Bounded(2)), tested);
}
