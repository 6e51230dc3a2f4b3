//! The interpreter on small cases, and on C programs against `lli`.

use passlens::interpreter::{self, Ending, Options};
use passlens_tests::{module, oracle, path};

/// How `@f` ends, given the text between its braces.
fn ending(signature: &str, body: &str, arguments: &[&str]) -> String {
    let text = format!(
        "declare ptr @malloc(i64)\ndeclare void @free(ptr)\ndeclare void @unknown()\n\
         @fixed = constant i32 1\ndefine {signature} {{\n{}\n}}",
        body.replace("; ", "\n")
    );
    let (module, mut options) = (module(&text), Options::default());
    (options.steps, options.memory) = (2_000_000, 64 << 20);
    match interpreter::run(&module, module.find("f").unwrap(), arguments, &options) {
        Ok(execution) => execution.ending.to_string(),
        Err(error) => error.message,
    }
}

#[test]
fn values_poison_and_undef() {
    for (body, want) in [
        ("%r = add nsw i32 %x, 2147483647; ret i32 %r", "poison"),
        ("%p = shl i32 %x, 32; %r = select i1 true, i32 %x, i32 %p; ret i32 %r", "5"),
        ("%p = shl i32 %x, 32; %r = and i32 %p, 0; ret i32 %r", "poison"),
        ("%m = alloca i32; %r = load i32, ptr %m; ret i32 %r", "undef"),
        (
            "%m = alloca i32; store i8 7, ptr %m; %w = load i32, ptr %m; %r = and i32 %w, 255; ret i32 %r",
            "7",
        ),
        ("%m = alloca i32; store i32 poison, ptr %m; %r = load i32, ptr %m; ret i32 %r", "poison"),
        (
            "%v = bitcast i32 %x to <32 x i1>; %b = extractelement <32 x i1> %v, i32 2; %r = sext i1 %b to i32; ret i32 %r",
            "-1",
        ),
        (
            "%m = alloca i8; store <8 x i1> <i1 1, i1 1, i1 0, i1 0, i1 1, i1 0, i1 0, i1 0>, ptr %m; %b = load i8, ptr %m; %r = zext i8 %b to i32; ret i32 %r",
            "19",
        ),
        (
            "%m = alloca i32; %g = getelementptr inbounds i32, ptr %m, i32 %x; %r = ptrtoint ptr %g to i32; ret i32 %r",
            "poison",
        ),
        (
            "%m = alloca i136; %w = load i136, ptr %m; %k = and i136 %w, -340282366920938463463374607431768211456; %z = zext i32 %x to i136; %s = shl i136 %z, 110; %o = or i136 %k, %s; store i136 %o, ptr %m; %l = load i136, ptr %m; %t = shl i136 %l, 23; %a = ashr i136 %t, 133; %r = trunc i136 %a to i32; ret i32 %r",
            "-3",
        ),
        (
            "%m = alloca i32; store i32 1, ptr %m; %o = atomicrmw add ptr %m, i32 %x seq_cst; %r = load i32, ptr %m; ret i32 %r",
            "6",
        ),
    ] {
        assert_eq!(ending("i32 @f(i32 %x)", body, &["5"]), format!("returns {want}"), "{body}");
    }
}

#[test]
fn undefined_behaviour_is_named() {
    for (body, want) in [
        ("%r = udiv i32 1, 0", "division by zero"),
        ("%r = sdiv i32 -2147483648, -1", "overflows"),
        ("br i1 poison, label %a, label %a; a:", "branch is poison"),
        (
            "%m = alloca i1; %c = load i1, ptr %m; br i1 %c, label %a, label %a; a:",
            "branch is undef",
        ),
        ("store i8 0, ptr null", "null pointer"),
        ("store i32 0, ptr @fixed", "constant"),
        ("%m = alloca i16, align 4; store i32 0, ptr %m", "4 bytes at offset 0 of an object of 2"),
        (
            "%m = alloca i64; %g = getelementptr i8, ptr %m, i32 1; store i16 0, ptr %g, align 2",
            "not aligned",
        ),
        (
            "%m = call ptr @malloc(i64 4); call void @free(ptr %m); store i8 0, ptr %m",
            "after its free",
        ),
        (
            "%m = call ptr @malloc(i64 4); call void @free(ptr %m); call void @free(ptr %m)",
            "not allocated",
        ),
        ("unreachable; a:", "unreachable"),
    ] {
        let got = ending("void @f()", &format!("{body}; ret void"), &[]);
        assert!(got.starts_with("has undefined behaviour") && got.contains(want), "{body}: {got}");
    }
}

