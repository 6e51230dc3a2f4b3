//! The registry, instances, the walker and names.

use std::collections::HashSet;

use passlens::ir::{Function, GlobalId, InstId, Module, ModuleEditor, Name, NameManager, Variable};
use passlens::manager::{FunctionPass, RegistryError, Walker};
use passlens::passes::Metrics;
use passlens_tests::{module, optimise, remarks};

use super::*;

#[test]
fn names_are_listed_in_order_with_descriptions() {
    let registry = with([]);
    let names: Vec<&str> = registry.passes().map(|info| info.name).collect();
    assert!(names.len() > 30 && names.is_sorted());
    assert!(registry.passes().all(|info| !info.description.is_empty()));
}

#[test]
fn a_name_is_registered_once() {
    let again = with([]).register(pass("dce", |_, _| {}));
    assert_eq!(again, Err(RegistryError::Duplicate("dce".into())));
}

#[test]
fn every_preset_parses() {
    let registry = with([]);
    for preset in registry.presets() {
        assert!(!Pipeline::parse(preset.name, &registry).unwrap().rows().is_empty());
    }
}

#[test]
fn errors_point_into_the_pipeline() {
    for (pipeline, place, message) in [
        ("dce,mem2rge", "mem2rge", "unknown pass 'mem2rge'; did you mean 'mem2reg'?"),
        ("simplifycfg<fats>", "fats", "'simplifycfg' has no option 'fats'; did you mean 'fast'?"),
        ("inline<threshold=x>", "threshold=x", "expected a number, as in threshold=45"),
        (
            "function(globaldce)",
            "globaldce",
            "'globaldce' is a module pass, and cannot run inside function(...)",
        ),
        ("function(cgscc(dce))", "cgscc", "cgscc(...) cannot stand inside function(...)"),
        ("cgscc(inline", "", "expected ',' or the ')' of cgscc("),
        ("dce sccp", "s", "expected ',' between passes"),
    ] {
        let error = Pipeline::parse(pipeline, &with([])).err().unwrap();
        assert_eq!((&pipeline[error.span.range()], &*error.message), (place, message));
    }
}

struct Counting(Log, u32);

impl FunctionPass for Counting {
    fn prepare(&mut self, module: &Module) {
        self.0.borrow_mut().push(format!("prepare {}", module.functions().count()));
    }

    fn run(&mut self, _: &mut Editor, _: &mut PassContext) {
        self.1 += 1;
        self.0.borrow_mut().push(self.1.to_string());
    }
}

#[test]
fn each_mention_is_a_fresh_instance_that_prepares_once() {
    let log = Log::default();
    let shared = log.clone();
    let registry = with([PassInfo::function("count", "", move |_| Counting(shared.clone(), 0))]);
    run(&registry, "count,count", |_| {});
    assert_eq!(log.borrow().join(","), "prepare 5,1,prepare 5,1,2,2,3,3,4,4");
}

#[test]
fn a_walker_visits_by_kind() {
    #[derive(Default, Debug, PartialEq)]
    struct Seen {
        variables: u32,
        calls: u32,
        others: u32,
    }
    impl Walker for Seen {
        fn visit_variable(&mut self, _: GlobalId, _: &Variable) {
            self.variables += 1;
        }
        fn visit_call(&mut self, _: &Function, _: InstId) {
            self.calls += 1;
        }
        fn visit_instruction(&mut self, _: &Function, _: InstId) {
            self.others += 1;
        }
    }
    let mut seen = Seen::default();
    seen.walk_module(&module(&format!("@g = global i8 0 {MODULE}")));
    assert_eq!(seen, Seen { variables: 1, calls: 4, others: 7 });
}

#[test]
fn a_pass_reads_the_last_of_a_type_strictly_before_it() {
    let log = Log::default();
    let shared = log.clone();
    let reader = PassInfo::module("read", "", move |_| {
        let log = shared.clone();
        move |_: &mut ModuleEditor, context: &mut PassContext| {
            let count = context.last::<Metrics>().map(|metrics| metrics.count("instructions"));
            log.borrow_mut().push(format!("{count:?}"));
        }
    });
    let timeline = run(&with([reader]), "read,metrics,dce,read,metrics,read", |_| {});
    assert_eq!(*log.borrow(), ["None", "Some(11)", "Some(9)"]);
    let said = remarks(&timeline);
    assert!(said.contains(&"metrics: note: functions 4, blocks 5, instructions 11".into()));
    assert!(said.contains(&"metrics: note: functions 4, blocks 5, instructions 9 (-2)".into()));
}

#[test]
fn fresh_names_skip_globals_blocks_and_values() {
    let module =
        module("@t0 = global i8 0 define i8 @f(i8 %t1) { t2: %t4 = add i8 %t1, 1 ret i8 %t4 }");
    let mut names = NameManager::default();
    names.reserve(module.function(module.find("f").unwrap()).unwrap());
    let fresh = [(); 3].map(|()| names.fresh(&module, "t"));
    assert_eq!(fresh, ["t3", "t5", "t6"].map(|text| module.context().name(text)));
}

#[test]
fn instnamer_leaves_nothing_unnamed_and_no_name_twice() {
    let text = "@0 = global i8 0 @v0 = global i8 0
        define i8 @1(i8 %0) { %2 = load i8, ptr @0 br label %3  3: %bb0 = add i8 %2, %0 ret i8 %bb0 }";
    let module = module(&optimise(text, "instnamer"));
    let (_, function) = module.functions().next().unwrap();
    let names: Vec<Name> = (module.globals().map(|(_, global)| global.header().name))
        .chain(function.parameters().iter().map(|parameter| parameter.name))
        .chain(function.blocks().map(|block| function[block].name))
        .chain(
            function.instructions().map(|id| function[id].name).filter(|name| *name != Name::None),
        )
        .collect();
    assert!(names.iter().all(|name| matches!(name, Name::Text(_))));
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), 8);
}

#[test]
fn opt_accepts_the_nearest_command_for_every_pass() {
    let registry = with([]);
    let names: Vec<&str> = registry.passes().map(|info| info.name).collect();
    let text =
        format!("{},cgscc(inline,function(single-return<structured>)),default", names.join(","));
    let nearest = passlens::passes::nearest_opt_passes(&Pipeline::parse(&text, &registry).unwrap());
    assert!(
        nearest.contains("cgscc(inline,function(mergereturn,unify-loop-exits)),function(sroa,"),
        "{nearest}"
    );
    passlens_tests::oracle::run(
        "opt-22",
        &["-S", &format!("-passes={nearest}")],
        MODULE.as_bytes(),
    );
}
