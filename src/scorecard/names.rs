//! Finding a box by its name, as people type it.

use crate::error::quoted;
use crate::{Error, Result};

/// Ways to write a word, each with the one that stands for them all.
const WORDS: [(&[&str], &str); 16] = [
    (&["1"], "one"),
    (&["2"], "two"),
    (&["3"], "three"),
    (&["4"], "four"),
    (&["5"], "five"),
    (&["6"], "six"),
    (&["1s", "aces"], "ones"),
    (&["2s", "deuces"], "twos"),
    (&["3s"], "threes"),
    (&["4s"], "fours"),
    (&["5s"], "fives"),
    (&["6s"], "sixes"),
    (&["sm", "sml", "little"], "small"),
    (&["lg", "lrg", "big"], "large"),
    (&["alike"], "ofakind"),
    (&["pairs"], "pair"),
];

/// The same for whole names, once their words are joined.
const NAMES: [(&[&str], &str); 4] = [
    (&["yahtzee", "yatzy"], "fiveofakind"),
    (&["pair"], "onepair"),
    (&["3ofakind", "threekind"], "threeofakind"),
    (&["4ofakind", "fourkind"], "fourofakind"),
];

/// What is left of a name without its case, its punctuation and its choice of words.
fn gist(name: &str) -> String {
    fn usual<'a>(text: &'a str, spellings: &[(&[&str], &'a str)]) -> &'a str {
        let found = spellings.iter().find(|spelling| spelling.0.contains(&text));
        found.map_or(text, |spelling| spelling.1)
    }
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| c.is_whitespace() || "-–_.\u{feff}".contains(c));
    let joined: String = words.map(|word| usual(word, &WORDS)).collect();
    usual(&joined, &NAMES).into()
}

/// The place of the box called exactly `name`, or else of the only one called much the same.
pub(super) fn find(names: &[String], name: &str) -> Result<usize> {
    if let Some(exact) = names.iter().position(|own| own == name) {
        return Ok(exact);
    }
    let wanted = gist(name);
    let mut alike = (0..names.len()).filter(|&index| gist(&names[index]) == wanted);
    let name = quoted(name);
    let message = match (alike.next(), alike.next()) {
        (Some(only), None) => return Ok(only),
        (Some(first), Some(second)) => {
            format!(
                "the box {name} could be {} or {}",
                quoted(&names[first]),
                quoted(&names[second])
            )
        }
        (None, _) if (1..=24).contains(&names.len()) => {
            let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
            format!("the card has no box {name}, only {}", names.join(", "))
        }
        (None, _) => format!("the card has no box {name}"),
    };
    Err(Error::invalid_input(message))
}
