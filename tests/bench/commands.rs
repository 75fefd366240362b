//! Every command through each way in that takes it.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::TimeDelta;
use feedzone_demo::Account;
use serde_json::{Value, json};

use super::cost::{Cost, print_head};
use super::services;
use super::ways::Form::{self, Call, Inputs, Page, Tool, Typed};
use super::ways::{self, Way};
use crate::rig::{Rig, date, day_of};

const FIRST_SYNC: &str = "sync, the first";
const CHANGE: &str = "sync, a changed activity";
const DISCARD: &str = "discard";
const STEPS: &str = "- 10m 55%\n\n3x\n- 12m 95%\n- 4m 55%";

/// Each with its name, and its forms.
type Rows = Vec<(String, Vec<Form>)>;

pub(crate) fn small() -> Account {
    Account::demo(date("2026-03-10"))
}

/// Ten times the activities, in six sports.
pub(crate) fn large() -> Account {
    let own = small().activities.len();
    let mut account = small().repeated(10);
    let sports = ["Run", "Swim", "VirtualRide", "Rowing", "WeightTraining"].into_iter().cycle();
    for (copy, sport) in account.activities[own..].iter_mut().zip(sports) {
        copy["type"] = sport.into();
    }
    account
}

/// Syncs until the backfill is done, and gives the first run's cost.
pub(crate) fn settle(rig: &mut Rig, sync: impl Fn(&mut Rig) -> Result<Cost, String>) -> Cost {
    let first = sync(rig).unwrap();
    let is_quiet = |_| {
        rig.service.take_requests();
        sync(rig).unwrap();
        rig.service.take_requests().len() <= 4
    };
    assert!((0..20).any(is_quiet), "the backfill does not end");
    first
}

fn sync() -> Vec<Form> {
    vec![Typed("sync".into()), Inputs(json!({})), Call(json!({"sync": true}))]
}

/// In their order. Changes are previews, apart from one that is undone at once.
fn rows(rig: &Rig, round: u16) -> Rows {
    let (activity, event) = rig.service.account(|account| {
        let event = account.events.iter().find(|it| day_of(it) > "2026-03-11").unwrap();
        (account.activities[0]["id"].as_str().unwrap().to_owned(), event["id"].clone())
    });
    let workouts =
        json!([{"date": "2026-04-10", "name": format!("Threshold {round}"), "description": STEPS}]);
    rig.write("request.json", workouts.to_string());
    rig.write("workout.txt", STEPS);
    let route = rig.service.account(|it| it.attachments["two-hills"]["text"].clone());
    rig.write("route.gpx", route.as_str().unwrap());

    let typed = |line: &str| Typed(line.to_owned());
    let named = |command: &str| Inputs(json!({"command": command}));
    let change = |line: String, item: Value| {
        let mut inputs = item.clone();
        inputs["command"] = inputs["action"].take();
        let request = json!({"request": [item]});
        vec![Typed(line), Inputs(inputs), Call(request.clone()), Tool("propose_changes", request)]
    };
    let apply = |verb: &str, line: &str, confirm: bool| {
        let inputs = json!({"command": verb, "workouts": workouts.to_string(), "confirm": confirm});
        vec![typed(line), Inputs(inputs), Call(json!({"request": workouts, "confirm": confirm}))]
    };
    let mut preview = apply("apply", "apply request.json", false);
    preview.push(Tool("propose_changes", json!({"request": workouts})));
    let words = "move Thursday to Friday";
    let rows = [
        ("sync, nothing new", sync()),
        (CHANGE, sync()),
        ("the brief", vec![Page("brief.txt"), Tool("today", json!({}))]),
        ("the app", vec![Page("")]),
        ("latest.json", vec![Page("latest.json")]),
        ("an activity", vec![Tool("activity", json!({"id": activity}))]),
        ("history", vec![Page("history.json"), Tool("history", json!({}))]),
        ("saved workouts", vec![Page("saved_workouts.json"), Tool("saved_workouts", json!({}))]),
        ("progression", vec![Page("progression.json"), Tool("progression", json!({}))]),
        ("the season", vec![Tool("season", json!({}))]),
        ("a chart", vec![Tool("chart", json!({}))]),
        (
            "report week",
            vec![
                typed("report week"),
                named("report week"),
                Tool("report", json!({"name": "week"})),
            ],
        ),
        (
            "report race",
            vec![typed("report race"), named("report race"), Tool("race_sheet", json!({}))],
        ),
        ("list", vec![typed("list"), named("list"), Tool("calendar", json!({}))]),
        (
            "say",
            vec![
                Typed(format!("say {words}")),
                named(&format!("say {words}")),
                Call(json!({"say": words})),
            ],
        ),
        ("push", apply("push", "push --json request.json", false)),
        (
            "move",
            change(
                format!("move --event-id {event} --date 2026-04-11"),
                json!({"action": "move", "event_id": event, "date": "2026-04-11"}),
            ),
        ),
        (
            "delete",
            change(
                format!("delete --event-id {event}"),
                json!({"action": "delete", "event_id": event}),
            ),
        ),
        (
            "set-threshold",
            change(
                "set-threshold --sport Ride --ftp 270".into(),
                json!({"action": "set-threshold", "sport": "Ride", "ftp": 270}),
            ),
        ),
        (
            "annotate",
            change(
                format!("annotate --activity-id {activity} --message Windy"),
                json!({"action": "annotate", "activity_id": activity, "message": "Windy"}),
            ),
        ),
        ("apply", preview),
        (DISCARD, Vec::new()),
        ("apply --confirm", apply("apply", "apply request.json --confirm", true)),
        (
            "undo --confirm",
            vec![
                typed("undo --confirm"),
                Inputs(json!({"command": "undo", "confirm": true})),
                Call(json!({"undo": true, "confirm": true})),
            ],
        ),
        ("lint", vec![typed("lint workout.txt --ftp 250"), Tool("lint", json!({"text": STEPS}))]),
        ("doctor", vec![typed("doctor"), named("doctor")]),
        ("share", vec![typed("share")]),
        ("predict", vec![typed("predict")]),
        ("route", vec![typed("route route.gpx")]),
        ("trace", vec![Typed(format!("trace --activity-id {activity}"))]),
        ("units", vec![typed("units")]),
        ("demo", vec![Typed(format!("demo --out demo-{round}"))]),
        ("completions", vec![typed("completions bash")]),
    ];
    let coach = ["checkin", "today", "review", "week", "adjust", "season", "block"].map(|task| {
        let line = format!("coach {task}");
        let mut forms = vec![typed(&line), named(&line), Call(json!({"coach": {task: {}}}))];
        if !["checkin", "review"].contains(&task) {
            forms.push(Tool("coach", json!({"command": task})));
        }
        (line, forms)
    });
    rows.into_iter().map(|(name, forms)| (name.to_owned(), forms)).chain(coach).collect()
}

