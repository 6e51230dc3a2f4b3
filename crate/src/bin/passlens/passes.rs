//! `passlens passes`

use passlens::manager::{PassInfo, PassKind, Registry};
use serde_json::{Value, json};

use crate::arguments::{ListFormat, Passes};
use crate::output;
use crate::problem::Problem;

pub fn run(arguments: &Passes) -> Result<(), Problem> {
    let registry = passlens::passes::registry();
    let text = match arguments.format {
        ListFormat::Text => listing(&registry),
        ListFormat::Json => format!("{:#}\n", registry.passes().map(as_json).collect::<Value>()),
    };
    output::write(None, &text)
}

fn listing(registry: &Registry) -> String {
    let width = registry.passes().map(|info| info.name.len()).max().unwrap_or(0);
    let mut text = String::from("These passes are our own, named after their LLVM counterparts.\n");
    for (title, kind) in [("Transforms", PassKind::Transform), ("Analyses", PassKind::Analysis)] {
        text += &format!("\n{title}:\n");
        for info in registry.passes().filter(|info| info.kind == kind) {
            text += &format!(
                "  {:width$}  {:8}  {}\n",
                info.name,
                <&str>::from(info.level),
                info.description
            );
            for option in &info.options {
                let value = option.default.map_or(String::new(), |default| format!("={default}"));
                text += &format!(
                    "  {:width$}  {:8}  <{}{value}> {}\n",
                    "", "", option.name, option.description
                );
            }
        }
    }
    text += "\nPresets:\n";
    text.extend(
        registry
            .presets()
            .iter()
            .map(|preset| format!("  {:width$}  {}\n", preset.name, preset.pipeline)),
    );
    text
}

fn as_json(info: &PassInfo) -> Value {
    let options = info.options.iter().map(
        |option| json!({"name": option.name, "description": option.description, "default": option.default}),
    );
    json!({
        "name": info.name,
        "kind": <&str>::from(info.kind),
        "level": <&str>::from(info.level),
        "description": info.description,
        "dialects": info.dialects.iter().map(<&str>::from).collect::<Value>(),
        "requires": info.requires,
        "options": options.collect::<Value>(),
    })
}
