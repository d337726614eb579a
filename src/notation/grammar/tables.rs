//! The grammar of each dialect.

use std::ops::RangeInclusive;

use super::Keyword::{
    Count, Doubtful, DropHighest, DropLowest, DropMatching, ExplodeOnce, Failure, KeepHighest,
    KeepLowest, KeepMatching, Lacking, Margin, Mark, Max, Min, Reroll, RerollOnce, Sort,
};
use super::{
    Comments, Computed, Doubt, Family, Fractions, Function, Grammar, InlineRolls, Keyword,
    LoneEntry, NeedsDice, Sequencing,
};
use crate::notation::syntax::Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
use crate::notation::syntax::{Binary, Remainder, Rounding};
use crate::rules::Overlap;

const PERCENTILE: &[RangeInclusive<i64>] = &[1..=100];
const FATE: &[RangeInclusive<i64>] = &[-1..=1];
const COIN: &[RangeInclusive<i64>] = &[0..=1];
const MOSTLY_BLANK_FATE: &[RangeInclusive<i64>] = &[-1..=1, 0..=0, 0..=0, 0..=0];
#[rustfmt::skip]
const TENS: &[RangeInclusive<i64>] =
    &[0..=0, 10..=10, 20..=20, 30..=30, 40..=40, 50..=50, 60..=60, 70..=70, 80..=80, 90..=90];

const fn explode(compounds: bool, penetrates: bool) -> Keyword {
    Keyword::Explode {
        compounds,
        penetrates,
    }
}

