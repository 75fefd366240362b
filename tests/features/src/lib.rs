//! Holds no code. Cargo merges the features of all members' dependencies, but those of
//! dev-dependencies only for tests, which would then build most crates a second time. This member
//! names them as plain dependencies. `.ci/run lint_features` finds any that is missing.
