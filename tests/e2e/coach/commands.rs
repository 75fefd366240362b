//! Each command, as a preview and confirmed.

use std::process::Stdio;

use serde_json::{Value, json};

use super::{day_of, is_hard, minutes, rig, workouts};
use crate::rig::{ALWAYS, Rig, date};

const NEXT_WEEK: (&str, &str) = ("2026-03-16", "2026-03-22");
const TODAY: &str = "2026-03-10";

fn coach(rig: &Rig, words: &str) -> String {
    let arguments: Vec<&str> = ["coach"].into_iter().chain(words.split(' ')).collect();
    let ran = rig.run(&arguments).succeeded();
    println!("$ feedzone coach {words}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn events(rig: &Rig) -> Vec<Value> {
    rig.service.account(|account| account.events.clone())
}

fn text(rig: &Rig, path: &str) -> String {
    std::fs::read_to_string(rig.path(path)).unwrap()
}

#[test]
fn a_checkin_is_four_lines_and_logs_only_what_was_measured() {
    let (rig, mut athlete) = rig(&["Ride"]);
    rig.service.account(|account| {
        *account.wellness.last_mut().unwrap() = json!({"id": TODAY, "hrv": 64});
    });
    let morning = coach(&rig, "checkin");
    assert!(morning.starts_with("Tue 10 Mar: green.\nMeasured: HRV 64 ms (baseline "), "{morning}");
    assert_eq!(morning.lines().count(), 4);
    assert!(!rig.path("store/.feedzone/checkins").exists());

    // A ride since then changes nothing: the form is that of the morning.
    let ride = json!({"type": "Ride", "name": "Big", "description": "- 300m 80%"});
    rig.service.account(|account| athlete.train(account, date(TODAY), &ride));
    assert_eq!(coach(&rig, "checkin"), morning);

    assert!(
        coach(&rig, "checkin --soreness 4 --confirm")
            .starts_with("Tue 10 Mar: yellow (you are sore).")
    );
    assert!(coach(&rig, "checkin --energy 1 --confirm").contains("energy 1/5, soreness 4/5"));
    let logged = rig.json("store/.feedzone/checkins/2026-03.json")["days"][TODAY].clone();
    assert_eq!(
        (&logged["light"], &logged["hrv"], &logged["soreness"]),
        (&json!("red"), &json!(64), &json!(4))
    );
    assert!(
        ["resting_hr", "sleep_minutes", "mood"].iter().all(|key| logged.get(key).is_none()),
        "{logged}"
    );
    assert!(
        text(&rig, "store/brief.txt")
            .contains("Coach's check-in: red (energy is low, you are sore).")
    );

    rig.service.account(|account| drop(account.wellness.pop()));
    std::fs::remove_file(rig.path("store/.feedzone/coach.json")).unwrap();
    assert!(coach(&rig, "checkin").starts_with("Tue 10 Mar: unknown"));
}

#[test]
fn two_options_reach_the_calendar_once_and_count_once() {
    let (rig, _) = rig(&["Ride"]);
    assert!(coach(&rig, "today").contains("Do one of these, not both:"));
    assert!(events(&rig).is_empty() && !rig.path("store/plan/today.json").exists());

    coach(&rig, "today --confirm");
    let before = events(&rig);
    coach(&rig, "today --confirm");
    assert_eq!(events(&rig), before);
    let options = workouts(&rig, TODAY, TODAY);
    assert_eq!(
        options
            .iter()
            .map(|(_, each)| each.zones()[2..].iter().sum::<f64>() > 600.0)
            .collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!(rig.json("store/plan/today.json")["options"][1]["name"], options[1].0["name"]);
    let brief = text(&rig, "store/brief.txt");
    println!("{brief}");
    assert!(
        brief.contains("do one of the options, not both")
            && brief.contains("Option \"Endurance ride\""),
        "{brief}"
    );
    let left = format!(
        "left {}",
        feedzone_render::words::time_and_load(
            options[0].0["moving_time"].as_f64(),
            options[0].0["icu_training_load"].as_f64()
        )
        .unwrap()
    );
    assert!(brief.contains(&left), "{left}: {brief}");

    coach(&rig, "today --minutes 45 --confirm");
    let options = workouts(&rig, TODAY, TODAY);
    assert!(
        options.len() == 2 && options.iter().all(|(_, each)| each.seconds() <= 2700.0),
        "{options:#?}"
    );

    assert!(coach(&rig, "today --energy 1 --confirm").contains("Rest today."));
    let options = workouts(&rig, TODAY, TODAY);
    assert!(options.len() == 1 && options[0].1.zones()[1..] == [0.0; 6], "{options:#?}");
}

#[test]
fn the_athletes_own_workout_gets_an_easier_one_beside_it_and_stays() {
    let (rig, mut athlete) = rig(&["Run"]);
    let own = json!({"id": 7, "start_date_local": "2026-03-10T18:00:00", "category": "WORKOUT", "type": "Run", "name": "Track",
        "description": "- 15m 80% Pace\n\n5x\n- 3m 106% Pace\n- 3m 70% Pace\n\n- 15m 80% Pace", "moving_time": 3600.0, "icu_training_load": 70.0});
    rig.service.account(|account| account.events.push(own.clone()));
    assert!(coach(&rig, "today --confirm").contains("Keep the plan:"));
    rig.service.account(|account| athlete.wake_badly(account, date(TODAY)));
    assert!(coach(&rig, "today --confirm").contains("Take the easier version:"));
    let both = workouts(&rig, TODAY, TODAY);
    assert_eq!(
        (&both[0].0["description"], &both[0].0["name"]),
        (&own["description"], &own["name"])
    );
    assert!(both[1].1.seconds() <= 2400.0 && !is_hard(both[1].1.zones()), "{both:#?}");
}

#[test]
fn a_week_fits_its_hours_and_days_and_is_replanned_in_place() {
    for sports in [&["Ride"][..], &["Run"], &["Ride", "Run", "Swim"]] {
        let (rig, _) = rig(sports);
        let preview = coach(&rig, "week --hours 6 --off thu");
        assert!(
            preview.starts_with("Mon 9 Mar to Sun 15 Mar so far: done") && events(&rig).is_empty(),
            "{preview}"
        );
        coach(&rig, "week --hours 6 --off thu --confirm");
        let week = workouts(&rig, NEXT_WEEK.0, NEXT_WEEK.1);
        assert!((324.0..=360.5).contains(&minutes(&week)), "{week:#?}");
        assert!(week.iter().all(|(event, _)| day_of(event) != "2026-03-19"));
        assert!(sports.iter().all(|sport| week.iter().any(|(event, _)| event["type"] == *sport)));
        let notes: Vec<Value> =
            events(&rig).into_iter().filter(|event| event["category"] == "NOTE").collect();
        assert!(
            notes.len() == 1 && notes[0]["for_week"] == true && day_of(&notes[0]) == NEXT_WEEK.0,
            "{notes:?}"
        );
        let file = rig.json("store/plan/week.json");
        assert_eq!(file["plans"][0]["sessions"].as_array().unwrap().len(), week.len());
        assert!(
            file["options"][0]["load"].is_number()
                && text(&rig, "store/plan/week.json").len() < 15_000
        );
        assert!(text(&rig, "store/plan/weeks/2026-03-16.md").contains("Plan for Mon 16 Mar"));

        coach(&rig, "week --hours 4 --confirm");
        assert!((216.0..=240.5).contains(&minutes(&workouts(&rig, NEXT_WEEK.0, NEXT_WEEK.1))));
        rig.run(&["undo", "--confirm"]).succeeded();
        assert_eq!(minutes(&workouts(&rig, NEXT_WEEK.0, NEXT_WEEK.1)), minutes(&week));
    }
}

#[test]
fn adjusting_leaves_finished_work_and_edited_entries_alone() {
    let (mut rig, mut athlete) = rig(&["Ride"]);
    coach(&rig, "week --from today --hours 8 --confirm");
    let planned = workouts(&rig, TODAY, "2026-03-15");
    rig.service.account(|account| {
        athlete.train(account, date(TODAY), &planned[0].0);
        athlete.sleep(account, date(TODAY));
        let last = account
            .events
            .iter_mut()
            .find(|event| event["id"] == planned.last().unwrap().0["id"])
            .unwrap();
        last["description"] =
            json!(last["description"].as_str().unwrap().replace("60-72%", "60-65%"));
    });
    let kept = [
        events(&rig).into_iter().find(|event| day_of(event) == TODAY).unwrap(),
        workouts(&rig, "2026-03-15", "2026-03-15").remove(0).0,
    ];
    rig.wait_minutes(24 * 60);

    coach(&rig, "adjust travelling --off thu-fri --confirm");
    assert!(workouts(&rig, "2026-03-12", "2026-03-13").is_empty());
    assert!(minutes(&workouts(&rig, TODAY, "2026-03-15")) <= 480.0);

    coach(&rig, "adjust ill --days 3 --confirm");
    assert!(workouts(&rig, "2026-03-11", "2026-03-13").is_empty());
    let back = workouts(&rig, "2026-03-14", "2026-03-14");
    assert!(
        back.iter().all(|(_, each)| each.zones()[2..] == [0.0; 5] && each.seconds() <= 6000.0),
        "{back:#?}"
    );
    assert!(coach(&rig, "today").contains("Rest today."));
    for event in kept {
        let now = events(&rig).into_iter().find(|now| now["id"] == event["id"]).unwrap();
        assert_eq!((&now["description"], day_of(&now)), (&event["description"], day_of(&event)));
    }
    assert!(coach(&rig, "adjust well").contains("Wed 11 Mar  \""));
}

#[test]
fn a_review_compares_asks_at_most_twice_and_comments_once() {
    let (rig, mut athlete) = rig(&["Ride"]);
    let workout = |id: i64, day: &str, watts: u32| {
        json!({"id": id, "start_date_local": format!("{day}T00:00:00"), "category": "WORKOUT", "type": "Ride", "name": "4x4",
            "description": format!("- 15m 60%\n\n4x\n- 4m {watts}w\n- 4m 50%\n\n- 10m 50%"), "moving_time": 3420,
            "workout_doc": {"steps": [{"duration": 900, "power": {"value": 60, "units": "%ftp"}}, {"reps": 4, "steps": [
                {"duration": 240, "power": {"value": 290, "units": "w"}}, {"duration": 240, "power": {"value": 50, "units": "%ftp"}}]},
                {"duration": 600, "power": {"value": 50, "units": "%ftp"}}]}})
    };
    let id = rig.service.account(|account| {
        account.events.extend([workout(1, "2026-03-02", 290), workout(2, TODAY, 290)]);
        athlete.train(account, date("2026-03-02"), &workout(1, "2026-03-02", 290));
        account.activities[0]["icu_rpe"] = json!(7);
        let id = athlete.train(account, date(TODAY), &workout(2, TODAY, 272));
        (account.activities[0]["icu_rpe"], account.activities[0]["feel"]) = (json!(10), json!(5));
        id
    });
    let review = coach(&rig, "review --confirm");
    assert!(
        review.contains("272 W, 272 W, 272 W, 272 W; under target")
            && review.contains("Against Mon 2 Mar (4 x 4 min): mean power 18 W lower"),
        "{review}"
    );
    assert!(coach(&rig, "review --confirm").contains("gets no second one"));
    let chat = rig.service.account(|account| account.messages[&id].clone());
    assert_eq!(chat.as_array().unwrap().len(), 1);
    assert_eq!(chat[0]["content"].as_str().unwrap().matches('?').count(), 2, "{chat}");
}

#[test]
fn the_approved_draft_becomes_the_declared_block() {
    let (rig, _) = rig(&["Ride"]);
    rig.service.account(|account| {
        account.wellness.last_mut().unwrap()["sportInfo"] = json!([{"type": "Ride", "eftp": 268}])
    });
    rig.sync();
    let starter = text(&rig, "store/feedzone.toml");
    let preview = rig.run(&["coach", "block", "--json"]).succeeded().json();
    let drafts = preview["drafts"].as_array().unwrap();
    assert!(
        drafts.len() == 3 && (0..3).all(|at| drafts[at]["weeks"] != drafts[(at + 1) % 3]["weeks"])
    );
    assert!(drafts.iter().all(|draft| draft["fitness"].is_number()
        && draft["margins"]["hard_percent"].as_f64() <= Some(20.0)));
    assert_eq!(preview["proposals"][0]["change"], "Set the bike FTP from 250 W to 268 W");
    assert_eq!(preview["proposals"][0]["against"], json!(["no test confirms it"]));

    coach(&rig, "block --pick 2 --confirm");
    let settings = text(&rig, "store/feedzone.toml");
    assert!(
        settings.starts_with(&starter)
            && settings.contains("\n[block]\nstart = 2026-03-16\nweeks = 4\n"),
        "{settings}"
    );
    let [note] = &events(&rig)[..] else { panic!("{:?}", events(&rig)) };
    assert_eq!(
        (day_of(note), &note["end_date_local"]),
        (NEXT_WEEK.0, &json!("2026-04-13T00:00:00"))
    );
    assert!(coach(&rig, "week").contains("1 hard day,"));
    assert_eq!(
        rig.service.account(|account| account.athlete["sportSettings"][0]["ftp"].clone()),
        250
    );
}

#[test]
fn bad_input_and_an_unread_calendar_change_nothing() {
    let (rig, _) = rig(&["Ride"]);
    rig.run(&["coach", "week", "--off", "thorsday"])
        .says(2, &["`thorsday` is not a day", "thu-sat"]);
    rig.run(&["coach", "week", "--hours", "NaN"]).says(2, &["--hours", "must be a number"]);
    rig.run(&["coach", "week", "--hours", "35,5"]).says(2, &["--hours is 35.5", "from 1 to 35"]);
    rig.run(&["coach", "checkin", "--mood", "9"]).says(2, &["--mood is 9", "from 1 to 5"]);
    rig.run(&["coach", "review", "--activity-id", "i0"]).says(1, &["There is no activity i0"]);
    rig.service.add_fault("/events?", feedzone_standins::intervals::Fault::Status(400), ALWAYS);
    rig.run(&["coach", "week", "--confirm"]).says(1, &["the coach cannot plan"]);
    assert!(rig.service.clear_faults() > 0 && events(&rig).is_empty());
    for (line, key) in [
        ("weekly_hours = 80", "weekly_hours"),
        ("minutes = { someday = 5 }", "minutes"),
        ("blackout = ['soon']", "blackout"),
        ("sports = ['chess']", "sports"),
        ("hours = 3", "hours"),
    ] {
        rig.write("store/feedzone.toml", format!("[coach]\n{line}\n"));
        rig.run(&["coach", "today"]).says(2, &["feedzone.toml", key]);
    }
}

#[test]
fn a_chats_request_is_judged_by_the_same_rules() {
    let (rig, _) = rig(&["Ride"]);
    rig.sync();
    let hard = |date: &str| json!({"date": date, "name": "Hard", "description": "- 15m 60%\n\n4x\n- 4m 112%\n- 4m 50%"});
    rig.write("apart.json", json!([hard("2026-03-17"), hard("2026-03-19")]).to_string());
    assert!(!rig.run(&["apply", "apart.json"]).succeeded().stdout.contains("rules"));
    rig.write("together.json", json!([hard("2026-03-17"), hard("2026-03-18")]).to_string());
    let preview = rig.run(&["apply", "together.json"]).succeeded().stdout;
    assert!(
        preview.contains("Against the week's rules: Tue 17 Mar and Wed 18 Mar: hard days need"),
        "{preview}"
    );
}

#[test]
fn two_plans_for_one_week_never_add_up_and_an_undone_one_is_gone() {
    let (mut rig, _) = rig(&["Ride"]);
    rig.sync();
    let racing = ["tue,sat", "wed,thu,sun"].map(|off| {
        let mut command =
            rig.command(&["coach", "week", "--hours", "5", "--off", off, "--confirm"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    });
    assert!(racing.map(|mut run| run.wait().unwrap().success()).contains(&true));
    assert!((270.0..=300.5).contains(&minutes(&workouts(&rig, NEXT_WEEK.0, NEXT_WEEK.1))));

    coach(&rig, "week --from today --off today --confirm");
    rig.run(&["undo", "--confirm"]).succeeded();
    assert_eq!(rig.json("store/plan/week.json")["plans"][0]["start"], NEXT_WEEK.0);
    rig.write("store/feedzone.toml", "[coach]\nloop = 'daily'\n");
    rig.wait_minutes(24 * 60);
    rig.sync();
    assert_eq!(workouts(&rig, "2026-03-11", "2026-03-11").len(), 2);
}

#[test]
fn a_ride_that_the_athlete_moves_indoors_is_theirs() {
    let (rig, _) = rig(&["Ride"]);
    coach(&rig, "week --confirm");
    let first = workouts(&rig, NEXT_WEEK.0, NEXT_WEEK.1).remove(0).0;
    let edited = rig.service.account(|account| {
        let event = account.events.iter_mut().find(|event| event["id"] == first["id"]).unwrap();
        event["indoor"] = json!(true);
        event.clone()
    });
    coach(&rig, &format!("week --off {} --confirm", day_of(&first)));
    assert!(events(&rig).contains(&edited));
}

#[test]
fn the_plans_fit_their_schemas() {
    let (rig, _) = rig(&["Ride", "Run"]);
    for plan in ["block", "week", "today"] {
        coach(&rig, &format!("{plan} --confirm"));
        assert!(rig.path(&format!("store/plan/{plan}.json")).exists());
    }
    crate::documents::check_against_schemas(&rig);
}
