use feedzone_standins::github::{Fault, GitHubStandin, Options, REPOSITORY, TOKEN, Target};

use super::connect;
use crate::suite::{an_interrupted_commit_heals, change, expecting};
use crate::{Change, Committed, FILE_LIMIT, GitHubStore, Store, StoreError};

const STATE: &str = ".feedzone/state.json";

fn open(options: Options) -> (GitHubStore, GitHubStandin) {
    let github = GitHubStandin::start(options);
    (connect(github.url(), TOKEN, REPOSITORY), github)
}

fn empty() -> Options {
    Options { empty: true, branch: "my/trunk", ..Options::default() }
}

fn first_sync() -> Change {
    expecting(change(&[("latest.json", Some("ours")), (STATE, Some("ours"))]), STATE, None)
}

fn branch_move() -> Target {
    Target::matching("mutation")
}

fn race(path: &'static str) -> Fault {
    Fault::Race { path, text: "theirs".to_owned() }
}

/// Makes the first sync under these faults, and checks that it is whole and there once, or absent.
async fn check(
    options: Options,
    faults: &[(Fault, Target)],
) -> (Option<StoreError>, GitHubStandin) {
    let (store, github) = open(options);
    for (fault, target) in faults {
        github.add_fault(fault.clone(), target.clone());
    }
    let outcome = store.commit(&first_sync()).await;
    assert!(github.clear_faults() >= faults.len(), "{faults:?}");
    let ours = github.commit_messages().iter().filter(|message| *message == "Sync").count();
    assert_eq!(github.file("latest.json").is_some(), ours == 1);
    match &outcome {
        Ok(committed) => assert_eq!((*committed, ours), (Committed::Written, 1), "{faults:?}"),
        Err(StoreError::Unconfirmed(_)) => assert!(ours <= 1),
        Err(error) => assert_eq!(ours, 0, "{error}"),
    }
    (outcome.err(), github)
}

async fn check_survives(options: Options, faults: &[(Fault, Target)]) -> GitHubStandin {
    let (error, github) = check(options, faults).await;
    assert!(error.is_none(), "{faults:?}: {error:?}");
    github
}

fn check_setting(error: StoreError, cause: &str, remedy: &str) {
    assert!(error.is_setting(), "{error}");
    assert!(error.to_string().contains(cause), "{error}");
    assert!(error.hint().unwrap().contains(remedy), "{error}");
}

mod with_commits {
    crate::store_suite!(super::open(Default::default()));
}

mod without_commits {
    crate::store_suite!(super::open(super::empty()));
}

#[tokio::test]
async fn an_outage_at_any_write_heals() {
    let fail_after = |github: &GitHubStandin, writes| {
        github.add_fault(Fault::Status(501), Target::writes().after(writes).always());
    };
    let mend = |github: &GitHubStandin| github.clear_faults() > 0;
    let writes = an_interrupted_commit_heals(|| open(Options::default()), fail_after, mend).await;
    assert_eq!(writes, 1);
}

#[tokio::test]
async fn a_passing_fault_at_any_write_still_gives_one_commit() {
    // In an empty repository: the first file, and the commit.
    for passed in 0..2 {
        let survives = async |fault| {
            let github = check_survives(empty(), &[(fault, Target::writes().after(passed))]).await;
            assert_eq!(github.commit_messages(), ["Sync", "Start the feedzone store"]);
        };
        tokio::join!(
            survives(Fault::Status(502)),
            survives(Fault::RateLimit { seconds: 0 }),
            survives(Fault::Drop)
        );
    }
}

#[tokio::test]
async fn a_large_change_is_one_commit_after_a_passing_fault_at_any_write() {
    let mut large = first_sync();
    large.writes.push(("inbox/a.zip".to_owned(), Some(vec![0; 4_300_000])));
    // A blob, a tree, a commit and the branch.
    for (passed, fault) in (0..4).flat_map(|it| [(it, Fault::Status(502)), (it, Fault::Drop)]) {
        let (store, github) = open(Options::default());
        github.add_fault(fault, Target::writes().after(passed));
        assert_eq!(store.commit(&large).await.unwrap(), Committed::Written);
        store.commit(&change(&[("next.json", Some("1"))])).await.unwrap();
        assert_eq!((github.clear_faults(), github.commit_count(), github.files().len()), (1, 3, 5));
    }
}

#[tokio::test]
async fn an_empty_repository_never_holds_half_a_change() {
    let outage = (Fault::Status(501), Target::writes().after(1).always());
    let (_, github) = check(empty(), &[outage]).await;
    assert_eq!(Vec::from_iter(github.files().into_keys()), [".feedzone/README.md"]);
}

#[tokio::test]
async fn a_racing_commit_to_other_files_is_kept() {
    let github = check_survives(Options::default(), &[(race("DOSSIER.md"), branch_move())]).await;
    assert_eq!(github.commit_messages(), ["Sync", "Edit by hand", "Initial commit"]);
    assert_eq!(github.file("DOSSIER.md").unwrap(), b"theirs");
}

#[tokio::test]
async fn a_racing_commit_to_what_is_expected_is_a_conflict() {
    let lost = (Fault::Drop, branch_move());
    for faults in [vec![(race(STATE), branch_move())], vec![(race(STATE), branch_move()), lost]] {
        let (error, github) = check(Options::default(), &faults).await;
        assert!(matches!(error, Some(StoreError::Conflict)), "{error:?}");
        assert_eq!(github.file(STATE).unwrap(), b"theirs");
    }
}

#[tokio::test]
async fn endless_racing_ends_in_a_conflict() {
    let (error, _) = check(Options::default(), &[(race("a.md"), branch_move().always())]).await;
    assert!(matches!(error, Some(StoreError::Conflict)), "{error:?}");
}

