//! Reads workout text with its repeats and targets, apart from the program's own parser.

use feedzone_demo::Account;
use serde_json::{Value, json};

/// Set this key of an account to have its workouts read in full.
pub const READS_TARGETS: &str = "reads_targets";

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub seconds: f64,
    /// Of FTP, or of threshold speed. A rest without a target has 0.
    pub share: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Workout {
    /// With the repeats written out.
    pub steps: Vec<Step>,
    /// FTP, or threshold speed.
    pub threshold: f64,
    pub is_ride: bool,
    is_swim: bool,
    document: Vec<Value>,
}

impl Workout {
    pub fn of(account: &Account, event: &Value) -> Self {
        let sport = event["type"].as_str().unwrap_or_default();
        let is_ride = sport.ends_with("Ride");
        let key = if is_ride { "ftp" } else { "threshold_pace" };
        let threshold = account.settings_for(sport).and_then(|group| group[key].as_f64());
        let threshold = threshold.unwrap_or(1.0);
        let mut workout = Self { threshold, is_ride, is_swim: sport == "Swim", ..Self::default() };
        for block in event["description"].as_str().unwrap_or_default().split("\n\n") {
            let count = block
                .lines()
                .next()
                .and_then(|line| line.split(' ').next_back()?.strip_suffix('x'));
            let times: Option<usize> = count.and_then(|count| count.parse().ok());
            let (steps, written): (Vec<Step>, Vec<Value>) =
                block.lines().filter_map(|line| workout.step(line.strip_prefix("- ")?)).unzip();
            workout.steps.extend(steps.repeat(times.unwrap_or(1)));
            match times {
                Some(times) => workout.document.push(json!({"reps": times, "steps": written})),
                None => workout.document.extend(written),
            }
        }
        workout
    }

    fn step(&self, line: &str) -> Option<(Step, Value)> {
        let mut words = line
            .split(' ')
            .skip_while(|word| !word.starts_with(|each: char| each.is_ascii_digit()));
        let length = words.next()?;
        let target = words.find(|word| *word != "ramp").unwrap_or_default();
        let measure = if self.is_ride { "power" } else { "pace" };
        let mut written = json!({"ramp": line.contains("ramp")});
        let share = if let Some(range) = target.strip_suffix('%') {
            let (low, high) = range.split_once('-').unwrap_or((range, range));
            let [low, high] = [low.parse::<f64>().ok()?, high.parse().ok()?];
            let units = if self.is_ride { "%ftp" } else { "%pace" };
            written[measure] = if low == high {
                json!({"value": low, "units": units})
            } else {
                json!({"start": low, "end": high, "units": units})
            };
            (low + high) / 200.0
        } else if let Some(watts) =
            target.strip_suffix('w').and_then(|watts| watts.parse::<f64>().ok())
        {
            written[measure] = json!({"value": watts, "units": "w"});
            watts / self.threshold
        } else if let Some((clock, unit)) = target.split_once('/') {
            let (minutes, seconds) = clock.split_once(':')?;
            let seconds = minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?;
            let speed = if unit == "km" { 1000.0 } else { 100.0 } / seconds;
            written[measure] = json!({"value": seconds, "units": format!("secs/{unit}")});
            written["_pace"] = json!({"value": speed});
            speed / self.threshold
        } else {
            0.0
        };
        let seconds = match length.strip_suffix("mtr") {
            Some(metres) => {
                let metres = metres.parse::<f64>().ok()?;
                written["distance"] = json!(metres);
                (metres / (share * self.threshold)).round()
            }
            None => length.split_inclusive(['h', 'm', 's']).try_fold(0.0, |sum, part| {
                let (count, unit) = part.split_at(part.len() - 1);
                let unit = match unit {
                    "h" => 3600.0,
                    "m" => 60.0,
                    _ => 1.0,
                };
                Some(sum + count.parse::<f64>().ok()? * unit)
            })?,
        };
        written["duration"] = json!(seconds);
        Some((Step { seconds, share }, written))
    }

    pub fn seconds(&self) -> f64 {
        self.steps.iter().map(|step| step.seconds).sum()
    }

    /// An hour at the threshold is 100.
    pub fn load(&self) -> f64 {
        let moving = || self.steps.iter().filter(|step| step.share > 0.0);
        let seconds: f64 = moving().map(|step| step.seconds).sum();
        let mean = |power: i32| {
            moving().map(|step| step.seconds * step.share.powi(power)).sum::<f64>() / seconds
        };
        let strain = if self.is_ride {
            mean(4).sqrt()
        } else {
            mean(1).powi(if self.is_swim { 3 } else { 2 })
        };
        (strain * seconds / 36.0).round()
    }

    /// Seconds in the service's default zones 1 to 7.
    pub fn zones(&self) -> [f64; 7] {
        let tops = if self.is_ride {
            [55.0, 75.0, 90.0, 105.0, 120.0, 150.0]
        } else {
            [77.5, 87.7, 94.3, 100.0, 103.4, 111.5]
        };
        let mut zones = [0.0; 7];
        for step in &self.steps {
            zones[tops.iter().filter(|top| step.share * 100.0 > **top + 1e-6).count()] +=
                step.seconds;
        }
        zones
    }
}

/// Gives each workout of the calendar its steps, time and load, if the account asks for that.
pub fn read_all(account: &mut Account) {
    for at in (0..account.events.len())
        .filter(|_| account.other.contains_key(READS_TARGETS))
        .collect::<Vec<_>>()
    {
        let workout = Workout::of(account, &account.events[at]);
        let event = &mut account.events[at];
        if event["category"] == "WORKOUT" && !workout.steps.is_empty() {
            (event["moving_time"], event["icu_training_load"]) =
                (workout.seconds().into(), workout.load().into());
            event["workout_doc"] = json!({"steps": workout.document});
        }
    }
}
