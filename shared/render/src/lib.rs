//! Text for people and chats, rendered from the documents.
