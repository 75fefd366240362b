//! The plan at Google and at Outlook. Each test runs on both.

use feedzone_standins::signed_in::{Fault, Google, Outlook, Standin};
use serde_json::{Value, json};

use super::{assert_says, discreet};
use crate::rig::{Rig, row};

const OWN: &str = "timezone = \"Europe/Paris\"\n[thresholds]\nftp = 250\nrun_pace = \"4:10/km\"\n";

pub(super) enum Calendar {
    Google(Standin<Google>),
    Outlook(Standin<Outlook>),
}

macro_rules! either {
    ($calendar:expr, $standin:ident => $body:expr) => {
        match $calendar {
            Calendar::Google($standin) => $body,
            Calendar::Outlook($standin) => $body,
        }
    };
}

impl Calendar {
    /// `MM-DD title` of each event, as the service holds it.
    pub(super) fn shown(&self) -> Vec<String> {
        let line = |event: &mut Value| {
            let start = event["start"]["date"].as_str().or(event["start"]["dateTime"].as_str());
            let title = event["summary"].as_str().or(event["subject"].as_str());
            format!("{} {}", &start.unwrap()[5..10], title.unwrap())
        };
        either!(self, it => it.holds(|held| held.events().into_iter().map(line).collect()))
    }

    fn first(&self) -> Value {
        either!(self, it => it.holds(|held| held.events()[0].clone()))
    }

    /// The athlete types new lines into the first event.
    fn edit_text(&self, lines: &[&str]) {
        match self {
            Self::Google(it) => {
                it.holds(|held| held.events()[0]["description"] = json!(lines.join("<br>")))
            }
            Self::Outlook(it) => {
                it.holds(|held| held.events()[0]["body"]["content"] = json!(lines.join("\r\n")))
            }
        }
    }

    /// The athlete adds an event of their own to feedzone's calendar, on Thursday.
    fn add_own(&self) {
        match self {
            Self::Google(it) => it.holds(|held| {
                let event = json!({"id": "own01", "summary": "Dentist", "status": "confirmed",
                    "start": {"date": "2026-03-12"}, "end": {"date": "2026-03-13"}});
                held.calendars.values_mut().next().unwrap().insert("own01".into(), event);
            }),
            Self::Outlook(it) => it.holds(|held| {
                let id = held.calendars.keys().next().unwrap().clone();
                held.add(&id, json!({"subject": "Dentist", "isAllDay": true,
                    "start": {"dateTime": "2026-03-12T00:00:00"}, "end": {"dateTime": "2026-03-13T00:00:00"}}));
            }),
        }
    }

    /// Matches the request that makes an event.
    fn creating(&self) -> &'static str {
        match self {
            Self::Google(_) => "POST /calendar/v3/calendars/",
            Self::Outlook(_) => "POST /v1.0/me/calendars/",
        }
    }

    fn word(&self) -> &'static str {
        if matches!(self, Self::Google(_)) { "google" } else { "outlook" }
    }
}

/// Today is Tuesday 10 March. Without Intervals.icu, the thresholds are those of `OWN`.
fn on_both(with_intervals: bool, test: impl Fn(Rig, Calendar)) {
    for is_google in [true, false] {
        let mut rig = Rig::with(crate::writes::account());
        let calendar = match is_google {
            true => Calendar::Google(rig.connect_google()),
            false => Calendar::Outlook(rig.connect_outlook()),
        };
        if with_intervals {
            rig.write("store/feedzone.toml", format!("calendar = \"{}\"\n{OWN}", calendar.word()));
        } else {
            rig.variables.remove("INTERVALS_KEY");
            rig.write("store/feedzone.toml", OWN);
        }
        test(rig, calendar);
    }
}

#[track_caller]
fn call(rig: &Rig, code: i32, arguments: &str) -> Value {
    discreet(rig.run(&arguments.split('|').collect::<Vec<_>>())).says(code, &[]).json()
}

#[track_caller]
fn apply(rig: &Rig, code: i32, request: &Value) -> Value {
    rig.write("request.json", request.to_string());
    call(rig, code, "apply|request.json|--json|--confirm")
}

