//! Habits of devices, in files that are written here by the format's own rules.

use feedzone_model::{Activity, Profile};

use super::messages::EPOCH;
use super::*;
use crate::file::{Hints, activities};

/// 2026-03-10T09:00:00Z.
const START: u32 = (1_773_133_200 - EPOCH) as u32;

/// A message's number, and of each field its number, its size in bytes and its value.
type Written = (u16, Vec<(u8, u8, u32)>);

fn written(messages: impl IntoIterator<Item = Written>) -> Vec<u8> {
    let mut data = Vec::new();
    for (number, fields) in messages {
        data.extend([0x40, 0, 0, number as u8, 0, fields.len() as u8]);
        for (field, size, _) in &fields {
            data.extend([*field, *size, [0x02, 0x84, 0, 0x86][usize::from(*size) - 1]]);
        }
        data.push(0);
        for (_, size, value) in fields {
            data.extend(&value.to_le_bytes()[..usize::from(size)]);
        }
    }
    let size = (data.len() as u32).to_le_bytes();
    [&[12, 0x20, 0x54, 0x08][..], &size, b".FIT", &data, &[0, 0]].concat()
}

fn read(messages: impl IntoIterator<Item = Written>) -> Vec<Imported> {
    activities(written(messages), Hints::default()).unwrap()
}

/// The sport and the minutes of each activity, if the file lacks its last bytes.
fn cut_short(messages: &[&[Written]]) -> Vec<String> {
    let file = written(messages.concat());
    let read = activities(file[..file.len() - 2].to_vec(), Hints::default()).unwrap();
    let told = |it: &Imported| {
        format!("{} {:.0}", it.sport.as_deref().unwrap_or("?"), it.moving.unwrap() / 60.0)
    };
    read.iter().map(told).collect()
}

/// One every ten seconds.
fn points(from: u32, seconds: u32, fields: impl Fn(u32) -> Vec<(u8, u8, u32)>) -> Vec<Written> {
    let point = |at| (RECORD, [vec![(TIMESTAMP, 4, from + at)], fields(at)].concat());
    (0..=seconds).step_by(10).map(point).collect()
}

fn ride(start: u32, [elapsed, timer]: [u32; 2], totals: &[(u8, u8, u32)]) -> Written {
    let times = [(2, 4, start), (5, 1, 2), (7, 4, elapsed * 1000), (8, 4, timer * 1000)];
    (SESSION, [&times[..], totals].concat())
}

fn shown(read: &Imported) -> Activity {
    read.activity("f1", Activity::default().start, &Profile::default())
}

#[test]
fn points_in_a_pause_do_not_count_unless_the_timer_ran() {
    let watts = |session: Option<Written>| {
        let is_paused = |at| (1201..2400).contains(&at);
        let mut file = points(START, 3600, |at| vec![(7, 2, if is_paused(at) { 0 } else { 210 })]);
        let event = |at, kind| (EVENT, vec![(TIMESTAMP, 4, START + at), (0, 1, 0), (1, 1, kind)]);
        file.extend([event(0, 0), event(1200, 4), event(2400, 0), event(3600, 4)]);
        let ride = read(file.into_iter().chain(session)).remove(0);
        [ride.average_watts.unwrap().round(), (ride.moving.unwrap() / 60.0).round()]
    };
    assert_eq!(watts(Some(ride(START, [3600, 2400], &[]))), [210.0, 40.0]);
    assert_eq!(watts(None), [210.0, 40.0]);
    assert_eq!(watts(Some(ride(START, [3600, 3600], &[]))), [141.0, 60.0]);
}

#[test]
fn the_devices_averages_count_unless_the_points_belie_them() {
    let averages = |bpm, watts| {
        let mut file = points(START, 3600, |_| vec![(3, 1, 140), (7, 2, 200)]);
        file.push(ride(START, [3600; 2], &[(16, 1, bpm), (20, 2, watts)]));
        let ride = shown(&read(file)[0]);
        [ride.average_hr, ride.average_watts, ride.joules].map(Option::unwrap)
    };
    assert_eq!(averages(146, 230), [146.0, 230.0, 720_000.0]);
    assert_eq!(averages(70, 2000), [140.0, 200.0, 720_000.0]);
}

