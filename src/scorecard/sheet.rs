//! What a player has written down so far.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::error::{printable, quoted};
use crate::{Error, Result};

/// A game in progress: the boxes that are filled, and the points in each.
///
/// A name is matched exactly if it can be, and otherwise without regard to case, spaces, hyphens
/// and the usual variants: `Full-House`, `3 of a kind`, `three alike`, `aces`, `6s`, `lg straight`.
/// Leave out a bonus on a threshold, which follows from the boxes.
///
/// ```
/// use dice::scorecard::Sheet;
///
/// let sheet = Sheet::new().fill("sixes", 24).fill("3 of a kind", 0);
/// assert_eq!(sheet, "sixes = 24; 3 of a kind: 0".parse()?);
/// assert_eq!(sheet.to_string(), "sixes 24, 3 of a kind 0");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Errors
///
/// A sheet is checked when it meets a card. It cannot arise if it names an unknown box, fills a
/// box twice, or has points in a box that no hand scores there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sheet {
    pub(super) lines: Vec<(String, i64)>,
}

impl Sheet {
    /// A sheet with every box open. See [`Sheet`] for an example.
    pub fn new() -> Sheet {
        Sheet::default()
    }

    /// Writes `points` in a box. See [`Sheet`] for an example.
    pub fn fill(mut self, name: &str, points: i64) -> Sheet {
        self.lines.push((name.into(), points));
        self
    }
}

/// Reads boxes separated by commas, semicolons or line breaks. Each is a name and then its points,
/// with a space, `=` or `:` between them.
impl FromStr for Sheet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Sheet> {
        let lines = text
            .split([',', '，', ';', '\n', '\r', '\u{feff}'])
            .map(str::trim);
        let lines = lines.filter(|line| !line.is_empty()).map(parse_line);
        Ok(Sheet {
            lines: lines.collect::<Result<_>>()?,
        })
    }
}

fn parse_line(line: &str) -> Result<(String, i64)> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '=' | ':');
    let (name, points) = line.rsplit_once(is_separator).unwrap_or_default();
    let name = name.trim_end_matches(is_separator);
    match points.replace('−', "-").parse::<i64>() {
        Ok(points) if !name.is_empty() => Ok((name.into(), points)),
        Err(error)
            if matches!(
                error.kind(),
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow
            ) =>
        {
            Err(Error::overflow(format!(
                "the points in {} overflow an i64",
                quoted(line)
            )))
        }
        _ => Err(Error::invalid_input(format!(
            "{} is not a box and then its points, such as \"sixes 18\"",
            quoted(line)
        ))),
    }
}

/// Each box and its points, with commas between them.
impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(name, points): &(String, i64)| format!("{} {points}", printable(name));
        f.pad(&self.lines.iter().map(line).collect::<Vec<_>>().join(", "))
    }
}