#[rustfmt::skip]
pub(in crate::notation) static NEUTRAL: Grammar = Grammar {
    name: "neutral",
    commands: &["/roll", "/r"],
    inline_rolls: InlineRolls::Nowhere,
    comments: Comments::Marked,
    ignores_case: true,
    has_printed_signs: true,
    has_advantage: false,
    named_dice: &[("%", PERCENTILE), ("f", FATE)],
    computed: Computed::Count,
    keywords: &[
        ("ro", RerollOnce), ("rr", Reroll), ("r", Doubtful(Doubt::Reroll)),
        ("!!p", explode(true, true)), ("!!", explode(true, false)),
        ("!p", explode(false, true)), ("!", explode(false, false)),
        ("x", Doubtful(Doubt::Explosion)), ("e", Doubtful(Doubt::Explosion)),
        ("min", Min), ("mi", Min), ("max", Max), ("ma", Max),
        ("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest),
        ("dh", DropHighest), ("dl", DropLowest), ("d", Doubtful(Doubt::Drop)),
        ("cs", Count), ("f", Failure),
    ],
    bare_keywords: &["!!p", "!!", "!p", "!", "kh", "kl", "k", "dh", "dl", "d"],
    conditions: &[
        ("==", Equal), ("=", Equal), ("<=", AtMost), ("≤", AtMost), ("<", Less),
        (">=", AtLeast), ("≥", AtLeast), (">", Greater), ("", Equal),
    ],
    has_negative_arguments: true,
    has_bare_counts: false,
    rerolls_lowest: false,
    zero_selected: Some(0),
    hides_clamps: false,
    overlap: Overlap::Cancels,
    order: Sequencing::Required,
    conflicts: &[],
    needs_dice: NeedsDice::None,
    group_brackets: ["{", "}"],
    group_modifiers: &[
        Family::Min, Family::Max, Family::Keep, Family::Drop, Family::Count, Family::Failure,
    ],
    lone_selection: LoneEntry::Doubtful,
    lone_count: LoneEntry::Doubtful,
    products: &[("*", Binary::Multiply), ("//", Binary::FloorDivide), ("/", Binary::Divide)],
    functions: &[
        ("abs", Function::Abs),
        ("min", Function::Extreme(Binary::Min)),
        ("max", Function::Extreme(Binary::Max)),
        ("floor", Function::Round(Rounding::Floor)),
        ("ceil", Function::Round(Rounding::Ceil)),
        ("round", Function::Round(Rounding::HalfAway)),
        // Read only so that its refusal can offer a rewrite.
        ("trunc", Function::Round(Rounding::Truncate)),
    ],
    has_binary_extremes: false,
    comparisons: &[
        ("==", Equal), ("=", Equal), ("!=", NotEqual), ("≠", NotEqual),
        ("<=", AtMost), ("≤", AtMost), ("<", Less),
        (">=", AtLeast), ("≥", AtLeast), (">", Greater),
    ],
    fractions: Fractions::NeedRounding,
};

const BY_RANK: Keyword = Lacking("rerolling or exploding the highest or lowest dice");
const AFTER_KEEP: &str = "a reroll or explosion after a keep";

#[rustfmt::skip]
pub(in crate::notation) static AVRAE: Grammar = Grammar {
    name: "Avrae",
    commands: &["!roll", "!r"],
    inline_rolls: InlineRolls::Nowhere,
    comments: Comments::AnyText,
    ignores_case: false,
    has_printed_signs: false,
    has_advantage: true,
    named_dice: &[("%", TENS)],
    computed: Computed::Variable,
    keywords: &[
        ("rrh", BY_RANK), ("rrl", BY_RANK), ("roh", BY_RANK), ("rol", BY_RANK),
        ("eh", BY_RANK), ("el", BY_RANK), ("ra", Lacking("adding one die if any matches")),
        ("rr", Reroll), ("ro", RerollOnce), ("e", explode(false, false)),
        ("mi", Min), ("ma", Max),
        ("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepMatching),
        ("ph", DropHighest), ("pl", DropLowest), ("p", DropMatching),
    ],
    bare_keywords: &[],
    conditions: &[("<", Less), (">", Greater), ("", Equal)],
    has_negative_arguments: false,
    has_bare_counts: false,
    rerolls_lowest: false,
    zero_selected: Some(0),
    hides_clamps: false,
    overlap: Overlap::Cancels,
    order: Sequencing::Merged,
    conflicts: &[
        (Family::Keep, Family::Reroll, AFTER_KEEP),
        (Family::Keep, Family::Explosion, AFTER_KEEP),
    ],
    needs_dice: NeedsDice::None,
    group_brackets: ["(", ")"],
    group_modifiers: &[Family::Keep, Family::Drop],
    lone_selection: LoneEntry::LoneTerm,
    lone_count: LoneEntry::Total,
    products: &[
        ("*", Binary::Multiply), ("//", Binary::FloorDivide), ("/", Binary::Divide),
        ("%", Binary::Remainder(Remainder::Floored)),
    ],
    functions: &[],
    has_binary_extremes: false,
    comparisons: &[
        ("==", Equal), ("!=", NotEqual), ("<=", AtMost), ("<", Less),
        (">=", AtLeast), (">", Greater),
    ],
    fractions: Fractions::Truncated,
};

const OVERWRITES: &str = "a count or clamp that overwrites an earlier count";

#[rustfmt::skip]
pub(in crate::notation) static FOUNDRY: Grammar = Grammar {
    name: "Foundry",
    commands: &[
        "/roll", "/gmroll", "/blindroll", "/selfroll", "/publicroll",
        "/r", "/gmr", "/br", "/sr", "/pr",
    ],
    inline_rolls: InlineRolls::AroundTheRoll,
    comments: Comments::Marked,
    ignores_case: true,
    has_printed_signs: true,
    has_advantage: false,
    named_dice: &[("f", FATE), ("c", COIN)],
    computed: Computed::Rolls,
    keywords: &[
        ("rr", Reroll), ("r", RerollOnce), ("xo", ExplodeOnce), ("x", explode(false, false)),
        ("min", Min), ("max", Max), ("ms", Margin),
        ("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest),
        ("df", Failure), ("dh", DropHighest), ("dl", DropLowest), ("d", DropLowest),
        ("cs", Count), ("cf", Count),
        ("even", Lacking("counting even faces")), ("odd", Lacking("counting odd faces")),
        ("sf", Lacking("subtracting the faces of failures")),
    ],
    bare_keywords: &["rr", "r", "xo", "x", "kh", "kl", "k", "dh", "dl", "d"],
    conditions: &[
        ("=", Equal), ("<=", AtMost), ("<", Less), (">=", AtLeast), (">", Greater), ("", Equal),
    ],
    has_negative_arguments: false,
    has_bare_counts: false,
    rerolls_lowest: false,
    zero_selected: Some(1),
    hides_clamps: true,
    overlap: Overlap::Fails,
    order: Sequencing::AsWritten,
    conflicts: &[
        (Family::Count, Family::Count, OVERWRITES), (Family::Failure, Family::Count, OVERWRITES),
        (Family::Count, Family::Min, OVERWRITES), (Family::Count, Family::Max, OVERWRITES),
    ],
    needs_dice: NeedsDice::OneLeft,
    group_brackets: ["{", "}"],
    group_modifiers: &[Family::Keep, Family::Drop, Family::Count],
    lone_selection: LoneEntry::Total,
    lone_count: LoneEntry::Total,
    products: &[
        ("*", Binary::Multiply), ("/", Binary::Divide),
        ("%", Binary::Remainder(Remainder::Truncated)),
    ],
    functions: &[
        ("abs", Function::Abs),
        ("min", Function::Extreme(Binary::Min)),
        ("max", Function::Extreme(Binary::Max)),
        ("floor", Function::Round(Rounding::Floor)),
        ("ceil", Function::Round(Rounding::Ceil)),
        ("round", Function::Round(Rounding::HalfUp)),
    ],
    has_binary_extremes: false,
    comparisons: &[],
    fractions: Fractions::Kept,
};

const MATCHING: Keyword = Lacking("matching dice");
const REROLL_AND_EXPLOSION: &str = "a reroll together with an explosion";
const TWO_SELECTIONS: &str = "a second keep or drop";

#[rustfmt::skip]
pub(in crate::notation) static ROLL20: Grammar = Grammar {
    name: "Roll20",
    commands: &["/roll", "/gmroll", "/r"],
    inline_rolls: InlineRolls::AroundAnyNumber,
    comments: Comments::Words,
    ignores_case: true,
    has_printed_signs: true,
    has_advantage: false,
    named_dice: &[("f", FATE)],
    computed: Computed::Constants(Some(Rounding::HalfUp)),
    keywords: &[
        ("ro", RerollOnce), ("r", Reroll),
        ("!!", explode(true, false)), ("!p", explode(false, true)), ("!", explode(false, false)),
        ("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest),
        ("dh", DropHighest), ("dl", DropLowest), ("d", DropLowest),
        ("f", Failure), ("cs", Mark), ("cf", Mark),
        ("sa", Sort), ("sd", Sort), ("s", Sort),
        ("mt", MATCHING), ("m", MATCHING),
    ],
    bare_keywords: &["ro", "r", "!!", "!p", "!"],
    conditions: &[("=", Equal), ("<", AtMost), (">", AtLeast), ("", Equal)],
    has_negative_arguments: true,
    has_bare_counts: true,
    rerolls_lowest: false,
    zero_selected: Some(0),
    hides_clamps: false,
    overlap: Overlap::Cancels,
    order: Sequencing::ByFamily,
    conflicts: &[
        (Family::Explosion, Family::Reroll, REROLL_AND_EXPLOSION),
        (Family::Explosion, Family::Explosion, "a second explosion"),
        (Family::Reroll, Family::Reroll, "`ro` together with another reroll"),
        (Family::Keep, Family::Keep, TWO_SELECTIONS),
        (Family::Keep, Family::Drop, TWO_SELECTIONS),
        (Family::Drop, Family::Drop, TWO_SELECTIONS),
        (Family::Count, Family::Count, "a second count"),
    ],
    needs_dice: NeedsDice::None,
    group_brackets: ["{", "}"],
    group_modifiers: &[Family::Keep, Family::Drop, Family::Count, Family::Failure],
    lone_selection: LoneEntry::EachDie,
    lone_count: LoneEntry::EachDie,
    products: &[
        ("*", Binary::Multiply), ("/", Binary::Divide),
        ("%", Binary::Remainder(Remainder::Truncated)),
    ],
    functions: &[
        ("abs", Function::Abs),
        ("floor", Function::Round(Rounding::Floor)),
        ("ceil", Function::Round(Rounding::Ceil)),
        ("round", Function::Round(Rounding::HalfUp)),
    ],
    has_binary_extremes: false,
    comparisons: &[],
    fractions: Fractions::Kept,
};

const UNIQUE: Keyword = Lacking("rerolling until the dice are unique");
const CLAMP_AND_EXPLOSION: &str = "a clamp together with an explosion";

#[rustfmt::skip]
pub(in crate::notation) static RPG_DICE_ROLLER: Grammar = Grammar {
    name: "rpg-dice-roller",
    commands: &[],
    inline_rolls: InlineRolls::Nowhere,
    comments: Comments::AfterDice,
    ignores_case: false,
    has_printed_signs: true,
    has_advantage: false,
    named_dice: &[("%", PERCENTILE), ("F.1", MOSTLY_BLANK_FATE), ("F.2", FATE), ("F", FATE)],
    computed: Computed::Constants(None),
    keywords: &[
        ("ro", RerollOnce), ("r", Reroll),
        ("!!p", explode(true, true)), ("!!", explode(true, false)),
        ("!p", explode(false, true)), ("!", explode(false, false)),
        ("min", Min), ("max", Max),
        ("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest),
        ("dh", DropHighest), ("dl", DropLowest), ("d", DropLowest),
        ("f", Failure), ("cs", Mark), ("cf", Mark),
        ("sa", Sort), ("sd", Sort), ("s", Sort),
        ("uo", UNIQUE), ("u", UNIQUE),
    ],
    bare_keywords: &["ro", "r", "!!p", "!!", "!p", "!", "cs", "cf"],
    conditions: &[
        ("=", Equal), ("<>", NotEqual), ("<=", AtMost), ("<", Less),
        (">=", AtLeast), (">", Greater),
    ],
    has_negative_arguments: true,
    has_bare_counts: true,
    rerolls_lowest: true,
    zero_selected: None,
    hides_clamps: false,
    overlap: Overlap::Succeeds,
    order: Sequencing::LastWins,
    conflicts: &[
        (Family::Explosion, Family::Reroll, REROLL_AND_EXPLOSION),
        (Family::Min, Family::Explosion, CLAMP_AND_EXPLOSION),
        (Family::Max, Family::Explosion, CLAMP_AND_EXPLOSION),
        (Family::Keep, Family::Drop, "a keep together with a drop"),
    ],
    needs_dice: NeedsDice::AsManyAsNamed,
    group_brackets: ["{", "}"],
    group_modifiers: &[Family::Keep, Family::Drop, Family::Count, Family::Failure],
    lone_selection: LoneEntry::EachDie,
    lone_count: LoneEntry::Total,
    products: &[
        ("*", Binary::Multiply), ("/", Binary::Divide),
        ("%", Binary::Remainder(Remainder::OfPositive)),
    ],
    functions: &[
        ("abs", Function::Abs),
        ("min", Function::Extreme(Binary::Min)),
        ("max", Function::Extreme(Binary::Max)),
        ("floor", Function::Round(Rounding::Floor)),
        ("ceil", Function::Round(Rounding::Ceil)),
        ("round", Function::Round(Rounding::HalfAway)),
    ],
    has_binary_extremes: true,
    comparisons: &[],
    fractions: Fractions::Kept,
};
