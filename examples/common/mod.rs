//! What the examples share: input, output and exit codes.

// Each example uses a different part.
#![allow(dead_code)]

pub mod contest;
mod progress;

use std::ffi::OsStr;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// More than any sensible input, and little enough to read at once.
const MOST_INPUT_BYTES: u64 = 64 << 20;

/// Runs a program that writes to standard output. A closed pipe ends it quietly.
pub fn run(program: impl FnOnce(&mut dyn Write) -> Result) -> ExitCode {
    let result = progress::showing(|out| {
        let mut out = BufWriter::new(out);
        let result = program(&mut out);
        let flushed = out.flush();
        result.and_then(|()| Ok(flushed?))
    });
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref()
        .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let message = error
        .downcast_ref()
        .map_or_else(|| error.to_string(), flag_error);
    writeln!(io::stderr(), "error: {message}").ok();
    ExitCode::FAILURE
}

/// A user's text for an error: quoted, shortened, and with control characters escaped.
pub fn quoted(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The message of a lexopt error, which itself would echo the user's text whole.
pub fn flag_error(error: &lexopt::Error) -> String {
    use lexopt::Error::*;
    match error {
        UnexpectedOption(flag) => format!("unknown flag {}", quoted(flag)),
        UnexpectedArgument(text) => format!("unexpected argument {}", quoted(text)),
        UnexpectedValue { option, value } => {
            format!(
                "{} takes no value, but has {}",
                quoted(option),
                quoted(value)
            )
        }
        NonUnicodeValue(text) => format!("the argument {} is not Unicode", quoted(text)),
        ParsingFailed { value, error } => format!("cannot read {}: {error}", quoted(value)),
        MissingValue { .. } | Custom(_) => error.to_string(),
    }
}

/// The command-line arguments, which must be Unicode.
pub fn arguments() -> Result<Vec<String>> {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|argument| argument.into_string());
    Ok(arguments
        .collect::<std::result::Result<_, _>>()
        .map_err(lexopt::Error::NonUnicodeValue)?)
}

/// A line of input that is not blank.
pub struct Line {
    /// Counted from 1. `None` for the command line.
    pub number: Option<usize>,
    pub text: String,
}

impl Line {
    /// An error that names this line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Box<dyn std::error::Error> {
        match self.number {
            Some(number) => format!("line {number}: {cause}").into(),
            None => format!("the arguments: {cause}").into(),
        }
    }
}

/// The lines of standard input that are not blank. At a terminal it fails with `usage` instead.
pub fn input_lines(usage: &str) -> Result<Vec<Line>> {
    if io::stdin().is_terminal() {
        return Err(format!("there is no input\n\n{usage}").into());
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take(MOST_INPUT_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_INPUT_BYTES {
        return Err(format!("the input is over {} MiB", MOST_INPUT_BYTES >> 20).into());
    }
    // This follows a byte order mark, so it also reads the UTF-16 that PowerShell writes.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let lines: Vec<_> = lines
        .filter(|(text, _)| !text.trim().is_empty())
        .map(|(text, number)| Line {
            number: Some(number),
            text: text.trim().into(),
        })
        .collect();
    if lines.is_empty() {
        return Err(format!("line 1: the input is empty\n\n{usage}").into());
    }
    Ok(lines)
}
