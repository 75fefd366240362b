//! It is noon UTC on Thursday 21 May. Expected values are the limits in docs/guides/weather.md.

use chrono::{TimeDelta, Timelike};
use feedzone_model::{DateExt, WeatherHour};
use serde_json::{Value, json};

use super::Hazard::{Cold, ColdRain, Gusts, Heat, HeavyRain, HeavySnow, Ice, Thunder};
use super::{Forecasts, Hazard, HomeForecast};
use crate::testing::Case;

/// A mild, dry week, but for what `change` makes of each hour, given its day from today.
fn week(change: impl Fn(i64, &mut WeatherHour)) -> Case {
    let mut case = Case::new();
    let midnight = case.today.and_hms_opt(0, 0, 0).unwrap().and_utc();
    let hour = |count: i64| {
        let mut hour = WeatherHour {
            time: midnight + TimeDelta::hours(count),
            temperature: Some(15.0),
            wind_speed: Some(3.0),
            wind_from: Some(0.0),
            gusts: Some(5.0),
            precipitation_chance: Some(0.0),
            precipitation: Some(0.0),
            ..WeatherHour::default()
        };
        change(count / 24, &mut hour);
        hour
    };
    let hours = (0..144).map(hour).collect();
    case.details.home = Some(HomeForecast { fetched_at: midnight, failed: false, hours });
    case
}

fn rain(hour: &mut WeatherHour, mm: f64) {
    (hour.precipitation, hour.precipitation_chance) = (Some(mm), Some(90.0));
}

/// A ride tomorrow, on which it pours.
fn wet_tomorrow() -> Case {
    week(|day, hour| rain_if(day == 1, hour)).event(1, json!({}))
}

fn rain_if(is_wet: bool, hour: &mut WeatherHour) {
    if is_wet {
        rain(hour, 9.0);
    }
}

/// The bad day, its hazards and the day to swap with. Days count from today.
fn judged(case: &Case) -> Option<(i64, Vec<Hazard>, Option<i64>)> {
    case.run(|inputs| {
        let crate::Inputs { athlete, details, timezone, now, today, .. } = *inputs;
        let is_ill = |date| crate::body::health::is_unwell(inputs, date);
        let bad = Forecasts { athlete, details, timezone, now }.bad_day(is_ill, |_| false)?;
        let swap = bad.swap.map(|other| other.date.days_since(today));
        Some((bad.session.date().days_since(today), bad.hazards, swap))
    })
}

#[track_caller]
fn check(sport: &str, change: impl Fn(&mut WeatherHour), expected: &[Hazard]) {
    let session = json!({"sport": sport, "start": "2026-05-22T10:00:00"});
    let found = judged(&week(|_, hour| change(hour)).event(1, session));
    assert_eq!(found.map(|(_, hazards, _)| hazards).unwrap_or_default(), expected, "{sport}");
}

#[test]
fn each_sport_has_its_limits() {
    for (sport, heat, cold, gusts, mm) in [
        ("Ride", 38.0, -10.0, 15.0, 4.0),
        ("Run", 35.0, -20.0, 21.0, 8.0),
        ("OpenWaterSwim", 38.0, 0.0, 11.0, 8.0),
        ("NordicSki", 35.0, -25.0, 18.0, 4.0),
    ] {
        check(sport, |hour| hour.feels_like = Some(heat), &[Heat(heat)]);
        check(sport, |hour| hour.feels_like = Some(heat - 0.1), &[]);
        check(sport, |hour| hour.temperature = Some(cold), &[Cold(cold)]);
        check(sport, |hour| hour.temperature = Some(cold + 0.1), &[]);
        check(sport, |hour| hour.gusts = Some(gusts), &[Gusts(gusts)]);
        check(sport, |hour| hour.gusts = Some(gusts - 0.1), &[]);
        check(sport, |hour| rain(hour, mm), &[HeavyRain(mm)]);
        check(sport, |hour| rain(hour, mm - 0.1), &[]);
        check(sport, |hour| hour.thunder = true, &[Thunder]);
    }
    for sport in ["VirtualRide", "Swim", "WeightTraining", "TrackRide", "Yoga"] {
        check(sport, |hour| hour.thunder = true, &[]);
    }
    check("Ride", |hour| hour.precipitation = Some(9.0), &[]);
    check("Ride", |hour| *hour = WeatherHour { time: hour.time, ..Default::default() }, &[]);
}

