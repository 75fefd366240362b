//! The jobs: where input and output meet the pure crates.
