//! What must hold of any text, shared by the property tests and the fuzz targets.

use dice::notation::{Dialect, Evaluation, Options};
use dice::{Error, Expr, Fraction, Limits};

/// Panics unless `text` is answered soundly or refused clearly.
pub fn check(text: &str, dialect: Dialect, depth: u32) {
    let limits = Limits::new().steps(1_000_000).memory(4 << 20);
    let options = Options::new().dialect(dialect).depth(depth).limits(limits);
    let mut expr = match Expr::parse_with(text, &options) {
        Ok(expr) => expr,
        Err(error) => return check_error(text, &error, &options),
    };
    for warning in expr.warnings() {
        assert!(warning.annotate(text).to_string().ends_with('^'), "{text}");
        check_rewrites(text, warning.rewrites(), &options);
    }
    check_printing(text, &expr, &options);
    while let Some(name) = expr.variables().first() {
        match expr.bind(name, text.len() as i64 % 5 - 1) {
            Ok(bound) => expr = bound,
            Err(error) => return check_error(text, &error, &options),
        }
        check_printing(text, &expr, &options);
    }
    let evaluation = expr.evaluate(&options);
    #[cfg(feature = "rand")]
    check_roll(text, &expr, evaluation.as_ref().ok(), &options);
    match evaluation {
        Ok(evaluation) => check_odds(text, &expr, &evaluation, &options),
        Err(error) => check_error(text, &error, &options),
    }
}

fn check_printing(text: &str, expr: &Expr, options: &Options) {
    let printed = expr.to_string();
    let again = Expr::parse_with(&printed, options).expect(text);
    assert_eq!((&again, again.to_string()), (expr, printed), "{text}");
    assert!(
        !expr
            .explain()
            .contains(|c: char| c.is_control() && c != '\n'),
        "{text}"
    );
}

fn check_odds(text: &str, expr: &Expr, evaluation: &Evaluation, options: &Options) {
    let odds = evaluation.distribution();
    assert!(odds.outcomes().is_sorted_by(|a, b| a < b), "{text}");
    assert_eq!(odds.probability_that(|_| true), 1.into(), "{text}");
    let chances = Fraction::from(0)..=Fraction::from(1);
    assert!(chances.contains(evaluation.cutoff_chance()), "{text}");
    if expr.dialect() == Dialect::Neutral {
        return assert_ne!(evaluation.cutoff_chance(), chances.end(), "{text}");
    }
    match expr.to_neutral().map(|neutral| neutral.evaluate(options)) {
        Ok(Ok(neutral)) => assert_eq!(neutral.distribution(), odds, "{text}"),
        Ok(Err(error)) => assert!(
            error.is_too_large() || error.is_overflow(),
            "{text}: {error}"
        ),
        Err(error) => assert!(error.to_string().contains("cannot say"), "{text}: {error}"),
    }
}

#[cfg(feature = "rand")]
fn check_roll(text: &str, expr: &Expr, odds: Option<&Evaluation>, options: &Options) {
    use rand::SeedableRng;

    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(text.len() as u64);
    match expr.roll_with(options, &mut rng) {
        Ok(roll) => {
            let is_possible =
                |odds: &Evaluation| odds.distribution().probability(&roll.total()) > 0.into();
            assert!(odds.is_none_or(is_possible), "{text}: {roll}");
            assert!(!roll.to_string().contains(char::is_control), "{text}");
        }
        Err(error) => {
            assert!(
                odds.is_none() || error.is_too_large() || error.is_overflow(),
                "{text}: {error}"
            );
            check_error(text, &error, options);
        }
    }
}

fn check_rewrites(text: &str, rewrites: &[String], options: &Options) {
    for rewrite in rewrites {
        assert!(
            Expr::parse_with(rewrite, options).is_ok(),
            "{text} to {rewrite}"
        );
    }
}

fn check_error(text: &str, error: &Error, options: &Options) {
    let span = error.span().expect(text);
    assert!(text.get(span).is_some(), "{text}");
    let shown = error.annotate(text).to_string();
    assert!(
        shown.lines().count() == 3 && shown.ends_with('^'),
        "{shown}"
    );
    assert!(
        !shown.contains(|c: char| c.is_control() && c != '\n'),
        "{shown}"
    );
    assert!(!error.is_too_large() || shown.contains("limit"), "{shown}");
    check_rewrites(text, error.rewrites(), options);
}

/// An expression, its dialect and a depth, built by taking each choice from the next byte.
pub fn expression(choices: &[u8]) -> (String, Dialect, u32) {
    let mut choices = Choices(choices.iter(), Dialect::Neutral);
    choices.1 = choices.pick(&[&[Dialect::Neutral; 2], Dialect::ALL].concat());
    let depth = choices.pick(&[1, 0, 2, 3, 9, 40, u32::MAX]);
    (choices.expand('E', 5), choices.1, depth)
}

