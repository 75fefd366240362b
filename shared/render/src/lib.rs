//! Text for people and chats, rendered from the documents.
//!
//! Invariant: no network, clock or environment, and no number that the analysis does not give.

pub mod summary;
pub mod text;
