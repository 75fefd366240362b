//! One chart's page: its title, legend, notes and colours.

use feedzone_analysis::numbers::round;
use feedzone_model::format;
use svg::node::element::{Circle, Description, Path, Rectangle, Style, Text, Title};
use svg::{Document, Node};

use super::Drawing;
use crate::words::clipped;

pub(super) const WIDTH: f64 = 360.0;
const HEIGHT: f64 = 320.0;
pub(super) const MARGIN: f64 = 12.0;
const LINE: f64 = 16.0;

/// An image cannot see the page's theme, only the reader's. So it brings its own background, and
/// stays legible where the two differ. The hues are Okabe and Ito's, lightened for the dark.
const STYLE: &str = "\
svg{font:12px -apple-system,BlinkMacSystemFont,Segoe UI,Roboto,Helvetica,Arial,sans-serif;color:#1f2328}\
text,rect,circle{fill:currentColor}\
path{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}\
.page{fill:#fff;stroke:#d0d7de}.grid{stroke:#e4e8ec;stroke-width:1}.rule{stroke-width:1}\
.title{font-size:15px;font-weight:600}.bold{font-weight:600}.small{font-size:11px}\
.dashed{stroke-dasharray:4 3}.faint{opacity:.55}.band{fill:currentColor;stroke:none;opacity:.2}\
.ring{fill:#fff;stroke:currentColor;stroke-width:2}.bar{stroke:#fff;stroke-width:.8}.inverse{fill:#fff}\
.halo{stroke:#fff;stroke-width:3;stroke-linejoin:round;paint-order:stroke}\
.grey{color:#59636e}.blue{color:#0072b2}.red{color:#c95400}.green{color:#00875f}\
.yellow{color:#e69f00}.purple{color:#cc79a7}\
@media(prefers-color-scheme:dark){svg{color:#e6edf3}\
.page{fill:#0d1117;stroke:#3d444d}.grid{stroke:#262c36}.ring,.inverse{fill:#0d1117}.bar,.halo{stroke:#0d1117}\
.grey{color:#9ea7b3}.blue{color:#56b4e9}.red{color:#f0803c}.green{color:#2fc79a}\
.yellow{color:#f0e442}.purple{color:#dd8fbb}}";

/// Pixels from the left and from the top.
pub(super) type Spot = (f64, f64);

/// How a series looks in the legend.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Line,
    Dot,
    Block,
}

pub(super) struct Sheet {
    shapes: Vec<Box<dyn Node>>,
    title: String,
    height: f64,
    /// What is still free for the plot.
    pub(super) top: f64,
    pub(super) bottom: f64,
}

fn pixels(value: f64) -> String {
    format::number(round(value, 1))
}

/// On one line, and without what XML cannot hold.
fn plain(text: &str) -> String {
    clipped(&text.replace(['\u{fffe}', '\u{ffff}'], ""), (usize::MAX, usize::MAX))
}

/// A generous guess, since the reader's font is not known.
pub(super) fn width_of(text: &str) -> f64 {
    let width = |letter| match letter {
        ' ' | ',' | '.' | ':' | 'i' | 'l' | 't' | 'f' | 'r' | '(' | ')' | '"' => 4.2,
        'A'..='Z' | 'm' | 'w' | '%' => 9.5,
        '\u{1100}'.. => 14.0,
        _ => 7.0,
    };
    text.chars().map(width).sum()
}

/// Cut to about this many pixels.
pub(super) fn fitted(text: &str, room: f64) -> String {
    let fits = |end: &usize| width_of(&text[..*end]) <= room;
    let count =
        text.char_indices().map(|(at, letter)| at + letter.len_utf8()).take_while(fits).count();
    clipped(text, (count, usize::MAX))
}

impl Sheet {
    pub(super) fn new(title: &str, subtitle: &str) -> Self {
        let mut sheet = Self { top: 46.0, ..Self::strip(title, HEIGHT) };
        sheet.text((MARGIN, 24.0), "start", "title", title);
        sheet.text((MARGIN, 41.0), "start", "grey", subtitle);
        sheet
    }

