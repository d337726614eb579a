//! Chains against FLINT's linear solver, and chains and decks against Icepool.

use dice::{Fraction, Steps, Stopped};

use crate::fingerprint;
use crate::harness::{Table, python, time};
use crate::workloads::chains::*;
use crate::workloads::decks::*;

pub fn compare(table: &mut Table) {
    table
        .row("chains", "a duel from 20 points each", || {
            time(|| duel(20), mean_steps)
        })
        .peer("FLINT", 1.0, || python("chains_flint.py duel 20"));
    for squares in [1000, 2000] {
        let name = format!("snakes and ladders on {squares} squares");
        table
            .row("chains", &name, || {
                time(|| snakes_and_ladders(squares), mean_steps)
            })
            .peer("FLINT", 3.0, || {
                python(&format!("chains_flint.py snakes {squares}"))
            });
    }
    let uses = |(mean, uses): &(Fraction, dice::Distribution<Steps>)| {
        format!("{mean} {}", uses.at_most(&Steps::Exactly(20)))
    };
    table
        .row("chains", "the uses of a usage die", || {
            time(usage_die, uses)
        })
        .peer("Icepool", 20.0, || python("chains_icepool.py usage_die"));
    for players in [4, 6] {
        let name = format!("someone holds a pair, {players} players");
        let ours = || {
            time(
                || pocket_pair(players),
                |pair| pair.probability(&true).to_string(),
            )
        };
        table.row("decks", &name, ours).peer("Icepool", 20.0, || {
            python(&format!("chains_icepool.py pocket_pair {players}"))
        });
    }
    table
        .row("decks", "four attacks in Gloomhaven", || {
            time(modified_attacks, fingerprint::of)
        })
        .peer("Icepool", 20.0, || {
            python("chains_icepool.py modified_attacks")
        });
}

fn mean_steps<T>(stopped: &Stopped<T>) -> String {
    let mean = stopped.expected_steps();
    let parts = [mean.numer(), mean.denom()].map(|part| part.into_parts().1);
    fingerprint::of_numbers(parts)
}
