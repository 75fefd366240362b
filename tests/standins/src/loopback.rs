//! Serving on loopback, on a thread of its own, so that tests with or without a runtime can use it.

use std::io;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::DefaultBodyLimit;
use axum::response::Response;
use tokio::sync::oneshot;

/// Stops when it is dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub(crate) fn start(app: Router) -> Self {
        Self::try_start(app.layer(DefaultBodyLimit::disable())).expect("loopback has a free port")
    }

    fn try_start(app: Router) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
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
        Ok(Self { url, _stop: stop })
    }
}

/// A reply whose connection breaks.
pub(crate) fn broken_reply() -> Response {
    let broken = [Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionReset))];
    Response::new(Body::from_stream(futures_util::stream::iter(broken)))
}