#[test]
fn a_run_ends_at_its_instruction() {
    let text = "define i32 @g(i32 %x) {\n  %q = sdiv i32 1, %x\n  ret i32 %q\n}\n\
                define i32 @main() {\n  %r = call i32 @g(i32 0)\n  ret i32 %r\n}";
    let module = module(text);
    let execution = interpreter::run_main(&module, &Options::default()).unwrap();
    let (function, instruction) = execution.place.unwrap();
    assert_eq!(
        &text[module.function(function).unwrap()[instruction].span.range()],
        "%q = sdiv i32 1, %x"
    );
}

#[test]
fn limits_end_what_would_not_end() {
    for (body, want) in [
        ("br label %a; a:; br label %a", "reaches the limit of 2000000 steps"),
        ("call void @f(); ret void", "reaches the limit of 100000 calls within one another"),
        (
            "%m = call ptr @malloc(i64 1000000000); ret void",
            "reaches the limit of 64 MiB of memory",
        ),
        (
            "call void @unknown(); ret void",
            "needs the function @unknown, which the interpreter does not have",
        ),
    ] {
        assert_eq!(ending("void @f()", body, &[]), want);
    }
}

#[test]
fn arguments_are_literals() {
    let same =
        |ty: &str, text| ending(&format!("{ty} @f({ty} %x)"), &format!("ret {ty} %x"), &[text]);
    for (ty, text) in [
        ("i8", "-128"),
        ("i1", "true"),
        ("float", "0.1"),
        ("half", "-inf"),
        ("ptr", "null"),
        ("{i8, <2 x i8>}", "{1, <2, poison>}"),
    ] {
        assert_eq!(same(ty, text), format!("returns {text}"));
    }
    assert_eq!(same("i8", "0xff"), "returns -1");
    assert_eq!(same("i8", "256"), "'256' is no i8 for %x");
    assert_eq!(ending("void @f()", "ret void", &["1"]), "@f takes 0 arguments, not 1");
    let second = "%g = getelementptr i16, ptr %p, i32 1; %r = load i16, ptr %g; ret i16 %r";
    assert_eq!(ending("i16 @f(ptr %p)", second, &["[i16 4, -9]"]), "returns -9");
    assert_eq!(ending("i16 @f(ptr %p)", second, &["\"abc\""]), "returns 99");
}

#[test]
fn the_path_is_counted() {
    let module = module(
        "define void @f(i32 %n) {\nentry:\n br label %loop\nloop:\n %i = phi i32 [0, %entry], [%j, %loop]\n\
         %j = add i32 %i, 1\n %c = icmp slt i32 %j, %n\n br i1 %c, label %loop, label %done\ndone:\n ret void\n}",
    );
    let execution =
        interpreter::run(&module, module.find("f").unwrap(), &["5"], &Options::default()).unwrap();
    assert_eq!(execution.blocks.iter().map(|(_, count)| *count).collect::<Vec<_>>(), [1, 5, 1]);
    assert_eq!(execution.edges.iter().map(|(.., count)| *count).collect::<Vec<_>>(), [1, 4, 1]);
    assert_eq!(execution.instructions, 22);
}

#[test]
fn a_c_program_prints_what_lli_prints() {
    let source = std::fs::read(path("programs/library.c")).unwrap();
    for level in ["-O0", "-O2"] {
        let flags = [level, "-w", "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
        let text = String::from_utf8(oracle::run("clang-22", &flags, &source)).unwrap();
        let execution = interpreter::run_main(&module(&text), &Options::default()).unwrap();
        assert_eq!(execution.ending, Ending::Exited(3), "{level}");
        assert_eq!(
            (Some(3), String::from_utf8(execution.output).unwrap()),
            oracle::behaviour(&text)
        );
    }
}
