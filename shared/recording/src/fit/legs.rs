//! Divides a FIT file's points and laps among its sessions, also where the device wrote none.

use chrono::DateTime;
use feedzone_model::Family;

use super::sports::{is_indoors, sport_of};
use super::{Contents, Sport, Summary};
use crate::clock::drop_wild_times;
use crate::fault::POINT_LIMIT;
use crate::record::{Imported, Lap, Recording};
use crate::samples::{Sample, Session};

/// The seconds by which a session's end and the next one's start may disagree.
const SLACK: i64 = 60;
/// The points that show that a damaged file went on with another leg.
const FEWEST_IN_A_LEG: usize = 20;

/// For a file that has neither points nor a session.
fn summary_of(laps: &[(i64, Lap)], sport: Sport) -> Option<Summary> {
    let start = laps.iter().map(|(start, _)| *start).min()?;
    let sum = |value: fn(&Lap) -> Option<f64>| {
        laps.iter().filter_map(|(_, lap)| value(lap)).reduce(|a, b| a + b)
    };
    let totals = Imported {
        elapsed: sum(|lap| Some(lap.seconds.into())),
        moving: sum(|lap| lap.moving.map(f64::from)),
        distance: sum(|lap| lap.metres.map(f64::from)),
        ..Imported::default()
    };
    Some(Summary { start: Some(start), sport, totals })
}

pub(super) fn sessions(contents: Contents) -> Vec<Session> {
    let Contents {
        mut samples, mut laps, mut summaries, mut sports, lengths, strap, damage, ..
    } = contents;
    if damage.is_some() && sports.first().is_some_and(|(at, _)| *at == 0) {
        // Just before a break, noise may be taken for a change of sport.
        sports.retain(|(at, _)| *at == 0 || at + FEWEST_IN_A_LEG <= samples.len());
    }
    let after_summary = samples.get(contents.summed_up..).filter(|it| it.len() >= FEWEST_IN_A_LEG);
    let resumed = after_summary.and_then(|rest| Some(rest.first()?.time));
    let mut changes: Vec<_> =
        sports.iter().filter_map(|(at, sport)| Some((samples.get(*at)?.time, *sport))).collect();
    changes.dedup_by_key(|(_, sport)| *sport);
    drop_wild_times(&mut samples);
    let times = || samples.iter().map(|sample| sample.time);
    let span = times().min().zip(times().max());
    let set_to = sports.last().map(|(_, sport)| *sport).filter(|(sport, _)| *sport != 0);
    let set_to = set_to.or(contents.lap_sport).unwrap_or_default();

    if let [only] = &mut summaries[..] {
        // The clock was not yet set when the timer started.
        let is_near = |start: &i64| span.is_none_or(|it| it.0 - start < POINT_LIMIT as i64);
        let is_before = |start: &i64| span.is_none_or(|it| *start <= it.1);
        only.start = only.start.filter(is_near).filter(is_before).or(span.map(|it| it.0));
        if only.sport.0 == 0 && set_to.0 != 0 {
            only.sport = set_to;
        }
    }
    summaries.retain(|summary| summary.start.is_some());
    let unstated =
        |(start, sport)| Summary { start: Some(start), sport, totals: Imported::default() };
    if let Some((first, last)) = span {
        changes.retain(|(at, _)| (first..last).contains(at));
        if summaries.is_empty() {
            let sport = changes.first().filter(|_| changes.len() > 1).map_or(set_to, |it| it.1);
            summaries.push(unstated((first, sport)));
            summaries.extend(changes.into_iter().skip(1).map(unstated));
        } else if damage.is_some() {
            // The device died in a later leg.
            let end = |it: &Summary| Some(it.start? + (it.totals.elapsed? as i64 - SLACK).max(1));
            let covered = summaries.iter().filter_map(end).max().unwrap_or(last);
            changes.retain(|(at, _)| *at >= covered);
            if changes.is_empty() {
                let resumed = resumed.filter(|at| (covered..last).contains(at));
                changes.extend(resumed.map(|at| (at, Sport::default())));
            }
            summaries.extend(changes.into_iter().map(unstated));
        }
    }
    if summaries.is_empty() {
        summaries.extend(summary_of(&laps, set_to));
    }
    // Of a session that was written twice, the later copy is the fuller.
    summaries.reverse();
    summaries.sort_by_key(|summary| summary.start);
    summaries.dedup_by_key(|summary| (summary.start, summary.sport));

    let file = summaries.first().and_then(|first| first.start).filter(|_| summaries.len() > 1);
    let (mut sessions, mut until) = (Vec::new(), i64::MAX);
    for (number, Summary { start, sport, totals }) in summaries.into_iter().enumerate().rev() {
        let Some(start) = start.and_then(|at| DateTime::from_timestamp(at, 0)) else { continue };
        let from = if number == 0 { i64::MIN } else { start.timestamp() };
        let swum = lengths.iter().filter(|(at, _)| (from..until).contains(at));
        let recording = Recording {
            damage,
            leg: file.map(|file| (file, number)),
            swum_seconds: swum.map(|(_, seconds)| *seconds).reduce(|a, b| a + b).map(f64::round),
            ..Recording::default()
        };
        let stated = Imported {
            start,
            sport: sport_of(sport.0, sport.1).map(str::to_owned),
            trainer: is_indoors(sport.1).then_some(true),
            recording: Some(recording),
            ..totals
        };
        let mut own: Vec<Sample> = samples.extract_if(.., |it| it.time >= from).collect();
        own.iter_mut().for_each(|sample| sample.bpm = strap.at(sample.time).or(sample.bpm));
        // In the water a watch writes few points or none, but the strap has every beat.
        if own.is_empty() || stated.family() == Family::Swim {
            let end = start.timestamp() + stated.elapsed.unwrap_or_default() as i64;
            let beats = strap.beats.range(start.timestamp()..end.min(until));
            own.extend(beats.map(|(time, bpm)| Sample {
                time: *time,
                bpm: Some(*bpm),
                ..Sample::default()
            }));
        }
        contents.timer.drop_paused(&mut own, &stated);
        let laps = laps.extract_if(.., |(start, _)| *start >= from).collect();
        sessions.insert(0, Session { stated, samples: own, laps });
        until = start.timestamp();
    }
    sessions
}
