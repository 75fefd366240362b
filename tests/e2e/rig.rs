//! One test's world: an athlete, a clock, a folder and the program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_demo::Account;
use feedzone_standins::github::{self, GitHubStandin};
use feedzone_standins::intervals::IntervalsStandin;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const DOCUMENTS: [&str; 6] = [
    "ftp_history.json",
    "history.json",
    "intervals.json",
    "latest.json",
    "routes.json",
    "saved_workouts.json",
];

/// A Tuesday.
pub(crate) const NOW: &str = "2026-03-10T11:00:00Z";
pub(crate) const KEY: &str = "qwrtzplkjhgxvnm";
pub(crate) const ALWAYS: usize = usize::MAX;

pub(crate) type Files = BTreeMap<String, Vec<u8>>;

pub(crate) struct Rig {
    pub(crate) service: IntervalsStandin,
    pub(crate) now: DateTime<Utc>,
    pub(crate) variables: BTreeMap<&'static str, String>,
    /// The working directory. The store is its folder `store`.
    home: TempDir,
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// The demo athlete's last four days of training, so that a first sync takes about a second.
pub(crate) fn small_account() -> Account {
    static ACCOUNT: std::sync::LazyLock<Account> = std::sync::LazyLock::new(|| {
        let mut account = Account::demo(date("2026-03-10"));
        account.api_key = KEY.into();
        account.activities.retain(|row| row["start_date_local"].as_str().unwrap() >= "2026-03-07");
        account.wellness.retain(|day| day["id"].as_str().unwrap() >= "2026-01-01");
        let kept = |id: &String| account.activities.iter().any(|row| row["id"] == *id);
        for details in [
            &mut account.intervals,
            &mut account.streams,
            &mut account.bests,
            &mut account.messages,
        ] {
            details.retain(|id, _| kept(id));
        }
        account
    });
    ACCOUNT.clone()
}

/// A profile, and nothing else.
pub(crate) fn bare_account() -> Account {
    Account {
        api_key: KEY.into(),
        athlete: json!({"id": "i612345", "timezone": "UTC"}),
        ..Account::default()
    }
}

pub(crate) fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

pub(crate) fn day_of(event: &Value) -> &str {
    &event["start_date_local"].as_str().unwrap()[..10]
}

pub(crate) fn repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Other people's recorded files, which are not part of the project. A test that reads them is
/// marked `#[ignore = "needs ../shared"]`.
pub(crate) fn recorded(path: &str) -> PathBuf {
    let path = repository_root().join("../shared/real").join(path);
    assert!(path.exists(), "{} is not there", path.display());
    path
}

pub(crate) fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

/// The element of a list whose `key` has this value.
#[track_caller]
pub(crate) fn row<'a>(list: &'a Value, key: &str, value: impl Into<Value>) -> &'a Value {
    let value = value.into();
    list.as_array()
        .unwrap()
        .iter()
        .find(|row| row[key] == value)
        .unwrap_or_else(|| panic!("no {key} {value} in {list}"))
}

