//! A recording second by second, and which of its seconds were training.

/// A longer gap between two points is a pause, unless the whole file is that sparse.
const PAUSE: i64 = 30;
const SHORTEST_STOP: usize = 10;
/// A shorter stop counts if the device's timer ran through it, as it does in the device's totals.
const SHORTEST_TIMED_STOP: usize = 600;
/// Metres a second.
const STANDING: f32 = 0.3;
/// Some meters send nothing while the rider coasts. A longer silence is a dropout.
const LONGEST_COAST: usize = 120;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// Seconds since 1970.
    pub(crate) time: i64,
    pub(crate) bpm: Option<f32>,
    pub(crate) watts: Option<f32>,
    pub(crate) cadence: Option<f32>,
    /// From the start.
    pub(crate) metres: Option<f32>,
    pub(crate) altitude: Option<f32>,
    /// The device's own, in metres a second.
    pub(crate) speed: Option<f32>,
    pub(crate) has_position: bool,
    pub(crate) dfa_a1: Option<f32>,
    /// Percent of the beats.
    pub(crate) artifacts: Option<f32>,
}

impl Sample {
    /// Takes in a later point of the same second: some devices write one for each sensor.
    pub(crate) fn absorb(&mut self, later: &Self) {
        *self = Self {
            time: self.time,
            bpm: self.bpm.or(later.bpm),
            watts: self.watts.or(later.watts),
            cadence: self.cadence.or(later.cadence),
            metres: later.metres.or(self.metres),
            altitude: self.altitude.or(later.altitude),
            speed: self.speed.or(later.speed),
            has_position: self.has_position || later.has_position,
            dfa_a1: self.dfa_a1.or(later.dfa_a1),
            artifacts: self.artifacts.or(later.artifacts),
        };
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Second {
    /// After the activity's start.
    pub(crate) at: u32,
    pub(crate) bpm: Option<f32>,
    pub(crate) watts: Option<f32>,
    pub(crate) cadence: Option<f32>,
    pub(crate) speed: Option<f32>,
    pub(crate) metres: Option<f32>,
    pub(crate) altitude: Option<f32>,
    pub(crate) dfa_a1: Option<f32>,
    pub(crate) artifacts: Option<f32>,
    /// Whatever the distance does, the device shows a speed.
    pub(crate) has_speed: bool,
}

fn usual_gap(samples: &[Sample]) -> i64 {
    let mut gaps: Vec<i64> = samples.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
    gaps.sort_unstable();
    gaps.get(gaps.len() / 2).copied().unwrap_or(1)
}

fn is_pause(gap: i64, usual: i64) -> bool {
    gap > PAUSE.max(3 * usual)
}

/// A point's readings hold until the next point; distance and altitude run evenly up to it.
pub(crate) fn each_second(samples: &[Sample], start: i64, elapsed: i64) -> Vec<Second> {
    let usual = usual_gap(samples);
    let mut seconds = Vec::new();
    for (at, sample) in samples.iter().enumerate() {
        let next = samples.get(at + 1);
        let gap = next.map_or(start + elapsed, |next| next.time) - sample.time;
        let lasts = if is_pause(gap, usual) { usual } else { gap };
        let rate = |reading: fn(&Sample) -> Option<f32>| {
            Some((reading(next?)? - reading(sample)?) / gap as f32)
        };
        let (speed, rise) = (rate(|it| it.metres), rate(|it| it.altitude));
        let held = Second {
            bpm: sample.bpm.filter(|bpm| (25.0..=250.0).contains(bpm)),
            watts: sample.watts.filter(|watts| (0.0..=3000.0).contains(watts)),
            cadence: sample.cadence.filter(|cadence| (1.0..=300.0).contains(cadence)),
            speed: speed.filter(|speed| (0.0..60.0).contains(speed)),
            dfa_a1: sample.dfa_a1,
            artifacts: sample.artifacts,
            has_speed: sample.speed.is_some_and(|speed| speed >= STANDING),
            ..Second::default()
        };
        seconds.extend((0..lasts).map(|offset| {
            let along = |from: f32, rate: Option<f32>| from + rate.unwrap_or(0.0) * offset as f32;
            let altitude = sample.altitude.map(|from| along(from, rise));
            Second {
                at: (sample.time - start + offset) as u32,
                metres: sample.metres.map(|from| along(from, speed)),
                altitude: altitude.filter(|metres| (-500.0..9000.0).contains(metres)),
                ..held
            }
        }));
    }
    seconds
}

/// The seconds without points in which the athlete may have been under way: all but the long gaps
/// over which the distance stood still.
pub(crate) fn unrecorded(samples: &[Sample], start: i64, elapsed: i64) -> i64 {
    let Some((first, last)) = samples.first().zip(samples.last()) else { return elapsed };
    let usual = usual_gap(samples);
    let gaps = samples.windows(2).filter_map(|pair| {
        let gap = pair[1].time - pair[0].time;
        let way = pair[0].metres.zip(pair[1].metres).map(|(from, to)| to - from);
        let stood = way.is_some_and(|way| way < STANDING * gap as f32);
        (!stood || gap < SHORTEST_TIMED_STOP as i64).then_some(gap)
    });
    let gaps = gaps.chain([start + elapsed - last.time]).filter(|gap| is_pause(*gap, usual));
    first.time - start + gaps.map(|gap| gap - usual).sum::<i64>()
}

/// Unless most of it stood still, as on a trainer that the file does not mention.
pub(crate) fn drop_stops(seconds: &mut Vec<Second>, has_timer: bool) {
    let shortest = if has_timer { SHORTEST_TIMED_STOP } else { SHORTEST_STOP };
    let stands = |it: &Second| {
        it.speed.is_some_and(|speed| speed < STANDING)
            && !it.has_speed
            && it.cadence.is_none()
            && it.watts.is_none_or(|watts| watts == 0.0)
    };
    let runs = seconds.chunk_by(|a, b| stands(a) == stands(b));
    let moving: Vec<Second> =
        runs.filter(|run| !stands(&run[0]) || run.len() < shortest).flatten().copied().collect();
    if moving.len() * 4 >= seconds.len() {
        *seconds = moving;
    }
}

pub(crate) fn mend_power(seconds: &mut [Second]) {
    if !seconds.iter().any(|it| it.watts.is_some_and(|watts| watts > 0.0)) {
        return seconds.iter_mut().for_each(|second| second.watts = None);
    }
    for run in seconds.chunk_by_mut(|a, b| a.watts.is_none() == b.watts.is_none()) {
        if run[0].watts.is_none() && run.len() <= LONGEST_COAST {
            run.iter_mut().for_each(|second| second.watts = Some(0.0));
        }
    }
}
