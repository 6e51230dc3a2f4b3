//! The refinement check catches planted miscompiles, and lets correct transformations pass.

use passlens::interpreter::{Checker, Scope};
use passlens::verdict::Verdict;
use passlens_tests::programs::program;
use passlens_tests::{module, oracle};

const DECLARATIONS: &str = "@public = global i32 0\n@line = constant [3 x i8] c\"%d\\00\"\n\
    declare void @effect(i32)\ndeclare void @touch(ptr)\ndeclare void @needs(ptr nonnull noundef)\ndeclare i32 @pure(i32) memory(none)\n\
    declare i32 @printf(ptr, ...)\n";

/// Each body is of `i32 @f(i32 %x, i32 %y, ptr %p, ptr %q)`, and its result is `%r`.
fn verdict(before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|body| {
        let body = body.replace("; ", "\n");
        module(&format!(
            "{DECLARATIONS}define i32 @f(i32 %x, i32 %y, ptr %p, ptr %q) {{\n{body}\nret i32 %r\n}}"
        ))
    });
    Checker::new(&before, &after, Scope::Function).check(before.find("f").unwrap()).to_string()
}

const X: &str = "%r = add i32 %x, 0";

#[test]
fn planted_miscompiles_are_caught() {
    for (before, after, want) in [
        ("%r = sdiv i32 %x, 2", "%r = ashr i32 %x, 1", "Before, it returns"),
        ("%r = add i32 %x, 1", "%r = add nsw i32 %x, 1", "After, it returns poison"),
        (
            "%c = icmp slt i32 %x, 1000; %r = zext i1 %c to i32",
            "%c = icmp sle i32 %x, 1000; %r = zext i1 %c to i32",
            "@f(1000, ",
        ),
        (X, "%d = udiv i32 1, %y; %r = add i32 %x, 0", "division by zero"),
        (X, "br label %a; a:; br label %a; b:; %r = add i32 %x, 0", "limit of"),
        ("store i32 %x, ptr %p; %r = add i32 %x, 0", X, "at %p"),
        (X, "store i32 %x, ptr @public; %r = add i32 %x, 0", "at @public"),
        (
            "store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p",
            "store i32 1, ptr %p; store i32 2, ptr %q; %r = add i32 1, 0",
            ", %p)",
        ),
        (
            "%n = load ptr, ptr %p; %r = load i32, ptr %n",
            "%n = load ptr, ptr %p; %g = getelementptr i32, ptr %n, i32 1; %r = load i32, ptr %g",
            "returns",
        ),
        (
            "%m = alloca i32; call void @llvm.memcpy.p0.p0.i64(ptr %m, ptr @public, i64 4, i1 true); %r = add i32 %x, 0",
            X,
            "a volatile memcpy",
        ),
        ("call void @effect(i32 %x); %r = add i32 %x, 0", X, "makes a call of @effect("),
        (
            "call void @effect(i32 1); call void @effect(i32 2); %r = add i32 %x, 0",
            "call void @effect(i32 2); call void @effect(i32 1); %r = add i32 %x, 0",
            "After, it makes a call of @effect(2)",
        ),
        (
            "%m = alloca i32; store i32 4, ptr %m; call void @touch(ptr %m); %r = load i32, ptr %m",
            "%m = alloca i32; store i32 4, ptr %m; call void @touch(ptr %m); %r = add i32 4, 0",
            "Given: calls write memory",
        ),
        (
            "%m = alloca i32; store i32 4, ptr %m; call void @touch(ptr %m); %r = add i32 %x, 0",
            "%m = alloca i32; call void @touch(ptr %m); %r = add i32 %x, 0",
            "has undef there",
        ),
        (
            "store volatile i32 1, ptr @public; store volatile i32 2, ptr @public; %r = add i32 %x, 0",
            "store volatile i32 2, ptr @public; %r = add i32 %x, 0",
            "volatile store",
        ),
        (
            "call i32 (ptr, ...) @printf(ptr @line, i32 %x); %r = add i32 %x, 0",
            "call i32 (ptr, ...) @printf(ptr @line, i32 %y); %r = add i32 %x, 0",
            "prints",
        ),
    ] {
        let got = verdict(before, after);
        assert!(got.starts_with("differs") && got.contains(want), "{after}: {got}");
    }
}

