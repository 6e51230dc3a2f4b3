//! The text of pass logs: banners, and the dumps between them. Nothing here parses IR.

mod banner;
mod body;
mod dump;
mod renumbering;

pub(crate) use banner::{Banner, Moment, Unit, banners};
pub(crate) use body::{Body, News};
pub(crate) use dump::{Dump, Printed, digests};
