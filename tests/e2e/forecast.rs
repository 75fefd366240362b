//! The forecast for planned sessions, and going indoors. Expected values follow from the stand-in's made-up weather.

use feedzone_standins::open_meteo::OpenMeteoStandin;
use serde_json::{Value, json};

use crate::documents::{check_against_schemas, differences};
use crate::rig::{Rig, bare_account, parse};

/// It is 12:00 in Paris. Each ride follows 44 km of flat road, due north from 47.1234, 8.5678.
fn world(starts: &[&str], settings: &str) -> (Rig, OpenMeteoStandin) {
    let mut account = bare_account();
    account.athlete["timezone"] = json!("Europe/Paris");
    let point = |step: u32| {
        let latitude = 47.1234 + f64::from(step) * 100.0 / 111_195.0;
        format!(r#"<trkpt lat="{latitude}" lon="8.5678"><ele>400</ele></trkpt>"#)
    };
    let route = format!(
        "<gpx><trk><trkseg>{}</trkseg></trk></gpx>",
        (0..=440).map(point).collect::<String>()
    );
    account.attachments.insert("north".into(), json!({"text": route}));
    account.events.extend((1..).zip(starts).map(|(id, start)| {
        json!({"id": id, "category": "WORKOUT", "type": "Ride", "name": "North", "start_date_local": start,
            "attachments": [{"id": "north", "filename": "north.gpx"}]})
    }));
    let (mut rig, weather) = (Rig::with(account), OpenMeteoStandin::start());
    rig.set("OPEN_METEO_BASE_URL", weather.url());
    rig.write("store/feedzone.toml", settings);
    (rig, weather)
}

const ON: &str = "route_weather = true";
const TODAY: &str = "2026-03-10T14:30:00";

fn forecast(rig: &Rig, place: usize) -> Value {
    rig.json("store/routes.json")["events"][place]["route_weather"].take()
}

#[track_caller]
fn check(actual: &Value, expected: Value) {
    assert_eq!(differences(&expected, Some(actual), ""), [""; 0]);
}

#[test]
fn nothing_is_sent_until_it_is_turned_on() {
    let (rig, weather) = world(&[TODAY], "");
    rig.sync();
    assert_eq!((weather.take_requests().len(), forecast(&rig, 0)), (0, Value::Null));
    rig.write("store/feedzone.toml", ON);
    rig.sync();
    assert_eq!((weather.take_requests().len(), &forecast(&rig, 0)["status"]), (1, &json!("ok")));
    rig.write("store/feedzone.toml", "route_weather = false");
    rig.sync();
    assert_eq!((weather.take_requests().len(), forecast(&rig, 0)), (0, Value::Null));
}

#[test]
fn a_ride_gets_the_weather_of_its_hours_and_no_shared_file_says_where() {
    let (rig, weather) = world(&[TODAY, "2026-03-14T00:00:00", "2026-03-16T00:00:00"], ON);
    rig.sync();
    let asked = weather.take_requests();
    assert_eq!(asked.len(), 2);
    assert_eq!(asked[0]["longitude"], ["8.5678"; 6].join(","));
    assert!(
        asked[0]["latitude"].starts_with("47.1234,") && asked[0]["latitude"].ends_with(",47.5191")
    );
    // Without rides to go by, 44 km take from 44/32 h to 44/22 h and a quarter more for stops.
    assert_eq!(
        [&asked[0]["start_hour"], &asked[0]["end_hour"]],
        ["2026-03-10T13:00", "2026-03-10T16:00"]
    );
    let summary = json!({"temperature_range_c": [13, 16], "gust_max_mps": 10, "complete_distance_pct": 100,
        "precipitation_probability_max_pct": 70, "hourly_precipitation_max_mm": 1.5});
    let expected = json!({"status": "ok", "tier": "forecast", "summary": summary,
        "departure": {"at_utc": "2026-03-10T13:30:00Z", "source": "calendar"},
        "eta": {"duration_range_s": [4950, 9000], "moving_duration_range_s": [4950, 7200]},
        "sections": [{"start_km": 0, "end_km": 44, "bearing_deg": 0, "terrain_class": "flat",
            "end_window_utc": ["2026-03-10T14:50:00Z", "2026-03-10T16:00:00Z"],
            "weather": {"wind_classes": ["head"], "headwind_range_mps": [5, 5],
                "precipitation_intervals": [["2026-03-10T14:00:00Z", "2026-03-10T15:00:00Z"]]}}]});
    check(&forecast(&rig, 0), expected);
    let outlook = json!({"tier": "outlook", "sections": [], "summary": {"period_precipitation_max_mm": 0},
        "departure": {"at_utc": "2026-03-14T09:00:00Z", "source": "assumed"}});
    check(&forecast(&rig, 1), outlook);
    let latest = rig.latest();
    check(
        &latest["planned_workouts"][0],
        json!({"route_status": "ok", "start_time_status": "provided",
        "route_weather_summary": {"summary": summary, "detail_file": "routes.json"}}),
    );
    check(&latest["data_overview"], json!({"rides_total": 3, "rides_omitted": 0}));
    check_against_schemas(&rig);

    let stored = rig.stored();
    let shared = parse(&stored[".feedzone/state.json"])["shared"].take();
    for (name, file) in shared.as_object().unwrap() {
        let text = String::from_utf8_lossy(&stored[file["path"].as_str().unwrap()]);
        assert!(
            !["47.12", "8.567", "\"bearing_deg\": 0"].iter().any(|place| text.contains(place)),
            "{name}"
        );
        assert!(name != "routes.json" || text.contains("headwind_range_mps"));
    }
    let line = "Forecast from 14:30: 13 to 16 °C, wind up to 5 m/s, gusts 10 m/s, rain chance 70%, \
        up to 1.5 mm an hour (Open-Meteo).";
    for name in ["brief.txt", "reports/pre.md"] {
        assert!(String::from_utf8_lossy(&stored[name]).contains(line), "{name}");
    }
}

#[test]
fn only_a_new_start_or_the_heartbeat_asks_again() {
    let (mut rig, weather) = world(&[TODAY], ON);
    let asks = |rig: &Rig| (rig.sync(), weather.take_requests().len()).1;
    assert_eq!(asks(&rig), 1);
    let before = rig.stored();
    rig.wait_minutes(10);
    assert_eq!(asks(&rig), 0);
    assert!(rig.stored() == before);
    rig.service.account(|account| account.events[0]["name"] = json!("Renamed"));
    assert_eq!(asks(&rig), 0);
    rig.service
        .account(|account| account.events[0]["start_date_local"] = json!("2026-03-10T15:00:00"));
    assert_eq!(asks(&rig), 1);
    rig.wait_minutes(360);
    assert_eq!(asks(&rig), 1);
    let late = json!({"at_utc": "2026-03-10T17:15:00Z", "source": "next_quarter_hour"});
    check(&forecast(&rig, 0)["departure"], late);
}

#[test]
fn a_failure_keeps_the_last_forecast_and_the_next_run_quiet() {
    let (mut rig, weather) = world(&["2026-03-11T14:30:00"], ON);
    weather.reply_with(Some((200, r#"[{"hourly": {"time": [1], "temperature_2m": [1]}}]"#)));
    rig.run(&["sync"]).says(0, &["Open-Meteo"]);
    check(&forecast(&rig, 0), json!({"status": "unavailable", "summary": null}));
    weather.reply_with(None);
    rig.wait_minutes(360);
    rig.sync();
    weather.reply_with(Some((400, "<html>")));
    rig.wait_minutes(360);
    rig.run(&["sync"]).says(0, &["HTTP 400"]);
    let kept = json!({"status": "stale", "fetched_at": "2026-03-10T17:00:00Z", "summary": {"gust_max_mps": 10}});
    check(&forecast(&rig, 0), kept);
    weather.take_requests();
    rig.wait_minutes(30);
    assert!(rig.sync().stdout.starts_with("Nothing new") && weather.take_requests().is_empty());
}

#[test]
fn an_outage_costs_at_most_eight_requests() {
    let (rig, weather) = world(&[TODAY; 7], ON);
    rig.sync();
    assert_eq!(weather.take_requests().len(), 6);
    weather.reply_with(Some((503, "")));
    rig.run(&["sync", "--generate-history"]).succeeded();
    assert!((1..=8).contains(&weather.take_requests().len()));
    assert_eq!([0, 5].map(|place| forecast(&rig, place)["status"].take()), ["stale"; 2]);
}

const AT_HOME: &str = "route_weather = true\nhome = \"48.8534, 2.3488\"";

/// One hour of this sport, without a route.
fn at_home(sport: &str, start: &str, settings: &str) -> (Rig, OpenMeteoStandin) {
    let (rig, weather) = world(&[], settings);
    let event = json!({"id": 1, "category": "WORKOUT", "type": sport, "name": "Easy",
        "start_date_local": start, "moving_time": 3600});
    rig.service.account(|account| account.events.push(event));
    (rig, weather)
}

/// As the pre-workout report has it.
fn line(rig: &Rig) -> String {
    let report = String::from_utf8_lossy(&rig.stored()["reports/pre.md"]).into_owned();
    let found = report.lines().find_map(|line| Some(&line[line.find("Forecast ")?..]));
    found.unwrap_or_default().to_owned()
}

#[test]
fn a_session_without_a_route_gets_the_weather_at_home_and_nothing_says_where() {
    let (rig, weather) = at_home("Run", "2026-03-10T15:00:00", AT_HOME);
    let later = json!({"id": 2, "category": "WORKOUT", "type": "Hike", "start_date_local": "2026-03-14T00:00:00"});
    rig.service.account(|account| account.events.push(later));
    let log = format!("{:?}", rig.run(&["sync", "--debug"]).succeeded());
    let asked = weather.take_requests();
    assert_eq!(asked.len(), 1);
    assert_eq!([&asked[0]["latitude"], &asked[0]["longitude"]], ["48.85", "2.35"]);
    let expected = "Forecast at home from 15:00: 14 to 15 °C, wind up to 5 m/s, gusts 10 m/s, \
        rain chance 70%, up to 1.5 mm an hour (Open-Meteo).";
    assert_eq!(line(&rig), expected);
    let mut stored = rig.stored();
    assert!(String::from_utf8_lossy(&stored["brief.txt"]).contains(expected));
    assert!(rig.latest()["planned_workouts"][0]["route_weather_summary"].is_null());
    check_against_schemas(&rig);

    stored.remove("feedzone.toml");
    stored.insert("the log".into(), log.into());
    for (name, bytes) in stored {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("48.85"), "{name}");
        assert!(name.starts_with(".feedzone/cache") || !text.contains("4885,235"), "{name}");
    }
}

#[test]
fn a_session_without_a_time_gets_the_daytime_with_its_thunder_and_ice() {
    let (mut rig, weather) = at_home("Ride", "2026-03-11T00:00:00", AT_HOME);
    rig.wait_minutes(19 * 60);
    for (code, sign) in [(3.0, ""), (95.0, ", thunderstorms"), (66.0, ", a risk of ice")] {
        weather.set_day("2026-03-11", &[("weather_code", code)]);
        rig.run(&["sync", "--generate-history"]).succeeded();
        let expected = format!(
            "Forecast at home from 08:00 to 18:00: 7 to 17 °C, wind up to 5 m/s, gusts 10 m/s, \
             rain chance 70%, up to 1.5 mm an hour{sign} (Open-Meteo)."
        );
        assert_eq!(line(&rig), expected);
    }
}

#[test]
fn a_route_goes_before_the_home_and_an_old_cache_still_opens() {
    let (mut rig, weather) = world(&[TODAY; 6], ON);
    weather.set_day("2026-03-10", &[("weather_code", 95.0)]);
    rig.sync();
    assert!(line(&rig).contains("thunderstorms"));
    let path = "store/.feedzone/cache/current.json";
    let mut cache = rig.json(path);
    for forecast in cache["current"]["forecasts"].as_array_mut().unwrap() {
        forecast.as_object_mut().unwrap().remove("signs").unwrap();
    }
    rig.write(path, cache.to_string());
    weather.take_requests();
    rig.write("store/feedzone.toml", AT_HOME);
    rig.wait_minutes(10);
    assert!(!rig.sync().stderr.contains("rebuilt"));
    assert!(line(&rig).starts_with("Forecast from 14:30: 13 to 16 °C"));
    weather.take_requests();
    rig.wait_minutes(360);
    rig.sync();
    assert_eq!(weather.take_requests().len(), 7);
}

#[test]
fn the_home_is_sent_only_for_an_outdoor_workout_with_the_forecast_on() {
    let (rig, weather) = at_home("Ride", TODAY, "home = [48.85, 2.35]");
    rig.sync();
    rig.write("store/feedzone.toml", "route_weather = true\nhome = [48.85, 2.35]");
    let usual = rig.service.account(|account| account.events[0].clone());
    for (key, value, requests) in [
        ("indoor", json!(true), 0),
        ("type", json!("Swim"), 0),
        ("category", json!("RACE_B"), 0),
        ("start_date_local", json!("2026-03-16T09:00:00"), 0),
        ("type", json!("OpenWaterSwim"), 1),
    ] {
        rig.service.account(|account| {
            account.events[0] = usual.clone();
            account.events[0][key] = value.clone();
        });
        rig.sync();
        let found = (weather.take_requests().len(), line(&rig).is_empty());
        assert_eq!(found, (requests, requests == 0), "{key} {value}");
    }
}

#[test]
fn a_new_home_is_news_and_a_failure_is_a_warning() {
    let (mut rig, weather) = at_home("Run", "2026-03-10T20:00:00", AT_HOME);
    let asks = |rig: &Rig| (rig.sync(), weather.take_requests().len()).1;
    assert_eq!(asks(&rig), 1);
    rig.wait_minutes(10);
    assert_eq!(asks(&rig), 0);
    rig.service
        .account(|account| account.events[0]["start_date_local"] = json!("2026-03-10T21:00:00"));
    assert_eq!(asks(&rig), 0);
    assert!(line(&rig).starts_with("Forecast at home from 21:00: 20 to 21 °C"));
    rig.write("store/feedzone.toml", "route_weather = true\nhome = \"33,87 S 70,67 W\"");
    rig.sync();
    assert_eq!(weather.take_requests()[0]["latitude"], "-33.87");

    rig.wait_minutes(360);
    for reply in [(400, r#"{"reason": "-33.87"}"#), (200, "<html>"), (200, r#"{"hourly": {}}"#)] {
        weather.reply_with(Some(reply));
        let ran = rig.run(&["sync", "--generate-history"]).says(0, &["for your home"]);
        assert!(!format!("{ran:?}").contains("33.87"));
        assert!(line(&rig).ends_with("(Open-Meteo; could not be renewed)."));
    }
    weather.take_requests();
    rig.wait_minutes(10);
    assert_eq!(asks(&rig), 0);

    // The old home's weather does not stand in for the new one's.
    rig.write("store/feedzone.toml", AT_HOME);
    rig.set("OPEN_METEO_BASE_URL", "http://127.0.0.1:9");
    let ran = rig.run(&["sync", "--debug"]).says(0, &["for your home"]);
    assert!(!format!("{ran:?}").contains("48.85"), "{ran:?}");
    assert_eq!(line(&rig), "");
}

#[test]
fn a_home_that_is_no_place_is_refused_without_being_quoted() {
    let (rig, weather) = at_home("Run", TODAY, "");
    for (home, problem) in [
        ("\"Lyon\"", "looks up no names"),
        ("[145.76, 4.83]", "latitude comes first"),
        ("45.76", "not a latitude and a longitude"),
    ] {
        rig.write("store/feedzone.toml", format!("{ON}\nhome = {home}"));
        let ran = rig.run(&["sync"]).says(2, &["`home`", problem, "48.85, 2.35"]);
        assert!(!ran.stderr.contains("Lyon") && !ran.stderr.contains("45.76"));
    }
    assert!(weather.take_requests().is_empty());
}

#[test]
fn a_move_takes_a_workout_indoors_and_back_on_every_calendar() {
    for calendar in ["intervals", "google", "outlook"] {
        let mut account = crate::writes::account();
        account.events.clear();
        account.athlete["sportSettings"][0]["indoor_ftp"] = json!(230);
        let mut rig = Rig::with(account);
        let _google = (calendar == "google").then(|| rig.connect_google());
        let _outlook = (calendar == "outlook").then(|| rig.connect_outlook());
        rig.write("store/feedzone.toml", format!("calendar = \"{calendar}\""));
        let send = |request: &Value, flags: &[&str]| {
            rig.write("request.json", request.to_string());
            rig.run(&[&["apply", "request.json"], flags].concat())
        };
        let entries = json!([
            {"date": "2026-03-12", "name": "Tempo", "type": "Ride", "description": "- 60m 200w"},
            {"date": "2026-03-13", "name": "Spin", "type": "VirtualRide", "description": "- 30m 60%"},
            {"date": "2026-03-14", "name": "Pack", "category": "NOTE"},
        ]);
        send(&entries, &["--confirm"]).succeeded();
        let moved = |date: &str, name: &str, to: &str, indoor: Value| json!({"action": "move", "date": date, "name": name, "to": to, "indoor": indoor});
        let indoors = moved("2026-03-12", "Tempo", "2026-03-12", json!(true));
        let outdoors = moved("2026-03-13", "Spin", "2026-03-11", json!(false));
        let both = json!([indoors, outdoors]);
        let previewed = || {
            send(&both, &[]).succeeded().prints(&[
                "Do \"Tempo\" (Ride), Thu 12 Mar 2026, indoors",
                "Move \"Spin\" (VirtualRide), Fri 13 Mar 2026 to Wed 11 Mar 2026, outdoors",
            ])
        };
        previewed();
        check(
            &send(&both, &["--json", "--confirm"]).json(),
            json!({"outcome": "applied", "count": 2}),
        );
        send(&both, &[]).succeeded().prints(&["12 Mar 2026 is indoors", "11 Mar 2026 is outdoors"]);
        rig.run(&["undo"]).succeeded().prints(&["Thu 12 Mar 2026, outdoors"]);
        rig.run(&["undo", "--confirm"]).succeeded();
        previewed();

        send(&moved("2026-03-14", "Pack", "2026-03-14", json!(true)), &[])
            .says(1, &["only a workout or a race"]);
        send(&moved("2026-03-12", "Tempo", "2026-03-12", json!("roof")), &[])
            .says(1, &["`indoor`"]);
    }
}