struct Choices<'a>(std::slice::Iter<'a, u8>, Dialect);

/// The rules that take the place of the neutral ones.
fn dialect_rules(dialect: Dialect, symbol: char) -> Option<&'static str> {
    use Dialect::{Avrae, Foundry, Neutral, Roll20, RpgDiceRoller};
    Some(match (dialect, symbol) {
        (Neutral, _) => return None,
        (_, 'D') => "NdAY|NdAYY|NdAYYY|NdA",
        (Avrae, 'E') => "D|D|D|I|@a|E+E|E-E|E*E|E/E|E//E|E%E|-E|E>E|(E)Z|(E,)Z|(E,E)ZZ|(@a)dAY",
        (Avrae, 'A') => "6|N|N|%",
        (Avrae, 'Y') => "roC|rrC|eC|miN|maN|Z|Z",
        (Avrae, 'Z') => "khN|klN|kC|phN|plN|pC",
        (Avrae, 'C') => "N|<N|>N",
        (Foundry, 'E') => {
            "D|D|D|I|@a|E+E|E-E|E*E|E%E|round(E/E)|max(E,E)|{E}Z|{E,E}ZZ|floor({E/E,E}ZZ)|(E)dAY|\
             (E)d(E)Y"
        }
        (Foundry, 'A') => "6|N|N|f|c",
        (Foundry, 'Y') => "rC|rrC|xC|xoC|minN|maxN|dfC|msC|Z|Z",
        (Foundry, 'Z') => "khN|klN|dhN|dlN|csC",
        (Roll20, 'E') => {
            "D|D|D|I|@a|E+E|E-E|E*E|E%E|round(E/E)|{E}Z|{D+D+E}Z|{D*I+I}Z|{E,E}Z|[[E]]dAY|(N/N)d[[E]]Y"
        }
        (Roll20, 'A') => "6|N|N|f",
        (Roll20, 'Y') => "rC|roC|!C|!!C|!pC|csC|s|Z|Z",
        (RpgDiceRoller, 'E') => {
            "D|D|D|I|@a|E+E|E-E|E*E|E%E|round(E/E)|min(E,E)|{E}Z|{D+D}ZZ|{E,E}ZZ|(N+I)d(N*N)Y"
        }
        (RpgDiceRoller, 'A') => "6|N|N|%|F|F.1",
        (RpgDiceRoller, 'Y') => "rC|roC|!C|!!pC|minI|maxI|r<>I|Z|Z",
        (_, 'Z') => "khN|klN|dhN|dlN|C|CfC|khNC",
        (Foundry, 'C') => "N|<N|>=N",
        (_, 'C') => "=I|<I|>I",
        _ => return None,
    })
}

impl Choices<'_> {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[usize::from(*self.0.next().unwrap_or(&0)) % options.len()]
    }

    /// Expands a symbol of the grammar, whose rules are separated by `|`.
    fn expand(&mut self, symbol: char, levels: u32) -> String {
        let own_rules = dialect_rules(self.1, symbol);
        let rules = match symbol {
            'E' if levels == 0 => "N|D",
            _ if own_rules.is_some() => own_rules.unwrap_or_default(),
            'E' => {
                "D|D|D|I|@a|E+E|E-E|E*E|E//E|-E|(E)>=E|(E)!=E|abs(E)|min(E,E)|max(E,E,E)|floor(E/E)|\
                 ceil(E*1.5+E/E)|round(max(E/E,E)-E)|floor({E/E,E/E}S)|{E,E}S|{E,E,E}S|(E)dARXS"
            }
            'D' => "NdARXS",
            'A' => "6|N|N|f|{I,I}|{I,I,I}|{I..I}|{I,0..N}",
            'R' => "||||roC|rrC|roCrrCrrC",
            'X' => "||!|!|!!|!p|!!p|!C|!pC|!!C",
            'S' => "MKT",
            'M' => "||||minI|maxI|min0maxN",
            'K' => "||khN|klN|dhN|dlN|dhNdlN",
            'T' => "|||csC|csCfC",
            'C' => "N|>=I|<=I",
            'I' => "N|N|N|N|-N|-N|-9223372036854775808",
            'N' => {
                "2|1|3|4|0|1|2|3|5|6|10|30|1000|4294967295|4294967296|3074457345618258602|\
                 4611686018427387904|9223372036854775807"
            }
            _ => return symbol.into(),
        };
        let rule = self.pick(&Vec::from_iter(rules.split('|')));
        let levels = levels.saturating_sub(1);
        rule.chars().map(|it| self.expand(it, levels)).collect()
    }
}