fn listed(rig: &Rig) -> Value {
    call(rig, 0, "list|--newest|+20")["events"].take()
}

fn week() -> Value {
    json!([
        {"date": "2026-03-11", "name": "Tempo <b>& co", "description": "HR < limit & easy\n\n- 60m 200w", "external_id": "feedzone-tempo"},
        {"date": "2026-03-12", "time": "23:30", "name": "Run", "type": "Run", "description": "- 12km 100% Pace"},
        {"date": "2026-03-13", "name": "Gym", "type": "WeightTraining", "description": "Squats  \r\nLunges", "duration_minutes": 40, "tss": 20},
        {"date": "2026-03-20", "end_date": "2026-03-22", "name": "Away", "category": "HOLIDAY"},
    ])
}

const WEEK: [&str; 4] = ["03-11 Tempo <b>& co", "03-12 Run", "03-13 Gym", "03-20 Away"];

#[test]
fn push_list_move_rewrite_delete_and_undo_need_no_intervals_key() {
    on_both(false, |rig, calendar| {
        rig.write("request.json", week().to_string());
        assert_says(rig.run(&["apply", "request.json"]).succeeded().stdout, &["Tempo", "load 64"]);
        assert_eq!(calendar.shown(), [""; 0]);
        assert_eq!(apply(&rig, 0, &week())["outcome"], "applied");
        assert_eq!(apply(&rig, 0, &week())["unchanged"], true);
        assert_eq!(calendar.shown(), WEEK);
        assert_says(calendar.first(), &["- 60m 200w", "load 64"]);

        // By hand: an hour at 200 of 250 W is a load of 64, and 12 km at 4:10 take 50 minutes.
        let entries = listed(&rig);
        let totals = |name: &str| {
            ["duration_minutes", "tss"]
                .map(|key| row(&entries, "name", name)[key].as_f64().unwrap())
        };
        assert_eq!(
            [totals("Tempo <b>& co"), totals("Run"), totals("Gym")],
            [[60.0, 64.0], [50.0, 83.0], [40.0, 20.0]]
        );

        let (id, own_id) = (entries[0]["id"].clone(), calendar.first()["id"].clone());
        apply(
            &rig,
            0,
            &json!([{"action": "move", "event_id": id, "to": "2026-03-10", "time": "18:00"}]),
        );
        assert!(calendar.first().to_string().contains(match calendar {
            Calendar::Google(_) => "2026-03-10T17:00:00Z",
            Calendar::Outlook(_) => r#""dateTime":"2026-03-10T17:00:00","timeZone":"UTC""#,
        }));
        let easier = json!([{"date": "2026-03-10", "name": "Easier", "description": "- 30m 50%", "external_id": "feedzone-tempo"}]);
        apply(&rig, 0, &easier);
        assert_eq!((&listed(&rig)[0]["id"], &calendar.first()["id"]), (&id, &own_id));
        assert_eq!(calendar.shown()[0], "03-10 Easier");

        call(&rig, 0, &format!("delete|--event-id|{id}|--confirm"));
        assert_eq!(calendar.shown(), WEEK[1..]);
        for _ in 0..3 {
            call(&rig, 0, "undo|--json|--confirm");
        }
        assert_eq!(calendar.shown(), WEEK);
        call(&rig, 0, "undo|--json|--confirm");
        assert_eq!(calendar.shown(), [""; 0]);
        // What was deleted can be made again.
        apply(&rig, 0, &week());
        assert_eq!(calendar.shown(), WEEK);
        assert!(rig.service.take_requests().is_empty());
    });
}

#[test]
fn the_athletes_own_events_and_edits_are_left_alone() {
    on_both(false, |rig, calendar| {
        calendar.add_own();
        apply(&rig, 0, &json!([week()[0]]));
        calendar.edit_text(&["2x", "- 10m 100%", "- 5m 50%"]);
        assert_eq!(listed(&rig)[0]["duration_minutes"], 30.0);
        assert_says(call(&rig, 1, "undo|--json|--confirm"), &["has changed since"]);
        apply(&rig, 1, &json!([{"action": "delete", "date": "2026-03-12", "name": "Dentist"}]));
        apply(&rig, 0, &json!([{"action": "replace_week", "date": "2026-03-09"}]));
        assert_eq!(calendar.shown(), ["03-11 Tempo <b>& co", "03-12 Dentist"]);
        apply(&rig, 0, &json!([{"action": "replace_week", "date": "2026-03-09", "own": true}]));
        assert_eq!(calendar.shown(), ["03-12 Dentist"]);
    });
}

