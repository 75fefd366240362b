//! Who has opened a page or sent one of its forms, and whether they may write.

use std::sync::Arc;

use axum::Form;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use feedzone_jobs::Failure;
use feedzone_jobs::command::{self, Caller, Command, Reply, Way};
use serde::Deserialize;

use super::Page;
use super::blocks::Block;
use super::problem::{self, explained};
use crate::device::{Device, Scope};
use crate::reader::{NOT_FOUND, Reader, Refusal, token_in, unavailable};
use crate::{Site, tokens, worker};

const CROSS_SITE: Refusal = (StatusCode::FORBIDDEN, "This form was sent from another site.\n");
const WRONG_TOKEN: &str = "That is not your write token. Nothing was written.";
const SIGNED_OUT: &str =
    "This device is no longer signed in as it was when the page was opened. Nothing was written.";

pub(crate) struct Visitor {
    pub(crate) reader: Reader,
    path: String,
    /// Set if it is signed in.
    pub(super) device: Option<Device>,
}

/// Those of all forms.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    /// The write token, as typed.
    pub(super) token: String,
    /// Signs the device in, if `token` is right.
    remember: Option<String>,
    /// A signed-in device sends it in place of `token`.
    pub(super) proof: String,
    pub(super) request: String,
    pub(super) words: String,
    /// The words came from a link.
    pub(super) relayed: Option<String>,
    pub(super) receipt: String,
    pub(super) energy: Option<u8>,
    pub(super) soreness: Option<u8>,
    pub(super) mood: Option<u8>,
}

/// A form, from one of this site's pages or from a program.
pub(crate) struct Submitted {
    pub(super) visitor: Visitor,
    pub(super) fields: Fields,
    /// Why its sender may not write.
    pub(super) denial: Option<&'static str>,
}

impl FromRequestParts<Arc<dyn Site>> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(
        request: &mut Parts,
        site: &Arc<dyn Site>,
    ) -> Result<Self, Response> {
        let holder = Reader::holder(request, site.as_ref()).await;
        let holder = holder.map_err(IntoResponse::into_response)?;
        let device = holder.write_token.as_ref().and_then(|it| Device::of(&request.headers, it));
        let path = request.uri.path().to_owned();
        match Reader::open(request, holder).await {
            Ok(Some(reader)) => Ok(Self { reader, path, device }),
            Ok(None) => Err(NOT_FOUND.into_response()),
            Err(failure) if device.is_some() => {
                let body = Vec::from_iter(explained(&failure));
                Err(Page::at(&path).reply(StatusCode::SERVICE_UNAVAILABLE, problem::FAILED, &body))
            }
            Err(failure) => Err(unavailable(failure).into_response()),
        }
    }
}

impl FromRequest<Arc<dyn Site>> for Submitted {
    type Rejection = Response;

    async fn from_request(request: Request, site: &Arc<dyn Site>) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let mut visitor = Visitor::from_request_parts(&mut parts, site).await?;
        if visitor.reader.address.is_cross_site {
            return Err(CROSS_SITE.into_response());
        }
        let form = Form::<Fields>::from_request(Request::from_parts(parts, body), site).await;
        let Form(fields) = form.map_err(IntoResponse::into_response)?;
        let typed = visitor.reader.write_token.as_ref();
        let typed = typed.filter(|token| tokens::is_same(token, fields.token.trim()));
        let is_proven = visitor.device.as_ref().is_some_and(|it| it.is_proven_by(&fields.proof));
        let denial = match typed {
            Some(token) if fields.remember.is_some() && visitor.device.is_none() => {
                visitor.device = Device::new(token);
                None
            }
            Some(_) => None,
            None if is_proven => None,
            None if fields.proof.is_empty() => Some(WRONG_TOKEN),
            None => Some(SIGNED_OUT),
        };
        Ok(Self { visitor, fields, denial })
    }
}

impl Visitor {
    /// `address` is the page's own, under today's page.
    pub(super) fn page(&self, address: &str) -> Page {
        Page {
            address: Some(address.to_owned()),
            proof: self.device.as_ref().map(Device::proof),
            cookie: self.device.as_ref().and_then(|device| device.cookie(&self.scope())),
            ..Page::at(&self.path)
        }
    }

    pub(super) fn scope(&self) -> Scope {
        // A proxy may serve the site under a path of its own.
        let home = self.reader.home.as_ref().and_then(|home| home.parse::<Uri>().ok());
        let own = || format!("/t/{}", token_in(&self.path));
        Scope {
            path: home.map_or_else(own, |home| home.path().to_owned()),
            is_https: self.reader.address.is_https,
        }
    }

    /// A failure can name the store or quote a service, so only a signed-in device is told it.
    pub(super) fn told(&self, failure: Failure) -> Vec<Block> {
        match self.device {
            Some(_) => explained(&failure).collect(),
            None => explained(&problem::of_status(unavailable(failure).0).1).collect(),
        }
    }
}

impl Submitted {
    /// As the athlete.
    pub(super) async fn run(&self, command: Command, confirm: bool) -> Result<Reply, Failure> {
        if let Some(denial) = self.denial {
            return Err(Failure::usage(denial, "Sign in, and try again."));
        }
        let job = self.visitor.reader.job.clone();
        let caller = Caller::new(Way::Http, confirm);
        worker::run(async move || command::run(&job, command, &caller).await).await
    }
}
