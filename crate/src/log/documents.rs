//! The dumps that were last parsed.

use std::cell::RefCell;
use std::rc::Rc;

use crate::diff;
use crate::language::Language;
use crate::listing::Renames;
use crate::timeline::Document;

/// A diff reads two texts, and more than once.
const KEPT_DOCUMENTS: usize = 3;

/// The documents that were last read, by their text. The tracks of one log share it.
#[derive(Clone, Default)]
pub(super) struct Documents(Rc<RefCell<Kept>>);

#[derive(Default)]
struct Kept {
    documents: Vec<(Rc<str>, Rc<dyn Document>)>,
    /// Of the two that were last paired.
    renames: Option<(Versions, Rc<Renames>)>,
}

type Versions = [Rc<dyn Document>; 2];

impl Documents {
    pub fn read(&self, language: &'static Language, text: Rc<str>) -> Rc<dyn Document> {
        let kept = &mut self.0.borrow_mut().documents;
        // Each function of a module asks for the same text, which is too long to compare each time.
        let shared = kept.iter().position(|(other, _)| Rc::ptr_eq(other, &text));
        let entry = match shared.or_else(|| kept.iter().position(|(other, _)| *other == text)) {
            Some(index) => kept.remove(index),
            None => {
                let (document, _) = (language.read)(&text);
                (text, document)
            }
        };
        kept.truncate(KEPT_DOCUMENTS - 1);
        kept.insert(0, entry);
        kept[0].1.clone()
    }

    pub fn renames(&self, documents: Versions) -> Rc<Renames> {
        let kept = &mut self.0.borrow_mut().renames;
        kept.take_if(|(paired, _)| paired.iter().zip(&documents).any(|(a, b)| !Rc::ptr_eq(a, b)));
        let (_, renames) = kept.get_or_insert_with(|| {
            let renames =
                diff::correspond(documents.each_ref().map(|document| &**document)).renames;
            (documents, renames)
        });
        renames.clone()
    }
}
