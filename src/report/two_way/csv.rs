//! A line of CSV for each possible pair.

use std::fmt::{self, Display};
use std::iter::successors;

use num_bigint::BigUint;

use super::TwoWay;
use crate::Distribution;
use crate::report::csv::field;
use crate::report::number::decimal;
use crate::report::{View, charge};

pub(super) fn write<R: Ord + Clone + Display, C: Ord + Clone + Display>(
    report: &TwoWay<R, C>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let joint = &report.joint;
    charge(joint, joint.support().len());
    let [rows, columns] = report.headings().map(|heading| field(&heading));
    writeln!(out, "{rows},{columns},numerator,denominator,decimal")?;
    for ((row, column), weight) in joint.outcomes().zip(weights(joint, report.view)) {
        let (row, column) = (field(&row.to_string()), field(&column.to_string()));
        let chance = joint.chance(weight);
        let (numer, denom) = chance.parts();
        writeln!(out, "{row},{column},{numer},{denom},{}", decimal(&chance))?;
    }
    Ok(())
}

/// The weight of each pair in this view.
fn weights<R: Ord + Clone, C: Ord + Clone>(
    joint: &Distribution<(R, C)>,
    view: View,
) -> Vec<BigUint> {
    let columns = joint.map(|pair| pair.1.clone());
    let columns = columns.support();
    let pairs = joint.weights().map(|((_, column), weight)| {
        let place = columns.partition_point(|other| other < column);
        (place, weight)
    });
    match view {
        View::Exactly => pairs.map(|pair| pair.1).collect(),
        View::AtMost => running_sums(pairs, columns.len()),
        View::AtLeast => {
            let mirrored = pairs.map(|(place, weight)| (columns.len() - 1 - place, weight));
            let mut sums = running_sums(mirrored.rev(), columns.len());
            sums.reverse();
            sums
        }
    }
}

/// For each weight, the sum of those so far whose place is no higher, by a Fenwick tree.
fn running_sums(weights: impl Iterator<Item = (usize, BigUint)>, places: usize) -> Vec<BigUint> {
    let mut tree = vec![BigUint::ZERO; places];
    let sums = weights.map(|(place, weight)| {
        let covering = successors(Some(place), |node| Some(node | (node + 1)));
        for node in covering.take_while(|&node| node < places) {
            tree[node] += &weight;
        }
        let prefix = successors(Some(place), |node| (node & (node + 1)).checked_sub(1));
        prefix.map(|node| &tree[node]).sum()
    });
    sums.collect()
}
