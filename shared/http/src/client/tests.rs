//! The policy against a scripted transport, on tokio's paused clock.

use std::collections::VecDeque;

use async_trait::async_trait;

use super::*;

type Scripted = Result<(u16, Option<(&'static str, &'static str)>), HttpError>;

/// Gives its replies in turn, then 200s, and notes when each request came.
struct Script {
    started: Instant,
    replies: Mutex<VecDeque<Scripted>>,
    seen: Mutex<Vec<(Duration, String)>>,
}

#[async_trait]
impl Transport for Script {
    async fn exchange(&self, request: Request, _: usize) -> Result<Response, HttpError> {
        self.seen.lock().unwrap().push((self.started.elapsed(), request.uri().to_string()));
        let (status, header) =
            self.replies.lock().unwrap().pop_front().unwrap_or(Ok((200, None)))?;
        let reply = header
            .into_iter()
            .fold(http::Response::builder(), |reply, (name, value)| reply.header(name, value));
        Ok(reply.status(status).body(Bytes::new()).unwrap())
    }
}

fn scripted(replies: impl Into<VecDeque<Scripted>>) -> (Client, Arc<Script>) {
    let script = Arc::new(Script {
        started: Instant::now(),
        replies: Mutex::new(replies.into()),
        seen: Mutex::default(),
    });
    (Client::new(script.clone(), Duration::from_secs(100)), script)
}

async fn status(client: &Client, repeat: Repeat) -> Result<u16, HttpError> {
    client.send(&Request::default(), repeat).await.map(|reply| reply.status().as_u16())
}

fn times(script: &Script) -> Vec<Duration> {
    script.seen.lock().unwrap().iter().map(|(at, _)| *at).collect()
}

#[tokio::test(start_paused = true)]
async fn only_what_is_safe_twice_is_sent_twice() {
    let cases = [
        (vec![Ok((502, None)), Err(HttpError::Timeout)], Repeat::Safe, Ok(200), 3),
        (vec![Ok((503, None)); 9], Repeat::Safe, Ok(503), 3),
        (vec![Err(HttpError::Timeout); 9], Repeat::Safe, Err(HttpError::Timeout), 2),
        (vec![Ok((404, None))], Repeat::Safe, Ok(404), 1),
        (vec![Ok((403, None))], Repeat::Safe, Ok(403), 1),
        (
            vec![Err(HttpError::TooLarge { limit: 1 })],
            Repeat::Safe,
            Err(HttpError::TooLarge { limit: 1 }),
            1,
        ),
        (vec![Ok((502, None))], Repeat::Never, Ok(502), 1),
        (vec![Err(HttpError::Timeout)], Repeat::Never, Err(HttpError::Timeout), 1),
        (vec![Ok((429, None))], Repeat::Never, Ok(200), 2),
        (vec![Ok((403, Some(("retry-after", "1"))))], Repeat::Never, Ok(200), 2),
    ];
    for (replies, repeat, expected, requests) in cases {
        let (client, script) = scripted(replies.clone());
        assert_eq!(
            (status(&client, repeat).await, times(&script).len()),
            (expected, requests),
            "{replies:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn retry_after_holds_back_every_request() {
    let (client, script) = scripted([Ok((429, Some(("retry-after", "7"))))]);
    let both = tokio::join!(status(&client, Repeat::Safe), status(&client, Repeat::Safe));
    assert_eq!(both, (Ok(200), Ok(200)));
    assert_eq!(times(&script), [0, 7, 7].map(Duration::from_secs));
}

#[test]
fn a_wait_may_have_decimals_or_stand_in_the_body() {
    let refusal = || http::Response::builder().status(429);
    let replies = [
        refusal().header("retry-after", "19.2").body(Bytes::new()),
        refusal().body(Bytes::from(r#"{"count":101,"limit":100,"retryInSeconds":20}"#)),
    ];
    assert_eq!(replies.map(|it| wait_asked_by(&it.unwrap())), [Some(Duration::from_secs(20)); 2]);
}

#[tokio::test(start_paused = true)]
async fn a_long_wait_is_left_to_the_next_run() {
    let (client, script) = scripted([Ok((429, Some(("retry-after", "900"))))]);
    for _ in 0..2 {
        assert_eq!(
            status(&client, Repeat::Safe).await,
            Err(HttpError::RateLimited { wait: Duration::from_secs(900) })
        );
    }
    assert_eq!(times(&script).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn the_window_slides() {
    let (client, script) = scripted([]);
    let client = client.with_rate_limit(RateLimit { requests: 3, window: Duration::from_secs(1) });
    for _ in 0..7 {
        status(&client, Repeat::Safe).await.unwrap();
    }
    assert_eq!(times(&script), [0, 0, 0, 1, 1, 1, 2].map(Duration::from_secs));
}

#[tokio::test(start_paused = true)]
async fn nothing_is_sent_after_the_deadline() {
    let (client, script) = scripted([]);
    sleep(Duration::from_secs(100)).await;
    assert_eq!(status(&client, Repeat::Safe).await, Err(HttpError::OutOfTime));
    assert!(times(&script).is_empty());
}

#[tokio::test(start_paused = true)]
async fn only_downloads_follow_redirects_and_only_to_safe_addresses() {
    let link = Endpoint::parse("http://127.0.0.1:9/a").unwrap();
    let (client, _) = scripted([Ok((302, Some(("location", "/b"))))]);
    assert_eq!(status(&client, Repeat::Safe).await, Ok(302));

    let (client, script) = scripted([Ok((302, Some(("location", "/b"))))]);
    assert_eq!(client.download(&link).await.unwrap().status(), 200);
    assert_eq!(script.seen.lock().unwrap()[1].1, "http://127.0.0.1:9/b");

    let (client, script) = scripted([Ok((302, Some(("location", "ftp://127.0.0.1/b"))))]);
    assert!(matches!(client.download(&link).await, Err(HttpError::Invalid(_))));
    assert_eq!(times(&script).len(), 1);
}
