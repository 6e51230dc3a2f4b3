//! One binary for all tests, since each binary takes a while to link.

mod analyses;
mod files;
mod folding;
mod graphs;
mod hostile;
mod interpreter;
mod lineage;
mod logs;
mod manager;
mod matching;
mod mutants;
mod pasted;
mod promises;
mod random;
mod refinement;
mod shaders;
mod spirv;
mod syntax;
mod targets;
mod volatility;
