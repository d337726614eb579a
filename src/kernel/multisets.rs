//! The keeps of one kind of die, numbered.

use std::ops::Range;

use super::multiset_count;

/// Every multiset of up to some number of faces, numbered by size and then by ascending list.
///
/// The empty multiset is 0, and the numbering for fewer dice is a prefix of that for more.
#[derive(Clone)]
pub(crate) struct Multisets {
    faces: usize,
    /// The first multiset of each size, and then the number of multisets.
    starts: Vec<u32>,
    /// For each multiset with room for a die and each face: the multiset with that face added.
    larger: Vec<u32>,
    /// For each multiset: itself without its highest face, and that face.
    origins: Vec<(u32, u32)>,
}

impl Multisets {
    /// The caller has checked that the multisets fit in memory, and their number in a `u32`.
    pub(crate) fn new(faces: usize, dice: usize) -> Multisets {
        let smaller_than = |size: usize| size.checked_sub(1).map_or(0, |most| up_to(faces, most));
        let starts: Vec<u32> = (0..=dice + 1).map(smaller_than).collect();
        let with_room = starts[dice] as usize;
        let mut larger: Vec<u32> = Vec::with_capacity(with_room * faces);
        let mut origins = Vec::with_capacity(starts[dice + 1] as usize);
        origins.push((0, 0));
        for multiset in 0..with_room {
            let (rest, highest) = origins[multiset];
            // Adding a lower face first, and the highest again after it, uses only earlier rows.
            for face in 0..highest as usize {
                let earlier = larger[rest as usize * faces + face] as usize;
                larger.push(larger[earlier * faces + highest as usize]);
            }
            let first_new = origins.len() as u32;
            origins.extend((highest..faces as u32).map(|face| (multiset as u32, face)));
            larger.extend(first_new..origins.len() as u32);
        }
        Multisets {
            faces,
            starts,
            larger,
            origins,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(crate) fn of_size(&self, size: usize) -> Range<usize> {
        self.starts[size] as usize..self.starts[size + 1] as usize
    }

    pub(crate) fn size(&self, multiset: usize) -> usize {
        self.starts
            .partition_point(|&start| start as usize <= multiset)
            - 1
    }

    /// The multisets with one more die, by its face. There must be room for it.
    #[inline]
    pub(crate) fn larger(&self, multiset: usize) -> &[u32] {
        &self.larger[multiset * self.faces..][..self.faces]
    }

    #[inline]
    pub(crate) fn with(&self, multiset: usize, face: usize) -> usize {
        self.larger(multiset)[face] as usize
    }

    /// The faces of a multiset, descending.
    pub(crate) fn faces(&self, mut multiset: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (rest, highest) = (multiset > 0).then(|| self.origins[multiset])?;
            multiset = rest as usize;
            Some(highest as usize)
        })
    }

    /// The union of `base` with each multiset of up to `most` faces, in their order.
    pub(crate) fn unions(&self, base: usize, most: usize) -> Vec<usize> {
        let origins = &self.origins[..self.of_size(most).end];
        let mut unions = Vec::with_capacity(origins.len());
        unions.push(base);
        for &(rest, highest) in &origins[1..] {
            unions.push(self.with(unions[rest as usize], highest as usize));
        }
        unions
    }
}

/// The multisets of up to `most` faces: those of exactly `most`, with a blank as one more face.
fn up_to(faces: usize, most: usize) -> u32 {
    multiset_count(faces as u64 + 1, most as u64) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multisets_are_numbered_by_size_and_then_by_list() {
        for (faces, dice) in [(1, 0), (1, 4), (3, 0), (2, 7), (6, 5), (9, 2)] {
            let multisets = Multisets::new(faces, dice);
            let ascending = |multiset| {
                let mut list: Vec<_> = multisets.faces(multiset).collect();
                list.reverse();
                list
            };
            let lists: Vec<_> = (0..multisets.len()).map(ascending).collect();
            assert!(lists.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b)));
            for (multiset, list) in lists.iter().enumerate() {
                assert_eq!(multisets.size(multiset), list.len());
                for face in (0..faces).filter(|_| list.len() < dice) {
                    let mut expected = [list, &[face][..]].concat();
                    expected.sort();
                    assert_eq!(lists[multisets.with(multiset, face)], expected);
                }
            }
        }
    }
}
