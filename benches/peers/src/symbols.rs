//! Symbol dice, against FLINT's `fmpz_mpoly` and Icepool.

use dice::{Die, Distribution, Pool};

use crate::fingerprint;
use crate::harness::{Table, python, time};

const PROFICIENCY: &str = ",s,s,ss,ss,a,sa,sa,sa,aa,aa,T";
const ABILITY: &str = ",s,s,ss,a,a,sa,aa";
const BOOST: &str = ",,s,sa,aa,a";
const CHALLENGE: &str = ",f,f,ff,ff,t,t,ft,ft,tt,tt,D";
const DIFFICULTY: &str = ",f,ff,t,t,t,tt,ft";
const SETBACK: &str = ",,f,f,t,t";

/// For each component, the letters that add to it, then `-` and those that take from it.
const TWO: [&str; 2] = ["sT-fD", "a-t"];
const THREE: [&str; 3] = ["sT-fD", "a-t", "T-"];
const FOUR: [&str; 4] = ["sT-fD", "a-t", "T-", "D-"];
const SIX: [&str; 6] = ["a-", "b-", "c-", "d-", "e-", "f-"];

pub fn compare(table: &mut Table) {
    let mut flint = |name, dice: &[_]| row(table, name, TWO, dice, "FLINT");
    flint("200 dice with two kinds of symbol", &[(200, ABILITY)]);
    flint("20 dice with two kinds of symbol", &[(20, ABILITY)]);
    let opposed = [(100, ABILITY), (100, DIFFICULTY)];
    flint("100 against 100 dice with two kinds of symbol", &opposed);
    let name = "60 dice with three kinds of symbol";
    row(table, name, THREE, &[(60, PROFICIENCY)], "FLINT");
    let name = "25 dice with six kinds of symbol";
    row(table, name, SIX, &[(25, "a,b,c,d,e,f")], "FLINT");

    let genesys = [
        (3, PROFICIENCY),
        (2, ABILITY),
        (2, BOOST),
        (2, CHALLENGE),
        (2, DIFFICULTY),
        (2, SETBACK),
    ];
    row(table, "Genesys pool", FOUR, &genesys, "Icepool");
    let name = "the Genesys pool five times over, two kinds of symbol";
    row(
        table,
        name,
        TWO,
        &genesys.map(|(count, die)| (5 * count, die)),
        "FLINT",
    );
}

fn row<const N: usize>(
    table: &mut Table,
    name: &str,
    kinds: [&str; N],
    dice: &[(u32, &str)],
    peer: &str,
) {
    let words: Vec<_> = dice
        .iter()
        .map(|(count, faces)| format!("{count}:{faces}"))
        .collect();
    let command = format!("symbols.py {peer} {} {}", kinds.join(","), words.join(" "));
    let target = if peer == "Icepool" { 20.0 } else { 1.0 };
    let dice: Vec<_> = dice
        .iter()
        .map(|&(count, faces)| (die(faces, kinds), count))
        .collect();
    let totals = || {
        let none = Pool::new(&dice[0].0, 0);
        let pool = dice
            .iter()
            .fold(none, |pool, (die, count)| pool.with(die, *count));
        pool.totals().unwrap()
    };
    table
        .row("symbols", name, || time(totals, fingerprint))
        .peer(peer, target, || python(&command));
}

fn die<const N: usize>(faces: &str, kinds: [&str; N]) -> Die<[i64; N]> {
    let net = |face: &str, kind: &str| {
        let count = |letters: &str| face.matches(|c| letters.contains(c)).count() as i64;
        let (adding, taking) = kind.split_once('-').unwrap();
        count(adding) - count(taking)
    };
    let faces = faces.split(',');
    Die::from_faces(faces.map(|face| kinds.map(|kind| net(face, kind)))).unwrap()
}

/// Reads the totals as digits in base 1000, as `python/symbols.py` does.
fn fingerprint<const N: usize>(totals: &Distribution<[i64; N]>) -> String {
    let number = |digits: &[i64; N]| digits.iter().fold(0, |number, digit| 1000 * number + digit);
    fingerprint::of_weights(
        totals
            .weights()
            .map(|(total, weight)| (number(total), weight)),
    )
}
