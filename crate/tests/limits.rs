//! Input that could blow up, given to the command under a cap on memory, stack and processor time.

#![cfg(unix)]

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use passlens::limits;

/// In KiB, KiB and seconds. The time is for a debug build on a slow machine, and only ends a hang.
const CAPS: &str = "ulimit -v 1500000; ulimit -s 8192; ulimit -t 120";

/// The exit status and standard error. A run that a cap ends fails the test.
fn capped(arguments: &str, mut input: impl Read + Send) -> (i32, String) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{CAPS}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_passlens")]);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A refusal closes the pipe early.
        scope.spawn(move || std::io::copy(&mut input, &mut stdin).and_then(|_| stdin.flush()).ok());
        child.wait_with_output().unwrap()
    });
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    let status = output.status.code().filter(|status| *status != 101);
    (status.unwrap_or_else(|| panic!("{arguments}: {}: {said}", output.status)), said)
}

#[track_caller]
fn assert_says(arguments: &str, input: impl Read + Send, status: i32, phrase: &str) {
    let (found, said) = capped(arguments, input);
    assert!(found == status && said.contains(phrase), "{arguments}: status {found}: {said:.2000}");
}

#[track_caller]
fn assert_refused(arguments: &str, text: &str, phrase: &str) {
    assert_says(arguments, text.as_bytes(), 1, phrase);
}

/// It is optimised, drawn and checked.
#[track_caller]
fn assert_handled(text: &str) {
    assert_says("diff - -p default --check --format svg", text.as_bytes(), 0, "");
}

/// The pattern for each number below `count`, which stands for `#`, with the next for `^`.
fn series(count: usize, pattern: &str) -> String {
    let line =
        |at: usize| pattern.replace('#', &at.to_string()).replace('^', &(at + 1).to_string());
    (0..count).map(|at| line(at) + "\n").collect()
}

fn main_of(body: &str) -> String {
    format!("define i32 @main(i32 %x, ptr %p) {{\n%dead = add i32 1, 2\n{body}\n}}\n")
}

fn copying(ty: &str) -> String {
    main_of(&format!(
        "%slot = alloca {ty}  store {ty} zeroinitializer, ptr %slot  %v = load {ty}, ptr %slot
         store {ty} %v, ptr %p  %first = load i32, ptr %slot  ret i32 %first"
    ))
}

fn shader(declarations: &str, ty: &str, value: &str) -> String {
    format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
         OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%fn = OpTypeFunction %void
         %t0 = OpTypeInt 32 0\n%c0 = OpConstant %t0 1\n{declarations}
         %pointer = OpTypePointer Function {ty}\n%main = OpFunction %void None %fn\n%entry = OpLabel
         %slot = OpVariable %pointer Function\nOpStore %slot {value}\nOpReturn\nOpFunctionEnd\n"
    )
}

#[test]
fn endless_input_is_refused_at_the_limit() {
    let size = format!("limit of {} MiB", limits::INPUT_BYTES >> 20);
    assert_says("opt -", std::io::repeat(b'a'), 1, &size);
    assert_says("log -", b"*** IR Dump After A on f ***\n".chain(std::io::repeat(b'a')), 1, &size);

    let lines = std::io::repeat(b'\n').take(limits::INPUT_LINES as u64 + 1);
    assert_says("opt -", lines, 1, &format!("limit of {} lines", limits::INPUT_LINES));
    let binary = [3, 2, 0x23, 7].chain(std::io::repeat(0)).take(limits::BINARY_BYTES as u64 + 4);
    assert_says("opt -", binary, 1, &format!("limit of {} MiB", limits::BINARY_BYTES >> 20));
}

