//! `feedzone imports`.

use std::process::ExitCode;

use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::imports::{self, Correction, Entry};
use serde_json::json;

use crate::arguments::imports::{Action, Imports};
use crate::terminal;

fn line(Entry { id, date, sport, minutes, name, removed, .. }: &Entry) -> String {
    let name = name.as_ref().map(|name| format!("  {}", name.replace(char::is_control, " ")));
    let state = if *removed { "  (removed)" } else { "" };
    format!("{id}  {date}  {sport}, {minutes} min{}{state}", name.unwrap_or_default())
}

pub(super) async fn run(arguments: Imports, flags: Flags) -> super::Outcome {
    let Imports { action, store, json } = arguments;
    let job = super::job(store.over(flags)).await?;
    let correct = async |which: &str, correction| {
        imports::correct(&job, which, correction).await.map(|entry| vec![entry])
    };
    let entries = match &action {
        Action::List { period } => imports::list(&job, period.as_deref()).await?,
        Action::Sport { activity, sport } => correct(activity, Correction::Sport(sport)).await?,
        Action::Remove { activity } => correct(activity, Correction::Remove).await?,
        Action::Restore { activity } => correct(activity, Correction::Restore).await?,
    };
    if json {
        super::print_json(&json!({"success": true, "activities": entries}))?;
    } else if entries.is_empty() {
        terminal::print_lines(&["No imported activities.".to_owned()]);
    } else {
        terminal::print_lines(&entries.iter().map(line).collect::<Vec<_>>());
    }
    Ok(ExitCode::SUCCESS)
}
