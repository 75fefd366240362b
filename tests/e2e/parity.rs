//! Seventeen made-up athletes get Section 11's numbers, and a brief and reports that fit.

use feedzone_demo::Account;
use feedzone_standins::github::{GIST_TOKEN, Options};

use crate::documents::{account_of, check_against_schemas, differences, folder_of, rig_of, unpack};
use crate::reports::check_limits;
use crate::rig::{DOCUMENTS, Rig, parse, recorded};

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

/// Syncs into a repository and a gist, and copies the repository to the folder `store`.
fn synced_within_limits(account: Account) -> Rig {
    let mut rig = rig_of(account);
    let github = rig.use_github(Options::default());
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    rig.sync();
    check_limits(&github.gists().remove(0).files);
    github.files().iter().for_each(|(path, bytes)| rig.write(&format!("store/{path}"), bytes));
    rig
}

fn check(athlete: &str) {
    let account = account_of(athlete);
    let name = account.other["name"].as_str().unwrap().to_owned();
    let rig = synced_within_limits(account);
    let mut found = Vec::new();
    // Only the cyclist has a library.
    for file in DOCUMENTS.iter().filter(|it| **it != "saved_workouts.json" || name == "cyclist") {
        let expected = unpack(&folder_of(athlete).join(format!("{file}.gz")));
        found.extend(differences(&expected, Some(&rig.json(&format!("store/{file}"))), file));
    }
    found.retain(|difference| !is_corrected(&name, difference));
    assert!(found.is_empty(), "{}", found.join("\n"));
    check_against_schemas(&rig);
}

macro_rules! athletes {
    ($($test:ident),+) => {$(
        #[test]
        fn $test() {
            check(&stringify!($test).replace('_', "-"));
        }
    )+};
}

athletes!(
    apple_watch,
    comeback,
    cyclist_recorded,
    deload,
    empty,
    grinder,
    ill,
    imperial,
    newcomer,
    overreached,
    peaking,
    race_week,
    rower,
    sprinter,
    taper,
    tired,
    triathlete_recorded
);

#[test]
#[ignore = "needs ../shared"]
fn real_athletes_fit_the_limits() {
    let folder = recorded("../kit/athletes");
    for athlete in ["real-a", "real-b", "real-routes"] {
        let account = unpack(&folder.join(format!("{athlete}.json.gz")));
        synced_within_limits(serde_json::from_value(account).unwrap());
    }
}