#[test]
fn one_long_line_is_not_searched_again_and_again() {
    for word in ["*** IR Dump After ", "x*** IR ", "; IR ", "(", "\"", "define "] {
        let line = word.repeat(2_000_000 / word.len());
        assert_eq!(capped("log -", line.as_bytes()).0, 1);
        assert!(capped("opt -", line.as_bytes()).1.len() < 20_000);
    }
    assert_says("opt -", std::io::repeat(b'a').take(100_000_000), 1, "<stdin>:1:1");
}

#[test]
fn nesting_is_bounded_however_it_is_spelled() {
    let deep = format!("more than {} levels deep", limits::NESTING_DEPTH);
    assert_refused("opt -", &copying(&"[1 x ".repeat(50_000)), &deep);
    assert_refused("opt -", &format!("!0 = {}", "!{".repeat(50_000)), &deep);
    let stars = format!("{}]", "*".repeat(90));
    let starred = format!("declare void @f({}i8{})", "[1 x ".repeat(90), stars.repeat(90));
    assert_refused("opt -", &starred, &deep);

    let chain = |pattern| {
        format!("%t0 = type {{ i32 }}\n{}{}", series(20_000, pattern), copying("%t20000"))
    };
    let parts = format!("more than {} parts", limits::TYPE_ALIAS_PARTS);
    assert_refused("opt -", &chain("%t^ = type [1 x %t#]"), &parts);
    assert_refused("opt -", &chain("%t^ = type [1 x { %t#, %t# }]"), &parts);
    let levels = format!("limit of {} levels", limits::STRUCT_DEPTH);
    assert_refused("opt -", &chain("%t^ = type { %t# }"), &levels);
    assert_handled(&copying(&format!("{}i32{}", "[1 x ".repeat(100), "]".repeat(100))));
}

#[test]
fn huge_types_and_numbers_are_never_spelled_out() {
    for ty in ["[4000000000 x i8]", "[18446744073709551615 x {}]", "<4294967295 x i8>", "i8388608"]
    {
        assert_handled(&copying(ty));
    }
    assert_handled(&format!(
        "{}!1000000000 = !{{}}",
        main_of("%2000000000 = alloca i32, i64 -1, align 4294967296, !a !1000000000  ret i32 0")
    ));
    assert_handled(&shader("%4294967294 = OpConstant %t0 7", "%t0", "%4294967294"));

    let mut binary =
        passlens::spirv::write_binary(&passlens::read(&shader("", "%t0", "%c0")).module).unwrap();
    binary[12..16].fill(0xff);
    assert!(capped("opt - -p default", &*binary).0 <= 1, "an id bound of 2^32 - 1");
}

#[test]
fn shared_types_and_constants_are_not_walked_as_trees() {
    let types = format!("%t0 = type {{ i32 }}\n{}", series(40, "%t^ = type { %t#, %t# }"));
    assert_handled(&format!("{types}{}", copying("%t40")));
    let doubling = series(
        40,
        "%h# = insertvalue %t^ undef, %t# %v#, 0  %v^ = insertvalue %t^ %h#, %t# %v#, 1",
    );
    let body = format!(
        "%v0 = insertvalue %t0 undef, i32 1, 0\n{doubling}store %t40 %v40, ptr %p  ret i32 0"
    );
    assert_handled(&format!("{types}{}", main_of(&body)));

    let aliases = series(
        60,
        "@a^ = alias i8, ptr getelementptr (i8, ptr @a#, i64 ptrtoint (ptr @a# to i64))",
    );
    assert_handled(&format!(
        "@a0 = global i8 0\n{aliases}{}",
        main_of("store ptr @a60, ptr %p  ret i32 0")
    ));

    let composites =
        series(50, "%t^ = OpTypeStruct %t# %t#\n%c^ = OpConstantComposite %t^ %c# %c#");
    let members = format!("limit of {} members", limits::RUN_VALUE_MEMBERS);
    let copy = "%first = OpCompositeExtract %t49 %c50 0\nOpReturn";
    assert_refused("run -", &shader(&composites, "%t0", "%c0").replace("OpReturn", copy), &members);
}

