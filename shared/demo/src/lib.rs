//! A made-up athlete as Intervals.icu would send it, for `feedzone demo` and for tests.
//!
//! Invariant: no network, clock or environment. The same date gives the same athlete.

mod account;
mod answers;
mod calendar;
mod curves;
mod json;
mod plan;
mod recording;
mod season;

pub use account::Account;
pub use answers::Answer;
