//! However SPIR-V says that memory is volatile, each read of it stays.

use passlens_tests::optimise;

/// How many of two equal reads are left. `%pointer` leads to an integer in a workgroup's struct.
fn reads_left(annotations: &str, read: &str) -> usize {
    let text = format!(
        "OpCapability Shader
         OpCapability VulkanMemoryModel
         OpMemoryModel Logical Vulkan
         OpEntryPoint GLCompute %main \"main\"
         {annotations}
         %void = OpTypeVoid
         %uint = OpTypeInt 32 0
         %zero = OpConstant %uint 0
         %two = OpConstant %uint 2
         %Inner = OpTypeStruct %uint
         %Row = OpTypeArray %Inner %two
         %Outer = OpTypeStruct %Row
         %Image = OpTypeImage %uint 1D 0 0 0 2 R32ui
         %toOuter = OpTypePointer Workgroup %Outer
         %toUint = OpTypePointer Workgroup %uint
         %toImage = OpTypePointer UniformConstant %Image
         %shared = OpVariable %toOuter Workgroup
         %picture = OpVariable %toImage UniformConstant
         %Main = OpTypeFunction %void
         %Poll = OpTypeFunction %void %toOuter
         %main = OpFunction %void None %Main
         %start = OpLabel
         %call = OpFunctionCall %void %poll %shared
         OpReturn
         OpFunctionEnd
         %poll = OpFunction %void None %Poll
         %parameter = OpFunctionParameter %toOuter
         %body = OpLabel
         %chain = OpAccessChain %toUint %parameter %zero %zero %zero
         %pointer = OpCopyObject %toUint %chain
         %image = OpLoad %Image %picture
         %first = {read}
         %second = {read}
         %sum = OpIAdd %uint %first %second
         OpStore %pointer %sum
         OpReturn
         OpFunctionEnd"
    );
    let opcode = read.split(' ').next().unwrap();
    optimise(&text, "default").matches(&format!("{opcode} %uint")).count()
}

#[test]
fn decorations_reach_a_load() {
    let load = "OpLoad %uint %pointer";
    assert_eq!(reads_left("", load), 1);
    let group = "OpDecorate %group Volatile\n%group = OpDecorationGroup\n";
    let ways = [
        "OpDecorate %shared Volatile".to_owned(),
        "OpDecorate %parameter Volatile".to_owned(),
        "OpDecorate %pointer Coherent".to_owned(),
        "OpMemberDecorate %Inner 0 Volatile".to_owned(),
        format!("{group}OpGroupDecorate %group %shared"),
        format!("{group}OpGroupMemberDecorate %group %Inner 0"),
    ];
    for annotations in ways {
        assert_eq!(reads_left(&annotations, load), 2, "{annotations}");
    }
}

#[test]
fn operands_make_one_access_volatile() {
    let texel = "OpImageRead %uint %image %zero";
    assert_eq!(reads_left("", texel), 1);
    assert_eq!(reads_left("OpDecorate %picture Volatile", texel), 2);
    let reads = [
        format!("{texel} VolatileTexel"),
        format!("{texel} MakeTexelVisible|NonPrivateTexel %two"),
        "OpLoad %uint %pointer Volatile|Aligned 4".to_owned(),
        "OpAtomicLoad %uint %pointer %two %zero".to_owned(),
    ];
    for read in reads {
        assert_eq!(reads_left("", &read), 2, "{read}");
    }
}
