//! What a language must tell about its compiler's logs. Nothing here parses a program.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use crate::timeline::Standalone as Versions;

/// How the logs of one language are cut up. What has a default is for compilers that print less than
/// whole functions.
pub(crate) trait LogFormat: Sync {
    /// Each banner in whole lines of text, with its place. What follows it on its line is the dump's.
    fn banners(&self, text: &str) -> Vec<(Range<usize>, Banner)>;

    /// Where a file of a folder stands in the run, or `None` if it is none of this compiler's dumps.
    /// The path is within the folder, with `/` between its parts.
    fn file_order(&self, _path: &str) -> Option<FileOrder> {
        None
    }

    /// `None` if the text under a banner is not of this language.
    fn split<'t>(&self, text: &'t str) -> Option<Dump<'t>>;

    /// The flags with which this compiler prints what a log lacks.
    fn remedy(&self, _lack: Lack) -> Option<&'static str> {
        None
    }

    /// What the text of a function leaves untold, and which flag would tell it.
    fn caveat(&self, _code: &str) -> Option<&'static str> {
        None
    }

    /// What an earlier dump may have called a function whose name is new, the likeliest first.
    fn former_names(&self, _code: &str) -> Vec<String> {
        Vec::new()
    }

    /// Where in the last dump of a log the compiler's output starts, with a banner for that.
    fn trailer(&self, _dump: &str) -> Option<(usize, Banner)> {
        None
    }

    /// Each remark in the text under a banner, with the place of all its lines.
    fn remarks<'t>(&self, _text: &'t str) -> Vec<(Range<usize>, PrintedRemark<'t>)> {
        Vec::new()
    }

    /// The folder, which may be empty, and the name of the source file that a line of a dump declares.
    fn source_file(&self, _line: &str) -> Option<[String; 2]> {
        None
    }

    /// Where in a line a remark starts that [is late](PrintedRemark::is_late).
    fn late_remark_start(&self, _line: &str) -> Option<usize> {
        None
    }

    /// Of a function's text, or of what stands outside the functions.
    fn fingerprint(&self, _text: &str) -> Fingerprint {
        Fingerprint::default()
    }

    /// A function's text as a user should see it where its definitions are not known.
    fn for_reading(&self, code: &str) -> String {
        code.into()
    }

    /// The lines of the function of this index in a [`Dump::Module`].
    fn function_text<'t>(&self, _module: &'t str, _index: usize) -> &'t str {
        ""
    }

    /// For each function in a [`Dump::Module`], or for none.
    fn function_fingerprints(&self, _module: &str) -> Vec<Fingerprint> {
        Vec::new()
    }

    /// Makes a function ready to take fragments. Without its text, it has only a name.
    fn splicer(&self, _name: &str, _function: Option<&str>) -> Option<Box<dyn Splicer>> {
        None
    }

    /// The text of a function of which only the body is printed, given its last text if there is one.
    fn with_header(&self, _name: &str, _last: Option<&str>, body: &str) -> String {
        body.into()
    }

    /// Joins two versions of a function with what they name. `None` if the language cannot be run.
    fn link(&self, _request: &LinkRequest) -> Option<Versions> {
        None
    }

    /// Each function that some code calls, with what the call promises by way of its definitions. An
    /// indirect call has an empty name.
    fn call_promises(&self, _code: &str, _definitions: &str) -> Vec<CallPromise> {
        Vec::new()
    }

    /// What two versions of a function say about the passes between them.
    fn clue(&self, _old: &str, _new: &str, _clue: Clue) -> bool {
        false
    }
}

/// What a log can be seen to lack.
#[derive(Clone, Copy)]
pub(crate) enum Lack {
    /// The state before its first pass.
    Start,
    /// The state after its last pass.
    End,
    /// The passes between those that it has.
    Passes,
    /// The end of a dump that others follow.
    Order,
}

/// Files are in the order of their modules, then of their numbers, then of their paths.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileOrder {
    /// Where one folder has the dumps of several.
    pub module: String,
    pub numbers: Vec<u64>,
}

/// The name of a callee, and of an attribute that a call gives it.
pub(crate) type CallPromise = (String, &'static str);

/// What a log knows before and after some steps.
pub(crate) struct LinkRequest<'a> {
    /// The function that is to be checked.
    pub name: &'a str,
    /// Its two versions.
    pub versions: [Printed; 2],
    /// What stood outside the functions when that was last printed.
    pub declarations: [Option<Printed>; 2],
    /// Any other function with a body, by its side and its name.
    pub function: &'a dyn Fn(usize, &str) -> Option<Printed>,
    /// Those of all calls in the module, when it was first printed.
    pub call_promises: &'a [CallPromise],
    /// The steps may have relied on what the callers do.
    pub is_interprocedural: bool,
    /// They may have relied on the bodies of callees.
    pub reads_callees: bool,
}

/// One version of a function, or of what stands outside them.
#[derive(Clone)]
pub(crate) struct Printed {
    pub code: Rc<str>,
    /// What it refers to by number, if its dump had that.
    pub definitions: Option<Rc<str>>,
    /// Those of the last version that has any, in which the numbers may mean something else.
    pub last_definitions: Option<Rc<str>>,
    /// A later pass has changed it, and printed only a part.
    pub is_outdated: bool,
}

