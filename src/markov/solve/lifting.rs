//! Dixon's p-adic lifting: one solution modulo a prime gives each digit of the answer.
//!
//! The digits of a fraction never end, but twice its length of them reveal its denominator. So a
//! first pass follows one mixture of the unknowns until that happens. A second pass solves for the
//! side times that denominator, and ends when nothing is left of the side. That is the check by
//! substitution, so a wrong guess at the denominator only costs another pass.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::lu::Factors;
use super::prime::{DIGIT_BITS, Prime, Radix};
use super::sparse::Sparse;
use super::{Row, Solved, SystemSize, determinant_bits};
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{half_euclid, width_for};
use crate::{Error, Result};

/// A mixture lacks a prime q of the denominator once in q times, so the small ones are put in
/// anyway. This is the least common multiple of 1 to 42.
const SMALL_FACTORS: u64 = 219_060_189_739_591_200;
/// A fraction is believed if it explains the digits with so many to spare.
const SPARE_DIGITS: usize = 2;

pub(super) fn steps(size: &SystemSize) -> u64 {
    let width = size.determinant_width + size.side_width;
    let digits = cost!(size.sides, width) + cost!(size.determinant_width + 4, 2);
    total_cost([
        cost!(size.unknowns + 8, prices::FRACTION, 2),
        cost!(digits, digit_steps(size.unknowns, cost!(size.entries, 2))),
        cost!(size.unknowns, size.sides, radix_steps(width), 2),
        cost!(prices::gcd(size.determinant_width), 8),
    ])
}

fn digit_steps(unknowns: usize, entries: u64) -> u64 {
    cost!(unknowns, prices::LOOKUP + prices::ITEM).saturating_add(entries)
}

/// The steps of changing the base of one number.
fn radix_steps(width: usize) -> u64 {
    prices::long_product(width).saturating_add(cost!(width + 2, prices::LOOKUP))
}

pub(super) fn solve(
    rows: &[Row],
    sides: &[Vec<BigInt>],
    sums: Option<&[Row]>,
) -> Result<Option<Solved>> {
    let Some(mut system) = System::new(rows, sums.unwrap_or_default())? else {
        return Ok(None);
    };
    let first_wanted = if sums.is_some() { rows.len() } else { 0 };
    let (mut numerators, mut held) = (Vec::<Vec<BigInt>>::new(), Held::default());
    let mut denominator = BigInt::one();
    if let Some(side) = sides.first() {
        // Other digits would lengthen the numerators, and seldom the denominator.
        let modulus = system.radix.prime.power(system.places + 1);
        let side = system.side(side, |entry| entry % &modulus)?;
        if let Lift::Lacks(factor) = system.lift(&side, system.len(), 0)? {
            denominator = factor;
        }
    }
    let mut misses = 0;
    while let Some(side) = sides.get(numerators.len()) {
        let side = system.side(side, |entry| entry * &denominator)?;
        match system.lift(&side, first_wanted, misses)? {
            Lift::Whole(unknowns) => {
                held.grow(bytes(&unknowns))?;
                numerators.push(unknowns);
            }
            Lift::Lacks(factor) => {
                misses += 1;
                denominator *= &factor;
                for numerator in numerators.iter_mut().flatten() {
                    let [own, more] = [&*numerator, &factor].map(|it| width_for(it.bits()));
                    budget::spend(prices::product(own, more) + prices::ALLOCATION)?;
                    held.grow(cost!(more, 8))?;
                    *numerator *= &factor;
                }
            }
        }
    }
    Ok(Some(Solved {
        numerators,
        denominator: denominator.into_parts().1,
    }))
}

fn bytes(numbers: &[BigInt]) -> u64 {
    total_cost(
        numbers
            .iter()
            .map(|it| prices::big_bytes(width_for(it.bits()))),
    )
}

/// A matrix written in the base of a prime that does not divide its determinant.
struct System {
    radix: Radix,
    /// The lowest digit of each entry.
    lowest: Sparse,
    factors: Factors,
    /// The other digits. Their columns index the last `places` digits of all unknowns.
    higher: Sparse,
    places: usize,
}

/// The digits of a right-hand side, for each row in which it is not zero.
struct Side {
    rows: Vec<(usize, Vec<i64>)>,
    held: Held,
}

