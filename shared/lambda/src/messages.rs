//! SNS for anomalies, and SQS for a club's syncs.

use async_trait::async_trait;
use feedzone_aws::{Aws, reason};
use feedzone_jobs::{Failure, Notifier};

pub(crate) struct Topic {
    aws: Aws,
    arn: String,
}

pub struct Queue {
    aws: Aws,
    url: String,
}

impl Topic {
    pub(crate) fn new(aws: Aws, arn: &str) -> Self {
        Self { aws, arn: arn.to_owned() }
    }
}

#[async_trait]
impl Notifier for Topic {
    async fn notify(&self, subject: &str, text: &str) -> Result<(), Failure> {
        let sns = aws_sdk_sns::Client::new(self.aws.config().await);
        // SNS takes a subject of fewer than 100 characters.
        let sent = sns
            .publish()
            .topic_arn(&self.arn)
            .subject(format!("{subject:.99}"))
            .message(text)
            .send()
            .await;
        sent.map(drop).map_err(|error| {
            Failure::run(
                format!("SNS did not take the message: {}", reason(&error)),
                "The function's role needs sns:Publish on FEEDZONE_TOPIC_ARN.",
            )
        })
    }
}

impl Queue {
    pub(crate) fn new(aws: Aws, url: &str) -> Self {
        Self { aws, url: url.to_owned() }
    }

    /// Tries every message, and gives the first failure.
    pub async fn send(&self, messages: &[String]) -> Result<(), Failure> {
        let sqs = aws_sdk_sqs::Client::new(self.aws.config().await);
        let mut outcome = Ok(());
        for message in messages {
            outcome = outcome.and(
                sqs.send_message()
                    .queue_url(&self.url)
                    .message_body(message)
                    .send()
                    .await
                    .map(drop),
            );
        }
        outcome.map_err(|error| {
            Failure::run(
                format!("SQS did not take a message: {}", reason(&error)),
                "The function's role needs sqs:SendMessage on FEEDZONE_QUEUE_URL.",
            )
        })
    }
}