/// They come after all rounds of the others, since an import adds to the work of every later run.
fn imports(rig: &Rig, round: u16) -> Rows {
    let start = date("2026-03-01").and_hms_opt(3, 0, 0).unwrap() - TimeDelta::days(round.into());
    let point = |second| {
        let (time, north) = (start + TimeDelta::seconds(second), 46.0 + second as f64 * 3e-5);
        format!(
            r#"<trkpt lat="{north}" lon="14"><time>{}</time></trkpt>"#,
            time.and_utc().to_rfc3339()
        )
    };
    let points: String = (0..3600).map(point).collect();
    rig.write("run.gpx", format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"));
    let row = |name: &str, line: &str| (name.to_owned(), vec![Typed(line.to_owned())]);
    vec![row("import", "import run.gpx --sport run"), row("imports", "imports list")]
}

fn discard(id: String) -> Vec<Form> {
    let line = format!("discard {id}");
    vec![Inputs(json!({"command": line})), Typed(line), Call(json!({"discard": id}))]
}

/// By the row's name.
fn column(rig: &mut Rig, way: &Way, program: &Path, rounds: u16) -> BTreeMap<String, Vec<Cost>> {
    let ask = |rig: &mut Rig, forms: &[Form]| way.ask(rig, program, forms);
    // A large athlete's first sync outlasts the patience of the stand-ins' HTTP client.
    let is_a_run = matches!(way, Way::Terminal(_) | Way::Actions(_));
    let first = settle(rig, |rig| match is_a_run {
        true => ask(rig, &sync()).unwrap(),
        false => Cost::of_run(rig, program, &["sync"]),
    });
    let mut costs = BTreeMap::new();
    if is_a_run {
        costs.insert(FIRST_SYNC.to_owned(), vec![first]);
    }
    for (rows, round) in
        [rows, imports].into_iter().flat_map(|it| (0..rounds).map(move |round| (it, round)))
    {
        for (name, mut forms) in rows(rig, round) {
            rig.wait_minutes(1);
            match name.as_str() {
                CHANGE => drop(rig.edit_newest(json!({"icu_training_load": 90 + round}))),
                DISCARD => forms = way.preview(rig).map(discard).unwrap_or_default(),
                _ => {}
            }
            if let Some(cost) = ask(rig, &forms) {
                let cost = cost.unwrap_or_else(|reply| panic!("{name} failed: {reply:.600}"));
                costs.entry(name).or_default().push(cost);
            }
        }
    }
    for (name, measure) in services::ROWS {
        if let Some(cost) = measure(rig, way, program) {
            let cost = cost.unwrap_or_else(|reply| panic!("{name} failed: {reply:.600}"));
            costs.insert(name.to_owned(), vec![cost]);
        }
    }
    costs
}

pub(crate) fn print(program: &Path, account: Account, rounds: u16) {
    let (mut heads, mut columns) = (vec!["Command"], Vec::new());
    for (name, open) in ways::all(program) {
        let mut rig = Rig::with(account.clone());
        let way = open(&mut rig);
        heads.push(name);
        columns.push(column(&mut rig, &way, program, rounds));
    }
    print_head(&format!("{} activities, in {}", account.activities.len(), Cost::UNITS), &heads);
    let rig = &Rig::with(account);
    let names = rows(rig, 0).into_iter().chain(imports(rig, 0)).map(|(name, _)| name);
    for name in [FIRST_SYNC.to_owned()]
        .into_iter()
        .chain(names)
        .chain(services::ROWS.map(|(name, _)| name.to_owned()))
    {
        let cell = |costs: Option<&Vec<Cost>>| costs.map(|it| Cost::median(it).to_string());
        let cells: Vec<_> =
            columns.iter().map(|it| cell(it.get(&name)).unwrap_or_default()).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}
