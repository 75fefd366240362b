//! The next target and the easier version. The athlete has an FTP of 250 W and a threshold pace of
//! 4:10 /km, and today is Tuesday 10 March.

use feedzone_standins::intervals::workouts::read_all;
use serde_json::{Value, json};

use crate::coach::{self, Athlete, is_alternative, workouts};
use crate::rig::{Rig, date};

const TODAY: &str = "2026-03-10";

struct World {
    rig: Rig,
    athlete: Athlete,
    sport: &'static str,
}

impl World {
    fn new(sport: &'static str, phase: &str) -> Self {
        let (rig, athlete) = coach::rig(&[sport]);
        let block = "[block]\nstart = 2026-03-09\nweeks = 8\n";
        rig.write(
            "store/feedzone.toml",
            format!("[coach]\nweekly_hours = 10\nphase = '{phase}'\n{block}"),
        );
        Self { rig, athlete, sport }
    }

    fn event(&self, day: &str, (count, rep): (u32, &str)) -> Value {
        let easy = if self.sport == "Run" { "75% Pace" } else { "55%" };
        json!({
            "id": day.replace('-', "").parse::<i64>().unwrap(), "start_date_local": format!("{day}T00:00:00"),
            "category": "WORKOUT", "type": self.sport, "name": "Reps",
            "description": format!("- 15m {easy}\n\n{count}x\n- {rep}\n- 5m {easy}\n\n- 10m {easy}"),
        })
    }

    fn plans(&self, day: &str, set: (u32, &str)) {
        self.add(self.event(day, set));
    }

    fn add(&self, event: Value) {
        self.rig.service.account(|account| {
            account.events.push(event);
            read_all(account);
        });
    }

    fn did(mut self, day: &str, set: (u32, &str), done: &str) -> Self {
        self.plans(day, set);
        let done = self.event(day, (set.0, done));
        self.rig.service.account(|account| self.athlete.train(account, date(day), &done));
        self
    }

    fn met(self, day: &str, set: (u32, &str)) -> Self {
        self.did(day, set, set.1)
    }

    fn this_morning(self, fields: Value) -> Self {
        self.rig.service.account(|account| {
            let today = account.wellness.last_mut().unwrap().as_object_mut().unwrap();
            today.extend(fields.as_object().unwrap().clone());
        });
        self
    }

    fn set_threshold(&self, group: usize, key: &str, value: f64) {
        self.rig
            .service
            .account(|account| account.athlete["sportSettings"][group][key] = json!(value));
    }

    fn coach(&self, words: &str) -> String {
        let arguments: Vec<&str> = ["coach"].into_iter().chain(words.split(' ')).collect();
        self.rig.run(&arguments).succeeded().stdout
    }

    fn text(&self, path: &str) -> String {
        std::fs::read_to_string(self.rig.path("store").join(path)).unwrap()
    }

    /// The kind that was done last.
    fn kind(&self) -> Value {
        self.rig.sync();
        self.rig.json("store/progression.json")["workouts"][0].take()
    }

