//! A made-up athlete, as Intervals.icu would send it.