/// An optimisation remark. What its form does not tell is empty or zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PrintedRemark<'t> {
    pub kind: RemarkKind,
    /// As the pass signs its remarks, which its banner may not.
    pub pass: &'t str,
    pub file: &'t str,
    pub line: u32,
    pub column: u32,
    pub message: &'t str,
    /// Another thread prints it, at any time after its pass has made it.
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum RemarkKind {
    Passed,
    Missed,
    Analysis,
    /// opt and llc print all kinds alike.
    #[default]
    #[strum(serialize = "remark")]
    Unknown,
}

/// A sign of work that a log did not print.
#[derive(Clone, Copy)]
pub(crate) enum Clue {
    /// The new one has fewer loops. A pass that deletes its loop may print nothing.
    LostLoop,
    /// The new one is what an inliner leaves of a function that it has used up.
    Emptied,
    /// No pass turns the old one into the new, so that is a namesake in another module.
    StartsOver,
}

/// A function into which dumps of its parts are spliced.
pub(crate) trait Splicer {
    fn splice(&mut self, fragment: &str) -> Spliced;

    /// Whether the fragment can be of this function.
    fn may_own(&self, fragment: &str) -> bool;

    fn text(&self) -> String;
}

/// What a fragment showed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spliced {
    Nothing,
    Change,
    /// A change in a block that the last one may have reached unseen.
    ChangeOutOfSight,
}

/// A line that announces a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Banner {
    pub moment: Moment,
    pub pass: String,
    pub unit: Unit,
    /// The pass's place among all that ran, where the compiler counts them.
    pub number: Option<u64>,
    /// It is of a kind that is printed for every pass that changes something.
    pub misses_no_change: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// The state of a new module, before its first pass.
    Start,
    /// The pass is about to run, and a dump of it may follow.
    Announced,
    Before,
    After,
    /// The state after the last pass.
    End,
    /// The pass ran, and changed nothing.
    Unchanged,
    /// The pass ran, and what it did is not printed.
    Unprinted,
    /// The same, because the user's filter left it out.
    Filtered,
    /// A manager, or a line that only gives a number. It is no step.
    Ignored,
}

impl Moment {
    /// Whether the banner closes a step.
    pub fn is_result(self) -> bool {
        matches!(self, Moment::After | Moment::Unchanged | Moment::Unprinted | Moment::Filtered)
    }
}

/// What a pass ran on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Module,
    Functions(Vec<String>),
    /// With its function, which LLVM 14 does not name.
    Loop(Option<String>),
    /// The banner leaves it to the dump.
    Unnamed,
    /// The functions that the dump has, which may be none, of the module of this name.
    Within(String),
}

/// What was printed under one banner.
pub(crate) enum Dump<'t> {
    /// A whole module whose functions mean nothing without it.
    Module,
    Functions(Functions<'t>),
    /// The same where modules nest, so that names may repeat. With the modules around each piece as far
    /// as the dump tells, as in `a::b::`. It has no piece if the pass ran on something without a body.
    Scoped(Functions<'t>, Vec<Option<String>>),
    /// The blocks of a loop and those around it.
    Fragment(&'t str),
    /// The bodies of functions before and after, without their names.
    Patches(Vec<[String; 2]>),
}

/// Functions that can each be read alone.
#[derive(Default)]
pub(crate) struct Functions<'t> {
    pub pieces: Vec<Piece<'t>>,
    /// Set if all of a module was printed: what stands outside its functions, under the module's name.
    pub module: Option<Piece<'t>>,
    /// A function begins, and does not end.
    pub is_cut_off: bool,
}

pub(crate) struct Piece<'t> {
    pub name: Cow<'t, str>,
    /// Of the text as it was printed. Most pieces repeat the last, and need no more work.
    pub digest: u64,
    pub extract: Box<dyn Fn() -> Standalone + 't>,
}

/// A piece as a text that its language can read.
pub(crate) struct Standalone {
    pub code: String,
    /// What the code refers to by number, if the dump has that. With a digest that is blind to those
    /// numbers.
    pub definitions: Option<(String, u64)>,
}

/// Digests that settle most comparisons without reading the text. Zero settles nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// If two are equal, their diff shows no change.
    pub exact: u64,
    /// If two differ, their diff shows a change in the body.
    pub loose: u64,
}

pub(super) const HEADING: [&str; 2] = ["; *** IR Dump File ", " ***"];

/// The line that stands before each file of a folder where they are joined into one log.
pub fn dump_heading(path: &str) -> String {
    format!("{}{}{}\n", HEADING[0], path.replace(['\n', '\r'], " "), HEADING[1])
}

/// Each such line with its path, for the compilers whose files have no banners of their own.
pub(super) fn headings(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), HEADING[0]).filter_map(|at| {
        let line = (at == 0 || text[..at].ends_with('\n')).then(|| text[at..].lines().next())??;
        Some((at..at + line.len(), line[HEADING[0].len()..].strip_suffix(HEADING[1])?))
    })
}

/// The two sides of lines that each start with a space, `-` or `+`. Any other line ends them.
pub(super) fn patch_sides(patch: &str) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    for line in patch.lines().filter(|line| !line.is_empty()) {
        let wanted = match line.as_bytes()[0] {
            b' ' => 0..2,
            b'-' => 0..1,
            b'+' => 1..2,
            _ => break,
        };
        for side in &mut sides[wanted] {
            side.extend([&line[1..], "\n"]);
        }
    }
    sides
}