enum Lift {
    /// The unknowns that were asked for. All are whole.
    Whole(Vec<BigInt>),
    /// A guess at what the side must be multiplied by to make them so.
    Lacks(BigInt),
}

impl System {
    /// Each of `sums` is one more unknown, with the equation that defines it. `None` if `rows` are
    /// singular.
    fn new(rows: &[Row], sums: &[Row]) -> Result<Option<System>> {
        let len = rows.len() + sums.len();
        let entries = rows.iter().chain(sums).flatten();
        let longest = entries.map(|(_, entry)| entry.bits()).max().unwrap_or(0);
        let places = (longest.saturating_sub(1) / (DIGIT_BITS - 1)) as usize;
        budget::check_memory(cost!(len, places, 16))?;
        // The determinant is a multiple of every prime that fails, so enough of them make it zero.
        let enough = determinant_bits(rows) / (DIGIT_BITS - 1);
        for (failed, prime) in (0..).zip(Prime::all()) {
            let mut radix = Radix::new(prime);
            let (mut lowest, mut higher) = (Sparse::default(), Sparse::default());
            for (index, row) in rows.iter().chain(sums).enumerate() {
                budget::spend(cost!(row.len() + 1, prices::ITEM))?;
                for (column, entry) in row {
                    if entry.bits() < DIGIT_BITS {
                        lowest.push(*column, entry.to_i64().unwrap_or_default())?;
                        continue;
                    }
                    budget::spend(radix_steps(width_for(entry.bits())))?;
                    let digits = radix.digits(entry);
                    lowest.push(*column, digits[0])?;
                    for (place, &digit) in digits.iter().enumerate().skip(1) {
                        higher.push((places - place) * len + column, digit)?;
                    }
                }
                if index >= rows.len() {
                    lowest.push(index, -1)?;
                }
                lowest.end_row()?;
                higher.end_row()?;
            }
            match Factors::new(&lowest, prime)? {
                Some(factors) => {
                    return Ok(Some(System {
                        radix,
                        lowest,
                        factors,
                        higher,
                        places,
                    }));
                }
                None if failed >= enough => return Ok(None),
                None => {}
            }
        }
        Err(Error::too_large(
            "too large: the linear system is singular modulo every prime tried",
        ))
    }

    fn len(&self) -> usize {
        self.lowest.rows()
    }

    fn side(&mut self, entries: &[BigInt], changed: impl Fn(&BigInt) -> BigInt) -> Result<Side> {
        let (rows, held) = Default::default();
        let mut side = Side { rows, held };
        for (row, entry) in entries.iter().enumerate().filter(|(_, it)| !it.is_zero()) {
            let number = changed(entry);
            let width = width_for(number.bits());
            budget::spend(cost!(radix_steps(width), 2) + entry.bits() / 16)?;
            side.held.grow(prices::big_bytes(width + width / 8 + 2))?;
            side.rows.push((row, self.radix.digits(&number)));
        }
        Ok(side)
    }

    /// Finds digits until they end or repeat a fraction's, and keeps those of the unknowns from
    /// `first_wanted` on. Each of the earlier `misses` makes it ask for more evidence.
    fn lift(&mut self, side: &Side, first_wanted: usize, misses: usize) -> Result<Lift> {
        let side_len = side.rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
        let entries = self.lowest.entries() + self.higher.entries() + self.factors.entries();
        let steps = digit_steps(self.len(), entries as u64);
        budget::check_steps(cost!(side_len, steps))?;
        let mut residual = Residual::new(self)?;
        let (mut kept, mut held) = (Vec::<Vec<i64>>::new(), Held::default());
        // What follows the side's last digit has the same denominator, and a short numerator.
        let mut mixture = List::new();
        let spare = SPARE_DIGITS + misses;
        let mut next_guess = 2 * self.places + spare + 2;
        while kept.len() < side_len || !residual.is_zero(self) {
            if mixture.len() == next_guess {
                if let Some(factor) = denominator(&mut self.radix, &mixture, spare)? {
                    return Ok(Lift::Lacks(BigInt::from(factor * SMALL_FACTORS)));
                }
                // Guess about as often as keeps the guesses cheaper than the digits.
                let affordable = (guess_steps(next_guess) / steps).min(next_guess as u64 / 2);
                next_guess += (affordable as usize).max(next_guess / 16) + 1;
            }
            budget::spend(steps)?;
            let digits = residual.next_digits(self, side, kept.len());
            if kept.len() >= side_len {
                mixture.push(mix(digits, misses))?;
            }
            held.grow(prices::big_bytes(digits.len() - first_wanted))?;
            kept.push(digits[first_wanted..].to_vec());
        }
        let wanted = self.len() - first_wanted;
        held.grow(cost!(wanted, prices::big_bytes(kept.len())))?;
        let mut digits = Vec::new();
        let unknown = |index: usize| {
            budget::spend(radix_steps(kept.len()))?;
            digits.clear();
            digits.extend(kept.iter().map(|place| i128::from(place[index])));
            Ok(self.radix.value(&digits))
        };
        (0..wanted)
            .map(unknown)
            .collect::<Result<_>>()
            .map(Lift::Whole)
    }
}