#[test]
fn cold_and_wet_together_stop_a_rider_before_a_runner() {
    let wet = |celsius: f64, mm: f64| {
        move |hour: &mut WeatherHour| {
            hour.temperature = Some(celsius);
            rain(hour, mm);
        }
    };
    check("Ride", wet(5.0, 2.0), &[ColdRain(2.0)]);
    check("Ride", wet(6.0, 2.0), &[]);
    check("Run", wet(5.0, 2.0), &[]);
    check("Ride", wet(-2.0, 0.2), &[Ice]);
    check("Run", wet(-2.0, 0.2), &[]);
    check("Run", wet(-2.0, 4.0), &[HeavySnow]);
    check("Run", |hour| hour.freezing_rain = true, &[Ice]);
    let frost_after_rain_until = |last: u32| {
        move |hour: &mut WeatherHour| match hour.time.hour() <= last {
            true => wet(3.0, 1.0)(hour),
            false => hour.temperature = Some(-1.0),
        }
    };
    check("Run", frost_after_rain_until(4), &[Ice]);
    check("Run", frost_after_rain_until(3), &[]);
}

#[test]
fn a_session_without_a_time_needs_one_break_of_its_length() {
    let day = |seconds: u32| {
        let wet_from_ten = week(|day, hour| rain_if(day == 1 && hour.time.hour() > 10, hour));
        judged(&wet_from_ten.event(1, json!({"moving_time": seconds}))).map(|(day, ..)| day)
    };
    assert_eq!([7200, 7300].map(day), [None, Some(1)]);
}

#[test]
fn only_open_outdoor_workouts_of_today_and_tomorrow_are_judged() {
    let wet = || week(|_, hour| rain(hour, 9.0));
    let day = |case: Case| judged(&case).map(|(day, _, swap)| (day, swap));
    assert_eq!(day(wet().event(0, json!({})).event(1, json!({}))), Some((0, None)));
    assert_eq!(day(wet().event(2, json!({}))), None);
    assert_eq!(day(wet().event(1, json!({"indoor": true}))), None);
    assert_eq!(day(wet().event(1, json!({"category": "RACE_B"}))), None);
    let done = wet().activity(0, json!({})).event(0, json!({"paired_activity_id": "a1"}));
    assert_eq!(day(done), None);
    for category in ["SICK", "HOLIDAY"] {
        assert_eq!(day(wet_tomorrow().event(1, json!({"category": category}))), None, "{category}");
    }
    let mut expired = wet_tomorrow();
    expired.details.home.as_mut().unwrap().fetched_at -= TimeDelta::hours(12);
    assert_eq!(day(expired), None);
}

#[test]
fn a_swap_needs_a_day_that_suits_both_sides() {
    let swap = |case: Case| judged(&case).unwrap().2;
    let saturday = |entry: Value| swap(wet_tomorrow().event(2, entry));
    assert_eq!(swap(wet_tomorrow()), Some(2));
    assert_eq!(saturday(json!({"indoor": true})), Some(2));
    assert_eq!(saturday(json!({"sport": "Swim"})), Some(2));
    assert_eq!(saturday(json!({"sport": "Run"})), Some(0));
    assert_eq!(saturday(json!({"category": "RACE_C", "indoor": true})), Some(0));

    let trained = || wet_tomorrow().activity(0, json!({}));
    let until_sunday = |kind: &str| json!({"category": kind, "end": "2026-05-25T00:00:00"});
    assert_eq!(swap(trained().event(2, until_sunday("HOLIDAY"))), Some(4));
    assert_eq!(swap(trained().event(2, until_sunday("INJURED"))), Some(4));
    // Not onto the eve of a race either.
    assert_eq!(swap(trained().event(3, json!({"category": "RACE_A"}))), Some(4));
    assert_eq!(swap(trained().event(2, until_sunday("HOLIDAY")).event(4, json!({}))), None);

    let with_saturday = |change: fn(&mut WeatherHour)| {
        let case = week(|day, hour| if day == 2 { change(hour) } else { rain_if(day == 1, hour) });
        // Its time has passed today.
        swap(case.event(1, json!({"start": "2026-05-22T09:00:00"})))
    };
    assert_eq!(with_saturday(|hour| hour.gusts = Some(20.0)), Some(3));
    assert_eq!(with_saturday(|hour| hour.precipitation = None), Some(3));
    assert_eq!(with_saturday(|hour| rain(hour, 1.0)), Some(3));
}