#[test]
fn no_fault_doubles_a_workout() {
    on_both(false, |rig, calendar| {
        let creating = calendar.creating();
        either!(&calendar, it => {
            it.grants(|grants| grants.expire_access_tokens());
            it.add_fault("GET ", Fault::RateLimit, 1);
            it.add_fault(creating, Fault::RateLimit, 1);
            it.add_fault(creating, Fault::Pass, 1);
            it.add_fault(creating, Fault::LostReply, 1);
        });
        assert_eq!(apply(&rig, 2, &week())["outcome"], "unknown");
        assert_eq!(calendar.shown(), WEEK[..2]);
        assert!(either!(&calendar, it => it.clear_faults()));
        apply(&rig, 0, &week());
        assert_eq!(calendar.shown(), WEEK);

        either!(&calendar, it => it.add_fault(creating, Fault::Status(400), 1));
        let refused = apply(
            &rig,
            1,
            &json!([{"date": "2026-03-14", "name": "Long", "description": "- 2h 65%"}]),
        );
        assert_eq!(refused["outcome"], "not_applied");
        assert_says(refused["error"].to_string().to_lowercase(), &[calendar.word(), "refused it"]);
    });
}

#[test]
fn an_event_that_cannot_be_brought_back_is_made_anew_and_once() {
    on_both(false, |rig, calendar| {
        let Calendar::Google(google) = &calendar else { return };
        apply(&rig, 0, &week());
        call(&rig, 0, "undo|--json|--confirm");
        google.holds(|held| held.bin_is_emptied = true);
        assert_eq!(apply(&rig, 0, &week())["outcome"], "applied");
        assert_eq!(apply(&rig, 0, &week())["unchanged"], true);
        assert_eq!(calendar.shown(), WEEK);
    });
}

#[test]
fn a_zone_that_graph_does_not_know_keeps_its_days_and_times() {
    on_both(false, |rig, calendar| {
        rig.write("store/feedzone.toml", OWN.replace("Paris", "Oslo"));
        assert_eq!(apply(&rig, 0, &week())["outcome"], "applied");
        assert_eq!(apply(&rig, 0, &week())["unchanged"], true);
        assert_eq!(calendar.shown(), WEEK);
    });
}

#[test]
fn what_cannot_work_says_why() {
    on_both(false, |rig, calendar| {
        assert_says(
            call(&rig, 1, "set-threshold|--sport|Ride|--ftp|260"),
            &["INTERVALS_KEY", "[thresholds]"],
        );
        rig.write("store/feedzone.toml", "");
        assert_says(rig.run(&["list"]).stdout, &["time zone"]);
        rig.write("store/feedzone.toml", OWN);
        if let Calendar::Outlook(outlook) = &calendar {
            apply(&rig, 0, &week());
            let elsewhere = Standin::<Google>::start();
            outlook.holds(|held| held.links_to = elsewhere.variables().pop().map(|(_, url)| url));
            assert_says(call(&rig, 1, "list|--newest|+20"), &["goes on at Microsoft Graph"]);
            assert!(elsewhere.take_requests().is_empty());
        }
        either!(&calendar, it => it.grants(|grants| grants.revoke()));
        assert_says(call(&rig, 1, "list"), &["has ended", &format!("connect {}", calendar.word())]);
    });
}

