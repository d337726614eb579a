//! Timing, and the table of results.

use std::hint::black_box;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

/// A peer that takes longer is stopped.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// How long quick work is repeated for, to find its best time.
const REPEAT_FOR: Duration = Duration::from_secs(1);
const FRESH_PROCESSES: usize = 3;

/// The best time for some work, and its answer as text that a peer can reproduce.
pub struct Timing {
    pub seconds: f64,
    pub answer: String,
}

/// Times Rust code. Freeing the result is not timed, here or in Python.
pub fn time<R>(mut work: impl FnMut() -> R, answer: impl FnOnce(&R) -> String) -> Timing {
    let started = Instant::now();
    let mut best = Duration::MAX;
    loop {
        let start = Instant::now();
        let result = black_box(work());
        best = best.min(start.elapsed());
        if started.elapsed() >= REPEAT_FOR {
            let (seconds, answer) = (best.as_secs_f64(), answer(&result));
            return Timing { seconds, answer };
        }
    }
}

/// Times a script in `python/`, given as its name and arguments. `None` if it ran out of time.
pub fn python(command: &str) -> Option<Timing> {
    let started = Instant::now();
    let mut best = python_once(command)?;
    for _ in 1..FRESH_PROCESSES {
        if started.elapsed() > PATIENCE / 6 {
            break;
        }
        best.seconds = best.seconds.min(python_once(command)?.seconds);
    }
    Some(best)
}

fn python_once(command: &str) -> Option<Timing> {
    let mut child = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python"))
        .args(command.split_whitespace())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Python should start");
    // The script's start-up is not part of its time, so it gets a little longer.
    let Some(status) = child.wait_timeout(PATIENCE + PATIENCE / 12).unwrap() else {
        child.kill().unwrap();
        child.wait().unwrap();
        return None;
    };
    assert!(status.success(), "`{command}` failed");
    let output = std::io::read_to_string(child.stdout.take().unwrap()).unwrap();
    let (seconds, answer) = output
        .trim()
        .split_once('\n')
        .expect("a time, then an answer");
    Some(Timing {
        seconds: seconds.parse().unwrap(),
        answer: answer.into(),
    })
}

/// A Markdown table, printed as it is measured.
pub struct Table {
    filters: Vec<String>,
    disagreements: u32,
}

/// One piece of work that we have timed, ready for its peers.
pub struct Row<'a> {
    table: &'a mut Table,
    work: String,
    /// `None` if the row was not asked for.
    ours: Option<Timing>,
}

impl Table {
    pub fn new(filters: Vec<String>) -> Table {
        println!("| Work | dice | Peer | Its time | Ratio | Target |\n|---|--:|---|--:|--:|--:|");
        Table {
            filters,
            disagreements: 0,
        }
    }

    pub fn row(&mut self, area: &str, work: &str, ours: impl FnOnce() -> Timing) -> Row<'_> {
        let matches = |filter: &String| area == filter || work.contains(filter);
        let is_wanted = self.filters.is_empty() || self.filters.iter().any(matches);
        Row {
            table: self,
            work: work.into(),
            ours: is_wanted.then(ours),
        }
    }

    pub fn finish(self) -> ExitCode {
        if self.disagreements == 0 {
            return ExitCode::SUCCESS;
        }
        eprintln!("{} answers disagree", self.disagreements);
        ExitCode::FAILURE
    }
}

impl Row<'_> {
    /// Times a peer, which we aim to beat `target` times over. `None` is a peer out of time.
    pub fn peer(self, name: &str, target: f64, theirs: impl FnOnce() -> Option<Timing>) -> Self {
        let Some(ours) = &self.ours else { return self };
        let theirs = theirs();
        if let Some(theirs) = theirs
            .as_ref()
            .filter(|theirs| theirs.answer != ours.answer)
        {
            eprintln!(
                "{}: we say {}, {name} says {}",
                self.work, ours.answer, theirs.answer
            );
            self.table.disagreements += 1;
        }
        let (over, seconds) = theirs.map_or(("> ", PATIENCE.as_secs_f64()), |t| ("", t.seconds));
        let ratio = seconds / ours.seconds;
        println!(
            "| {} | {} | {name} | {over}{} | {over}{}× | {target}×{} |",
            self.work,
            duration(ours.seconds),
            duration(seconds),
            three_figures(ratio),
            if ratio < target { " (missed)" } else { "" },
        );
        self
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", three_figures(seconds * 1e6)),
        ..1.0 => format!("{} ms", three_figures(seconds * 1e3)),
        _ => format!("{} s", three_figures(seconds)),
    }
}

fn three_figures(value: f64) -> String {
    let places = 2 - value.log10().floor() as i32;
    let rounded = (value * 10f64.powi(places)).round() / 10f64.powi(places);
    format!("{rounded:.*}", places.max(0) as usize)
}