#[test]
fn long_chains_need_no_stack() {
    const LENGTH: usize = 20_000;
    let values = series(LENGTH, "%v^ = mul i32 %v#, %v#");
    assert_handled(&main_of(&format!("%v0 = add i32 %x, 1\n{values}ret i32 %v{LENGTH}")));
    let nodes = series(LENGTH, "!# = !{!^, !^}");
    assert_handled(&format!("{}{nodes}!{LENGTH} = !{{}}", main_of("ret i32 0, !a !0")));
    let calls = series(LENGTH, "define void @f#() noinline { call void @f^()  ret void }");
    assert_says("opt - -p default", calls.as_bytes(), 0, "");
}

#[test]
fn inlining_and_unrolling_stop_at_their_limits() {
    let function = format!("limit of {} instructions", limits::GROWN_FUNCTION_SIZE);
    let doubling =
        series(60, "define void @f^() alwaysinline { call void @f#()  call void @f#()  ret void }");
    let callers = series(40, "define void @caller#() { call void @f15()  ret void }");
    let text = format!("declare void @f0()\n{doubling}{callers}");
    let (status, remarks) = capped("opt - -p inline --remarks", text.as_bytes());
    assert!(status == 0 && remarks.contains(&function));
    assert!(remarks.contains(&format!("and {} instructions", limits::INLINED_INSTRUCTIONS)));

    let counting =
        "br label %h#  h#: %i# = phi i32 [ 0, %s# ], [ %n#, %h# ]  store volatile i32 %i#, ptr %p
        %n# = add i32 %i#, 1  %k# = icmp ult i32 %n#, 8000  br i1 %k#, label %h#, label %s^  s^:";
    let loops = main_of(&format!("br label %s0  s0: {} ret i32 0", series(30, counting)));
    assert_says(
        "opt - -p loop-unroll<threshold=99999999> --remarks",
        loops.as_bytes(),
        0,
        &function,
    );
}

#[test]
fn a_graph_past_the_limit_has_a_text_diff_and_no_picture() {
    let blocks = main_of(&"ret i32 0\n".repeat(limits::DRAWN_BLOCKS + 1));
    let limit = format!("the limit for a picture is {}", limits::DRAWN_BLOCKS);
    assert_refused("diff - -p dce --format svg", &blocks, &limit);
    assert_says("diff - -p dce", blocks.as_bytes(), 0, "");

    let cases = series(400, "i32 #, label %b#");
    let dense = series(400, &format!("b#: switch i32 %x, label %b0 [ {cases} ]"));
    let limit = format!("the limit for a picture is {}", limits::DRAWN_EDGES);
    assert_refused(
        "diff - -p dce --format svg",
        &main_of(&format!("br label %b0\n{dense}")),
        &limit,
    );
}

#[test]
fn a_run_ends_at_its_limits() {
    let run = |body: &str, limit: &str| {
        let text = format!("define i32 @main() {{\n{body}\n}}");
        assert_refused("run - --max-steps 1000000", &text, &format!("the limit of {limit}"));
    };
    run("br label %again  again: br label %again", "1000000 steps");
    run("%r = call i32 @main()  ret i32 %r", &format!("{} calls", limits::RUN_DEPTH));
    run("%slot = alloca [4000000000 x i8]  ret i32 0", "");
    // Steps and memory count each lane.
    let wide = "add <65536 x i32> zeroinitializer, zeroinitializer";
    run(&format!("br label %again  again: %v = {wide}  br label %again"), "1000000 steps");
    run(&format!("{}ret i32 0", series(3000, &format!("%v# = {wide}"))), "");
    let constants = series(3000, "extractelement <65536 x i32> splat (i32 ^), i32 0");
    let text = format!("define i32 @main() {{\n{constants}ret i32 0 }}");
    assert_refused("run -", &text, &format!("limit of {} members", limits::RUN_CONSTANT_MEMBERS));
}
