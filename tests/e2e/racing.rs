//! Race day through the built program: `predict`, the race report, and the debrief.

use chrono::Days;
use feedzone_demo::Account;
use feedzone_standins::open_meteo::OpenMeteoStandin;
use serde_json::{Value, json};

use crate::rig::{Rig, bare_account, date};

/// Five days after the rig's today.
const RACE_DAY: &str = "2026-03-15";

fn latitude(metres: f64) -> f64 {
    46.0 + metres / 111_195.0
}

/// Due north, with a point every 50 m.
fn gpx(km: f64, height: impl Fn(f64) -> f64) -> String {
    let point = |step: u32| {
        let metres = f64::from(step) * 50.0;
        format!(
            r#"<trkpt lat="{}" lon="8"><ele>{}</ele></trkpt>"#,
            latitude(metres),
            height(metres / 1000.0)
        )
    };
    format!(
        "<gpx><trk><trkseg>{}</trkseg></trk></gpx>",
        (0..=(km * 20.0) as u32).map(point).collect::<String>()
    )
}

/// Each hill has its top's kilometre, the kilometres of each side, and its height.
fn hills(hills: &[[f64; 3]]) -> impl Fn(f64) -> f64 + Copy {
    move |km| {
        200.0
            + hills
                .iter()
                .map(|[top, side, up]| (1.0 - (km - top).abs() / side).max(0.0) * up)
                .sum::<f64>()
    }
}

const MARATHON_HILLS: [[f64; 3]; 2] = [[12.0, 3.0, 90.0], [31.0, 2.0, 100.0]];
const FONDO_HILLS: [[f64; 3]; 3] = [[30.0, 8.0, 480.0], [70.0, 12.0, 850.0], [105.0, 4.0, 260.0]];

fn activity(id: &str, start: &str, sport: &str, (metres, seconds): (f64, f64)) -> Value {
    json!({"id": id, "start_date_local": start, "type": sport, "name": "Training", "distance": metres,
        "moving_time": seconds, "elapsed_time": seconds, "icu_training_load": seconds / 70.0})
}

/// 72 kg. Runs about 46 km a week, rides and swims, and raced a half in 1:45:00 a month ago.
fn athlete(is_metric: bool) -> Account {
    let mut account = bare_account();
    account.athlete["icu_weight"] = json!(72);
    account.athlete["measurement_preference"] = json!(if is_metric { "meters" } else { "feet" });
    account.athlete["fahrenheit"] = json!(!is_metric);
    account.athlete["sportSettings"] = json!([
        {"types": ["Ride"], "ftp": 240},
        {"types": ["Run"], "threshold_pace": 3.4, "pace_units": if is_metric { "MINS_KM" } else { "MINS_MILE" }},
        {"types": ["Swim"], "threshold_pace": 0.9, "pace_units": if is_metric { "SECS_100M" } else { "SECS_100Y" }},
    ]);
    for ago in 1..70 {
        let (id, start) =
            (format!("i{ago}"), format!("{}T07:00:00", date("2026-03-10") - Days::new(ago)));
        let (sport, size, more) = match ago % 7 {
            _ if ago == 30 => ("Run", (21_097.5, 6300.0), json!({"race": true})),
            2 => ("Run", (22_000.0, 8100.0), json!({"carbs_ingested": 135})),
            0 | 5 => ("Run", (13_000.0, 4700.0), json!({})),
            3 => ("Ride", (80_000.0, 10_800.0), json!({"carbs_ingested": 210})),
            4 => ("Swim", (2000.0, 2600.0), json!({})),
            _ => continue,
        };
        let mut row = activity(&id, &start, sport, size);
        row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        account.activities.push(row);
    }
    account.bests.insert("i5".into(), json!({"speed": [3.9, 3.45, 3.3]}));
    account.curve_secs = vec![5, 60, 180, 300, 720, 1200];
    account.bests.insert("i10".into(), json!({"watts": [800, 420, 350, 312, 280, 268]}));
    account
}

fn add_race(
    account: &mut Account,
    (name, sport): (&str, &str),
    metres: Option<f64>,
    route: Option<String>,
) {
    let files: Vec<Value> =
        route.iter().map(|_| json!({"id": "r", "filename": "route.gpx"})).collect();
    account.attachments.extend(route.map(|text| ("r".into(), json!({"text": text}))));
    account.events.push(
        json!({"id": 1, "category": "RACE_A", "type": sport, "name": name, "distance": metres,
        "start_date_local": format!("{RACE_DAY}T09:00:00"), "attachments": files}),
    );
}

