//! Edits to a module as a whole.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use super::{Changes, Editor, Journal, KeptUses, Remark, RemarkKind};
use crate::ir::{Dialect, Function, Global, GlobalId, Module, Name};

/// What one pass did to one global, or had to say about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// The global that it concerns.
    pub global: GlobalId,
    /// Empty if there are only remarks.
    pub changes: Changes,
    /// The new version; `None` if the global was removed or did not change.
    pub after: Option<Global>,
    /// The single edits and the remarks.
    pub journal: Journal,
}

/// Edits any global of a module, and reads as that module.
pub struct ModuleEditor<'m> {
    module: &'m mut Module,
    recording: bool,
    edits: Vec<Edit>,
    notes: Vec<Remark>,
    kept_uses: &'m mut Option<KeptUses>,
}

impl Deref for ModuleEditor<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl<'m> ModuleEditor<'m> {
    /// Without `recording`, edits have empty journals and remarks are not built.
    pub(crate) fn new(
        module: &'m mut Module,
        recording: bool,
        kept_uses: &'m mut Option<KeptUses>,
    ) -> ModuleEditor<'m> {
        ModuleEditor { module, recording, edits: Vec::new(), notes: Vec::new(), kept_uses }
    }

    /// The edits in order, and the notes that concern no one global.
    pub(crate) fn finish(self) -> (Vec<Edit>, Vec<Remark>) {
        (self.edits, self.notes)
    }

    /// Runs `edit` on a function, and puts the result in the module.
    ///
    /// # Panics
    /// If `id` is not a function of this module.
    pub fn edit_function<T>(&mut self, id: GlobalId, edit: impl FnOnce(&mut Editor) -> T) -> T {
        let function =
            self.module.function(id).expect("only a function of the module is edited").clone();
        let mut editor = Editor::new(self.module, id, function, self.recording);
        if let Some(kept) = self.kept_uses.take()
            && Rc::ptr_eq(&kept.function, &editor.function)
        {
            editor.uses = RefCell::new(kept.index).into();
        }
        let result = edit(&mut editor);
        editor.restore_all_orders();
        let Editor { function, changes, journal, declared, uses, .. } = editor;
        *self.kept_uses = uses
            .into_inner()
            .map(|index| KeptUses { function: function.clone(), index: index.into_inner() });
        for (id, global) in declared {
            self.store(id, Changes::SIGNATURE, Some(global), Journal::default());
        }
        let journal = journal.unwrap_or_default();
        if !changes.is_empty() {
            self.store(id, changes, Some(Global::Function(function)), journal);
        } else if !journal.remarks.is_empty() {
            self.edits.push(Edit { global: id, changes, after: None, journal });
        }
        result
    }

    /// Deletes globals that nothing else refers to.
    pub fn remove_globals(
        &mut self,
        ids: &[GlobalId],
        reason: impl Fn(&Module, GlobalId) -> String,
    ) {
        for &global in ids {
            let journal = self.journal_of(|module| reason(module, global));
            self.edits.push(Edit {
                global,
                changes: Changes::SIGNATURE | Changes::CALLS,
                after: None,
                journal,
            });
        }
        self.module.replay(&self.edits[self.edits.len() - ids.len()..]);
    }

    /// Gives a global a name that came from a [`super::NameManager`].
    pub fn rename_global(&mut self, id: GlobalId, name: Name) {
        let Some(mut global) = self.module.global(id).cloned() else { return };
        match &mut global {
            Global::Variable(variable) => Rc::make_mut(variable).header.name = name,
            Global::Function(function) => Rc::make_mut(function).header.name = name,
        }
        self.module.context().alias_global_id(name, id);
        let journal =
            self.journal_of(|module| format!("named @{}", module.context().bare_name(name)));
        self.store(id, Changes::NAMES, Some(global), journal);
    }

    /// Says something about the module as a whole.
    pub fn note(&mut self, message: impl FnOnce() -> String) {
        if self.recording {
            self.notes.push(Remark { kind: RemarkKind::Note, subject: None, message: message() });
        }
    }

    fn journal_of(&self, reason: impl FnOnce(&Module) -> String) -> Journal {
        let remark =
            || Remark { kind: RemarkKind::Applied, subject: None, message: reason(self.module) };
        Journal { events: Vec::new(), remarks: self.recording.then(remark).into_iter().collect() }
    }

    fn store(
        &mut self,
        global: GlobalId,
        changes: Changes,
        after: Option<Global>,
        journal: Journal,
    ) {
        let edit = Edit { global, changes, after, journal };
        self.module.replay([&edit]);
        self.edits.push(edit);
    }
}

impl Module {
    /// Makes edits again, in order.
    pub(crate) fn replay<'e>(&mut self, edits: impl IntoIterator<Item = &'e Edit>) {
        let mut has_removals = false;
        for edit in edits.into_iter().filter(|edit| !edit.changes.is_empty()) {
            self.edited = true;
            for kind in edit.changes.iter() {
                self.revisions[kind.bits().ilog2() as usize] += 1;
            }
            if let Some(global) = &edit.after {
                self.removed.remove(&edit.global);
                self.globals.insert(edit.global, global.clone());
            } else {
                has_removals |= self.removed.insert(edit.global);
            }
        }
        if has_removals {
            self.globals.retain(|id, _| !self.removed.contains(id));
        }
    }

    /// A changed copy of a function, which the module does not get.
    pub(crate) fn edited_copy(
        &self,
        id: GlobalId,
        edit: impl FnOnce(&mut Editor),
    ) -> Option<Rc<Function>> {
        let mut editor = Editor::new(self, id, self.function(id)?.clone(), false);
        edit(&mut editor);
        editor.restore_all_orders();
        Some(editor.function)
    }

    /// A count that grows with every edit of one of these kinds.
    pub(crate) fn revision(&self, kinds: Changes) -> u32 {
        kinds.iter().map(|kind| self.revisions[kind.bits().ilog2() as usize]).sum()
    }

    pub(super) fn has_global_named(&self, name: Name) -> bool {
        let id = self.context().find_global_id(name);
        // A name that is used but not defined is taken too.
        id.is_some_and(|id| self.global_name(id) == name)
            || match self.dialect() {
                Dialect::Llvm => false,
                // Types and constants share one namespace with the globals.
                Dialect::Spirv => {
                    self.declarations().taken.contains(&*self.context().bare_name(name))
                }
            }
    }
}
