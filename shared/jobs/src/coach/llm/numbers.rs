//! Whether a text quotes only numbers that its writer was given.

/// The spellings of each unit that a number is held to.
const UNITS: [&[&str]; 9] = [
    &["w", "watt", "watts"],
    &["bpm", "beats"],
    &["ms", "milliseconds"],
    &["%", "percent"],
    &["km", "kilometres", "kilometers"],
    &["kg", "kilos", "kilograms"],
    &["min", "mins", "minute", "minutes"],
    &["h", "hrs", "hour", "hours"],
    &["rpm"],
];
const ONES: [&str; 19] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

#[derive(Debug)]
struct Quoted {
    value: String,
    is_negative: Option<bool>,
    unit: Option<usize>,
    starts_range: bool,
}

pub(in crate::coach) struct Numbers(Vec<Quoted>);

impl Numbers {
    pub(in crate::coach) fn of(texts: &[String]) -> Self {
        Self(texts.iter().flat_map(|text| quoted(text)).collect())
    }

    /// A number with a sign or a unit must have been given with it.
    pub(in crate::coach) fn cover(&self, text: &str) -> bool {
        quoted(text).iter().all(|said| {
            self.0.iter().any(|given| {
                given.value == said.value
                    && said.is_negative.is_none_or(|sign| sign == (given.is_negative == Some(true)))
                    && said.unit.is_none_or(|unit| given.unit == Some(unit))
            })
        })
    }
}

fn quoted(text: &str) -> Vec<Quoted> {
    let text = in_digits(&text.to_lowercase().replace('*', ""));
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(char::is_numeric).map(|found| at + found) {
        at = start + length_of_number(&text[start..]);
        let mut before = text[..start].chars().rev();
        let sign = before.next().filter(|_| before.next().is_none_or(|it| " (\n".contains(it)));
        let after = text[at..].trim_start_matches([' ', '\u{a0}', '\u{202f}']);
        let word = after.strip_prefix('-').unwrap_or(after);
        let word = word.split(|each: char| !each.is_alphabetic() && each != '%').next();
        let rest = ["-", "–", "to "].into_iter().find_map(|link| after.strip_prefix(link));
        all.push(Quoted {
            value: plain(&text[start..at]),
            is_negative: sign.filter(|sign| "+-−–".contains(*sign)).map(|sign| sign != '+'),
            unit: UNITS.iter().position(|unit| unit.contains(&word.unwrap_or_default())),
            starts_range: rest.is_some_and(|rest| rest.starts_with(char::is_numeric)),
        });
    }
    for at in (1..all.len()).rev() {
        if all[at - 1].starts_range {
            all[at - 1].unit = all[at].unit;
        }
    }
    all
}

/// `4:30`, `6.5` and `1,200` are one number each.
fn length_of_number(text: &str) -> usize {
    let goes_on = |(at, each): &(usize, char)| {
        each.is_numeric() || (".,:".contains(*each) && text[at + 1..].starts_with(char::is_numeric))
    };
    text.char_indices().find(|each| !goes_on(each)).map_or(text.len(), |(at, _)| at)
}

fn plain(number: &str) -> String {
    let has_thousands = number.rsplit_once(',').is_some_and(|(_, last)| last.len() == 3);
    let number = number.replace(',', if has_thousands { "" } else { "." });
    let as_clock = |_| number.strip_prefix('0').unwrap_or(&number).to_owned();
    number.parse::<f64>().map_or_else(as_clock, |value| value.to_string())
}

/// Spelling a number out does not get it past. Those up to ten are ordinary words.
fn in_digits(text: &str) -> String {
    let place = |list: &[&str], word: &str| list.iter().position(|each| *each == word);
    let value = |word: &str| {
        let (tens, ones) = word.split_once('-').unwrap_or((word, ""));
        let ones = place(&ONES[..9], ones).map_or(0, |at| at + 1);
        (place(&TENS, tens).map(|at| at * 10 + 20 + ones))
            .or(place(&ONES, tens).filter(|at| *at >= 10).map(|at| at + 1))
            .or(place(&["hundred", "thousand"], tens).map(|at| [100, 1000][at]))
    };
    let is_break = |each: char| !each.is_alphabetic() && each != '-';
    let in_digits = |part: &str| {
        let word = part.trim_end_matches(is_break);
        value(word).map_or_else(|| part.to_owned(), |it| format!("{it}{}", &part[word.len()..]))
    };
    text.split_inclusive(is_break).map(in_digits).collect()
}

#[cfg(test)]
mod tests {
    use super::Numbers;

    #[test]
    fn a_number_needs_its_value_its_sign_and_its_unit() {
        let data = "HRV 67 ms, form -12, easy 146-199 W, 6.5 km at 4:30 /km, 45 min, load 1200.";
        let known = Numbers::of(&[data.to_owned()]);
        for good in [
            "Take one easy day.",
            "Your HRV is 67, and form is −12.",
            "Stay from 146 to 199 watts for a 45-minute ride.",
            "6.50 km at 4:30/km, load 1,200",
            "Forty-five minutes.",
        ] {
            assert!(known.cover(good), "{good}");
        }
        for bad in [
            "HRV is 68.",
            "Form is +12.",
            "Hold 67 W.",
            "Hold **67** W.",
            "Ride 45-199 W.",
            "Run 6 km.",
            "Run 4:45/km.",
            "Ride ninety minutes.",
            "Ride ３０ minutes.",
        ] {
            assert!(!known.cover(bad), "{bad}");
        }
    }
}