/// The side less the matrix times the digits so far, divided by the prime once for each digit.
struct Residual {
    /// For each row, all but the side's later digits and the products still due from `recent`.
    carries: List<i128>,
    /// Digits of all unknowns, the latest last, up to `end`. It has room to slide along.
    recent: List<i64>,
    end: usize,
    residues: List<i64>,
    scratch: List<i64>,
}

impl Residual {
    fn new(system: &System) -> Result<Residual> {
        let len = system.len() as u64;
        Ok(Residual {
            carries: List::filled(0, len)?,
            recent: List::filled(0, cost!(len, 2 * system.places + 1))?,
            end: system.len() * system.places,
            residues: List::filled(0, len)?,
            scratch: List::filled(0, len)?,
        })
    }

    fn is_zero(&self, system: &System) -> bool {
        let due = &self.recent[self.end - system.len() * system.places..self.end];
        self.carries.iter().all(|&carry| carry == 0) && due.iter().rev().all(|&digit| digit == 0)
    }

    fn next_digits(&mut self, system: &System, side: &Side, place: usize) -> &[i64] {
        let (len, prime) = (system.len(), system.radix.prime);
        let window = len * system.places;
        if self.end == self.recent.len() {
            self.recent.copy_within(self.end - window.., 0);
            self.end = window;
        }
        let (earlier, later) = self.recent.split_at_mut(self.end);
        let (earlier, digits) = (&earlier[self.end - window..], &mut later[..len]);
        self.end += len;
        for (row, side) in &side.rows {
            self.carries[*row] += i128::from(side.get(place).copied().unwrap_or(0));
        }
        for (row, (carry, residue)) in self.carries.iter_mut().zip(&mut *self.residues).enumerate()
        {
            (*carry, *residue) = system.higher.subtract(*carry, row, earlier, prime);
        }
        system
            .factors
            .solve(&self.residues, &mut self.scratch, digits);
        for (row, (carry, &residue)) in self.carries.iter_mut().zip(&self.residues).enumerate() {
            let (quotient, rest) = system.lowest.subtract(residue.into(), row, digits, prime);
            assert_eq!(rest, 0, "the factors do not solve the system");
            *carry += quotient;
        }
        digits
    }
}

/// A sum of `digits` with scattered multipliers, which depend on `seed` alone.
fn mix(digits: &[i64], seed: usize) -> i128 {
    let mut state = seed as u64;
    let term = |&digit: &i64| {
        state = state
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .wrapping_add(0x6a09_e667_f3bc_c909);
        i128::from(digit) * i128::from(state >> 40)
    };
    digits.iter().map(term).sum()
}

fn guess_steps(digits: usize) -> u64 {
    cost!(prices::gcd(digits), 2)
}

/// Rational reconstruction: the denominator of a fraction that begins with `digits`, and is
/// shorter than they are by `spare`.
fn denominator(radix: &mut Radix, digits: &[i128], spare: usize) -> Result<Option<BigUint>> {
    budget::spend(guess_steps(digits.len()))?;
    budget::check_memory(cost!(digits.len(), 80))?;
    let modulus = radix.prime.power(digits.len());
    let (residue, bits) = (radix.value(digits).mod_floor(&modulus), modulus.bits());
    let (numerator, denominator) = half_euclid(modulus, residue);
    let is_short = numerator.bits() + denominator.bits() + cost!(spare, DIGIT_BITS) <= bits;
    Ok(is_short.then(|| denominator.into_parts().1))
}
