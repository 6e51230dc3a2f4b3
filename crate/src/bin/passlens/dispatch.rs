//! `passlens run` on a compute shader.

use passlens::interpreter::{self, Buffer, Ending, Execution, Options};
use passlens::ir::{GlobalId, Module};

use crate::arguments::Interpret;
use crate::problem::Problem;

/// The most words that `VALUE*COUNT` may stand for.
const MOST_WORDS: usize = 1 << 22;

/// The output is each buffer as it ends up, in the form that `--buffer` takes.
pub fn run(
    module: &Module,
    entry: GlobalId,
    arguments: &Interpret,
    options: &Options,
) -> Result<Execution, Problem> {
    let (mut buffers, mut groups) = (arguments.buffers.clone(), [1; 3]);
    for (count, given) in groups.iter_mut().zip(&arguments.groups) {
        *count = *given;
    }
    let mut execution = interpreter::dispatch(module, entry, groups, &mut buffers, options)
        .map_err(Problem::usage)?;
    if !matches!(execution.ending, Ending::Returned(_)) {
        return Ok(execution);
    }
    for Buffer { set, binding, words } in &buffers {
        let words: Vec<String> = words.iter().map(u32::to_string).collect();
        execution.output.extend(format!("{set}.{binding}={}\n", words.join(",")).bytes());
    }
    Ok(execution)
}

pub fn buffer(text: &str) -> Result<Buffer, &'static str> {
    let parse = || {
        let (place, list) = text.split_once('=')?;
        let (set, binding) = place.split_once('.').unwrap_or(("0", place));
        let mut words = Vec::new();
        for item in list.split(',').map(str::trim) {
            let (word, count) = item.split_once('*').unwrap_or((item, "1"));
            let word = word.parse().or(word.parse().map(i32::cast_unsigned)).ok()?;
            words.resize(
                words
                    .len()
                    .checked_add(count.parse().ok()?)
                    .filter(|length| *length <= MOST_WORDS)?,
                word,
            );
        }
        Some(Buffer { set: set.parse().ok()?, binding: binding.parse().ok()?, words })
    };
    parse().ok_or("expected SET.BINDING=WORDS with at most 4194304 words, as in 0.1=7,-2,0*16")
}
