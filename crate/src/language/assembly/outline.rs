//! Sorts the statements of a text into functions and data.
//!
//! What follows a label tells what it is, since Compiler Explorer shows no sections.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::instruction_set::Flow;
use super::program::{Code, Datum, Function, Program};
use super::statement::{
    Instruction, Statement, is_data, is_number, is_private, statements, unquoted,
};
use super::symbols::{Symbols, is_cold_part};
use super::x86::X86;
use super::{calls, data, detection};
use crate::diagnostic::{Diagnostic, Span};
use crate::listing::Position;

/// Each further label on a datum gets a copy of it.
const MOST_ALIASES: usize = 16;

const OTHER_SET: &str = "this is assembly of an instruction set that cannot be drawn; those that can \
    are x86-64, AArch64 and RISC-V";

const UNNAMED: &str = "(unnamed)";

/// They decide what code there is, and are not followed.
const MACRO_DIRECTIVES: [&str; 8] =
    [".macro", ".rept", ".irp", ".irpc", ".if", ".ifdef", ".ifndef", ".include"];

/// Parts of the names of the sections that only tools read.
const IGNORED_SECTIONS: [&str; 8] =
    [".debug", "__DWARF", "eh_frame", ".note", ".comment", ".llvm", "__LLVM", "__compact_unwind"];

struct Outliner<'t> {
    text: &'t str,
    program: Program,
    symbols: Symbols<'t>,
    /// The labels since the last instruction or datum.
    labels: Vec<(&'t str, Span)>,
    /// The last datum takes the next directive.
    is_in_datum: bool,
    /// How many of the last data are one, under several labels.
    aliases: usize,
    section: &'t str,
    /// Those that `.previous` and `.popsection` go back to.
    previous_section: &'t str,
    pushed_sections: Vec<&'t str>,
    files: FxHashMap<&'t str, Rc<str>>,
    position: Option<Rc<Position>>,
    is_apart: bool,
    /// `.cfi_startproc` has come, and its end has not.
    is_in_frame: bool,
}

