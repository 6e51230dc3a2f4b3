//! Follows what a compiler prints, for its own messages and for the names of its source files.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::language::log::Moment;
use crate::language::{LANGUAGES, Language};
use crate::log::interruptions::Interruptions;

/// What follows a dump is the compiler's own from the first line that has one of these.
const MESSAGE_SIGNS: [&str; 8] = [
    "error: ",
    "error[",
    "warning: ",
    "ERROR: ",
    "Assertion ",
    "UNREACHABLE executed",
    "PLEASE submit",
    "Stack dump:",
];

/// A log is made to be passed on, so a file that some IR merely names goes in only if it is code.
const SOURCE_EXTENSIONS: &str = "c h cc hh cpp hpp cxx hxx c++ h++ cppm ipp tcc inc inl def m mm cu cuh \
    hip cl rs swift zig d jl py mlir f f90 ispc glsl hlsl wgsl slang comp vert frag geom tesc tese mesh task \
    rgen rint rahit rchit rmiss rcall";

/// Takes all that a compiler prints on standard error.
#[derive(Default)]
pub struct Transcript {
    /// Since the last banner.
    text: String,
    interruptions: Interruptions,
    is_in_dump: bool,
    has_banner: bool,
    /// The folder, which may be empty, and the name of each.
    files: IndexSet<[String; 2], FxBuildHasher>,
}

impl Transcript {
    /// Takes the next line, and gives any of the compiler's own messages that are complete with it.
    pub fn push(&mut self, line: &str) -> String {
        let mut lines = String::new();
        self.interruptions.push(line, &mut lines);
        lines.split_inclusive('\n').map(|line| self.push_whole(line)).collect()
    }

    /// Takes lines of a dump for the source files that they name.
    pub fn note_source_files(&mut self, text: &str) {
        for line in text.lines() {
            for [folder, name] in LANGUAGES.iter().filter_map(|it| it.log.source_file(line)) {
                self.mention(folder, name);
            }
        }
    }

    /// The messages that are left once the compiler is done.
    pub fn finish(&mut self) -> String {
        self.interruptions.flush(&mut self.text);
        self.flush()
    }

    fn push_whole(&mut self, line: &str) -> String {
        let mut banners = LANGUAGES.iter().flat_map(|language| language.log.banners(line));
        let Some((_, banner)) = banners.next() else {
            self.note_source_files(line);
            self.text.push_str(line);
            return String::new();
        };
        let messages = self.flush();
        self.has_banner = true;
        self.is_in_dump =
            matches!(banner.moment, Moment::Start | Moment::Before | Moment::After | Moment::End);
        messages
    }

    /// The messages since the last banner: errors, warnings, and what a pass prints outside any dump.
    fn flush(&mut self) -> String {
        let (text, mut rest, mut done) = (std::mem::take(&mut self.text), String::new(), 0);
        let mut found = LANGUAGES.iter().map(|language| language.log.remarks(&text));
        for (place, remark) in found.find(|remarks| !remarks.is_empty()).unwrap_or_default() {
            self.mention(String::new(), remark.file.into());
            // clang warns of a pragma that it could not follow, whether or not it is recorded.
            let is_warning = text[place.clone()].contains("[-Wpass-failed");
            rest.push_str(&text[done..if is_warning { place.end } else { place.start }]);
            done = place.end;
        }
        rest.push_str(&text[done..]);
        let is_dump = |line: &&str| self.is_in_dump && !starts_message(line);
        let messages: String = rest.split_inclusive('\n').skip_while(is_dump).collect();
        if messages.trim().is_empty() { String::new() } else { messages }
    }

    /// Whether the compiler has announced any dump.
    pub fn has_banner(&self) -> bool {
        self.has_banner
    }

    /// The folder and the name of each source file that a dump or a remark has named.
    pub fn source_files(&self) -> impl Iterator<Item = [&str; 2]> {
        self.files.iter().map(|[folder, name]| [&**folder, &**name])
    }

    fn mention(&mut self, folder: String, name: String) {
        if is_source_name(&name) {
            self.files.insert([folder, name]);
        }
    }
}

/// What a back end wrote, as the last step of its log. `None` unless it is assembly that we draw.
pub fn assembly_step(output: &str) -> Option<String> {
    let is_assembly = Language::of_text(output).is_assembly();
    is_assembly.then(|| format!("# *** IR Dump After Assembly Printer ***\n{output}\n"))
}

/// Whether a file of this path holds code in a programming language.
pub fn is_source_name(path: &str) -> bool {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    match last.rsplit_once('.') {
        Some((_, end)) => SOURCE_EXTENSIONS.split(' ').any(|it| it.eq_ignore_ascii_case(end)),
        // The headers of C++'s library have no extension.
        None => path.contains("include/c++/"),
    }
}

/// In IR such words stand only in a string or a comment.
fn starts_message(line: &str) -> bool {
    let is_code = |front: &str| front.contains('"') || front.starts_with([' ', ';', '#']);
    line.starts_with("In file included from ")
        || MESSAGE_SIGNS.iter().any(|sign| line.find(sign).is_some_and(|at| !is_code(&line[..at])))
}
