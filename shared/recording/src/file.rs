//! One recording, known by its contents and not by its name.

use std::io::{ErrorKind, Read};

use flate2::read::MultiGzDecoder;

use crate::fault::{FILE_LIMIT, Fault};
use crate::record::Imported;
use crate::samples::Session;
use crate::sport::sport_in;
use crate::{fit, tracks};

pub(crate) fn read_within_limit(reader: impl Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    reader.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_LIMIT { Err(Fault::TooLarge) } else { Ok(bytes) }
}

pub(crate) fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, Fault> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let mut whole = Vec::new();
        match MultiGzDecoder::new(bytes.as_slice()).take(FILE_LIMIT + 1).read_to_end(&mut whole) {
            _ if whole.len() as u64 > FILE_LIMIT => Err(Fault::TooLarge),
            // The recording's own reader sees that it is cut short, and keeps what it can.
            Err(error) if error.kind() != ErrorKind::UnexpectedEof || whole.is_empty() => {
                Err(error.into())
            }
            _ => Ok(whole),
        }
    } else {
        Ok(bytes)
    }
}

/// Hints about a file that come from outside its contents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'a> {
    pub(crate) path: &'a str,
    /// For a file that names none.
    pub(crate) sport: Option<&'a str>,
    pub(crate) row: Option<&'a Imported>,
}

impl Hints<'_> {
    fn give_sport(self, stated: &mut Imported) {
        let told = self.row.and_then(|row| row.sport.as_deref()).or(self.sport);
        stated.sport = stated.sport.take().or(told.map(str::to_owned));
        if stated.sport.is_none() {
            let names = [self.path.rsplit(['/', '\\']).next(), stated.name.as_deref()];
            stated.sport = names.into_iter().flatten().find_map(sport_in).map(str::to_owned);
            stated.sport_is_guessed = stated.sport.is_some().then_some(true);
        }
    }
}

/// Decoding would triple such a file's size. A name in an old encoding has only a few stray bytes.
fn is_binary(bytes: &[u8]) -> bool {
    const MOST_STRAY_BYTES: usize = 100_000;
    !is_utf16(bytes) && bytes.utf8_chunks().nth(MOST_STRAY_BYTES).is_some()
}

pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff])
}

