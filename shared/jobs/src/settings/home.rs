//! The setting `home`. No message quotes it: messages end up in logs.

use feedzone_model::Place;
use serde::{Deserialize, Serialize};

use super::SettingsFile;
use crate::Failure;

const NO_PAIR: &str = "is not a latitude and a longitude";

/// In hundredths of a degree, which is about a kilometre. Nothing finer is kept or sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Home([i32; 2]);

impl Home {
    pub(super) fn read(value: &toml::Value) -> Result<Self, Failure> {
        let home = match value {
            toml::Value::String(text) => Self::parse(text),
            toml::Value::Array(parts) => {
                let part = |it: &toml::Value| it.as_str().map_or(it.to_string(), str::to_owned);
                Self::parse(&parts.iter().map(part).collect::<Vec<_>>().join("; "))
            }
            _ => Err(NO_PAIR),
        };
        home.map_err(|problem| {
            Failure::settings(
                format!("{}: `home` {problem}", SettingsFile::NAME),
                "Give two numbers in degrees, as in home = \"48.85, 2.35\". A map app shows them \
                 when you press and hold on a place.",
            )
        })
    }

    /// The error goes on from the setting's name.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.to_uppercase().replace('−', "-").replace(['°', 'º', '(', ')'], " ");
        let is_letter = |each: char| each.is_alphabetic() && !"NSEW".contains(each);
        if text.contains(is_letter) {
            return Err("must be a latitude and a longitude: feedzone looks up no names");
        }
        // A comma may be a decimal one, so the text must part into two angles in only one way.
        let mut readings: Vec<[f64; 2]> = (text.char_indices())
            .filter_map(|(at, _)| {
                let (first, second) = text.split_at(at);
                let is_gap = |each: char| each.is_whitespace() || ",;/".contains(each);
                (second.starts_with(is_gap) || first.ends_with(['N', 'S', 'E', 'W']))
                    .then(|| pair(first.trim_matches(is_gap), second.trim_matches(is_gap)))?
            })
            .collect();
        readings.dedup();
        match readings[..] {
            // One number with a decimal comma would pass for two.
            _ if text
                .trim()
                .chars()
                .filter(|each| !each.is_ascii_digit() && *each != '-')
                .eq([',']) =>
            {
                Err(NO_PAIR)
            }
            [[latitude, _]] if latitude.abs() > 90.0 => {
                Err("has a latitude beyond 90 degrees; the latitude comes first")
            }
            [[_, longitude]] if longitude.abs() > 180.0 => {
                Err("has a longitude beyond 180 degrees")
            }
            [degrees] => Ok(Self(degrees.map(|each| (each * 100.0).round() as i32))),
            _ => Err(NO_PAIR),
        }
    }

    pub(crate) fn place(self) -> Place {
        let [latitude, longitude] = self.0.map(|hundredths| f64::from(hundredths) / 100.0);
        Place { latitude, longitude, elevation: None }
    }
}

/// Latitude and longitude. Compass letters may put them the other way round.
fn pair(first: &str, second: &str) -> Option<[f64; 2]> {
    match (angle(first)?, angle(second)?) {
        ((north, None | Some('N' | 'S')), (east, None | Some('E' | 'W'))) => Some([north, east]),
        ((east, Some('E' | 'W')), (north, Some('N' | 'S'))) => Some([north, east]),
        _ => None,
    }
}

/// Signed degrees, and the compass letter before or after them.
fn angle(text: &str) -> Option<(f64, Option<char>)> {
    let lettered = |letter| {
        Some((text.strip_suffix(letter).or(text.strip_prefix(letter))?.trim(), Some(letter)))
    };
    let (number, letter) = "NSEW".chars().find_map(lettered).unwrap_or((text, None));
    // A sign beside a letter might mean either side.
    let digits = number.strip_prefix(['-', '+']).filter(|_| letter.is_none()).unwrap_or(number);
    let is_plain = (digits.split([',', '.']))
        .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()));
    let degrees: f64 = number.replace(',', ".").parse().ok().filter(|_| is_plain)?;
    Some((if matches!(letter, Some('S' | 'W')) { -degrees } else { degrees }, letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_read_as_people_write_it() {
        for (text, expected) in [
            ("48.85, 2.35", [4885, 235]),
            ("48.8534,2.3488", [4885, 235]),
            (" (48.85 2.35) ", [4885, 235]),
            ("48,85, 2,35", [4885, 235]),
            ("48,85; 2,35", [4885, 235]),
            ("48,85 2,35", [4885, 235]),
            ("48,85,2,35", [4885, 235]),
            ("48, 2", [4800, 200]),
            ("−33.87, +151.21", [-3387, 15121]),
            ("33.87° S, 70.67° W", [-3387, -7067]),
            ("33,87s 151,21e", [-3387, 15121]),
            ("N 40.71 W 74.01", [4071, -7401]),
            ("74.01W 40.71N", [4071, -7401]),
            ("40.71N74.01W", [4071, -7401]),
        ] {
            assert_eq!(Home::parse(text), Ok(Home(expected)), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_reason() {
        for (text, reason) in [
            ("Paris", "no names"),
            ("東京", "no names"),
            ("nan, inf", "no names"),
            ("151.21, -33.87", "latitude comes first"),
            ("48.85, 200", "beyond 180"),
            ("", NO_PAIR),
            ("48.85", NO_PAIR),
            ("48,85", NO_PAIR),
            ("48,85,2", NO_PAIR),
            ("48.85, 2.35, 35", NO_PAIR),
            ("48.85N, 2.35S", NO_PAIR),
            ("-48.85S, 2.35E", NO_PAIR),
            ("48°51'N 2°21'E", NO_PAIR),
        ] {
            assert!(Home::parse(text).is_err_and(|it| it.contains(reason)), "{text}");
        }
    }
}
