//! The made-up athlete's calendar and workout library.

use chrono::{Datelike, Days, NaiveDate};
use serde_json::{Value, json};

use crate::Account;
use crate::json::joined;
use crate::plan::{Session, session_on};
use crate::recording::point_on_loop;

const RACE_METRES: f64 = 118_000.0;

pub(crate) fn event_id(date: NaiveDate) -> i32 {
    date.num_days_from_ce()
}

fn entry(date: NaiveDate, category: &str) -> Value {
    json!({
        "id": event_id(date), "category": category, "start_date_local": format!("{date}T00:00:00"),
        "end_date_local": format!("{}T00:00:00", date + Days::new(1)),
    })
}

pub(crate) fn planned(session: Session, date: NaiveDate) -> Value {
    joined(entry(date, "WORKOUT"), session.workout())
}

/// Three more weeks of workouts, and a race with a route on a Sunday some weeks on.
pub(crate) fn add_future(account: &mut Account, today: NaiveDate) {
    let coming = today.iter_days().skip(1).take(21);
    account.events.extend(coming.filter_map(|date| Some(planned(session_on(date)?, date))));

    let race_day = today + Days::new(48 - u64::from(today.weekday().num_days_from_monday()));
    let race = json!({
        "name": "Two Hills Gran Fondo", "type": "Ride", "moving_time": 15_300, "distance": RACE_METRES,
        "icu_training_load": 270, "attachments": [{"id": "two-hills", "filename": "two-hills.gpx"}],
    });
    account.events.push(joined(entry(race_day, "RACE_A"), race));
    let points: String = (0..=1180)
        .map(|step| point_on_loop(RACE_METRES, f64::from(step) * 100.0))
        .map(|[lat, lon, ele]| {
            format!("<trkpt lat=\"{lat}\" lon=\"{lon}\"><ele>{ele}</ele></trkpt>\n")
        })
        .collect();
    let route = format!("<gpx version=\"1.1\"><trk><trkseg>\n{points}</trkseg></trk></gpx>\n");
    account
        .attachments
        .insert("two-hills".into(), json!({"mimetype": "application/gpx+xml", "text": route}));
}

/// The sessions of one building week.
pub(crate) fn add_library(account: &mut Account) {
    let first_week = NaiveDate::from_num_days_from_ce_opt(1)
        .into_iter()
        .flat_map(|monday| monday.iter_days().take(7));
    let saved = |(session, id): (Session, u32)| {
        joined(json!({"id": id, "folder_id": 1}), session.workout())
    };
    account.workouts = first_week.filter_map(session_on).zip(1..).map(saved).collect();
    account.folders = vec![
        json!({"id": 1, "type": "FOLDER", "name": "Staples", "num_workouts": account.workouts.len()}),
    ];
}
