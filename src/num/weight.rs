//! Natural numbers as the layers above the kernel see them: with their limbs hidden.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::limbs;

/// A natural number, borrowed from a table or an [`Accumulator`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight<'a>(&'a [u64]);

impl<'a> Weight<'a> {
    pub(crate) const ZERO: Weight<'static> = Weight(&[]);
    pub(crate) const ONE: Weight<'static> = Weight(&[1]);

    #[inline]
    pub(crate) fn from_limbs(limbs: &'a [u64]) -> Self {
        Weight(limbs)
    }

    #[inline]
    pub(crate) fn from_word(word: &'a u64) -> Self {
        Weight(std::slice::from_ref(word))
    }

    #[inline]
    pub(crate) fn limbs(self) -> &'a [u64] {
        self.0
    }

    /// The words that it is stored in, for prices.
    #[inline]
    pub(crate) fn width(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        limbs::is_zero(self.0)
    }

    /// How many of its lowest words are zero, as up to half are in the powers of an even total.
    #[inline]
    pub(crate) fn low_zeros(self) -> usize {
        self.0.iter().take_while(|&&limb| limb == 0).count()
    }

    pub(crate) fn bits(self) -> u64 {
        limbs::bits(self.0)
    }

    /// The same number, quicker to compare and multiply again and again.
    #[inline]
    pub(crate) fn trimmed(self) -> Self {
        Weight(limbs::trimmed(self.0))
    }

    /// `None` if it does not fit a word.
    #[inline]
    pub(crate) fn to_word(self) -> Option<u64> {
        match *limbs::trimmed(self.0) {
            [] => Some(0),
            [word] => Some(word),
            _ => None,
        }
    }

    pub(crate) fn to_big(self) -> BigUint {
        limbs::to_big(self.0)
    }
}

impl Ord for Weight<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        limbs::compare(self.0, other.0)
    }
}

impl PartialOrd for Weight<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Weight<'_> {
    fn eq(&self, other: &Self) -> bool {
        limbs::trimmed(self.0) == limbs::trimmed(other.0)
    }
}

impl Eq for Weight<'_> {}

/// An owned [`Weight`] of a fixed width, which sums can be added to with no allocation.
#[derive(Clone, Debug)]
pub(crate) struct Accumulator(Vec<u64>);

impl Accumulator {
    pub(crate) fn zero(width: usize) -> Self {
        Accumulator(vec![0; width])
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline]
    pub(crate) fn weight(&self) -> Weight<'_> {
        Weight(&self.0)
    }

    #[inline]
    pub(crate) fn add(&mut self, addend: Weight<'_>) {
        limbs::add(&mut self.0, addend.0);
    }

    #[inline]
    pub(crate) fn add_product(&mut self, a: Weight<'_>, b: Weight<'_>) {
        limbs::add_product(&mut self.0, a.0, b.0);
    }

    /// A uniform number below `bound`, whose top word is not zero: draws of as many bits are
    /// tried until one is, two on average at worst.
    #[cfg(feature = "rand")]
    pub(crate) fn below(bound: Weight<'_>, mut random_word: impl FnMut() -> u64) -> Self {
        let (top, mut ticket) = (bound.width() - 1, Accumulator::zero(bound.width()));
        loop {
            ticket.0.fill_with(&mut random_word);
            ticket.0[top] >>= bound.0[top].leading_zeros();
            if ticket.weight() < bound {
                return ticket;
            }
        }
    }

    pub(crate) fn to_big(&self) -> BigUint {
        limbs::to_big(&self.0)
    }
}

impl From<&BigUint> for Accumulator {
    fn from(value: &BigUint) -> Self {
        Accumulator(value.to_u64_digits())
    }
}
