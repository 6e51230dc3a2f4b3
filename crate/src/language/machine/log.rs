//! Dumps of machine IR, which stand under the banners of LLVM's logs.

use std::borrow::Cow;
use std::ops::Range;

use super::function::without_slot_index;
use super::operands;
use super::sections::{self, DUMP_END, DUMP_START};
use crate::digest::{mix, of_text};
use crate::language::log::{
    Banner, Dump, Fingerprint, Functions, LogFormat, Piece, Standalone, patch_sides,
};

pub(crate) struct MachineLog;

impl LogFormat for MachineLog {
    fn banners(&self, _: &str) -> Vec<(Range<usize>, Banner)> {
        Vec::new()
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        // The legacy pass manager ends its banner with a colon.
        let text = text.trim_start_matches([':', '\n']);
        let text: Cow<str> = match text.strip_prefix([' ', '+', '-']) {
            Some(patch) if patch.starts_with(DUMP_START) => {
                let [_, after] = patch_sides(text);
                after.into()
            }
            _ if text.starts_with(DUMP_START) => text.into(),
            _ => return None,
        };
        let mut dump = Functions::default();
        for section in sections::find(&text) {
            dump.is_cut_off |= section.is_cut_off;
            let code = text[section.whole].to_owned();
            // Before instructions are selected, a function has no blocks.
            if !section.is_cut_off && code.contains("bb.") {
                dump.pieces.push(Piece {
                    name: crate::language::llvm::name_of_bytes(section.name.as_bytes()).into(),
                    digest: of_text(&code),
                    extract: Box::new(move || Standalone { code: code.clone(), definitions: None }),
                });
            }
        }
        Some(Dump::Functions(dump))
    }

    /// Only the opcodes go into the loose digest, since all else on a line may be renumbered.
    fn fingerprint(&self, text: &str) -> Fingerprint {
        let (mut exact, mut loose, mut is_in_body) = (1, 1u64, false);
        let lines = text.lines().skip(1).map(without_slot_index);
        for line in lines.filter(|line| !line.starts_with(DUMP_END) && !line.starts_with(';')) {
            exact = mix(exact, of_text(line));
            let is_label = operands::block_number(line).is_some();
            is_in_body |= is_label;
            let words = line.split(';').next().unwrap_or_default().split([' ', ',']);
            let opcode = words.into_iter().find(|word| word.starts_with(char::is_uppercase));
            if let Some(opcode) =
                opcode.filter(|word| is_in_body && !is_label && !word.starts_with("DBG_"))
            {
                loose = loose.wrapping_add(of_text(opcode));
            }
        }
        Fingerprint { exact, loose }
    }
}
