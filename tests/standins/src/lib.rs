//! Loopback stand-ins for the services that feedzone talks to.

pub mod aws;
pub mod github;
pub mod intervals;
#[cfg(target_os = "linux")]
pub mod lambda;
pub mod loopback;
mod tools;
