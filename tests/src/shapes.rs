//! Modules as code generators write them, of any size in one dimension. Each has a function `@f0`.

/// A module of the given size.
pub type Shape = fn(usize) -> String;

pub const SHAPES: &[(&str, Shape)] = &[
    ("functions", |count| module((0..count).map(|index| function(index, &diamonds(1))))),
    ("blocks", |count| single(&diamonds(count / 3))),
    ("instructions", |count| single(&repeat(count / 5, update))),
    ("cases", |count| single(&switch(count))),
    ("two switches", |count| single(&two_switches(count))),
    ("else-ifs", |count| single(&else_ifs(count))),
    ("comparisons", |count| single(&comparisons(count))),
    ("returns", |count| single(&early_returns(count))),
    ("locals", locals),
    ("loops", |count| single(&loops(count / 3))),
    ("late uses", |count| single(&late_uses(count))),
    ("nested loops", |count| single(&nested_loops(count / 5))),
    ("loop exits", |count| single(&loop_exits(count / 2))),
    ("states", |count| single(&states(count))),
    ("call sites", call_sites),
    ("call depth", call_chain),
];

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn module(functions: impl IntoIterator<Item = String>) -> String {
    functions.into_iter().chain(["declare i32 @next(i32)\n".into()]).collect()
}

fn single(body: &str) -> String {
    module([function(0, body)])
}

/// As a front end writes it, with its variable in memory.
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

/// A branch on a call, which no pass can decide.
fn test(n: usize, if_true: &str, if_false: &str) -> String {
    format!(
        "%asked{n} = call i32 @next(i32 {n})\n%c{n} = trunc i32 %asked{n} to i1\n\
         br i1 %c{n}, label %{if_true}, label %{if_false}\n"
    )
}

fn diamonds(count: usize) -> String {
    repeat(count, |n| {
        format!(
            "%now{n} = load i32, ptr %v\n%c{n} = icmp slt i32 %now{n}, {n}\n\
             br i1 %c{n}, label %then{n}, label %else{n}\nthen{n}:\n{}br label %join{n}\n\
             else{n}:\nbr label %join{n}\njoin{n}:\n",
            update(n)
        )
    })
}

fn switch(count: usize) -> String {
    let cases = repeat(count, |n| format!("i32 {n}, label %case{n}\n"));
    let blocks = repeat(count, |n| {
        let work = if n % 4 == 0 { format!("store i32 {n}, ptr %v\n") } else { update(n) };
        format!("case{n}:\n{work}br label %end\n")
    });
    format!("switch i32 %x, label %end [\n{cases}]\n{blocks}end:\n")
}

/// The first switch decides the second, so every case can be threaded.
fn two_switches(count: usize) -> String {
    let cases = |prefix: &str| repeat(count, |n| format!("i32 {n}, label %{prefix}{n}\n"));
    let setting = repeat(count, |n| {
        format!(
            "set{n}:\ncall i32 @next(i32 {n})\nstore i32 {}, ptr %v\nbr label %second\n",
            count - n
        )
    });
    let using = repeat(count, |n| format!("use{n}:\ncall i32 @next(i32 {n})\nbr label %end\n"));
    format!(
        "switch i32 %x, label %second [\n{}]\n{setting}second:\n%state = load i32, ptr %v\n\
         switch i32 %state, label %end [\n{}]\n{using}end:\n",
        cases("set"),
        cases("use")
    )
}

/// Each `if` has a join of its own, which only leads to that of the one before.
fn else_ifs(count: usize) -> String {
    let rungs = repeat(count, |n| {
        let test = test(n, &format!("then{n}"), &format!("else{n}"));
        format!("{test}then{n}:\n{}br label %join{n}\nelse{n}:\n", update(n))
    });
    rungs + &repeat(count, |n| format!("br label %join{0}\njoin{0}:\n", count - 1 - n))
}

