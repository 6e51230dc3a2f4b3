//! SPV_ARM_graph graphs: their API, their verifier, passes on them, and their diff.

use passlens::diff::{Comparison, EdgeKind, GraphDiff, Status};
use passlens::ir::Term;
use passlens::render::{Picture, Theme, View};
use passlens::spirv::{Assembly, Graph, Visit, read_assembly};
use passlens_tests::spirv_tools::{assemble, validate, validation_error};
use passlens_tests::{optimise, record};

pub const GRAPH: &str = include_str!("../../www/src/examples/tensor-graph.spvasm");

/// A change to the example, and the start of what the verifier then says.
const FAULTS: [(&str, &str, &str); 11] = [
    (
        "OpTypeTensorARM %uchar %uint_1",
        "OpTypeTensorARM %uchar %peak",
        "expected an id from outside functions and graphs, found %peak",
    ),
    (
        "%pair %uint_16 %uint_1",
        "%pair %uint_16 %shifted",
        "expected an id from outside functions and graphs, found %shifted",
    ),
    (
        "SIGMOID %mask\n  %gate_again",
        "SIGMOID %scaled\n  %gate_again",
        "expected %scaled to be defined on every path",
    ),
    (
        "OpExtInst %plane %tosa TANH",
        "OpCopyObject %plane",
        "expected only OpExtInst and OpCompositeExtract",
    ),
    (
        "OpGraphInputARM %plane %uint_1",
        "OpGraphInputARM %plane %uint_2",
        "expected an input index below 2, found 2",
    ),
    (
        "OpGraphInputARM %plane %uint_1",
        "OpGraphInputARM %plane %uint_0",
        "expected each input once, found 0 twice",
    ),
    ("ARM %totals %uint_1", "ARM %mixed %uint_0", "expected each output once, found 0 twice"),
    ("ARM %totals %uint_1", "ARM %mixed %uint_1", "expected the type %column"),
    ("OpGraphSetOutputARM", "; ", "expected at least one OpGraphSetOutputARM"),
    ("OpGraphEndARM", "OpNoLine OpGraphEndARM", "expected no OpNoLine in the graph section"),
    (
        " %totals_out\n       %gated",
        "\n       %gated",
        "expected one variable for each input and output",
    ),
];

/// The example with non-semantic instructions in and after its graph.
fn annotated() -> String {
    GRAPH
        .replace("        %tosa =", "OpExtension \"SPV_KHR_non_semantic_info\"\n%notes = OpExtInstImport \"NonSemantic.Notes\"\n%debug = OpExtInstImport \"NonSemantic.Graph.DebugInfo.1\"\n%tosa =")
        .replace("Logical Vulkan", "Logical Vulkan\n%name = OpString \"gate\"\nOpName %peak \"peak\"")
        .replace("%uint = OpTypeInt", "%void = OpTypeVoid\n%uint = OpTypeInt")
        .replace("     %shifted =", "%note = OpExtInst %void %notes 1 %peak\n%shifted =")
        + "%whole = OpExtInst %void %debug DebugGraph %gated %name
           %both = OpExtInst %void %debug DebugOperation %whole %name %peak %gate
           %dead = OpExtInst %void %debug DebugTensor %shifted %name"
}

fn nodes(text: &str) -> Vec<String> {
    Assembly::parse(text).unwrap().graphs()[0]
        .body()
        .map(|node| node.result.as_deref().unwrap().to_owned())
        .collect()
}

fn diff(text: &str, pipeline: &str, name: &str) -> GraphDiff {
    let timeline = record(text, pipeline);
    Comparison::new(&timeline, 0..timeline.row_count())
        .function(timeline.start().find(name).unwrap(), Default::default())
        .unwrap()
}

#[test]
fn dead_and_repeated_nodes_go() {
    assert_eq!(
        nodes(&optimise(GRAPH, "dce")),
        ["gate", "gate_again", "scaled", "scaled_again", "mixed", "totals"]
    );
    assert_eq!(
        nodes(&optimise(GRAPH, "gvn")),
        ["gate", "peak", "shifted", "scaled", "mixed", "totals"]
    );
    let text = optimise(&annotated(), "gvn,dce");
    assert_eq!(nodes(&text), ["gate", "scaled", "mixed", "totals"]);
    assert!(
        text.contains("DebugOperation %whole %name %gate\n")
            && !text.contains("%peak")
            && !text.contains("DebugTensor"),
        "{text}"
    );
}

#[test]
fn the_verifier_knows_the_rules() {
    for (old, new, expected) in FAULTS {
        let error = passlens::read(&GRAPH.replace(old, new)).into_result().err().expect(new);
        assert!(error.message.starts_with(expected), "{error}");
    }
}

#[test]
fn graphs_agree_with_recent_spirv_tools() {
    for pipeline in crate::shaders::transforms().into_iter().chain(["", "gvn,dce"]) {
        validate(&optimise(&annotated(), pipeline), "vulkan1.3");
    }
    for (old, new, _) in FAULTS {
        assert!(
            validation_error(&assemble(&GRAPH.replace(old, new), "vulkan1.3"), "vulkan1.3")
                .is_some(),
            "{new}"
        );
    }
}