/// At least one.
pub(crate) fn activities(bytes: Vec<u8>, hints: Hints) -> Result<Vec<Imported>, Fault> {
    let sessions = if fit::is_fit(&bytes) {
        fit::sessions(&bytes)?
    } else if is_binary(&bytes) {
        return Err(Fault::OtherKind);
    } else {
        let text = feedzone_model::text::decode(&bytes);
        match text.trim_start().chars().next() {
            Some('<') => tracks::sessions(&text)?,
            Some(_) => return Err(Fault::OtherKind),
            None => return Err(Fault::Empty),
        }
    };
    drop(bytes);
    let is_damaged = sessions
        .iter()
        .any(|it| it.stated.recording.as_ref().is_some_and(|it| it.damage.is_some()));
    let row = hints.row.filter(|_| sessions.len() == 1);
    let measured = sessions.into_iter().map(|mut session: Session| {
        hints.give_sport(&mut session.stated);
        // Many devices name the sport only at the end of the file.
        if is_damaged && session.stated.sport.is_none() && session.looks_like_a_ride() {
            session.stated.sport = Some("Ride".to_owned());
            session.stated.sport_is_guessed = Some(true);
        }
        match row {
            Some(row) => session.measure_as_in(row),
            None => session.measure(),
        }
    });
    let found: Vec<Imported> =
        measured.filter(|it| !matches!(it, Err(Fault::NoActivity))).collect::<Result<_, _>>()?;
    match found.is_empty() {
        true if is_damaged => Err(Fault::nothing_left()),
        true => Err(Fault::NoActivity),
        false => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::record::Damage;

    const GPX: &str = r#"  <?xml version="1.0"?><gpx><metadata><time>2020-01-01T00:00:00Z</time></metadata>
        <trk><name>Up &amp; down</name><type>trail_running</type><trkseg>
        <trkpt lat="45.000" lon="6"><ele>100</ele><time>2026-03-01T09:00:00+01:00</time>
          <extensions><x:TrackPointExtension><x:hr>140</x:hr></x:TrackPointExtension></extensions></trkpt>
        <trkpt lat="45.001" lon="6"><ele>110</ele><time>2026-03-01T08:00:30.000Z</time></trkpt>
        </trkseg></trk></gpx>"#;

    #[test]
    fn a_track_gives_its_numbers_and_no_place() {
        let run = activities(GPX.into(), Hints { sport: Some("Ride"), ..Hints::default() })
            .unwrap()
            .remove(0);
        assert_eq!(run.start.to_rfc3339(), "2026-03-01T08:00:00+00:00");
        assert_eq!(
            (run.name.as_deref(), run.sport.as_deref()),
            (Some("Up & down"), Some("TrailRun"))
        );
        // A thousandth of a degree of latitude is 111.2 m.
        assert_eq!(
            (run.distance, run.climb, run.average_hr),
            (Some(111.2), Some(10.0), Some(140.0))
        );
        let kept = serde_json::to_string(&run).unwrap();
        assert!(!kept.contains("45.0"), "{kept}");
        assert_eq!(serde_json::from_str::<Imported>(&kept).unwrap(), run);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_track_that_is_cut_short_keeps_its_whole_points_and_says_so(end in 0..GPX.len()) {
            let read = activities(GPX.as_bytes()[..end].to_vec(), Hints::default());
            let kept = read.ok().map(|it| (it[0].distance, it[0].recording.clone().unwrap().damage));
            let has_both = GPX[..end].matches("</trkpt>").count() == 2;
            prop_assert_eq!(kept, has_both.then_some((Some(111.2), Some(Damage::CutShort))));
        }

        #[test]
        fn a_fit_file_that_is_cut_short_keeps_its_share(end in 1000..RIDE.len() - 200) {
            let ride = activities(RIDE[..end].to_vec(), Hints::default()).unwrap().remove(0);
            let share = ride.moving.unwrap() / 3600.0;
            prop_assert!((share - end as f64 / RIDE.len() as f64).abs() < 0.01, "{share}");
            prop_assert_eq!(ride.recording.unwrap().damage, Some(Damage::CutShort));
        }

        #[test]
        fn a_changed_byte_is_never_read_in_silence(at in 14..RIDE.len(), change in 1..=u8::MAX) {
            let mut bytes = RIDE.to_vec();
            bytes[at] ^= change;
            for ride in activities(bytes, Hints::default()).unwrap_or_default() {
                prop_assert_eq!(ride.recording.unwrap().damage, Some(Damage::Corrupt));
            }
        }
    }

    /// An hour's ride.
    const RIDE: &[u8] = include_bytes!("../../../tests/data/devices/header-checksum-zero.fit");

    #[test]
    fn a_fit_file_is_read_however_it_was_left() {
        let check = |bytes: Vec<u8>, damage| {
            let read = activities(unpacked(bytes).unwrap(), Hints::default()).unwrap();
            let [ride] = &read[..] else { panic!("{} activities", read.len()) };
            assert!(ride.moving >= Some(3500.0) && ride.moving <= Some(3600.0), "{ride:?}");
            assert_eq!(ride.recording.as_ref().unwrap().damage, damage);
        };
        let without_size = [&RIDE[..4], &[0; 4], &RIDE[8..RIDE.len() - 2]].concat();
        check([RIDE, &[0; 500]].concat(), None);
        check([RIDE, b"and some text"].concat(), None);
        check([RIDE, RIDE].concat(), None);
        check([&without_size[..], &[0xff; 4000]].concat(), Some(Damage::CutShort));
        check(without_size, Some(Damage::CutShort));
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        std::io::Write::write_all(&mut packer, RIDE).unwrap();
        check(packer.finish().unwrap()[..RIDE.len() - 100].to_vec(), Some(Damage::CutShort));
    }
}
