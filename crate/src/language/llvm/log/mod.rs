//! The logs of LLVM's pass managers.

mod banner;
mod body;
mod definitions;
mod dump;
mod fingerprint;
mod header;
mod linking;
mod promises;
mod remark;
mod renumbering;

use std::ops::Range;

use body::Body;
pub(crate) use fingerprint::code;

use crate::language::log::{
    Banner, CallPromise, Clue, Dump, FileOrder, Fingerprint, Lack, LinkRequest, LogFormat,
    PrintedRemark, Splicer,
};
use crate::timeline::Standalone;

pub(crate) struct LlvmLog;

impl LogFormat for LlvmLog {
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)> {
        banner::banners(text)
    }

    fn file_order(&self, path: &str) -> Option<FileOrder> {
        banner::file_order(path)
    }

    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>> {
        Some(dump::split(text))
    }

    fn trailer(&self, dump: &str) -> Option<(usize, Banner)> {
        crate::language::assembly::trailer(dump)
    }

    fn remarks<'t>(&self, text: &'t str) -> Vec<(Range<usize>, PrintedRemark<'t>)> {
        remark::remarks(text)
    }

    fn remedy(&self, lack: Lack) -> Option<&'static str> {
        Some(match lack {
            Lack::Start => "in opt and clang, -print-changed has the start too",
            Lack::End => "-print-after-all has the end too",
            Lack::Passes => "with -print-after=NAME, add -print-before=NAME or use -print-changed",
            Lack::Order => "rustc prints in order with -C codegen-units=1",
        })
    }

    fn source_file(&self, line: &str) -> Option<[String; 2]> {
        let (_, fields) = line.strip_prefix('!')?.split_once(" = !DIFile(")?;
        let field = |key: &str| {
            let (quoted, _) = fields.split_once(key)?.1.split_once('"')?;
            String::from_utf8(super::string::unescape(quoted)).ok()
        };
        Some([field("directory: \"")?, field("filename: \"")?])
    }

    fn late_remark_start(&self, line: &str) -> Option<usize> {
        remark::rustc_start(line)
    }

    fn fingerprint(&self, text: &str) -> Fingerprint {
        fingerprint::fingerprint(text)
    }

    fn for_reading(&self, code: &str) -> String {
        code.replacen(&format!(" {}", definitions::Definitions::HEADER_GROUP), "", 1)
    }

    fn splicer(&self, name: &str, function: Option<&str>) -> Option<Box<dyn Splicer>> {
        Some(Box::new(Body::new(function.unwrap_or(&format!("define void @\"{name}\"() {{")))))
    }

    fn with_header(&self, name: &str, last: Option<&str>, body: &str) -> String {
        let header = match last.and_then(|last| last.lines().next()) {
            Some(known) => known.into(),
            None => header::inferred(name, body),
        };
        format!("{header}\n{body}}}\n")
    }

    fn link(&self, request: &LinkRequest) -> Option<Standalone> {
        Some(linking::link(request))
    }

    fn call_promises(&self, code: &str, definitions: &str) -> Vec<CallPromise> {
        promises::of_calls(code, definitions)
    }

    fn clue(&self, old: &str, new: &str, clue: Clue) -> bool {
        let is_unnamed =
            |text: &str| text.lines().next().is_some_and(|line| line.contains("unnamed_addr"));
        match clue {
            Clue::LostLoop => Body::new(old).loop_count() > Body::new(new).loop_count(),
            Clue::Emptied => new.lines().filter(|line| line.starts_with(' ')).eq(["  unreachable"]),
            // `globalopt` gives this to nearly every function, and no pass takes it away.
            Clue::StartsOver => is_unnamed(old) && !is_unnamed(new),
        }
    }
}
