//! Training load from heart rate, for planned and for recorded training alike.

use crate::Thresholds;

const TYPICAL_RESTING_HR: f64 = 60.0;
const MAX_HR_OVER_LTHR: f64 = 1.1;
/// With fewer beats between rest and threshold, one of the two is mistyped.
const LEAST_RESERVE: f64 = 10.0;

impl Thresholds {
    /// Threshold and maximum heart rate. If only one is set, the other is estimated from it.
    pub fn lthr_and_max_hr(&self) -> Option<(f64, f64)> {
        let lthr = self.lthr.or(self.max_hr.map(|max_hr| max_hr / MAX_HR_OVER_LTHR))?;
        Some((lthr, self.max_hr.unwrap_or(lthr * MAX_HR_OVER_LTHR)))
    }

    /// The intensity of time spent at these heart rates, given as beats a minute and seconds. 1 is
    /// threshold, and load is hours × 100 × intensity².
    ///
    /// The square is Banister's training impulse over that of the same time at threshold, which is
    /// how Intervals.icu scores a planned workout.
    pub fn heart_rate_intensity(&self, times: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
        let (lthr, max_hr) = self.lthr_and_max_hr()?;
        let mut resting = self.resting_hr.into_iter().chain([TYPICAL_RESTING_HR]);
        let resting = resting.find(|resting| (20.0..lthr - LEAST_RESERVE).contains(resting))?;
        let impulse = |beats: f64| {
            let used = ((beats - resting) / (max_hr.max(lthr) - resting)).clamp(0.0, 1.0);
            used * (1.92 * used).exp()
        };
        let (mut total, mut seconds) = (0.0, 0.0);
        for (beats, time) in times {
            total += impulse(beats) * time;
            seconds += time;
        }
        Some((total / seconds / impulse(lthr)).sqrt()).filter(|intensity| intensity.is_finite())
    }
}
