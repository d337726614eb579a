//! The best faces, circles of dice, and dice with a given sum.

use dice::design::{
    Circle, CircleSearch, Closest, Constraints, Design, Objective, PairSearch, SumSearch, Ties,
    optimize_faces,
};
use dice::{Die, Distribution, d};

pub fn contest_die() -> Design {
    let opponents = [[0, 0, 0, 8, 8, 8], [1, 1, 4, 5, 6, 7]].map(|f| Die::from_faces(f).unwrap());
    let objective = Objective::win_against(opponents, Ties::VoidRound);
    optimize_faces(&Constraints::new(6, 0..=8).sum(24), &objective).unwrap()
}

/// Two dice with the faces 7i² + 3i and 11i² + 5i + 1, modulo 2 `faces` + 1.
pub fn quadratic_opponents(faces: u32) -> [Die; 2] {
    let n = i64::from(faces);
    [[7, 3, 0], [11, 5, 1]].map(|[a, b, c]| {
        Die::from_faces((0..n).map(|i| (a * i * i + b * i + c) % (2 * n + 1))).unwrap()
    })
}

/// The best die with values up to twice its `faces`, whose mean is 45% of that.
pub fn best_die(faces: u32, opponents: &[Die]) -> Design {
    let n = i64::from(faces);
    let constraints = Constraints::new(faces, 0..=2 * n).sum(n * n * 9 / 10);
    optimize_faces(
        &constraints,
        &Objective::win_against(opponents, Ties::VoidRound),
    )
    .unwrap()
}

/// Eight random d20 with faces in 0..=40 that add up to 400.
pub fn rivals(seed: u64) -> Vec<Die> {
    let mut state = seed;
    let mut face = move || {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as i64 % 41
    };
    let lists = std::iter::repeat_with(|| Vec::from_iter((0..20).map(|_| face())));
    let fair = lists.filter(|faces| faces.iter().sum::<i64>() == 400);
    fair.take(8)
        .map(|faces| Die::from_faces(faces).unwrap())
        .collect()
}

pub fn worst_case(rivals: &[Die]) -> Design {
    let objective = Objective::worst_against(rivals, Ties::Lose);
    optimize_faces(&Constraints::new(20, 0..=40).sum(400), &objective).unwrap()
}

pub fn equilibrium(faces: u32, highest: i64, sum: i64) -> Distribution<Die> {
    dice::design::equilibrium(&Constraints::new(faces, 0..=highest).sum(sum)).unwrap()
}

pub fn closest_to_3d6() -> Closest {
    let search = SumSearch::new(vec![Constraints::new(6, 1..=12); 2]);
    search.closest_to(d(6).sum_of(3).unwrap()).unwrap()
}

pub fn circle(dice: u32, faces: u32) -> Circle {
    CircleSearch::new(dice, faces).strongest().unwrap()
}

pub fn pairs(sides: u32) -> Vec<(Die, Die)> {
    pairs_of(sides, sides)
}

pub fn pairs_of(first: u32, second: u32) -> Vec<(Die, Die)> {
    let search = PairSearch::new(first, second);
    search.summing_to(d(first) + d(second)).unwrap()
}
