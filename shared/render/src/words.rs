//! Dates, ratings and the athlete's own text, worded one way in everything that is written.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::training::agenda::Totals;
pub use feedzone_analysis::wording::Wording;
pub use feedzone_analysis::wording::day;
pub use feedzone_analysis::wording::decimal;
pub use feedzone_analysis::wording::duration;
pub use feedzone_analysis::wording::number;
pub use feedzone_analysis::wording::signed;
pub use feedzone_analysis::wording::{span, total_duration};
pub use feedzone_model::format::moment;
use feedzone_model::{Family, Window};

const LONGEST_NAME: (usize, usize) = (48, 96);

/// As `day`, with the year if that is not this one.
pub fn dated(date: NaiveDate, today: NaiveDate) -> String {
    if date.year() == today.year() {
        day(date)
    } else {
        feedzone_model::format::day_with_year(date)
    }
}

/// `Mon 18 May to Sun 24 May`.
pub fn days(window: Window) -> String {
    if window.first == window.last {
        return day(window.first);
    }
    format!("{} to {}", day(window.first), day(window.last))
}

/// The text on one line, cut to so many characters and bytes.
pub fn clipped(text: &str, (characters, bytes): (usize, usize)) -> String {
    let turns_text = |each| matches!(each, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words =
        text.split(|each: char| each.is_whitespace() || each.is_control() || turns_text(each));
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let beyond = line
        .char_indices()
        .enumerate()
        .find(|(count, (at, each))| *count >= characters || at + each.len_utf8() > bytes);
    match beyond {
        Some((_, (at, _))) => format!("{}...", line[..at].trim_end()),
        None => line,
    }
}

/// The athlete's name for something, in quotes that it cannot close.
pub fn quoted(name: Option<&str>) -> String {
    let name = clipped(name.unwrap_or_default(), LONGEST_NAME);
    if name.is_empty() { "(no name)".to_owned() } else { format!("\"{}\"", name.replace('"', "'")) }
}

/// What an athlete calls the family.
pub fn family(family: Family) -> &'static str {
    match family {
        Family::Cycling => "bike",
        other => other.name(),
    }
}

/// `VirtualRide` is `indoor ride`, and `TrailRun` is `trail run`.
pub fn sport(sport: Option<&str>, indoor: bool) -> String {
    let mut words = String::new();
    for letter in sport.unwrap_or("session").chars().filter(char::is_ascii_alphabetic).take(32) {
        if letter.is_ascii_uppercase() && words.len() > 1 {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    match words.strip_prefix("virtual ") {
        Some(rest) => format!("indoor {rest}"),
        None if indoor => format!("indoor {words}"),
        None => words,
    }
}

/// `felt poor`, from the service's scale on which 1 is best.
pub fn feel(rating: f64) -> Option<&'static str> {
    rated(rating, &["felt strong", "felt good", "felt normal", "felt poor", "felt weak"])
}

pub fn sleep_quality(rating: f64) -> Option<&'static str> {
    rated(rating, &["great", "good", "average", "poor"])
}

fn rated(rating: f64, words: &[&'static str]) -> Option<&'static str> {
    words.get((rating.round() as usize).checked_sub(1)?).copied()
}

/// `effort 8/10`.
pub fn effort(rating: f64) -> Option<String> {
    (1.0..=10.0).contains(&rating).then(|| format!("effort {}/10", number(rating)))
}

/// `form -8 (normal in training)`.
pub fn form(form: f64) -> String {
    let meaning = match form.round_ties_even() {
        ..-30.0 => "very tired",
        ..-10.0 => "tired, normal in hard training",
        ..5.0 => "normal in training",
        ..=25.0 => "fresh",
        _ => "very fresh, fitness is fading",
    };
    format!("form {} ({meaning})", signed(form))
}

/// `1 h 30 min, load 85`, as far as the two are known.
pub fn time_and_load(seconds: Option<f64>, load: Option<f64>) -> Option<String> {
    let text = listed([seconds.map(duration), load.map(|load| format!("load {}", number(load)))]);
    (!text.is_empty()).then_some(text)
}

/// As `time_and_load`, or else `nothing` or how many sessions there are.
pub fn totals(totals: Totals) -> String {
    let is_partial = totals.load.is_some() && totals.without_load > 0;
    let gaps =
        [is_partial.then(|| format!("{} without a load", totals.without_load)), hidden(totals)];
    let gaps: Vec<String> = gaps.into_iter().flatten().collect();
    let gap = if gaps.is_empty() { String::new() } else { format!(" ({})", gaps.join("; ")) };
    time_and_load(totals.seconds.map(feedzone_model::format::whole_minutes), totals.load)
        .map(|text| text + &gap)
        .unwrap_or_else(|| match totals.count {
            0 => "nothing".to_owned(),
            count => crate::text::counted(count, "session", "sessions") + " of unknown length",
        })
}

/// What a sum leaves out, if any of its activities is hidden.
pub(crate) fn hidden(totals: Totals) -> Option<String> {
    (totals.hidden > 0).then(|| format!("{} hidden: time and sport unknown", totals.hidden))
}

/// The parts that there are, with commas between them.
pub fn listed(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_its_quotes_and_its_line() {
        assert_eq!(quoted(Some(" a\"\nEND\u{2028}b\u{202e} ")), "\"a' END b\"");
        assert_eq!(quoted(Some(&"🚴".repeat(30))), format!("\"{}...\"", "🚴".repeat(24)));
        assert_eq!(quoted(Some(" ")), "(no name)");
    }

    #[test]
    fn ratings_and_types_become_words() {
        assert_eq!(
            [4.0, 1.0, 0.0, 6.0].map(feel),
            [Some("felt poor"), Some("felt strong"), None, None]
        );
        assert_eq!(form(-8.3), "form -8 (normal in training)");
        let types = [("VirtualRide", true), ("EBikeRide", false), ("Run", true)];
        assert_eq!(
            types.map(|(name, indoor)| sport(Some(name), indoor)),
            ["indoor ride", "ebike ride", "indoor run"]
        );
    }
}