#[test]
fn a_graph_is_built_cloned_and_visited() {
    let mut assembly = Assembly::parse(&annotated()).unwrap();
    let mut graph = Graph::new("second", "gate_type");
    graph.add_output("sums", "uint_1");
    graph.add_instruction(
        assembly.instruction("%sums = OpExtInst %column %tosa REDUCE_SUM %uint_1 %a").unwrap(),
    );
    graph.add_non_semantic(
        assembly.instruction("%remark = OpExtInst %void %notes 2 %sums").unwrap(),
    );
    graph.add_after_end(assembly.instruction("%after = OpExtInst %void %notes 3 %second").unwrap());
    graph.add_input("a", "plane", "uint_0");
    graph.add_output("a", "uint_0");
    let visited = |graph: &Graph, visit| -> Vec<String> {
        graph
            .instructions(visit)
            .map(|record| record.result.as_deref().unwrap_or(record.name).into())
            .collect()
    };
    let output = "OpGraphSetOutputARM";
    assert_eq!(
        visited(&graph, Visit::ALL),
        ["second", "a", "sums", "remark", output, output, "OpGraphEndARM", "after"]
    );
    assert_eq!(
        visited(&graph, Visit::SEMANTIC),
        ["second", "a", "sums", output, output, "OpGraphEndARM"]
    );
    assert_eq!(
        (graph.id(), graph.type_id(), graph.inputs().count(), graph.outputs().count()),
        ("second", "gate_type", 1, 2)
    );

    let mut lined = graph.clone();
    lined.add_instruction(assembly.instruction("OpNoLine").unwrap());
    let counts = [[true, true], [false, true], [true, false]].map(|[debug_lines, non_semantic]| {
        lined.instructions(Visit { debug_lines, non_semantic }).count()
    });
    assert_eq!(counts, [9, 8, 7]);

    assembly.set_graph(graph.clone());
    assert!(read_assembly(assembly.clone()).diagnostics.is_empty());
    assert_eq!(visited(&assembly.graphs()[1], Visit::ALL), visited(&graph, Visit::ALL));
    for record in graph.instructions_mut(Visit::SEMANTIC).filter(|record| record.name == output) {
        record.terms[1] = Term::Id("uint_2".into());
    }
    assembly.set_graph(graph);
    assert_eq!(assembly.graphs().len(), 2);
    assert_eq!(
        read_assembly(assembly).first_error().unwrap().message,
        "expected an output index below 2, found 2"
    );
}

#[test]
fn the_diff_has_inputs_on_top_outputs_below_and_shapes_between() {
    let diff = diff(GRAPH, "gvn,dce", "gated");
    let with = |status| {
        diff.blocks
            .iter()
            .filter(|node| node.status == status)
            .map(|node| &*node.label)
            .collect::<Vec<_>>()
    };
    assert_eq!(with(Status::Removed), ["gate_again", "peak", "shifted", "scaled_again"]);
    assert_eq!(with(Status::Changed), ["totals"]);
    let (picture, index) = (Picture::new(&diff), |label: &str| {
        diff.blocks.iter().position(|node| node.label == label).unwrap()
    });
    let tops: Vec<i32> = (0..diff.blocks.len()).map(|node| picture.block_box(node)[1]).collect();
    let at = |top: Option<&i32>| {
        (0..tops.len()).filter(|node| Some(&tops[*node]) == top).collect::<Vec<_>>()
    };
    assert_eq!(at(tops.iter().min()), ["image", "mask"].map(index));
    assert_eq!(at(tops.iter().max()), ["output 0", "output 1"].map(index));
    assert_eq!(
        diff.edges.iter().find(|edge| edge.from == index("totals")).unwrap().label_after,
        "16×1 f32"
    );
}

#[test]
fn a_shader_is_drawn_with_its_structure() {
    let diff = diff(crate::spirv::SHADER, "single-return", "factor");
    let label = |index: usize| &*diff.blocks[index].label;
    let kept = |kind| {
        diff.edges
            .iter()
            .filter(|edge| edge.kind == kind && edge.status != Status::Added)
            .map(|edge| [edge.from, edge.to].map(label))
            .collect::<Vec<_>>()
    };
    assert_eq!(kept(EdgeKind::Merge), [["outer", "none"], ["inner", "row_end"]]);
    assert_eq!(kept(EdgeKind::Continue), [["outer", "next_i"], ["inner", "next_j"]]);
    let inner =
        diff.constructs.iter().find(|construct| label(construct.header) == "inner").unwrap();
    assert_eq!(
        inner.blocks.iter().map(|block| label(*block)).collect::<Vec<_>>(),
        ["inner", "test", "found", "next_j"]
    );
    let shades = [View::Before, View::After].map(|view| {
        Picture::new(&diff).svg(view, Theme::Auto).matches("class=\"construct loop\"").count()
    });
    assert_eq!(shades, [2, 3]);
}