/// Records a leg of the race. `by_share` gives its speed and watts at each share of its length.
fn record(
    account: &mut Account,
    (sport, start, metres): (&str, &str, f64),
    height: impl Fn(f64) -> f64,
    by_share: impl Fn(f64) -> (f64, Option<f64>),
) {
    let along: Vec<f64> = (0..=(metres / 20.0) as u32).map(|step| f64::from(step) * 20.0).collect();
    let times = along.iter().scan(0.0, |time, at| {
        Some(std::mem::replace(time, *time + 20.0 / by_share(at / metres).0))
    });
    let times: Vec<f64> = times.collect();
    let each =
        |value: &dyn Fn(f64) -> Option<f64>| along.iter().map(|at| value(*at)).collect::<Vec<_>>();
    let id = format!("i{sport}");
    let mut row = activity(
        &id,
        &format!("{RACE_DAY}T{start}"),
        sport,
        (metres, times.last().unwrap().round()),
    );
    row["icu_weighted_avg_watts"] = json!(by_share(0.3).1);
    row["stream_types"] = json!(["time", "latlng", "altitude", "watts"]);
    account.activities.insert(0, row);
    account.streams.insert(id, json!([
        {"type": "time", "data": times},
        {"type": "latlng", "data": each(&|at| Some(latitude(at))), "data2": each(&|_| Some(8.0))},
        {"type": "altitude", "data": each(&|at| Some(height(at / 1000.0)))},
        {"type": "watts", "data": each(&|at| by_share(at / metres).1)},
    ]));
}

/// The report five days before the race, and on its evening.
fn before_and_after(account: Account, race: impl FnOnce(&mut Account)) -> (Rig, String) {
    let mut rig = Rig::with(account).synced();
    let report = |rig: &Rig| rig.run(&["report", "race"]).succeeded().stdout;
    let brief = String::from_utf8(rig.stored().remove("brief.txt").unwrap()).unwrap();
    let gist = brief.lines().find(|line| line.starts_with("Race plan")).unwrap().to_owned();
    let before = report(&rig);
    rig.wait_minutes((5 * 24 + 8) * 60);
    rig.service.account(race);
    rig.sync();
    let after = report(&rig);
    (rig, format!("{gist}\n\n{before}\n{after}"))
}

fn in_both_units(name: &str, race: impl Fn(&mut Account), result: impl Fn(&mut Account)) {
    for (is_metric, units) in [(true, "metric"), (false, "imperial")] {
        let mut account = athlete(is_metric);
        race(&mut account);
        insta::assert_snapshot!(format!("{name}-{units}"), before_and_after(account, &result).1);
    }
}

#[test]
fn a_5_km_has_its_sheet_and_debrief() {
    in_both_units(
        "5-km",
        |account| add_race(account, ("Town 5k, sub-20", "Run"), Some(5000.0), None),
        |account| record(account, ("Run", "09:00:00", 5000.0), |_| 200.0, |_| (3.8, None)),
    );
}

fn hilly_marathon(account: &mut Account) {
    add_race(
        account,
        ("Hill Marathon in 3:55", "Run"),
        Some(42_195.0),
        Some(gpx(42.4, hills(&MARATHON_HILLS))),
    );
}

fn fading_run(account: &mut Account) {
    let speed = |share| (if share < 0.8 { 3.1 } else { 2.5 }, None);
    record(account, ("Run", "09:00:00", 42_300.0), hills(&MARATHON_HILLS), speed);
}

#[test]
fn a_hilly_marathon_has_its_sheet_and_debrief() {
    in_both_units("marathon", hilly_marathon, fading_run);
}

#[test]
fn a_gran_fondo_has_its_sheet_and_debrief() {
    let ride = |share| (6.6, Some(if share < 0.7 { 190.0 } else { 150.0 }));
    in_both_units(
        "gran-fondo",
        |account| {
            add_race(
                account,
                ("Gran Fondo", "Ride"),
                Some(120_000.0),
                Some(gpx(120.0, hills(&FONDO_HILLS))),
            )
        },
        |account| record(account, ("Ride", "09:00:00", 120_000.0), hills(&FONDO_HILLS), ride),
    );
}

#[test]
fn a_70_3_has_its_sheet_and_debrief() {
    let height = hills(&[[40.0, 5.0, 250.0]]);
    in_both_units(
        "70-3",
        |account| add_race(account, ("Ironman 70.3", "Other"), None, Some(gpx(90.0, height))),
        |account| {
            account.activities.insert(
                0,
                activity("iSwim", &format!("{RACE_DAY}T09:00:00"), "Swim", (1950.0, 2350.0)),
            );
            record(account, ("Ride", "09:44:00", 90_000.0), height, |_| (8.7, Some(184.0)));
            record(
                account,
                ("Run", "12:40:00", 21_100.0),
                |_| 200.0,
                |share| (3.05 - share * 0.1, None),
            );
        },
    );
}

