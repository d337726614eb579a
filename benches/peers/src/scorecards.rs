//! Whole scorecards, beside the `yatzy-solver` crate's floating point.

use dice::scorecard::{Advisor, KeepChoice, Scorecard};
use yatzy_solver::{State, TurnModel, Variant};

use crate::harness::{Table, Timing, time};
use crate::workloads::scorecards::{advice, six_boxes_open, yahtzee};

const AREA: &str = "scorecards";

pub fn compare(table: &mut Table) {
    for (name, card, variant) in [
        ("Yahtzee", yahtzee(), Variant::american()),
        ("Yatzy", Scorecard::yatzy(), Variant::scandinavian()),
    ] {
        table
            .row(AREA, &format!("{name}, exact, one thread"), || {
                on_threads(1, || solve(&card))
            })
            .peer("yatzy-solver, `f64`", 5.0, || Some(in_floats(&variant)));
        if cfg!(feature = "parallel") {
            table
                .row(AREA, &format!("{name}, exact, two threads"), || {
                    on_threads(2, || solve(&card))
                })
                .peer("one thread", 1.7, || Some(on_threads(1, || solve(&card))));
        }
    }

    let losses =
        |keeps: &Vec<KeepChoice>| keeps.iter().map(|keep| keep.loss().to_string()).collect();
    let cold = || advice(&yahtzee().solve_from(&six_boxes_open()).unwrap());
    let whole = || advice(&yahtzee().solve().unwrap());
    table
        .row(
            AREA,
            "Yahtzee, advice with six boxes open, from cold",
            || on_threads(1, || time(cold, losses)),
        )
        .peer("solving the whole card", 20.0, || {
            Some(on_threads(1, || time(whole, losses)))
        });
}

fn solve(card: &Scorecard) -> Timing {
    time(
        || card.solve().unwrap(),
        |advisor: &Advisor| format!("{:.9}", advisor.value()),
    )
}

fn in_floats(variant: &Variant) -> Timing {
    let optimum = || {
        let model = TurnModel::new(variant);
        model.solve::<f64>()[model.space().index(&State::new())]
    };
    time(optimum, |value| format!("{value:.9}"))
}

#[cfg(feature = "parallel")]
fn on_threads(threads: usize, work: impl FnOnce() -> Timing + Send) -> Timing {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

#[cfg(not(feature = "parallel"))]
fn on_threads(_threads: usize, work: impl FnOnce() -> Timing) -> Timing {
    work()
}
