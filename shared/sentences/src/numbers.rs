//! Lengths of time.

use regex_lite::Captures;

use crate::pattern;

const HOURS: &str = "(?:hours?|hrs?|h)";
const MINUTES: &str = "(?:minutes|mins?|mn)";
const NUMBER: &str = r"(\d{1,4}(?:\.\d\d?)?)";

/// Puts `<t90>` in the place of each way to say 90 minutes. Of `5-6 hours` the longer counts.
pub(crate) fn with_minutes(text: &str) -> String {
    let mut text = text.to_owned();
    for (phrase, replacement) in [
        (pattern!(r"\b(?:an? |1 )?hour and a half\b"), "90 min"),
        (pattern!(r"\b(?:an? |1 )?hour and a quarter\b"), "75 min"),
        (pattern!(r"\b(\d+) and a half {HOURS}\b|\b(\d+) {HOURS} and a half\b"), "$1$2.5 h"),
        (pattern!(r"\b3 (?:- )?quarters of an hour\b"), "45 min"),
        (pattern!(r"\b(?:a )?quarter of an hour\b"), "15 min"),
        (pattern!(r"\b(?:a )?half (?:- )?(?:an |a )?(?:hour|hr)\b"), "30 min"),
        (pattern!(r"\b(?:a )?couple (?:of )?hours\b"), "2 h"),
        (pattern!(r"\ban (?:hour|hr)\b"), "1 h"),
        (pattern!(r"\b\d+ ?(?:-|to|or) ?(\d+ ?(?:{HOURS}|{MINUTES}))\b"), "$1"),
        (pattern!(r"\b(\d):([0-5]\d) ?{HOURS}\b"), "${1}h$2"),
        (pattern!(r"\b(\d:[0-5]\d) ?mins?\b"), "$1"),
        // A swimmer's `50m` is a length of the pool.
        (pattern!(r"\b((?:have|got|only) (?:only |got )?\d\d)m\b"), "$1 min"),
    ] {
        text = phrase.replace_all(&text, replacement).into_owned();
    }
    let length = pattern!(
        r"\b{NUMBER}[ -]?(?:h([0-5]\d)(?: ?{MINUTES}|m)?|{HOURS}(?: ?(?:and )?(\d\d?)(?: ?{MINUTES}|m)| ([1-5][05]))?)\b|\b{NUMBER}[ -]?{MINUTES}\b"
    );
    let slot = |parts: &Captures| {
        let part = |at: usize| {
            parts.get(at).and_then(|it| it.as_str().parse::<f64>().ok()).unwrap_or_default()
        };
        format!("<t{:.0}>", part(1) * 60.0 + part(2) + part(3) + part(4) + part(5))
    };
    length.replace_all(&text, slot).into_owned()
}
