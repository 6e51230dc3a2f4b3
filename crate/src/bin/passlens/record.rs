//! `passlens record`

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use passlens::log::{Compiler, Invocation, Transcript, is_source_name, source_section};

use crate::arguments::Record;
use crate::dump_files::DumpFiles;
use crate::output;
use crate::problem::{Problem, say};

/// A larger one is generated, and nobody reads it.
const MOST_SOURCE_BYTES: u64 = 16 << 20;

/// The status is the compiler's.
pub fn run(arguments: &Record) -> Result<ExitCode, Problem> {
    let (program, own) = arguments.command.split_first().expect("the command is required");
    let name = Path::new(program).file_name().unwrap_or(program).to_string_lossy();
    let texts: Vec<_> = own.iter().map(|argument| argument.to_string_lossy()).collect();
    let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let compiler = arguments.kind.or_else(|| Compiler::of_command(&name, &texts)).ok_or_else(|| {
        Problem::usage(format!(
            "'{name}' is none of clang, opt, llc, rustc, gcc, spirv-opt, mlir-opt and wasm-opt; say \
             which it acts as with --as"
        ))
    })?;
    let named = arguments.command.iter().map(Path::new).filter(|it| *it != "-");
    let spare_named = || output::spare(Some(&arguments.output), named.clone());
    spare_named()?;
    // Which headers the compiler reads is not known.
    if arguments.output.is_file() && is_source_name(&arguments.output.to_string_lossy()) {
        let name = arguments.output.display();
        return Err(Problem::usage(format!(
            "-o would overwrite the source file {name}; name another file"
        )));
    }
    let unwritable =
        |error| Problem::input(format!("cannot write {}: {error}", arguments.output.display()));
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    let remark_file = scratch.path().join("remarks.yaml");
    let files = DumpFiles::expect(compiler, &texts, scratch.path().join("dumps"))?;
    let flags = compiler.flags(&Invocation {
        arguments: &texts,
        help: &help(compiler, program, &texts),
        remark_file: &remark_file.to_string_lossy(),
        dump_folder: &files.folder.to_string_lossy(),
    });

    let mut command = Command::new(program);
    command.args(with_flags(own, flags)).envs(compiler.environment()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|error| Problem::input(format!("cannot run {name}: {error}")))?;
    let printed = child.stderr.take().expect("it is piped");
    let log = transcribe(printed, &scratch.path().join("log"));
    let status = child.wait().map_err(|error| Problem::input(format!("lost {name}: {error}")))?;
    let (mut log, mut transcript) = log.map_err(unwritable)?;
    let file_count = files.append_to(&mut log, &mut transcript)?;

    if transcript.has_banner() || file_count > 0 {
        // The compiler may have written one of them by now.
        spare_named()?;
        attach(&mut log, &remark_file, &transcript).map_err(unwritable)?;
        output::write_from(Some(&arguments.output), &mut log)?;
    } else if status.success() {
        return Err(Problem::input(format!(
            "{name} ran no pass that prints a dump, so there is no log; give it a file to compile"
        )));
    }
    Ok(exit_code(status))
}

/// The options that the compiler lists, where that decides a flag.
fn help(compiler: Compiler, program: &OsStr, arguments: &[&str]) -> String {
    let listed = compiler.help_arguments().and_then(|asking| {
        let toolchain = arguments.first().filter(|first| first.starts_with('+'));
        Some(Command::new(program).args(toolchain).args(asking).output().ok()?.stdout)
    });
    String::from_utf8_lossy(&listed.unwrap_or_default()).into()
}

/// Ours come after the user's, since `rustc +nightly` must stay first, and before any `--`.
fn with_flags(own: &[OsString], flags: Vec<String>) -> Vec<OsString> {
    let (options, files) = own.split_at(own.iter().position(|it| it == "--").unwrap_or(own.len()));
    [options, &flags.into_iter().map(Into::into).collect::<Vec<_>>(), files].concat()
}

/// Keeps all that is printed, and passes on the compiler's own messages as they come.
fn transcribe(printed: impl Read, path: &Path) -> io::Result<(File, Transcript)> {
    let mut log = BufWriter::new(File::create_new(path)?);
    let (mut printed, mut transcript, mut line) =
        (BufReader::new(printed), Transcript::default(), Vec::new());
    while printed.read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            line.push(b'\n');
        }
        log.write_all(&line)?;
        pass_on(&transcript.push(&String::from_utf8_lossy(&line)));
        line.clear();
    }
    pass_on(&transcript.finish());
    Ok((log.into_inner()?, transcript))
}

fn pass_on(messages: &str) {
    if let Some(lines) = messages.strip_suffix('\n') {
        say!("{lines}");
    }
}

/// Adds the remarks and the source files, and goes back to the start.
fn attach(log: &mut File, remark_file: &Path, transcript: &Transcript) -> io::Result<()> {
    // A compiler that crashes leaves its last remark unfinished.
    const REMARK_END: &[u8] = b"\n...\n";
    let remarks = fs::read(remark_file).unwrap_or_default();
    let last = memchr::memmem::rfind(&remarks, REMARK_END);
    log.write_all(&remarks[..last.map_or(0, |at| at + REMARK_END.len())])?;

    let paths = transcript.source_files().map(|[folder, name]| Path::new(folder).join(name));
    // Taking a path apart drops each `.` in it.
    let paths =
        paths.filter_map(|path| Some(std::path::absolute(path).ok()?.components().collect()));
    for path in paths.collect::<BTreeSet<PathBuf>>() {
        let is_fit = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_SOURCE_BYTES);
        if is_fit && let Ok(bytes) = fs::read(&path) {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            log.write_all(source_section(&path.to_string_lossy(), &text).as_bytes())?;
        }
    }
    log.rewind()
}

/// As a shell reports it.
fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
