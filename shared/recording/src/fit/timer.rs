//! When the device's timer stood still. Many devices go on writing points meanwhile.

use rustyfit::proto::Message;

use super::TIMESTAMP;
use super::messages::{number, time};
use crate::record::Imported;
use crate::samples::Sample;

/// The seconds by which the pauses may exceed what the totals leave for them.
const SLACK: f64 = 60.0;

#[derive(Default)]
pub(super) struct Timer {
    stopped_at: Option<i64>,
    /// From and to, in order.
    pub(super) pauses: Vec<(i64, i64)>,
}

impl Timer {
    pub(super) fn add(&mut self, event: &Message) {
        let is_timer = number(event, 0) == Some(0.0);
        let Some(at) = time(event, TIMESTAMP).filter(|_| is_timer) else { return };
        match number(event, 1).map(|kind| kind as u8) {
            Some(0) => {
                let after = self.pauses.last().map_or(i64::MIN, |(_, to)| *to);
                let from = self.stopped_at.take().filter(|from| (after..at).contains(from));
                self.pauses.extend(from.map(|from| (from, at)));
            }
            Some(1 | 4 | 8 | 9) => self.stopped_at = self.stopped_at.or(Some(at)),
            _ => {}
        }
    }

    /// Drops a session's points in the pauses, unless its totals say that the timer ran then.
    pub(super) fn drop_paused(&self, samples: &mut Vec<Sample>, stated: &Imported) {
        let start = stated.start.timestamp();
        let Some(end) = samples.iter().map(|sample| sample.time).max() else { return };
        let own = self.pauses.iter().filter(|(from, to)| start <= *from && *to <= end);
        let own: Vec<_> = own.collect();
        let paused: i64 = own.iter().map(|(from, to)| to - from).sum();
        let whole = stated.elapsed.unwrap_or_default().max((end - start) as f64);
        if stated.moving.is_none_or(|timer| paused as f64 <= whole - timer + SLACK) {
            samples.retain(|sample| {
                let next = own.get(own.partition_point(|(_, to)| *to <= sample.time));
                next.is_none_or(|(from, _)| sample.time <= *from)
            });
        }
    }
}
