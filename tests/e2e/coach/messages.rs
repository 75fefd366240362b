//! The loop's messages to Telegram and ntfy.

use std::process::Stdio;

use feedzone_standins::messengers::Service::{Ntfy, Telegram};
use feedzone_standins::messengers::{
    BOT_TOKEN, CHAT_ID, Fault, MessengerStandin, NTFY_TOKEN, TOPIC,
};

use crate::rig::Rig;

fn with_phone(settings: &str) -> (Rig, MessengerStandin) {
    let (mut rig, phone) = (super::rig(&["Ride"]).0, MessengerStandin::start());
    rig.write("store/feedzone.toml", settings);
    for (name, value) in [
        ("TELEGRAM_BASE_URL", phone.url()),
        ("TELEGRAM_BOT_TOKEN", BOT_TOKEN),
        ("TELEGRAM_CHAT_ID", CHAT_ID),
        ("NTFY_BASE_URL", phone.url()),
        ("NTFY_TOPIC", TOPIC),
        ("NTFY_TOKEN", NTFY_TOKEN),
    ] {
        rig.set(name, value);
    }
    (rig, phone)
}

#[test]
fn the_week_and_the_day_are_told_once_however_runs_come() {
    let (mut rig, phone) = with_phone("[coach]\nloop = 'weekly'\ndetail = 'full'\n");
    let racing = [(); 2].map(|()| rig.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap());
    assert!(racing.into_iter().all(|mut run| run.wait().unwrap().success()));
    rig.wait_minutes(30);
    rig.sync();
    let before = rig.stored();
    rig.wait_minutes(30);
    rig.sync();
    assert!(rig.stored() == before);
    for service in [Telegram, Ntfy] {
        let told = phone.delivered(service);
        let count = |words: &str| told.iter().filter(|text| text.contains(words)).count();
        assert_eq!((told.len(), count("Plan for"), count("Measured:")), (2, 1, 1), "{told:#?}");
    }
}

#[test]
fn a_refusal_is_tried_again_and_a_lost_reply_is_not() {
    let (mut rig, phone) = with_phone("[coach]\nloop = 'daily'\n");
    phone.add_fault(Telegram, Fault::Refuse(403));
    phone.add_fault(Ntfy, Fault::LoseReply);
    let ran = rig.run(&["sync", "--debug"]).says(0, &["Telegram refused", "ntfy may not have"]);
    let counts = || [Telegram, Ntfy].map(|service| phone.delivered(service).len());
    assert_eq!(counts(), [0, 1]);
    for _ in 0..2 {
        rig.wait_minutes(60);
        rig.sync();
        assert_eq!(counts(), [1, 1]);
    }
    let doctor = rig.run(&["doctor"]);
    assert!(doctor.stdout.contains("Telegram is set"), "{doctor:?}");
    let files = rig.stored().into_values().flatten().collect::<Vec<_>>();
    let everything = format!("{ran:?} {doctor:?} {}", String::from_utf8_lossy(&files));
    assert!([BOT_TOKEN, TOPIC, NTFY_TOKEN].iter().all(|secret| !everything.contains(secret)));
}

/// `doctor` only reads these settings, and sends no message.
#[test]
fn an_open_topic_that_could_be_guessed_is_refused() {
    let mut rig = crate::rig::Rig::with(crate::rig::bare_account());
    for (topic, is_refused) in [("ann-training", true), ("5f0c2d9be41a47c8a3d6", false)] {
        rig.set("NTFY_TOPIC", topic);
        let ran = rig.run(&["doctor"]);
        assert_eq!(ran.stdout.contains("a stranger could guess it"), is_refused, "{ran:?}");
    }
}
