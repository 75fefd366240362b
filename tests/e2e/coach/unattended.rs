//! The loop as a step of the sync.

use std::process::Stdio;

use serde_json::json;

use super::{is_alternative, rig, workouts};
use crate::rig::date;

#[test]
fn the_loop_waits_for_recovery_runs_once_and_tidies_up() {
    let (mut rig, mut athlete) = rig(&["Ride"]);
    rig.write("store/feedzone.toml", "[coach]\nloop = true\ncutoff = '12:00'\n");
    rig.service.account(|account| drop(account.wellness.pop()));
    rig.sync();
    assert!(workouts(&rig, "2026-03-10", "2026-03-10").is_empty());

    rig.service.account(|account| athlete.wake(account, date("2026-03-10")));
    let racing = [(); 2].map(|()| rig.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap());
    assert!(racing.into_iter().all(|mut run| run.wait().unwrap().success()));
    let options = workouts(&rig, "2026-03-10", "2026-03-10");
    assert_eq!(options.len(), 2);

    rig.wait_minutes(90);
    let before = rig.stored();
    rig.service.take_requests();
    rig.sync();
    assert_eq!((rig.service.take_requests().len(), rig.stored() == before), (4, true));

    rig.service.account(|account| athlete.train(account, date("2026-03-10"), &options[1].0));
    rig.sync();
    let left = workouts(&rig, "2026-03-10", "2026-03-10");
    assert!(left.len() == 1 && is_alternative(&left[0].0), "{left:#?}");
    assert_eq!(
        rig.json("store/.feedzone/coach.json")["log"]["days"]["2026-03-10"]["choice"]["taken"],
        "second"
    );

    // Without any recovery data, the cut-off starts it. The athlete edits one option and does neither.
    rig.service.account(|account| athlete.sleep(account, date("2026-03-10")));
    rig.wait_minutes(24 * 60);
    rig.sync();
    let options = workouts(&rig, "2026-03-11", "2026-03-11");
    assert_eq!(options.len(), 2);
    rig.service.account(|account| {
        let edited =
            account.events.iter_mut().find(|event| event["id"] == options[0].0["id"]).unwrap();
        edited["start_date_local"] = json!("2026-03-11T18:00:00");
    });
    rig.wait_minutes(24 * 60);
    rig.sync();
    let left = workouts(&rig, "2026-03-11", "2026-03-11");
    assert_eq!(
        left.iter().map(|(event, _)| &event["id"]).collect::<Vec<_>>(),
        [&options[0].0["id"]]
    );
}

#[test]
fn a_loop_that_cannot_write_fails_no_sync_and_tries_again() {
    let (mut rig, _) = rig(&["Run"]);
    rig.write("store/feedzone.toml", "[coach]\nloop = 'daily'\n");
    rig.service.add_fault("POST", feedzone_standins::intervals::Fault::Status(422), 1);
    rig.run(&["sync"]).says(0, &["The coach has to wait for the next run"]);
    rig.wait_minutes(60);
    rig.sync();
    assert_eq!(workouts(&rig, "2026-03-10", "2026-03-10").len(), 2);
}

#[test]
fn a_bare_undo_means_the_athletes_own_last_write() {
    let (rig, _) = rig(&["Ride"]);
    rig.run(&["push", "--name", "Mine", "--date", "2026-03-20", "--confirm"]).succeeded();
    rig.write("store/feedzone.toml", "[coach]\nloop = 'daily'\n");
    rig.sync();
    rig.run(&["undo", "--confirm"]).succeeded();
    assert!(workouts(&rig, "2026-03-20", "2026-03-20").is_empty());
    rig.run(&["undo", "--confirm"]).says(1, &["loop"]);
    assert_eq!(workouts(&rig, "2026-03-10", "2026-03-10").len(), 2);
}

#[test]
fn ratings_and_the_plan_outlast_a_write_that_meets_a_502() {
    // The command's own sync tries a second time.
    for (faults, code, reply) in [(1, 0, "Written and read back"), (2, 2, "not known")] {
        let (rig, _) = rig(&["Ride"]);
        rig.service.add_fault("POST", feedzone_standins::intervals::Fault::Status(502), faults);
        let ran = rig.run(&["coach", "today", "--energy", "2", "--confirm"]).says(code, &[]);
        assert!(ran.stdout.contains(reply), "{ran:?}");
        let log = || rig.json("store/.feedzone/coach.json")["log"].take();
        assert_eq!(log()["days"]["2026-03-10"]["checkin"]["energy"], 2);
        let next = rig.run(&["coach", "week"]).succeeded();
        assert_eq!(next.stdout.contains("finished an earlier write"), faults == 2, "{next:?}");
        assert_eq!(log()["today"]["date"], "2026-03-10");
    }
}

#[test]
fn a_gym_session_whose_load_was_changed_is_the_athletes_own() {
    let (rig, _) = rig(&["Ride"]);
    rig.write("store/feedzone.toml", "[coach]\nsports = ['bike', 'gym']\n");
    rig.run(&["coach", "week", "--confirm"]).succeeded();
    let edited = rig.service.account(|account| {
        let gym =
            account.events.iter_mut().find(|event| event["type"] == "WeightTraining").unwrap();
        gym["icu_training_load"] = json!(77);
        gym.clone()
    });
    let left = || -> Vec<_> {
        workouts(&rig, "2026-03-16", "2026-03-22").into_iter().map(|(event, _)| event).collect()
    };
    rig.run(&["coach", "week", "--off", "mon-sun", "--confirm"]).succeeded();
    assert_eq!(left(), std::slice::from_ref(&edited));
    rig.run(&["coach", "week", "--confirm"]).succeeded();
    rig.write("request.json", r#"[{"action": "replace_week", "date": "2026-03-16"}]"#);
    rig.run(&["apply", "request.json", "--confirm"]).succeeded();
    assert_eq!(left(), [edited]);
}

#[test]
fn what_each_run_reads_of_the_loops_writes_stops_growing() {
    let (mut rig, _) = rig(&["Ride"]);
    rig.run(&["push", "--name", "Mine", "--date", "2026-06-20", "--confirm"]).succeeded();
    rig.write("store/feedzone.toml", "[coach]\nloop = 'weekly'\ncutoff = '10:00'\n");
    let bytes = [(); 6].map(|()| {
        rig.sync();
        rig.wait_minutes(14 * 24 * 60);
        rig.stored()[".feedzone/writes/receipts.json"].len()
    });
    assert!(bytes[0] > 5_000 && bytes[5] < bytes[1] * 3 / 2, "{bytes:?}");
    rig.run(&["undo"]).prints(&["Mine"]);
}