pub(crate) fn files_under(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                files_under(&entry.path())
                    .into_iter()
                    .map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

impl Rig {
    pub(crate) fn new() -> Self {
        Self::with(small_account())
    }

    pub(crate) fn with(account: Account) -> Self {
        let key = account.api_key.clone();
        let service = IntervalsStandin::start(account);
        let variables = [
            ("INTERVALS_KEY", key),
            ("INTERVALS_BASE_URL", service.url()),
            // Nothing answers here: a test that needs GitHub starts the stand-in.
            ("GITHUB_API_URL", "http://127.0.0.1:9".into()),
            ("FEEDZONE_STORE", "store".into()),
        ];
        Self {
            service,
            now: NOW.parse().unwrap(),
            variables: variables.into(),
            home: TempDir::new().unwrap(),
        }
    }

    /// After a first sync, whose requests are forgotten.
    pub(crate) fn synced(self) -> Self {
        self.sync();
        self.service.take_requests();
        self
    }

    /// Makes a repository the store.
    pub(crate) fn use_github(&mut self, options: github::Options) -> GitHubStandin {
        let github = GitHubStandin::start(options);
        self.set("GITHUB_API_URL", github.url());
        self.set("GITHUB_TOKEN", github::TOKEN);
        self.set("FEEDZONE_STORE", &format!("github://{}", github::REPOSITORY));
        github
    }

    /// With the variables of a workflow run in the stand-in's repository.
    pub(crate) fn in_actions(&mut self) -> GitHubStandin {
        let github = self.use_github(github::Options::default());
        self.variables.remove("FEEDZONE_STORE");
        self.set("GITHUB_REPOSITORY", github::REPOSITORY);
        self.set("GITHUB_EVENT_PATH", "event.json");
        self.set("GITHUB_STEP_SUMMARY", "summary.md");
        github
    }

    /// What the next `dispatch` finds.
    pub(crate) fn set_event(&mut self, event: &str, payload: Value) {
        self.set("GITHUB_EVENT_NAME", event);
        self.write("event.json", payload.to_string());
        self.write("summary.md", "");
    }

    /// Gives the run and its job summary.
    pub(crate) fn dispatch(&mut self, event: &str, payload: Value) -> (Ran, String) {
        self.set_event(event, payload);
        (self.run(&["dispatch"]), fs::read_to_string(self.path("summary.md")).unwrap())
    }

    pub(crate) fn set(&mut self, variable: &'static str, value: &str) {
        self.variables.insert(variable, value.to_owned());
    }

    pub(crate) fn wait_minutes(&mut self, minutes: i64) {
        self.now += TimeDelta::minutes(minutes);
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_feedzone"));
        command.args(arguments).current_dir(self.home.path()).stdin(Stdio::null());
        command.env_clear().env("FEEDZONE_NOW", self.now.to_rfc3339()).envs(&self.variables);
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!format!("{ran:?}").contains(&KEY[..5]), "the key was printed: {ran:?}");
        ran
    }

    /// A sync that must succeed.
    #[track_caller]
    pub(crate) fn sync(&self) -> Ran {
        self.run(&["sync"]).succeeded()
    }

    /// A path in the working directory.
    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        parse(&fs::read(self.path(path)).unwrap())
    }

    pub(crate) fn latest(&self) -> Value {
        self.json("store/latest.json")
    }

    /// Everything in the folder store but its locks.
    pub(crate) fn stored(&self) -> Files {
        let mut files = files_under(&self.path("store"));
        files.retain(|path, _| !path.ends_with("lock"));
        files
    }

    /// What readers see of the folder store.
    pub(crate) fn published(&self) -> Files {
        let mut files = self.stored();
        files.retain(|path, _| !path.starts_with(".feedzone/"));
        files
    }

    /// How many of the requests since the last call hold each of these texts.
    pub(crate) fn count_requests<const N: usize>(&self, parts: [&str; N]) -> [usize; N] {
        let requests = self.service.take_requests();
        parts.map(|part| requests.iter().filter(|request| request.line.contains(part)).count())
    }

    /// Changes the newest activity as the service would, and gives its id.
    pub(crate) fn edit_newest(&self, changes: Value) -> String {
        self.service.account(|account| {
            let activity = account.activities[0].as_object_mut().unwrap();
            activity.insert("icu_sync_date".into(), json!(self.now));
            activity.extend(changes.as_object().unwrap().clone());
            activity["id"].as_str().unwrap().to_owned()
        })
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{self:?}");
        self
    }

    /// It ended with this code, and standard error has these words.
    #[track_caller]
    pub(crate) fn says(self, code: i32, words: &[&str]) -> Self {
        assert!(
            self.code == code && words.iter().all(|word| self.stderr.contains(word)),
            "expected {code} and {words:?}: {self:?}"
        );
        self
    }

    /// It succeeded, with all these words on standard output.
    #[track_caller]
    pub(crate) fn prints(self, words: &[&str]) -> Self {
        assert!(words.iter().all(|it| self.stdout.contains(it)), "expected {words:?}: {self:?}");
        self.succeeded()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}
