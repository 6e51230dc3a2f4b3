//! Prints a binary as text, as far as it is sound.

use std::io;

use wasmparser::{BinaryReader, Parser};

use crate::limits;

pub(in super::super) const MAGIC: &[u8] = b"\0asm";

/// Starts the comment that ends the text of a damaged binary.
pub(super) const DAMAGE: &str = ";; the binary is damaged at byte ";

pub(super) const COMPONENT: &str = "this is a WebAssembly component; get the modules in it with \
    wasm-tools component unbundle";

const HEADER_BYTES: usize = 8;
const CODE_SECTION: u8 = 10;
const DATA_COUNT_SECTION: u8 = 12;

/// Leaves out custom sections, which are mostly debug information.
#[derive(Default)]
struct Output {
    text: String,
    /// Of the bytes that the last line is for.
    offset: u64,
}

pub(in super::super) fn print(bytes: &[u8]) -> Result<String, String> {
    if Parser::is_component(bytes) {
        return Err(COMPONENT.into());
    }
    let (mut text, damage) = printed(bytes)?;
    let Some((offset, cause)) = damage else { return Ok(text) };
    // The printer looks ahead for names, and so prints nothing if any section is out of bounds.
    if !text.contains("(func") {
        (text, _) = printed(&with_whole_sections(bytes))?;
    }
    let damage = format!("{DAMAGE}{offset}: {}", cause.replace('\n', " "));
    if !text.contains("\n  (func") {
        return Err(damage.trim_start_matches([';', ' ']).into());
    }
    Ok(format!("{text}\n{damage}\n"))
}

/// The offset at which the printer stopped, and why.
type Damage = (u64, String);

fn printed(bytes: &[u8]) -> Result<(String, Option<Damage>), String> {
    let mut output = Output::default();
    let Err(error) = wasmprinter::Config::new().print(bytes, &mut output) else {
        return Ok((output.text, None));
    };
    if error.is::<io::Error>() {
        return Err(error.to_string());
    }
    let damage = match error.downcast_ref::<wasmparser::Error>() {
        Some(error) => (error.offset(), error.message().into()),
        None if output.offset == 0 => (bytes.len() as u64, "it ends within a section".into()),
        None => (output.offset, error.to_string()),
    };
    Ok((output.text, Some(damage)))
}

/// The sections up to the code. Each body that the code lacks is empty, which stops the printer.
fn with_whole_sections(bytes: &[u8]) -> Vec<u8> {
    let (header, sections) = bytes.split_at(HEADER_BYTES.min(bytes.len()));
    let (mut whole, mut reader) = (header.to_vec(), BinaryReader::new(sections, 0));
    while let (Ok(id), Ok(size)) = (reader.read_u8(), reader.read_var_u32()) {
        let size = reader.bytes_remaining().min(size as usize);
        let content = reader.read_bytes(size).unwrap_or_default();
        match id {
            CODE_SECTION => {
                push_section(&mut whole, id, &with_whole_bodies(content, bytes.len()));
                break;
            }
            DATA_COUNT_SECTION => {}
            _ => push_section(&mut whole, id, content),
        }
    }
    whole
}

fn with_whole_bodies(code: &[u8], most_bodies: usize) -> Vec<u8> {
    let mut reader = BinaryReader::new(code, 0);
    let mut missing = most_bodies.min(reader.read_var_u32().unwrap_or(0) as usize);
    let mut end = reader.current_position();
    while missing > 0 && reader.read_reader().is_ok() {
        (missing, end) = (missing - 1, reader.current_position());
    }
    [&code[..end], &vec![0; missing]].concat()
}

fn push_section(binary: &mut Vec<u8>, id: u8, content: &[u8]) {
    let size = content.len() as u32;
    binary.push(id);
    // LEB128 may be padded to five bytes.
    binary.extend([0, 7, 14, 21].map(|shift| (size >> shift) as u8 | 0x80));
    binary.push((size >> 28) as u8);
    binary.extend(content);
}

impl wasmprinter::Print for Output {
    fn write_str(&mut self, text: &str) -> io::Result<()> {
        if self.text.len() + text.len() > limits::INPUT_BYTES {
            let limit = limits::INPUT_BYTES >> 20;
            let message = format!("its text is larger than the limit of {limit} MiB");
            return Err(io::Error::other(message));
        }
        self.text.push_str(text);
        Ok(())
    }

    fn start_line(&mut self, offset: Option<u64>) {
        self.offset = offset.unwrap_or(self.offset);
    }

    fn print_custom_section(&mut self, _: &str, _: u64, _: &[u8]) -> io::Result<bool> {
        Ok(true)
    }
}