    /// With no heading, for a page that has its own.
    pub(super) fn strip(title: &str, height: f64) -> Self {
        Self { shapes: Vec::new(), title: plain(title), height, top: MARGIN, bottom: height - 8.0 }
    }

    /// Under the subtitle, in as many rows as it needs.
    pub(super) fn legend(
        &mut self,
        entries: impl IntoIterator<Item = (Mark, &'static str, String)>,
    ) {
        let (mut x, mut y) = (MARGIN, self.top + 15.0);
        for (mark, class, words) in entries {
            let indent = if matches!(mark, Mark::Line) { 19.0 } else { 14.0 };
            if x + indent + width_of(&words) > WIDTH - 4.0 {
                (x, y) = (MARGIN, y + LINE);
            }
            match mark {
                Mark::Line => self.line(class, &[(x, y - 4.0), (x + 15.0, y - 4.0)]),
                Mark::Dot => self.dot(class, (x + 5.0, y - 4.0), 3.5),
                Mark::Block => self.block(class, (x, y - 9.0), (x + 10.0, y + 1.0)),
            }
            self.text((x + indent, y), "start", "", &words);
            x += indent + width_of(&words) + 8.0;
        }
        self.top = y + 6.0;
    }

    /// At the foot, a line each.
    pub(super) fn notes(&mut self, notes: impl IntoIterator<Item = Option<String>>) {
        for note in notes.into_iter().flatten().collect::<Vec<_>>().iter().rev() {
            self.text((MARGIN, self.bottom - 4.0), "start", "", note);
            self.bottom -= LINE;
        }
    }

    pub(super) fn text(&mut self, (x, y): Spot, anchor: &str, class: &str, words: &str) {
        let text = Text::new(plain(words)).set("x", pixels(x)).set("y", pixels(y));
        self.shapes.push(text.set("text-anchor", anchor).set("class", class).into());
    }

    pub(super) fn line(&mut self, class: &str, spots: &[Spot]) {
        let spots: Vec<_> =
            spots.iter().map(|(x, y)| format!("{},{}", pixels(*x), pixels(*y))).collect();
        if spots.len() > 1 {
            let path = Path::new().set("d", format!("M{}", spots.join(" ")));
            self.shapes.push(path.set("class", class).into());
        }
    }

    /// A line that is broken where a value is missing.
    pub(super) fn broken_line(&mut self, class: &str, spots: impl Iterator<Item = Option<Spot>>) {
        for piece in spots.collect::<Vec<_>>().split(Option::is_none) {
            self.line(class, &piece.iter().flatten().copied().collect::<Vec<_>>());
        }
    }

    pub(super) fn dot(&mut self, class: &str, (x, y): Spot, radius: f64) {
        let circle = Circle::new().set("cx", pixels(x)).set("cy", pixels(y)).set("r", radius);
        self.shapes.push(circle.set("class", class).into());
    }

    pub(super) fn block(&mut self, class: &str, top_left: Spot, bottom_right: Spot) {
        self.shapes.push(rectangle(top_left, bottom_right).set("class", class).into());
    }

    /// `summary` is for those who cannot see the chart.
    pub(super) fn finish(self, summary: &str) -> Drawing {
        let summary = plain(summary);
        let page = Document::new()
            .set("viewBox", (0.0, 0.0, WIDTH, self.height))
            .set("width", pixels(WIDTH * 1.1))
            .set("height", pixels(self.height * 1.1))
            .set("role", "img")
            .add(Title::new(&*self.title))
            .add(Description::new().add(svg::node::Text::new(&*summary)))
            .add(Style::new(STYLE))
            .add(
                rectangle((0.5, 0.5), (WIDTH - 0.5, self.height - 0.5))
                    .set("rx", 8)
                    .set("class", "page"),
            );
        let svg = self.shapes.into_iter().fold(page, Document::add).to_string() + "\n";
        Drawing { description: format!("{}. {summary}", self.title), svg }
    }
}

fn rectangle((left, top): Spot, (right, bottom): Spot) -> Rectangle {
    let placed = Rectangle::new().set("x", pixels(left)).set("y", pixels(top));
    placed.set("width", pixels(right - left)).set("height", pixels(bottom - top))
}
