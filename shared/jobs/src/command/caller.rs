//! Who asks for a command, and what that lets the command do.

use crate::Failure;
use crate::write::Origin;

/// A way in, whose adapter has proven the caller's right to use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Terminal,
    Workflow,
    Issue,
    Lambda,
    /// With the write token.
    Http,
    /// MCP, or a page opened with the read token. `has_approval_page` lets it store a proposal.
    Chat {
        has_approval_page: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Caller {
    pub way: Way,
    pub origin: Origin,
    /// Without it, a command that would write is previewed.
    pub confirm: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    No,
    /// Only a preview, made from what is shared.
    Preview,
    Yes,
}

pub(super) enum Mode {
    /// Nothing is written or remembered. With `withdraws`, it replaces the proposals that it corrects.
    Preview {
        withdraws: bool,
    },
    /// A preview that tells nothing private. With `keep`, a request's plan is stored for approval.
    SharedPreview {
        keep: bool,
    },
    /// The calendar's changes are stored as a plan to approve.
    Propose(Origin),
    Confirm(Origin),
}

impl Caller {
    pub fn new(way: Way, confirm: bool) -> Self {
        Self { way, origin: Origin::default(), confirm }
    }

    /// `row` is the command's in the table of who may do what.
    pub(super) fn mode(&self, row: [Access; 6]) -> Result<Mode, Failure> {
        let [terminal, workflow, issue, lambda, http, chat] = row;
        let (access, place) = match self.way {
            Way::Terminal => (terminal, "at a terminal"),
            Way::Workflow => (workflow, "by a workflow"),
            Way::Issue => (issue, "on an issue"),
            Way::Lambda => (lambda, "through Lambda"),
            Way::Http => (http, "over HTTP"),
            Way::Chat { .. } => (chat, "by a chat"),
        };
        let refusal = |cause| {
            Err(Failure::usage(
                cause,
                "Nothing was changed. docs/reference/api.md lists who may do what.",
            ))
        };
        Ok(match (access, self.confirm, self.way) {
            (Access::No, ..) => return refusal(format!("That cannot be asked for {place}")),
            (Access::Preview, true, _) => {
                return refusal(format!("That can only be previewed {place}"));
            }
            (Access::Preview, false, way) => {
                Mode::SharedPreview { keep: way == Way::Chat { has_approval_page: true } }
            }
            (Access::Yes, true, _) => Mode::Confirm(self.origin.clone()),
            (Access::Yes, false, Way::Issue | Way::Lambda) => Mode::Propose(self.origin.clone()),
            (Access::Yes, false, way) => Mode::Preview { withdraws: way == Way::Http },
        })
    }
}

impl Mode {
    pub(super) fn origin(&self) -> &Origin {
        const NOBODY: &Origin = &Origin { issue: None, idempotency_key: None, unattended: false };
        match self {
            Self::Propose(origin) | Self::Confirm(origin) => origin,
            Self::Preview { .. } | Self::SharedPreview { .. } => NOBODY,
        }
    }
}
