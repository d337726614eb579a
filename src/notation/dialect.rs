//! The notations that a roll can be read in.

use std::fmt;
use std::str::FromStr;

use super::grammar::{self, Grammar};
use crate::error::quoted;
use crate::{Error, Result};

/// Whose spelling a roll is in. The [guide](crate::notation#dialects) lists the differences.
///
/// A named dialect gives a roll the odds that its own program gives it, or refuses it. It prints
/// as its name, and parses from that in any letter case.
///
/// ```
/// use dice::Expr;
/// use dice::notation::{Dialect, Options};
///
/// let highest = |dialect| {
///     let roll = Expr::parse_with("4d6k3", &Options::new().dialect(dialect))?;
///     Ok::<_, dice::Error>(*roll.distribution()?.highest())
/// };
/// assert_eq!(highest(Dialect::Roll20)?, 18); // the best three
/// assert_eq!(highest("avrae".parse()?)?, 12); // the threes
/// assert_eq!(Dialect::ALL[4].to_string(), "rpg-dice-roller");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// This crate's own notation, which refuses what the others disagree about.
    #[default]
    Neutral,
    /// The Discord bot Avrae, and its Python library `d20`.
    Avrae,
    /// Foundry Virtual Tabletop.
    Foundry,
    /// The virtual tabletop Roll20.
    Roll20,
    /// The JavaScript library `@dice-roller/rpg-dice-roller`.
    RpgDiceRoller,
}

impl Dialect {
    /// Every dialect, the neutral one first. See [`Dialect`] for an example.
    pub const ALL: &[Dialect] = &[
        Dialect::Neutral,
        Dialect::Avrae,
        Dialect::Foundry,
        Dialect::Roll20,
        Dialect::RpgDiceRoller,
    ];

    pub(super) fn grammar(self) -> &'static Grammar {
        match self {
            Dialect::Neutral => &grammar::NEUTRAL,
            Dialect::Avrae => &grammar::AVRAE,
            Dialect::Foundry => &grammar::FOUNDRY,
            Dialect::Roll20 => &grammar::ROLL20,
            Dialect::RpgDiceRoller => &grammar::RPG_DICE_ROLLER,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.grammar().name)
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Dialect> {
        let letters = |name: &str| name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let wanted = letters(name.trim());
        let mut all = Dialect::ALL.iter().copied();
        all.find(|dialect| letters(dialect.grammar().name) == wanted)
            .ok_or_else(|| {
                let names: Vec<_> = Dialect::ALL.iter().map(Dialect::to_string).collect();
                let (name, names) = (quoted(name), names.join(", "));
                Error::invalid_input(format!("there is no dialect {name}; choose from {names}"))
            })
    }
}
