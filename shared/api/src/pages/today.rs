//! The app's first page: today's workout, the coach, the week and the recent writes.

use std::cmp::Ordering;

use axum::http::StatusCode;
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, NaiveDate, Utc};
use feedzone_jobs::command::{Command, Reply, say};
use feedzone_jobs::sync::{self, Outcome};
use feedzone_jobs::write::recent::{self, RecentWrite};
use feedzone_jobs::{Failure, SharedFiles};
use feedzone_model::format;
use feedzone_render::brief::{Role, Sections, Topic};
use feedzone_render::charts::{Drawing, workout_profile};
use feedzone_render::device_files::format_of;
use feedzone_render::home::{Home, Workout};
use feedzone_render::words;

use super::blocks::{Block, Day, alert, card, heading, paragraphs, quiet};
use super::problem::{explained, readable};
use super::visitor::{Submitted, Visitor};
use super::{details, sign_in, talk};

const STALE: &str =
    "This is more than a day old. Sync now, and check that the schedule still runs.";
const MOST_WRITES: usize = 5;
const MOST_CHANGES_A_WRITE: usize = 4;

pub(crate) async fn get(visitor: Visitor) -> Response {
    page(&visitor, StatusCode::OK, Vec::new()).await
}

pub(crate) async fn sync_now(mut submitted: Submitted) -> Response {
    if let Some(refusal) = sign_in::refusal(&submitted) {
        return refusal;
    }
    let (status, notices) = match sync(&mut submitted).await {
        Ok(text) => (StatusCode::OK, vec![Block::Notice { text: text.to_owned() }]),
        Err(failure) => (talk::status_of(&failure), explained(&failure).collect()),
    };
    page(&submitted.visitor, status, notices).await
}

/// Gives what came of it. The visitor then reads what it has published.
async fn sync(submitted: &mut Submitted) -> Result<&'static str, Failure> {
    let reply = submitted.run(Command::Sync(sync::Request::default()), false).await?;
    let reader = &mut submitted.visitor.reader;
    reader.shared = SharedFiles::open(&reader.job).await?.ok_or_else(|| {
        Failure::settings("Sharing has been turned off", "Turn it on again to use this page.")
    })?;
    Ok(match reply {
        Reply::Synced(sync::Report { outcome: Outcome::NothingNew { .. }, .. }) => {
            "Synced. There was nothing new."
        }
        Reply::Synced(sync::Report { outcome: Outcome::Busy, .. }) => {
            "Another sync is at work. Reload in a minute."
        }
        _ => "Synced.",
    })
}

/// `blocks` starts with any notice.
async fn page(visitor: &Visitor, mut status: StatusCode, mut blocks: Vec<Block>) -> Response {
    let (reader, shared) = (&visitor.reader, &visitor.reader.shared);
    let (brief, home) = match shared.brief().await {
        Ok(Some(brief)) => (brief.sections.for_the_athlete(), brief.home),
        Ok(None) => {
            blocks.extend(paragraphs(["Your training appears here after the next sync."]));
            (Sections::default(), None)
        }
        Err(failure) => {
            status = StatusCode::SERVICE_UNAVAILABLE;
            blocks.extend(visitor.told(failure));
            (Sections::default(), None)
        }
    };
    let synced = shared.published_at.map(|at| format!("Last sync: {}", when(shared, at)));
    blocks.insert(0, Block::Sync { text: synced.unwrap_or_else(|| "No sync yet".to_owned()) });
    blocks.extend(reader.is_stale().then(|| alert(STALE)));
    blocks.extend(marked(&brief, &Role::FailedSources).map(|it| alert(readable(it))));

    let today = shared.timezone.date(shared.now);
    match (&home, shared.past_midnight) {
        (Some(home), None) => blocks.extend(day(home, &brief)),
        (Some(_), Some(past)) => {
            let mut lines = vec![details::verdict(None)];
            lines.extend(paragraphs([past.notice() + " Sync to see today's workout."]));
            lines.extend(paragraphs(marked(&brief, &Role::Health).map(details::to_the_athlete)));
            blocks.push(Block::Card { title: None, blocks: lines });
        }
        (None, _) => blocks.extend(details::today_in_the_brief(&brief)),
    }
    blocks.push(coach(visitor).await);
    blocks.extend(home.iter().map(|home| week(home, today)));
    blocks.extend(for_devices(visitor, today));
    if visitor.device.is_some() {
        blocks.push(card("How do you feel today?", vec![Block::CheckInForm]));
        blocks.extend(recent_writes(visitor).await);
    }
    if !brief.parts.is_empty() {
        blocks.extend(details::of(visitor, &brief));
    }
    blocks.extend(visitor.device.is_some().then_some(Block::SignOutForm));
    let title = match shared.published_at {
        Some(_) => format!("Today, {}", format::day(today)),
        None => "Welcome".to_owned(),
    };
    visitor.page("").reply(status, &title, &blocks)
}

fn when(shared: &SharedFiles, at: DateTime<Utc>) -> String {
    let (clock, today) = (shared.timezone.wall_clock(at), shared.timezone.date(shared.now));
    format!("{}, {}", words::dated(clock.date(), today), format::time_of_day(clock))
}

