//! A roll as one line of chat.

use std::fmt::{self, Write};

use super::Roll;
use super::table::{Fate, Record};
use crate::error::printable;

const MOST_SHOWN: usize = 40;

/// What is put into the printed expression.
enum Note<'a> {
    Dice(&'a [&'a Record]),
    Label(&'a str),
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = &self.reading.parsed.program;
        // Each reroll and extra roll stands after the die that it comes from.
        let mut records: Vec<_> = self.records.iter().collect();
        records.sort_by_key(|record| (record.op, record.origin));
        let terms = records.chunk_by(|a, b| a.op == b.op);
        let terms = terms.map(|dice| (program.places[dice[0].op].printed_end, Note::Dice(dice)));
        let labels = program
            .labels
            .iter()
            .map(|it| (it.printed_at, Note::Label(&it.text)));
        let mut notes: Vec<_> = terms.chain(labels).collect();
        notes.sort_by_key(|note| note.0);
        let mut written = 0;
        for (at, note) in notes {
            f.write_str(&program.printed[written..at])?;
            written = at;
            match note {
                Note::Dice(dice) => write_dice(f, dice)?,
                Note::Label(label) => write_label(f, label)?,
            }
        }
        write!(f, "{} = {}", &program.printed[written..], self.total)
    }
}

fn write_dice(f: &mut fmt::Formatter<'_>, dice: &[&Record]) -> fmt::Result {
    let most = if f.alternate() {
        dice.len()
    } else {
        MOST_SHOWN
    };
    let mut shown: Vec<_> = dice
        .chunk_by(|_, next| next.fate == Fate::Compounded)
        .collect();
    let hidden = shown.len().saturating_sub(most);
    if hidden > 0 {
        shown.sort_by_key(|rolls| rolls[0].fate != Fate::Kept);
        shown.truncate(most);
    }
    for (index, rolls) in shown.into_iter().enumerate() {
        f.write_str(if index == 0 { " (" } else { ", " })?;
        write_die(f, rolls)?;
    }
    if hidden > 0 {
        write!(f, ", and {hidden} more")?;
    }
    f.write_char(')')
}

/// A die and the rolls that were compounded into it.
fn write_die(f: &mut fmt::Formatter<'_>, rolls: &[&Record]) -> fmt::Result {
    let die = rolls[0];
    let strike = if matches!(die.fate, Fate::Dropped | Fate::Rerolled) {
        "~~"
    } else {
        ""
    };
    f.write_str(strike)?;
    for (index, roll) in rolls.iter().enumerate() {
        let (plus, mark) = (
            if index > 0 { "+" } else { "" },
            if roll.is_exploded { "!" } else { "" },
        );
        write!(f, "{plus}{}{mark}", roll.rolled)?;
    }
    let counts_as = if die.is_counted {
        die.face.shown
    } else {
        die.face.worth
    };
    if counts_as != die.rolled || rolls.len() > 1 {
        write!(f, "→{counts_as}")?;
    }
    for (applies, mark) in [(die.is_success, '✓'), (die.is_failure, '✗')] {
        if applies && die.fate == Fate::Kept {
            f.write_char(mark)?;
        }
    }
    f.write_str(strike)
}

/// A label is a stranger's text, so it may neither format the message nor mention anyone.
fn write_label(f: &mut fmt::Formatter<'_>, label: &str) -> fmt::Result {
    f.write_str(" [")?;
    for c in printable(label).chars() {
        if "\\*_~`|<[".contains(c) {
            f.write_char('\\')?;
        }
        f.write_char(c)?;
        if c == '@' {
            f.write_char('\u{200b}')?;
        }
    }
    f.write_char(']')
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_die(f, &[self])
    }
}
