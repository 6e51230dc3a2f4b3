//! Analyses of IR against their definitions. Those of plain graphs are tested beside `graph`.

use std::collections::HashSet;

use passlens::analysis::{Alias, AliasAnalysis, Analyses, CallGraph, Liveness, Location, Subject};
use passlens::ir::{BlockId, Function, Opcode, Value};
use passlens_tests::programs::program;
use passlens_tests::{module, optimise};

#[test]
fn liveness_matches_a_search_for_each_value() {
    for seed in 0..6 {
        let module = module(&optimise(&program(seed), "mem2reg,simplifycfg"));
        let id = module.find("f").unwrap();
        let function = module.function(id).unwrap();
        let liveness = Analyses::default().get::<Liveness>(Subject::of_function(&module, id));
        let values: Vec<Value> =
            function.instructions().map(Value::from).chain((0..3).map(Value::Argument)).collect();
        for block in function.blocks() {
            let expected: HashSet<Value> = values
                .iter()
                .copied()
                .filter(|value| is_used_after(function, block, *value))
                .collect();
            assert_eq!(
                liveness.live_out(block).iter().copied().collect::<HashSet<_>>(),
                expected,
                "seed {seed}"
            );
        }
    }
}

/// Whether a path from the end of `block` meets a use of the value before its definition.
fn is_used_after(function: &Function, block: BlockId, value: Value) -> bool {
    let (mut pending, mut seen) = (vec![block], HashSet::new());
    while let Some(source) = pending.pop() {
        for &target in function.successors(source) {
            let defines = value.as_instruction().is_some_and(|id| function.block_of(id) == target);
            let uses = function.instructions_in(target).map(|id| &function[id]).any(|user| {
                match user.is_phi() {
                    true => user.incoming_from(source) == Some(value),
                    false => !defines && user.operands.contains(&value),
                }
            });
            if uses {
                return true;
            }
            if !defines && seen.insert(target) {
                pending.push(target);
            }
        }
    }
    false
}

#[test]
fn components_of_random_call_graphs_are_cycles_with_callees_first() {
    const COUNT: usize = 7;
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut reaches = [(); COUNT].map(|()| [(); COUNT].map(|()| random.u8(..5) == 0));
        let define = |(caller, row): (usize, &[bool; COUNT])| {
            let calls: String = (0..COUNT)
                .filter(|callee| row[*callee])
                .map(|callee| format!("call void @f{callee}()\n"))
                .collect();
            format!("define void @f{caller}() {{\n{calls}ret void\n}}\n")
        };
        let module = module(&reaches.iter().enumerate().map(define).collect::<String>());
        let pairs = || (0..COUNT).flat_map(|a| (0..COUNT).map(move |b| (a, b)));
        for via in 0..COUNT {
            for (a, b) in pairs() {
                reaches[a][b] |= reaches[a][via] && reaches[via][b];
            }
        }
        let graph = Analyses::default().get::<CallGraph>(Subject::of_module(&module));
        let id = |index| module.find(&format!("f{index}")).unwrap();
        for (a, b) in pairs() {
            let [first, second] = [a, b].map(|index| graph.component_of(id(index)).unwrap());
            assert_eq!(first == second, a == b || reaches[a][b] && reaches[b][a]);
            assert!(!reaches[a][b] || second <= first);
            assert_eq!(graph.is_recursive(id(a)), reaches[a][a]);
        }
    }
}

#[test]
fn aliases() {
    use Alias::{May, Must, No};
    for (first, second, expected) in [
        ("%p", "%q", May),
        ("%p", "%restrict", No),
        ("%p", "@a", May),
        ("@a", "@b", No),
        ("@a", "@other_name", May),
        ("%private", "%loaded", No),
        ("%shared", "%loaded", May),
        ("%shared", "%p", No),
        ("%p", "%p.4", No),
        ("%p", "%p.2", May),
        ("%p.4", "%p.2.2", Must),
        ("%p", "%p.i", May),
    ] {
        let module = module(&format!(
            "@a = global i32 0  @b = global i32 0  @other_name = alias i32, ptr @a
            declare void @keep(ptr)
            define void @f(ptr %p, ptr %q, ptr noalias %restrict, i64 %i) {{
              %private = alloca i32
              %shared = alloca i32
              call void @keep(ptr %shared)
              %loaded = load ptr, ptr %q
              %p.4 = getelementptr i32, ptr %p, i64 1
              %p.2 = getelementptr i8, ptr %p, i64 2
              %p.2.2 = getelementptr i16, ptr %p.2, i64 1
              %p.i = getelementptr i32, ptr %p, i64 %i
              store i32 0, ptr {first}
              store i32 0, ptr {second}
              ret void
            }}"
        ));
        let id = module.find("f").unwrap();
        let function = module.function(id).unwrap();
        let analysis = Analyses::default().get::<AliasAnalysis>(Subject::of_function(&module, id));
        let stores = function
            .instructions()
            .map(|id| &function[id])
            .filter(|instruction| instruction.opcode == Opcode::Store);
        let places: Vec<Location> =
            stores.filter_map(|store| Location::of_access(&module, function, store)).collect();
        for [a, b] in [[0, 1], [1, 0]] {
            assert_eq!(
                analysis.alias(&module, function, &places[a], &places[b]),
                expected,
                "{first}, {second}"
            );
        }
    }
}

#[test]
fn returns_are_counted() {
    let text = "define void @f(i1 %c) { br i1 %c, label %a, label %b  a: ret void  b: ret void }";
    let counts = [text.to_owned(), optimise(text, "single-return")].map(|text| {
        let module = module(&text);
        let (_, function) = module.functions().next().unwrap();
        (function.return_count(), function.has_single_return())
    });
    assert_eq!(counts, [(2, false), (1, true)]);
    let single = optimise(text, "single-return");
    assert_eq!(optimise(&single, "single-return"), single);
}
