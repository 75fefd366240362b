//! A list of records as a cache holds it: a column for each field, which is a quarter of the text.
//!
//! `{"count": 3, "load": [80, null, 45], "sport": {"values": ["Ride", "Run"], "places": "010"}}`
//!
//! A field that no record has gets no column, and an unknown column is passed over. A plain list of
//! records, as format 1 has it, is read too. For `#[serde(with)]`.

mod records;

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

const COUNT: &str = "count";
/// A higher count is damage, and is not allocated.
const MOST_RECORDS: usize = 100_000;
/// A place is one digit.
const MOST_VALUES: usize = 10;

pub trait Record: Clone + Default + DeserializeOwned {
    fn write<M: SerializeMap>(records: &[Self], map: &mut M) -> Result<(), M::Error>;

    /// Reads the map's next value, which is the column of this name.
    fn read<'de, M: MapAccess<'de>>(
        records: &mut [Self],
        name: &str,
        map: &mut M,
    ) -> Result<(), M::Error>;
}

pub fn serialize<R: Record, S: Serializer>(records: &[R], out: S) -> Result<S::Ok, S::Error> {
    let mut map = out.serialize_map(None)?;
    map.serialize_entry(COUNT, &records.len())?;
    R::write(records, &mut map)?;
    map.end()
}

pub fn deserialize<'de, R: Record, List: From<Vec<R>>, D: Deserializer<'de>>(
    input: D,
) -> Result<List, D::Error> {
    input.deserialize_any(Table(PhantomData)).map(List::from)
}

/// A column with few values names each once.
#[derive(Serialize, Deserialize)]
struct Repeated<T> {
    values: Vec<T>,
    /// For each record, where its value is among them.
    places: String,
}

impl<'a, T: PartialEq> Repeated<&'a T> {
    fn of(cells: &[&'a T]) -> Option<Self> {
        let (mut values, mut places) = (Vec::new(), String::with_capacity(cells.len()));
        for cell in cells {
            let place = values.iter().position(|value| value == cell).unwrap_or(values.len());
            if place == MOST_VALUES.min(cells.len() / 2) {
                return None;
            }
            values.extend((place == values.len()).then_some(*cell));
            places.push(char::from(b'0' + place as u8));
        }
        Some(Self { values, places })
    }
}

fn write_column<R, T: PartialEq + Serialize, M: SerializeMap>(
    (records, blank): (&[R], &R),
    (name, field): (&str, fn(&R) -> &T),
    map: &mut M,
) -> Result<(), M::Error> {
    if records.iter().all(|record| field(record) == field(blank)) {
        return Ok(());
    }
    let cells: Vec<&T> = records.iter().map(field).collect();
    match Repeated::of(&cells) {
        Some(repeated) => map.serialize_entry(name, &repeated),
        None => map.serialize_entry(name, &cells),
    }
}

struct Table<R>(PhantomData<R>);

impl<'de, R: Record> Visitor<'de> for Table<R> {
    type Value = Vec<R>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("columns, or a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<R>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<R>, A::Error> {
        let first = map.next_entry::<SmolStr, usize>()?;
        let first = first.filter(|(name, count)| name == COUNT && *count <= MOST_RECORDS);
        let (_, count) = first.ok_or_else(|| Error::missing_field(COUNT))?;
        let mut records = vec![R::default(); count];
        while let Some(name) = map.next_key::<SmolStr>()? {
            R::read(&mut records, &name, &mut map)?;
        }
        Ok(records)
    }
}

/// Reads one field of every record.
struct Column<'a, R, T> {
    records: &'a mut [R],
    field: fn(&mut R) -> &mut T,
}

impl<'de, R, T: Clone + DeserializeOwned> DeserializeSeed<'de> for Column<'_, R, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de, R, T: Clone + DeserializeOwned> Visitor<'de> for Column<'_, R, T> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value for each record")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        for record in self.records {
            *(self.field)(record) = cells.next_element()?.ok_or_else(misfit)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let Repeated::<T> { values, places } =
            Deserialize::deserialize(MapAccessDeserializer::new(map))?;
        if places.len() != self.records.len() {
            return Err(misfit());
        }
        for (record, digit) in self.records.iter_mut().zip(places.bytes()) {
            let value = values.get(usize::from(digit.wrapping_sub(b'0'))).ok_or_else(misfit)?;
            (self.field)(record).clone_from(value);
        }
        Ok(())
    }
}

fn misfit<E: Error>() -> E {
    E::custom("a column does not fit its count")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::Activity;

    fn read(json: &Value) -> serde_json::Result<Vec<Activity>> {
        super::deserialize(&mut serde_json::Deserializer::from_str(&json.to_string()))
    }

    fn rows(loads: impl IntoIterator<Item = Value>) -> Value {
        let row = |load| json!({"start": "2026-03-02T07:00:00", "sport": "Run", "load": load});
        loads.into_iter().map(row).collect()
    }

    #[test]
    fn records_and_columns_read_alike() {
        let records = read(&rows([json!(80.5), Value::Null, json!(45)])).unwrap();
        let columns = json!({"count": 3,
            "start": {"values": ["2026-03-02T07:00:00"], "places": "000"},
            "sport": {"values": ["Run"], "places": "000"}, "load": [80.5, null, 45.0]});
        assert_eq!(super::serialize(&records, serde_json::value::Serializer).unwrap(), columns);
        assert_eq!(read(&columns).unwrap(), records);
    }

    #[test]
    fn any_number_of_records_and_values_comes_back() {
        for (count, values) in (0..30).flat_map(|count| (1..14).map(move |it| (count, it))) {
            let records = read(&rows((0..count).map(|at| json!(at % values)))).unwrap();
            let written = super::serialize(&records, serde_json::value::Serializer).unwrap();
            assert_eq!(read(&written).unwrap(), records, "{written}");
        }
    }

    #[test]
    fn an_unknown_column_is_passed_over_and_a_damaged_one_refused() {
        assert_eq!(
            read(&json!({"count": 1, "later": [{}], "load": [5]})).unwrap()[0].load,
            Some(5.0)
        );
        for damaged in [
            json!({"load": [5]}),
            json!({"count": 1_000_000_000_000_u64}),
            json!({"count": 2, "load": [5]}),
            json!({"count": 1, "load": [5, 6]}),
            json!({"count": 2, "load": {"values": [5], "places": "0"}}),
            json!({"count": 2, "load": {"values": [5], "places": "01"}}),
            json!({"count": 2, "load": {"values": [5], "places": "é"}}),
        ] {
            assert!(read(&damaged).is_err(), "{damaged}");
        }
    }
}
