//! What the tools say, from the shared files alone.

use chrono::NaiveDate;
use feedzone_jobs::command::text::{self, Typed};
use feedzone_jobs::command::{self, Caller, Way};
use feedzone_jobs::write::remote::{self, Proposal, Standing};
use feedzone_jobs::{ErrorKind, Failure};
use feedzone_model::{DateExt, Window, format};
use feedzone_render::readme::BRIEF;
use feedzone_render::reports::{self, Template};
use serde_json::Value;

use super::rows::{day, fitted, line, list};
use super::tools::{Days, WhichActivity};
use crate::brief::{self, Place};
use crate::reader::{Reader, Refusal, unavailable};
use crate::worker;

/// The error is for the chat to read too.
pub(super) type Answer = Result<String, String>;

const LATEST: &str = "latest.json";
const STALE: &str = "STALE: the last sync is more than a day old. Say so before you use this.";
const NARROW: &str = "Ask for a shorter range.";
const USUAL_DAYS: i64 = 14;
const MOST_DAILY_ROWS: i64 = 31;
/// How far ahead `latest.json` lists the calendar.
const DAYS_AHEAD: i64 = 42;

pub(super) fn said((_, text): Refusal) -> String {
    text.trim_end().to_owned()
}

fn missing(name: &str) -> String {
    format!(
        "{name} is not shared. Either no sync has made it yet, or the athlete shares only the brief."
    )
}

pub(super) async fn text_of(reader: &Reader, name: &str) -> Answer {
    let bytes = reader.shared.read(name).await.map_err(unavailable).map_err(said)?;
    Ok(String::from_utf8_lossy(&bytes.ok_or_else(|| missing(name))?).into_owned())
}

async fn document(reader: &Reader, name: &str) -> Result<Value, String> {
    serde_json::from_str(&text_of(reader, name).await?).map_err(|_| missing(name))
}

async fn latest(reader: &Reader) -> Result<Value, String> {
    document(reader, LATEST).await
}

/// Says how old the data is.
pub(super) fn dated(reader: &Reader, text: &str) -> String {
    let moment = reader.shared.published_at.map(|at| {
        format!("As of {} {} UTC.\n", at.date_naive(), format::time_of_day(at.naive_utc()))
    });
    let stale = reader.is_stale().then(|| format!("{STALE}\n"));
    let past_midnight = reader.shared.past_midnight.map(|past| past.notice() + "\n");
    stale.into_iter().chain(moment).chain(past_midnight).collect::<String>() + text
}

pub(super) async fn today(reader: &Reader) -> Answer {
    let stored = reader.brief().await.map_err(said)?.ok_or_else(|| missing(BRIEF))?;
    let how_to_send = Some("Send it with the tool propose_changes.".to_owned());
    let text = brief::served(
        &stored,
        &Place {
            home: reader.home.as_deref(),
            shared: reader.shared.names().collect(),
            how_to_send,
        },
    );
    Ok(if reader.is_stale() { format!("{STALE}\n{text}") } else { text })
}

pub(super) async fn activity(reader: &Reader, which: &WhichActivity) -> Answer {
    let latest = latest(reader).await?;
    let all = list(&latest["recent_activities"]);
    let is_meant = |row: &&Value| {
        which.id.as_ref().is_none_or(|id| row["id"] == id.trim())
            && which.date.is_none_or(|date| day(&row["date"]) == Some(date))
    };
    let most = if which.date.is_some() { all.len() } else { 1 };
    let meant: Vec<&Value> = all.iter().filter(is_meant).take(most).collect();
    if meant.is_empty() {
        let known = all.iter().map(|row| format!("{} {} {}", row["id"], row["date"], row["name"]));
        let lines: Vec<String> = ["There is no such activity. The last 28 days have:".to_owned()]
            .into_iter()
            .chain(known)
            .collect();
        return Err(dated(reader, &fitted(&lines, "")));
    }
    let intervals = document(reader, "intervals.json").await?;
    let mut lines = Vec::new();
    for row in meant {
        lines.push(line(row, &[]));
        if let Some(detail) =
            list(&intervals["activities"]).iter().find(|detail| detail["activity_id"] == row["id"])
        {
            lines.push(format!(
                "Its intervals: {}",
                line(
                    detail,
                    &["activity_id", "date", "start_datetime", "type", "name", "intervals"]
                )
            ));
            lines.extend(list(&detail["intervals"]).iter().map(|interval| line(interval, &[])));
        }
    }
    Ok(dated(
        reader,
        &fitted(&lines, "Ask for one activity by its id; intervals.json has them all."),
    ))
}

