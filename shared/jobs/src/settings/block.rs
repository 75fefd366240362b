//! The `[block]` table of `feedzone.toml`.

use feedzone_analysis::inputs::DeclaredBlock;
use serde::Deserialize;

use super::SettingsFile;
use crate::Failure;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    /// A date, with or without quotes.
    start: toml::Value,
    weeks: Option<i64>,
    name: Option<String>,
    #[serde(default)]
    repeat: bool,
}

impl Table {
    pub(super) fn checked(&self) -> Result<DeclaredBlock, Failure> {
        let wrong = |cause: &str, remedy: &str| {
            Failure::settings(format!("{}, [block]: {cause}", SettingsFile::NAME), remedy)
        };
        let start = super::values::date(&self.start);
        let start = start.ok_or_else(|| {
            wrong("`start` is not a date", "Give the block's first day, as in start = 2026-04-27.")
        })?;
        let weeks = Some(self.weeks.unwrap_or(4)).filter(|weeks| (2..=16).contains(weeks));
        let weeks = weeks.ok_or_else(|| {
            wrong(
                "`weeks` must be from 2 to 16",
                "Count the easy week at the end too, as in weeks = 4.",
            )
        })?;
        Ok(DeclaredBlock { start, weeks, name: self.name.clone(), repeat: self.repeat })
    }
}