#[test]
fn a_straps_beats_overrule_a_wrist_that_is_far_off() {
    let average = |stated| {
        let mut file = points(START, 600, |_| vec![(3, 1, 110)]);
        file.push(ride(START, [600; 2], &[(16, 1, stated)]));
        let beat = |at| (BEATS, vec![(TIMESTAMP, 4, START + at), (9, 4, at * 1024), (6, 1, 142)]);
        read(file.into_iter().chain((0..=600).map(beat)))[0].average_hr
    };
    assert_eq!([110, 147].map(average), [Some(142.0), Some(147.0)]);
}

#[test]
fn a_meter_that_died_early_does_not_speak_for_the_ride() {
    let mut file = points(START, 3600, |at| Vec::from_iter((at < 600).then_some((7, 2, 300))));
    file.push(ride(START, [3600; 2], &[(20, 2, 300), (34, 2, 300)]));
    let read = read(file).remove(0);
    assert_eq!((read.normalized_watts, shown(&read).normalized_watts), (Some(300.0), None));
}

#[test]
fn a_device_without_a_clock_is_dated_by_the_files_own_reference() {
    let local = (ACTIVITY, vec![(TIMESTAMP, 4, 5600), (5, 4, START + 600)]);
    let universal = (CLOCKS, vec![(TIMESTAMP, 4, START + 100), (1, 4, 5100)]);
    let an_hour_east = (ACTIVITY, vec![(TIMESTAMP, 4, 5600), (5, 4, START + 4200)]);
    for references in [vec![local], vec![universal, an_hour_east]] {
        let mut file = points(5000, 600, |_| vec![(3, 1, 140)]);
        file.push(ride(5000, [600; 2], &[]));
        let ride = read(file.into_iter().chain(references)).remove(0);
        assert_eq!(ride.start.to_rfc3339(), "2026-03-10T09:00:00+00:00");
        assert_eq!((ride.moving, ride.average_hr), (Some(600.0), Some(140.0)));
    }
}

#[test]
fn a_leg_that_began_before_the_clock_was_set_is_dated_by_its_end() {
    let first = ride(40, [600; 2], &[(TIMESTAMP, 4, START + 600)]);
    let legs = read([first, ride(START + 600, [900; 2], &[])]);
    let starts: Vec<_> = legs.iter().map(|leg| leg.start.time().to_string()).collect();
    assert_eq!(starts, ["09:00:00", "09:10:00"]);
}

#[test]
fn laps_alone_are_an_activity() {
    let lap = |at| {
        (
            LAP,
            vec![(2, 4, START + at), (TIMESTAMP, 4, START + at + 300), (9, 4, 25_000), (25, 1, 5)],
        )
    };
    let swim = read([lap(0), lap(300)]).remove(0);
    assert_eq!(swim.sport.as_deref(), Some("Swim"));
    assert_eq!((swim.moving, swim.distance), (Some(600.0), Some(500.0)));
}

#[test]
fn totals_that_cannot_be_right_yield_to_the_points() {
    // 8 m/s, with one wild reading, on an odometer that starts again halfway.
    let centimetres = |at| if at == 900 { 4_000_000_000 } else { at % 1800 * 800 };
    let mut file = points(START, 3590, |at| vec![(5, 4, centimetres(at))]);
    file.push((SESSION, vec![(2, 4, START), (5, 1, 2), (8, 4, 3590), (9, 4, 0)]));
    let ride = read(file).remove(0);
    // Three steps of 80 m are lost.
    assert_eq!((ride.moving, ride.distance), (Some(3590.0), Some(28_480.0)));
}

#[test]
fn the_leg_in_which_the_device_died_counts_and_a_ride_is_known_by_its_speed() {
    let pedalled = |from, speed| points(from, 1200, |_| vec![(4, 1, 88), (6, 2, speed)]);
    let (first, summary) = (pedalled(START, 8000), [ride(START, [1200; 2], &[])]);
    assert_eq!(cut_short(&[&first]), ["Ride 20"]);
    assert_eq!(cut_short(&[&first, &summary, &pedalled(START + 1210, 3000)]), ["Ride 20", "? 20"]);
    assert_eq!(cut_short(&[&summary, &first]), ["Ride 20"]);
}

#[test]
fn a_sport_just_before_the_break_is_noise() {
    let [run, sail] = [1, 32].map(|sport| [(SPORT, vec![(0, 1, sport)])]);
    let pulse = |from| points(from, 600, |_| vec![(3, 1, 140)]);
    assert_eq!(cut_short(&[&run, &pulse(START), &sail]), ["Run 10"]);
    assert_eq!(
        cut_short(&[&run, &pulse(START), &sail, &pulse(START + 610)]),
        ["Run 10", "Sail 10"]
    );
}
