//! The services that the athlete signs in to.

mod busy_times;
mod calendars;
mod drive;
mod garmin;
mod hidden;
mod one_week;
mod plan_feed;
mod sign_in;
mod switching;
mod whoop;

use feedzone_standins::github::{GitHubStandin, Issue};
use feedzone_standins::signed_in::{Garmin, Google, Outlook, Service, Standin, Whoop};
use serde_json::Value;

use crate::rig::{Ran, Rig};

const SEALING_KEY: &str = "zz0123456789abcdef0123456789abcdef";
const ACCOUNTS: &str = ".feedzone/accounts.json";

/// Each `connect_…` starts a stand-in and signs in through the program. Choose the store first.
impl Rig {
    pub(crate) fn connect_whoop(&mut self) -> Standin<Whoop> {
        let whoop = self.reach();
        self.sign_in(&whoop, "whoop").succeeded();
        whoop
    }

    /// By `GARMIN_KEY` alone, so with no day of expiry.
    pub(crate) fn connect_garmin(&mut self) -> Standin<Garmin> {
        self.reach()
    }

    /// While the rig has `INTERVALS_KEY`, the plan goes there only with `calendar = "google"`.
    pub(crate) fn connect_google(&mut self) -> Standin<Google> {
        let google = self.reach();
        self.sign_in(&google, "google").succeeded();
        google
    }

    pub(crate) fn connect_outlook(&mut self) -> Standin<Outlook> {
        let outlook = self.reach::<Outlook>();
        self.connect(&["outlook"]).succeeded();
        outlook.grants(|grants| grants.type_code());
        self.connect(&["outlook"]).succeeded();
        outlook.take_requests();
        outlook
    }

    fn reach<S: Service>(&mut self) -> Standin<S> {
        let standin = Standin::start();
        self.variables.extend(standin.variables());
        self.set("FEEDZONE_KEY", SEALING_KEY);
        standin
    }

    fn sign_in<S: Service>(&self, standin: &Standin<S>, service: &str) -> Ran {
        let page = page_in(&self.connect(&[service]).succeeded().stdout);
        let ran = self.connect(&[service, "--redirect", &standin.grants(|it| it.agree(&page))]);
        standin.take_requests();
        ran
    }

    fn connect(&self, arguments: &[&str]) -> Ran {
        discreet(self.run(&[&["connect", "--debug"], arguments].concat()))
    }

    /// What `doctor` says of one subject: each status and finding.
    fn diagnosis(&self, subject: &str) -> String {
        let checks = discreet(self.run(&["doctor", "--json", "--debug"])).json();
        let of_subject =
            checks.as_array().unwrap().iter().filter(|check| check["subject"] == subject);
        let line = |check: &Value| {
            format!("{} {} {}\n", check["status"], check["finding"], check["remedy"])
        };
        of_subject.map(line).collect::<String>().replace('"', "")
    }

    pub(crate) fn brief_text(&self) -> String {
        std::fs::read_to_string(self.path("store/brief.txt")).unwrap()
    }

    /// What the connected services last gave.
    fn linked(&self) -> Value {
        self.json("store/.feedzone/cache/current.json")["current"]["linked"].take()
    }
}

/// Every secret of the stand-ins starts with `zz` and one of these.
fn holds_a_secret(text: &str) -> bool {
    ["access", "refresh", "code", "device", "secret", "key-", "0123"]
        .iter()
        .any(|kind| text.contains(&format!("zz{kind}")))
}

#[track_caller]
fn discreet(ran: Ran) -> Ran {
    assert!(!holds_a_secret(&format!("{ran:?}")), "a secret was printed: {ran:?}");
    ran
}

#[track_caller]
fn page_in(text: &str) -> String {
    text.lines()
        .find(|line| line.starts_with("http"))
        .unwrap_or_else(|| panic!("{text}"))
        .to_owned()
}

fn issues_on(github: &GitHubStandin, word: &str) -> Vec<Issue> {
    github.issues().into_iter().filter(|issue| issue.title.contains(word)).collect()
}

#[track_caller]
fn assert_says(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "expected {words:?} in:\n{text}");
}
