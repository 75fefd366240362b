//! The brief in Google Drive.

use feedzone_standins::signed_in::{Fault, Google};
use serde_json::json;

use super::assert_says;
use crate::rig::{Rig, bare_account};

#[test]
fn one_document_follows_the_brief_and_the_share_setting() {
    let mut rig = Rig::with(bare_account());
    let google = rig.connect_google();
    let documents = || google.holds(|held| held.documents.clone());
    let uploads = || google.take_requests().iter().filter(|line| line.contains("/upload/")).count();
    rig.sync();
    assert!(google.take_requests().iter().all(|line| !line.contains("drive")));

    rig.write("store/feedzone.toml", "drive = true");
    google.add_fault("POST /upload", Fault::LostReply, 1);
    assert_says(rig.sync().stderr, &["Google Drive was not brought up to date"]);
    rig.sync();
    let [first] = &documents()[..] else { panic!("{:?}", documents()) };
    assert_eq!((&first.text, uploads()), (&rig.brief_text(), 1));
    assert_eq!(first.facts["mimeType"], "application/vnd.google-apps.document");

    // A failed upload is made up for by a run with no news, which also removes doubles.
    rig.service.account(|account| account.wellness.push(json!({"id": "2026-03-10", "hrv": 61})));
    google.add_fault("PATCH /upload", Fault::Status(500), 1);
    rig.sync();
    assert_says(rig.diagnosis("Drive"), &["note"]);
    google.holds(|held| {
        let double =
            |id: &str| feedzone_standins::signed_in::Document { id: id.into(), ..first.clone() };
        held.documents.extend(["second", "third"].map(double));
    });
    assert_says(rig.sync().stdout, &["Nothing new"]);
    let [same] = &documents()[..] else { panic!("{:?}", documents()) };
    assert!(same.id == first.id && same.text == rig.brief_text() && same.text != first.text);
    assert_says(rig.diagnosis("Drive"), &["ok"]);

    for withdrawn in ["drive = true\nshare = \"off\"", "drive = false"] {
        rig.write("store/feedzone.toml", withdrawn);
        rig.sync();
        assert_eq!(documents(), []);
        rig.write("store/feedzone.toml", "drive = true");
        rig.sync();
        assert_eq!(documents().len(), 1);
    }
    rig.run(&["share", "--off"]).succeeded();
    assert_eq!(documents(), []);
    rig.run(&["share"]).succeeded();
    rig.sync();
    assert_eq!(documents().len(), 1);
    rig.connect(&["google", "--off"]).succeeded();
    assert_eq!(documents(), []);
}

#[test]
fn what_the_athlete_did_not_allow_is_not_asked_for() {
    let mut rig = Rig::with(bare_account());
    let google = rig.reach::<Google>();
    google.grants(|grants| grants.withheld = Some("/auth/"));
    assert_says(rig.sign_in(&google, "google").stdout, &["allowed no calendar"]);
    rig.write("store/feedzone.toml", "drive = true");
    assert_says(rig.sync().stderr, &["not allowed to make files"]);
    assert_eq!(google.take_requests(), [""; 0]);
}

#[test]
fn what_the_athlete_typed_into_the_document_is_kept_in_a_copy() {
    let mut rig = Rig::with(bare_account());
    let google = rig.connect_google();
    rig.write("store/feedzone.toml", "drive = true");
    rig.sync();
    let texts =
        || google.holds(|held| Vec::from_iter(held.documents.iter().map(|it| it.text.clone())));
    let add = |words: &str| google.holds(|held| held.documents[0].text += words);

    add("\nAsk about the knee");
    let typed = texts().remove(0);
    rig.wait_minutes(24 * 60);
    google.add_fault("PATCH /upload", Fault::Status(500), 1);
    rig.sync().says(0, &["was edited", "with your edits"]);
    rig.sync();
    assert_eq!(texts(), [rig.brief_text(), typed.clone()]);

    // Google's own changes to the layout are no edit.
    add("\n\n  ");
    rig.wait_minutes(24 * 60);
    rig.sync();
    assert_eq!(texts(), [rig.brief_text(), typed.clone()]);

    add("Buy tyres");
    let later = texts().remove(0);
    rig.write("store/feedzone.toml", "drive = false");
    rig.sync();
    assert_eq!(texts(), [typed, later]);
}
