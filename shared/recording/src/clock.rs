//! Points whose time cannot be right.

use crate::fault::POINT_LIMIT;
use crate::samples::Sample;

/// Points that are further apart, in seconds, belong to different stretches of a recording.
const BREAK: i64 = 3600;
/// A point this many seconds out of order is wrong.
const OUT_OF_ORDER: i64 = 60;
/// With fewer points, nothing tells which of them are wrong.
const FEWEST: usize = 10;

/// Drops a point that is out of order, a point or two that lie hours from all others, and what
/// was recorded before the clock was set. `samples` are in the file's order, and stay so.
pub(crate) fn drop_wild_times(samples: &mut Vec<Sample>) {
    if samples.len() < FEWEST {
        return;
    }
    let mut times: Vec<i64> = samples.iter().map(|sample| sample.time).collect();
    let mut fits = std::iter::once(true).chain(times.windows(3).map(|three| {
        let [before, own, after] = [three[0], three[1], three[2]];
        before > after || (before - OUT_OF_ORDER..=after + OUT_OF_ORDER).contains(&own)
    }));
    samples.retain(|_| fits.next().unwrap_or(true));

    times.sort_unstable();
    let stretches = || times.chunk_by(|a, b| b - a <= BREAK);
    let Some(main) = stretches().max_by_key(|it| it.len()).filter(|it| it.len() >= FEWEST) else {
        return;
    };
    let is_wild = |stretch: &&[i64]| {
        let is_far = (stretch[0] - main[0]).abs() > POINT_LIMIT as i64;
        stretch.len() <= 2 || (is_far && stretch.len() * 4 < main.len())
    };
    let wild: Vec<i64> = stretches().filter(is_wild).flatten().copied().collect();
    samples.retain(|sample| wild.binary_search(&sample.time).is_err());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(times: impl Iterator<Item = i64>) -> Vec<i64> {
        let mut samples = times.map(|time| Sample { time, ..Sample::default() }).collect();
        drop_wild_times(&mut samples);
        samples.iter().map(|sample| sample.time).collect()
    }

    #[test]
    fn a_wild_time_goes_wherever_it_is() {
        for wild in [-1_000_000_000, -7200, 7200, 1_000_000_000] {
            for at in [0, 50, 100] {
                let times = (0..at).chain([wild]).chain(at..100);
                assert_eq!(kept(times), Vec::from_iter(0..100), "{wild} at {at}");
            }
        }
        assert_eq!(kept((0..50).chain([900]).chain(50..100)), Vec::from_iter(0..100));
    }

    #[test]
    fn an_unset_clock_goes_and_the_second_day_of_a_tour_stays() {
        assert_eq!(kept((-900_000..-899_990).chain(0..100)), Vec::from_iter(0..100));
        assert_eq!(kept((0..100).chain(86_400..86_410)).len(), 110);
    }
}
