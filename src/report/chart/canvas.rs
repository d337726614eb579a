//! SVG shapes. All text passes through here, and is escaped.

use std::fmt;

use unicode_width::UnicodeWidthStr;

pub(super) const MARGIN: f64 = 18.0;
pub(super) const LINE_HEIGHT: f64 = 22.0;

/// Generous guesses at the width of a character, since the reader's font is unknown.
const COLUMN_WIDTH: f64 = 7.6;
const NOTE_COLUMN_WIDTH: f64 = 6.0;
const NOTE_LINE_HEIGHT: f64 = 15.0;

const INK: &str = "#222";
const FAINT_INK: &str = "#595959";
const GRID: &str = "#e2e2e2";

/// Okabe and Ito's palette for colour-blind readers, without its yellow, which is faint on white.
const COLOURS: [&str; 7] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#56b4e9", "#d55e00",
];
/// From the fifth curve on, colour alone is not enough.
const DASHES: [&str; 3] = ["7 4", "2 3", "10 3 2 3"];
const SOLID_CURVES: usize = 4;
/// The red, green and blue of the lightest and the darkest box of a heat map.
const SHADES: [(f64, f64); 3] = [(232.0, 0.0), (242.0, 72.0), (250.0, 140.0)];

pub(super) type Point = (f64, f64);

/// How one distribution is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    colour: &'static str,
    dashes: &'static str,
}

impl Pen {
    pub(super) fn nth(index: usize) -> Pen {
        Pen {
            colour: COLOURS[index % COLOURS.len()],
            dashes: index
                .checked_sub(SOLID_CURVES)
                .map_or("none", |later| DASHES[later % DASHES.len()]),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Canvas {
    pub(super) width: f64,
    markup: String,
}

impl Canvas {
    pub(super) fn new(width: u32) -> Canvas {
        let (width, markup) = (width.into(), String::new());
        Canvas { width, markup }
    }

    /// The columns of text that fit this share of the width.
    pub(super) fn columns(&self, share: f64) -> usize {
        (self.width * share / COLUMN_WIDTH) as usize
    }

    /// Writes the document, with the `notes` under the baseline `bottom`.
    pub(super) fn finish(
        mut self,
        title: &str,
        mut bottom: f64,
        notes: impl IntoIterator<Item = String>,
        out: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let columns = ((self.width - 2.0 * MARGIN) / NOTE_COLUMN_WIDTH) as usize;
        for note in notes {
            bottom += LINE_HEIGHT - NOTE_LINE_HEIGHT;
            for line in wrapped(&note, columns) {
                bottom += NOTE_LINE_HEIGHT;
                let place = format!(r#"x="{MARGIN}" y="{bottom:.1}""#);
                self.label(
                    format!(r#"{place} font-size="11" fill="{FAINT_INK}""#),
                    &line,
                );
            }
        }
        let (width, height) = (self.width, (bottom + MARGIN).ceil());
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13">"#
        )?;
        writeln!(out, "<title>{}</title>", escaped(title))?;
        // An opaque background keeps the contrast the same on light and dark pages.
        writeln!(out, r#"<rect {size} rx="6" fill="white"/>"#)?;
        writeln!(out, "{}</svg>", self.markup)
    }

    pub(super) fn text(&mut self, (x, y): Point, anchor: Anchor, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        self.label(
            format!(r#"x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{INK}""#),
            text,
        );
    }

    /// Text that reads upwards, centred on a point.
    pub(super) fn upright_text(&mut self, (x, y): Point, text: &str) {
        self.label(format!(r#"transform="translate({x:.1} {y:.1}) rotate(-90)" text-anchor="middle" fill="{INK}""#), text);
    }

    /// A box that is darker for a larger `share` of 1, with a `tip` that shows on hovering.
    pub(super) fn shaded(
        &mut self,
        (x, y): Point,
        size: (f64, f64),
        share: f64,
        figure: &str,
        tip: &str,
    ) {
        let (width, height) = size;
        let [red, green, blue] = SHADES.map(|(light, dark)| (light + share * (dark - light)) as u8);
        self.element(format!(
            r#"<g><title>{}</title><rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="rgb({red},{green},{blue})"/>"#,
            escaped(tip)
        ));
        if !figure.is_empty() {
            let (x, y) = (x + width / 2.0, y + height / 2.0 + 3.5);
            let ink = if share > 0.62 { "white" } else { "black" };
            let place = format!(r#"x="{x:.1}" y="{y:.1}" text-anchor="middle""#);
            self.label(format!(r#"{place} font-size="10" fill="{ink}""#), figure);
        }
        self.element("</g>".into());
    }

    pub(super) fn axis_line(&mut self, from: Point, to: Point) {
        self.line(from, to, FAINT_INK);
    }

    pub(super) fn grid_line(&mut self, from: Point, to: Point) {
        self.line(from, to, GRID);
    }

    pub(super) fn curve(&mut self, points: &[Point], Pen { colour, dashes }: Pen, thickness: f64) {
        let points: Vec<_> = points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        self.element(format!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{thickness}" stroke-dasharray="{dashes}" stroke-linejoin="round"/>"#,
            points.join(" ")
        ));
    }

    pub(super) fn dot(&mut self, (x, y): Point, Pen { colour, .. }: Pen) {
        self.element(format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#
        ));
    }

    pub(super) fn bar(
        &mut self,
        (x, y): Point,
        (width, height): (f64, f64),
        Pen { colour, .. }: Pen,
    ) {
        self.element(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#
        ));
    }

    fn line(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        self.element(format!(
            r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}"/>"#
        ));
    }

    fn label(&mut self, attributes: String, text: &str) {
        self.element(format!("<text {attributes}>{}</text>", escaped(text)));
    }

    fn element(&mut self, element: String) {
        self.markup.extend([&element, "\n"]);
    }
}

pub(super) fn text_width(text: &str) -> f64 {
    let broad = text
        .chars()
        .filter(|c| c.is_uppercase() || "mw@%…".contains(*c))
        .count();
    COLUMN_WIDTH * text.width() as f64 + 3.0 * broad as f64
}

/// Lines of whole words.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < columns => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