/// Comparisons of one value, which become a switch.
fn comparisons(count: usize) -> String {
    let rungs = repeat(count, |n| {
        format!(
            "%c{n} = icmp eq i32 %x, {}\nbr i1 %c{n}, label %then{n}, label %else{n}\n\
             then{n}:\n{}br label %end\nelse{n}:\n",
            n % (count - 2),
            update(n)
        )
    });
    rungs + "br label %end\nend:\n"
}

fn early_returns(count: usize) -> String {
    let checks = repeat(count, |n| {
        let test = test(n, &format!("fail{n}"), &format!("on{n}"));
        format!("{test}fail{n}:\nstore i32 {n}, ptr %v\nbr label %end\non{n}:\n")
    });
    checks + "br label %end\nend:\n"
}

/// Variables that are all live from the entry to the end.
fn locals(count: usize) -> String {
    let slots = repeat(count, |n| format!("%a{n} = alloca i32\nstore i32 %x, ptr %a{n}\n"));
    let changes = repeat(count, |n| {
        let test = test(n, &format!("then{n}"), &format!("join{n}"));
        format!("{test}then{n}:\nstore i32 {n}, ptr %a{n}\nbr label %join{n}\njoin{n}:\n")
    });
    let uses =
        repeat(count, |n| format!("%u{n} = load i32, ptr %a{n}\ncall i32 @next(i32 %u{n})\n"));
    single(&(slots + &changes + &uses))
}

fn loop_start(n: usize) -> String {
    let test = test(n, &format!("body{n}"), &format!("after{n}"));
    format!("br label %head{n}\nhead{n}:\n{test}body{n}:\n{}", update(n))
}

fn loop_end(n: usize) -> String {
    format!("br label %head{n}\nafter{n}:\n")
}

fn loops(count: usize) -> String {
    repeat(count, |n| loop_start(n) + &loop_end(n))
}

/// What each loop's header computes is used only after the last loop.
fn late_uses(count: usize) -> String {
    loops(count) + &repeat(count, |n| format!("call i32 @next(i32 %asked{n})\n"))
}

fn nested_loops(count: usize) -> String {
    repeat(count, loop_start) + &repeat(count, |n| loop_end(count - 1 - n))
}

/// The inner of two loops has many breaks out of both, and many continues.
fn loop_exits(count: usize) -> String {
    let exits = repeat(count, |n| {
        let target = if n % 2 == 0 { "after0" } else { "head1" };
        format!("{}{}on{n}:\n", update(n + 2), test(n + 2, target, &format!("on{n}")))
    });
    loop_start(0) + &loop_start(1) + &exits + &loop_end(1) + &loop_end(0)
}

/// States that each go on to the next, or to a far one.
fn states(count: usize) -> String {
    let states = repeat(count, |n| {
        let test = test(n, &format!("s{}", (7 * n + 3) % count), &format!("s{}", n + 1));
        format!("s{n}:\n{}{test}", update(n))
    });
    format!("br label %s0\n{states}s{count}:\n")
}

/// A small local function that calls `callee` on one of its two paths.
fn helper(index: usize, callee: &str) -> String {
    format!(
        "define internal i32 @h{index}(i32 %x) {{\n%c = icmp slt i32 %x, {index}\n\
         br i1 %c, label %low, label %high\nlow:\nret i32 {index}\n\
         high:\n%r = call i32 @{callee}(i32 %x)\nret i32 %r\n}}\n"
    )
}

fn call(n: usize) -> String {
    format!(
        "%in{n} = load i32, ptr %v\n%out{n} = call i32 @h{n}(i32 %in{n})\nstore i32 %out{n}, ptr %v\n"
    )
}

/// Each call takes the result of the one before.
fn call_sites(count: usize) -> String {
    module((0..count).map(|n| helper(n, "next")).chain([function(0, &repeat(count, call))]))
}

fn call_chain(count: usize) -> String {
    let links = (0..count).map(|n| helper(n, &format!("h{}", n + 1)));
    module(links.chain([helper(count, "next"), function(0, &call(0))]))
}