pub(super) fn program(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Program {
    let set = detection::instruction_set(text);
    let program = Program {
        set: set.unwrap_or(&X86),
        functions: Vec::new(),
        data: Vec::new(),
        data_by_name: FxHashMap::default(),
        code_labels: Default::default(),
        linkage: FxHashMap::default(),
        returns: FxHashMap::default(),
        is_mach_o: detection::is_mach_o(text),
    };
    let Some(set) = set else {
        let first = statements(text).find(|(it, _)| matches!(it, Statement::Instruction(_)));
        diagnostics.push(Diagnostic::error(first.map_or(Span::default(), |it| it.1), OTHER_SET));
        return program;
    };
    let mut outliner = Outliner {
        text,
        program,
        symbols: Symbols::new(text, set),
        labels: Vec::new(),
        is_in_datum: false,
        aliases: 1,
        section: "",
        previous_section: "",
        pushed_sections: Vec::new(),
        files: FxHashMap::default(),
        position: None,
        is_apart: false,
        is_in_frame: false,
    };
    for (statement, span) in statements(text) {
        match statement {
            Statement::Directive(name, _) if MACRO_DIRECTIVES.contains(&name) => {
                let message = format!(
                    "{name} is neither followed nor compared; expand it first, as llvm-mc does"
                );
                diagnostics.push(Diagnostic::warning(span, message));
            }
            Statement::Directive(name, arguments) => outliner.directive(name, arguments, span),
            _ if outliner.is_ignoring() => {}
            Statement::Label(name) => outliner.labels.push((name, span)),
            Statement::Assignment(name, value) => outliner.define(".set", name, value, span),
            Statement::Instruction(_) => outliner.instruction(span),
        }
    }
    outliner.finish()
}

impl<'t> Outliner<'t> {
    fn directive(&mut self, name: &'t str, arguments: &'t str, span: Span) {
        let (first, rest) = arguments.split_once(',').unwrap_or((arguments, ""));
        match name {
            ".text" | ".data" | ".bss" | ".rodata" => self.enter(name),
            ".section" if first.starts_with("__") => self.enter(arguments),
            ".section" => self.enter(unquoted(first)),
            ".pushsection" => {
                self.pushed_sections.push(self.section);
                self.enter(first);
            }
            ".popsection" => {
                let section = self.pushed_sections.pop();
                self.enter(section.unwrap_or_default());
            }
            ".previous" => self.enter(self.previous_section),
            ".file" => self.declare_file(arguments),
            ".loc" => self.position = self.position_of(arguments),
            _ if self.is_ignoring() => {}
            ".cfi_startproc" => self.is_in_frame = true,
            ".cfi_endproc" => self.is_in_frame = false,
            ".cfi_restore_state" => self.is_apart = true,
            ".inst" | ".insn" => self.instruction(span),
            ".set" | ".equ" | ".comm" | ".lcomm" | ".tbss" => self.define(name, first, rest, span),
            ".zerofill" => {
                if let [_, _, symbol, size] = arguments.splitn(4, ',').collect::<Vec<_>>()[..] {
                    self.define(name, symbol, size, span);
                }
            }
            _ if is_data(name) => self.entry(arguments, span),
            _ => {}
        }
    }

    fn is_ignoring(&self) -> bool {
        !self.section.starts_with(".text")
            && IGNORED_SECTIONS.iter().any(|part| self.section.contains(part))
    }

    fn enter(&mut self, section: &'t str) {
        self.place_labels(false);
        self.previous_section = std::mem::replace(&mut self.section, section);
        self.is_in_datum = false;
    }

    /// `.file 1 "folder" "a.c"`, where the folder may be left out.
    fn declare_file(&mut self, arguments: &'t str) {
        let mut parts = arguments.split('"');
        if let Some((number, name)) = parts.next().zip(parts.step_by(2).take(2).last()) {
            self.files.insert(number.trim(), name.replace("\\\\", "\\").into());
        }
    }

    fn position_of(&self, arguments: &str) -> Option<Rc<Position>> {
        let mut words = arguments.split_whitespace();
        let (file, line) = (self.files.get(words.next()?)?, words.next()?.parse().ok()?);
        let column = words.next().and_then(|word| word.parse().ok()).unwrap_or(0);
        Position::linked(vec![(file.clone(), line, column)])
    }

    fn instruction(&mut self, span: Span) {
        self.place_labels(true);
        if self.program.functions.is_empty() {
            self.start_function(UNNAMED, span);
        }
        let (position, is_apart) = (self.position.clone(), std::mem::take(&mut self.is_apart));
        if let Some(function) = self.program.functions.last_mut() {
            function.code.push(Code { span, position, is_apart });
            function.span = function.span.to(span);
        }
        self.is_in_datum = false;
    }

    /// Takes the waiting labels as those of code.
    fn place_labels(&mut self, has_code: bool) {
        for (name, span) in std::mem::take(&mut self.labels) {
            let owner = self.program.functions.last().map(|function| &*function.symbol);
            let is_cold = owner.is_some_and(|owner| is_cold_part(name, owner));
            if !is_private(name) && !self.symbols.is_inner(name, owner, self.runs_on()) {
                if has_code || self.symbols.is_function(name) {
                    self.start_function(name, span);
                }
                continue;
            } else if owner.is_none() && has_code {
                self.start_function(UNNAMED, span);
            }
            self.is_apart |= is_cold;
            if let Some(function) = self.program.functions.last_mut() {
                function.labels_by_name.entry(name.into()).or_default().push(function.labels.len());
                function.labels.push((name.into(), function.code.len(), span));
                self.program.code_labels.extend((!is_number(name)).then(|| name.into()));
            }
        }
    }

    /// Whether control surely goes on after the last instruction.
    fn runs_on(&self) -> bool {
        let last = self.program.functions.last().and_then(|function| function.code.last());
        let flow =
            last.map(|it| self.program.set.flow_of(Instruction::new(&self.text[it.span.range()])));
        matches!(flow, Some(Flow::Next | Flow::Branch(_)))
    }

    fn start_function(&mut self, symbol: &str, span: Span) {
        let (name, symbol) = (self.program.name_of(symbol).into(), symbol.into());
        let section = self.section.into();
        self.program.functions.push(Function {
            name,
            symbol,
            section,
            span,
            ..Function::default()
        });
    }

    /// A directive that gives bytes.
    fn entry(&mut self, arguments: &str, span: Span) {
        let is_exception_table = self.section.contains("gcc_except_tab");
        let is_code_section = self.section.starts_with(".text") || self.section.contains("__text");
        let label = self.labels.last().copied();
        if is_exception_table && self.is_in_datum {
            self.labels.clear();
        } else if is_code_section && label.is_some_and(|(name, _)| self.symbols.is_code(name)) {
            return self.instruction(span);
        } else if let Some((name, place)) = self.labels.pop() {
            if is_exception_table {
                self.labels.clear();
            }
            let is_data_section = !is_code_section && !self.section.is_empty();
            let count = if is_data_section { self.labels.len().min(MOST_ALIASES) } else { 0 };
            let others = self.labels.split_off(self.labels.len() - count);
            self.place_labels(false);
            for (name, place) in others.into_iter().chain([(name, place)]) {
                self.start_datum(name, place);
            }
            self.aliases += count;
            if let Some(owner) = self.program.functions.last_mut().filter(|_| is_exception_table) {
                owner.exception_tables.push(self.program.data.len() - 1);
            }
        } else if !self.is_in_datum && (is_code_section || self.section.is_empty()) {
            return self.instruction(span);
        } else if !self.is_in_datum {
            // As in `.init_array`.
            self.start_datum(self.section, span);
        }
        self.add_entry(arguments, span);
    }

    /// A symbol that one directive defines.
    fn define(&mut self, directive: &str, name: &str, value: &str, span: Span) {
        self.start_datum(unquoted(name.trim()), span);
        if let Some(datum) = self.program.data.last_mut() {
            let value = Span::new(span.range().end - value.len(), span.range().end);
            (datum.entries, datum.section) = (vec![[value; 2]], directive.into());
        }
        self.is_in_datum = false;
    }

    fn start_datum(&mut self, name: &str, span: Span) {
        let (name, section) = (name.to_owned(), self.section.into());
        self.program.data_by_name.entry(name.clone()).or_insert(self.program.data.len());
        self.program.data.push(Datum { name, span, section, ..Datum::default() });
        (self.is_in_datum, self.aliases) = (true, 1);
    }

    fn add_entry(&mut self, arguments: &str, span: Span) {
        for datum in self.program.data.iter_mut().rev().take(self.aliases) {
            let end = span.range().end;
            datum.entries.push([span, Span::new(end - arguments.len(), end)]);
            datum.span = datum.span.to(span);
        }
    }

    fn finish(mut self) -> Program {
        let has_end = self.text.contains(".size") || self.text.contains("func_end");
        let is_open = self.is_in_frame || self.runs_on() && !has_end;
        self.place_labels(false);
        let Outliner { mut program, symbols, text, .. } = self;
        // GCC puts private labels before its first function.
        program
            .functions
            .retain(|function| function.symbol != UNNAMED || !function.code.is_empty());
        if let Some(last) = program.functions.last_mut() {
            last.is_cut_off = is_open;
        }
        program.linkage = symbols.linkage;
        program.returns = calls::returning(&program, text);
        data::define_private(&mut program, text);
        program
    }
}
