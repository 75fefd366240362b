//! Serving on loopback, on a thread of its own, so that tests with or without a runtime can use it.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use feedzone_http::{Network, Transport, http};
use tokio::sync::oneshot;

/// Stops when it is dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    /// Milliseconds by which each reply is held back.
    latency: Arc<AtomicU64>,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub(crate) fn start(app: Router) -> Self {
        Self::try_start(app.layer(DefaultBodyLimit::disable())).expect("loopback has a free port")
    }

    pub(crate) fn set_latency(&self, latency: Duration) {
        self.latency.store(latency.as_millis() as u64, Ordering::Relaxed);
    }

    fn try_start(app: Router) -> io::Result<Self> {
        let latency = Arc::new(AtomicU64::new(0));
        let app = app.layer(middleware::from_fn_with_state(latency.clone(), hold_back));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}", listener.local_addr()?);
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                tokio::select! {
                    outcome = axum::serve(listener, app) => outcome,
                    _ = stopped => Ok(()),
                }
            })
        });
        Ok(Self { url, latency, _stop: stop })
    }
}

/// The time that the answer takes to make counts toward the latency.
async fn hold_back(
    State(latency): State<Arc<AtomicU64>>,
    request: Request,
    next: Next,
) -> Response {
    let latency = Duration::from_millis(latency.load(Ordering::Relaxed));
    let (due, response) = (tokio::time::Instant::now() + latency, next.run(request).await);
    if !latency.is_zero() {
        tokio::time::sleep_until(due).await;
    }
    response
}

/// For a program that binds it later. It lies under the ports that the system hands out, so no other
/// server or connection takes it meanwhile.
pub(crate) fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || {
        let count = std::process::id() % 60 * 200 + TAKEN.fetch_add(1, Ordering::Relaxed);
        20_000 + (count % 12_000) as u16
    };
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(next).take(12_000).find(is_free).expect("a port is free")
}

pub(crate) fn wait_for_port(port: u16) {
    let is_up = |_| {
        TcpStream::connect(("127.0.0.1", port))
            .inspect_err(|_| std::thread::sleep(Duration::from_millis(20)))
            .is_ok()
    };
    assert!((0..6000).any(is_up), "nothing has started to listen on port {port}");
}

/// A reply whose connection breaks.
pub(crate) fn broken_reply() -> Response {
    let broken = [Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionReset))];
    Response::new(Body::from_stream(futures_util::stream::iter(broken)))
}

/// A body that brings a space every second, for ever.
pub(crate) fn dripping_body() -> Body {
    Body::from_stream(futures_util::stream::unfold((), |()| async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        Some((Ok::<_, io::Error>(Bytes::from_static(b" ")), ()))
    }))
}

/// Sends one request to a server on this machine, and waits for the reply.
pub fn request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> http::Response<String> {
    assert!(url.starts_with("http://127.0.0.1:"), "{url} is not on loopback");
    let request = headers
        .iter()
        .fold(http::Request::builder(), |request, (name, value)| request.header(*name, *value));
    let request = request
        .method(method)
        .uri(url)
        .body(Bytes::from(body.to_owned()))
        .expect("the request is well-formed");
    // On a thread of its own, since the caller may be inside a runtime.
    let exchange = std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .expect("a runtime can start");
        runtime.block_on(Network::default().exchange(request, usize::MAX))
    });
    let reply = exchange.join().expect("the request's thread ends").expect("the server answers");
    reply.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
