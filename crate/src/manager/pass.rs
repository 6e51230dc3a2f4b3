//! What a pass is, and what it declares about itself.

use std::any::Any;
use std::rc::Rc;

use super::PassContext;
use crate::analysis::{Analyses, Analysis, Level, Subject};
use crate::ir::{Changes, Dialect, Editor, GlobalId, Module, ModuleEditor};

/// Runs on each function with a valid body. A plain function is one too.
pub trait FunctionPass: Any {
    /// Called once, before the first run.
    fn prepare(&mut self, _module: &Module) {}

    /// Runs on one function.
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext);
}

/// Runs on each strongly connected component of the call graph, callees first, and changes only its
/// members.
pub trait SccPass: Any {
    /// Called once, before the first run.
    fn prepare(&mut self, _module: &Module) {}

    /// Runs on the component whose functions are `members`.
    fn run(&mut self, module: &mut ModuleEditor, members: &[GlobalId], context: &mut PassContext);
}

/// Runs once. It may change only the functions that [`PassContext::may_change`] allows.
pub trait ModulePass: Any {
    /// Called once, before the run.
    fn prepare(&mut self, _module: &Module) {}

    /// Runs on the module.
    fn run(&mut self, module: &mut ModuleEditor, context: &mut PassContext);
}

impl<F: FnMut(&mut Editor, &mut PassContext) + 'static> FunctionPass for F {
    fn run(&mut self, editor: &mut Editor, context: &mut PassContext) {
        self(editor, context);
    }
}

impl<F: FnMut(&mut ModuleEditor, &[GlobalId], &mut PassContext) + 'static> SccPass for F {
    fn run(&mut self, module: &mut ModuleEditor, members: &[GlobalId], context: &mut PassContext) {
        self(module, members, context);
    }
}

impl<F: FnMut(&mut ModuleEditor, &mut PassContext) + 'static> ModulePass for F {
    fn run(&mut self, module: &mut ModuleEditor, context: &mut PassContext) {
        self(module, context);
    }
}

pub(super) enum Instance {
    Function(Box<dyn FunctionPass>),
    Scc(Box<dyn SccPass>),
    Module(Box<dyn ModulePass>),
    Analysis(fn(&mut Analyses, Subject)),
}

impl Instance {
    pub(crate) fn prepare(&mut self, module: &Module) {
        match self {
            Instance::Function(pass) => pass.prepare(module),
            Instance::Scc(pass) => pass.prepare(module),
            Instance::Module(pass) => pass.prepare(module),
            Instance::Analysis(_) => {}
        }
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        match self {
            Instance::Function(pass) => &**pass,
            Instance::Scc(pass) => &**pass,
            Instance::Module(pass) => &**pass,
            Instance::Analysis(compute) => compute,
        }
    }
}

/// Whether a pass may change the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum PassKind {
    /// It may change the IR.
    Transform,
    /// It only computes or reports.
    Analysis,
}

/// The results that a transform claims to leave true. A result survives only if the editor saw no
/// change to what it reads, and all survive when nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preserves {
    /// No result.
    Nothing,
    /// The results of these analyses.
    Only(&'static [&'static str]),
    /// The analyses that read only control flow. Changing it all the same is an error.
    Cfg,
    /// Every result.
    All,
    /// Every result but those of these analyses.
    AllExcept(&'static [&'static str]),
}

impl Preserves {
    pub(super) fn covers(self, analysis: &str, reads: Changes) -> bool {
        match self {
            Preserves::Nothing => false,
            Preserves::Only(names) => names.contains(&analysis),
            Preserves::Cfg => reads == Changes::CONTROL_FLOW,
            Preserves::All => true,
            Preserves::AllExcept(names) => !names.contains(&analysis),
        }
    }
}

/// Something that may stand in `<>` after the name of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassOption {
    /// The name that a pipeline gives it.
    pub name: &'static str,
    /// One line for the list of passes.
    pub description: &'static str,
    /// Set for `name=N`, and absent for a flag, which is off unless it is named.
    pub default: Option<u64>,
}

/// The options of one mention of a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassOptions(pub(super) Vec<(&'static str, u64)>);

impl PassOptions {
    /// Whether the flag was given.
    pub fn flag(&self, name: &str) -> bool {
        self.number(name) != 0
    }

    /// The number given, or else the option's default.
    pub fn number(&self, name: &str) -> u64 {
        self.0.iter().rfind(|(option, _)| *option == name).map_or(0, |(_, value)| *value)
    }
}

/// What stands for a pass in the `-passes=` of LLVM's `opt`, if anything does.
type OptSpelling = fn(&PassOptions) -> Option<&'static str>;

/// A pass as the registry knows it.
#[derive(Clone)]
#[non_exhaustive]
pub struct PassInfo {
    /// The name that pipelines use.
    pub name: &'static str,
    /// One line for the list of passes.
    pub description: &'static str,
    /// Whether it may change the IR.
    pub kind: PassKind,
    /// The kind of unit that it runs on.
    pub level: Level,
    /// The dialects that it runs on. It is skipped on the others.
    pub dialects: &'static [Dialect],
    /// Why it does not apply to the other dialects.
    pub limitation: Option<&'static str>,
    /// Analyses and transforms that run first.
    pub requires: &'static [&'static str],
    /// The results that stay cached after it has changed something.
    pub preserves: Preserves,
    /// It looks at nothing but blocks and edges.
    pub cfg_only: bool,
    /// Whether the options of a run may leave it out.
    pub skippable: bool,
    /// What may follow its name in `<>`.
    pub options: Vec<PassOption>,
    /// A small module on which the pass shows what it does.
    pub example: Option<&'static str>,
    in_opt: Option<OptSpelling>,
    pub(super) factory: Rc<dyn Fn(&PassOptions) -> Instance>,
}

