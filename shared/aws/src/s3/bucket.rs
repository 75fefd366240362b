//! The five requests that the store is made of, on keys below one prefix.

use std::collections::BTreeMap;

use aws_sdk_s3::config::http::HttpResponse;
use aws_sdk_s3::config::{RequestChecksumCalculation, ResponseChecksumValidation};
use aws_sdk_s3::error::{ProvideErrorMetadata, SdkError};
use feedzone_http::Progress;
use feedzone_store::{FILE_LIMIT, StoreError};
use tokio::sync::OnceCell;
use tokio::time::timeout_at;

use crate::Aws;

/// Marks the objects that feedzone wrote. An upload by the athlete does not have it.
const MARK: &str = "feedzone";

pub(super) struct Bucket {
    aws: Aws,
    client: OnceCell<aws_sdk_s3::Client>,
    pub(super) name: String,
    /// Empty, or ends with `/`.
    pub(super) prefix: String,
}

pub(super) struct Object {
    pub(super) bytes: Vec<u8>,
    pub(super) etag: String,
    pub(super) is_ours: bool,
}

pub(super) struct Listing {
    pub(super) files: BTreeMap<String, Listed>,
    pub(super) folders: Vec<String>,
}

pub(super) struct Listed {
    pub(super) etag: String,
    pub(super) is_too_large: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Condition<'a> {
    Any,
    /// The object must have this ETag; with `None` there must be none.
    Unchanged(Option<&'a str>),
}

impl Bucket {
    pub(super) fn new(aws: Aws, name: &str, prefix: &str) -> Self {
        let prefix = if prefix.is_empty() { String::new() } else { format!("{prefix}/") };
        Self { aws, client: OnceCell::new(), name: name.to_owned(), prefix }
    }

    async fn client(&self) -> &aws_sdk_s3::Client {
        let connect = async || {
            let shared = self.aws.config().await;
            // Other makers' servers have no host name for each bucket, and not all know the newer
            // checksums. Every object is checked against its id anyway.
            let elsewhere = shared.endpoint_url().is_some()
                || std::env::var_os("AWS_ENDPOINT_URL_S3").is_some();
            let config = aws_sdk_s3::config::Builder::from(shared)
                .force_path_style(elsewhere)
                .request_checksum_calculation(RequestChecksumCalculation::WhenRequired)
                .response_checksum_validation(ResponseChecksumValidation::WhenRequired);
            aws_sdk_s3::Client::from_conf(config.build())
        };
        self.client.get_or_init(connect).await
    }

