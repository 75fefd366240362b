//! What the Lambda functions share. The command line does not link it, so it builds without the
//! clients of SSM, SNS and SQS.

mod function;
pub mod log;
mod messages;

pub use function::Function;
pub use messages::Queue;
