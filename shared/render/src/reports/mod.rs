//! The reports. Views hold finished values, and templates the sentences around them.
//!
//! A view's fields are what an athlete's own template can name: add to them, and rename none.

mod activity;
mod block;
mod day;
mod engine;
mod figures;
mod season;
mod status;
mod week;

use chrono::{DateTime, Utc};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_coaching::Situation;
use feedzone_model::{Activity, Timezone};

use crate::brief::Brief;
use crate::race::RaceReport;
use crate::{summary, words};
use engine::Renderer;
pub use engine::{MOST_BYTES, Overrides, Refused, Template};

/// Where the store keeps the reports.
pub const FOLDER: &str = "reports";

/// The reports of one sync.
pub struct Reports {
    /// By path in the store.
    pub files: Vec<(String, String)>,
    /// The athlete's templates in whose place the default was used.
    pub refused: Vec<Refused>,
}

/// Every report, each under [`MOST_BYTES`]. The athlete is already redacted.
pub fn all(
    situation: &Situation,
    written: DateTime<Utc>,
    timezone: &Timezone,
    overrides: &Overrides,
) -> Reports {
    let Situation { inputs, assessment, preferences, log } = *situation;
    let facts =
        &Brief { coach: Some((preferences, log)), ..Brief::bare(inputs, assessment, timezone) };
    let written = format!("{} {}", words::moment(timezone.wall_clock(written)), timezone.name());
    let mut renderer =
        Renderer::new(overrides, Some(written), summary::stale(inputs.stale), hider_of(inputs));
    let post = day::Post::of(facts, &mut renderer);
    let texts = [
        (Template::Pre, renderer.print(Template::Pre, &day::Pre::of(facts))),
        (Template::Post, renderer.print(Template::Post, &post)),
        (Template::Week, renderer.print(Template::Week, &week::Week::of(facts))),
        (Template::Block, renderer.print(Template::Block, &block::Block::of(facts))),
        (Template::Season, renderer.print(Template::Season, &season::Season::of(facts))),
        (Template::Race, renderer.print(Template::Race, &RaceReport::of(situation))),
    ];
    let files = texts.into_iter().map(|(kind, text)| (path(kind), text)).collect();
    Reports { files, refused: renderer.refused }
}

/// `reports/week.md`.
pub fn path(report: Template) -> String {
    format!("{FOLDER}/{}.md", report.name())
}

fn hider_of(inputs: &Inputs) -> &'static str {
    crate::capabilities::hider(inputs.athlete.activities_in(inputs.last(366)))
}

/// Last week day by day and this week so far, as Markdown in the default wording.
pub fn week(inputs: &Inputs, assessment: &Assessment) -> String {
    let view = week::Week::of(&Brief::bare(inputs, assessment, &Timezone::UTC));
    Renderer::new(&Overrides::new(), None, summary::stale(inputs.stale), hider_of(inputs))
        .print(Template::Week, &view)
}

/// One activity against its plan, rep by rep, under a second-level heading.
pub fn activity(inputs: &Inputs, assessment: &Assessment, done: &Activity) -> String {
    let view = activity::Session::of(&Brief::bare(inputs, assessment, &Timezone::UTC), done);
    Renderer::new(&Overrides::new(), None, None, crate::capabilities::hider([done]))
        .print(Template::Activity, &view)
}
