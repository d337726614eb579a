//! A line on the terminal while work goes on.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use dice::Monitor;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// Standard output. The first write to it ends the progress line.
struct Output<'a> {
    /// Whether the line is on the screen. `None` once it has ended.
    is_shown: &'a Mutex<Option<bool>>,
}

impl Output<'_> {
    fn end_progress(&self) {
        if self.is_shown.lock().unwrap().take() == Some(true) {
            write!(io::stderr(), "{ERASE_LINE}").ok();
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.end_progress();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.end_progress();
        io::stdout().flush()
    }
}

/// Runs `work` with standard output, and shows its progress if that takes over a second.
pub fn showing<R>(work: impl FnOnce(&mut dyn Write) -> R) -> R {
    let (monitor, is_shown) = (&Monitor::new(), &Mutex::new(Some(false)));
    std::thread::scope(|threads| {
        let (_working, done) = channel::<()>();
        if io::stderr().is_terminal() {
            threads.spawn(move || {
                let mut start = Instant::now();
                while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if monitor.steps() == 0 {
                        // Waiting for input is not work.
                        start = Instant::now();
                    } else if start.elapsed() + TICK >= PATIENCE
                        && let Some(is_shown) = &mut *is_shown.lock().unwrap()
                    {
                        let (seconds, steps) = (start.elapsed().as_secs_f64(), monitor.steps());
                        let line = format!(
                            "working: {seconds:.0} s, {} million steps",
                            steps / 1_000_000
                        );
                        *is_shown = write!(io::stderr(), "{ERASE_LINE}{line}").is_ok();
                    }
                }
            });
        }
        let mut output = Output { is_shown };
        let result = monitor.watch(|| work(&mut output));
        output.end_progress();
        result
    })
}
