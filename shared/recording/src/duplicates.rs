//! Finds duplicate records of one activity, and merges them.

use feedzone_model::Family;

use crate::record::{Imported, Origin};

/// Seconds by which the clocks of two devices, and the hands that start them, may differ.
const SLACK: i64 = 120;
/// The least seconds between two separate outings.
const TURNAROUND: i64 = 600;

/// When an activity took place. Spans that are compared must be on the same clock.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub start: i64,
    pub seconds: Option<f64>,
    pub family: Family,
    /// From and to, in seconds after the start.
    pub pauses: &'a [[u32; 2]],
    /// The seconds of pauses whose times are not known.
    pub idle: f64,
}

impl Span<'_> {
    /// Two devices are seldom started together, and may be set to different sports.
    pub fn is_same_as(self, other: Span) -> bool {
        let (Some(one), Some(two)) = (self.seconds, other.seconds) else {
            return (self.start - other.start).abs() <= SLACK;
        };
        if self.pauses_for(other) || other.pauses_for(self) {
            return false;
        }
        let (one, two, later) = (one.max(1.0), two.max(1.0), (other.start - self.start) as f64);
        let shared = one.min(later + two) - later.max(0.0);
        shared >= if self.family == other.family { 0.5 * one.min(two) } else { 0.8 * one.max(two) }
    }

    fn pauses_for(self, other: Span) -> bool {
        let first = other.start - self.start;
        let [length, seconds] = [self, other].map(|span| span.seconds.unwrap_or_default());
        let last = first.saturating_add(seconds as i64);
        let lies_in = |from: i64, to: i64| from <= first && last <= to;
        (seconds <= self.idle && lies_in(TURNAROUND, (length as i64).saturating_sub(TURNAROUND)))
            || (self.pauses.iter())
                .any(|&[from, to]| lies_in(i64::from(from) - SLACK, i64::from(to) + SLACK))
    }
}