    fn key(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    pub(super) async fn get(&self, path: &str) -> Result<Option<Object>, StoreError> {
        let object = match self
            .client()
            .await
            .get_object()
            .bucket(&self.name)
            .key(self.key(path))
            .send()
            .await
        {
            Err(error) if error.code() == Some("NoSuchKey") => return Ok(None),
            sent => sent.map_err(|error| self.failure("read", &error))?,
        };
        if object.content_length.is_some_and(is_too_large) {
            return Err(StoreError::too_large(path));
        }
        let is_ours = object.metadata().is_some_and(|metadata| metadata.contains_key(MARK));
        // The SDK's timeouts end with the reply's headers.
        let (mut body, mut bytes, mut progress) = (object.body, Vec::new(), Progress::start());
        while let Some(chunk) = timeout_at(progress.deadline(), body.next())
            .await
            .map_err(|_| self.remote("read", "timeout", None))?
        {
            let chunk = chunk.map_err(|error| self.remote("read", &error.to_string(), None))?;
            progress.add(chunk.len());
            bytes.extend_from_slice(&chunk);
            if bytes.len() > FILE_LIMIT {
                return Err(StoreError::too_large(path));
            }
        }
        Ok(Some(Object { bytes, etag: object.e_tag.unwrap_or_default(), is_ours }))
    }

    /// Gives the new ETag, or `None` if the condition does not hold.
    pub(super) async fn put(
        &self,
        path: &str,
        bytes: &[u8],
        condition: Condition<'_>,
    ) -> Result<Option<String>, StoreError> {
        let kind = if path.ends_with(".json") {
            "application/json"
        } else if path.ends_with(".svg") {
            "image/svg+xml"
        } else if path.ends_with(".fit") {
            "application/vnd.ant.fit"
        } else {
            "text/plain; charset=utf-8"
        };
        let put = self.client().await.put_object().bucket(&self.name).key(self.key(path));
        let put = put.body(bytes.to_vec().into()).content_type(kind).metadata(MARK, "1");
        let put = match condition {
            Condition::Any => put,
            Condition::Unchanged(Some(etag)) => put.if_match(etag),
            Condition::Unchanged(None) => put.if_none_match("*"),
        };
        let config = aws_sdk_s3::Config::builder().timeout_config(crate::timeouts(bytes.len()));
        match put.customize().config_override(config).send().await {
            Ok(written) => Ok(Some(written.e_tag.unwrap_or_default())),
            // Servers differ in how they say that the object has changed or gone.
            Err(error)
                if matches!(status(&error), Some(409 | 412))
                    || error.code() == Some("NoSuchKey") =>
            {
                Ok(None)
            }
            Err(error) => Err(self.failure("write to", &error)),
        }
    }

    pub(super) async fn delete(&self, path: &str) -> Result<(), StoreError> {
        let sent =
            self.client().await.delete_object().bucket(&self.name).key(self.key(path)).send().await;
        sent.map(drop).map_err(|error| self.failure("delete from", &error))
    }

    /// The objects directly inside a folder, by path.
    pub(super) async fn list(&self, folder: &str) -> Result<Listing, StoreError> {
        let below =
            if folder.is_empty() { self.prefix.clone() } else { self.key(&format!("{folder}/")) };
        let request =
            self.client().await.list_objects_v2().bucket(&self.name).prefix(below).delimiter("/");
        let pages = request
            .into_paginator()
            .send()
            .try_collect()
            .await
            .map_err(|error| self.failure("list", &error))?;
        let folders = (pages.iter().flat_map(|page| page.common_prefixes()))
            .filter_map(|folder| folder.prefix()?.strip_prefix(&self.prefix)?.strip_suffix('/'))
            .map(str::to_owned)
            .collect();
        let listed = pages
            .into_iter()
            .flat_map(|page| page.contents.unwrap_or_default())
            .filter_map(|object| {
                let path = object.key()?.strip_prefix(&self.prefix)?.to_owned();
                Some((
                    path,
                    Listed {
                        is_too_large: object.size.is_some_and(is_too_large),
                        etag: object.e_tag?,
                    },
                ))
            });
        Ok(Listing { files: listed.collect(), folders })
    }

    fn failure<E: ProvideErrorMetadata + std::error::Error + 'static>(
        &self,
        action: &str,
        error: &SdkError<E, HttpResponse>,
    ) -> StoreError {
        self.remote(action, &crate::reason(error), status(error))
    }

    fn remote(&self, action: &str, reason: &str, status: Option<u16>) -> StoreError {
        let (remedy, is_setting) = match status {
            Some(404) => ("Create the bucket, or correct its name in FEEDZONE_STORE", true),
            Some(301 | 400) => (
                "Set AWS_REGION to the bucket's region, and check that the AWS credentials are current",
                true,
            ),
            Some(401 | 403) => (
                "The AWS credentials need s3:ListBucket, GetObject, PutObject and DeleteObject on it",
                true,
            ),
            Some(_) => ("Its files are whole. Run it again later", false),
            None => (
                "Its files are whole. Check the network, the AWS credentials, AWS_REGION and AWS_ENDPOINT_URL",
                false,
            ),
        };
        StoreError::Remote {
            cause: format!("cannot {action} the bucket {}: {reason}", self.name),
            remedy,
            is_setting,
        }
    }
}

fn status<E>(error: &SdkError<E, HttpResponse>) -> Option<u16> {
    error.raw_response().map(|reply| reply.status().as_u16())
}

fn is_too_large(size: i64) -> bool {
    usize::try_from(size).is_ok_and(|size| size > FILE_LIMIT)
}