    #[track_caller]
    fn check_next(&self, decision: &str, watts: u32) {
        let next = self.kind()["next_target"].take();
        assert_eq!(
            (&next["decision"], &next["watts"]),
            (&json!(decision), &json!(watts)),
            "{next}"
        );
    }
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn reps_near_or_somewhat_above_the_target_earn_a_step() {
    for (done, verdict) in
        [("4m 267w", "on target"), ("4m 275w", "on target"), ("4m 290w", "over target")]
    {
        let world = World::new("Ride", "build").did("2026-03-09", (4, "4m 270w"), done);
        has(&world.coach("review"), &format!(" W; {verdict}."));
        world.check_next("progress", 275);
    }
}

#[test]
fn a_pace_is_faster_or_slower_than_its_target() {
    for (done, word) in [("3m 3:48/km Pace", "faster"), ("3m 4:12/km Pace", "slower")] {
        let world = World::new("Run", "build").did("2026-03-09", (4, "3m 4:00/km Pace"), done);
        let review = world.coach("review");
        assert_eq!(world.kind()["sessions"][0]["verdict"], format!("{word} than target"));
        for text in [review, world.text("brief.txt")] {
            has(&text, &format!("{word} than target"));
            let ambiguous = ["over target", "under target", "over their", "under their"];
            assert!(!ambiguous.iter().any(|words| text.contains(words)), "{text}");
        }
    }
}

#[test]
fn a_step_needs_no_hrv_and_no_steady_load_ratio() {
    let mut world = World::new("Ride", "build").met("2026-03-03", (4, "4m 278w"));
    world.rig.service.account(|account| {
        for day in &mut account.wellness {
            *day = json!({"id": day["id"], "ctl": day["ctl"], "atl": day["atl"]});
        }
        let long = json!({"type": "Ride", "name": "Long", "description": "- 8h 70%"});
        world.athlete.train(account, date("2026-03-06"), &long);
    });
    world.check_next("progress", 283);
    assert!(world.rig.latest()["derived_metrics"]["acwr"].as_f64().unwrap() > 1.3);
}

#[test]
fn every_file_and_the_plan_name_the_same_target() {
    let world = World::new("Ride", "build")
        .met("2026-02-24", (4, "4m 278w"))
        .met("2026-03-03", (4, "4m 278w"));
    has(&world.coach("week --confirm"), "4 x 4 min at 283 W");
    world.check_next("progress", 283);
    let published = world.rig.published();
    let chart = published.keys().find(|path| path.contains("workout") && path.ends_with(".svg"));
    for path in ["brief.txt", "reports/block.md", "plan/week.json", chart.unwrap()] {
        has(&world.text(path), "4 x 4 min at 283 W");
    }
    // 283 W is written as a share of FTP, which the calendar must read back to the watt.
    let steps = workouts(&world.rig, "2026-03-16", "2026-03-22")
        .into_iter()
        .flat_map(|(_, workout)| workout.steps);
    assert_eq!(steps.filter(|step| (step.share * 250.0).round() == 283.0).count(), 4);
}

#[test]
fn the_coachs_pyramid_takes_the_next_target_too() {
    let mut world = World::new("Ride", "build");
    let mut pyramid = world.event("2026-03-03", (0, ""));
    let rungs = [2, 3, 4, 3, 2].map(|minutes| format!("- {minutes}m 278w\n- 3m 50%")).join("\n");
    pyramid["description"] = json!(format!("- 10m 55%\n\n2x\n- 45s 95%\n- 75s 50%\n\n{rungs}"));
    world.add(pyramid.clone());
    world.rig.service.account(|account| world.athlete.train(account, date("2026-03-03"), &pyramid));
    world.check_next("progress", 283);
    has(&world.coach("week"), "2-3-4-3-2 min at 283 W");
}

#[test]
fn a_step_that_would_leave_the_zone_is_not_offered_week_after_week() {
    // 2.5% more than 204 W is sweet spot. Once that was done, tempo offered it again, for ever.
    let mut world = World::new("Ride", "base").met("2026-02-03", (1, "20m 204w"));
    let mut offered = Vec::new();
    for day in ["2026-02-10", "2026-02-17", "2026-02-24"] {
        world.rig.now = date(day).and_hms_opt(6, 0, 0).unwrap().and_utc();
        world.rig.sync();
        let kinds = world.rig.json("store/progression.json")["workouts"].take();
        let next = crate::rig::row(&kinds, "system", "tempo")["next_target"].clone();
        let count = next["structure"]
            .as_str()
            .unwrap()
            .split_once(" x ")
            .map_or(1, |(count, _)| count.parse().unwrap());
        assert_eq!(next["decision"], "progress", "{next}");
        offered.push((count, next["watts"].as_u64().unwrap()));
        world = world.met(day, (count, &format!("20m {}w", next["watts"])));
    }
    assert_eq!(offered, [(2, 204), (2, 207), (3, 207)]);
}

#[test]
fn a_workout_does_not_stay_at_an_easy_weeks_size() {
    let mut world = World::new("Ride", "base").met("2026-01-29", (3, "15m 222w"));
    for day in ["2026-02-05", "2026-02-12", "2026-02-19", "2026-02-26"] {
        world = world.met(day, (1, "15m 222w"));
    }
    has(world.kind()["next_target"]["structure"].as_str().unwrap(), "3 x 15 min");
    has(&world.coach("week"), "3 x 15 min at 222 W");
}

#[test]
fn targets_and_planned_workouts_follow_a_new_ftp() {
    let world = World::new("Ride", "base").met("2026-03-03", (2, "20m 200w"));
    has(&world.coach("week --confirm"), "2 x 20 min at 205 W");
    world.set_threshold(0, "ftp", 280.0);
    // 200 W was 80% of FTP, and the planned 205 W was 82%.
    world.check_next("repeat", 224);
    has(&world.text("plan/week.json"), "2 x 20 min at 230 W");
    has(&world.text("brief.txt"), "2 x 20 min at 230 W");
    has(&world.coach("week"), "2 x 20 min at 224 W");
}

#[test]
fn the_target_follows_a_new_threshold_pace() {
    let world = World::new("Run", "build").met("2026-03-03", (4, "3m 4:00/km Pace"));
    world.rig.sync();
    world.set_threshold(1, "threshold_pace", 4.2);
    // 240 s over 1.05 is 228.6 s.
    assert_eq!(world.kind()["next_target"]["pace"], "3:49 /km");
}

#[test]
fn a_primer_never_stands_for_the_workout() {
    let world = World::new("Ride", "base");
    let mut tempo = world.event(TODAY, (0, ""));
    tempo["description"] =
        json!("- 10m 55%\n\n2x\n- 1m 82%\n- 1m 50%\n\n2x\n- 20m 204w\n- 5m 50%\n\n- 6m 50%");
    world.add(tempo);
    world.set_threshold(0, "ftp", 275.0);
    world.rig.sync();
    has(&world.text("brief.txt"), "If feeling flat: 45 min easy");
}

#[test]
fn a_bad_night_holds_no_workout_of_next_week() {
    let world = World::new("Ride", "build")
        .met("2026-03-03", (4, "4m 278w"))
        .this_morning(json!({"sleepSecs": 4 * 3600, "hrv": 54}));
    assert_eq!(world.kind()["next_target"]["watts"], 278);
    let plan = world.coach("week");
    has(&plan, "4 x 4 min at 283 W");
    has(&plan, "the brief's hold is over by that day");
}

#[test]
fn illness_by_the_athletes_word_holds_the_target_in_the_plan_too() {
    let world = World::new("Ride", "build").met("2026-03-03", (4, "4m 278w"));
    has(&world.coach("week"), "4 x 4 min at 283 W");
    world.coach("adjust ill --days 1 --confirm");
    world.check_next("hold", 278);
    let plan = world.coach("week");
    has(&plan, "4 x 4 min at 278 W");
    has(&plan, "hold: illness or injury is marked");
}

#[test]
fn the_coachs_easier_option_is_the_briefs() {
    // The plan is 70 min. Short sleep keeps the intensity, and tiredness leaves only its easy part.
    for (morning, instead, minutes, hard) in [
        (json!({"sleepSecs": 4 * 3600}), "3 x 4 min at 300 W", 52.0, 12.0),
        (json!({"fatigue": 3}), "45 min easy, up to 138 W", 45.0, 0.0),
    ] {
        let world = World::new("Ride", "build").this_morning(morning);
        world.plans(TODAY, (5, "4m 300w"));
        world.rig.sync();
        has(&world.text("brief.txt"), &format!("Instead: {instead}."));
        has(&world.coach("today --confirm"), &format!(": {instead}."));
        let brief = world.text("brief.txt");
        assert_eq!(brief.matches(&format!(": {instead}.")).count(), 2, "{brief}");
        let (event, easier) = workouts(&world.rig, TODAY, TODAY).pop().unwrap();
        let above_threshold = easier.steps.iter().filter(|step| step.share == 1.2);
        let above_threshold: f64 = above_threshold.map(|step| step.seconds / 60.0).sum();
        assert!(is_alternative(&event));
        assert_eq!((easier.seconds() / 60.0, above_threshold), (minutes, hard), "{event}");
    }
}

#[test]
fn the_brief_names_only_the_shorter_workout_that_the_coach_made_for_lack_of_time() {
    let world = World::new("Ride", "build");
    world.plans(TODAY, (5, "4m 300w"));
    world.coach("today --minutes 50 --confirm");
    let option = world.rig.json("store/plan/today.json")["options"][1]["summary"].take();
    let brief = world.text("brief.txt");
    has(&brief, &format!("Instead: 50 min, {}.", option.as_str().unwrap()));
    assert!(!brief.contains("If feeling flat"), "{brief}");
}
