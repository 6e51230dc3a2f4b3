//! One binary for all tests, since each binary takes a while to link.

mod analyses;
mod declarations;
mod files;
mod folding;
mod graphs;
mod hostile;
mod interpreter;
mod layers;
mod lineage;
mod log_forms;
mod logs;
mod machine;
mod manager;
mod matching;
mod mutants;
mod pasted;
mod promises;
mod random;
mod refinement;
mod remarks;
mod search;
mod shaders;
mod spirv;
mod syntax;
mod targets;
mod volatility;
