//! The command line.

use dice::notation::Options;
use dice::report::View;

use crate::common::{self, Line, Result, quoted};

pub const USAGE: &str = "\
usage: odds [FLAGS] [EXPRESSION]...

Prints the exact odds of each expression, side by side. Quote one that has spaces or symbols.
Without expressions it reads one a line from standard input.

  --at-least  give the chance of each outcome or higher
  --at-most   give the chance of each outcome or lower
  --exact     add exact fractions to the table
  --csv       write every outcome as CSV
  --svg       write a chart as SVG
  --depth N   allow an exploding die N extra rolls (default 9)

examples: odds 4d6kh3 3d6
          odds --at-least '2d20kh1 + 5' '8d6!'
          odds --svg 2d6 d12 > chart.svg";

#[derive(Default)]
pub struct Request {
    pub lines: Vec<Line>,
    pub view: Option<(&'static str, View)>,
    pub format: Option<(&'static str, Format)>,
    pub exact: bool,
    pub options: Options,
}

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Svg,
}

/// `None` for `--help`. Anything that is not a flag is an expression, so `-d6` needs no escape.
pub fn read_request() -> Result<Option<Request>> {
    let mut request = Request::default();
    let mut arguments = common::arguments()?.into_iter();
    while let Some(text) = arguments.next() {
        match text.as_str() {
            "--help" | "-h" => return Ok(None),
            "--at-least" => choose(&mut request.view, "--at-least", View::AtLeast)?,
            "--at-most" => choose(&mut request.view, "--at-most", View::AtMost)?,
            "--csv" => choose(&mut request.format, "--csv", Format::Csv)?,
            "--svg" => choose(&mut request.format, "--svg", Format::Svg)?,
            "--exact" => request.exact = true,
            "--" => {}
            flag if flag == "--depth" || flag.starts_with("--depth=") => {
                let attached = flag.strip_prefix("--depth=").map(String::from);
                let depth = attached.or_else(|| arguments.next()).unwrap_or_default();
                let wrong = |_| {
                    format!(
                        "--depth needs a number from 0 to {}, not {}",
                        u32::MAX,
                        quoted(&depth)
                    )
                };
                request.options = request.options.depth(depth.parse().map_err(wrong)?);
            }
            flag if flag.starts_with("--") => {
                return Err(format!("unknown flag {}\n\n{USAGE}", quoted(flag)).into());
            }
            _ => request.lines.push(Line { number: None, text }),
        }
    }
    if request.lines.is_empty() {
        request.lines = common::input_lines(USAGE)?;
        request.lines.retain(|line| !line.text.starts_with('#'));
    }
    if request.lines.is_empty() {
        return Err("the input has only comments".into());
    }
    Ok(Some(request))
}

fn choose<T>(choice: &mut Option<(&str, T)>, flag: &'static str, value: T) -> Result {
    match choice.replace((flag, value)) {
        Some((other, _)) if other != flag => {
            Err(format!("give {other} or {flag}, not both").into())
        }
        _ => Ok(()),
    }
}
