//! Debug info for inlined code: each location gains the call as the end of its `inlinedAt` chain.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{
    Context, DebugArgument, Detail, Editor, Field, FieldValue, Function, InstId, Instruction,
    Metadata, MetadataKind, Node,
};

pub(super) struct Relocator<'m> {
    context: &'m Context,
    /// The location of the call; `None` if the caller has no debug info.
    call: Option<Metadata>,
    /// A distinct copy of that, if the callee has debug info too. It tells two calls on one line
    /// apart.
    site: Option<Metadata>,
    made: FxHashMap<Metadata, Metadata>,
}

impl<'m> Relocator<'m> {
    pub(crate) fn new(editor: &Editor<'m>, call: InstId, callee: &Function) -> Relocator<'m> {
        let context = editor.context();
        let subprogram =
            |function: &Function| context.attachment(function.header().attachments, "dbg");
        let call = subprogram(editor)
            .map(|scope| editor[call].location.unwrap_or_else(|| line_zero(context, scope)));
        let node = match call {
            Some(call) if subprogram(callee).is_some() => context.node(call),
            _ => None,
        };
        let site = node.map(|node| {
            context.intern_metadata(MetadataKind::Node(Node { distinct: true, ..node.clone() }))
        });
        Relocator { context, call, site, made: FxHashMap::default() }
    }

    /// False for a debug record that has no place in the caller.
    pub(crate) fn relocate(&mut self, instruction: &mut Instruction) -> bool {
        let context = self.context;
        let relocated = instruction.location.and_then(|location| self.location(location));
        let needs_one = self.site.is_none() && instruction.opcode != crate::ir::Opcode::Alloca
            || instruction.opcode.is_call();
        instruction.location = if needs_one { relocated.or(self.call) } else { relocated };
        let attachments: Vec<_> = context
            .attachment_list(instruction.attachments)
            .iter()
            .filter_map(|&(kind, node)| match context.text(kind) {
                "llvm.loop" => Some((kind, self.loop_hints(node)?)),
                "DIAssignID" => self.site.map(|_| (kind, self.assignment(node))),
                _ => Some((kind, node)),
            })
            .collect();
        instruction.attachments = context.intern_attachments(&attachments);
        let Detail::Debug(record) = &mut instruction.detail else { return true };
        for argument in &mut Rc::make_mut(record).arguments {
            match argument {
                DebugArgument::Node(node) if context.node_kind(*node) == "DIAssignID" => {
                    *node = self.assignment(*node)
                }
                _ => {}
            }
        }
        relocated.is_some()
    }

    fn location(&mut self, location: Metadata) -> Option<Metadata> {
        let (context, mut chain, mut outer) = (self.context, Vec::new(), self.site?);
        let mut next = Some(location);
        while let Some(link) = next {
            if let Some(made) = self.made.get(&link) {
                outer = *made;
                break;
            }
            // Text can make a cycle of these.
            if chain.len() > crate::limits::GROWN_FUNCTION_SIZE {
                return None;
            }
            chain.push(link);
            next = context.field_reference(link, "inlinedAt");
        }
        for link in chain.into_iter().rev() {
            let (node, key) = (context.node(link)?, Some(context.symbol("inlinedAt")));
            let kept = node.fields.iter().filter(|field| field.key != key).cloned();
            let fields = kept.chain([Field { key, value: FieldValue::Reference(outer) }]).collect();
            outer = context.intern_metadata(MetadataKind::Node(Node { fields, ..node.clone() }));
            self.made.insert(link, outer);
        }
        Some(outer)
    }

    /// A loop's node names itself, its hints, and where the loop starts and ends.
    fn loop_hints(&mut self, old: Metadata) -> Option<Metadata> {
        if let Some(made) = self.made.get(&old) {
            return Some(*made);
        }
        let context = self.context;
        let (node, new) = (context.node(old)?, context.reserve_metadata());
        let targets = node.references().filter_map(|target| match context.node_kind(target) {
            "DILocation" => self.location(target),
            _ => Some(if target == old { new } else { target }),
        });
        let fields = targets
            .map(|target| Field { key: None, value: FieldValue::Reference(target) })
            .collect();
        context
            .define_metadata(new, MetadataKind::Node(Node { kind: None, distinct: true, fields }));
        self.made.insert(old, new);
        Some(new)
    }

    /// Each copy of a store is an assignment of its own.
    fn assignment(&mut self, old: Metadata) -> Metadata {
        let kind = Some(self.context.symbol("DIAssignID"));
        *self.made.entry(old).or_insert_with(|| {
            self.context.intern_metadata(MetadataKind::Node(Node {
                kind,
                distinct: true,
                fields: [].into(),
            }))
        })
    }
}

fn line_zero(context: &Context, scope: Metadata) -> Metadata {
    let field = |key, value| Field { key: Some(context.symbol(key)), value };
    let fields = [
        field("line", FieldValue::Text(context.symbol("0"))),
        field("scope", FieldValue::Reference(scope)),
    ]
    .into();
    context.intern_metadata(MetadataKind::Node(Node {
        kind: Some(context.symbol("DILocation")),
        distinct: false,
        fields,
    }))
}
