//! Values that are planted in private fields, and may reach nothing that is shared.

use feedzone_demo::Account;
use feedzone_standins::github::Options;
use serde_json::{Value, json};

use crate::reports::REPORTS;
use crate::rig::{DOCUMENTS, parse};
use crate::sharing::{shared, sharing, stored};

/// Puts a value that occurs nowhere else in every private field. Gives those values, and those of
/// them that the athlete's own files must show.
fn plant_marks(account: &mut Account, random: &mut fastrand::Rng) -> (Vec<String>, Vec<String>) {
    let (mut hidden, mut shown) = (Vec::new(), Vec::new());
    let word = |marks: &mut Vec<String>, random: &mut fastrand::Rng| {
        marks.push(format!("Zq{}", random.u64(..)));
        json!(marks.last())
    };
    for key in ["name", "firstname", "lastname", "email", "bio", "icu_friend_invite_token", "id"] {
        account.athlete[key] = word(&mut hidden, random);
    }
    for key in ["city", "state", "country", "icu_notes"] {
        account.athlete[key] = word(&mut shown, random);
    }
    shown.push(format!("19{}-0{}-1{}", random.u8(50..99), random.u8(1..9), random.u8(..9)));
    account.athlete["icu_date_of_birth"] = json!(shown.last());
    let id = account.athlete["id"].clone();
    for record in account
        .activities
        .iter_mut()
        .chain(&mut account.events)
        .chain(&mut account.folders)
        .chain(&mut account.workouts)
    {
        (record["icu_athlete_id"], record["athlete_id"]) = (id.clone(), id.clone());
    }
    for day in account.wellness.iter_mut().rev().step_by(random.usize(1..9)).take(4) {
        for key in
            ["systolic", "diastolic", "bloodGlucose", "spO2", "lactate", "bodyFat", "abdomen"]
        {
            shown.push(format!("{}.{}7", random.u8(1..200), random.u32(100_000..999_999)));
            day[key] = parse(shown.last().unwrap().as_bytes());
        }
        (day["menstrualPhase"], day["menstrualPhasePredicted"]) =
            (word(&mut shown, random), word(&mut shown, random));
    }
    for (id, day) in [(1, random.u8(1..8)), (2, 10), (3, random.u8(11..28))] {
        let (name, description) = (word(&mut shown, random), word(&mut shown, random));
        account.events.push(json!({
            "id": id, "category": random.choice(["SICK", "INJURED"]), "start_date_local": format!("2026-03-{day:02}T00:00:00"),
            "name": name, "description": format!("NOTE: {}", description.as_str().unwrap()),
            "attachments": [{"id": "two-hills", "filename": format!("{}.gpx", name.as_str().unwrap())}],
        }));
    }
    // Every track starts at 0, 0. Moved to a mark, each of its first points shows it.
    let mark = format!("{}.{}3", random.u8(10..60), random.u16(1000..9999));
    for stream in account
        .streams
        .values_mut()
        .flat_map(|streams| streams.as_array_mut().unwrap())
        .filter(|stream| stream["type"] == "latlng")
    {
        for axis in ["data", "data2"] {
            stream[axis].as_array_mut().unwrap().iter_mut().for_each(|degrees| {
                *degrees = json!(degrees.as_f64().unwrap() + mark.parse::<f64>().unwrap())
            });
        }
    }
    let point = |step: u8| {
        format!(r#"<trkpt lat="{mark}" lon="{step}"><ele>{}</ele></trkpt>"#, u32::from(step) * 4000)
    };
    let route = format!("<gpx><trk><trkseg>{}</trkseg></trk></gpx>", [0, 1, 2].map(point).concat());
    account.attachments.insert("two-hills".into(), json!({"text": route}));
    shown.push(mark);
    (hidden, shown)
}

/// The paths of `whole`'s keys that `redacted` lacks.
fn lost_keys(whole: &Value, redacted: &Value, path: &str, lost: &mut Vec<String>) {
    match (whole, redacted) {
        (Value::Object(whole), Value::Object(redacted)) => {
            whole.iter().for_each(|(key, value)| match redacted.get(key) {
                Some(kept) => lost_keys(value, kept, &format!("{path}.{key}"), lost),
                None => lost.push(format!("{path}.{key}")),
            })
        }
        (Value::Array(whole), Value::Array(redacted)) => {
            whole.iter().zip(redacted).for_each(|(value, kept)| lost_keys(value, kept, path, lost))
        }
        _ => {}
    }
}

#[test]
fn no_private_value_is_in_anything_shared() {
    for seed in 0..4 {
        let mut account = crate::properties::light_account();
        let (hidden, shown) = plant_marks(&mut account, &mut fastrand::Rng::with_seed(seed));
        let (mut rig, github) = sharing(account);
        // Such a template prints all that it can reach.
        let templates = ["pre", "post", "activity"].into_iter().filter(|_| seed % 2 == 1);
        for name in templates {
            github.commit_from_outside(
                &format!("templates/{name}.md"),
                Some(b"{{ debug()|replace(' ', '')|safe }}"),
            );
        }
        let ran = rig.sync();
        assert!(!ran.stderr.contains("was not used"), "{ran:?}");
        assert!(
            REPORTS.iter().all(|name| !shared(&github, &format!("reports-{name}.md")).is_empty())
        );
        let public = rig.use_github(Options { public: true, ..Options::default() });
        public.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
        let in_public = rig.sync();

        let own: String = DOCUMENTS.map(|name| stored(&github, name)).concat();
        let published =
            public.files().into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let logs = [ran.stderr, in_public.stdout, in_public.stderr];
        let outside: String =
            github.gists().remove(0).files.into_values().chain(published).chain(logs).collect();
        assert!(outside.contains("Long ride") && outside.contains("hrv_rmssd"));
        for mark in &shown {
            assert!(own.contains(mark) && !outside.contains(mark), "seed {seed}: {mark}");
        }
        assert_eq!(
            hidden.iter().find(|mark| own.contains(*mark) || outside.contains(*mark)),
            None,
            "seed {seed}"
        );

        let mut lost = Vec::new();
        for name in ["latest.json", "history.json", "intervals.json"] {
            lost_keys(
                &parse(stored(&github, name).as_bytes()),
                &parse(shared(&github, name).as_bytes()),
                name,
                &mut lost,
            );
        }
        // These keys are there only when someone has written something.
        let optional = [".coach_notes", ".chat_notes", ".recent_activities.description"];
        lost.retain(|path| !optional.iter().any(|key| path.ends_with(key)));
        assert_eq!(lost, [""; 0], "seed {seed}");
    }
}
