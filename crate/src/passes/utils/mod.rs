//! Edits and questions that several passes share.

pub mod dead;
