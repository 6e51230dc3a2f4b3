//! The immediates of an instruction, without defaults and compared by value.

use wast::core::V128Const;
use wast::parser::{self, ParseBuffer};
use wast::token::{F32, F64};

use super::instructions::Instruction;
use super::module::{Module, Space, name_of};
use super::operators::natural_alignment;
use super::tree::{Item, Items};
use crate::digest;
use crate::listing::{Meaning, Noise, Text, TokenKind};

impl Module {
    /// Of an instruction that names no local and no label.
    pub fn instruction_text(&self, Instruction { opcode, immediates, .. }: Instruction) -> Text {
        let (mut text, mut rest) = (opcode_text(opcode), immediates);
        if opcode.ends_with(".const") && push_constant(&mut text, opcode, rest).is_some() {
            return text;
        }
        self.push_indices(&mut text, opcode, &mut rest);
        let mut after_type = rest;
        if let Some(signature) = self.type_use(&mut after_type) {
            signature.push_to(&mut text);
            rest = after_type;
        }
        for item in rest {
            self.push_immediate(&mut text, opcode, item);
        }
        text
    }

    pub fn push_immediate(&self, text: &mut Text, opcode: &str, item: Item) {
        let (key, value) = item.text().split_once('=').unwrap_or(("", item.text()));
        let first = text.tokens.len();
        match (key, integer(value)) {
            ("offset", Some(0)) => {}
            ("align", Some(bytes)) if natural_alignment(opcode) == Some(bytes) => {}
            ("", Some(number)) => push_literal(text, &number.to_string()),
            (_, Some(number)) => {
                text.push_word(TokenKind::Keyword, Meaning::Spelling, &format!("{key}="));
                text.push(TokenKind::Literal, Meaning::Spelling, &number.to_string());
                if key == "align" {
                    text.mark_noise(first, Noise::ALIGNMENT);
                }
            }
            _ => text.append(&self.type_text(item)),
        }
    }

    fn push_indices(&self, text: &mut Text, opcode: &str, rest: &mut Items) {
        let (optional, required) = index_spaces(opcode);
        if let Some(space) = optional {
            // The index of a lane or a segment comes last, and is never left out.
            let count = (*rest).filter(|item| item.is_index()).count();
            let count =
                count.saturating_sub(required.len() + usize::from(opcode.ends_with("_lane")));
            let indices: Vec<Item> =
                (0..count).map_while(|_| rest.next_if(Item::is_index)).collect();
            if indices.iter().any(|index| self.index(space, *index) != Some(0)) {
                for index in indices {
                    self.push_reference(text, space, index);
                }
            }
        }
        let first = rest.first();
        for space in required {
            let Some(index) = rest.next_if(Item::is_index) else { return };
            self.push_reference(text, *space, index);
        }
        if opcode.starts_with("struct.")
            && let Some(id) = rest.next_if(Item::is_id)
        {
            let fields = first.and_then(|index| self.find(Space::Type, index));
            let index = fields.and_then(|it| it.field_ids.get(&name_of(id)));
            let meaning = digest::of_text(&index.map_or(id.text().into(), usize::to_string));
            text.push_word(TokenKind::Literal, Meaning::Digest(meaning), id.text());
        }
    }
}

pub(super) fn opcode_text(opcode: &str) -> Text {
    let mut text = Text::default();
    text.push(TokenKind::Opcode, Meaning::Spelling, opcode);
    text
}

pub(super) fn push_literal(text: &mut Text, spelling: &str) {
    text.push_word(TokenKind::Literal, Meaning::Spelling, spelling);
}

/// The space of the indices that may be left out if they are 0, and those of the indices after them.
fn index_spaces(opcode: &str) -> (Option<Space>, &'static [Space]) {
    use Space::{Data, Elem, Func, Global, Memory, Table, Tag, Type};
    match opcode.split_once('.').unwrap_or(("", opcode)) {
        ("", "call" | "return_call") | ("ref", "func") => (None, &[Func]),
        ("", "call_indirect" | "return_call_indirect") => (Some(Table), &[]),
        ("", "throw" | "catch" | "suspend") => (None, &[Tag]),
        ("global", _) => (None, &[Global]),
        ("data", _) => (None, &[Data]),
        ("elem", _) => (None, &[Elem]),
        ("table", "init") => (Some(Table), &[Elem]),
        ("table", _) => (Some(Table), &[]),
        ("memory", "init") => (Some(Memory), &[Data]),
        ("array", "new_data" | "init_data") => (None, &[Type, Data]),
        ("array", "new_elem" | "init_elem") => (None, &[Type, Elem]),
        ("array", "copy") => (None, &[Type, Type]),
        ("array" | "struct" | "ref" | "cont", _) | ("", "call_ref" | "return_call_ref") => {
            (None, &[Type])
        }
        _ if ["memory.", ".load", ".store", ".atomic."].iter().any(|it| opcode.contains(it)) => {
            (Some(Memory), &[])
        }
        _ => (None, &[]),
    }
}

/// `None` if it is malformed.
fn push_constant(text: &mut Text, opcode: &str, items: Items) -> Option<()> {
    let written = items.map(Item::text).collect::<Vec<_>>().join(" ");
    let buffer = || ParseBuffer::new(&written).ok();
    let spelling = match opcode {
        "i32.const" => i32::try_from(signed(integer(&written)?, 32)).ok()?.to_string(),
        "i64.const" => i64::try_from(signed(integer(&written)?, 64)).ok()?.to_string(),
        "f32.const" => match f32::from_bits(parser::parse::<F32>(&buffer()?).ok()?.bits) {
            nan if nan.is_nan() => nan_text(nan.is_sign_negative(), nan.to_bits() & 0x7f_ffff),
            number => format!("{number:?}"),
        },
        "f64.const" => match f64::from_bits(parser::parse::<F64>(&buffer()?).ok()?.bits) {
            nan if nan.is_nan() => nan_text(nan.is_sign_negative(), nan.to_bits() << 12 >> 12),
            number => format!("{number:?}"),
        },
        "v128.const" => {
            let bytes = parser::parse::<V128Const>(&buffer()?).ok()?.to_le_bytes();
            let lanes = bytes.as_chunks().0.iter().map(|lane| u32::from_le_bytes(*lane));
            lanes.fold("i32x4".into(), |text, lane| format!("{text} {lane:#x}"))
        }
        _ => return None,
    };
    push_literal(text, &spelling);
    Some(())
}

fn nan_text(is_negative: bool, payload: impl Into<u64>) -> String {
    format!("{}nan:{:#x}", if is_negative { "-" } else { "" }, payload.into())
}

/// The text may have an integer signed or unsigned.
fn signed(number: i128, bits: u32) -> i128 {
    if number >> (bits - 1) == 1 { number - (1 << bits) } else { number }
}

pub(super) fn integer(word: &str) -> Option<i128> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let digits = digits.trim_start_matches('+').replace('_', "");
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, &*digits), |digits| (16, digits));
    Some(sign * i128::from(u64::from_str_radix(digits, radix).ok()?))
}

/// A malformed string stands for its own spelling.
pub(super) fn string_bytes(word: &str) -> Vec<u8> {
    let quoted = if word.starts_with('"') { word.into() } else { format!("\"{word}\"") };
    let buffer = ParseBuffer::new(&quoted).ok();
    let bytes = buffer.as_ref().and_then(|buffer| parser::parse::<&[u8]>(buffer).ok());
    bytes.unwrap_or(word.as_bytes()).to_vec()
}
