//! Whether the definition that we see is the one that runs.

use super::{Function, Header, Linkage, MetadataKind, Module};

impl Module {
    /// Whether the linker or the loader may put a different definition in this one's place.
    pub fn is_interposable(&self, header: &Header) -> bool {
        use Linkage::*;
        let is_bound_here = |key: &&str| self.context().has_attribute(header.qualifiers, key);
        match header.linkage {
            Linkonce | Weak | Common | ExternWeak => true,
            Private | Internal => false,
            External | AvailableExternally | LinkonceOdr | WeakOdr | Appending => {
                self.has_flag("SemanticInterposition")
                    && !["dso_local", "hidden", "protected"].iter().any(is_bound_here)
            }
        }
    }

    /// Whether this very body runs, not an equivalent one that was optimised differently.
    pub fn is_exact(&self, function: &Function) -> bool {
        // A `builtin` call of a `nobuiltin` function may get the library's meaning instead.
        let has_stand_in = |key: &&str| self.context().has_attribute(function.attributes, key);
        let header = function.header();
        (header.linkage.is_local() || header.linkage == Linkage::External)
            && !self.is_interposable(header)
            && !["nobuiltin", "\"loader-replaceable\""].iter().any(has_stand_in)
    }

    /// Whether `llvm.module.flags` has this key, with a value other than zero.
    fn has_flag(&self, key: &str) -> bool {
        let context = self.context();
        let is_set = |flag| {
            let mut fields = context.node(flag)?.references().map(|id| context.metadata_kind(id));
            let (MetadataKind::String(name), MetadataKind::Value(value)) =
                (fields.nth(1)??, fields.next()??)
            else {
                return None;
            };
            Some(context.text(*name).trim_matches('"') == key && !context.is_zero(*value))
        };
        let named = self.preamble.named_metadata.iter();
        named
            .filter(|(name, _)| context.text(*name).trim_start_matches('!') == "llvm.module.flags")
            .flat_map(|(_, flags)| flags)
            .any(|flag| is_set(*flag) == Some(true))
    }
}
