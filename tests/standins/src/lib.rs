//! Loopback stand-ins for the services that feedzone talks to.

pub mod github;