fn in_order(first: NaiveDate, last: NaiveDate) -> Result<Window, String> {
    if first > last {
        Err(format!("`from` ({first}) is after `to` ({last})."))
    } else {
        Ok(Window::new(first, last))
    }
}

pub(super) async fn history(reader: &Reader, days: &Days) -> Answer {
    let history = document(reader, "history.json").await?;
    let newest = list(&history["daily_90d"]).last().and_then(|row| day(&row["date"]));
    let today = newest.unwrap_or(reader.shared.now.date_naive());
    let last = days.to.unwrap_or(today);
    let range = in_order(days.from.unwrap_or(last.min(today).plus(1 - USUAL_DAYS)), last)?;
    let (unit, rows) = finest_rows(&history, range, today);
    let mut lines = vec![
        format!("{} to {last}, a row for each {unit}, oldest first.", range.first),
        format!("Activities are on record for {}.", line(&history["data_range"], &[])),
    ];
    lines.extend(rows.into_iter().map(|row| line(row, &[])));
    Ok(dated(reader, &fitted(&lines, NARROW)))
}

/// What a row stands for, and the rows that overlap the range.
fn finest_rows(history: &Value, range: Window, today: NaiveDate) -> (&'static str, Vec<&Value>) {
    let starting_in = |tier: &str, key: &str, days: Window| {
        let is_within = |row: &&Value| day(&row[key]).is_some_and(|start| days.contains(start));
        list(&history[tier]).iter().filter(is_within).collect()
    };
    // A tier is empty until the athlete has trained for long enough.
    let tiers = ["monthly_3y", "monthly_2y", "monthly_1y"].map(|tier| list(&history[tier]));
    let age = today.days_since(range.first);
    if age < 90 && range.last.min(today).days_since(range.first) < MOST_DAILY_ROWS {
        ("day", starting_in("daily_90d", "date", range))
    } else if let Some(months) = tiers.into_iter().find(|tier| age >= 180 && !tier.is_empty()) {
        let [first, last] = [range.first, range.last].map(format::iso_month);
        let is_within = |month: &str| (first.as_str()..=last.as_str()).contains(&month);
        let rows = months.iter().filter(|row| row["month"].as_str().is_some_and(is_within));
        ("whole month", rows.collect())
    } else {
        let weeks = Window::new(range.first.plus(-6), range.last);
        ("whole week of the last 180 days", starting_in("weekly_180d", "week_start", weeks))
    }
}

pub(super) async fn calendar(reader: &Reader, days: &Days) -> Answer {
    let latest = latest(reader).await?;
    let today = day(&latest["current_status"]["current_metrics"]["date"])
        .unwrap_or(reader.shared.now.date_naive());
    let first = days.from.or(reader.shared.past_midnight.map(|past| past.today)).unwrap_or(today);
    let range = in_order(first, days.to.unwrap_or(first.plus(USUAL_DAYS - 1)))?;
    let horizon = today.plus(DAYS_AHEAD);
    let mut lines = vec![
        format!("Races: {}", line(&latest["race_calendar"]["all_races"], &[])),
        format!("Illness and injury: {}", line(&latest["health_context"], &["note"])),
        format!(
            "Entries from {first} to {}. Only those from {today} to {horizon} are known here.",
            range.last
        ),
    ];
    let is_within = |row: &&Value| day(&row["date"]).is_some_and(|date| range.contains(date));
    lines.extend(
        list(&latest["planned_workouts"]).iter().filter(is_within).map(|row| line(row, &[])),
    );
    Ok(dated(reader, &fitted(&lines, NARROW)))
}

pub(super) async fn saved_workouts(reader: &Reader, search: &str) -> Answer {
    let library = document(reader, "saved_workouts.json").await?;
    let (all, search) = (list(&library["workouts"]), search.to_lowercase());
    let is_found = |row: &&Value| {
        let text = ["name", "type", "folder_name", "tags"]
            .map(|key| row[key].to_string())
            .join(" ")
            .to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    };
    let omitted = ["workout_doc", "has_workout_doc", "source_endpoint", "folder_id", "updated"];
    let mut lines: Vec<String> =
        all.iter().filter(is_found).map(|row| line(row, &omitted)).collect();
    lines.insert(
        0,
        format!("{} of {} saved workouts. moving_time is in seconds.", lines.len(), all.len()),
    );
    Ok(dated(reader, &fitted(&lines, "Narrow it with `search`.")))
}

