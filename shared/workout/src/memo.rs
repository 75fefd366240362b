//! The last texts that were read. A calendar repeats its workouts, and a run asks about each many times.

use std::cell::RefCell;
use std::collections::VecDeque;

/// More than a calendar has within the weeks that are planned.
const MOST_TEXTS: usize = 128;
/// In bytes. Longer ones are no real workouts.
const LONGEST_TEXT: usize = 4096;

/// What each text came to, by all else that the result depends on. The newest comes first.
pub(crate) struct Memo<Key, T>(RefCell<VecDeque<(String, Key, T)>>);

impl<Key: Clone + PartialEq, T: Clone> Memo<Key, T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(VecDeque::new()))
    }

    pub(crate) fn get(&self, text: &str, key: &Key, work: impl FnOnce() -> T) -> T {
        if let Some((.., result)) = self.0.borrow().iter().find(|it| it.0 == text && it.1 == *key) {
            return result.clone();
        }
        let result = work();
        if text.len() <= LONGEST_TEXT {
            let mut known = self.0.borrow_mut();
            known.truncate(MOST_TEXTS - 1);
            known.push_front((text.to_owned(), key.clone(), result.clone()));
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_for_its_text_and_key_and_only_the_last_are_kept() {
        let memo = Memo::new();
        let asked = [("a", 1), ("a", 2), ("b", 1), ("a", 1)].into_iter().zip(0..);
        let results = asked.map(|((text, key), turn)| memo.get(text, &key, || turn));
        assert_eq!(results.collect::<Vec<_>>(), [0, 1, 2, 0]);
        for key in 0..MOST_TEXTS {
            memo.get("c", &key, || 3);
        }
        assert_eq!((memo.get("c", &0, || 4), memo.get("a", &1, || 5)), (3, 5));
    }
}
