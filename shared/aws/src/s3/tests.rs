//! The stores' common suite, and what is particular to a bucket, against moto on loopback.

use aws_sdk_s3::config::retry::RetryConfig;
use aws_sdk_s3::config::{Credentials, Region, SharedCredentialsProvider};
use feedzone_standins::aws::{AwsStandin, Fault};
use feedzone_store::suite::{self, change, expecting, text_of};

use super::*;

fn open() -> (S3Store, AwsStandin) {
    let standin = AwsStandin::start();
    let config = aws_config::SdkConfig::builder()
        .behavior_version(aws_config::BehaviorVersion::latest())
        .endpoint_url(standin.url())
        .region(Region::new("us-east-1"))
        .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
            "test", "test", None, None, "tests",
        )))
        .retry_config(
            RetryConfig::standard()
                .with_max_attempts(2)
                .with_initial_backoff(Duration::from_millis(1)),
        );
    (S3Store::new(Aws::with(config.build()), standin.bucket(), "some/prefix"), standin)
}

feedzone_store::store_suite!(open());

fn plain(standin: &AwsStandin, path: &str) -> Option<String> {
    standin.object(&format!("some/prefix/{path}"))
}

#[tokio::test]
async fn a_commit_that_fails_at_any_write_heals() {
    let fail_after =
        |standin: &AwsStandin, allowed| standin.fail_writes_after(allowed, Fault::Unavailable);
    assert!(
        suite::an_interrupted_commit_heals(open, fail_after, |standin| standin.clear_faults() > 0)
            .await
            >= 6
    );
}

#[tokio::test]
async fn whichever_write_fails_or_loses_its_reply_the_next_run_mends_the_plain_copies() {
    for fault in [Fault::Unavailable, Fault::LostReply] {
        for allowed in 0.. {
            let (store, standin) = open();
            store
                .commit(&change(&[("a.json", Some("old")), ("gone.json", Some("old"))]))
                .await
                .unwrap();
            standin.fail_writes_after(allowed, fault);
            let update = change(&[
                ("a.json", Some("new")),
                ("plan/b.json", Some("new")),
                ("gone.json", None),
            ]);
            let stored = store.commit(&expecting(update, "a.json", Some("old"))).await.is_ok();
            if standin.clear_faults() == 0 {
                break;
            }
            store.lock(Duration::ZERO).await.unwrap();
            let expected = if stored {
                [Some("new"), Some("new"), None]
            } else {
                [Some("old"), None, Some("old")]
            };
            for (path, expected) in ["a.json", "plan/b.json", "gone.json"].into_iter().zip(expected)
            {
                let found = (text_of(&store, path).await, plain(&standin, path));
                assert_eq!(
                    (found.0.as_deref(), found.1.as_deref()),
                    (expected, expected),
                    "{path}, {fault:?} after {allowed}"
                );
            }
        }
    }
}

#[tokio::test]
async fn the_athletes_uploads_are_read_and_never_undone() {
    let (store, standin) = open();
    store
        .commit(&change(&[("feedzone.toml", Some("first")), ("README.md", Some("ours"))]))
        .await
        .unwrap();
    for path in ["feedzone.toml", "README.md", "ftp_history.json"] {
        standin.put_object(&format!("some/prefix/{path}"), "uploaded");
    }
    store.lock(Duration::ZERO).await.unwrap();
    assert_eq!(text_of(&store, "feedzone.toml").await.as_deref(), Some("uploaded"));
    assert_eq!(
        store.read(&[], &[""]).await.unwrap().listed["ftp_history.json"],
        ContentId::of(b"uploaded")
    );

    let over = |text| expecting(change(&[("README.md", Some("both"))]), "README.md", Some(text));
    assert!(matches!(store.commit(&over("ours")).await, Err(StoreError::Conflict)));
    store.commit(&over("uploaded")).await.unwrap();
    assert_eq!(
        [plain(&standin, "README.md").unwrap(), plain(&standin, "feedzone.toml").unwrap()],
        ["both", "uploaded"]
    );
}

#[tokio::test]
async fn racing_writers_lose_nothing_and_leave_no_garbage() {
    let (store, _standin) = open();
    let paths = ["0", "1", "2", "3", "4", "5"].map(|name| format!(".feedzone/{name}.json"));
    let changes = paths
        .each_ref()
        .map(|path| change(&[(path, Some("same contents")), (".feedzone/last", Some(path))]));
    side_by_side(changes.iter().map(|change| store.commit(change))).await.unwrap();
    assert_eq!(
        store.read(&paths.each_ref().map(String::as_str), &[]).await.unwrap().files.len(),
        paths.len()
    );
    store.commit(&change(&[(".feedzone/last", None)])).await.unwrap();
    assert_eq!(store.0.list(OBJECTS).await.unwrap().files.len(), paths.len());
}

#[tokio::test]
async fn a_missing_bucket_or_a_newer_manifest_is_named() {
    let (mut store, standin) = open();
    standin.put_object("some/prefix/.feedzone/manifest.json", r#"{"format": 2}"#);
    assert!(
        store
            .commit(&change(&[("a.json", Some("1"))]))
            .await
            .unwrap_err()
            .to_string()
            .contains("newer feedzone")
    );
    store.0.name = "no-such-bucket".into();
    let error = store.read(&["a.json"], &[]).await.unwrap_err();
    assert!(error.is_setting() && error.hint().unwrap().contains("FEEDZONE_STORE"), "{error}");
}