/// The file is made to be read whole.
pub(super) async fn progression(reader: &Reader) -> Answer {
    Ok(dated(reader, &text_of(reader, "progression.json").await?))
}

pub(super) async fn report(reader: &Reader, name: &str) -> Answer {
    let report = Template::named(name.trim()).filter(|report| *report != Template::Activity);
    let report =
        report.ok_or("There is no such report. Ask for pre, post, week, block, season or race.")?;
    Ok(dated(reader, &text_of(reader, &reports::path(report)).await?))
}

pub(super) async fn season(reader: &Reader) -> Answer {
    let lines: Vec<String> = (text_of(reader, "plan/season.md").await?.lines())
        .filter(|line| !line.starts_with("!["))
        .map(str::to_owned)
        .collect();
    Ok(dated(reader, &fitted(&lines, "plan/season.md has every week.")))
}

/// `typed` is what follows `coach` on the command line.
pub(super) async fn coach(reader: &Reader, typed: &str) -> Answer {
    const NEXT: &str = "Nothing is written. This preview knows only what is shared, so not the \
         athlete's busy times. To have the plan, they give the coach the same command themselves.";
    let (job, typed) = (reader.job.clone(), typed.trim().trim_start_matches('/'));
    let typed = format!("coach {}", typed.strip_prefix("coach ").unwrap_or(typed));
    let parsed = text::parse(&typed).ok_or(NEXT)?;
    let previewing = async move || {
        let Typed { command, confirm } = parsed?;
        let caller = Caller::new(Way::Chat { has_approval_page: false }, confirm);
        command::run(&job, command, &caller).await
    };
    match worker::run(previewing).await {
        Ok(reply) => Ok(dated(reader, &format!("{}\n\n{NEXT}", fitted(&reply.lines(), "")))),
        Err(failure) if failure.kind == ErrorKind::Usage => Err(failure.with_remedy()),
        Err(failure) => Err(said(unavailable(failure))),
    }
}

/// `link` is an approval link, or its last part.
pub(super) async fn discard(reader: &Reader, link: &str) -> Answer {
    let ticket = link.trim().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    match remote::discard(&reader.job, ticket).await.map_err(unavailable).map_err(said)? {
        Standing::Withdrawn(why) => Ok(format!("The earlier preview {}.", why.reason())),
        Standing::Gone => Ok("No preview waits under that link.".to_owned()),
        Standing::Undone => Ok("The earlier preview was approved, and has been undone.".to_owned()),
        _ => Err("The athlete has approved that preview already. Only they can take it back, at its link.".to_owned()),
    }
}

pub(super) fn refused(failure: &Failure) -> String {
    format!("Nothing was proposed. {:.4000}\n{}", failure.cause, failure.remedy)
}

pub(super) async fn propose(reader: &Reader, request: String) -> Answer {
    let (ticket, preview, open_write) = match reader.propose(request, true).await.map_err(said)? {
        Proposal::Previewed { ticket, preview, open_write } => (ticket, preview, open_write),
        Proposal::Refused(failure) => return Err(refused(&failure)),
    };
    let next = match (ticket, &reader.home, &reader.write_token) {
        (Some(ticket), Some(home), _) => format!("Nothing is written yet. Show the athlete this preview and this link, where they approve it within 24 hours:\n{home}/approve/{ticket}"),
        (_, _, Some(_)) => "There is nothing to approve.".to_owned(),
        _ => "Nothing is written yet. Show the athlete this preview, and the request in a code block. To approve it, they save it as FILE and run: feedzone apply FILE --confirm".to_owned(),
    };
    let open = open_write.map(|write| write.lines()).unwrap_or_default();
    let preview = [preview, open].concat();
    Ok(format!("{}\n\n{next}", fitted(&preview, "The athlete sees them all before approving.")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_long_range_takes_the_longest_tier_that_has_rows() {
        let date = |text: &str| text.parse().unwrap();
        let history = json!({
            "monthly_3y": [],
            "monthly_1y": [{"month": "2025-04"}, {"month": "2025-05"}, {"month": "2025-06"}],
        });
        let range = Window::new(date("2025-05-20"), date("2025-05-25"));
        let rows = finest_rows(&history, range, date("2026-03-10"));
        assert_eq!(rows, ("whole month", vec![&json!({"month": "2025-05"})]));
    }
}
