//! What `--mlir-print-ir-after-all` and its kin print.

mod banner;
mod definitions;
mod dump;

use std::ops::Range;

use super::dialects;
use super::lexer::{Kind, Lexer};
use crate::digest::{mix, of_text};
use crate::language::log::{Banner, Dump, FileOrder, Fingerprint, Lack, LogFormat};

pub(super) struct MlirLog;

impl LogFormat for MlirLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        banner::banners(text)
    }

    fn file_order(&self, path: &str) -> Option<FileOrder> {
        banner::file_order(path)
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        dump::split(text)
    }

    fn remedy(&self, lack: Lack) -> Option<&'static str> {
        Some(match lack {
            Lack::Start => "--mlir-print-ir-before-all has the start too",
            Lack::End => "--mlir-print-ir-after-all has the end too",
            Lack::Passes => {
                "--mlir-print-ir-before-all with --mlir-print-ir-after-all leaves no doubt"
            }
            Lack::Order => "--mlir-disable-threading prints in order",
        })
    }

    fn source_file(&self, line: &str) -> Option<[String; 2]> {
        let (_, location) = line.rsplit_once(" loc(")?;
        let mut lexer = Lexer::of(location);
        loop {
            let file = lexer.find(|token| token.kind == Kind::String)?;
            if lexer.peek().is(":") {
                return Some([String::new(), file.bare().replace("\\\\", "\\")]);
            }
        }
    }

    /// Only the names of operations go into the loose digest, since an alias may stand for the rest.
    fn fingerprint(&self, text: &str) -> Fingerprint {
        let (mut exact, mut loose) = (1, 1u64);
        for (index, line) in text.lines().map(str::trim_start).enumerate() {
            exact = mix(exact, of_text(line));
            let results = line.split_once(" = ").filter(|_| line.starts_with('%'));
            let name = Lexer::of(results.map_or(line, |(_, rest)| rest)).advance();
            let is_operation =
                matches!(name.kind, Kind::Name | Kind::String) && name.is_qualified();
            if index > 0 && is_operation && !dialects::is_debug(name.bare()) {
                loose = loose.wrapping_add(of_text(name.bare()));
            }
        }
        Fingerprint { exact, loose }
    }
}
