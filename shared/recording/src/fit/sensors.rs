//! Readings that lie outside a record's own fields: those of apps, and a strap's stored beats.

use std::collections::BTreeMap;

use rustyfit::proto::{Message, Value};

use super::messages::{counted_on, number, number_in, time, twelve_bits, value};
use crate::samples::Sample;

/// A beat's heart rate stands for at most so many seconds after it.
const BEAT_LASTS: i64 = 5;

/// Without case, spaces and punctuation. "Form Power" and "Air Power" are only parts of it.
const POWER_NAMES: [&str; 7] =
    ["power", "rppower", "runpower", "runningpower", "currpower", "currentpower", "watts"];

#[derive(Clone, Copy)]
enum Sensor {
    Watts,
    Bpm,
    Cadence,
    DfaA1,
    Artifacts,
}

/// The developer fields that hold a known sensor, by app and field number, each with its scale.
#[derive(Default)]
pub(super) struct AppFields(BTreeMap<(u8, u8), (Sensor, f64)>);

impl AppFields {
    pub(super) fn describe(&mut self, description: &Message) {
        let field = |field| number(description, field);
        let Some((app, own)) = field(0).zip(field(1)) else { return };
        let name: &str = match value(description, 3) {
            Some(Value::String(name)) => name,
            Some(Value::ArrayString(names)) => names.first().map_or("", |name| name),
            _ => "",
        };
        let name: String = name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect();
        let stands_for = field(15).filter(|_| field(14).is_none_or(|message| message == 20.0));
        let sensor = match (name.as_str(), stands_for.map(|field| field as u8)) {
            (name, _) if POWER_NAMES.contains(&name) => Some(Sensor::Watts),
            (_, Some(7)) => Some(Sensor::Watts),
            ("heartrate", _) | (_, Some(3)) => Some(Sensor::Bpm),
            (_, Some(4)) => Some(Sensor::Cadence),
            ("alpha1" | "dfaa1" | "dfaalpha1", _) => Some(Sensor::DfaA1),
            ("artifacts", _) => Some(Sensor::Artifacts),
            _ => None,
        };
        let (key, scale) = ((app as u8, own as u8), field(6).filter(|it| *it > 0.0).unwrap_or(1.0));
        match sensor {
            Some(sensor) => self.0.insert(key, (sensor, scale)),
            None => self.0.remove(&key),
        };
    }

    /// Fills what the device itself left empty. Gives an app's watts, which count only if the
    /// device has none at all.
    pub(super) fn fill(&self, record: &Message, sample: &mut Sample) -> Option<f32> {
        let mut watts = None;
        for field in &record.developer_fields {
            let Some((sensor, scale)) = self.0.get(&(field.developer_data_index, field.num)) else {
                continue;
            };
            let slot = match sensor {
                Sensor::Watts => &mut watts,
                Sensor::Bpm => &mut sample.bpm,
                Sensor::Cadence => &mut sample.cadence,
                Sensor::DfaA1 => &mut sample.dfa_a1,
                Sensor::Artifacts => &mut sample.artifacts,
            };
            let read = number_in(&field.value).map(|value| (value / scale) as f32);
            *slot = slot.filter(|held| *held > 0.0).or(read).or(*slot);
        }
        watts
    }
}

/// What a strap stored under water, and handed to the watch afterwards.
#[derive(Default)]
pub(super) struct Strap {
    /// The time of day at which the strap's own clock read 0.
    origin: Option<f64>,
    /// What it read at the last beat, in 1,024ths of a second.
    tick: u32,
    /// Heart rate by seconds since 1970.
    pub(super) beats: BTreeMap<i64, f32>,
}

impl Strap {
    pub(super) fn add(&mut self, message: &Message) {
        let next = |last: &mut u32, bits| {
            *last = counted_on(*last, bits);
            Some(*last)
        };
        let ticks: Vec<u32> = match (twelve_bits(message, 10), value(message, 9)) {
            (Some(ends), _) => ends.into_iter().scan(self.tick, next).collect(),
            (_, Some(Value::ArrayUint32(ticks))) => ticks.to_vec(),
            _ => return,
        };
        self.tick = ticks.last().copied().unwrap_or(self.tick);
        let rates = match value(message, 6) {
            Some(Value::ArrayUint8(rates)) => rates,
            Some(Value::Uint8(rate)) => std::slice::from_ref(rate),
            _ => return,
        };
        let seconds = |tick: &u32| f64::from(*tick) / 1024.0;
        if let Some((time, first)) = time(message, 253).zip(ticks.first()) {
            let fraction = number(message, 0).unwrap_or_default() / 32768.0;
            self.origin = Some(time as f64 + fraction - seconds(first));
        }
        let Some(origin) = self.origin else { return };
        let beats = ticks.iter().zip(rates).filter(|(_, rate)| (1..u8::MAX).contains(rate));
        self.beats
            .extend(beats.map(|(tick, rate)| ((origin + seconds(tick)) as i64, f32::from(*rate))));
    }

    pub(super) fn at(&self, time: i64) -> Option<f32> {
        self.beats.range(time - BEAT_LASTS..=time).next_back().map(|(_, bpm)| *bpm)
    }
}

#[cfg(test)]
mod tests {
    use rustyfit::profile::typedef::FitBaseType;
    use rustyfit::proto::Field;

    use super::*;

    fn message(fields: [(u8, Value); 3]) -> Message {
        let field =
            |(num, value)| Field { num, value, base_type: FitBaseType::BYTE, is_expanded: false };
        Message { fields: fields.map(field).into(), ..Message::default() }
    }

    #[test]
    fn packed_beats_are_timed_across_the_turn_of_their_counter() {
        let bytes = |bytes: &[u8]| Value::ArrayUint8(bytes.into());
        let mut strap = Strap::default();
        let third_second = Value::ArrayUint32([0xc00].into());
        strap.add(&message([(253, Value::Uint32(0)), (9, third_second), (6, bytes(&[60]))]));
        // 0x000 and 0x800 end 0x1000 and 0x1800, which are one and three seconds later.
        let packed = bytes(&[0x00, 0x00, 0x80]);
        strap.add(&message([(251, Value::Invalid), (10, packed), (6, bytes(&[61, 62]))]));
        let beats = strap.beats.iter().map(|(time, bpm)| (time - 631_065_600, *bpm));
        assert_eq!(beats.collect::<Vec<_>>(), [(0, 60.0), (1, 61.0), (3, 62.0)]);
    }
}
