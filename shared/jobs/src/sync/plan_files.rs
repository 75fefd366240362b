//! `plan/`: the coach's plans, as each sync publishes them.

use chrono::NaiveDate;
use feedzone_coaching::block::BlockPlan;
use feedzone_coaching::rules::{MOST_HARD_SHARE, MOST_VO2MAX_MINUTES};
use feedzone_coaching::season::SeasonPlan;
use feedzone_coaching::today::{self, TodayPlan};
use feedzone_coaching::week::WeekPlan;
use feedzone_coaching::{Session, Situation};
use feedzone_documents::json;
use feedzone_render::charts::Chart;
use feedzone_render::coach::season_page;
use feedzone_store::Files;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::Failure;
use crate::state::paths::PLAN_FILES;

/// The options are sized for a day with this much room.
const LONGEST_OPTION: u32 = 180;

#[derive(Serialize, JsonSchema)]
struct WeekFile {
    as_of: NaiveDate,
    /// A full week: as set, or else the usual one.
    full_week_minutes: u32,
    /// The saved plans of this week and the next, as they were made. The calendar has what came after.
    plans: Vec<WeekPlan>,
    /// Workouts to build a week from, with the athlete's own targets.
    options: Vec<WeekOption>,
    rules: String,
}

#[derive(Serialize, JsonSchema)]
struct WeekOption {
    name: String,
    sport: String,
    hard: bool,
    minutes: u32,
    load: Option<f64>,
    summary: Option<String>,
}

pub(crate) fn of(
    situation: &Situation,
    season: &SeasonPlan,
    chart: Option<&Chart>,
) -> Result<Files, Failure> {
    let (log, today) = (situation.log, situation.today());
    let option = |session: Session| WeekOption {
        hard: session.kind.is_hard(),
        name: session.name,
        sport: session.sport,
        minutes: session.minutes,
        load: session.load,
        summary: session.summary,
    };
    let week = WeekFile {
        as_of: today,
        full_week_minutes: situation.weekly_minutes(),
        plans: log
            .plans
            .values()
            .filter(|plan| plan.end >= today && situation.plan_stands(plan.start))
            .take(2)
            .map(|plan| plan.restaged(situation))
            .collect(),
        options: situation.menu(today, LONGEST_OPTION).into_iter().map(option).collect(),
        rules: format!(
            "At most two hard days, with an easy day between them and two between hard runs; one long \
             session; at most {}% of the time in zone 3 or above, and {MOST_VO2MAX_MINUTES} min in zone 5 or above. For an \
             exact plan, the athlete comments `/coach week --hours 6 --off thu` on an issue, or runs \
             `feedzone coach week` with those flags.",
            MOST_HARD_SHARE * 100.0
        ),
    };
    let files = [
        // Two weeks of a triathlete's fit a chat's 15,000 bytes only without indentation.
        Some(("week", json::to_bytes_folded(&week, 0)?)),
        today::current(situation)
            .as_ref()
            .map(json::to_bytes)
            .transpose()?
            .map(|bytes| ("today", bytes)),
        Some(("season", json::to_bytes_folded(season, 2)?)),
        log.block.as_ref().map(json::to_bytes).transpose()?.map(|bytes| ("block", bytes)),
    ];
    let path = chart.map(|chart| format!("../{}", chart.path));
    let page =
        season_page(season, path.as_deref().zip(chart.map(|chart| chart.description.as_str())));
    Ok(files
        .into_iter()
        .flatten()
        .map(|(name, bytes)| (format!("{PLAN_FILES}/{name}.json"), bytes))
        .chain([(format!("{PLAN_FILES}/season.md"), page.into_bytes())])
        .collect())
}

/// The JSON Schema of each file, by path.
pub fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        ("plan/today.json", json::schema::<TodayPlan>()),
        ("plan/week.json", json::schema::<WeekFile>()),
        ("plan/season.json", json::schema::<SeasonPlan>()),
        ("plan/block.json", json::schema::<BlockPlan>()),
    ]
}