impl Imported {
    pub fn span(&self) -> Span<'_> {
        Span {
            start: self.start.timestamp(),
            seconds: self.elapsed.or(self.moving),
            family: self.family(),
            pauses: self.recording.as_ref().map_or(&[], |recording| &recording.pauses),
            idle: match (&self.recording, self.has_file, self.elapsed) {
                (None, Some(true), Some(elapsed)) => elapsed - self.moving.unwrap_or_default(),
                _ => 0.0,
            },
        }
    }

    /// Both are the same Strava activity, even if the athlete edited it between two exports.
    fn is_row_of(&self, other: &Self) -> bool {
        self.strava_id.is_some()
            && self.strava_id == other.strava_id
            && (self.start - other.start).num_days() == 0
    }

    /// Whether both are records of one activity. Two logged workouts are only if they were logged alike.
    pub fn is_same_as(&self, other: &Self) -> bool {
        if self.day.is_some() || other.day.is_some() {
            let told = |it: &Self| (it.day, it.elapsed, it.effort);
            let is_guessed = self.sport_is_guessed.or(other.sport_is_guessed).is_some();
            return told(self) == told(other) && (self.sport == other.sport || is_guessed);
        }
        let leg = |it: &Self| it.recording.as_ref()?.leg;
        // Some watches state times that make the legs of one file overlap.
        if leg(self).zip(leg(other)).is_some_and(|(one, two)| one.0 == two.0 && one.1 != two.1) {
            return false;
        }
        if self.is_row_of(other) {
            return true;
        }
        let overlaps = self.span().is_same_as(other.span());
        if self.recording.is_some() || other.recording.is_some() {
            return overlaps;
        }
        let apart = (self.start - other.start).num_seconds().abs();
        if self.has_file.or(other.has_file).is_some() {
            return overlaps && apart <= TURNAROUND;
        }
        // Their times were typed in, and a spreadsheet may have dropped the seconds.
        apart < 60 && (&self.sport, self.elapsed) == (&other.sport, other.elapsed)
    }

    /// A workout that is logged at effort 0 only takes back others.
    pub fn is_withdrawal(&self) -> bool {
        self.day.is_some() && self.effort == Some(0.0)
    }

    /// A withdrawal takes back what was logged for its day with its minutes, and its sport if it
    /// names one.
    pub fn withdraws(&self, logged: &Self) -> bool {
        self.is_withdrawal()
            && (self.day, self.elapsed) == (logged.day, logged.elapsed)
            && (self.sport_is_guessed.is_some() || self.sport == logged.sport)
    }

    /// `whole` is the same activity, and covers more of its time.
    pub fn is_part_of(&self, whole: &Self) -> bool {
        (whole.recording.is_some() || self.is_fragment_of(whole))
            && self.is_same_as(whole)
            && self.span().seconds < whole.span().seconds
    }

    /// This recording covers only part of `row`, as when a device died and the athlete typed in
    /// the whole activity.
    fn is_fragment_of(&self, row: &Self) -> bool {
        let seconds = self.span().seconds.zip(row.span().seconds);
        row.recording.is_none()
            && !self.is_row_of(row)
            && seconds.is_some_and(|(own, theirs)| own < theirs / 2.0)
    }

    fn cropped_from(&self) -> Option<f64> {
        self.recording.as_ref()?.cropped_from
    }

    fn is_crop_of(&self, file: &Self) -> bool {
        self.cropped_from().is_some() && self.cropped_from() == file.elapsed
    }

    fn richness(&self) -> Option<(bool, bool, i64)> {
        let recording = self.recording.as_ref()?;
        let minutes = self.moving.unwrap_or_default() as i64 / 60;
        Some((recording.watts.is_some(), recording.bpm.is_some(), minutes))
    }

    /// A fragment never stands for the whole, whatever it measured.
    fn is_fuller_than(&self, other: &Self) -> bool {
        match self.richness().zip(other.richness()) {
            Some(((.., own), (.., theirs))) if own.min(theirs) < own.max(theirs) / 5 * 4 => {
                own > theirs
            }
            _ => self.richness() > other.richness(),
        }
    }

    fn sureness_of_sport(&self) -> (bool, bool, bool) {
        (self.sport_is_corrected.is_some(), self.sport.is_some(), self.sport_is_guessed.is_none())
    }

    /// This is the file of `held`, read by a later version or now without its damage.
    fn is_better_reading_of(&self, held: &Self) -> bool {
        let Some((own, theirs)) = self.recording.as_ref().zip(held.recording.as_ref()) else {
            return false;
        };
        let is_mended = own.damage.is_none() && theirs.damage.is_some();
        self.start == held.start
            && (own.reader > theirs.reader || is_mended)
            && !held.is_fuller_than(self)
    }

    /// This is the file of `held` imported again, now with a sport, or renamed to another sport.
    fn corrects_the_sport_of(&self, held: &Self) -> bool {
        let is_renamed = self.sport_is_guessed.and(held.sport_is_guessed).is_some();
        (self.start, self.elapsed) == (held.start, held.elapsed)
            && self.recording.is_some()
            && (self.sureness_of_sport() > held.sureness_of_sport()
                || (is_renamed && self.sport != held.sport))
    }

    /// Both as one: the fuller recording, and the athlete's own words from Strava.
    pub fn joined(&self, new: &Self) -> Self {
        if new.day.is_some() {
            let typed = if new.sureness_of_sport() > self.sureness_of_sport() { new } else { self };
            let (sport, sport_is_guessed) = (typed.sport.clone(), typed.sport_is_guessed);
            return Self { sport, sport_is_guessed, ..self.clone() };
        }
        for (part, whole) in [(self, new), (new, self)] {
            if part.is_fragment_of(whole) {
                return self.made_of([whole, whole], [whole, part]);
            }
        }
        let is_edited = new.is_row_of(self);
        let is_named = |it: &Self| it.origin == Origin::StravaExport;
        let order = |new_is_first| if new_is_first { [new, self] } else { [self, new] };
        let words = order(is_edited || (is_named(new) && !is_named(self)));
        if new.is_crop_of(self) || (is_edited && new.cropped_from().is_some()) {
            return self.made_of([new, new], words);
        }
        if self.is_crop_of(new) {
            return self.made_of([self, self], words);
        }
        if new.corrects_the_sport_of(self) {
            // What counts as a stop depends on the sport.
            let joined = self.made_of([new, self], words);
            return Self { sport: new.sport.clone(), ..joined };
        }
        let is_fuller = new.is_fuller_than(self)
            || new.is_better_reading_of(self)
            || (is_edited && self.recording.is_none());
        self.made_of(order(is_fuller), words)
    }

    /// Merges this recording with the export's row that names its file.
    pub(crate) fn with_row(&self, row: &Self) -> Self {
        self.made_of([self, row], [row, self])
    }

    /// Merges two records. In each pair the first wins, and the second only fills its gaps.
    fn made_of(&self, [full, spare]: [&Self; 2], [named, other]: [&Self; 2]) -> Self {
        let either = |value: fn(&Self) -> Option<f64>| value(full).or(value(spare));
        let text =
            |value: fn(&Self) -> &Option<String>| value(named).clone().or(value(other).clone());
        let typed =
            if other.sureness_of_sport() > named.sureness_of_sport() { other } else { named };
        Self {
            start: full.start,
            day: None,
            part_of_day: None,
            origin: named.origin,
            revised: self.revised,
            strava_id: named.strava_id.clone(),
            has_file: named.has_file.or(other.has_file),
            sport: typed.sport.clone(),
            sport_is_guessed: typed.sport_is_guessed,
            sport_is_corrected: typed.sport_is_corrected,
            name: text(|it| &it.name),
            description: text(|it| &it.description),
            trainer: named.trainer.or(other.trainer),
            commute: named.commute.or(other.commute),
            effort: named.effort.or(other.effort),
            elapsed: either(|it| it.elapsed),
            moving: either(|it| it.moving),
            distance: either(|it| it.distance),
            climb: either(|it| it.climb),
            calories: either(|it| it.calories),
            average_hr: either(|it| it.average_hr),
            max_hr: either(|it| it.max_hr),
            average_watts: either(|it| it.average_watts),
            normalized_watts: either(|it| it.normalized_watts),
            recording: full.recording.clone(),
            unknown: self.unknown.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(minute: i64, minutes: f64, family: Family) -> Span<'static> {
        Span { start: minute * 60, seconds: Some(minutes * 60.0), family, pauses: &[], idle: 0.0 }
    }

    #[test]
    fn one_activity_is_told_from_two() {
        let ride = span(0, 60.0, Family::Cycling);
        for (other, is_same) in [
            (span(5, 50.0, Family::Cycling), true),
            (span(0, 59.0, Family::Other), true),
            (span(60, 60.0, Family::Cycling), false),
            (span(-1, 1.0, Family::Other), false),
            (span(10, 20.0, Family::Run), false),
        ] {
            assert_eq!([ride.is_same_as(other), other.is_same_as(ride)], [is_same; 2], "{other:?}");
        }
    }

    #[test]
    fn what_lies_in_a_pause_is_another_activity() {
        let commute = Span { pauses: &[[1800, 34_200]], ..span(0, 600.0, Family::Cycling) };
        let in_totals = Span { pauses: &[], idle: 32_400.0, ..commute };
        for (minute, is_same) in [(0, true), (240, false), (565, true)] {
            let other = span(minute, 35.0, Family::Cycling);
            for commute in [commute, in_totals] {
                assert_eq!([commute.is_same_as(other), other.is_same_as(commute)], [is_same; 2]);
            }
        }
    }
}
