//! Only the programs of its dependency are built.
