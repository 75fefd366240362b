//! The analysis' small athletes, with the files that are made of them.

pub(crate) use feedzone_analysis::testing::{Case, check};
use serde::Serialize;
use serde_json::Value;

use crate::Documents;

pub(crate) trait Published {
    fn documents(&self) -> Documents;

    fn latest(&self) -> Value {
        written(&self.documents().latest)
    }

    fn history(&self) -> Value {
        written(&self.documents().history)
    }
}

impl Published for Case {
    fn documents(&self) -> Documents {
        self.run(|inputs| Documents::new(inputs, &feedzone_analysis::assess(inputs)))
    }
}

/// The document as a reader of the file sees it.
pub(crate) fn written(document: &impl Serialize) -> Value {
    serde_json::from_slice(&crate::json::to_bytes(document).unwrap()).unwrap()
}
