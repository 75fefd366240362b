//! The forecast in words: a planned session's on one line, and the offer that a bad day gets.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::body::health::{is_injured, is_unwell};
use feedzone_analysis::details::forecast::{BetterDay, ForecastDisplay, Forecasts, Hazard};
use feedzone_analysis::display::DisplayValue;
use feedzone_model::{Event, Units, format};
use serde::{Deserialize, Serialize};

use crate::words::{self, decimal, listed, number};

/// What the coach says about a day of bad weather.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub date: NaiveDate,
    /// It quotes nothing that the athlete typed, and stays true whenever it is read.
    pub text: String,
    /// Each a label, and the words that its box sends to the coach. There may be none.
    pub choices: Vec<(String, String)>,
}

fn forecasts<'a>(inputs: &Inputs<'a>) -> Forecasts<'a> {
    let Inputs { athlete, details, timezone, now, .. } = *inputs;
    Forecasts { athlete, details, timezone, now }
}

fn worded(shown: DisplayValue) -> String {
    format!("{} {}", decimal(shown.value, 2), shown.unit)
}

/// `Forecast from 10:00: 9 to 14 °C, wind up to 18 km/h, gusts 36 km/h, rain chance 40% (Open-Meteo).`
/// `None` without a forecast, or with one that has expired.
pub fn line(inputs: &Inputs, event: &Event) -> Option<String> {
    let found = forecasts(inputs).of(event)?;
    let shown = ForecastDisplay::of(&found.conditions, inputs.units());
    let temperature = shown.temperature_min.zip(shown.temperature_max).map(|(low, high)| {
        if low == high {
            worded(high)
        } else {
            format!("{} to {}", number(low.value), worded(high))
        }
    });
    let weather = listed([
        temperature,
        shown.wind_max.map(|wind| format!("wind up to {}", worded(wind))),
        shown.gust_max.map(|gust| format!("gusts {}", worded(gust))),
        (found.conditions.precipitation_probability_range_pct)
            .map(|[_, chance]| format!("rain chance {}%", number(chance))),
        shown
            .precipitation_max
            .filter(|rain| rain.value > 0.0)
            .map(|rain| format!("up to {} an hour", worded(rain))),
        found.signs.thunder.then(|| hazard(Hazard::Thunder, inputs.units())),
        found.signs.ice.then(|| hazard(Hazard::Ice, inputs.units())),
    ]);
    let caveat = match (found.is_stale, found.has_gaps) {
        (true, _) => "; could not be renewed",
        (_, true) => "; has gaps",
        _ => "",
    };
    let clock = |time| format::time_of_day(inputs.timezone.wall_clock(time));
    let (place, start) = (if found.is_at_home { " at home" } else { "" }, clock(found.start));
    let until = found.until.map(|until| format!(" to {}", clock(until))).unwrap_or_default();
    (!weather.is_empty())
        .then(|| format!("Forecast{place} from {start}{until}: {weather} (Open-Meteo{caveat})."))
}

/// For the first of today and tomorrow on which the weather spoils an outdoor workout.
pub fn offer(inputs: &Inputs, is_day_off: impl Fn(NaiveDate) -> bool) -> Option<Offer> {
    let bad = forecasts(inputs)
        .bad_day(|date| is_unwell(inputs, date) && !is_injured(inputs, date), is_day_off)?;
    let (date, gravest) = (bad.session.date(), *bad.hazards.first()?);
    let named: Vec<String> =
        bad.hazards.iter().take(2).map(|it| hazard(*it, inputs.units())).collect();
    let advice = if gravest.is_dangerous() {
        "It is not safe to train outdoors in that."
    } else {
        "You would get little out of it in that weather."
    };
    let text = format!(
        "Open-Meteo forecasts {} for your {} on {}. {advice}",
        named.join(" and "),
        words::sport(bad.session.sport.as_deref(), false),
        words::day(date)
    );
    let swap = bad.swap.map(|other| {
        let label =
            format!("Swap with {}, which looks {}", words::day(other.date), looks(other, gravest));
        (label, format!("swap {date} and {}", other.date))
    });
    let indoors =
        bad.can_go_indoors.then(|| ("Do it indoors".to_owned(), format!("do {date} indoors")));
    Some(Offer { date, text, choices: swap.into_iter().chain(indoors).collect() })
}

