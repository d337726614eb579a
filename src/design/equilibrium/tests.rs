//! The exact method needs no help from floating point, and mends any basis that it is given.

use super::*;

#[test]
fn any_first_basis_leads_to_an_equilibrium() {
    for (faces, top, sum) in [(3, 6, 9), (4, 7, 13), (6, 8, 24), (5, 9, 17)] {
        let constraints = Constraints::new(faces, 0..=top).sum(sum);
        let all = Vec::from_iter(constraints.dice().unwrap().map(Result::unwrap));
        for (support, tight) in [
            (vec![], vec![]),
            (vec![1, 2], vec![0]),
            (vec![0, 1, 2], vec![1, 2]),
        ] {
            let mut game = MatrixGame::new(&constraints).unwrap();
            all[..2]
                .iter()
                .for_each(|die| game.add(die.clone()).unwrap());
            let mixture = game.solve(GameBasis { support, tight }).unwrap();
            for die in &all {
                let margin = |other: &Die| -> i64 {
                    let pairs = die
                        .faces()
                        .iter()
                        .flat_map(|a| other.faces().iter().map(move |b| (a - b).signum()));
                    pairs.sum()
                };
                assert!(
                    mixture.mean_of(margin) <= 0.into(),
                    "{die} beats {mixture:?}"
                );
            }
        }
    }
}
