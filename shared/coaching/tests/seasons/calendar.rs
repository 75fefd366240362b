//! A calendar entry as the judge reads it, from its text alone.

use chrono::NaiveDate;

#[derive(Clone, Debug)]
pub(crate) struct Workout {
    pub(crate) date: NaiveDate,
    pub(crate) sport: String,
    pub(crate) name: String,
    pub(crate) minutes: f64,
    /// Minutes above the endurance zone, and in zone 4 or above.
    pub(crate) work: [f64; 2],
    pub(crate) has_walks: bool,
}

impl Workout {
    /// A swimmer's threshold is 0.9 metres a second. `given` are the minutes of one without steps.
    pub(crate) fn read(date: NaiveDate, sport: &str, name: &str, text: &str, given: f64) -> Self {
        let (mut minutes, mut work, mut times) = (0.0, [0.0; 2], 1.0);
        for line in text.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            if words.first() != Some(&"-") {
                times =
                    words.last().and_then(|it| it.strip_suffix('x')?.parse().ok()).unwrap_or(1.0);
                continue;
            }
            let percent = words.iter().find_map(|word| word.strip_suffix('%')).map(|range| {
                let ends: Vec<f64> = range.split('-').map(|end| end.parse().unwrap()).collect();
                ends.iter().sum::<f64>() / ends.len() as f64
            });
            let length =
                words.iter().find(|word| word.starts_with(|it: char| it.is_ascii_digit())).unwrap();
            let step = times
                * match length.strip_suffix("mtr") {
                    Some(metres) => {
                        metres.parse::<f64>().unwrap() / (0.009 * percent.unwrap()) / 60.0
                    }
                    None => duration(length),
                };
            minutes += step;
            let tops = if sport == "Ride" { [75.0, 90.0] } else { [87.7, 94.3] };
            let percent = percent.or(line.contains("Uphill").then_some(100.0));
            for (sum, top) in work.iter_mut().zip(tops) {
                *sum += if percent > Some(top) { step } else { 0.0 };
            }
        }
        let minutes = if minutes > 0.0 { minutes } else { given };
        Self {
            date,
            sport: sport.to_owned(),
            name: name.to_owned(),
            minutes,
            work,
            has_walks: text.contains("- Walk"),
        }
    }

    pub(crate) fn is_hard(&self) -> bool {
        self.work[0] >= 30.0 || self.work[1] >= 8.0
    }
}

/// `1h5m30s`, in minutes.
fn duration(text: &str) -> f64 {
    let part = |part: &str| {
        let (number, unit) = part.split_at(part.len() - 1);
        number.parse::<f64>().unwrap()
            * match unit {
                "h" => 60.0,
                "m" => 1.0,
                _ => 1.0 / 60.0,
            }
    };
    text.split_inclusive(['h', 'm', 's']).map(part).sum()
}
