//! Shaders under passes, judged by `spirv-val` and by their results.

use fastrand::Rng;
use passlens::interpreter::{Buffer, Checker, Ending, Options, Scope, dispatch};
use passlens::ir::{Dialect, Module};
use passlens::manager::{PassKind, Pipeline, Runner};
use passlens::spirv::{read_binary, write_binary};
use passlens::verdict::Verdict;
use passlens_tests::shaders::{INVOCATIONS, Shader};
use passlens_tests::{checked, spirv_tools};

pub fn transforms() -> Vec<&'static str> {
    let registry = passlens::passes::registry();
    let applying = registry
        .passes()
        .filter(|info| info.kind == PassKind::Transform && info.dialects.contains(&Dialect::Spirv));
    applying.map(|info| info.name).collect()
}

pub fn transformed(module: &Module, pipeline: &str) -> Module {
    let mut registry = passlens::passes::registry();
    registry.set_dialect(Dialect::Spirv);
    let runner =
        Runner::new(module.clone(), &Pipeline::parse(pipeline, &registry).unwrap(), checked())
            .unwrap();
    let mut timeline = runner.timeline();
    runner
        .run(&mut timeline)
        .unwrap_or_else(|failure| panic!("{pipeline}: {failure}\n{}", passlens::print(module)))
}

fn results(module: &Module, source: &[u32], length: usize) -> Vec<u32> {
    let mut buffers = [(0, source.to_vec()), (1, vec![0; length])].map(|(binding, words)| Buffer {
        set: 0,
        binding,
        words,
    });
    let execution =
        dispatch(module, module.find("main").unwrap(), [1; 3], &mut buffers, &Options::default())
            .unwrap();
    assert_eq!(execution.ending, Ending::Returned("void".into()), "{}", passlens::print(module));
    buffers[1].words.clone()
}

/// `SHADERS=100..600 cargo test random_shaders` tries other seeds.
#[test]
fn random_shaders_stay_valid_and_give_what_rust_gives() {
    let range = std::env::var("SHADERS").unwrap_or("0..12".into());
    let (first, last) = range.split_once("..").unwrap();
    for seed in first.parse().unwrap()..last.parse::<u64>().unwrap() {
        let (shader, mut random, names) = (Shader::new(seed), Rng::with_seed(seed), transforms());
        let source: Vec<u32> = (0..INVOCATIONS)
            .map(|index| if index < 5 { random.u32(..5) } else { random.u32(..) })
            .collect();
        let expected = shader.expected(&source);
        let mut binary = spirv_tools::compile(
            &shader.glsl(),
            "comp",
            [&[][..], &["-g"], &[], &["-gVS"]][seed as usize % 4],
        );
        // What spirv-opt leaves has shapes that glslang never makes.
        if seed % 3 == 2 {
            binary = spirv_tools::optimise(
                &binary,
                [&["-O"][..], &["--ssa-rewrite", "--merge-blocks"]][seed as usize % 2],
            );
        }
        let module = read_binary(&binary)
            .into_result()
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let mut drawn = |count| {
            (0..count).map(|_| names[random.usize(..names.len())]).collect::<Vec<_>>().join(",")
        };
        let fixed =
            ["", "default", "sroa,single-return", "mem2reg,eliminate-multilevel-break,inline"]
                .map(String::from);
        for pipeline in fixed.into_iter().chain([drawn(3), format!("sroa,{}", drawn(8))]) {
            let result = transformed(&module, &pipeline);
            let written = write_binary(&result).unwrap();
            let context = || {
                format!("seed {seed}, {pipeline}\n{}\n{}", shader.glsl(), passlens::print(&result))
            };
            if let Some(said) = spirv_tools::validation_error(&written, "vulkan1.1") {
                panic!("{said}{}", context());
            }
            let again = read_binary(&written)
                .into_result()
                .unwrap_or_else(|error| panic!("{error}: {}", context()));
            assert_eq!(results(&again, &source, expected.len()), expected, "{}", context());
        }
    }
}

#[test]
fn buffers_are_laid_out_as_their_decorations_say() {
    let values = [3, -9, -77, 0, 1000];
    let mixed = |value: i32| match value < -50 {
        true => value << 27 >> 28,
        false => {
            (value * 3).clamp(-20, 20) + 31 - (value ^ value >> 31).leading_zeros() as i32
                + value.count_ones() as i32
                + value.abs() % 7
        }
    };
    let results =
        values.iter().zip([10, -1].iter().cycle()).map(|(value, scale)| mixed(*value) * scale + 6);
    let expected: Vec<u32> =
        [1, 2, 100, 5 * 100 + 4].into_iter().chain(results).map(i32::cast_unsigned).collect();
    let binary = spirv_tools::compile(include_str!("../shaders/integers.comp"), "comp", &[]);
    for pipeline in ["", "default"] {
        let module = transformed(&read_binary(&binary).into_result().unwrap(), pipeline);
        let contents = [[&[1, 2, 100, 0][..], &values].concat(), vec![10, 0, 0, 0, -1]];
        let mut buffers = [0, 1].map(|binding| Buffer {
            set: 0,
            binding,
            words: contents[binding as usize].iter().map(|word| *word as u32).collect(),
        });
        let execution = dispatch(
            &module,
            module.find("main").unwrap(),
            [3, 1, 1],
            &mut buffers,
            &Options::default(),
        )
        .unwrap();
        assert_eq!(
            (execution.ending, &buffers[0].words),
            (Ending::Returned("void".into()), &expected)
        );
    }
}

#[test]
fn a_planted_miscompile_of_a_shader_is_caught() {
    let [right, wrong] = ["OpReturnValue %j", "OpReturnValue %i"].map(|ending| {
        passlens_tests::module(&crate::spirv::SHADER.replace("OpReturnValue %j", ending))
    });
    let verdict = |after: &Module| {
        Checker::new(&right, after, Scope::Module).check(right.find("main").unwrap())
    };
    assert!(matches!(verdict(&transformed(&right, "default")), Verdict::Agrees(_)));
    assert!(matches!(verdict(&wrong), Verdict::Differs(_)));
}

#[test]
fn a_pass_that_does_not_apply_says_why() {
    for info in passlens::passes::registry()
        .passes()
        .filter(|info| !info.dialects.contains(&Dialect::Spirv))
    {
        let timeline = passlens_tests::record(crate::spirv::SHADER, info.name);
        let reason = timeline.steps()[0].skipped.as_deref().unwrap_or_default();
        assert!(reason.starts_with("it does not apply to SPIR-V: "), "{}: {reason}", info.name);
    }
}
