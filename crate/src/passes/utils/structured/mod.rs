//! Edits that keep SPIR-V's structured control flow valid.

pub(crate) mod exits;
pub(crate) mod folding;
pub(crate) mod stubs;

use crate::ir::{BlockId, Editor, Opcode};

/// Whether the function is held to the rules of structured control flow.
pub(crate) fn applies(editor: &Editor) -> bool {
    editor.module().is_structured(editor)
}

/// Whether `next`, which only the jump of `block` leads to, may be appended to it.
///
/// Where `next` is a continue target, `block` becomes the continue target.
pub(crate) fn may_merge(editor: &Editor, block: BlockId, next: BlockId) -> bool {
    let is_header = |block: BlockId| editor[block].merge.is_some();
    let branches = matches!(editor[editor.terminator(next)].opcode, Opcode::Jump | Opcode::Branch);
    if is_header(block) && (is_header(next) || !branches)
        || editor[next].merge.as_ref().is_some_and(|merge| merge.is_loop())
    {
        return false;
    }
    let Some(header) = editor.header_of(next) else { return true };
    let is_continue = editor[header].merge.as_ref().is_some_and(|merge| merge.block != next);
    // Only the end of the loop's own body can join the continue construct.
    is_continue
        && match block == header {
            true => editor.has_edge(next, header),
            false => {
                !is_header(block)
                    && editor.header_of(block).is_none()
                    && ends_body(editor, header, block)
            }
        }
}

/// Whether `last` is the header, or the last block of the construct that lies in no other within
/// it.
pub(crate) fn ends_body(editor: &Editor, header: BlockId, last: BlockId) -> bool {
    match onward(editor, header) {
        Some(Some(first)) => {
            spine(editor, first).is_some_and(|blocks| blocks.last() == Some(&last))
        }
        Some(None) => last == header,
        None => false,
    }
}

/// The blocks from `first` to the end of its construct, without those of constructs within. `None`
/// where the way forks without a merge, as at a conditional fall-through.
fn spine(editor: &Editor, first: BlockId) -> Option<Vec<BlockId>> {
    let (mut blocks, mut next) =
        (Vec::new(), Some(first).filter(|block| editor.header_of(*block).is_none()));
    while let Some(block) = next {
        if blocks.len() > editor.block_count() {
            return None;
        }
        blocks.push(block);
        next = match &editor[block].merge {
            Some(merge) => Some(merge.block),
            None => onward(editor, block)?,
        };
    }
    Some(blocks)
}

/// The successor that is no merge block and no continue target, unless there are several.
fn onward(editor: &Editor, block: BlockId) -> Option<Option<BlockId>> {
    let mut ways = editor
        .distinct_successors(block)
        .into_iter()
        .filter(|successor| editor.header_of(*successor).is_none());
    let first = ways.next();
    ways.next().is_none().then_some(first)
}
