//! One recording, known by its contents and not by its name.

use std::io::Read;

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
        read_within_limit(MultiGzDecoder::new(bytes.as_slice()))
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
    let row = hints.row.filter(|_| sessions.len() == 1);
    let measured = sessions.into_iter().map(|mut session: Session| {
        hints.give_sport(&mut session.stated);
        match row {
            Some(row) => session.measure_as_in(row),
            None => session.measure(),
        }
    });
    let found: Vec<Imported> =
        measured.filter(|it| !matches!(it, Err(Fault::NoActivity))).collect::<Result<_, _>>()?;
    if found.is_empty() { Err(Fault::NoActivity) } else { Ok(found) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
        fn a_file_that_is_cut_short_is_never_read(end in 0..GPX.len()) {
            prop_assert!(activities(GPX.as_bytes()[..end].to_vec(), Hints::default()).is_err());
        }
    }
}
