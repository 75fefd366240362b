//! A sensor's readings over the years, at four bytes each. They come before the workouts in the
//! file, so all must be kept until it is known which are needed.

use std::collections::{BTreeMap, HashMap};

/// Seconds that share a list. With the value and the source, a time within it fills 32 bits.
const STRETCH: i64 = 1 << 12;

/// A watch or an app, by number.
pub(super) type Source = u8;

#[derive(Default)]
pub(super) struct Readings {
    stretches: BTreeMap<i64, Vec<u32>>,
    pub(super) count: usize,
}

impl Readings {
    pub(super) fn add(&mut self, time: i64, value: f64, source: Source) {
        if !(0.0..4095.0).contains(&value) {
            return;
        }
        let list = self.stretches.entry(time.div_euclid(STRETCH)).or_default();
        if list.len() == list.capacity() {
            // Doubling would waste a third of the memory.
            list.reserve_exact(list.len() / 8 + 8);
        }
        let second = time.rem_euclid(STRETCH) as u32;
        list.push(second << 20 | (value.round() as u32) << 8 | u32::from(source));
        self.count += 1;
    }

    /// Times and values in order, from the one source that has the most. Two would zigzag.
    pub(super) fn between(&self, from: i64, to: i64) -> Vec<(i64, f32)> {
        let mut by_source = HashMap::<Source, Vec<(i64, f32)>>::new();
        let stretches = from.div_euclid(STRETCH)..=to.max(from).div_euclid(STRETCH);
        for (stretch, list) in self.stretches.range(stretches) {
            for packed in list {
                let time = stretch * STRETCH + i64::from(packed >> 20);
                if (from..=to).contains(&time) {
                    let value = (packed >> 8 & 0xfff) as f32;
                    by_source.entry(*packed as Source).or_default().push((time, value));
                }
            }
        }
        let fullest = by_source.into_iter().max_by_key(|(source, found)| (found.len(), *source));
        let mut found = fullest.unwrap_or_default().1;
        found.sort_by_key(|(time, _)| *time);
        found
    }
}