fn hazard(hazard: Hazard, units: Units) -> String {
    let degrees = |celsius| worded(ForecastDisplay::degrees(celsius, units));
    let rain = |mm| worded(ForecastDisplay::rain(mm, units));
    match hazard {
        Hazard::Thunder => "thunderstorms".to_owned(),
        Hazard::Ice => "a risk of ice".to_owned(),
        Hazard::Heat(felt) => format!("heat that feels like {}", degrees(felt)),
        Hazard::Cold(felt) => format!("cold that feels like {}", degrees(felt)),
        Hazard::Gusts(speed) => {
            format!("gusts of {}", worded(ForecastDisplay::speed(speed, units)))
        }
        Hazard::HeavyRain(mm) => format!("heavy rain (up to {} an hour)", rain(mm)),
        Hazard::ColdRain(mm) => format!("cold rain (up to {} an hour)", rain(mm)),
        Hazard::HeavySnow => "heavy snow".to_owned(),
    }
}

fn looks(other: BetterDay, than: Hazard) -> &'static str {
    match than {
        Hazard::Heat(_) => "cooler",
        Hazard::Cold(_) => "milder",
        Hazard::Gusts(_) => "calmer",
        _ if other.is_dry => "dry",
        _ => "better",
    }
}

#[cfg(test)]
mod tests {
    use chrono::{DateTime, TimeDelta, Utc};
    use feedzone_analysis::details::Details;
    use feedzone_analysis::details::forecast::HomeForecast;
    use feedzone_model::{Athlete, Profile, TemperatureUnit, Timezone, WeatherHour, WindUnit};
    use serde_json::json;

    use super::*;

    /// The offer for a session tomorrow, Thursday 12 March, when only that day has this weather.
    fn offered(sport: &str, units: Units, change: fn(&mut WeatherHour)) -> Option<Offer> {
        let now: DateTime<Utc> = "2026-03-11T00:00:00Z".parse().unwrap();
        let hour = |count: i64| {
            let mut hour = serde_json::from_value(json!({"time": now + TimeDelta::hours(count),
                "temperature": 12, "wind_speed": 2, "wind_from": 0, "gusts": 4,
                "precipitation_chance": 0, "precipitation": 0}))
            .unwrap();
            if count / 24 == 1 {
                change(&mut hour);
            }
            hour
        };
        let home =
            HomeForecast { fetched_at: now, failed: false, hours: (0..96).map(hour).collect() };
        let event =
            json!({"id": 1, "start": "2026-03-12T00:00:00", "category": "WORKOUT", "sport": sport});
        let events = vec![serde_json::from_value(event).unwrap()];
        offer(
            &Inputs {
                athlete: &Athlete::new(
                    Profile { units, ..Profile::default() },
                    vec![],
                    vec![],
                    events,
                ),
                details: &Details { home: Some(home), ..Details::default() },
                ftp_log: &Default::default(),
                options: &Default::default(),
                self_report: &Default::default(),
                planning: &Default::default(),
                stale: &[],
                run: &Default::default(),
                timezone: &Timezone::UTC,
                now,
                today: now.date_naive(),
            },
            |_| false,
        )
    }

    #[test]
    fn an_offer_names_the_weather_and_the_ways_out() {
        let choice = |label: &str, words: &str| (label.to_owned(), words.to_owned());
        let pours = |hour: &mut WeatherHour| {
            (hour.precipitation, hour.precipitation_chance) = (Some(6.0), Some(90.0));
        };
        let expected = Offer {
            date: "2026-03-12".parse().unwrap(),
            text:
                "Open-Meteo forecasts heavy rain (up to 6 mm an hour) for your ride on Thu 12 Mar. \
                You would get little out of it in that weather."
                    .to_owned(),
            choices: vec![
                choice("Swap with Fri 13 Mar, which looks dry", "swap 2026-03-12 and 2026-03-13"),
                choice("Do it indoors", "do 2026-03-12 indoors"),
            ],
        };
        assert_eq!(offered("Ride", Units::default(), pours), Some(expected));
        assert_eq!(offered("Run", Units::default(), pours), None);

        let (temp, wind) = (TemperatureUnit::Fahrenheit, WindUnit::MilesPerHour);
        let hike = offered("Hike", Units { temp, wind, ..Units::default() }, |hour| {
            (hour.feels_like, hour.gusts) = (Some(40.0), Some(22.0));
        });
        let Offer { text, choices, .. } = hike.unwrap();
        assert_eq!(
            text,
            "Open-Meteo forecasts heat that feels like 104 °F and gusts of 49 mph for your hike on \
             Thu 12 Mar. It is not safe to train outdoors in that."
        );
        let swap = "swap 2026-03-12 and 2026-03-13";
        assert_eq!(choices, [choice("Swap with Fri 13 Mar, which looks cooler", swap)]);
    }
}
