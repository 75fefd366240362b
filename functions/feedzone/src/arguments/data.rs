//! The flags of `feedzone import`, `report` and `connect`.

use std::path::PathBuf;

use chrono::NaiveDate;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use feedzone_jobs::settings::Service;
use feedzone_render::reports::Template;

use super::StoreFlags;

#[derive(Args)]
pub(crate) struct Import {
    /// FIT, GPX or TCX files, folders or zip archives of them, or an export of Strava, Garmin or Apple Health
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// The sport of files that name none, such as ride or run
    #[arg(long, value_name = "SPORT")]
    pub(crate) sport: Option<String>,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Report {
    /// Which report. `activity` is a part of `post`, and only for --template
    #[arg(value_name = "REPORT", value_parser = names())]
    pub(crate) which: Template,
    /// Print its default template, which your store's templates/REPORT.md replaces
    #[arg(long)]
    pub(crate) template: bool,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
}

fn names() -> impl TypedValueParser<Value = Template> {
    PossibleValuesParser::new(Template::ALL.map(Template::name))
        .try_map(|name| Template::named(&name).ok_or("no such report"))
}

#[derive(Args)]
pub(crate) struct Connect {
    #[command(flatten)]
    pub(crate) sign_in: SignIn,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
}

#[derive(Args)]
pub(crate) struct SignIn {
    /// whoop, garmin, google or outlook
    pub(crate) service: Service,
    /// WHOOP and Google: the address that the sign-in page ended on
    #[arg(long, value_name = "URL", conflicts_with = "off")]
    pub(crate) redirect: Option<String>,
    /// Garmin: the key's last day, for a reminder
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date, conflicts_with = "off")]
    pub(crate) expires: Option<NaiveDate>,
    /// Disconnect
    #[arg(long)]
    pub(crate) off: bool,
}

pub(crate) fn date(text: &str) -> Result<NaiveDate, &'static str> {
    feedzone_model::parse_date(text.trim()).ok_or("write the day as YYYY-MM-DD")
}
