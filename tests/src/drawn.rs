//! What the tests of the languages that are only drawn share.

use std::collections::BTreeSet;
use std::path::Path;

use passlens::diff::{EdgeKind, GraphDiff, Status};
use passlens::log::{Log, LogReader, dump_order};
use passlens::workbench::{Input, Tolerance, Workbench};

/// Of a function in two texts, which must be of this language and free of errors.
pub fn diff(language: &str, [before, after]: [&str; 2], function: &str) -> GraphDiff {
    let inputs = [before, after].map(Input::read);
    for (input, text) in inputs.iter().zip([before, after]) {
        assert_eq!(input.language(), language, "{text}");
        assert_eq!(input.refusal(Tolerance::Valid), None, "{text}");
    }
    let workbench = Workbench::of_texts(inputs);
    GraphDiff::clone(&workbench.diff(workbench.find(function).unwrap(), 0..1).unwrap())
}

/// Those along which control goes in the version after, by the printed names of their blocks.
pub fn edges(diff: &GraphDiff) -> BTreeSet<[String; 2]> {
    let edges = diff.edges.iter().filter(|edge| edge.kind == EdgeKind::Flow);
    let edges = edges.filter(|edge| edge.status != Status::Removed);
    edges
        .map(|edge| [edge.from, edge.to].map(|end| diff.blocks[end].after.clone().unwrap()))
        .collect()
}

/// Gives each number after a prefix another.
pub fn renumbered(text: &str, prefix: &str) -> String {
    let mut parts = text.split(prefix);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        let number =
            digits.parse::<u32>().map_or(String::new(), |number| (9000 - number).to_string());
        format!("{text}{prefix}{number}{rest}")
    })
}

/// The log that a folder of dumps makes. `decode` gives the text of each file.
pub fn read_folder(folder: &Path, decode: fn(Vec<u8>) -> String) -> Log {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|file| file.is_file()).collect();
    let names = files.iter().map(|file| file.strip_prefix(folder).unwrap().to_str().unwrap());
    let (names, mut reader) = (names.collect::<Vec<_>>(), LogReader::default());
    for index in dump_order(&names) {
        reader.start_file(names[index]).unwrap();
        reader.push(&decode(std::fs::read(&files[index]).unwrap())).unwrap();
    }
    reader.finish().unwrap()
}

/// The names of the functions that differ between two texts, and `[module]` if their declarations do.
pub fn changed(texts: [&str; 2]) -> Vec<String> {
    let workbench = Workbench::of_texts(texts.map(Input::read));
    let entries = workbench.entries(0..1).into_iter();
    entries.filter(|entry| entry.status != Status::Same).map(|entry| entry.name).collect()
}

/// The edges of the version after, as "from to caption".
pub fn captioned_edges(diff: &GraphDiff) -> Vec<String> {
    let edges = diff.edges.iter().map(|edge| {
        let [from, to] = [edge.from, edge.to].map(|end| &diff.blocks[end].label);
        format!("{from} {to} {}", edge.label_after).trim_end().to_owned()
    });
    edges.collect()
}

/// What is said of a text that can be drawn, each with its line.
pub fn messages(text: &str) -> Vec<(usize, String)> {
    let said = Input::read(text).judge(Tolerance::Drawable).unwrap();
    said.into_iter().map(|it| (it.line_and_column(text).0, it.message)).collect()
}
