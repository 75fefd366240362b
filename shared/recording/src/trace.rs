//! A recording's seconds, packed small and without positions, from which its terrain, DFA and match
//! with its plan are measured. It is a format in the store.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use feedzone_model::{SmolStr, Streams};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use crate::earth::metres_between;
use crate::fault::POINT_LIMIT;
use crate::seconds::Second;

/// A stream's name, and the steps in one of its units.
type Column = (&'static str, f64);

const TIME: Column = ("time", 1.0);
const WATTS: Column = ("watts", 1.0);
const HEART_RATE: Column = ("heartrate", 1.0);
const DISTANCE: Column = ("distance", 10.0);
const ALTITUDE: Column = ("altitude", 10.0);
const DFA_A1: Column = ("dfa_a1", 1000.0);
const ARTIFACTS: Column = ("artifacts", 10.0);
/// A packed value has at most so many bytes.
const LONGEST_VALUE: usize = 5;

/// By Intervals.icu's name for the stream: a value a second, each as its difference from the one
/// before (zigzag, plus 1, as LEB128; 0 for none), deflated, in Base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace(BTreeMap<String, String>);

fn packed(values: impl Iterator<Item = Option<f32>>, steps: f64) -> Option<String> {
    let (mut bytes, mut last) = (Vec::new(), None);
    for value in values {
        let mut code = value.map_or(0, |value| {
            let value = i64::from((f64::from(value) * steps).round() as i32);
            let change = value - last.replace(value).unwrap_or(0);
            ((change << 1) ^ (change >> 63)) as u64 + 1
        });
        while code >= 0x80 {
            bytes.push(code as u8 | 0x80);
            code >>= 7;
        }
        bytes.push(code as u8);
    }
    let mut encoder = last.map(|_| DeflateEncoder::new(Vec::new(), Compression::fast()))?;
    encoder.write_all(&bytes).ok()?;
    Some(STANDARD.encode(encoder.finish().ok()?))
}

fn unpacked(text: &str, steps: f64) -> Option<Vec<Option<f64>>> {
    let (deflated, mut bytes) = (STANDARD.decode(text).ok()?, Vec::new());
    let most = (POINT_LIMIT * LONGEST_VALUE) as u64;
    DeflateDecoder::new(deflated.as_slice()).take(most).read_to_end(&mut bytes).ok()?;
    let mut last = 0;
    let value = |code: &[u8]| {
        let digits = code.iter().take(LONGEST_VALUE).rev();
        let code = digits.fold(0, |sum, byte| sum << 7 | i64::from(byte & 0x7f));
        let zigzag = Some(code - 1).filter(|it| *it >= 0)?;
        last += (zigzag >> 1) ^ -(zigzag & 1);
        Some(last as f64 / steps)
    };
    Some(bytes.split_inclusive(|byte| *byte < 0x80).take(POINT_LIMIT).map(value).collect())
}

impl Trace {
    /// `None` if nothing could be measured from it. Only what `is_outdoors` has terrain.
    pub(crate) fn of(seconds: &[Second], is_outdoors: bool) -> Option<Self> {
        let mut columns = BTreeMap::new();
        let mut add = |(name, steps): Column, reading: fn(&Second) -> Option<f32>| {
            let text = packed(seconds.iter().map(reading), steps);
            text.map(|text| columns.insert(name.to_owned(), text)).is_some()
        };
        let has_watts = add(WATTS, |it| it.watts);
        let has_dfa = add(DFA_A1, |it| it.dfa_a1);
        if has_dfa {
            add(ARTIFACTS, |it| it.artifacts);
            add(HEART_RATE, |it| it.bpm);
        }
        let has_way = is_outdoors && add(DISTANCE, |it| it.metres);
        if has_way {
            add(ALTITUDE, |it| it.altitude);
        }
        let is_useful = (has_watts || has_dfa || has_way) && add(TIME, |it| Some(it.at as f32));
        is_useful.then_some(Self(columns))
    }

    /// The streams that [`Self::streams`] gives, as Intervals.icu names them.
    pub(crate) fn stream_types(&self) -> Vec<SmolStr> {
        let name = |name: &String| if name == DISTANCE.0 { "latlng" } else { name }.into();
        self.0.keys().map(name).collect()
    }

    /// Its positions are made up: the way is laid out straight along the equator, which keeps its
    /// lengths and slopes. A stream that cannot be unpacked is empty.
    pub fn streams(&self) -> Streams {
        let column = |(name, steps): Column| {
            self.0.get(name).and_then(|text| unpacked(text, steps)).unwrap_or_default()
        };
        let degree = metres_between((0.0, 0.0), (0.0, 1.0));
        let (mut last, mut way) = (None, 0.0);
        let east = |metres: Option<f64>| {
            // An odometer that starts again has covered no way.
            way +=
                last.replace(metres?).map_or(0.0, |last| (metres.unwrap_or(last) - last).max(0.0));
            Some(way / degree)
        };
        let longitude: Vec<Option<f64>> = column(DISTANCE).into_iter().map(east).collect();
        let mut time = column(TIME);
        // The last time of a stream only ends the second before it.
        time.extend(time.last().map(|last| last.map(|last| last + 1.0)));
        Streams {
            time,
            latitude: longitude.iter().map(|east| east.and(Some(0.0))).collect(),
            longitude,
            altitude: column(ALTITUDE),
            dfa_a1: column(DFA_A1),
            artifacts: column(ARTIFACTS),
            heart_rate: column(HEART_RATE),
            watts: column(WATTS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_gaps_come_back() {
        let values = [Some(-412.5), None, Some(8848.0), Some(0.0), Some(0.0), None];
        let text = packed(values.into_iter(), 10.0).unwrap();
        assert_eq!(unpacked(&text, 10.0).unwrap(), values.map(|it| it.map(f64::from)));
        assert_eq!(packed([None, None].into_iter(), 1.0), None);
        assert_eq!(unpacked("not packed", 1.0), None);
    }
}
