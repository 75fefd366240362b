//! An item that puts a workout, race, note or day off on the calendar.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveTime;
use feedzone_model::{Category, DateExt, Fields, LocalTime, OWN_PREFIX, Profile};
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_store::ContentId;

use super::change::{Asked, Athlete, Change};
use super::item::{Checked, Item, choice, number};
use crate::Problem;
use crate::sources::calendars::wording::lint;

const CATEGORIES: [&str; 8] =
    ["WORKOUT", "RACE_A", "RACE_B", "RACE_C", "NOTE", "SICK", "INJURED", "HOLIDAY"];

/// The fields are checked in the order in which Section 11 reports their problems.
pub(super) fn read(item: &Item<'_>, athlete: &Athlete) -> Checked<Change> {
    let name = item.words("name")?;
    let date = item.coming_date("date", athlete.today)?;
    let mut fields = Fields {
        name: Some(name.to_owned()),
        start: LocalTime::at(date, item.time()?.unwrap_or(NaiveTime::MIN)),
        sport: Some(sport(item)?.to_owned()),
        category: item.one_of("category", &CATEGORIES)?.unwrap_or("WORKOUT").to_owned().into(),
        target: item.one_of("target", &["POWER", "HR", "PACE"])?.map(str::to_owned),
        moving_time: item.read("duration_minutes", "a number above 0 and up to 720", |value| {
            let minutes = number(value).filter(|minutes| *minutes > 0.0 && *minutes <= 720.0)?;
            Some((minutes * 60.0).trunc())
        })?,
        load: item.number("tss", 0.0..=500.0)?,
        description: not_empty(item.text("description")?),
        indoor: item.flag("indoor").unwrap_or_default(),
        end: None,
        for_week: None,
        color: None,
        external_id: None,
        details: BTreeMap::new(),
    };
    let needs_steps = check_steps(&mut fields, &athlete.profile)?;
    item.flag("indoor")?;
    fields.end = item.last_day(date)?.map(|last| LocalTime::at(last.plus(1), NaiveTime::MIN));
    fields.for_week = item.flag("for_week")?;
    if fields.for_week.is_some() && fields.category.as_str() != "NOTE" {
        return Err("`for_week` is only for the category NOTE".to_owned());
    }
    fields.color = not_empty(item.text("color")?);
    fields.external_id = item.id("external_id")?;
    Ok(Change::Push { fields: Box::new(fields), needs_steps })
}

/// For fields that the coach has made.
pub(super) fn checked(mut fields: Box<Fields>, athlete: &Athlete) -> Checked<Change> {
    let (date, today) = (fields.date(), athlete.today);
    if date < today {
        return Err(format!("`date` {date} is in the past (today is {today})"));
    }
    let needs_steps = check_steps(&mut fields, &athlete.profile)?;
    Ok(Change::Push { fields, needs_steps })
}

fn not_empty(text: Option<&str>) -> Option<String> {
    text.filter(|text| !text.is_empty()).map(str::to_owned)
}

fn sport(item: &Item<'_>) -> Checked<&'static str> {
    let Some(given) = item.text("type")? else { return Ok("Ride") };
    choice(given, ACTIVITY_TYPES.split_whitespace()).ok_or_else(|| {
        format!(
            "`type` is {given:.40}, but must be an activity type of Intervals.icu, such as Ride, \
             VirtualRide, Run, Swim or WeightTraining"
        )
    })
}

/// Refuses a workout whose text would be misread. Tells whether the service must find steps in it.
fn check_steps(fields: &mut Fields, profile: &Profile) -> Checked<bool> {
    if fields.category != Category::Workout || fields.description.is_none() {
        return Ok(false);
    }
    let (checked, _) = lint(fields, profile);
    if let Some(error) = checked.problems.iter().find(|problem| problem.is_error()) {
        return Err(format!("description {error}"));
    }
    if fields.is_gym() {
        return Ok(false);
    }
    if checked.workout.step_count() == 0 {
        return Err("the description has no step, such as `- 30m 70%`".to_owned());
    }
    fields.description = Some(checked.text);
    Ok(true)
}

/// Names each entry that has no `external_id`, the same way every time, so that a repeat finds it.
/// Gives the problems of those that share one.
pub(super) fn give_ids(asked: &mut [Asked]) -> Vec<Problem> {
    let (mut ranks, mut ids, mut problems) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for Asked { label, change } in asked {
        let Change::Push { fields, .. } = change else { continue };
        let (date, sport) = (fields.date(), fields.sport.as_deref().unwrap_or_default());
        let likeness = format!("{date}\n{sport}\n{}", crate::write::plan::plain(fields.name()));
        let digest = ContentId::of(likeness.as_bytes()).to_string();
        let rank = ranks.entry(likeness).and_modify(|rank| *rank += 1).or_insert(1_usize);
        let id = (fields.external_id)
            .get_or_insert_with(|| format!("{OWN_PREFIX}{date}-{digest:.12}-{rank}"));
        if !ids.insert(id.clone()) {
            let text = format!("`external_id` {id:.60} occurs twice in the request");
            problems.push(Problem { item: label.clone(), text });
        }
    }
    problems
}
