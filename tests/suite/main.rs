//! One binary for all tests, since each binary takes a while to link.

mod files;
mod graphs;
mod interpreter;
mod logs;
mod matching;
mod pasted;
mod random;
mod refinement;
mod shaders;
mod spirv;
