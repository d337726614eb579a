//! Reading a contest's input: whole numbers, from the arguments or from standard input.

use std::io::Write;
use std::num::IntErrorKind;

use super::{Line, Result, arguments, input_lines, quoted};

pub struct Input {
    /// Whether `--explain` was given.
    pub explain: bool,
    /// At least one line, each with at least one word. The arguments make a single line.
    pub lines: Vec<Line>,
}

/// Reads the input. `None` after printing `usage` for `--help`.
pub fn read(usage: &str, out: &mut dyn Write) -> Result<Option<Input>> {
    let (mut explain, mut numbers) = (false, Vec::new());
    for argument in arguments()? {
        match argument.as_str() {
            "--explain" => explain = true,
            "--help" | "-h" => return Ok(writeln!(out, "{usage}").map(|()| None)?),
            "--" => {}
            flag if flag.starts_with("--") => {
                return Err(format!("unknown flag {}\n\n{usage}", quoted(flag)).into());
            }
            _ => numbers.push(argument),
        }
    }
    let mut lines = if numbers.is_empty() {
        input_lines(usage)?
    } else {
        let text = numbers.join(" ");
        vec![Line { number: None, text }]
    };
    let none_found = lines[0].error("there are no numbers");
    // A spreadsheet saves a blank row as bare commas.
    lines.retain(|line| words(line).next().is_some());
    if lines.is_empty() {
        return Err(none_found);
    }
    Ok(Some(Input { explain, lines }))
}

/// The whole numbers on a line, in order.
pub fn numbers(line: &Line) -> Result<Vec<i64>> {
    let parse = |word: &str| {
        word.chars()
            .map(narrowed)
            .collect::<String>()
            .parse::<i64>()
            .map_err(|error| {
                let problem = match error.kind() {
                    IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "is too large",
                    _ => "is not a whole number",
                };
                line.error(format!("{} {problem}", quoted(word)))
            })
    };
    words(line).map(parse).collect()
}

fn words(line: &Line) -> impl Iterator<Item = &str> {
    let is_separator =
        |c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、' | ';' | '\u{feff}');
    let cells = line
        .text
        .split(is_separator)
        .map(|word| word.trim_matches('"'));
    cells.filter(|word| !word.is_empty())
}

/// Chinese and Japanese keyboards type full-width digits.
fn narrowed(c: char) -> char {
    match c {
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10).unwrap_or(c),
        _ => c,
    }
}
