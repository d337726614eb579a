//! The predicted cost of a drop among compounding dice.

use super::Compounding;
use crate::kernel::{Shape, convolution_steps};
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{power_bits, width_for};

/// Setting up one short polynomial or table.
const SETUP: u64 = 1000;

impl Compounding<'_> {
    /// `u64::MAX` if its tables would not fit in memory.
    pub(in crate::pool::sum) fn steps(&self) -> u64 {
        let (die, count, [low, high]) = (&self.die, self.faces.count(), self.faces.dropped);
        let (periods, faces) = (die.periods as u64, die.faces.len() as u64);
        let bits_of = |base: u64, exponent| power_bits(&base.into(), exponent);
        // The weights of a power of a window, of the factors r, of sums in z, and of the answer.
        let bits = bits_of(cost!(die.chance[1], 2 + 2 * die.faces[0].1), count);
        let chances = bits_of(die.chance[1] as u64, (low + high) * periods);
        let in_z = bits_of(cost!(die.total, die.chance[1], periods), count);
        let (short, wide) = (width_for(bits), width_for(in_z.saturating_add(chances)));
        let width = width_for(power_bits(&(&die.unit * die.total as u64), count));

        let rows = cost!(count, die.period);
        let sums = low * (low + 1) / 2 + high;
        let per_row = prices::combination(4, short / 2) + 10 + cost!(sums, short / 2 + 12);
        let per_table = cost!(rows / 2, per_row).saturating_add(SETUP + 200 * sums);
        let tables = cost!(faces + 3, count + 1, per_table);

        let is_two_sided = low > 0 && high > 0;
        let ends = cost!(low.max(1), 1 + high.min(1));
        let len = cost!(rows, 6 + u64::from(is_two_sided)) / 8;
        let side = Shape {
            len,
            bits: bits / 2,
        };
        let product = total_cost([
            convolution_steps(side, side),
            cost!(len, 2, cost!(short, short + 12) / 2 + 80),
            cost!(len, 2, periods, prices::sum(wide)),
            cost!(count, 2, 10 * wide + 100),
            cost!(periods + 5, SETUP / 4),
        ]);
        let products = cost!(ends, count + 1, product);

        let highest = cost!(self.faces.highest());
        let gap_rows = total_cost([
            (cost!(rows, periods + 4) / 2).min(highest),
            cost!(die.period, periods, high),
        ]);
        let pairs = if is_two_sided {
            periods * (periods + 1) / 2
        } else {
            periods
        };
        let per_pair = cost!(gap_rows, prices::product(wide, width_for(chances)) / 2 + 6);
        let gaps = cost!(low.max(1), pairs, per_pair.saturating_add(SETUP));

        let plain_pool = cost!(faces, faces, rows / 3 + 30, short / 2 + 4, low + high, 2);
        let per_period = total_cost([plain_pool, cost!(rows, short, width) / 4, 5 * SETUP]);
        let one_period = cost!(low, high, periods, per_period);

        let per_sum = total_cost([
            cost!(count, 2, prices::sum(wide)),
            cost!(wide, wide + width),
        ]);
        let words = total_cost([
            cost!(low + 2, count, rows, short + 4),
            cost!(periods, gap_rows, wide),
            cost!(highest, 2, wide + width),
        ]);
        match budget::check_memory(cost!(words, 8)) {
            Ok(()) => total_cost([
                tables,
                products,
                gaps,
                one_period,
                cost!(highest, per_sum),
                20 * SETUP,
            ]),
            Err(_) => u64::MAX,
        }
    }
}
