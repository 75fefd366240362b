//! Whole documents: against values from outside this code, and against their schemas.

use std::fs::{self, File};

use feedzone_demo::Account;
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::rig::{DOCUMENTS, Rig, parse, repository_root};

fn unpack(athlete: &str, file: &str) -> Value {
    let path = repository_root().join(format!("tests/data/athletes/{athlete}/{file}.gz"));
    serde_json::from_str(
        &std::io::read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap(),
    )
    .unwrap()
}

/// One of the made-up athletes in `tests/data`, at their own time and with their settings.
pub(crate) fn rig_for(athlete: &str) -> Rig {
    let account: Account = serde_json::from_value(unpack(athlete, "account.json")).unwrap();
    let (now, settings) = (account.other["now"].clone(), account.other["env"].clone());
    let mut rig = Rig::with(account);
    rig.now = serde_json::from_value(now).unwrap();
    for name in ["WEEK_START", "ZONE_PREFERENCE"] {
        rig.set(name, settings[name].as_str().unwrap_or_default());
    }
    rig
}

/// Where `actual` departs from `expected`. It may have more keys; `<text>` stands for any prose.
pub(crate) fn differences(expected: &Value, actual: Option<&Value>, path: &str) -> Vec<String> {
    let same = match (expected, actual) {
        (Value::Object(expected), Some(Value::Object(actual))) => {
            return expected
                .iter()
                .flat_map(|(key, value)| {
                    differences(value, actual.get(key), &format!("{path}.{key}"))
                })
                .collect();
        }
        (Value::Array(expected), Some(Value::Array(actual))) if expected.len() == actual.len() => {
            return (0..expected.len())
                .flat_map(|at| differences(&expected[at], actual.get(at), &format!("{path}[{at}]")))
                .collect();
        }
        (Value::Number(expected), Some(Value::Number(actual))) => {
            expected.as_f64() == actual.as_f64()
        }
        (Value::String(marker), _) if marker == "<any>" => true,
        (Value::String(marker), Some(Value::String(text))) if marker == "<text>" => {
            !text.trim().is_empty()
        }
        _ => Some(expected) == actual,
    };
    Vec::from_iter((!same).then(|| format!("{path}: expected {expected}, found {actual:?}")))
}

fn schema_path(document: &str) -> std::path::PathBuf {
    let name = document.replace('/', "-").replace(".json", ".schema.json");
    repository_root().join("docs/schemas").join(name)
}

pub(crate) fn check_against_schemas(rig: &Rig) {
    let mut plans = feedzone_jobs::sync::schemas();
    plans.retain(|(name, _)| rig.path("store").join(name).exists());
    for (name, schema) in [feedzone_documents::schemas(), plans].concat() {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:feedzone", schema.to_value()).unwrap();
        let compiled = compiler.compile("urn:feedzone", &mut schemas).unwrap();
        if let Err(error) = schemas.validate(&rig.json(&format!("store/{name}")), compiled) {
            panic!("{name}: {error:#}");
        }
    }
}

/// `tests/parity-exceptions.json` lists the value as one that Section 11 gets wrong.
fn is_corrected(athlete: &str, difference: &str) -> bool {
    let exceptions = parse(include_bytes!("../parity-exceptions.json"));
    let (path, _) = difference.split_once(": ").unwrap();
    exceptions.as_array().unwrap().iter().any(|entry| {
        let [whose, file, pattern] =
            ["athlete", "file", "path"].map(|key| entry[key].as_str().unwrap());
        ["*", athlete].contains(&whose) && covers(&format!("{file}.{pattern}"), path)
    })
}

/// In a pattern `*` is any run of characters, and a path covers everything below it.
fn covers(pattern: &str, path: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        let below = path.strip_prefix(pattern);
        return below.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
    };
    let Some(rest) = path.strip_prefix(start) else { return false };
    (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| covers(pattern, rest))
}

fn check(athlete: &str) {
    let rig = rig_for(athlete).synced();
    for name in DOCUMENTS.into_iter().filter(|name| *name != "saved_workouts.json") {
        let mut found =
            differences(&unpack(athlete, name), Some(&rig.json(&format!("store/{name}"))), name);
        found.retain(|difference| !is_corrected(athlete, difference));
        assert!(found.is_empty(), "{}", found.join("\n"));
    }
    check_against_schemas(&rig);
}

#[test]
fn a_newcomer_gets_section_11s_numbers() {
    check("newcomer");
}

#[test]
fn an_athlete_with_strava_stubs_gets_section_11s_numbers() {
    check("apple-watch");
}

#[test]
fn an_athlete_in_race_week_gets_section_11s_numbers() {
    check("race-week");
}

#[test]
fn the_published_schemas_are_current() {
    for (name, schema) in [feedzone_documents::schemas(), feedzone_jobs::sync::schemas()].concat() {
        let generated = feedzone_documents::json::to_bytes(&schema).unwrap();
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(schema_path(name), &generated).unwrap();
        }
        assert!(
            fs::read(schema_path(name)).unwrap() == generated,
            "{name}: run UPDATE_SCHEMAS=1 cargo test --workspace schemas"
        );
    }
}
