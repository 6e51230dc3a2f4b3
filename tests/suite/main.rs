//! One binary for all tests, since each binary takes a while to link.

mod files;
mod interpreter;
mod random;
mod refinement;
