//! Sweeps a grid of everyday rolls at the default limits, and prints the worst cells.
//!
//! Arguments select the cells whose names contain one of them, and print every such cell.

use std::time::Instant;

use dice::{Distribution, Expr, Monitor, Pool, Result, d};

const COUNTS: [u32; 3] = [4, 20, 100];
const SIDES: [u32; 3] = [6, 10, 20];
const ROLLINGS: [&str; 6] = ["", "ro1", "!", "!!", "!p", "ro1!"];
const MIXTURES: [&[u32]; 2] = [&[6, 8], &[4, 6, 12, 20]];
/// The rolls of an exploding die, at the default depth.
const ROLLS: u32 = 10;

const WORST: usize = 12;
/// Quicker cells say little about rates.
const MEASURABLE_SECONDS: f64 = 0.005;
/// One interruption could spoil a quicker time, so that is the best of three.
const REPEAT_BELOW_SECONDS: f64 = 0.05;

/// A keep or drop: its notation, and the highest and lowest dice that it drops of a plain pool.
struct Selection(String, [u32; 2]);

struct Cell {
    name: String,
    seconds: f64,
    steps: u64,
    is_refused: bool,
    /// The size of the answer: measured, or else an upper bound.
    bytes: f64,
}

fn selections(count: u32) -> Vec<Selection> {
    let mut all = vec![
        Selection(String::new(), [0, 0]),
        Selection("kl3".into(), [count - 3, 0]),
    ];
    for kept in [1, 3, count / 2] {
        all.push(Selection(format!("kh{kept}"), [0, count - kept]));
    }
    all.push(Selection("dh1".into(), [1, 0]));
    all.extend([1, 3].map(|dice| Selection(format!("dl{dice}"), [0, dice])));
    all.push(Selection("dh1dl1".into(), [1, 1]));
    all
}

fn measure(name: String, most_bytes: f64, work: impl Fn() -> Result<Distribution>) -> Cell {
    let first = measure_once(name, most_bytes, &work);
    if !(MEASURABLE_SECONDS..REPEAT_BELOW_SECONDS).contains(&first.seconds) {
        return first;
    }
    let again = (0..2).map(|_| measure_once(String::new(), most_bytes, &work).seconds);
    let seconds = again.fold(first.seconds, f64::min);
    Cell { seconds, ..first }
}

fn measure_once(name: String, most_bytes: f64, work: impl Fn() -> Result<Distribution>) -> Cell {
    let (monitor, start) = (Monitor::new(), Instant::now());
    let answer = monitor.watch(work);
    let seconds = start.elapsed().as_secs_f64();
    let bytes = match &answer {
        Ok(odds) => odds.outcomes().len() as f64 * (8.0 + odds.total_weight().bits() as f64 / 8.0),
        Err(error) if error.is_too_large() => most_bytes,
        Err(error) => panic!("{name}: {error}"),
    };
    Cell {
        name,
        seconds,
        steps: monitor.steps(),
        is_refused: answer.is_err(),
        bytes,
    }
}

fn sweep_text(count: u32, is_wanted: &impl Fn(&str) -> bool, cells: &mut Vec<Cell>) {
    for (sides, rolling) in SIDES
        .into_iter()
        .flat_map(|it| ROLLINGS.map(|how| (it, how)))
    {
        let rolls = if rolling.contains('!') { ROLLS } else { 1 };
        let bits_each = f64::from(sides).log2() * if rolling.contains("ro") { 2.0 } else { 1.0 };
        for Selection(selection, [highest, lowest]) in selections(count) {
            let adds_dice = !selection.starts_with('k') || rolling == "!!";
            let dice = (count - highest - lowest) * if adds_dice { rolls } else { 1 };
            for (scoring, span) in [(String::new(), sides), (format!("cs>={}", sides - 1), 1)] {
                let name = format!("{count}d{sides}{rolling}{selection}{scoring}");
                if is_wanted(&name) {
                    let bytes = f64::from(dice * span) * f64::from(count * rolls) * bits_each / 8.0;
                    let roll: Expr = name.parse().unwrap();
                    cells.push(measure(name, bytes, || roll.distribution()));
                }
            }
        }
    }
}

fn sweep_mixed(count: u32, is_wanted: &impl Fn(&str) -> bool, cells: &mut Vec<Cell>) {
    for (mixture, step) in MIXTURES.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let each = count / mixture.len() as u32;
        let dice = || (0..).map(|it| it * step).zip(mixture);
        let names: Vec<_> = dice()
            .map(|(bonus, it)| format!("{each}(d{it}+{bonus})"))
            .collect();
        for Selection(selection, [highest, lowest]) in selections(count) {
            let name = format!("{{{}}}{selection}", names.join(", "));
            let pool = dice().fold(Pool::new(d(1), 0), |pool, (bonus, &it)| {
                pool.with(d(it) + bonus, each)
            });
            let pool = pool.drop_highest(highest).drop_lowest(lowest);
            if is_wanted(&name) {
                cells.push(measure(name, f64::from(20 * count * count), || pool.sum()));
            }
        }
    }
}

fn print<'a>(
    title: &str,
    cells: impl Iterator<Item = &'a Cell>,
    most: usize,
    badness: fn(&Cell) -> f64,
) {
    let mut cells: Vec<_> = cells.collect();
    cells.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
    println!(
        "\n{title}\n\n| Roll | Time | Answer | ns a byte | ns a step |\n|---|--:|--:|--:|--:|"
    );
    for cell in cells.into_iter().take(most) {
        let (name, ms, kb) = (&cell.name, cell.seconds * 1e3, cell.bytes / 1e3);
        let refused = if cell.is_refused {
            "refused, up to "
        } else {
            ""
        };
        let (per_byte, per_step) = (ns_per_byte(cell), ns_per_step(cell));
        println!("| `{name}` | {ms:.2} ms | {refused}{kb:.1} kB | {per_byte:.0} | {per_step:.2} |");
    }
}

fn ns_per_byte(cell: &Cell) -> f64 {
    cell.seconds * 1e9 / cell.bytes
}

fn ns_per_step(cell: &Cell) -> f64 {
    cell.seconds * 1e9 / cell.steps as f64
}

fn main() {
    let filters: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with("--"))
        .collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let mut cells = Vec::new();
    for count in COUNTS {
        sweep_text(count, &is_wanted, &mut cells);
        sweep_mixed(count, &is_wanted, &mut cells);
    }
    let seconds: f64 = cells.iter().map(|cell| cell.seconds).sum();
    println!("{} cells in {seconds:.1} s", cells.len());
    if !filters.is_empty() {
        return print("The selected cells", cells.iter(), usize::MAX, |cell| {
            cell.seconds
        });
    }
    let refused = cells.iter().filter(|cell| cell.is_refused);
    print(
        "Refused, smallest answer first",
        refused,
        usize::MAX,
        |cell| -cell.bytes,
    );
    let timed = || {
        cells
            .iter()
            .filter(|it| !it.is_refused && it.seconds > MEASURABLE_SECONDS)
    };
    print("The slowest", timed(), WORST, |cell| cell.seconds);
    print("The most time for each byte", timed(), WORST, ns_per_byte);
    print(
        "The most time for each step",
        timed(),
        WORST / 2,
        ns_per_step,
    );
    print("The least time for each step", timed(), WORST / 2, |cell| {
        -ns_per_step(cell)
    });
}