fn marked<'a>(brief: &'a Sections, role: &'a Role) -> impl Iterator<Item = &'a str> {
    let parts = brief.parts.iter().filter(|it| matches!(it.topic, Topic::Header | Topic::Today));
    let lines = parts.flat_map(|part| &part.lines);
    lines.filter(move |line| line.role.as_ref() == Some(role)).map(|line| line.text.as_str())
}

fn day(home: &Home, brief: &Sections) -> Vec<Block> {
    let mut lines = vec![details::verdict(Some(home.verdict.to_string()))];
    lines.extend(paragraphs([&home.reason]));
    let health = marked(brief, &Role::Health).map(details::to_the_athlete);
    lines.extend(paragraphs(health));
    let is_changed = matches!(home.verdict.to_string().as_str(), "modify" | "skip");
    lines.extend(home.workouts.iter().flat_map(|each| workout(each, is_changed)));
    if home.workouts.is_empty() {
        lines.push(Block::Subheading { text: "Nothing is planned for today".to_owned() });
    }
    lines.extend((!home.readings.is_empty()).then(|| quiet(home.readings.join(" "))));
    let warnings =
        (!home.warnings.is_empty()).then(|| card("Watch out", paragraphs(&home.warnings)));
    [Block::Card { title: None, blocks: lines }].into_iter().chain(warnings).collect()
}

/// With `is_changed`, the verdict is against it, so what to do instead comes first.
fn workout(workout: &Workout, is_changed: bool) -> Vec<Block> {
    let Workout { title, is_done, steps, profile, instead, forecast, .. } = workout;
    if *is_done {
        return vec![Block::Subheading { text: format!("Done: {title}") }];
    }
    let chart = workout_profile(profile).map(|Drawing { description, svg }| Block::Drawing {
        data: BASE64_STANDARD.encode(svg),
        description,
    });
    let steps = (!steps.is_empty()).then(|| Block::Steps { steps: steps.clone() });
    let planned: Vec<Block> = chart.into_iter().chain(steps).collect();
    let mut blocks = vec![Block::Subheading { text: title.clone() }];
    match instead {
        Some(text) if is_changed => {
            blocks.push(Block::Notice { text: text.clone() });
            let title = "As it was planned".to_owned();
            blocks
                .extend((!planned.is_empty()).then_some(Block::Folded { title, blocks: planned }));
        }
        _ => blocks.extend(planned.into_iter().chain(paragraphs(instead))),
    }
    blocks.extend(paragraphs(forecast));
    blocks
}

async fn coach(visitor: &Visitor) -> Block {
    if visitor.device.is_none() {
        return Block::Card { title: None, blocks: vec![sign_in::form(visitor)] };
    }
    let (question, mut blocks) = match say::first_question(&visitor.reader.job).await {
        Ok(question) => (question, Vec::new()),
        Err(failure) => (None, visitor.told(failure)),
    };
    blocks.push(Block::WordsForm { text: String::new(), question, has_examples: true });
    Block::Card { title: None, blocks }
}

fn week(home: &Home, today: NaiveDate) -> Block {
    let days = home.days.iter().map(|day| Day {
        name: format::day(day.date),
        text: day.text.clone(),
        class: match day.date.cmp(&today) {
            Ordering::Less => "past",
            Ordering::Equal => "today",
            Ordering::Greater => "future",
        },
    });
    let mut blocks = vec![quiet(format!("Phase: {}", home.phase))];
    blocks.push(Block::Week { days: days.collect() });
    blocks.extend(paragraphs(home.race.iter().map(|race| format!("Next race: {race}."))));
    blocks.extend(home.has_loop.then(|| quiet("Your coach adjusts the plan each morning.")));
    card("Your week", blocks)
}

fn for_devices(visitor: &Visitor, today: NaiveDate) -> Option<Block> {
    let home = visitor.page("").home.unwrap_or_default();
    let mut blocks = Vec::new();
    for workout in visitor.reader.shared.dashboard.workouts.iter().filter(|it| it.date >= today) {
        blocks.extend(workout.paths.iter().filter_map(|path| {
            let text =
                format!("{}, {}: {}", format::day(workout.date), workout.title, format_of(path)?);
            Some(Block::Link { address: format!("{home}{path}"), text })
        }));
    }
    let title = "Workout files for your watch or trainer".to_owned();
    (!blocks.is_empty()).then_some(Block::Folded { title, blocks })
}

async fn recent_writes(visitor: &Visitor) -> Vec<Block> {
    let shown = |write: RecentWrite| {
        let at = when(&visitor.reader.shared, write.at);
        let by = if write.is_unattended { ", by your coach" } else { "" };
        let state = if write.is_undone { ", undone" } else { "" };
        let mut changes = write.changes;
        if changes.len() > MOST_CHANGES_A_WRITE {
            let more = changes.split_off(MOST_CHANGES_A_WRITE - 1).len();
            changes.push(format!("and {more} more"));
        }
        let id = write.can_be_undone.then_some(write.id);
        Block::Write { when: format!("{at}{by}{state}"), changes, id }
    };
    let blocks = match recent::list(&visitor.reader.job, MOST_WRITES).await {
        Ok(writes) => writes.into_iter().map(shown).collect(),
        Err(failure) => visitor.told(failure),
    };
    let title = (!blocks.is_empty()).then(|| heading("Recent changes"));
    title.into_iter().chain(blocks).collect()
}