#[test]
fn a_prediction_is_kept_with_its_result_after_the_race_has_left_the_calendar() {
    let mut account = athlete(true);
    hilly_marathon(&mut account);
    let (mut rig, _) = before_and_after(account, fading_run);
    let record = |rig: &Rig| {
        rig.run(&["report", "race"])
            .stdout
            .split_once("## Predictions so far")
            .unwrap()
            .1
            .to_owned()
    };
    let brief = String::from_utf8(rig.stored().remove("brief.txt").unwrap()).unwrap();
    assert!(brief.contains("(A race, run): done."), "{brief}");
    let then = record(&rig);
    rig.service.account(|account| account.events.clear());
    rig.wait_minutes(120 * 24 * 60);
    rig.sync();
    assert!(then.starts_with(": 1 of 1 inside the range") && record(&rig) == then, "{then}");
}

#[test]
fn a_race_that_was_given_up_is_not_compared() {
    let mut account = athlete(true);
    hilly_marathon(&mut account);
    let (mut rig, text) = before_and_after(account, |account| {
        record(account, ("Run", "09:00:00", 40_200.0), |_| 9.0, |_| (3.0, None))
    });
    assert!(!text.contains("Debrief"), "on the day itself it may be a warm-up");
    rig.wait_minutes(24 * 60);
    rig.sync();
    let report = rig.run(&["report", "race"]).prints(&["shorter or longer than the race"]);
    assert!(!report.stdout.contains("Predictions so far"));
}

/// The stand-in has 5 m/s from the north, and as many degrees as the hour.
#[test]
fn heat_and_a_headwind_slow_the_prediction_once_the_forecast_is_on() {
    for (sport, km, counted) in
        [("Ride", 40.0, "less power, and the wind"), ("Run", 10.0, "more time on foot")]
    {
        let mut account = athlete(true);
        add_race(&mut account, ("Time trial", sport), Some(km * 1000.0), Some(gpx(km, |_| 9.0)));
        account.events[0]["start_date_local"] = json!("2026-03-11T20:00:00");
        let (mut rig, weather) = (Rig::with(account), OpenMeteoStandin::start());
        rig.set("OPEN_METEO_BASE_URL", weather.url());
        let seconds = |rig: &Rig| {
            rig.sync();
            rig.run(&["predict", "--json"]).json()["races"][0]["seconds"].as_f64().unwrap()
        };
        let mild = seconds(&rig);
        rig.write("store/feedzone.toml", "route_weather = true");
        let expected = if sport == "Ride" { 1.18..1.28 } else { 1.02..1.03 };
        assert!(
            expected.contains(&(seconds(&rig) / mild)),
            "{sport}: {} for {mild}",
            seconds(&rig)
        );
        rig.run(&["report", "race"]).prints(&[counted]);
    }
}

#[test]
fn dangerous_heat_is_in_the_verdict_on_race_morning() {
    let mut account = athlete(true);
    hilly_marathon(&mut account);
    account.events[0]["start_date_local"] = json!("2026-03-10T12:00:00");
    let (mut rig, weather) = (Rig::with(account), OpenMeteoStandin::start());
    let hours: Vec<i64> =
        (0..24).map(|hour| rig.now.timestamp() / 3600 * 3600 + hour * 3600).collect();
    let place = json!({"hourly": {"time": hours, "temperature_2m": vec![32; 24]}});
    weather.reply_with(Some((200, &json!(vec![place; 6]).to_string())));
    rig.set("OPEN_METEO_BASE_URL", weather.url());
    rig.write("store/feedzone.toml", "route_weather = true");
    rig.sync();
    let decision = &rig.latest()["readiness_decision"];
    assert!(
        decision["recommendation"] == "modify"
            && decision["reason"].as_str().unwrap().contains("too hot"),
        "{decision}"
    );
}

#[test]
fn a_small_race_does_not_take_the_sheet_of_the_main_one() {
    let mut account = athlete(true);
    hilly_marathon(&mut account);
    account.events.push(json!({"id": 2, "category": "RACE_C", "type": "Run", "name": "parkrun", "start_date_local": "2026-03-14T09:00:00"}));
    Rig::with(account)
        .synced()
        .run(&["report", "race"])
        .prints(&["## Marathon, Sun 15 Mar", "Take it easily"]);
}

