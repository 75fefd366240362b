//! A Lambda function's secrets, and a job for each invocation.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use feedzone_aws::{Aws, reason};
use feedzone_jobs::settings::ConfigSources;
use feedzone_jobs::{Connections, Failure, Job};
use tokio::sync::{Mutex, OnceCell};

use crate::log;
use crate::messages::{Queue, Topic};

type Variables = BTreeMap<String, String>;

/// Built once, and kept between invocations.
pub struct Function {
    aws: Aws,
    environment: Variables,
    connections: Connections,
    ssm: OnceCell<aws_sdk_ssm::Client>,
    secrets: Mutex<Option<(Instant, Variables)>>,
    secrets_last: Duration,
}

impl Function {
    /// Starts the log. Secrets are read again once they are older than `secrets_last`, so one that
    /// is rotated takes effect without a deployment.
    pub fn start(secrets_last: Duration) -> Result<Self, Failure> {
        log::start();
        let (aws, environment) = (Aws::default(), ConfigSources::environment());
        ConfigSources { variables: environment.clone(), ..ConfigSources::default() }
            .check_aws_endpoints()?;
        let mut connections = Connections::network().with_buckets(aws.clone());
        if let Some(topic) = given(&environment, "FEEDZONE_TOPIC_ARN") {
            connections = connections.with_notifier(Topic::new(aws.clone(), topic));
        }
        Ok(Self {
            aws,
            environment,
            connections,
            ssm: OnceCell::new(),
            secrets: Mutex::default(),
            secrets_last,
        })
    }

    pub async fn job(&self) -> Result<Job, Failure> {
        let mut variables = self.environment.clone();
        variables.extend(self.secrets().await?);
        Job::new(
            ConfigSources { variables, ..ConfigSources::default() },
            self.connections.renewed(),
        )
    }

    /// The queue that a club's athletes fan out through, if there is one.
    pub fn queue(&self) -> Option<Queue> {
        given(&self.environment, "FEEDZONE_QUEUE_URL").map(|url| Queue::new(self.aws.clone(), url))
    }

    async fn secrets(&self) -> Result<Variables, Failure> {
        let Some(path) = given(&self.environment, "FEEDZONE_SSM_PATH") else {
            return Ok(Variables::new());
        };
        let mut held = self.secrets.lock().await;
        if let Some((_, secrets)) =
            held.as_ref().filter(|(read_at, _)| read_at.elapsed() < self.secrets_last)
        {
            return Ok(secrets.clone());
        }
        let secrets = self.read_parameters(path).await?;
        *held = Some((Instant::now(), secrets.clone()));
        Ok(secrets)
    }

    /// Each parameter directly under the path is the variable of its last name.
    async fn read_parameters(&self, path: &str) -> Result<Variables, Failure> {
        let ssm =
            self.ssm.get_or_init(async || aws_sdk_ssm::Client::new(self.aws.config().await)).await;
        let request = ssm.get_parameters_by_path().path(path).with_decryption(true);
        let pages = request.into_paginator().send().try_collect().await.map_err(|error| {
            Failure::run(
                format!("The secrets under {path} cannot be read from SSM: {}", reason(&error)),
                "The function's role needs ssm:GetParametersByPath on that path.",
            )
        })?;
        let parameters = pages.into_iter().flat_map(|page| page.parameters.unwrap_or_default());
        Ok(parameters
            .filter_map(|parameter| {
                Some((parameter.name()?.rsplit('/').next()?.to_owned(), parameter.value?))
            })
            .collect())
    }
}

fn given<'a>(variables: &'a Variables, name: &str) -> Option<&'a str> {
    variables.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
}