#[test]
fn refinements_agree() {
    for (before, after) in [
        ("%r = add nsw i32 %x, 1", "%r = add i32 %x, 1"),
        (
            "%s = add nsw i32 %x, 1; %c = icmp sgt i32 %s, %x; %r = zext i1 %c to i32",
            "%r = add i32 1, 0",
        ),
        ("%d = udiv i32 %x, %y; %r = add i32 %x, 0", X),
        ("%m = alloca i32; %r = load i32, ptr %m", "%r = freeze i32 %x"),
        (
            "%c = icmp eq i32 %x, 0; %s = select i1 %c, ptr null, ptr %p; call void @needs(ptr %s); %r = add i32 %x, 0",
            "call void @needs(ptr %p); %r = add i32 %x, 0",
        ),
        (
            "%s = shl i32 %x, %y; %r = freeze i32 %s",
            "%m = and i32 %y, 31; %s = shl i32 %x, %m; %r = freeze i32 %s",
        ),
        ("%v = load i32, ptr %p; store i32 %v, ptr %p; %r = add i32 %x, 0", X),
        (
            "%a = call i32 @pure(i32 %x); %b = call i32 @pure(i32 %x); %r = sub i32 %a, %b",
            "%r = add i32 0, 0",
        ),
        (
            "%u = alloca i64; %m = alloca ptr; store ptr %m, ptr %m; call void @touch(ptr %m); %r = add i32 %x, 0",
            "%m = alloca ptr; store ptr %m, ptr %m; call void @touch(ptr %m); %r = add i32 %x, 0",
        ),
    ] {
        let got = verdict(before, after);
        assert!(got.starts_with("agrees on"), "{before}: {got}");
    }
}

#[test]
fn what_cannot_be_judged_is_not_checked() {
    for (before, after, want) in [
        ("%r = udiv i32 %x, 0", X, "undefined behaviour"),
        ("br label %a; a:; br label %a; b:; %r = add i32 %x, 0", X, "limit"),
        (
            "%u = alloca i64; %m = alloca i8; %r = ptrtoint ptr %m to i32",
            "%m = alloca i8; %r = ptrtoint ptr %m to i32",
            "where objects lie",
        ),
        ("%r = call i32 asm \"\", \"=r\"()", X, "inline assembly"),
    ] {
        let got = verdict(before, after);
        assert!(got.starts_with("not checked") && got.contains(want), "{before}: {got}");
    }
}

#[test]
fn an_internal_function_is_judged_by_its_callers() {
    let check = |result: &str| {
        let [before, after] = ["%x", result].map(|result| {
            module(&format!(
                "define internal i32 @g(i32 %x) {{ ret i32 {result} }}\n\
                 define i32 @f() {{ %r = call i32 @g(i32 7)  ret i32 %r }}"
            ))
        });
        Checker::new(&before, &after, Scope::Module).check(before.find("g").unwrap()).to_string()
    };
    assert!(check("7").starts_with("not checked: it is internal"), "{}", check("7"));
    assert_eq!(check("8"), "differs on @f(). Before, it returns 7. After, it returns 8.");
}

#[test]
fn llvm_is_not_reported_to_differ() {
    let mut agreed = 0;
    for seed in 2000..2012 {
        let text = program(seed);
        let optimised = oracle::run("opt-22", &["-S", "-O2"], text.as_bytes());
        let (before, after) = (module(&text), module(&String::from_utf8_lossy(&optimised)));
        let verdict = Checker::new(&before, &after, Scope::Module).check(before.find("f").unwrap());
        assert!(!matches!(verdict, Verdict::Differs(_)), "seed {seed} {verdict}");
        agreed += usize::from(matches!(verdict, Verdict::Agrees(_)));
    }
    assert!(agreed >= 10, "only {agreed} programs were checked");
}