#[test]
fn the_sync_reads_the_plan_pairs_it_and_keeps_it_through_an_outage() {
    on_both(true, |mut rig, calendar| {
        let options = json!([
            {"date": "2026-03-10", "name": "Long", "description": "- 120m 60%", "external_id": "feedzone-a"},
            {"date": "2026-03-10", "name": "Short", "description": "- 45m 80%", "external_id": "feedzone-a-alternative"},
            week()[1],
        ]);
        apply(&rig, 0, &options);
        assert_eq!(rig.calendar().len(), 3, "Intervals.icu's calendar is as it was");
        let run = row(&rig.latest()["planned_workouts"], "name", "Run").clone();
        assert_eq!(
            (run["planned_tss"].as_f64(), &run["id"]),
            (Some(83.0), &row(&listed(&rig), "name", "Run")["id"])
        );
        assert_says(rig.brief_text(), &["Spring 10K", "Long"]);

        let before = rig.stored();
        rig.wait_minutes(90);
        assert_says(rig.sync().stdout, &["Nothing new"]);
        assert!(rig.stored() == before);

        rig.service.account(|account| {
            account.activities.insert(
                0,
                json!({"id": "i10", "start_date_local": "2026-03-10T09:00:00",
                "type": "VirtualRide", "moving_time": 2800, "icu_training_load": 50}),
            );
        });
        rig.sync();
        let done = row(&rig.latest()["recent_activities"], "id", "i10").to_string();
        assert!(done.contains("Short") && !done.contains("Long"), "{done}");

        either!(&calendar, it => it.add_fault("GET ", Fault::Status(404), usize::MAX));
        assert_says(rig.sync().stderr, &["The plan at", "could not be read"]);
        assert_eq!(rig.latest()["metadata"]["stale_sources"][0]["source"], "events");
        row(&rig.latest()["planned_workouts"], "name", "Run");
    });
}

#[test]
fn busy_times_are_local_joined_and_never_shared() {
    let mut rig = Rig::with(crate::writes::account());
    let (google, outlook) = (rig.connect_google(), rig.connect_outlook());
    rig.write("store/feedzone.toml", OWN);
    google.holds(|held| held.add_meeting("2026-03-11T08:07:00Z", "2026-03-11T10:00:00Z"));
    outlook.holds(|held| {
        held.add_meeting("2026-03-11T09:30:00Z", "2026-03-11T11:13:00Z", "busy");
        held.add_meeting("2026-03-12T09:00:00Z", "2026-03-12T10:00:00Z", "free");
        // Paris has moved its clocks by then.
        held.add_meeting("2026-03-30T07:00:00Z", "2026-03-30T15:00:00Z", "oof");
    });
    rig.sync();
    let expected = json!([
        {"start": "2026-03-11T09:07:00", "end": "2026-03-11T12:13:00"},
        {"start": "2026-03-30T09:00:00", "end": "2026-03-30T17:00:00"},
    ]);
    assert_eq!(rig.linked()["busy"], expected);
    for (path, bytes) in rig.stored() {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            !text.contains("merger") && (path.contains("/cache/") || !text.contains("09:07")),
            "{path}"
        );
    }

    google.add_fault("freeBusy", Fault::Status(404), usize::MAX);
    rig.sync();
    assert_eq!(rig.linked()["busy"], expected);
    assert_eq!(rig.latest()["metadata"]["stale_sources"][0]["source"], "busy_times");
    rig.write("store/feedzone.toml", "busy_times = false");
    outlook.take_requests();
    rig.sync();
    assert!(rig.linked().is_null() && outlook.take_requests().is_empty());
}

#[test]
fn the_coach_writes_its_options_there_once_and_rewrites_them() {
    on_both(true, |rig, calendar| {
        let earlier = json!({"id": "i1", "start_date_local": "2026-03-05T08:00:00", "type": "Ride", "moving_time": 5 * 3600});
        rig.service.account(|account| account.activities.push(earlier));
        let today = |flags: &[&str]| {
            rig.run(&[&["coach", "today", "--confirm"], flags].concat()).succeeded();
            calendar.shown()
        };
        let options = today(&[]);
        assert!(
            !options.is_empty() && options.iter().all(|it| it.starts_with("03-10")),
            "{options:?}"
        );
        assert_eq!(today(&[]), options);
        let shorter = today(&["--minutes", "30"]);
        assert!(shorter.len() <= 2 && listed(&rig)[0]["duration_minutes"].as_f64() <= Some(30.0));
        assert_eq!(rig.calendar().len(), 3, "Intervals.icu's calendar is as it was");
    });
}
