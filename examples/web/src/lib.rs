//! What the page's worker calls: each line of a text goes through the library.

mod lines;

use dice::Expr;
use dice::notation::{Evaluation, Options};
use dice::report::{Report, View, percent};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use wasm_bindgen::prelude::*;

use lines::{Line, Note, parse_lines};

/// A browser takes too long to lay out more bytes of table than this.
const LONGEST_TABLE: usize = 200_000;

/// The rolls of a text, with their odds.
#[wasm_bindgen]
pub struct Sheet {
    rolls: Vec<(String, Evaluation)>,
    notes: Vec<Note>,
}

/// One roll in a few figures.
#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct Summary {
    pub name: String,
    pub mean: String,
    pub deviation: String,
    pub range: String,
    /// The chance that the depth stopped an explosion, unless there is none.
    pub cutoff: Option<String>,
}

#[wasm_bindgen]
impl Sheet {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, dialect: &str) -> Result<Sheet, JsError> {
        let options = Options::new().dialect(dialect.parse()?);
        let (mut rolls, mut notes) = (Vec::new(), Vec::new());
        for (line, expr) in parse_lines(text, &options, &mut notes) {
            match expr.evaluate(&options) {
                Ok(odds) => rolls.push((line.name(), odds)),
                Err(error) => notes.push(line.error(&error)),
            }
        }
        notes.sort_by_key(|note| note.line);
        Ok(Sheet { rolls, notes })
    }

    pub fn notes(&self) -> Vec<Note> {
        self.notes.clone()
    }

    pub fn summaries(&self, exact: bool) -> Vec<Summary> {
        let summary = |(name, roll): &(String, Evaluation)| {
            let (odds, cutoff) = (roll.distribution(), roll.cutoff_chance());
            let mean = odds.mean();
            Summary {
                name: name.clone(),
                mean: match exact && mean.denom() != 1.into() && mean.denom().bits() <= 128 {
                    true => format!("{mean:.2} ({mean})"),
                    false => format!("{mean:.2}"),
                },
                deviation: format!("{:.2}", odds.standard_deviation()),
                range: format!("{} to {}", odds.lowest(), odds.highest()),
                cutoff: (*cutoff > 0.into()).then(|| percent(cutoff)),
            }
        };
        self.rolls.iter().map(summary).collect()
    }

    pub fn table(&self, view: &str, exact: bool) -> String {
        let table = self.report(view).fractions(exact).table().to_string();
        if exact && table.len() > LONGEST_TABLE {
            return self.table(view, false)
                + "The fractions are too long to show. The CSV has them.";
        }
        table
    }

    pub fn chart(&self, view: &str, width: u32) -> String {
        self.report(view).chart_width(width).svg().to_string()
    }

    pub fn svg(&self, view: &str) -> String {
        self.report(view).svg().to_string()
    }

    pub fn csv(&self, view: &str) -> String {
        self.report(view).csv().to_string()
    }

    fn report(&self, view: &str) -> Report {
        let empty = Report::new().view(match view {
            "at-least" => View::AtLeast,
            "at-most" => View::AtMost,
            _ => View::Exactly,
        });
        let rolls = self.rolls.iter();
        rolls.fold(empty, |report, (name, roll)| {
            report.with(name, roll.distribution())
        })
    }
}

/// One line, rolled.
#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct Throw {
    /// Absent if the roll failed.
    pub total: Option<String>,
    /// The dice, or why there are none.
    pub detail: String,
}

/// Rolls every line that parses. It needs no odds, so it is quick even where they are not.
#[wasm_bindgen]
pub fn roll(text: &str, dialect: &str, seed: u64) -> Result<Vec<Throw>, JsError> {
    let options = Options::new().dialect(dialect.parse()?);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let throw = |(line, expr): (Line, Expr)| match expr.roll_with(&options, &mut rng) {
        Ok(roll) => Throw {
            total: Some(roll.total().to_string()),
            detail: roll.to_string(),
        },
        Err(error) => Throw {
            total: None,
            detail: format!("{}: {error}", line.name()),
        },
    };
    let lines = parse_lines(text, &options, &mut Vec::new());
    Ok(lines.into_iter().map(throw).collect())
}
