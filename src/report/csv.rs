//! CSV that a spreadsheet reads as it was meant.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthChar;

use super::number::decimal;
use super::{Report, View};
use crate::Fraction;

pub(super) fn write<T: Display>(report: &Report<T>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let heading = match report.view {
        View::Exactly => "outcome",
        View::AtLeast => "at_least",
        View::AtMost => "at_most",
    };
    writeln!(out, "name,{heading},numerator,denominator,decimal")?;
    for series in &report.series {
        series.charge(series.distribution.support().len());
        let name = field(&series.name);
        let line = |(outcome, chance): (&T, Fraction)| {
            let (outcome, (numer, denom)) = (field(&outcome.to_string()), chance.parts());
            writeln!(out, "{name},{outcome},{numer},{denom},{}", decimal(&chance))
        };
        match report.view {
            View::Exactly => series.distribution.iter().try_for_each(line),
            View::AtLeast => series.distribution.at_least_table().try_for_each(line),
            View::AtMost => series.distribution.at_most_table().try_for_each(line),
        }?;
    }
    Ok(())
}

pub(super) fn field(label: &str) -> String {
    let guard = if would_be_interpreted(label) { "'" } else { "" };
    // Some spreadsheets split on semicolons or tabs too, which would start a new cell mid-label.
    if label.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", label.replace('"', "\"\""))
    } else {
        format!("{guard}{label}")
    }
}

/// The rule that [`Report::csv`] states.
fn would_be_interpreted(label: &str) -> bool {
    let mut visible = label
        .chars()
        .filter(|&c| c.width() > Some(0) && !c.is_whitespace());
    let is_formula = visible.next().is_some_and(|c| "=+-@'＝＋－＠".contains(c));
    let lowercase = label.to_lowercase();
    let mut words = lowercase.split(|c: char| !c.is_alphabetic());
    let is_value = label.contains(char::is_numeric) && words.all(is_word_of_a_value);
    (is_formula || is_value) && !is_plain_number(label)
}

fn is_word_of_a_value(word: &str) -> bool {
    const WORDS: &str = "e t z am pm 年 月 日 january february march april may june july august \
                         september october november december";
    let is_meant = |full: &str| full.starts_with(word) && word.len() >= full.len().min(3);
    word.is_empty() || WORDS.split(' ').any(is_meant)
}

/// Whether the label is a decimal number with no needless sign or zero.
fn is_plain_number(label: &str) -> bool {
    let size = label.strip_prefix('-').unwrap_or(label);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = size.starts_with('0') && !size.starts_with("0.")
        || size.contains('.') && size.ends_with('0');
    label == "0" || size.splitn(2, '.').all(is_digits) && !is_padded
}
