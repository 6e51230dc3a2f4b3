//! The syntax of LLVM before version 3.7, and the labels of LLVM before 9.

use super::super::lexer::Token;
use super::{Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::ir::{Name, Type, TypeKind};

pub(super) const LABEL_COMMENT: &str = "; <label>:";

const OLD_SYNTAX: &str =
    "expected the syntax of LLVM 3.7 or later; this older form is read as its modern one";

impl Reader<'_> {
    /// The `i32,` of `load i32, i32* %p`, or what the pointer of `load i32* %p` points to.
    pub(super) fn accessed_type(&mut self) -> Read<Type> {
        self.type_before_pointer(Self::value_type)
    }

    /// The same for an alias, which may be of a function.
    pub(super) fn aliased_type(&mut self) -> Read<Type> {
        self.type_before_pointer(Self::ty)
    }

    fn type_before_pointer(&mut self, read: fn(&mut Self) -> Read<Type>) -> Read<Type> {
        let start = self.cursor.clone();
        let ty = read(self)?;
        match self.context.type_kind(ty) {
            TypeKind::Pointer { pointee: Some(pointee), .. } if self.token() != Token::Comma => {
                self.cursor = start;
                self.note_old_syntax();
                Ok(*pointee)
            }
            _ => self.expect(Token::Comma).map(|_| ty),
        }
    }

    /// The type of a call, which was once written as that of a pointer to the callee.
    pub(super) fn called_type(&mut self) -> Read<Type> {
        let ty = self.ty()?;
        let TypeKind::Pointer { pointee: Some(pointee), .. } = *self.context.type_kind(ty) else {
            return Ok(ty);
        };
        // In current syntax this would be the result type. Only the callee's type can distinguish
        // the two.
        let callee = self.slice().strip_prefix('@').and_then(|name| self.context.find_symbol(name));
        let callee = callee
            .and_then(|name| self.module.function(self.context.find_global_id(Name::Text(name))?));
        let is_old = match callee {
            Some(callee) => self.module.function_type(callee) == pointee,
            None => self.has_old_syntax && self.context.signature(pointee).is_some(),
        };
        if is_old {
            self.note_old_syntax();
        }
        Ok(if is_old { pointee } else { ty })
    }

    /// Every node and string in metadata once had its type in front.
    pub(super) fn skip_metadata_type(&mut self) {
        if self.word() == "metadata" && matches!(self.peek(), Token::Bang | Token::MetadataNumber) {
            self.note_old_syntax();
            self.take();
        }
    }

    /// The number in a comment such as `; <label>:3:` before the current token.
    pub(super) fn label_in_comment(&self) -> Option<Name> {
        let gap = self.text.get(self.cursor.previous_end as usize..self.span().start as usize)?;
        let digits = gap
            .rsplit_once(LABEL_COMMENT)?
            .1
            .split(|character: char| !character.is_ascii_digit())
            .next()?;
        digits.parse().ok().filter(|number| *number < 1 << 31).map(Name::Number)
    }

    fn note_old_syntax(&mut self) {
        if !std::mem::replace(&mut self.has_old_syntax, true) {
            self.report(Diagnostic::warning(self.span(), OLD_SYNTAX));
        }
    }
}
