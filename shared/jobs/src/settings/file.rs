//! `feedzone.toml`, which the athlete keeps in the store.

use feedzone_analysis::today::alerts;
use feedzone_render::anomalies::Kind;
use serde::Deserialize;

use super::sharing::ClubSharing;
use super::{Home, Member, Scope};
use crate::Failure;

/// A mistyped key is an error: ignoring it would give wrong numbers in silence.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    pub(super) week_start: Option<String>,
    pub(super) zone_preference: Option<String>,
    pub(super) days: Option<u32>,
    pub(super) timezone: Option<String>,
    new_device: Option<toml::Value>,
    pub(super) allow_public: bool,
    pub(super) route_weather: bool,
    home: Option<toml::Value>,
    pub(super) report_main_sports: Vec<String>,
    pub(super) block: Option<super::block::Table>,
    pub(super) coach: super::coach::Table,
    pub(crate) model: super::models::Models,
    pub(super) thresholds: Option<super::thresholds::Table>,
    /// A missing INTERVALS_KEY is meant.
    pub(crate) without_intervals: bool,
    /// The code of another Intervals.icu account that may take this store over.
    pub(crate) switch_account: Option<String>,
    pub(crate) share: Scope,
    share_text: Option<bool>,
    pub(crate) calendar: Option<CalendarChoice>,
    pub(crate) busy_times: Option<bool>,
    pub(crate) drive: bool,
    pub(crate) athletes: Vec<Member>,
    mute: Option<Vec<Kind>>,
}

/// Section 11's keys that must stay out of a file that is committed.
const CREDENTIALS: [&str; 3] = ["intervals_key", "github_token", "athlete_id"];

impl SettingsFile {
    pub const NAME: &str = "feedzone.toml";

    /// By default the one kind that also fires on healthy athletes.
    pub(crate) fn muted(&self) -> &[Kind] {
        self.mute.as_deref().unwrap_or(&[Kind::Training(alerts::Kind::IntensityMix)])
    }

    pub(super) fn new_device(&self) -> Result<Option<chrono::NaiveDate>, Failure> {
        let wrong = || {
            Failure::settings(
                format!("{}: `new_device` is not a date", Self::NAME),
                "Give the first night on the new device, such as `new_device = 2026-05-01`.",
            )
        };
        self.new_device
            .as_ref()
            .map(|value| super::values::date(value).ok_or_else(wrong))
            .transpose()
    }

    /// Empty text is no home.
    pub(super) fn home(&self) -> Result<Option<Home>, Failure> {
        let is_given = |value: &&toml::Value| value.as_str().is_none_or(|it| !it.trim().is_empty());
        self.home.as_ref().filter(is_given).map(Home::read).transpose()
    }

    pub(crate) fn shares_text(&self) -> bool {
        self.share_text == Some(true)
    }

    /// A member's settings under their club's. Where both say what is shared, the narrower holds.
    pub(crate) fn within(self, club: ClubSharing) -> Self {
        let share_text = self.share_text.into_iter().chain(club.text).min();
        Self { share: self.share.max(club.files), share_text, ..self }
    }

    pub(crate) fn wants_coach_issue(&self) -> bool {
        self.coach.issue != Some(false)
    }

    pub(crate) fn has_thresholds(&self) -> bool {
        self.thresholds.is_some()
    }

    /// The text with `without_intervals` and this time zone set.
    pub(crate) fn doing_without(bytes: &[u8], timezone: Option<&str>) -> Result<Vec<u8>, Failure> {
        let (file, text) = (Self::parse(bytes)?, super::decode(Self::NAME, bytes)?);
        let mut document: toml_edit::DocumentMut = text.parse().map_err(|_| {
            Failure::settings(format!("{} cannot be edited", Self::NAME), "Check that it is TOML.")
        })?;
        if !file.without_intervals {
            document["without_intervals"] = toml_edit::value(true);
        }
        if let Some(zone) = timezone.filter(|zone| file.timezone.as_deref() != Some(zone)) {
            document["timezone"] = toml_edit::value(zone);
        }
        Ok(document.to_string().into_bytes())
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let mut file = Self::read(bytes)?;
        let club = ClubSharing { files: file.share, text: file.share_text };
        file.athletes.iter_mut().for_each(|member| member.club = club);
        Member::check_all(&file.athletes).map(|()| file)
    }

    fn read(bytes: &[u8]) -> Result<Self, Failure> {
        let text = super::decode(Self::NAME, bytes)?;
        // The parser's full message quotes the line, which might hold a secret.
        toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let message = error.message().trim();
            let unknown =
                |key: &str| message.to_lowercase().starts_with(&format!("unknown field `{key}`"));
            match CREDENTIALS.into_iter().find(|key| unknown(key)) {
                Some(key) => Failure::settings(
                    format!("{}, line {line}: `{key}` does not belong in this file", Self::NAME),
                    format!(
                        "Remove the line, and give it as the secret or variable {}.",
                        key.to_uppercase()
                    ),
                ),
                None if message.starts_with("unknown field") => Failure::settings(
                    format!("{}, line {line}: {message}", Self::NAME),
                    "Correct that name, or move the line: it belongs to the last [heading] above it \
                     that has no # in front. A setting without a heading goes at the top.",
                ),
                None => Failure::settings(
                    format!("{}, line {line}: {message}", Self::NAME),
                    "Correct that line. Text goes in straight quotes, as in week_start = \"sun\"; \
                     numbers, true and false take none.",
                ),
            }
        })
    }
}

/// The setting `calendar`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CalendarChoice {
    #[serde(alias = "intervals.icu")]
    Intervals,
    Google,
    Outlook,
}