#[test]
fn the_race_is_the_fastest_run_of_its_length_and_a_jog_in_its_place_needs_no_recovery() {
    let mut account = athlete(true);
    add_race(&mut account, ("Town 10k", "Run"), Some(10_000.0), None);
    let run = |id, time: &str, size| activity(id, &format!("{RACE_DAY}T{time}"), "Run", size);
    let both =
        [run("i90", "09:00:00", (10_050.0, 2800.0)), run("i91", "17:00:00", (10_000.0, 3600.0))];
    let (_, text) = before_and_after(account, |account| account.activities.extend(both));
    assert!(text.contains("Result: 46:40") && text.contains("There are no halves"), "{text}");

    let mut account = athlete(true);
    hilly_marathon(&mut account);
    let (mut rig, _) = before_and_after(account, |account| {
        account.activities.push(run("i90", "17:00:00", (4000.0, 1500.0)))
    });
    rig.wait_minutes(14 * 60);
    rig.sync();
    assert_ne!(rig.latest()["readiness_decision"]["recommendation"], "skip");
}

#[test]
fn a_runners_quiet_run_stays_at_four_requests() {
    let mut rig = Rig::with(athlete(true)).synced();
    rig.wait_minutes(15);
    rig.service.take_requests();
    rig.sync();
    assert_eq!(rig.service.take_requests().len(), 4);
}

fn predict(rig: &Rig, flags: &str) -> crate::rig::Ran {
    rig.run(&["predict"].into_iter().chain(flags.split('|')).collect::<Vec<_>>())
}

/// Vickers and Vertosick's model gives 3:54:10 at 30 miles a week, and Riegel's 1:28:15.
#[test]
fn one_result_predicts_another_without_a_store() {
    let rig = Rig::with(bare_account());
    for from in [
        "half 1:45:00",
        "Half Marathon in 1:45",
        "21.1 km 1h45",
        "13,1 miles 105 min",
        "1:45:00 HM",
    ] {
        let found = predict(&rig, &format!("--from|{from}|--to|marathon|--weekly-km|48.28|--json"))
            .succeeded()
            .json();
        assert_eq!(
            [&found["seconds"], &found["low"], &found["high"]].map(Value::as_f64),
            [14_050.0, 13_348.0, 15_174.0].map(Some),
            "{from}"
        );
    }
    predict(&rig, "--from|10k 40:00|--to|half").prints(&["Half: 1:28:00 (1:24:00 to 1:37:00)"]);
    predict(&rig, "--from|1500m 5:00|--to|5000m").prints(&["5 km: 18:00"]);
    predict(&rig, "--from|5k 22:75").says(2, &["add a time"]);
    predict(&rig, "--from|half|--to|10k").says(2, &["add a time"]);
    predict(&rig, "--from|half 25:00:00").says(2, &["add a time"]);
    predict(&rig, "--from|half 1:45|--to|100 km").says(2, &["beyond the marathon"]);
    predict(&rig, "--json").says(1, &["no training to predict from"]);
    assert_eq!(rig.service.take_requests().len(), 0);
}

/// Martin's model gives 33.57 km/h on the flat, and 14.63 km/h at 5%.
#[test]
fn a_course_and_a_power_predict_a_ride() {
    let rig = Rig::with(bare_account());
    let flags = "--course|r.gpx|--watts|200|--mass|83|--cda|0.32|--crr|0.005|--json";
    for (km, rise, speed) in [(30.0, 0.0, 33.57), (3.0, 50.0, 14.63)] {
        rig.write("r.gpx", gpx(km, |km| km * rise));
        let seconds = predict(&rig, flags).succeeded().json()["seconds"].as_f64().unwrap();
        assert!((seconds / (km / speed * 3600.0) - 1.0).abs() < 0.015, "{seconds}");
    }
    rig.write("r.gpx", gpx(30.0, |_| 0.0).replace("<ele>0</ele>", ""));
    predict(&rig, flags).says(0, &["no elevation"]);
    predict(&rig, "--course|r.gpx|--watts|200").says(2, &["--mass"]);
    predict(&rig, "--course|r.gpx|--watts|NaN|--mass|83").says(2, &["from 20 to 700 W"]);
}

#[test]
fn the_store_predicts_from_the_athletes_own_race() {
    let rig = Rig::with(athlete(true)).synced();
    predict(&rig, "--to|marathon").prints(&[
        "Marathon: 3:55:00",
        "race of 21.1 km in 1:45:00",
        "46 km",
    ]);
    let all = predict(&rig, "--json").succeeded().json();
    assert_eq!(
        (all["distances"][2]["seconds"].as_f64(), all["vdot"].as_f64()),
        (Some(6300.0), Some(42.6))
    );
}
