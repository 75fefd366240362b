//! Dates as people and spreadsheets write them. What could mean two days is never guessed.

use chrono::{Month, NaiveDate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateError {
    NotADate,
    /// The day or the month may come first, as in `05/01/2026`.
    Ambiguous,
}

/// `day_first` is the order that the dates beside this one show, if they show any.
pub fn parse_typed_date(text: &str, day_first: Option<bool>) -> Result<NaiveDate, DateError> {
    let text = &text.to_lowercase();
    let runs = |keep: fn(char) -> bool| text.split(move |it| !keep(it)).filter(|it| !it.is_empty());
    let named = runs(char::is_alphabetic)
        .find_map(|word| if word == "sept" { "sep" } else { word }.parse::<Month>().ok())
        .map(|month| month.number_from_month());
    let numbers: Result<Vec<u32>, _> = runs(|it| it.is_ascii_digit()).map(str::parse).collect();
    let (year, month, day) = match (named, &numbers.map_err(|_| DateError::NotADate)?[..]) {
        (Some(month), &[year @ 1000..=9999, day]) | (Some(month), &[day, year]) => {
            (year, month, day)
        }
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (None, &[first, second, year]) => {
            let plain = (first > 12 || first == second || text.contains('.')).then_some(true);
            match plain.or((second > 12).then_some(false)).or(day_first) {
                Some(own) if day_first.is_some_and(|it| it != own) && first != second => {
                    return Err(DateError::Ambiguous);
                }
                Some(true) => (year, second, first),
                Some(false) => (year, first, second),
                None => return Err(DateError::Ambiguous),
            }
        }
        _ => return Err(DateError::NotADate),
    };
    let year = if year < 100 { year + 2000 } else { year };
    let date = NaiveDate::from_ymd_opt(year as i32, month, day);
    date.filter(|_| (1900..=9999).contains(&year)).ok_or(DateError::NotADate)
}