#[tokio::test]
async fn a_lost_reply_is_found_behind_later_commits() {
    let follow = |path| (Fault::Follow { path, text: "theirs".to_owned() }, branch_move());
    let faults = [(Fault::Drop, branch_move()), follow("a.md"), follow(STATE)];
    let github = check_survives(Options::default(), &faults).await;
    assert_eq!(github.file(STATE).unwrap(), b"theirs");
    assert_eq!(github.take_requests().iter().filter(|sent| sent.is_write).count(), 1);
}

#[tokio::test]
async fn a_lost_reply_that_cannot_be_checked_says_so() {
    let reading_back = Target::matching("/graphql").after(2).always();
    let faults = [(Fault::Drop, branch_move()), (Fault::Status(501), reading_back)];
    let (error, _) = check(Options::default(), &faults).await;
    assert!(matches!(error, Some(StoreError::Unconfirmed(_))), "{error:?}");
}

#[tokio::test]
async fn a_read_sees_one_commit_and_after_catching_up_the_newer() {
    let (store, github) = open(Options::default());
    let paths: Vec<_> = (0..50).map(|number| format!("{number}.json")).collect();
    paths.iter().for_each(|path| github.commit_from_outside(path, Some(path.as_bytes())));
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    github.add_fault(race("9.json"), Target::matching("/graphql").after(1));
    assert_eq!(store.read(&paths, &[]).await.unwrap().files["9.json"], b"9.json");
    assert_eq!(github.clear_faults(), 1);
    store.catch_up().await;
    assert_eq!(store.read(&paths, &[]).await.unwrap().files["9.json"], b"theirs");
}

#[tokio::test]
async fn a_large_store_costs_few_requests() {
    let (store, github) = open(Options::default());
    let paths: Vec<_> = (0..45).map(|month| format!(".feedzone/cache/{month}.json")).collect();
    let shard = |path: &String| (path.clone(), Some(format!("{path:40}").repeat(7_500).into()));
    store
        .commit(&Change { writes: paths.iter().map(shard).collect(), ..change(&[]) })
        .await
        .unwrap();
    // A read, nine trees of five files, the commit and the branch.
    assert_eq!((github.take_requests().len(), github.commit_count()), (12, 2));

    let store = connect(github.url(), TOKEN, REPOSITORY);
    let quiet = [STATE, "feedzone.toml", ".sync_config.json", "README.md"];
    let view = store.read(&quiet, &["", ".feedzone/cache", ".github/workflows"]).await.unwrap();
    assert_eq!((github.take_requests().len(), view.listed.len()), (1, 46));

    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let view = store.read(&paths, &[]).await.unwrap();
    assert_eq!((github.take_requests().len(), view.files.len()), (2, 45));

    store.commit(&first_sync()).await.unwrap();
    assert_eq!(store.read(&[STATE], &[""]).await.unwrap().files[STATE], b"ours");
    assert_eq!(github.take_requests().len(), 1);
}

#[tokio::test]
async fn a_public_repository_is_told() {
    for empty in [false, true] {
        let (store, _github) = open(Options { public: true, empty, ..Options::default() });
        assert!(store.read(&[STATE], &[""]).await.unwrap().public);
    }
}

#[tokio::test]
async fn a_huge_file_is_not_fetched() {
    let (store, github) = open(Options::default());
    github.commit_from_outside("a.json", Some(&vec![0; FILE_LIMIT + 1]));
    for folder in ["", "a.json"] {
        let view = store.read(&[], &[folder]).await.unwrap();
        assert!(!view.listed.contains_key("a.json") && view.too_large.contains("a.json"));
    }
    assert!(matches!(store.read(&["a.json"], &[]).await, Err(StoreError::TooLarge { .. })));
    assert!(github.take_requests().iter().all(|sent| sent.path == "/graphql"));
}

#[tokio::test]
async fn a_wrong_setting_is_named_with_its_remedy() {
    let github = GitHubStandin::start(Options::default());
    let look = async |token, repository| {
        connect(github.url(), token, repository).read(&[STATE], &[]).await.unwrap_err()
    };
    check_setting(look("", REPOSITORY).await, "GITHUB_TOKEN is not set", "GITHUB_TOKEN");
    assert!(github.take_requests().is_empty());
    for token in ["expired", "two\nlines"] {
        check_setting(look(token, REPOSITORY).await, "does not accept", "GITHUB_TOKEN");
    }
    check_setting(look(TOKEN, "athlete/other").await, "athlete/other was not found", "access");

    let commit = async |options| check(options, &[]).await.0.unwrap();
    for options in [Options::default(), empty()] {
        let error = commit(Options { read_only: true, ..options }).await;
        check_setting(error, "GITHUB_TOKEN", "contents: write");
    }
    let error = commit(Options { protected: true, ..Options::default() }).await;
    check_setting(error, "main is protected", "Remove the rule");
}

#[tokio::test]
async fn a_spent_allowance_is_no_wrong_setting() {
    let spent = (Fault::RateLimit { seconds: 3_000 }, branch_move());
    let error = check(Options::default(), &[spent]).await.0.unwrap();
    assert!(!error.is_setting() && error.to_string().contains("request limit"), "{error}");
}

#[tokio::test]
async fn the_token_follows_no_redirect() {
    let elsewhere = GitHubStandin::start(Options::default());
    let redirect = (Fault::Redirect(elsewhere.url().to_owned()), Target::writes());
    let error = check(Options::default(), &[redirect]).await.0.unwrap();
    check_setting(error, "renamed or moved", "FEEDZONE_STORE");
    assert!(elsewhere.take_requests().is_empty());
}
