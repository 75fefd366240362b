//! Text for people and chats, rendered from the documents.
//!
//! Invariant: no network, clock or environment, and no number that the analysis does not give.

pub mod anomalies;
pub mod brief;
pub mod buttons;
pub mod capabilities;
pub mod changes;
pub mod charts;
pub mod coach;
pub mod coach_issue;
pub mod device_files;
pub mod forecast;
pub mod home;
pub mod ics;
pub mod lint;
pub mod past_midnight;
mod progression;
pub mod race;
pub mod readme;
pub mod reports;
pub mod summary;
pub mod text;
pub mod words;
pub mod workouts;