impl PassInfo {
    /// `factory` makes a fresh instance for each mention in a pipeline.
    pub fn function<P: FunctionPass>(
        name: &'static str,
        description: &'static str,
        factory: impl Fn(&PassOptions) -> P + 'static,
    ) -> PassInfo {
        PassInfo::new(
            name,
            description,
            Level::Function,
            Rc::new(move |options| Instance::Function(Box::new(factory(options)))),
        )
    }

    /// Like [`PassInfo::function`], for a pass on components of the call graph.
    pub fn scc<P: SccPass>(
        name: &'static str,
        description: &'static str,
        factory: impl Fn(&PassOptions) -> P + 'static,
    ) -> PassInfo {
        PassInfo::new(
            name,
            description,
            Level::Scc,
            Rc::new(move |options| Instance::Scc(Box::new(factory(options)))),
        )
    }

    /// Like [`PassInfo::function`], for a pass on the whole module.
    pub fn module<P: ModulePass>(
        name: &'static str,
        description: &'static str,
        factory: impl Fn(&PassOptions) -> P + 'static,
    ) -> PassInfo {
        PassInfo::new(
            name,
            description,
            Level::Module,
            Rc::new(move |options| Instance::Module(Box::new(factory(options)))),
        )
    }

    /// An analysis, which pipelines and `requires` can then name.
    pub fn analysis<A: Analysis>(description: &'static str) -> PassInfo {
        let factory = Rc::new(|_: &PassOptions| {
            Instance::Analysis(|analyses, subject| drop(analyses.get::<A>(subject)))
        });
        let info = PassInfo::new(A::NAME, description, A::LEVEL, factory)
            .preserves(Preserves::All)
            .read_only();
        PassInfo { cfg_only: A::READS == Changes::CONTROL_FLOW, ..info }
    }

    fn new(
        name: &'static str,
        description: &'static str,
        level: Level,
        factory: Rc<dyn Fn(&PassOptions) -> Instance>,
    ) -> PassInfo {
        PassInfo {
            name,
            description,
            kind: PassKind::Transform,
            level,
            dialects: &[Dialect::Llvm],
            limitation: None,
            requires: &[],
            preserves: Preserves::Nothing,
            cfg_only: false,
            skippable: true,
            options: Vec::new(),
            example: None,
            in_opt: None,
            factory,
        }
    }

    /// Names the analyses and transforms that must run first.
    pub fn requires(self, requires: &'static [&'static str]) -> PassInfo {
        PassInfo { requires, ..self }
    }

    /// Declares the results that stay cached. The default is none.
    pub fn preserves(self, preserves: Preserves) -> PassInfo {
        PassInfo { preserves, ..self }
    }

    /// Sets the dialects that it runs on. The default is LLVM IR alone.
    pub fn dialects(self, dialects: &'static [Dialect]) -> PassInfo {
        PassInfo { dialects, ..self }
    }

    /// Gives the reason that is shown when it is skipped on another dialect.
    pub fn limited_because(self, reason: &'static str) -> PassInfo {
        PassInfo { limitation: Some(reason), ..self }
    }

    /// Why it is skipped on a module of this dialect, if it is.
    pub fn skip_reason(&self, dialect: Dialect) -> Option<String> {
        let reason = self.limitation.map_or(String::new(), |reason| format!(": {reason}"));
        (!self.dialects.contains(&dialect))
            .then(|| format!("it does not apply to {}{reason}", dialect.title()))
    }

    /// Lists it as an analysis: it reports, and changing anything is an error.
    pub fn read_only(self) -> PassInfo {
        PassInfo { kind: PassKind::Analysis, ..self }
    }

    /// Declares that it looks at nothing but blocks and edges.
    pub fn cfg_only(self) -> PassInfo {
        PassInfo { cfg_only: true, ..self }
    }

    /// Makes it run whatever the options skip.
    pub fn unskippable(self) -> PassInfo {
        PassInfo { skippable: false, ..self }
    }

    /// Adds an option that is off unless it is named.
    pub fn flag(mut self, name: &'static str, description: &'static str) -> PassInfo {
        self.options.push(PassOption { name, description, default: None });
        self
    }

    /// Adds an option that is written `name=N`.
    pub fn number(
        mut self,
        name: &'static str,
        default: u64,
        description: &'static str,
    ) -> PassInfo {
        self.options.push(PassOption { name, description, default: Some(default) });
        self
    }

    /// Sets the module on which the manual shows it.
    pub fn example(self, example: &'static str) -> PassInfo {
        PassInfo { example: Some(example), ..self }
    }

    /// Says how LLVM's `opt` spells the nearest pass, or that it has none. The default is the same
    /// name.
    pub fn in_opt(self, spelling: OptSpelling) -> PassInfo {
        PassInfo { in_opt: Some(spelling), ..self }
    }

    pub(crate) fn opt_spelling(&self, options: &PassOptions) -> Option<&'static str> {
        match (self.kind, self.in_opt) {
            (PassKind::Analysis, _) => None,
            (PassKind::Transform, Some(spelling)) => spelling(options),
            (PassKind::Transform, None) => Some(self.name),
        }
    }

    pub(super) fn default_options(&self) -> PassOptions {
        PassOptions(
            self.options.iter().map(|option| (option.name, option.default.unwrap_or(0))).collect(),
        )
    }
}
