//! SPIR-V in and out, and its verifier, judged by SPIRV-Tools.

use std::path::PathBuf;

use expect_test::expect_file;
use fastrand::Rng;
use passlens::diff::LineStatus;
use passlens::sources::Texts;
use passlens::spirv::{Assembly, Version, assume_version, read_binary, write_binary};
use passlens_tests::shaders::Shader;
use passlens_tests::spirv_tools::{
    assemble, compile, disassemble, environment, optimise, validate, validation_error,
};
use passlens_tests::{module, path, record, remarks, result};

use crate::shaders::{transformed, transforms};

const HEADER_BYTES: usize = 20;
pub const SHADER: &str = include_str!("../../www/src/examples/shader-return.spvasm");

/// The assembly in `tests/shaders`, and what glslang makes of the GLSL there.
fn samples() -> Vec<(PathBuf, String)> {
    let mut files: Vec<PathBuf> =
        std::fs::read_dir(path("shaders")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let texts = files.into_iter().flat_map(|file| {
        let text = std::fs::read_to_string(&file).unwrap();
        let texts = match file.extension().unwrap().to_str().unwrap() {
            "spvasm" => vec![text],
            stage => [&[][..], &["-gVS"]]
                .map(|options| disassemble(&compile(&text, stage, options), &[]))
                .into(),
        };
        texts.into_iter().map(move |text| (file.clone(), text))
    });
    texts.chain([("the example".into(), SHADER.into())]).collect()
}

fn first_error(text: &str) -> String {
    let error = passlens::read(text).into_result().err().expect("it has an error");
    format!("{}: {error}", error.line_and_column(text).0)
}

#[test]
fn text_and_binaries_come_back_word_for_word() {
    for (file, text) in samples() {
        let environment = environment(&text);
        let binary = validate(&text, environment);
        let decoded = read_binary(&binary).into_result().unwrap();
        assert!(write_binary(&decoded).unwrap() == binary, "{file:?}");
        let swapped: Vec<u8> =
            binary.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
        assert!(
            write_binary(&read_binary(&swapped).into_result().unwrap()).unwrap() == binary,
            "{file:?}"
        );
        for module in [module(&text), module(&disassemble(&binary, &["--raw-id"])), decoded] {
            assert!(
                assemble(&passlens::print(&module), environment)[HEADER_BYTES..]
                    == binary[HEADER_BYTES..],
                "{file:?}"
            );
            assert!(
                write_binary(&module).unwrap()[HEADER_BYTES..] == binary[HEADER_BYTES..],
                "{file:?}"
            );
        }
    }
}

#[test]
fn every_pass_leaves_what_spirv_val_accepts() {
    let (names, all) = (transforms(), transforms().join(","));
    assert_eq!(names.len(), 14);
    for (_, text) in samples() {
        for pipeline in
            names.iter().copied().chain([&*all, "default", "sroa,single-return,inline,default"])
        {
            let printed = passlens::print(&transformed(&module(&text), pipeline));
            validate(&printed, environment(&text));
            module(&printed);
        }
    }
}

/// Each `.spvasm` file that starts with `; passes: PIPELINE`.
#[test]
fn files_give_their_recorded_output() {
    for (file, text) in samples() {
        let Some(pipeline) = text.lines().next().and_then(|line| line.strip_prefix("; passes: "))
        else {
            continue;
        };
        let timeline = record(&text, pipeline);
        validate(&result(&timeline), environment(&text));
        let remarks: String =
            remarks(&timeline).iter().map(|remark| format!("; {remark}\n")).collect();
        expect_file![path("expected/shaders").join(file.file_name().unwrap())]
            .assert_eq(&format!("{remarks}\n{}", result(&timeline)));
    }
}

#[test]
fn numbers_mean_what_they_mean_to_spirv_as() {
    let types = "%f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64 %i16 = OpTypeInt 16 1 %i64 = OpTypeInt 64 1 %u32 = OpTypeInt 32 0";
    let floats = ["0", "-0", "1.5", "0.1", "-65504", "1e-7", "0x1p-24", "0x1.8p+3", "-0x1.ffcp+15"];
    let typed = floats
        .iter()
        .flat_map(|literal| ["f16", "f32", "f64"].map(|ty| format!("%{ty} {literal}")));
    let special = [
        "%f16 0x1p+16",
        "%f32 -0x1.8p+128",
        "%f64 0x1.0001p+1024",
        "%f32 0x1p-149",
        "%i16 -1",
        "%i16 0xffff",
        "%i64 -9223372036854775808",
        "%u32 0xFFFFFFFF",
        "%u32 017",
    ];
    let text = typed
        .chain(special.map(String::from))
        .zip(0..)
        .fold(types.to_owned(), |text, (literal, index)| {
            format!("{text}\n%c{index} = OpConstant {literal}")
        });
    let binary = assemble(&text, "spv1.6");
    assert_eq!(
        Assembly::parse(&text).unwrap().encode().unwrap()[HEADER_BYTES..],
        binary[HEADER_BYTES..]
    );
    assert_eq!(assemble(&Assembly::decode(&binary).unwrap().to_string(), "spv1.6"), binary);
    for wrong in ["%u32 -1", "%u32 4294967296", "%i16 32768", "%f32 1e39", "%f32 nan", "%u32 1.5"] {
        assert!(Assembly::parse(&format!("{types} %c = OpConstant {wrong}")).is_err(), "{wrong}");
    }
}

#[test]
fn a_stated_version_wins_over_an_assumed_one() {
    let minor = |text: &str| {
        let mut module = module(text);
        assume_version(&mut module, Version::of_environment("vulkan1.1").unwrap());
        write_binary(&module).unwrap()[5]
    };
    assert_eq!([minor(SHADER), minor(&format!("; SPIR-V\n; Version: 1.1\n{SHADER}"))], [3, 1]);
}

#[test]
fn pasted_text_reads_like_clean_text() {
    let pasted = format!(
        "\u{feff}```spirv\r\n{}```\r\n",
        SHADER.replace('\n', "\r\n").replace("  ", "\u{a0}\t")
    );
    assert_eq!(passlens::print(&module(&pasted)), passlens::print(&module(SHADER)));
    let source = "OpSourceExtension \"/*\n```\n$ make\n```\n*/\"";
    let quoting = SHADER.replace("1 1 1", &format!("1 1 1 {source}"));
    assert!(passlens::print(&module(&quoting)).contains(source));
}

#[test]
fn errors_name_their_line_and_their_cause() {
    let cases = [
        (
            "OpIMul %uint %i %j",
            "OpIMull %uint %i %j",
            "39: expected an instruction, found 'OpIMull' (did you mean OpIMul?)",
        ),
        (
            "OpIMul %uint %i %j",
            "OpIMul %uint %i",
            "39: expected an id such as %name, but the instruction ends here",
        ),
        ("OpIMul %uint %i %j", "OpIMul %uint %i %k", "39: expected a definition of %k, found none"),
        (
            "OpIMul %uint %i %j",
            "OpIMul %uint %i %j1",
            "39: expected %j1 to be defined on every path to this use, but it does not dominate it",
        ),
        (
            "OpIMul %uint %i %j",
            "OpIMul %uint %i %wanted",
            "39: expected a value of this function, found %wanted",
        ),
        (
            "OpIMul %uint %i %j",
            "OpFMul %uint %i %j",
            "39: expected a floating-point type, found %uint",
        ),
        ("%hit = OpIEqual", "%i = OpIEqual", "40: expected a new id, but %i is defined already"),
        (
            "Logical GLSL450",
            "Logical glsl450",
            "4: expected a name from MemoryModel, found 'glsl450' (did you mean GLSL450?)",
        ),
        (
            "OpLoopMerge %row_end %next_j None",
            "",
            "37: expected an OpSelectionMerge before this branch",
        ),
        (
            "OpReturnValue %j",
            "OpBranch %none",
            "43: expected a branch that leaves one construct at a time, but this one to %none skips the merge block of the loop of %inner",
        ),
    ];
    for (old, new, expected) in cases {
        assert_eq!(first_error(&SHADER.replace(old, new)), expected);
    }
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused() {
    let binary = assemble(SHADER, "vulkan1.1");
    for length in 0..binary.len() {
        let error = read_binary(&binary[..length]).into_result().err().expect("it is cut");
        assert!(error.message.starts_with("word "), "{error}");
    }
    for length in SHADER.find("Shader").unwrap()..SHADER.trim_end().len() {
        assert!(passlens::read(&SHADER[..length]).first_error().is_some(), "{}", &SHADER[..length]);
    }
}

/// Whatever is read is also printed, drawn and, where the verifier allows, optimised.
#[test]
fn damaged_modules_never_panic() {
    let (mut random, rounds) =
        (Rng::with_seed(1), std::env::var("DAMAGE").map_or(60, |count| count.parse().unwrap()));
    for (_, text) in
        samples().into_iter().chain([("the graph".into(), crate::graphs::GRAPH.into())])
    {
        let assembly = Assembly::parse(&text).unwrap();
        let (binary, words) = (
            assembly.encode().unwrap(),
            text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>(),
        );
        for _ in 0..rounds {
            let (mut bytes, mut words, mut lines) =
                (binary.clone(), words.clone(), assembly.clone());
            bytes[random.usize(..binary.len() / 2) * 2] = random.u8(..64);
            let [place, other] = [(); 2].map(|()| random.usize(..words.len()));
            words[place] = words[other];
            let record = lines.records.remove(random.usize(..lines.records.len()));
            let place = random.usize(..=lines.records.len());
            lines.records.splice(place..place, random.bool().then_some(record));
            for reading in [
                read_binary(&bytes),
                passlens::read(&words.join(" ")),
                passlens::read(&lines.to_string()),
            ] {
                exercise(reading.module);
            }
        }
    }
}

fn exercise(module: passlens::ir::Module) {
    use passlens::manager::{Pipeline, Runner};
    let pipeline = Pipeline::parse(&transforms().join(","), &passlens::passes::registry()).unwrap();
    let runner = Runner::new(module.clone(), &pipeline, Default::default()).unwrap();
    let mut timeline = runner.timeline();
    let result = runner
        .run(&mut timeline)
        .unwrap_or_else(|failure| panic!("{failure}\n{}", passlens::print(&module)));
    _ = (passlens::print(&result), write_binary(&result));
    let checker =
        passlens::interpreter::Checker::new(&module, &result, passlens::interpreter::Scope::Module);
    let mut options = passlens::interpreter::Options::default();
    (options.steps, options.memory, options.stub_calls) = (2000, 1 << 20, true);
    if let Some(main) = module.find("main") {
        _ = checker.run(main, &Default::default(), &options);
    }
    for diff in passlens_tests::function_diffs(&timeline, 0..timeline.row_count()) {
        passlens::render::Picture::from(diff).svg(Default::default(), Default::default());
    }
}

/// One label of a branch or a merge is changed at a time.
#[test]
fn the_verifier_judges_control_flow_as_spirv_val_does() {
    let (mut random, mut verdicts) = (Rng::with_seed(2), [0, 0]);
    for seed in 0..std::env::var("REWIRED").map_or(3, |count| count.parse().unwrap()) {
        let original = Assembly::decode(&compile(&Shader::new(seed).glsl(), "comp", &[])).unwrap();
        let is_branching =
            |name: &str| name.contains("Branch") || name.contains("Merge") || name == "OpSwitch";
        let branches: Vec<usize> = (0..original.records.len())
            .filter(|index| is_branching(original.records[*index].name))
            .collect();
        for _ in 0..40 {
            let (mut changed, index) = (original.clone(), branches[random.usize(..branches.len())]);
            let nearby = original
                .records
                .iter()
                .skip(index.saturating_sub(40))
                .take(100)
                .filter(|record| record.name == "OpLabel");
            let labels: Vec<_> = nearby.filter_map(|label| label.result.clone()).collect();
            let record = &mut changed.records[index];
            let first = usize::from(matches!(record.name, "OpBranchConditional" | "OpSwitch"));
            let places: Vec<usize> =
                (first..record.terms.len()).filter(|place| record.id(*place).is_some()).collect();
            record.terms[places[random.usize(..places.len())]] =
                passlens::ir::Term::Id(labels[random.usize(..labels.len())].clone());
            let (line, binary) = (format!("{record:?}"), changed.encode().unwrap());
            let (ours, theirs) =
                (read_binary(&binary).into_result(), validation_error(&binary, "vulkan1.1"));
            assert_eq!(
                ours.is_ok(),
                theirs.is_none(),
                "{line}\nwe: {:?}\nspirv-val: {theirs:?}\n{changed}",
                ours.as_ref().err()
            );
            verdicts[usize::from(ours.is_ok())] += 1;
            if let Ok(module) = ours {
                validate(
                    &passlens::print(&transformed(&module, "single-return,default")),
                    "vulkan1.1",
                );
            }
        }
    }
    assert!(verdicts.iter().all(|count| *count > 5), "{verdicts:?}");
}

#[test]
fn two_texts_differ_only_where_their_code_does() {
    let binary = compile(include_str!("../shaders/textures.frag"), "frag", &[]);
    let changed_lines = |other: &str| {
        let texts = Texts::of_modules(read_binary(&binary).into_result().unwrap(), module(other));
        let diffs = passlens_tests::function_diffs(&texts, 0..1).into_iter();
        let lines = diffs.flat_map(|diff| diff.blocks).flat_map(|block| block.lines);
        lines.filter(|line| line.status != LineStatus::Same).count()
    };
    let renumbered =
        disassemble(&optimise(&binary, &["--strip-debug", "--compact-ids"]), &["--raw-id"]);
    assert_eq!(changed_lines(&renumbered), 0);
    assert!(renumbered.contains("0.100000001"));
    assert_eq!(changed_lines(&renumbered.replace("0.100000001", "0x1.99999ap-4")), 0);
    assert_eq!(changed_lines(&renumbered.replacen("OpFOrdLessThan", "OpFOrdEqual", 1)), 1);
    assert_eq!(
        changed_lines(&renumbered.replacen(
            "None\n               OpBranch ",
            "Unroll\nOpBranch ",
            1
        )),
        1
    );
}
