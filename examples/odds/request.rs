//! The command line.

use std::ops::RangeInclusive;

use dice::notation::Options;
use dice::report::View;

use crate::common::{self, Line, Result, quoted};

pub const USAGE: &str = include_str!("usage.txt").trim_ascii_end();
const MOST_SWEPT: u64 = 10_000;

/// A variable, and the values that it takes in turn.
pub type Swept = (String, RangeInclusive<i64>);

#[derive(Default)]
pub struct Request {
    pub lines: Vec<Line>,
    pub view: Option<(&'static str, View)>,
    pub format: Option<(&'static str, Format)>,
    pub exact: bool,
    pub explain: bool,
    pub options: Options,
    pub values: Vec<(String, i64)>,
    pub swept: Option<Swept>,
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
        let (flag, attached) = match text.split_once('=') {
            Some((flag @ ("--depth" | "--dialect" | "--set"), value)) => (flag, Some(value.into())),
            _ => (text.as_str(), None),
        };
        let value = || attached.or_else(|| arguments.next()).unwrap_or_default();
        match flag {
            "--help" | "-h" => return Ok(None),
            "--at-least" => choose(&mut request.view, "--at-least", View::AtLeast)?,
            "--at-most" => choose(&mut request.view, "--at-most", View::AtMost)?,
            "--csv" => choose(&mut request.format, "--csv", Format::Csv)?,
            "--svg" => choose(&mut request.format, "--svg", Format::Svg)?,
            "--exact" => request.exact = true,
            "--" => {}
            "--explain" => request.explain = true,
            "--dialect" => request.options = request.options.dialect(value().parse()?),
            "--set" => request.set(&value())?,
            "--depth" => {
                let (depth, most) = (value(), u32::MAX);
                let wrong = |_| {
                    format!(
                        "--depth needs a number from 0 to {most}, not {}",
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
    if let (Some((flag, _)), Some(_)) = (request.view, &request.swept) {
        return Err(format!("a sweep has no {flag}; put the comparison in the roll").into());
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

impl Request {
    pub fn variables(&self) -> impl Iterator<Item = &String> {
        let swept = self.swept.iter().map(|(name, _)| name);
        self.values.iter().map(|(name, _)| name).chain(swept)
    }

    fn set(&mut self, setting: &str) -> Result {
        let wrong = || format!("--set needs NAME=N or NAME=A..B, not {}", quoted(setting));
        let number = |text: &str| text.trim().parse::<i64>().map_err(|_| wrong());
        let (name, value) = setting.split_once('=').ok_or_else(wrong)?;
        let name = name.trim().trim_start_matches('@').to_lowercase();
        if self.variables().any(|earlier| *earlier == name) {
            return Err(format!("--set names {} twice", quoted(name)).into());
        }
        let Some((first, last)) = value.split_once("..") else {
            self.values.push((name, number(value)?));
            return Ok(());
        };
        let (first, last) = (number(first)?, number(last.trim_start_matches('='))?);
        if last < first || last.abs_diff(first) >= MOST_SWEPT {
            return Err(format!("a sweep runs upwards, over at most {MOST_SWEPT} values").into());
        }
        match self.swept.replace((name, first..=last)) {
            Some(_) => Err("only one variable can be swept".into()),
            None => Ok(()),
        }
    }
}

fn choose<T>(choice: &mut Option<(&str, T)>, flag: &'static str, value: T) -> Result {
    match choice.replace((flag, value)) {
        Some((other, _)) if other != flag => {
            Err(format!("give {other} or {flag}, not both").into())
        }
        _ => Ok(()),
    }
}
