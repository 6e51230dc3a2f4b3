//! Holds the imports of `crate/src` to the table in `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use passlens_tests::path;

/// A row of the table.
struct Layer {
    name: String,
    forbidden: Vec<String>,
}

fn layers() -> Vec<Layer> {
    let page = fs::read_to_string(path("../docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer")).skip(2);
    let names =
        |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let rows = table.take_while(|line| line.starts_with('|')).flat_map(|row| {
        let cells: Vec<&str> = row.split('|').collect();
        let forbidden = names(cells[3]);
        names(cells[1]).into_iter().map(move |name| Layer { name, forbidden: forbidden.clone() })
    });
    rows.collect()
}

fn files(place: &Path) -> Vec<PathBuf> {
    match fs::read_dir(place) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![place.into()],
    }
}

/// The first name of each path that starts at the crate's root, outside comments and unit tests.
fn imports(source: &str) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let is_end = |character: char| !character.is_alphanumeric() && character != '_';
    paths
        .map(|path| path.trim().split(is_end).next().unwrap().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn each_layer_imports_only_those_above_it_in_the_table() {
    let (layers, mut offences, mut seen) = (layers(), Vec::new(), BTreeSet::new());
    for entry in fs::read_dir(path("../crate/src")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap().to_owned();
        if name == "lib" || name == "bin" {
            continue;
        }
        let rank = layers.iter().position(|layer| layer.name == name);
        let rank = rank.unwrap_or_else(|| panic!("the table lacks {name}"));
        for file in
            files(&entry).into_iter().filter(|file| file.extension().is_some_and(|end| end == "rs"))
        {
            for import in imports(&fs::read_to_string(&file).unwrap()) {
                // What the root re-exports is in no row, so it is refused too.
                let is_above = layers[..=rank].iter().any(|layer| layer.name == import);
                if !is_above || layers[rank].forbidden.contains(&import) {
                    offences.push(format!("{} imports {import}", file.display()));
                }
            }
        }
        seen.insert(name);
    }
    assert!(offences.is_empty(), "{offences:#?}");
    assert_eq!(seen, layers.into_iter().map(|layer| layer.name).collect());
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source = "use crate::{ir, diff::Pair};\n// crate::log\nfn f() { crate::render::text() }";
    assert_eq!(Vec::from_iter(imports(source)), ["diff", "ir", "render"]);
}

#[test]
fn the_reader_in_the_manual_is_the_one_that_is_tested() {
    let [page, example] = ["../docs/adding-a-language.md", "../crate/examples/own_reader.rs"]
        .map(|file| fs::read_to_string(path(file)).unwrap());
    let shown = page.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.contains("impl Reader") && example.contains(shown));
}
