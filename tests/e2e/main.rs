//! The built program against loopback stand-ins.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod additions;
mod adoption;
mod anomalies;
mod brief;
mod brief_coaching;
mod club;
mod coach;
mod commands;
mod connected;
mod dashboard;
mod details;
mod dispatch;
mod documents;
mod forecast;
mod free_text;
mod ftp_history;
mod importing;
mod interrupted;
#[cfg(target_os = "linux")]
mod lambda;
mod late_changes;
mod lint;
mod manual;
mod mcp;
mod memory;
mod odd_records;
mod one_answer;
mod outages;
mod owner;
mod parity;
mod past_midnight;
mod private_values;
mod properties;
mod questions;
mod racing;
mod recordings;
mod reports;
mod repository;
mod rig;
mod schedule;
mod serve;
mod settings;
mod setup;
mod sharing;
mod slow_replies;
mod snapshots;
mod stored_data;
mod structure;
mod waits;
mod ways_in;
mod writes;
