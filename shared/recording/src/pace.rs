//! How hard a run or a swim was, judged by its speed.

use feedzone_model::Family;

use crate::grade::running_factor;
use crate::record::Imported;
use crate::seconds::Second;
use crate::series::normalized;

/// Metres a second. More is a jump of the position.
pub(crate) const FASTEST_RUN: f32 = 8.0;
/// Over fewer metres, a grade is the altimeter's noise.
const GRADE_METRES: f32 = 100.0;
/// Nobody keeps up this much of threshold speed: the sport or the distance is wrong.
const MOST_INTENSITY: f64 = 1.5;

/// The steady speed on the flat that would have cost as much: each second's speed times the cost
/// of its grade, normalized as power is.
pub(crate) fn graded_speed(seconds: &[Second], has_slopes: bool) -> Option<f64> {
    let (mut speeds, mut rest) = (Vec::with_capacity(seconds.len()), seconds);
    while !rest.is_empty() {
        let mut metres = 0.0;
        let is_far = |second: &Second| {
            metres += second.speed.unwrap_or_default();
            metres >= GRADE_METRES
        };
        let (stretch, later) =
            rest.split_at(rest.iter().position(is_far).map_or(rest.len(), |at| at + 1));
        let end = later.first().or(stretch.last()).and_then(|second| second.altitude);
        let rise = end.zip(stretch[0].altitude).map(|(to, from)| to - from);
        let grade = rise.filter(|_| has_slopes && metres >= GRADE_METRES).map(|it| it / metres);
        // No path is steeper: the altimeter has jumped.
        let factor = grade.filter(|it| it.abs() < 1.0).map_or(1.0, |it| running_factor(it.into()));
        let own = stretch.iter().filter_map(|second| second.speed);
        speeds.extend(own.map(|speed| (f64::from(speed) * factor).min(FASTEST_RUN.into())));
        rest = later;
    }
    normalized(&speeds).map(|speed| (speed * 1000.0).round() / 1000.0)
}

impl Imported {
    /// `threshold` is in metres a second.
    pub(crate) fn pace_intensity(&self, threshold: f64) -> Option<f64> {
        let recording = self.recording.as_ref();
        let seconds = self.moving.or(self.elapsed).filter(|seconds| *seconds > 0.0)?;
        let speed = match self.family() {
            Family::Run => recording.and_then(|it| it.graded_speed).or_else(|| {
                // With totals alone, half of the way is taken to go up and half down.
                let metres = self.distance.filter(|metres| *metres > 0.0)?;
                let grade = 2.0 * self.climb.unwrap_or_default() / metres;
                Some(metres / seconds * (running_factor(grade) + running_factor(-grade)) / 2.0)
                    .map(|graded| graded.max(metres / seconds))
            })?,
            Family::Swim => {
                // Load goes with the square, and the rests at the wall add none.
                let swum = recording.and_then(|it| it.swum_seconds).filter(|it| *it > 0.0);
                self.distance? / (swum.unwrap_or(seconds).min(seconds) * seconds).sqrt()
            }
            _ => return None,
        };
        Some(speed / threshold).filter(|share| *share > 0.0 && *share <= MOST_INTENSITY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Recording;
    use crate::samples::{Sample, Session};

    fn stated(sport: &str) -> Imported {
        Imported { sport: Some(sport.to_owned()), ..Imported::default() }
    }

    #[test]
    fn a_climb_counts_at_its_cost_unless_the_run_was_indoors() {
        let intensity = |trainer| {
            let point = |time| {
                let metres = 2.0 * time as f32;
                Sample {
                    time,
                    metres: Some(metres),
                    altitude: Some(0.1 * metres),
                    ..Sample::default()
                }
            };
            let (stated, samples) = (Imported { trainer, ..stated("Run") }, (0..=3000).map(point));
            let run = Session { stated, samples: samples.collect(), laps: Vec::new() }.measure();
            (run.unwrap().pace_intensity(4.0).unwrap() * 100.0).round()
        };
        // Minetti's cost at 10% is 1.658 times that on the flat.
        assert_eq!([None, Some(true)].map(intensity), [83.0, 50.0]);
    }

    #[test]
    fn totals_alone_give_an_intensity_unless_nobody_is_that_fast() {
        let hour = |sport, metres, climb| {
            let totals = Imported { moving: Some(3600.0), climb, ..stated(sport) };
            let share = Imported { distance: Some(metres), ..totals }.pace_intensity(10.0 / 3.6);
            share.map(|share| (share * 100.0).round())
        };
        assert_eq!(hour("Run", 10_000.0, None), Some(100.0));
        // 5% up costs 1.301, and 5% down 0.88.
        assert_eq!(hour("TrailRun", 10_000.0, Some(250.0)), Some(109.0));
        assert_eq!([hour("Run", 30_000.0, None), hour("Ride", 10_000.0, None)], [None, None]);
    }

    #[test]
    fn rests_at_the_wall_add_no_load() {
        let recording = Some(Recording { swum_seconds: Some(1800.0), ..Recording::default() });
        let (moving, distance) = (Some(3600.0), Some(1800.0));
        let share = Imported { moving, distance, recording, ..stated("Swim") }.pace_intensity(1.0);
        // Half an hour at threshold is 50.
        assert_eq!((100.0 * share.unwrap().powi(2)).round(), 50.0);
    }
}
