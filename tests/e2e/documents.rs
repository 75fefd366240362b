//! Whole documents: the athletes that they are made for, their differences, and their schemas.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use feedzone_demo::Account;
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::rig::{Rig, parse, repository_root};

pub(crate) fn unpack(path: &Path) -> Value {
    parse(std::io::read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap().as_bytes())
}

pub(crate) fn folder_of(athlete: &str) -> PathBuf {
    repository_root().join("tests/data/athletes").join(athlete)
}

pub(crate) fn account_of(athlete: &str) -> Account {
    serde_json::from_value(unpack(&folder_of(athlete).join("account.json.gz"))).unwrap()
}

/// One of the made-up athletes in `tests/data`.
pub(crate) fn rig_for(athlete: &str) -> Rig {
    rig_of(account_of(athlete))
}

/// At the athlete's own time and with their settings.
pub(crate) fn rig_of(account: Account) -> Rig {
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

fn schema_path(document: &str) -> PathBuf {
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
