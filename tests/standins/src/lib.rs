//! Loopback stand-ins for the services that feedzone talks to.

pub mod github;
pub mod intervals;
mod loopback;
