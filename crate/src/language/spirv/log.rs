//! The log of `spirv-opt --print-all`, in which each dump is a whole module.

use std::ops::Range;

use memchr::memmem;

use super::is_assembly;
use crate::language::log::{Banner, Dump, LogFormat, Moment, Unit};

const MARKER: &str = "; IR ";

pub(crate) struct SpirvLog;

impl LogFormat for SpirvLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        let (mut found, mut line_end) = (Vec::new(), 0);
        for at in memmem::find_iter(text.as_bytes(), MARKER) {
            if at < line_end {
                continue;
            }
            let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]);
            line_end = length.map_or(text.len(), |length| at + length);
            let is_in_string =
                text[..at].rsplit('\n').next().is_some_and(|lead| lead.contains('"'));
            if let Some(banner) = banner(text[at + MARKER.len()..line_end].trim_end())
                && !is_in_string
            {
                found.push((at..line_end, banner));
            }
        }
        found
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        is_assembly(text).then_some(Dump::Module)
    }

    fn source_file(&self, line: &str) -> Option<[String; 2]> {
        let (_, string) = line.split_once("= OpString \"")?;
        Some([String::new(), string.trim_end().strip_suffix('"')?.replace("\\\\", "\\")])
    }

    fn function_text<'t>(&self, module: &'t str, index: usize) -> &'t str {
        let mut done = 0;
        let functions = memmem::find_iter(module.as_bytes(), "OpFunctionEnd").filter_map(|end| {
            let text = &module[std::mem::replace(&mut done, end)..end];
            let header = memmem::rfind(text.as_bytes(), b"= OpFunction ")?;
            let start = text[..header].rfind('\n').map_or(0, |newline| newline + 1);
            Some(&text[start..])
        });
        functions.filter(|text| text.contains("OpLabel")).nth(index).unwrap_or_default()
    }
}

fn banner(text: &str) -> Option<Banner> {
    let (moment, pass) = match text.strip_prefix("before pass ") {
        Some(pass) => (Moment::Before, pass),
        None => (Moment::End, text.strip_prefix("after last pass")?),
    };
    Some(Banner {
        moment,
        pass: pass.into(),
        unit: Unit::Module,
        number: None,
        misses_no_change: true,
    })
}
